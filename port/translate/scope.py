"""What is known at one point in a function or script."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

from port.syntax import nodes
from port.translate.code import Binds, Py, apply, literal
from port.translate.kinds import Form, Kind, Size, join
from port.translate.names import python_name
from port.translate.usage import Usage

# Stands in `shares` for memory that belongs to no variable of this scope.
ELSEWHERE = "?"
# Stands in a parameter's `shares` for as long as it is the caller's own array.
LENT = "!"


@dataclass(frozen=True)
class Signature:
    """What a caller knows of one of the user's functions."""

    code: str
    outputs: tuple[Kind, ...] = ()
    required: int = 0
    counts_outputs: bool = False  # it takes `nargout=`
    open_ended: bool = False  # the number of its outputs is not known
    fresh: bool = False  # its outputs share memory with nothing
    captures: bool = False  # it may return a handle that holds its arguments
    parameters: tuple[str, ...] = ()


class Library(Protocol):
    """The rest of the folder, as one file sees it."""

    path: str
    cautious: bool
    faithful: bool

    @property
    def describes_handles(self) -> bool: ...

    def defines(self, name: str) -> bool: ...

    def data(self, file: str) -> Kind:
        """What `load` is expected to give for this file."""

    def signature(self, name: str, args: tuple[Kind, ...] | None) -> Signature:
        """The function as it will be for arguments of these kinds, or for any if there are none."""


@dataclass(frozen=True)
class Variable:
    kind: Kind
    certain: bool = True  # it has a value on every path to here
    shares: frozenset[str] = frozenset()


Variables: TypeAlias = dict[str, Variable]


@dataclass
class Scope:
    library: Library
    usage: Usage
    function: nodes.Function | None = None
    variables: Variables = field(default_factory=dict)
    reachable: bool = True
    statement: nodes.Statement | None = None
    in_loop: bool = False
    unconditional: bool = False  # the expression at hand is evaluated on every path
    places: dict[str, str] = field(default_factory=dict)  # the code for globals and persistents
    from_zero: set[str] = field(default_factory=set)  # loop variables that are 1 less in Python
    borrowed: set[str] = field(default_factory=set)  # parameters that are changed in place, and so must be copied
    preset: set[str] = field(default_factory=set)  # variables that must start as None
    expected: Mapping[str, Kind] = field(default_factory=dict)  # what a script's variables were at its end
    end: Callable[[], Py] | None = None  # what `end` means here

    def code(self, name: str) -> str:
        return self.places.get(name) or python_name(name)

    def read(self, name: str) -> Py:
        kind = self.variables[name].kind
        if self.library.cautious and kind.is_numeric:
            kind = kind.but(filled=False, form=Form.FLAT if kind.is_array else kind.form)
        elif self.library.cautious:
            kind = kind.but(expected=None, members=())
        if name in self.from_zero:
            return Py(f"{self.code(name)} + 1", kind, Binds.SUM)
        held = not kind.is_scalar and not kind.is_text
        return Py(self.code(name), kind, shares=frozenset([name] if held else []))

    def define(self, name: str, kind: Kind, shares: Iterable[str] = ()) -> None:
        if name in self.places:
            kind, shares = Kind(), [ELSEWHERE]
        self.variables[name] = Variable(kind, shares=frozenset(shares))
        self.name_sizes([name], self.statement)

    def name_sizes(self, names: Iterable[str], where: nodes.Node | None) -> None:
        """Give a name to each size of these variables that has none, so that later code can be matched with it."""
        for name in names:
            kind = self.variables[name].kind
            prefix = f"{name}@{id(where)}."
            if kind.whole:
                fresh = {"equals": f"{prefix}value"} if kind.equals is None else {}
            elif kind.form in (Form.ARRAY, Form.FLAT):
                fresh = {side: prefix + side for side in ("rows", "cols") if getattr(kind, side) is None}
            else:
                continue
            if fresh:
                # In a loop, other variables may still carry these names from the turn before.
                self._rename(set(fresh.values()), None)
                self.variables[name] = replace(self.variables[name], kind=self.variables[name].kind.but(**fresh))

    def _rename(self, sizes: set[str], to: Size) -> None:
        for name, variable in self.variables.items():
            kind = variable.kind
            if not sizes.isdisjoint((kind.rows, kind.cols, kind.high, kind.equals)):
                stale = {side: to for side in ("rows", "cols", "high", "equals") if getattr(kind, side) in sizes}
                self.variables[name] = replace(variable, kind=kind.but(**stale))

    def equate(self, ours: Size, theirs: Size) -> None:
        """From here on two named sizes are one, since the line before would have raised otherwise."""
        if self.unconditional and isinstance(ours, str) and isinstance(theirs, str):
            self._rename({ours}, theirs)

    def resume(self, paths: list[Variables], where: nodes.Node) -> None:
        """Go on from the point where these paths meet."""
        self.reachable = bool(paths)
        if paths:
            self.variables = merge(paths)
            self.name_sizes(list(self.variables), where)

    def stored_later(self, names: Iterable[str]) -> bool:
        """`name.` stands for a member of that variable, which only a nested assignment changes in place."""
        changed = (name.rstrip(".") for name in names if not name.endswith(".") or name[:-1] in self.usage.nested)
        return any(self.usage.stored_later(name, self.statement) for name in changed)

    def unsupported(self, reason: str, node: nodes.Node) -> Py:
        line = node.line or (self.statement.line if self.statement else 0)
        return apply("rt.unsupported", literal(f"{self.library.path}, line {line}: {reason}"))


def merge(paths: list[Variables]) -> Variables:
    merged = dict(paths[0])
    for path in paths[1:]:
        for name in merged | path:
            ours, theirs = merged.get(name), path.get(name)
            if ours is None or theirs is None:
                merged[name] = replace(ours or path[name], certain=False)
            elif ours is not theirs:
                kind = join(ours.kind, theirs.kind)
                merged[name] = Variable(kind, ours.certain and theirs.certain, ours.shares | theirs.shares)
    return merged


def widen(before: Variables, after: Variables) -> Variables:
    """`after`, with each bound that is still moving given up, so that the analysis of a loop ends."""
    widened = dict(after)
    for name in before.keys() & after.keys():
        old, new = before[name].kind, after[name].kind
        if new.low < old.low:
            new = new.but(low=1 if new.low >= 1 else 0 if new.low >= 0 else -math.inf)
        if new.high != old.high:
            new = new.but(high=None)
        if new is not after[name].kind:
            widened[name] = replace(after[name], kind=new)
    return widened


def copied(value: Py) -> Py:
    code = f"{value.atom}.copy()" if value.kind.is_array else f"rt.copy({value})"
    return Py(code, value.kind)
