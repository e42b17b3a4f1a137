"""Kinds: what is proven about a value before the program runs.

A kind only ever states facts. `ANY` states none, and `join` keeps the facts that two paths share.
"""

import math
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, TypeAlias


class Class(Enum):
    """Octave's class. Single, integer and sparse values have none here, so they always take the general helpers."""

    DOUBLE = "double"
    LOGICAL = "logical"
    CHAR = "char"
    CELL = "cell"
    STRUCT = "struct"
    HANDLE = "handle"


class Form(Enum):
    """How Python holds the value."""

    SCALAR = "a Python or NumPy number, a dict or a callable"
    ARRAY = "a 2-D ndarray, which may turn out to be 1×1 or empty"
    FLAT = "either of those"
    TEXT = "a str"
    ANY = "anything, with any number of dimensions"


# A known size, the name of a size that is the same wherever the name appears, or nothing known.
Size: TypeAlias = int | str | None


@dataclass(frozen=True)
class Kind:
    cls: Class | None = None
    form: Form = Form.ANY
    rows: Size = None
    cols: Size = None
    real: bool = False  # never complex
    whole: bool = False  # a scalar that is a Python int
    numpy: bool = False  # if a scalar, then a NumPy number, so dividing by zero gives Inf as in Octave
    low: float = -math.inf  # no element is smaller (NaN aside)
    high: Size = None  # a whole scalar is no larger than this
    equals: Size = None  # a whole scalar is exactly this, or a handle always returns this many outputs
    text: str | None = None  # a text is exactly this
    # Data by design, or its size. Not a proof: it only picks code that raises for an empty or 1×1 surprise.
    filled: bool = False
    like: frozenset[str] | None = None  # has the shape that these parameters broadcast to
    members: tuple[
        tuple[str, "Kind"], ...
    ] = ()  # a struct's fields; a cell's items, as ""; a handle's outputs, from "0"
    expected: "Kind | None" = None  # what the recording suggests; true only after a guard

    def but(self, **changes: Any) -> "Kind":
        return replace(self, **changes)

    @property
    def is_numeric(self) -> bool:
        """Dense double or logical, with at most two dimensions."""
        return self.cls in (Class.DOUBLE, Class.LOGICAL) and self.form is not Form.ANY

    @property
    def is_double(self) -> bool:
        return self.is_numeric and self.cls is Class.DOUBLE

    @property
    def is_logical(self) -> bool:
        return self.is_numeric and self.cls is Class.LOGICAL

    @property
    def is_real(self) -> bool:
        return self.is_numeric and self.real

    @property
    def is_scalar(self) -> bool:
        return self.is_numeric and self.form is Form.SCALAR

    @property
    def is_array(self) -> bool:
        return self.is_numeric and self.form is Form.ARRAY

    @property
    def is_row(self) -> bool:
        return self.is_array and self.rows == 1

    @property
    def is_column(self) -> bool:
        return self.is_array and self.cols == 1

    @property
    def is_vector(self) -> bool:
        return self.is_row or self.is_column

    @property
    def is_text(self) -> bool:
        return self.form is Form.TEXT

    @property
    def length(self) -> Size:
        """The length of a vector."""
        return self.rows if self.cols == 1 else self.cols if self.rows == 1 else None

    def member(self, name: str) -> "Kind":
        return dict(self.members).get(name, ANY)


ANY = Kind()
UNSEEN = Kind(expected=ANY)  # nothing is known, and nothing speaks against what another path suggests
NOTHING = Kind(form=Form.SCALAR)  # what a call without outputs gives
NUMBER = Kind(Class.DOUBLE, Form.SCALAR, 1, 1, real=True)  # a Python int or float, or a np.float64
FLOAT = NUMBER.but(numpy=True)  # a np.float64
INTEGER = NUMBER.but(whole=True)
COUNT = INTEGER.but(low=0)
INDEX = INTEGER.but(low=1)
BOOL = Kind(Class.LOGICAL, Form.SCALAR, 1, 1, real=True, low=0)  # a bool or a np.bool_
MATRIX = Kind(Class.DOUBLE, Form.ARRAY, real=True)
ROW = MATRIX.but(rows=1)
COLUMN = MATRIX.but(cols=1)
NUMERIC = Kind(Class.DOUBLE, Form.FLAT, real=True)
MASK = Kind(Class.LOGICAL, Form.FLAT, real=True, low=0)
TEXT = Kind(Class.CHAR, Form.TEXT)
CELL = Kind(Class.CELL, Form.ARRAY)
STRUCT = Kind(Class.STRUCT, Form.SCALAR, 1, 1)
HANDLE = Kind(Class.HANDLE, Form.SCALAR, 1, 1)


