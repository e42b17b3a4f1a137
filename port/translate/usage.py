"""How a function or script uses each name, as far as its syntax shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from port.syntax import children, nodes

SIZED_BY_ARGUMENTS = frozenset(["zeros", "ones", "eye", "rand", "randn", "cell", "randperm", "true", "false"])
SIZED_BY_LATER_ARGUMENTS = frozenset(["reshape", "repmat"])
MEASURES = frozenset(["size", "numel", "length", "rows", "columns"])
# Built-ins whose arguments are surely numbers, so that what the recording expects of them may be guarded.
ARITHMETIC = frozenset(
    ["sum", "mean", "std", "max", "min", "abs", "exp", "log", "sqrt", "norm", "floor", "ceil", "round", "mod", "bsxfun"]
).union(SIZED_BY_ARGUMENTS, SIZED_BY_LATER_ARGUMENTS, MEASURES)

_KEEP_CLASS = frozenset(["reshape", "repmat", "max", "min", "bsxfun"])
_COMPLEX = frozenset(
    ["i", "j", "I", "J", "isreal", "iscomplex", "real", "imag", "complex", "conj", "angle", "arg", "fft"]
)

LOOPS = nodes.For | nodes.While | nodes.DoUntil
SELECTIONS = nodes.Index | nodes.CellIndex | nodes.Field | nodes.DynamicField


def bare(node: nodes.Expression) -> nodes.Expression:
    while isinstance(node, nodes.Paren):
        node = node.inner
    return node


def unwind(node: nodes.Expression) -> tuple[nodes.Expression, list[SELECTIONS]]:
    """`a(1).b` as its root `a`, and the selections made from it."""
    steps: list[SELECTIONS] = []
    while isinstance(node, SELECTIONS):
        steps.insert(0, node)
        node = node.target
    return node, steps


def within(block: Iterable[nodes.Node]) -> Iterator[nodes.Node]:
    """Every node of a block, leaving out the functions that it defines."""
    for node in block:
        if not isinstance(node, nodes.Function):
            yield node
            yield from within(children(node))


def names_in(node: nodes.Node) -> set[str]:
    return {inner.id for inner in within([node]) if isinstance(inner, nodes.Name)}


def targets_of(node: nodes.Node) -> tuple[nodes.Expression, ...]:
    match node:
        case nodes.Assign() | nodes.AssignExpression():
            return node.targets
        case nodes.For(nodes.Matrix(rows)):
            return rows[0]
        case nodes.For():
            return (node.target,)
        case nodes.Try(_, str(name)):
            return (nodes.Name(name),)
        case nodes.Declare():
            return tuple(nodes.Name(variable.name) for variable in node.variables)
    return ()


def assigned_in(block: Iterable[nodes.Node]) -> set[str]:
    roots = (unwind(target)[0] for node in within(block) for target in targets_of(node))
    return {root.id for root in roots if isinstance(root, nodes.Name)}


@dataclass
class Usage:
    variables: set[str]
    handles: set[str] = field(default_factory=set)  # variables whose brackets hold arguments, not subscripts
    wants_reals: bool = False  # it loops, and shows no sign of expecting complex numbers
    flattened: set[str] = field(default_factory=set)  # made a column by `x = x(:)` before any other use
    mentioned: set[str] = field(default_factory=set)
    tested: set[str] = field(default_factory=set)  # by exist
    maybe_empty: set[str] = field(default_factory=set)  # tested by isempty
    counts: set[str] = field(default_factory=set)  # part of a size, a subscript or the end of a range
    subscripts: set[str] = field(default_factory=set)  # where a mask and its 0s and 1s would mean different things
    indices: set[str] = field(default_factory=set)  # a subscript as a whole
    computed: set[str] = field(default_factory=set)  # an operand, or indexed
    copied: set[str] = field(default_factory=set)  # assigned, passed on or returned with its class unchanged
    numeric: set[str] = field(default_factory=set)  # an operand of arithmetic
    matrices: set[str] = field(default_factory=set)  # measured, or given two subscripts
    lengths: set[str] = field(default_factory=set)  # part of the end of a range, and so one number
    counters: set[str] = field(default_factory=set)  # used only inside loops that have it as their variable
    nested: set[str] = field(default_factory=set)  # assigned to below its first level, as in s.a(1) = 0
    assignments: dict[str, int] = field(default_factory=dict)  # how many statements assign to it
    _last_assigned: dict[str, int] = field(default_factory=dict)
    _last_stored: dict[str, int] = field(default_factory=dict)
    _horizon: dict[nodes.Statement, int] = field(default_factory=dict)

    def stored_later(self, name: str, statement: nodes.Statement | None) -> bool:
        """Might part of the variable be changed in place, at or after this statement?"""
        return self._last_stored.get(name, -1) >= (self._horizon.get(statement, 0) if statement else 0)

    def is_optional(self, name: str) -> bool:
        """Might code depend on whether this variable has a value?"""
        return name in self.tested or name in self._last_stored

    def assigned_later(self, name: str, statement: nodes.Statement | None) -> bool:
        return self._last_assigned.get(name, -1) >= (self._horizon.get(statement, 0) if statement else 0)

    def note_order(self, node: nodes.Node, loop: int | None = None) -> None:
        """Number the statements. All that is in a loop may come after any other part of it."""
        if isinstance(node, nodes.Function):
            return
        place = len(self._horizon)
        if isinstance(node, nodes.Statement):
            loop = place if loop is None and isinstance(node, LOOPS) else loop
            self._horizon[node] = place if loop is None else loop
        for root, steps in map(unwind, targets_of(node)):
            if isinstance(root, nodes.Name):
                self.assignments[root.id] = self.assignments.get(root.id, 0) + 1
                self._last_assigned[root.id] = place
                if steps:
                    self._last_stored[root.id] = place
                if len(steps) > 1:
                    self.nested.add(root.id)
        for child in children(node):
            self.note_order(child, loop)

    def note_roles(self, node: nodes.Node) -> None:
        match node:
            case nodes.Name(name):
                self.mentioned.add(name)
            case nodes.Index(nodes.Name("exist"), [nodes.String(name), *_]):
                self.tested.add(name)
            case nodes.Index(nodes.Name("isempty"), [nodes.Name(name)]):
                self.maybe_empty.add(name)
            case nodes.Index(nodes.Name(name), args) if name not in self.variables:
                sizes = args if name in SIZED_BY_ARGUMENTS else args[1:] if name in SIZED_BY_LATER_ARGUMENTS else ()
                self.counts.update(*map(_terms, sizes))
                self.matrices.update(*map(_roots, args[:1] if name in MEASURES else ()))
                self.numeric.update(*map(_roots, args if name in ARITHMETIC - MEASURES else ()))
                self.computed.update(*map(_roots, args if name in ARITHMETIC else ()))
                self.copied.update(*map(_roots, args if name not in ARITHMETIC - _KEEP_CLASS else ()))
            case nodes.Index(nodes.Name(name), args) if name in self.handles:
                self.copied.update(*map(_roots, args))
            case nodes.Index(nodes.Field() | nodes.CellIndex(), args):
                # This may be a handle, or an array.
                self.subscripts.update(arg.id for arg in args if isinstance(arg, nodes.Name))
            case nodes.Assign([nodes.Name(name)], _, nodes.Index(nodes.Name(source), [nodes.Colon()])) if (
                name == source and name not in self.mentioned
            ):
                self.flattened.add(name)
            case nodes.Index(target, args) | nodes.CellIndex(target, args):
                self.computed |= _roots(target)
                self.matrices |= _roots(target) if len(args) == 2 and isinstance(node, nodes.Index) else set()
                self.counts.update(*map(_terms, args))
                self.subscripts.update(*map(_roots, args))
                self.indices.update(arg.id for arg in map(bare, args) if isinstance(arg, nodes.Name))
            case nodes.Range(_, None, stop):
                self.counts |= _terms(stop)
                self.lengths |= _terms(stop)
            case nodes.Binary("+" | "-" | "*" | "/" | "^" | ".*" | "./" | ".^"):
                self.computed.update(*map(_roots, children(node)))
                self.numeric.update(*map(_roots, children(node)))
            case nodes.Binary() | nodes.Unary() | nodes.Postfix() | nodes.Field() | nodes.Matrix():
                self.computed.update(*map(_roots, children(node)))
            case nodes.Assign() | nodes.ExpressionStatement():
                self.copied |= _roots(node.value)


def _terms(node: nodes.Node) -> set[str]:
    """The names that must be whole numbers for this expression to be one."""
    match node:
        case nodes.Name(name):
            return {name}
        case nodes.Paren() | nodes.Range() | nodes.Binary("+" | "-" | "*"):
            return set().union(*map(_terms, children(node)))
    return set()


def _roots(node: nodes.Node) -> set[str]:
    """The names whose elements this expression gives unchanged."""
    match node:
        case nodes.Name(name):
            return {name}
        case nodes.Paren(inner) | nodes.Index(inner) | nodes.Postfix(_, inner):
            return _roots(inner)
        case nodes.Matrix():
            return set().union(*map(_roots, children(node)))
    return set()


def usage_of(
    block: nodes.Block, parameters: Sequence[str] = (), outputs: Sequence[str] = (), handles: Iterable[str] = ()
) -> Usage:
    usage = Usage(assigned_in(block).union(parameters), copied=set(outputs))
    for statement in block:
        usage.note_order(statement)
    every = list(within(block))
    usage.handles.update(handles)
    for node in every:
        if isinstance(node, nodes.Assign) and isinstance(node.value, nodes.Lambda | nodes.FunctionHandle):
            usage.handles |= assigned_in([node])
        usage.note_roles(node)
    imaginary = any(isinstance(node, nodes.Number) and isinstance(node.value, complex) for node in every)
    imaginary = imaginary or bool((usage.mentioned - usage.variables) & _COMPLEX)
    usage.wants_reals = any(isinstance(node, LOOPS) for node in every) and not imaginary
    # A role passes back from a variable to what it was made from.
    for node in reversed(every):
        match node:
            case nodes.Assign([nodes.Name(name)], _, value):
                usage.counts |= _terms(value) if name in usage.counts else set()
                usage.subscripts |= _roots(value) if name in usage.subscripts else set()
                usage.indices |= {value.id} if name in usage.indices and isinstance(value, nodes.Name) else set()
                usage.numeric |= _roots(value) if name in usage.numeric else set()
    if "save" not in usage.mentioned:
        usage.counters = _counters(every) - {*parameters, *outputs} - usage.tested
    return usage


def _counters(every: list[nodes.Node]) -> set[str]:
    enclosed: set[nodes.Node] = set()
    for node in every:
        match node:
            case nodes.For(nodes.Name(name) as target, _, body) if name not in assigned_in(body):
                enclosed.update([target], (n for n in within(body) if isinstance(n, nodes.Name) and n.id == name))
    names = [node for node in every if isinstance(node, nodes.Name)]
    return {node.id for node in names} - {node.id for node in names if node not in enclosed}
