"""Simple statements: assignments, calls and declarations."""

from collections.abc import Sequence

from port.syntax import nodes
from port.translate import stores
from port.translate.code import Py, UnsupportedError, apply, literal
from port.translate.expressions import anonymous, expression, field_name, listed, subscripts
from port.translate.kinds import ANY, NOTHING
from port.translate.names import FUNCTIONS, python_name
from port.translate.scope import ELSEWHERE, Scope, copied
from port.translate.stores import Step
from port.translate.usage import SELECTIONS, assigned_in, bare, names_in, unwind


def shown(scope: Scope, name: str, value: Py, source: nodes.Expression | None = None) -> str:
    """What a statement with no semicolon prints. Octave pads a range differently from a matrix."""
    ranged = ["is_range=True"] if source and isinstance(bare(source), nodes.Range) else []
    return apply("rt.display", literal(name), value, *ranged).code


def evaluate(scope: Scope, node: nodes.ExpressionStatement) -> list[str]:
    """An expression on its own, which sets `ans` unless it is a variable."""
    if isinstance(node.value, nodes.Name) and node.value.id in scope.variables:
        return [shown(scope, node.value.id, scope.read(node.value.id))] if node.prints else []
    keeps = "ans" in scope.usage.mentioned
    value = (listed if node.prints and not keeps else expression)(scope, node.value, 0)
    if value.spread:
        return [f'for ans in {value.code}:\n    rt.display("ans", ans)']
    if value.kind == NOTHING or value.code.startswith("rt.unsupported(") or not (node.prints or keeps):
        return [value.code] if value.code not in ("", "pass") and not value.is_simple else []
    if value.outputs:
        value = Py(f"{value.atom}[0]", value.kind, shares=value.shares)
    if value.code.startswith("rt.only("):
        raise UnsupportedError("a list of values is not supported as a statement where ans is used")
    lines = stores.bind(scope, "ans", value) if keeps else []
    value = scope.read("ans") if keeps else value
    if not node.prints:
        return lines
    may_be_unset = value.kind.cls is None or value.code.startswith(FUNCTIONS)
    return [*lines, f"rt.display_answer({value})" if may_be_unset else shown(scope, "ans", value, node.value)]


def assign(scope: Scope, node: nodes.Assign) -> list[str]:
    lines = _assign_one(scope, node.targets[0], node.value) if len(node.targets) == 1 else _assign_many(scope, node)
    roots = [root.id for root, _ in map(unwind, node.targets) if isinstance(root, nodes.Name) and node.prints]
    whole = node.value if isinstance(node.targets[0], nodes.Name) else None
    return lines + [shown(scope, name, scope.read(name), whole) for name in roots]


def _assign_one(scope: Scope, target: nodes.Expression, source: nodes.Expression) -> list[str]:
    match target, source:
        case nodes.Name(name), nodes.Lambda() if name not in scope.places and not scope.library.describes_handles:
            parameters, body, kind = anonymous(scope, source)
            scope.define(name, kind)
            return [f"def {python_name(name)}({parameters}):\n    return {body}"]
        case nodes.Index(inner, args), nodes.Matrix(()) | nodes.String(""):
            held = expression(scope, inner)
            return put(scope, inner, stores.deleted(held, subscripts(scope, held, args)))
        case nodes.Name(name), nodes.Binary("*" | ".*") if scope.in_loop and name in names_in(source):
            # Python's ints grow without limit, where Octave's numbers round and then overflow.
            value = expression(scope, source)
            if value.kind.whole or (value.kind.is_scalar and value.kind.real and not value.kind.numpy):
                value = apply("float", value, kind=value.kind.but(whole=False, high=None, equals=None))
            return put(scope, target, value)
    return put(scope, target, expression(scope, source))


def put(scope: Scope, target: nodes.Expression, value: Py) -> list[str]:
    root, selections = unwind(target)
    if isinstance(root, nodes.Ignored):
        return [] if value.is_simple else [value.code]
    if not isinstance(root, nodes.Name):
        raise UnsupportedError("this cannot be assigned to")
    if not selections:
        return stores.bind(scope, root.id, value)
    return stores.store(scope, root.id, _steps(scope, root.id, selections), value)


def _steps(scope: Scope, name: str, selections: Sequence[SELECTIONS]) -> list[Step]:
    steps: list[Step] = []
    for selection in selections:
        if isinstance(selection, nodes.Field | nodes.DynamicField):
            steps.append(Step(".", name=field_name(scope, selection)))
            continue
        whole = scope.read(name) if name in scope.places else stores.current(scope, name)
        held = apply("rt.part", whole, *map(str, steps)) if steps else whole
        found = subscripts(scope, held, selection.args, is_set=False)
        braces = isinstance(selection, nodes.CellIndex)
        if (braces or selection is not selections[-1]) and any(subscript.is_array for subscript in found):
            raise UnsupportedError("assigning to a list of values is not supported")
        steps.append(Step("{}" if braces else "()", found))
    return steps


def _assign_many(scope: Scope, node: nodes.Assign) -> list[str]:
    count = len(node.targets)
    value = expression(scope, node.value, count)
    if not value.spread and len(value.outputs) < count:
        raise UnsupportedError(f"this does not give {count} values")
    names = [
        "_"
        if isinstance(target, nodes.Ignored)
        else scope.code(target.id)
        if isinstance(target, nodes.Name)
        else f"output_{place}"
        for place, target in enumerate(node.targets, 1)
    ]
    spare = ["*_"] if value.spread else ["_"] * (len(value.outputs) - count)
    lines: list[str] = []
    # The outputs may share memory with each other, if they do with anything.
    shares = value.shares and value.shares.union(
        [ELSEWHERE], *(names_in(t) for t in node.targets if isinstance(t, nodes.Name))
    )
    independent = not any(
        assigned_in([node]) & names_in(arg)
        for t in node.targets
        for s in unwind(t)[1]
        for arg in getattr(s, "args", ())
    )
    for place, (target, kind) in enumerate(zip(node.targets, value.outputs or [ANY] * count, strict=False)):
        name = names[place]
        held = frozenset() if kind.is_scalar or kind.is_text else shares
        if isinstance(target, nodes.Name):
            held -= {target.id}
        match put(scope, target, Py(name, kind, shares=held)):
            case [line] if line.endswith(f"] = {name}") and independent and not lines:
                names[place] = line.removesuffix(f" = {name}")
            case more:
                lines += more
    return [f"{', '.join(names + spare)} = {value.code}", *lines]


def declare(scope: Scope, node: nodes.Declare) -> list[str]:
    """`global` and `persistent`. Such a variable lives in an object of the runtime, and has no known kind."""
    lines = []
    for variable in node.variables:
        name = variable.name
        owner = "rt.GLOBALS" if node.kind == "global" or not scope.function else f"_{scope.function.name}_state"
        first = scope.read(name) if name in scope.variables and name not in scope.places else None
        first = expression(scope, variable.default) if variable.default else first
        scope.places[name] = f"{owner}.{python_name(name)}"
        scope.define(name, ANY)
        if first:
            first = copied(first) if first.shares else first
            lines.append(f"if {python_name(name)!r} not in {owner}:\n    {scope.code(name)} = {first}")
    return lines
