"""A whole function or script: its parameters and their guards, its body, and what it returns."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from port.syntax import nodes
from port.translate.assumptions import PLURAL, guard_for
from port.translate.code import Py
from port.translate.flow import Flow
from port.translate.kinds import (
    ANY,
    CELL,
    COUNT,
    INTEGER,
    MATRIX,
    NUMERIC,
    UNSEEN,
    Class,
    Form,
    Kind,
    doubted,
    join,
    portable,
)
from port.translate.lines import Line, comment, commented, indented, split_docstring, trimmed
from port.translate.names import FUNCTIONS, python_name
from port.translate.scope import LENT, Library, Scope, Signature, Variable, copied
from port.translate.usage import Usage, assigned_in, names_in, usage_of, within
from port.translate.workspace import COUNT_INPUTS, COUNT_OUTPUTS


@dataclass(frozen=True)
class Given:
    """What a function is translated for."""

    kinds: Sequence[Kind] = ()  # of its parameters
    proven: bool = False  # every call is known to pass these, so no guard is needed
    fewest: int | None = None  # the smallest number of arguments seen
    results: Sequence[Kind] = ()
    recorded: bool = False


@dataclass(frozen=True)
class Translated:
    lines: list[Line]
    signature: Signature


def translate_script(
    body: nodes.Block, library: Library, finals: Mapping[str, Kind], define: Callable[[nodes.Function], list[Line]]
) -> list[Line]:
    usage = usage_of(body)
    # A variable's last value says what it is expected to be only if it had no other.
    once = {name for node in body if isinstance(node, nodes.Assign) for name in assigned_in([node])}
    expected = {name: kind for name, kind in finals.items() if name in once and usage.assignments[name] == 1}
    scope = Scope(library, usage, expected={} if library.cautious else expected)
    loops = Counter(name for node in within(body) if isinstance(node, nodes.For) for name in names_in(node.target))
    emptied = {
        name for name, count in loops.items() if usage.assignments[name] == count and finals.get(name, ANY).is_array
    }
    lines = Flow(scope, lambda: "sys.exit()", define, emptied).block(body)
    lines += [Line(f"{python_name(name)} = {place}") for name, place in scope.places.items()]
    return [*(Line(f"{python_name(name)} = None") for name in sorted(scope.preset - scope.places.keys())), *lines]


def translate_function(node: nodes.Function, library: Library, given: Given, heading: Sequence[str] = ()) -> Translated:
    """`heading` is the comment above the function, which may be its help text."""
    names = [parameter.name for parameter in node.parameters]
    handles = [
        name for name, kind in zip(names, given.kinds, strict=False) if (kind.expected or kind).cls is Class.HANDLE
    ]
    usage = usage_of(node.body, names, node.outputs, handles)
    # Something like `sigmoid` serves every shape with the same code, whichever shapes were recorded.
    if not given.proven and given.kinds and node.outputs and all(kind.is_double for kind in given.kinds):
        general = Given([NUMERIC] * len(given.kinds), fewest=given.fewest)
        if not (usage.counts | usage.subscripts) & set(names):
            attempt = _Function(node, Scope(library, usage, node), general).translate(heading)
            if all(kind.like for kind in attempt.signature.outputs):
                return attempt
    return _Function(node, Scope(library, usage, node), given).translate(heading)


@dataclass
class _Function:
    node: nodes.Function
    scope: Scope
    given: Given
    entered: dict[str, Kind] = field(default_factory=dict)
    exits: list[list[Variable]] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.node.parameters if parameter.name != "varargin"]

    @property
    def outputs(self) -> list[str]:
        return [name for name in self.node.outputs if name != "varargout"]

    def translate(self, heading: Sequence[str]) -> Translated:
        node, scope, usage = self.node, self.scope, self.scope.usage
        required = _required(node, usage, self.names, self.given.fewest)
        counts_outputs = bool(usage.mentioned & COUNT_OUTPUTS)
        scope.statement = node
        entry = self._enter(required, counts_outputs)
        flow = Flow(
            scope,
            self._leave,
            lambda inner: [Line(scope.unsupported("nested functions are not supported", inner).code, inner.line)],
        )
        body = [line for statement in node.body for line in flow.statement(statement) + self._late_guards(statement)]
        above = [Line(comment=comment(text)) for text in heading]
        body = commented([], node.comments) + body
        if above and not any("copyright" in text.lower() for text in heading):
            docstring, above = split_docstring(above, node.name, sure=True)
        else:
            docstring, body = split_docstring(body, node.name, sure=False)
        if scope.reachable and node.outputs:
            body = [*trimmed(body), Line(self._leave(), node.end_line)]
        for name in sorted(scope.borrowed):
            known = Py(python_name(name), ANY if name not in self.names[:required] else self.entered[name])
            entry.append(f"{known} = {copied(known)}")
        unset = [Line(f"{python_name(name)} = None") for name in sorted(scope.preset - {*self.names, *scope.places})]
        parameters = [
            (f"_{place + 1}" if name == "~" else python_name(name)) + ("" if place < required else "=None")
            for place, name in enumerate(self.names)
        ]
        parameters += ["*varargin"] if len(self.names) < len(node.parameters) else ["*"] if counts_outputs else []
        parameters += [f"nargout={max(len(self.outputs), min(len(node.outputs), 1))}"] if counts_outputs else []
        state = f"_{node.name}_state"
        has_state = any(place.startswith(f"{state}.") for place in scope.places.values())
        lines = [Line(f"{state} = rt.Variables()")] if has_state else []
        lines += [*above, Line(f"def {python_name(node.name)}({', '.join(parameters)}):", node.line)]
        lines += indented([*docstring, *(Line(code, node.line) for code in entry), *unset, *body])
        return Translated(lines, self._signature(required, counts_outputs))

    def _enter(self, required: int, counts_outputs: bool) -> list[str]:
        """Define the parameters, and write the lines that guard and copy them."""
        scope, usage, lines = self.scope, self.scope.usage, []
        has_rest = len(self.names) < len(self.node.parameters)
        if usage.mentioned & COUNT_INPUTS:
            optional = [f"_{place + 1}" if name == "~" else python_name(name) for place, name in enumerate(self.names)]
            count = f"rt.count_given({', '.join(optional)})" if required < len(self.names) else str(required)
            lines.append(f"nargin = {count}{' + len(varargin)' if has_rest else ''}")
            scope.define("nargin", COUNT)
        if counts_outputs:
            scope.define("nargout", COUNT)
        if has_rest:
            lines.append("varargin = rt.cell_array(list(varargin))")
            scope.define("varargin", CELL, [LENT])
        guarded: dict[str, list[str]] = {}
        for place, name in enumerate(self.names):
            guard, kind = self._assume(name, self.given.kinds[place] if place < len(self.given.kinds) else UNSEEN)
            if guard:
                guarded.setdefault(guard, []).append(python_name(name))
            scope.define(
                name,
                kind.but(like=frozenset([name])) if kind.form is Form.FLAT else kind,
                [] if kind.is_scalar else [LENT],
            )
            self.entered[name] = kind
            if place >= required:
                scope.variables[name] = Variable(scope.variables[name].kind, False, scope.variables[name].shares)
        for guard, names in guarded.items():
            groups = [names] if len(names) > 1 and guard in PLURAL else [[name] for name in names]
            lines += [f"{', '.join(g)} = rt.{PLURAL[guard] if len(g) > 1 else guard}({', '.join(g)})" for g in groups]
        return lines

    def _assume(self, name: str, seen: Kind) -> tuple[str | None, Kind]:
        """A parameter's guard, and its kind after that."""
        usage = self.scope.usage
        if self.given.proven and (not seen.expected or name not in usage.computed or self.scope.library.cautious):
            return None, seen
        if self.scope.library.cautious or name not in usage.mentioned:
            return None, ANY
        seen = seen.expected or seen if seen != UNSEEN else seen
        if (
            seen.cls is None
            and not (self.given.recorded or self.given.proven)
            and name not in usage.maybe_empty | usage.subscripts
        ):
            # With no recording, what is used as a number is taken to be a real one.
            seen = INTEGER if name in usage.lengths else NUMERIC if name in usage.numeric else seen
            seen = MATRIX.but(filled=True) if seen == NUMERIC and name in usage.matrices else seen
        if seen.cls is None or (name in usage.maybe_empty and (not seen.is_array or name in usage.assignments)):
            return None, doubted(seen)
        if seen.cls is Class.HANDLE:
            return None, seen.but(equals=None)
        if seen.is_double and name in usage.flattened:
            seen = NUMERIC
        if seen.is_logical and name not in usage.subscripts | usage.copied:
            seen = seen.but(cls=Class.DOUBLE)
        if name in usage.indices and seen.is_double and not seen.is_scalar:
            return "as_indices", MATRIX
        return guard_for(seen, whole=name in usage.counts) or (None, ANY)

    def _late_guards(self, statement: nodes.Statement) -> list[Line]:
        """A parameter that may be left out or given as [] is guarded after the `if` that gives it its default."""
        lines = []
        for name in assigned_in([statement]) & set(self.names) if isinstance(statement, nodes.If) else ():
            variable = self.scope.variables.get(name)
            seen = variable.kind.expected if variable and name not in self.scope.places else None
            wanted = name in self.scope.usage.computed | self.scope.usage.counts
            if variable and seen and wanted and (guard := guard_for(seen, whole=name in self.scope.usage.counts)):
                lines.append(Line(f"{python_name(name)} = rt.{guard[0]}({python_name(name)})", statement.line))
                self.scope.variables[name] = Variable(guard[1], variable.certain, variable.shares)
                self.scope.name_sizes([name], statement)
        return sorted(lines, key=lambda line: line.code)

    def _leave(self) -> str:
        scope = self.scope
        found = [scope.variables.get(name) for name in self.outputs]
        scope.preset.update(name for name, v in zip(self.outputs, found, strict=True) if v and not v.certain)
        if scope.reachable:
            self.exits.append([variable or Variable(UNSEEN) for variable in found])
        codes = [scope.code(name) if variable else "None" for name, variable in zip(self.outputs, found, strict=True)]
        if "varargout" in self.node.outputs:
            if "varargout" in scope.variables and not scope.variables["varargout"].certain:
                scope.preset.add("varargout")
            rest = "varargout" if "varargout" in scope.variables else "None"
            return f"return rt.with_varargout({', '.join([*codes, rest])})"
        return f"return {', '.join(codes)}".strip()

    def _signature(self, required: int, counts_outputs: bool) -> Signature:
        kinds = []
        for place in range(len(self.outputs)):
            seen = [variables[place].kind for variables in self.exits if variables[place].kind != UNSEEN]
            kind = reduce(join, seen) if seen else ANY
            if kind.cls is None and place < len(self.given.results) and not self.scope.library.cautious:
                kind = doubted(self.given.results[place])
            kinds.append(portable(kind).but(like=kind.like if _keeps_shape(kind, self.node) else None))
        makes_handles = any(isinstance(inner, nodes.Lambda) for inner in within(self.node.body))
        return Signature(
            f"{FUNCTIONS}.{self.node.name}",
            tuple(kinds),
            required,
            counts_outputs,
            open_ended="varargout" in self.node.outputs,
            fresh=not any(variable.shares for variables in self.exits for variable in variables),
            captures=any(kind.cls is Class.HANDLE or (makes_handles and not kind.is_numeric) for kind in kinds),
            parameters=tuple(self.names),
        )


def _keeps_shape(kind: Kind, node: nodes.Function) -> bool:
    """Does an output still have the sizes that its parameters had on entry?"""
    if not kind.like or kind.form is not Form.FLAT:
        return False
    if len(kind.like) > 1:
        return isinstance(kind.rows, str) and isinstance(kind.cols, str)
    prefix = f"{min(kind.like)}@{id(node)}."
    return (kind.rows, kind.cols) == (f"{prefix}rows", f"{prefix}cols")


def _required(node: nodes.Function, usage: Usage, names: list[str], fewest: int | None) -> int:
    """How many parameters have no default of None."""
    limits = [len(names), len(names) if fewest is None else fewest]
    limits += [place for place, name in enumerate(names) if name in usage.tested]
    if usage.mentioned & COUNT_INPUTS:
        compared = [
            int(number.value.real) - 1
            for inner in within(node.body)
            if isinstance(inner, nodes.Binary)
            for name, number in ((inner.left, inner.right), (inner.right, inner.left))
            if isinstance(name, nodes.Name) and name.id == "nargin" and isinstance(number, nodes.Number)
        ]
        limits += compared or [0]
    return max(min(limits), 0)
