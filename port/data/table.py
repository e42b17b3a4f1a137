"""Read a table of numbers and labels, as people save it. What cannot be read is an error, never a zero."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from port.data import limits
from port.data.cells import fold, is_gap, is_number
from port.data.layout import Layout, find_layout, split
from port.errors import InputError
from port.files import decode, shown

BLOCK_BYTES = 4 * 2**20
# Below this, importing pandas takes longer than reading cell by cell.
BULK_BYTES = 2**20
# And pandas spends more on each column than reading this many cells takes.
BULK_ROWS = 64


@dataclass(frozen=True, eq=False)
class Table:
    """A column of text is numbered from 0 in sorted order, and `levels` has its texts. Columns count from 0."""

    values: NDArray[np.float64]
    names: list[str] | None = None
    levels: dict[int, list[str]] = field(default_factory=dict)
    not_finite: dict[int, int] = field(default_factory=dict)  # the first row of the file with NaN or Inf, by column


def parse_table(stream: IO[bytes], path: Path) -> Table:
    blocks = _blocks(stream)
    first = next(blocks, "")
    lines = first.split("\n")
    layout = find_layout(lines)
    if layout is None:
        cause = "it holds no rows of numbers" if first.strip() else "it is empty"
        raise ValueError(f"this is not a table, a MAT file or an Octave file: {cause}")
    reader = _Reader(layout, shown(path), bulk=suits_bulk(len(first), len(lines)))
    for block in chain(["\n".join(lines[layout.start :])], blocks):
        reader.add(block)
    return reader.finish()


def suits_bulk(size: int, rows: int) -> bool:
    return size > BULK_BYTES and rows > BULK_ROWS


def parse_bulk(block: bytes, separator: str | None, decimal: str = ".", text: tuple[int, ...] = ()) -> Any:
    """A DataFrame of regular rows, from pandas' parser, which rounds correctly. Anything else raises ValueError."""
    import pandas as pd

    return pd.read_csv(
        io.BytesIO(block),
        sep=separator or r"\s+",
        decimal=decimal,
        header=None,
        dtype=defaultdict(lambda: "float64", dict.fromkeys(text, "category")) if text else np.float64,
        na_filter=False,
        skipinitialspace=True,
        low_memory=False,
    )


