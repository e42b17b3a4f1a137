"""What the rules of several topics share."""

import keyword
from collections.abc import Sequence

from port.translate.code import Py, UnsupportedError
from port.translate.kinds import ANY, NOTHING, Form, Kind, Size, array
from port.translate.table import Call

NO_CODE = Py("pass", NOTHING)


def shaped(source: Kind, rows: Size = None, cols: Size = None, of: Kind | None = None) -> Kind:
    """A helper's 2-D result, with elements like those of `of` or `source`. It is an array if `source` is one."""
    if not source.is_numeric:
        return ANY
    return array(rows, cols, of or source).but(form=Form.ARRAY if source.is_array else Form.FLAT, filled=source.filled)


def is_blank(value: Py) -> bool:
    """True for `[]`."""
    return value.kind.is_numeric and value.kind.rows == value.kind.cols == 0


def axis_of(dim: Py) -> int | None:
    """NumPy's axis for a dimension that is written as 1 or 2."""
    return int(dim.constant) - 1 if dim.constant in (1, 2) else None


def default_axis(kind: Kind) -> int | None:
    """The axis that Octave works along in an array of this kind, where that does not depend on its size."""
    if kind.is_column or (kind.is_array and isinstance(kind.rows, int) and kind.rows > 1):
        return 0
    return 1 if kind.is_row else None


def with_args(call: Call, *args: Py | str) -> Call:
    """The same call with other arguments, which may be ready-made code such as "dim=2"."""
    return Call(call.name, tuple(Py(arg) if isinstance(arg, str) else arg for arg in args), call.nargout)


def refuse_words(call: Call, known: str = "") -> None:
    """Refuse a text option, after the first argument, that is not among the space-separated `known`."""
    for kind in call.kinds[1:]:
        if kind.text is not None and kind.text.lower() not in known.split():
            raise UnsupportedError(f"{call.name} is not supported with the option {kind.text!r}")


def keywords(pairs: Sequence[Py], *, lower: bool = False) -> list[str] | None:
    """Pairs of a name and a value as keyword arguments. None unless each name is a literal that Python allows, once."""
    names = [str(name.constant) if isinstance(name.constant, str) else "" for name in pairs[::2]]
    names = [name.lower() for name in names] if lower else names
    if len(pairs) % 2 or len(set(names)) < len(names):
        return None
    if not all(name.isidentifier() and name.isascii() and not keyword.iskeyword(name) for name in names):
        return None
    return [f"{name}={value}" for name, value in zip(names, pairs[1::2], strict=True)]
