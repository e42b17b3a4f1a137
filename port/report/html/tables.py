"""How a table is set, judged from what it holds."""

import math
from dataclasses import dataclass

from port.report.document import Bar, Code, Table, Text
from port.report.wording import numeric_columns, words

# All in characters.
_PHONE = 44
_PROSE = 48
_OWN_LINE = 14
_BAR = 12


@dataclass(frozen=True)
class TableStyle:
    columns: list[str]  # the CSS classes of each
    stacked: bool  # too wide for a phone, where each row becomes a small block of labelled values
    shades: list[list[float | None]] | None  # for a heat map, each number's share of the largest


def table_style(table: Table) -> TableStyle:
    classes, total = [], 0
    for index, numeric in enumerate(numeric_columns(table)):
        cells = [row[index] for row in table.rows]
        width = max(len(words(cell)) + _BAR * isinstance(cell, Bar) for cell in cells)
        prose = width > _PROSE and not numeric and not any(isinstance(cell, Code) for cell in cells)
        traits = {"n": numeric, "prose": prose, "long": width > _OWN_LINE}
        classes.append(" ".join(name for name, present in traits.items() if present))
        total += max(width, *map(len, table.headers[index].split()), 0) + 2
    stacked = total > _PHONE and 3 <= len(classes) <= 8 and not table.shaded
    return TableStyle(classes, stacked, _shades(table) if table.shaded else None)


def _shades(table: Table) -> list[list[float | None]]:
    sizes = [[_size(cell) for cell in row] for row in table.rows]
    largest = max((size for row in sizes for size in row if size), default=1)
    return [[size and round(size / largest, 2) for size in row] for row in sizes]


def _size(cell: Text) -> float | None:
    return abs(cell) if isinstance(cell, int | float) and math.isfinite(cell) else None
