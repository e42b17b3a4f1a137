"""Python expressions, each with the kind of its value.

Code names its libraries as `np.`, `plt.`, `scipy.linalg.`, `math.`, `time.`, `sys.`, `os.`, `port.` and `rt.` (for
`port.runtime`). The imports are worked out from the finished text.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from port.translate.kinds import ANY, BOOL, INTEGER, NUMBER, TEXT, Class, Form, Kind

# Larger whole numbers are written as floats, so that their products round as Octave's do.
LARGEST_INT_LITERAL = 10**6


class UnsupportedError(Exception):
    """A construct that has no faithful translation. The message is the reason that the user reads."""


class Binds(IntEnum):
    """How tightly an expression holds together, in Python's order."""

    TUPLE = 0
    LAMBDA = 1
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    BIT_OR = 6
    BIT_AND = 7
    SUM = 8
    PRODUCT = 9
    UNARY = 10
    POWER = 11
    ATOM = 12


@dataclass(frozen=True)
class Py:
    code: str
    kind: Kind = ANY
    binds: Binds = Binds.ATOM
    outputs: tuple[Kind, ...] = ()  # the code is a tuple of these, and `kind` is that of the first
    shares: frozenset[str] = frozenset()  # variables whose memory the value may share
    constant: bool | int | float | str | None = None  # the value, where the code is a literal
    escapes: bool = False  # a literal that Octave's source had in double quotes
    spread: bool = False  # the code is a list of any number of values, as `c{:}` gives
    size_of: "Py | None" = None  # the value is `size(...)` of this one
    truth: "Py | None" = None  # shorter code for the test that `if` makes of this value
    opposite: "Py | None" = None  # code for `not` of this bool

    def __str__(self) -> str:
        return f"*{self.atom}" if self.spread else self.code

    def but(self, **changes: Any) -> "Py":
        return replace(self, **changes)

    def within(self, binds: Binds) -> str:
        """The code, in brackets if it holds together less tightly than `binds`."""
        return self.code if self.binds >= binds else f"({self.code})"

    @property
    def atom(self) -> str:
        """The code, ready for `.name` or `[...]` to follow."""
        return f"({self.code})" if self.code.isdigit() else self.within(Binds.ATOM)

    @property
    def is_simple(self) -> bool:
        """True if the code may be written twice, or left out: it is a name or a literal."""
        return self.code.isidentifier() or self.constant is not None

    def number(self) -> "Py":
        """A logical as a double, since NumPy's arithmetic on booleans is not Octave's. Others stay as they are."""
        if not self.kind.is_logical:
            return self
        if self.constant is not None:
            return literal(int(self.constant))
        kind = self.kind.but(cls=Class.DOUBLE, numpy=False)
        if self.kind.is_scalar:
            return Py(f"int({self})", kind.but(whole=True, high=1))
        if self.kind.is_array:
            return Py(f"{self.atom}.astype(float)", kind)
        return Py(f"1.0 * {self.within(Binds.UNARY)}", kind, Binds.PRODUCT)

    def integer(self) -> "Py":
        """As a Python int. The code raises if the value is not one whole number."""
        if self.kind.whole:
            return self
        if isinstance(self.constant, float) and self.constant.is_integer():
            return Py(str(int(self.constant)), _exactly(int(self.constant)), self.binds, constant=int(self.constant))
        return Py(f"rt.as_integer({self})", INTEGER.but(low=self.kind.low))

    def array(self) -> "Py":
        """A numeric value as a 2-D array."""
        if self.kind.form is Form.ARRAY:
            return self
        kind = Kind(self.kind.cls, Form.ARRAY, self.kind.rows, self.kind.cols, real=self.kind.real, low=self.kind.low)
        return Py(f"rt.to_array({self})", kind, shares=self.shares)


def literal(value: bool | int | float | str) -> Py:
    if isinstance(value, str):
        return Py(repr(value), TEXT.but(text=value), constant=value)
    if isinstance(value, bool):
        return Py(repr(value), BOOL, constant=value)
    binds = Binds.UNARY if math.copysign(1, value) < 0 else Binds.ATOM
    if isinstance(value, int) and abs(value) <= LARGEST_INT_LITERAL:
        return Py(repr(value), _exactly(value), binds, constant=value)
    code = repr(float(value)).replace("inf", "np.inf").replace("nan", "np.nan")
    return Py(code, NUMBER if math.isnan(value) else NUMBER.but(low=value), binds, constant=float(value))


def _exactly(value: int) -> Kind:
    return INTEGER.but(low=value, high=value, equals=value)


def apply(function: str, *args: Py | str, kind: Kind = ANY) -> Py:
    """The call `function(args...)`. An argument may be ready-made code, such as "axis=0"."""
    return Py(f"{function}({', '.join(map(str, args))})", kind)


def several(code: str, *kinds: Kind) -> Py:
    """Code that gives a tuple with one value for each kind."""
    return Py(code, kinds[0], outputs=kinds)


def infix(left: Py, operator: str, right: Py, binds: Binds, kind: Kind) -> Py:
    """`left operator right`, with the brackets that keep Octave's order of evaluation."""
    if binds is Binds.POWER:
        sides = Binds.ATOM, Binds.UNARY
    else:
        tighter = Binds(binds + 1)
        sides = tighter if binds is Binds.COMPARISON else binds, tighter
    return Py(f"{left.within(sides[0])} {operator} {right.within(sides[1])}", kind, binds)