def _blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text in pieces of whole lines, so that a large file is never all in memory."""
    size = 0
    while block := stream.read(BLOCK_BYTES):
        # UTF-16 and old Mac files cannot be cut at a newline byte, and come whole.
        whole = b"\0" in block[:100] or b"\n" not in block
        rest = stream.read(limits.MAX_LINE_BYTES) if whole and not size else stream.readline(limits.MAX_LINE_BYTES)
        if len(rest) == limits.MAX_LINE_BYTES:
            raise ValueError(f"no plain line ending was found within the limit of {limits.MAX_LINE_BYTES >> 20} MiB")
        size += len(block) + len(rest)
        limits.check_bytes(size)
        text = decode(block + rest)
        if "\0" in text:
            raise ValueError("this is not a table, a MAT file or an Octave file: it holds bytes that are not text")
        yield text


def _lacks_label(cell: str) -> bool:
    return is_gap(cell) or cell in ("NA", "NaN")


class _Reader:
    def __init__(self, layout: Layout, source: str, bulk: bool) -> None:
        self.layout, self.source, self.bulk = layout, source, bulk
        self.places = sorted(layout.numeric + layout.textual)
        self.empty = sorted(set(range(layout.width)) - set(self.places))
        self.codes: dict[int, dict[str, int]] = {place: {} for place in layout.textual}
        self.not_finite: dict[int, int] = {}
        self.values = np.empty((0, len(self.places)))
        self.line = layout.start
        self.ends_midline = False

    def add(self, block: str) -> None:
        self.ends_midline = not block.endswith("\n")
        content = block.encode()
        rows = self._in_bulk(content) if self.bulk else None
        if rows is None:
            rows = self._cell_by_cell(block)
        self.line += int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
        filled = len(self.values)
        # Growing in place avoids a second copy of the whole table.
        self.values.resize(limits.checked_shape((filled + len(rows), len(self.places))), refcheck=False)
        self.values[filled:] = rows

    def _in_bulk(self, block: bytes) -> NDArray[np.float64] | None:
        """The rows of a block with nothing unusual in it, or None."""
        layout = self.layout
        if b"#" in block or b"%" in block or (layout.textual and b"//" in block):
            return None
        try:
            text = (*layout.textual, *self.empty, layout.width)
            parsed = parse_bulk(block, layout.separator, layout.notation.decimal, text)
        except ValueError:
            return None
        spare = [*self.empty, *range(layout.width, parsed.shape[1])]
        if parsed.shape[1] < layout.width or any(list(parsed[place].unique()) != [""] for place in spare):
            return None
        labels = {place: [text.strip() for text in parsed[place].cat.categories] for place in layout.textual}
        if any(_lacks_label(text) or "\n" in text or text.endswith(";") for texts in labels.values() for text in texts):
            return None
        if not np.isfinite(parsed[layout.numeric].to_numpy()).all():
            return None
        for place, texts in labels.items():
            parsed[place] = np.array([self._code(place, text) for text in texts], float)[parsed[place].cat.codes]
        return (parsed[self.places] if spare else parsed).to_numpy()

    def _cell_by_cell(self, block: str) -> NDArray[np.float64]:
        rows = []
        lines = block.split("\n")
        for number, line in enumerate(lines, self.line + 1):
            try:
                cells = split(line, self.layout.separator)
            except csv.Error as error:
                raise InputError(f"{self.source}, row {number}: {error}.") from None
            # Files that were joined repeat their header.
            if cells and cells != self.layout.header:
                self._check_width(cells, line, number, last=number == self.line + len(lines))
                rows.append([self._value(cells[place], place, number) for place in self.places])
        return np.array(rows, dtype=float).reshape(-1, len(self.places))

    def _check_width(self, cells: list[str], line: str, number: int, last: bool) -> None:
        layout = self.layout
        if len(cells) == layout.width and not any(cells[place] for place in self.empty):
            return
        if len(cells) < layout.width and layout.separator and line.count(layout.separator) >= layout.width - 1:
            cells += [""] * (layout.width - len(cells))
            return
        count = len(cells) - sum(not cells[place] for place in self.empty if place < len(cells))
        cause = f"{count} value{'s' * (count != 1)}, where the other rows have {len(self.places)}."
        if not any(map(is_number, cells)):
            cause += f" If {line.strip()!r:.60} is a note, put a # before it."
        elif last and len(cells) < layout.width:
            cause += " The file seems to be cut off."
        raise InputError(f"{self.source}, row {number}: {cause}")

    def _value(self, cell: str, place: int, number: int) -> float:
        if place in self.codes and not _lacks_label(cell):
            return self._code(place, cell)
        value = None if place in self.codes else self.layout.notation.number(cell)
        if value is None:
            header = self.layout.header
            column = f"column {place + 1}" + (f" ({header[place]})" if header and header[place] else "")
            heading = number == self.layout.start + 1 and not (header or _lacks_label(cell) or is_number(cell))
            hint = " If this row is a header, put a # before it." * heading
            raise InputError(f"{self.source}, row {number}, {column}: {self._fault(cell)}{hint}")
        if not math.isfinite(value):
            self.not_finite.setdefault(place, number)
        return value

    def _fault(self, cell: str) -> str:
        if _lacks_label(cell):
            return f"the value is missing{f' ({cell!r:.40})' if cell else ''}. Fill it in, or remove the row."
        if is_number(cell):
            mark = "comma" if self.layout.notation.decimal == "," else "point"
            return (
                f"{cell!r:.40} is ambiguous, as its mark may be decimal or may separate thousands. "
                f"Write every number with a decimal {mark} and no thousands separator."
            )
        return f"{cell!r:.40} is not a number."

    def _code(self, place: int, text: str) -> int:
        return self.codes[place].setdefault(text, len(self.codes[place]))

    def finish(self) -> Table:
        values, places, header = self.values, self.places, self.layout.header
        levels = {place: self._sort_labels(place) for place in self.codes}
        # pandas and R write the rows' own numbers as a first column with no name.
        if header and len(places) > 1 and places[0] == 0 and not header[0]:
            values, places = values[:, 1:], places[1:]
        return Table(
            values,
            [header[place] for place in places] if header else None,
            {column: levels[place] for column, place in enumerate(places) if place in levels},
            {column: self.not_finite[place] for column, place in enumerate(places) if place in self.not_finite},
        )

    def _sort_labels(self, place: int) -> list[str]:
        """Renumber in sorted order. Words that `fold` makes equal are one label; single letters are not."""
        column = self.values[:, self.places.index(place)]
        texts = list(self.codes[place])
        found = column.astype(np.intp)
        counts = np.bincount(found, minlength=len(texts))
        last = texts[found[-1]]
        cut = self.ends_midline and place == self.layout.width - 1 and counts[found[-1]] == 1
        if cut and any(text.startswith(last) and count > 1 for text, count in zip(texts, counts, strict=True)):
            raise InputError(
                f"{self.source}, row {self.line + 1}: the file seems to be cut off, in the label {last!r}."
            )
        keys = [(fold(text), text if len(text) == 1 else "") for text in texts]
        commonest = {key: text for _, text, key in sorted(zip(counts.tolist(), texts, keys, strict=True))}
        order = {key: code for code, key in enumerate(sorted(commonest))}
        column[:] = np.array([order[key] for key in keys])[found]
        return [commonest[key] for key in order]
