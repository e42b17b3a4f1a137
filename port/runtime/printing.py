"""`disp`, and what a statement with no semicolon prints."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from port.runtime.calls import func2str
from port.runtime.core import Array, class_of, matrix, rows_of, shape_of, shown_shape, trim
from port.runtime.layout import Layout, layout_of, settings
from port.values import Value, is_cell, is_sparse, is_struct_array

_PAGE_WIDTH = 80
_STRUCT_LEVELS = 2
_KEPT_BLANK = "\0"  # an empty line that `format compact` does not drop

Lines = Iterator[str]


def disp(value: Value, *, is_range: bool = False) -> None:
    """Print a value without its name. `is_range` says that it is written as `a:b`, which Octave spaces wider."""
    print(disp_text(value, is_range=is_range), end="")


def disp_text(value: Value, *, is_range: bool = False) -> str:
    """What `disp` would print."""
    lines = _body(value, 0, _STRUCT_LEVELS, is_range)
    if isinstance(value, dict):
        lines = _fields(value, 4, _STRUCT_LEVELS)
    return f"{value}\n" if isinstance(value, str) else _joined(lines)


def display(name: str, value: Value, *, is_range: bool = False) -> None:
    """Print `name = value`, as a statement with no semicolon does."""
    *lines, last = _named(name, value, 0, _STRUCT_LEVELS, is_range)
    print(_joined(lines) + last)


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{'' if line == _KEPT_BLANK else line}\n" for line in lines if line or not settings.compact)


def _named(name: str, value: Value, indent: int, levels: int, is_range: bool = False) -> Lines:
    label = f"{' ' * indent}{name} ="
    if _fits_one_line(value):
        yield f"{label} {''.join(_body(value, 0, levels))}"
        return
    yield label
    if not is_cell(value):
        yield ""
    yield from _body(value, indent, levels, is_range)
    yield ""


def _fits_one_line(value: Value) -> bool:
    shape = shape_of(value)
    if class_of(value) == "struct" or is_sparse(value):
        return False
    if class_of(value) == "function_handle":
        return not func2str(value).startswith("@")
    if is_cell(value):
        return 0 in shape or len(shape) > 2
    return 0 in shape or shape == (1, 1) or isinstance(value, str)


def _body(value: Value, indent: int, levels: int, is_range: bool = False) -> Lines:
    margin = " " * indent
    kind, shape = class_of(value), shape_of(value)
    if kind == "function_handle":
        yield "@" + func2str(value).removeprefix("@")
    elif isinstance(value, dict):
        yield from (f"{margin}  scalar structure containing the fields:", "")
        yield from _fields(value, indent + 4, levels)
    elif is_struct_array(value):
        yield from (f"{margin}  {shown_shape(shape)} struct array containing the fields:", "")
        yield from (f"{margin}    {name}" for name in value.dtype.names)
    elif kind == "cell":
        yield from _cell(matrix(value), indent, levels)
    elif kind == "char":
        yield from rows_of(value) or [""]
    elif is_sparse(value):
        yield from _sparse(value)
    elif 0 in shape:
        yield f"[]({shown_shape(shape)})"
    else:
        yield from _numbers(trim(matrix(value)), indent, is_range)


def _fields(struct: dict[str, Value], indent: int, levels: int) -> Lines:
    for name, value in struct.items():
        if levels:
            yield from _named(name, value, indent, levels - 1)
        else:
            yield f"{' ' * indent}{name}: {shown_shape(shape_of(value))} {_type_name(value)}"


def _type_name(value: Value) -> str:
    """How a field is summed up when it lies too deep to be shown."""
    kind, scalar = class_of(value), shape_of(value) == (1, 1)
    if kind in ("cell", "function_handle"):
        return kind.replace("_", " ")
    if kind in ("char", "struct", "logical"):
        names = {"char": ("sq_string",) * 2, "struct": ("struct", "scalar struct"), "logical": ("bool matrix", "bool")}
        return names[kind][scalar]
    prefix = {"double": "", "single": "float "}.get(kind, kind + " ") + "complex " * np.iscomplexobj(value)
    return prefix + ("scalar" if scalar else "matrix")


def _cell(items: Array, indent: int, levels: int) -> Lines:
    if not items.size:
        yield f"{{}}({shown_shape(items.shape)})"
    elif items.ndim > 2:
        yield f"{{{shown_shape(items.shape)} Cell Array}}"
    else:
        yield " " * indent + "{"
        for column, row in np.ndindex(items.shape[::-1]):
            yield from _named(f"[{row + 1},{column + 1}]", items[row, column], indent + 2, levels)
        yield " " * indent + "}"


def _sparse(value: Value) -> Lines:
    (rows, columns), entries = value.shape, value.tocsc().sorted_indices().tocoo()
    share = (
        f" [{100 * entries.nnz / (rows * columns):.{2 + (entries.nnz == rows * columns)}g}%]" if rows * columns else ""
    )
    yield f"Compressed Column Sparse (rows = {rows}, cols = {columns}, nnz = {entries.nnz}{share})"
    if entries.nnz:
        yield ""
    for row, column, number in zip(entries.row, entries.col, entries.data, strict=True):
        yield f"  ({row + 1}, {column + 1}) -> {next(_numbers(matrix(number), 0))}"


def _numbers(array: Array, indent: int, is_range: bool = False) -> Lines:
    if array.ndim > 2:
        yield from _pages(array, indent)
        return
    if _looks_diagonal(array):
        yield from ("Diagonal Matrix", "")
    yield from _rows(array, indent, layout_of(array, is_range=is_range))


def _rows(array: Array, indent: int, layout: Layout) -> Lines:
    width, write = layout
    if array.size == 1:
        yield write(array.item())
        return
    margin, columns = " " * indent, array.shape[1]
    at_once = max((_PAGE_WIDTH - indent) // (width + 2), 1)
    for start in range(0, columns, at_once):
        if columns > at_once:
            yield from [""] * bool(start)
            yield from (f"{margin} {_heading(start + 1, min(start + at_once, columns))}:", "")
        for row in array[:, start : start + at_once].tolist():
            yield margin + "".join("  " + write(number) for number in row)


def _looks_diagonal(array: Array) -> bool:
    """Octave remembers that a matrix came from eye, diag, svd or eig. An array cannot, so its values decide."""
    if array.dtype.kind != "f" or min(array.shape) < 2:
        return False
    return bool(array.diagonal().all()) and np.count_nonzero(array) == min(array.shape)


def _heading(first: int, last: int) -> str:
    if first == last:
        return f"Column {first}"
    return f"Columns {first} {'and' if last == first + 1 else 'through'} {last}"


def _pages(array: Array, indent: int) -> Lines:
    # The pages of an integer class share one layout, and have their headings at the margin.
    shared = layout_of(array) if array.dtype.kind in "iu" else None
    for count, backwards in enumerate(product(*map(range, array.shape[:1:-1]))):
        page = array.T[backwards].T
        heading = f"{' ' * (0 if shared else indent)}ans(:,:,{','.join(str(place + 1) for place in backwards[::-1])}) ="
        if page.size == 1:
            yield f"{heading} {next(_numbers(page, 0))}"
            continue
        yield from [_KEPT_BLANK if shared else ""] * bool(count)
        yield from (heading, "")
        yield from _rows(page, indent, shared or layout_of(page))
