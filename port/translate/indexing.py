"""Reading parts of values.

NumPy's subscripts are used where they select what Octave's would, or else raise. They would wrap an index of 0 round to
the end and cut a slice short, so each of those needs a proof or a helper.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from port.translate.code import Binds, Py, apply, literal
from port.translate.kinds import ANY, CELL, STRUCT, TEXT, Class, Form, Kind, Size, array, element
from port.translate.operators import shifted


@dataclass(frozen=True)
class Subscript:
    value: Py  # as the helpers take it
    bounds: tuple[Py, ...] = ()  # of a range
    items: tuple[int, ...] = ()  # of a list of literals
    end: str = ""  # the code for `end` here

    @property
    def is_colon(self) -> bool:
        return self.value.constant == ":"

    @property
    def is_number(self) -> bool:
        return self.value.kind.is_scalar and self.value.kind.is_double

    @property
    def is_array(self) -> bool:
        """Proven to reach the helpers as something other than one number."""
        return self.is_colon or self.value.kind.is_array

    def from_end(self, value: Py) -> int | None:
        """k, if the value is written `end - k`."""
        found = re.fullmatch(rf"{re.escape(self.end)}(?: - (\d+))?", value.code) if self.end else None
        return int(found[1] or 0) if found else None


COLON = Subscript(literal(":"))


@dataclass(frozen=True)
class Key:
    """A NumPy subscript along one dimension."""

    code: str
    length: Size = None
    single: bool = False  # an int, which drops its dimension
    fancy: bool = False  # an array, which NumPy would pair with another one
    inside: bool = True  # proven not to reach past the end


def fits(kind: Kind, size: Size) -> bool:
    """Is this whole number proven to be no larger than the size?"""
    if isinstance(size, int) and isinstance(kind.high, int):
        return kind.high <= size
    return size is not None and size in (kind.high, kind.equals)


def key(subscript: Subscript, size: Size) -> Key | None:
    value, kind = subscript.value, subscript.value.kind
    if subscript.is_colon:
        return Key(":", size)
    if subscript.bounds and (found := _slice(subscript, size)):
        return found
    if subscript.items:
        inside = fits(literal(max(subscript.items)).kind, size)
        return Key(str([item - 1 for item in subscript.items]), len(subscript.items), fancy=True, inside=inside)
    if subscript.bounds:
        return None
    if subscript.is_number:
        back = subscript.from_end(value)
        if back is not None:
            return Key(str(-1 - back), 1, single=True)
        code = shifted(value, -1).code if kind.whole and kind.low >= 1 else f"rt.at({value})"
        return Key(code, 1, single=True, inside=fits(kind, size))
    if kind.is_logical and kind.is_vector and size is not None and kind.length == size:
        return Key(f"{value.atom}.ravel()", fancy=True)
    if kind.is_logical and kind.is_vector:
        return Key(f"np.flatnonzero({value})", fancy=True, inside=False)
    if kind.is_double and kind.is_array:
        return Key(f"rt.at({value})", kind.length, fancy=True, inside=False)
    return None


def _slice(subscript: Subscript, size: Size) -> Key | None:
    first, *steps, last = subscript.bounds
    step = steps[0].constant if steps else 1
    if step == -1 and subscript.from_end(first) == 0 and last.constant == 1:
        return Key("::-1", size)
    if type(step) is not int or step < 1 or not (first.kind.whole and first.kind.low >= 1):
        return None
    back = 0 if isinstance(size, str) and last.kind.equals == size and last.kind.low >= 0 else subscript.from_end(last)
    if back is None and not (last.kind.whole and last.kind.low >= 0 and fits(last.kind, size)):
        return None
    start = "" if first.constant == 1 else shifted(first, -1).code
    stop = last.code if back is None else str(-back or "")
    length = last.kind.equals if not start and step == 1 else None
    return Key(f"{start}:{stop}{f':{step}' if steps else ''}", length)


def keys(kind: Kind, subscripts: Sequence[Subscript]) -> tuple[Key, Key] | None:
    """NumPy's two subscripts for a 2-D array, if it has any that mean the same."""
    found: tuple[Key | None, Key | None]
    match subscripts:
        case [rows, cols]:
            found = key(rows, kind.rows), key(cols, kind.cols)
        case [only] if 1 in (kind.rows, kind.cols) and _keeps_direction(kind, only):
            whole = Key("0", 1, single=True) if only.is_number else Key(":", 1)
            found = (whole, key(only, kind.cols)) if kind.rows == 1 else (key(only, kind.rows), whole)
        case _:
            return None
    first, second = found
    return (first, second) if first and second and not (first.fancy and second.fancy) else None


def _keeps_direction(kind: Kind, subscript: Subscript) -> bool:
    """A vector keeps its direction when another vector indexes it, unless it has a single element."""
    other = subscript.value.kind
    if subscript.is_number:
        return True
    if subscript.is_colon or not other.is_vector or (kind.rows, kind.cols) == (1, 1):
        return False
    return kind.filled or isinstance(kind.length, int) or (other.rows == 1) == (kind.rows == 1)


def _kept(first: Key, second: Key, own: Key, size: Size) -> list[str]:
    """The code of one subscript, written so that its dimension stays."""
    if not own.single:
        return [own.code]
    if size == 1 and own.code == "0":
        return [":"]
    if re.fullmatch(r"-?\d+", own.code) and not (first.fancy or second.fancy):
        return [f"[{own.code}]"]
    return ["None", own.code] if own is first else [own.code, "None"]


