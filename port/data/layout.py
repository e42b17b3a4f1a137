"""Work out from a table's first rows how it is laid out: its separator, its header, and what each column holds."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from port.data.cells import SPREADSHEET_ERROR, Notation, find_notation, is_gap, is_number

_SAMPLE_CELLS = 2_000
_SAMPLE_ROWS = (12, 200)

_COMMENT = re.compile(rf"[\s\"]*(?!{SPREADSHEET_ERROR})(?:[%#]|//|```)")
# Only after a number and a space, so that "12 %;", "C#" and "group #2" stay whole.
_TRAILING_COMMENT = re.compile(rf"(?<=[0-9.;])\s+(?!{SPREADSHEET_ERROR})[%#]+\s*[^\s,;\"%#].*")
_SPACED_CELL = re.compile(r'"([^"]*)"(?!\S)|([^ \t]+)')
_SEVERAL_NUMBERS = re.compile(r"[-+.,0-9eE]*[0-9],?(?:\s+[-+.,0-9eE]+)+|[-+.0-9eE]+,")
_MISTYPED = re.compile(r"[-+]?[0-9]+[.,][0-9]\S*|[-+]?[0-9]+\S")
_EXCEL_HINT = re.compile(r'"?sep=."?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None for runs of spaces and tabs
    notation: Notation
    start: int  # the number of lines above the data
    width: int
    header: list[str] | None
    numeric: list[int]  # the places of the columns of numbers
    textual: list[int]  # and of text. Any other column is empty.


def split(line: str, separator: str | None) -> list[str]:
    """The cells of a line, without empty ones at its end. A comment or an empty row has none."""
    if _COMMENT.match(line):
        return []
    if "%" in line or "#" in line:
        line = _TRAILING_COMMENT.sub("", line)
    if separator != ";":
        # Octave's load lets a row end in a semicolon.
        line = line.rstrip("; ")
    if separator is None:
        cells = [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)] if '"' in line else line.split()
    elif '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: list[str]) -> Layout | None:
    """The layout of the table that starts with `lines`, or None if they hold no row of numbers."""
    filled = (
        (index, line)
        for index, line in enumerate(lines)
        if line.strip(' \t,;"') and not _COMMENT.match(line) and not _EXCEL_HINT.fullmatch(line)
    )
    sample = dict(islice(filled, _SAMPLE_ROWS[1]))
    # Wide tables are judged on fewer rows, at about eight characters a cell.
    enough = _SAMPLE_CELLS * 8 // max(map(len, sample.values()), default=1)
    sample = dict(islice(sample.items(), max(enough, _SAMPLE_ROWS[0])))
    separator = _find_separator(list(sample.values()))
    rows = {index: split(line, separator) for index, line in sample.items()}
    with_numbers = [row for row in rows.values() if _is_mostly_data(row, separator)]
    if not with_numbers:
        return None
    # On a tie the wider wins, since rows lose cells more often than they gain them.
    width = max(Counter(map(len, with_numbers)).items(), key=lambda item: item[::-1])[0]
    full = [row for row in with_numbers if len(row) == width]
    numeric, textual = _classify(full)
    labels = {(place, row[place]) for row in full for place in textual}
    start, header = _find_start(rows, width, numeric, labels, separator)
    header = header or _header_above(lines[:start], width, separator)
    # Octave's load takes any mix of spaces and tabs or commas as separators, so 34 178 may be two numbers.
    for place in numeric if header is None and separator != ";" else []:
        if all(" " in row[place] and is_number(row[place]) for row in full):
            raise ValueError(
                f"{full[0][place]!r:.40} in column {place + 1} may be one number or several. "
                "Use one separator throughout, and no spaces inside numbers"
            )
    notation = find_notation((row[place] for row in full for place in numeric), separator)
    # A named column that is empty is a column of gaps.
    named = {place for place, name in enumerate(header or []) if name}
    return Layout(separator, notation, start, width, header, sorted(named.difference(textual).union(numeric)), textual)


def _is_mostly_data(row: list[str], separator: str | None) -> bool:
    """False for a header, and for a sentence that happens to hold a number."""
    numbers = sum(map(is_number, row))
    return numbers > 0 and (separator is not None or 3 * numbers >= len(row))


def _find_separator(lines: list[str]) -> str | None:
    lines = [line for line in lines if any(map(is_number, re.split(r'[\s,;|"]+', line, maxsplit=50)))]
    for separator in ";\t|,":
        rows = [split(line, separator) for line in lines if separator in line]
        good = [row for row in rows if len(row) > 1 and any(map(is_number, row))]
        if separator != ";":
            good = [row for row in good if not any(_SEVERAL_NUMBERS.fullmatch(c) and not is_number(c) for c in row)]
        if not good or 2 * len(good) < len(lines):
            continue
        # Tabs that only line the columns up come in varying numbers.
        aligned = len({len(row) for row in good}) > 1 and len({len(" ".join(row).split()) for row in good}) == 1
        return None if separator == "\t" and aligned else separator
    return None


def _classify(rows: list[list[str]]) -> tuple[list[int], list[int]]:
    numeric: list[int] = []
    textual: list[int] = []
    for place, column in enumerate(zip(*rows, strict=True)):
        if any(column):
            cells = [cell for cell in column if not is_gap(cell)]
            # An amount such as 12% or $3 counts, so that it is refused and not taken for a label.
            numbers = sum(is_number(cell.strip("%$€£ \xa0")) for cell in cells)
            (numeric if 2 * numbers >= len(cells) else textual).append(place)
    return numeric, textual


def _find_start(
    rows: dict[int, list[str]], width: int, numeric: list[int], labels: set[tuple[int, str]], separator: str | None
) -> tuple[int, list[str] | None]:
    """The first line of data, and the header. A damaged first row counts as data, so that it is reported."""
    start, header = None, None
    for index, row in rows.items():
        cells = [row[place] for place in numeric if place < len(row)]
        if len(row) == width and all(map(is_number, cells)):
            return index if start is None else start, header
        numbers = sum(is_number(cell) or bool(_MISTYPED.fullmatch(cell)) for cell in cells)
        words = sum(not is_gap(cell) for cell in cells) - numbers
        # A row that has a label which others have is one of them, whatever became of its numbers.
        numbers += len(row) == width and not labels.isdisjoint(enumerate(row))
        if len(row) == width and ((words and not numbers) or row == ["", *map(str, range(width - 1))]):
            units = header is not None and all(cell[:1] in "([-" for cell in row)
            start, header = None, header if units else row
        elif start is None and numbers and (numbers > words or (len(row) == width and all(row) and separator)):
            start = index
    return min(rows) if start is None else start, header


def _header_above(lines: list[str], width: int, separator: str | None) -> list[str] | None:
    """Names that are not an ordinary row: in a comment, holding spaces, or one short as R writes them."""
    line = next((line for line in reversed(lines) if line.strip(" \t,;")), "")
    commented = _COMMENT.match(line)
    line = line.lstrip("%#/ ")
    names = split(line, separator) if separator or '"' in line else re.split(r"\s{2,}", line.strip())
    if len(names) < 2 or any(map(is_number, names)):
        return None
    if len(names) == width:
        return names
    if len(names) == width - 1 and line.startswith('"'):
        return ["", *names]
    if commented or separator is None or f"{separator} " in line:
        return None
    raise ValueError(f"the header has {len(names)} names, but the rows below it have {width} values")
