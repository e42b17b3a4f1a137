"""`importdata`, `textscan` and `textread`, for regular tables. Any other is refused."""

import re
from itertools import groupby

import numpy as np

from port.files import read_text
from port.runtime.building import horzcat
from port.runtime.core import Array, class_of, column_cell, is_text, outputs, scalar, text_of, tidy, whole
from port.runtime.elementwise import cast
from port.runtime.errors import NotCoveredError
from port.runtime.formatting import unescape
from port.runtime.streams import fread, located
from port.values import Value, cell

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Inf|NaN)"
_OPTIONS = {"collectoutput", "delimiter", "headerlines"}
_CONVERSION = re.compile(r"%(\*?)([dfns])")


def _fields(line: str, separators: str) -> list[str]:
    if not separators.strip():
        return line.split()
    return [field.strip() for field in re.split(f"[{re.escape(separators)}]", line)]


def _numbers(name: str, fields: list[str]) -> Array:
    if wrong := [field for field in fields if not re.fullmatch(_NUMBER, field)]:
        raise NotCoveredError(f"{name} with {wrong[0]!r} in place of a number")
    return np.array(fields, dtype=float).reshape(-1, 1)


def importdata(file: Value, separator: Value = "", header_rows: Value = None) -> Value:
    """A table of numbers. With a header: a dict of `data`, `textdata` and, if its last row fits, `colheaders`."""
    lines = read_text(located(file)).splitlines()
    starts = (place for place, line in enumerate(lines) if re.match(rf"\s*{_NUMBER}\s*([,;\s]|$)", line))
    top = next(starts, len(lines)) if header_rows is None else whole(header_rows)
    header, body = lines[:top], [line for line in lines[top:] if line.strip()]
    separator = unescape(text_of(separator)) or next((mark for mark in ",;" if body and mark in body[0]), " ")
    rows = [_fields(line, separator) for line in body]
    if len(set(map(len, rows))) != 1:
        raise NotCoveredError("importdata of anything but a table with rows of one length")
    data = tidy(_numbers("importdata", [field for row in rows for field in row]).reshape(len(rows), -1))
    if not header:
        return data
    names = _fields(header[-1], separator)
    named = {"colheaders": cell(names)} if len(names) == len(rows[0]) else {}
    return {"data": data, "textdata": column_cell(header), **named}


def _columns(name: str, text: str, template: str, options: tuple[Value, ...]) -> list[Value]:
    settings = {text_of(key).lower(): value for key, value in zip(options[::2], options[1::2], strict=False)}
    conversions = _CONVERSION.findall(template)
    between = _CONVERSION.sub("", unescape(template))
    if len(options) % 2 or settings.keys() - _OPTIONS or between.strip(" \t,;") or not conversions:
        raise NotCoveredError(f"{name} with anything but %d, %f, %s and the options {', '.join(sorted(_OPTIONS))}")
    separators = unescape(text_of(settings.get("delimiter", ""))) + "".join(between.split())
    rows = [_fields(line, separators) for line in text.splitlines()[whole(settings.get("headerlines", 0)) :]]
    # One blank line at the end, as in the iris file, becomes a row of gaps.
    padded = len(rows) > 1 and rows[-1] == [""]
    rows = rows[: len(rows) - padded]
    if len(conversions) == 1 and not separators:
        rows = [[word] for row in rows for word in row]
    if {len(row) for row in rows} != {len(conversions)}:
        raise NotCoveredError(f"{name} of lines that do not each fit the format once")
    columns = []
    for (skipped, letter), fields in zip(conversions, zip(*rows, strict=True), strict=True):
        if skipped:
            continue
        if letter == "s":
            columns.append(column_cell([*fields, *[""] * padded]))
        else:
            columns.append(
                cast(tidy(_numbers(name, [*fields, *["NaN"] * padded])), "int32" if letter == "d" else "double")
            )
    if scalar(settings.get("collectoutput", 0)):
        return [horzcat(*alike) for _, alike in groupby(columns, class_of)]
    return columns


def textscan(source: Value, template: Value, *options: Value) -> Array:
    """A cell with a column for each conversion, from a text or from the rest of an open file."""
    text = source if is_text(source) else fread(source, "*char")
    return cell(_columns("textscan", text_of(text), text_of(template), options))


def strread(text: Value, template: Value, *options: Value, nargout: int = 1) -> Value:
    """`textscan` of a text, with an output for each column."""
    return outputs(nargout, *_columns("strread or textread", text_of(text), text_of(template), options))


def textread(file: Value, template: Value, *options: Value, nargout: int = 1) -> Value:
    return strread(read_text(located(file)), template, *options, nargout=nargout)