def select(target: Py, subscripts: Sequence[Subscript]) -> Py:
    """`target(subscripts...)`."""
    kind = target.kind
    numbers = all(subscript.is_number for subscript in subscripts)
    if not subscripts and kind.cls:
        return target
    if kind.is_numeric and len(subscripts) == 1 and subscripts[0].is_colon:
        return _as_column(target)
    if kind.is_array and (found := keys(kind, subscripts)):
        first, second = found
        if numbers:
            return Py(f"{target.atom}[{first.code}, {second.code}]", element(kind))
        result = array(first.length, second.length, of=kind)
        chosen = any(part.fancy and part.length is None for part in found)
        result = result.but(filled=kind.filled and not (chosen and result.is_vector))
        if first.fancy and second.single:
            code = f"{first.code}, {second.code}, None"
        elif first.single and second.fancy:
            code = f"None, {first.code}, {second.code}"
        else:
            parts = _kept(first, second, first, kind.rows) + _kept(first, second, second, kind.cols)
            code = ", ".join(parts[:1] if len(subscripts) == 1 and parts[1] == ":" else parts)
        if code in (":", ":, :"):
            return target
        return Py(f"{target.atom}[{code}]", result, shares=frozenset() if "[" in code[:1] else target.shares)
    part = key(subscripts[0], None) if kind.is_text and len(subscripts) == 1 else None
    if part and not part.fancy and not subscripts[0].is_colon:
        return Py(f"{target.atom}[{part.code}]", TEXT.but(cols=1) if part.single else TEXT)
    general = apply("rt.index", target, *(subscript.value for subscript in subscripts))
    result = _selected(kind, subscripts)
    return general.but(kind=result, shares=frozenset() if result.is_scalar else target.shares)


def _as_column(target: Py) -> Py:
    kind = target.kind
    if kind.is_scalar or kind.is_column:
        return target
    result = array(kind.length, 1, of=kind).but(filled=kind.filled or kind.form is Form.FLAT)
    code = f"{target.atom}.T" if kind.is_row else f'{target.array().atom}.reshape(-1, 1, order="F")'
    return Py(code, result, shares=target.shares)


def _selected(kind: Kind, subscripts: Sequence[Subscript]) -> Kind:
    """What the helper `index` gives."""
    numbers = all(subscript.is_number for subscript in subscripts)
    if kind.is_text and len(subscripts) == 1 and (numbers or subscripts[0].value.kind.is_row):
        return TEXT
    if kind.cls is Class.STRUCT and numbers:
        return STRUCT
    known = all(subscript.is_colon or subscript.value.kind.is_numeric for subscript in subscripts)
    known = known or (len(subscripts) > 1 and not any(subscript.value.spread for subscript in subscripts))
    flat = known and all(subscript.is_number for subscript in subscripts[2:])
    if kind.cls is Class.CELL:
        return CELL.but(members=kind.members) if flat and (len(subscripts) > 1 or kind.form is Form.ARRAY) else ANY
    if kind.cls not in (Class.DOUBLE, Class.LOGICAL):
        return ANY
    if numbers:
        return element(kind)
    if not flat or (len(subscripts) == 1 and kind.form is Form.ANY and not subscripts[0].is_colon):
        return Kind(kind.cls, real=kind.real, low=kind.low)
    sizes: list[Size] = [1 if subscript.is_number else None for subscript in subscripts[:2]]
    match subscripts:
        case [only] if only.is_colon:
            sizes = [None, 1]
        case [only] if kind.is_vector and _keeps_direction(kind, only):
            sizes = [1, None] if kind.rows == 1 else [None, 1]
        case [_]:
            sizes = [None, None]
        case [rows, cols] if kind.is_numeric:
            sizes = [kind.rows if rows.is_colon else sizes[0], kind.cols if cols.is_colon else sizes[1]]
    form = Form.ARRAY if any(subscript.is_array for subscript in subscripts) else Form.FLAT
    ranges = all(subscript.is_colon or subscript.is_number or subscript.bounds for subscript in subscripts)
    return array(sizes[0], sizes[1], of=kind).but(form=form, filled=kind.filled and ranges)


def _members_of(target: Py) -> frozenset[str]:
    """What a member shares memory with. Only a container that is a variable is sure not to be that member's array."""
    return frozenset(f"{name}." if target.code.rstrip("_") == name.rstrip("_") else name for name in target.shares)


def content(target: Py, subscripts: Sequence[Subscript]) -> Py:
    """`target{subscripts...}`. It is a list unless every subscript may be one number."""
    args = [target, *(subscript.value for subscript in subscripts)]
    if any(subscript.is_array or subscript.value.spread for subscript in subscripts):
        return apply("rt.contents", *args).but(spread=True, shares=_members_of(target))
    kind = target.kind
    found = keys(kind, subscripts) if kind.cls is Class.CELL and kind.form is Form.ARRAY else None
    code = f"{target.atom}[{found[0].code}, {found[1].code}]" if found else apply("rt.content", *args).code
    return Py(code, (kind.expected or kind).member(""), shares=_members_of(target))


def field(target: Py, name: Py, listed: bool) -> Py:
    """`target.name`. Where a list may stand, a struct array gives a value for each struct."""
    kind = target.kind
    member = (kind.expected or kind).member(name.constant) if isinstance(name.constant, str) else ANY
    shares = frozenset() if member.is_scalar or member.is_text else _members_of(target)
    if kind.cls is Class.STRUCT and kind.form is Form.SCALAR:
        return Py(f"{target.atom}[{name}]", member, shares=shares)
    if listed and (kind.expected or kind).form is not Form.SCALAR:
        return apply("rt.fields", target, name).but(spread=True, shares=shares)
    return Py(f"rt.field({target}, {name})", member, Binds.ATOM, shares=shares)