def array(rows: Size = None, cols: Size = None, of: Kind = NUMBER) -> Kind:
    """A 2-D array whose elements are like those of `of`."""
    return Kind(of.cls, Form.ARRAY, rows, cols, real=of.real, low=of.low)


def element(of: Kind) -> Kind:
    """One element of a numeric array, as NumPy's indexing and reductions give it."""
    return Kind(of.cls, Form.SCALAR, 1, 1, real=of.real, numpy=True, low=of.low)


def count(size: Size) -> Kind:
    """The Python int that says how long a dimension is."""
    return COUNT.but(equals=size, high=size, low=size if isinstance(size, int) else 0)


def broadcast(*kinds: Kind, cls: Class = Class.DOUBLE) -> Kind:
    """What a NumPy function gives when it works element by element on numeric values. It is real if they all are."""
    shaped = [kind for kind in kinds if kind.form is not Form.SCALAR]
    forms = {kind.form for kind in shaped}
    logical = cls is Class.LOGICAL
    likes = [kind.like for kind in shaped if kind.like is not None]
    return Kind(
        cls,
        Form.ARRAY if Form.ARRAY in forms else Form.FLAT if forms else Form.SCALAR,
        _stretched([kind.rows for kind in shaped]),
        _stretched([kind.cols for kind in shaped]),
        real=logical or all(kind.real for kind in kinds),
        numpy=Form.ARRAY not in forms,
        low=0 if logical else -math.inf,
        filled=any(kind.filled for kind in shaped),
        like=frozenset().union(*likes) if shaped and len(likes) == len(shaped) else None,
    )


def _stretched(sizes: list[Size]) -> Size:
    others = {size for size in sizes if size != 1}
    known = {size for size in others if isinstance(size, int)} or others
    return 1 if not others else known.pop() if len(known) == 1 else None


def join(a: Kind, b: Kind) -> Kind:
    """The facts that hold for both."""
    if a == b:
        return a
    if a.cls is not b.cls or a.cls is None:
        if UNSEEN in (a, b):
            return doubted(b if a == UNSEEN else a)
        return doubted(join(a.expected or a, b.expected or b)) if a.expected or b.expected else ANY

    def same(name: str) -> Any:
        return getattr(a, name) if getattr(a, name) == getattr(b, name) else None

    flat = a.is_numeric and b.is_numeric
    form = same("form") or (Form.FLAT if flat else Form.ANY)
    ours, theirs = dict(a.members), dict(b.members)
    return Kind(
        a.cls,
        form,
        same("rows"),
        same("cols"),
        real=a.real and b.real,
        whole=a.whole and b.whole,
        numpy=a.numpy and b.numpy,
        low=min(a.low, b.low),
        high=max(a.high, b.high) if isinstance(a.high, int) and isinstance(b.high, int) else same("high"),
        equals=same("equals"),
        text=same("text"),
        filled=a.filled and b.filled,
        like=same("like"),
        members=tuple((name, join(ours.get(name, UNSEEN), theirs.get(name, UNSEEN))) for name in ours | theirs),
    )


def portable(kind: Kind, depth: int = 3) -> Kind:
    """The facts that still hold in another function, where the names of sizes mean nothing. There are finitely many."""
    return kind.but(
        rows=1 if kind.rows == 1 else None,
        cols=1 if kind.cols == 1 else None,
        low=1 if kind.low >= 1 else 0 if kind.low >= 0 else -math.inf,
        high=None,
        equals=None,
        text=None,
        like=None,
        members=tuple((name, portable(member, depth - 1)) for name, member in kind.members if depth),
        expected=portable(kind.expected, depth) if kind.expected else None,
    )


def doubted(kind: Kind) -> Kind:
    """Nothing proven, and this kind expected."""
    if kind.cls is None:
        return kind if kind.expected else ANY
    kind = portable(kind)
    return Kind(expected=kind.but(members=tuple((name, doubted(member)) for name, member in kind.members)))
