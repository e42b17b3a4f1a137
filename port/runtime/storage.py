"""Whole files: variables, tables and images."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from port import data
from port.files import atomic, read_text
from port.matfile import write_mat
from port.runtime.conversion import str2double
from port.runtime.core import Array, floats, is_empty, is_text, matrix, numbers, scalar, text_of, tidy, whole, wholes
from port.runtime.errors import NotCoveredError
from port.runtime.formatting import sprintf, unescape
from port.runtime.streams import located
from port.values import Value, is_cell, is_numeric, is_struct_array, map_children

_LEADING_NUMBER = re.compile(r"\s*([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|nan?)(?![a-zA-Z])))")


def _usual(value: Value) -> Value:
    return tidy(value) if is_numeric(value) else map_children(value, _usual)


def _stored(value: Value) -> Value:
    if isinstance(value, dict) or is_cell(value) or is_struct_array(value):
        return map_children(value, _stored)
    if callable(value):
        raise NotCoveredError("saving a function handle")
    return matrix(value) if isinstance(value, int | float | complex | np.generic | np.ndarray) else value


def load(*args: Value) -> Value:
    """A dict of a file's variables, or of those named after it; or the matrix of a plain table."""
    file, *names = (word for word in map(text_of, args) if not word.startswith("-"))
    path = located(file, ".mat")
    if data.is_table(path):
        return data.load_matrix(path)
    wanted = names or ["*"]
    return {
        name: _usual(value) for name, value in data.load(path).items() if any(fnmatchcase(name, one) for one in wanted)
    }


def save(file: Value, variables: dict[str, Value], *options: Value) -> None:
    """Write variables as a MAT file, which Octave loads whatever its name, or with "-ascii" as a plain table."""
    path = Path(text_of(file))
    if "-ascii" in options:
        if "-append" in options or "-tabs" in options:
            raise NotCoveredError("save -ascii with -append or -tabs")
        template = " %.16e" if "-double" in options else " %.8e"
        _write(path, "".join(sprintf(template, row) + "\n" for value in variables.values() for row in floats(value)))
        return
    earlier = data.load(path) if "-append" in options and path.exists() else {}
    with atomic(path) as partial:
        write_mat(partial, earlier | _stored(variables))


def _write(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def dlmread(file: Value, separator: Value = "", *corner: Value) -> Array:
    """A table from the 0-based row and column `corner`. As in Octave, text and gaps are zeros, or the "emptyvalue"."""
    gap = 0.0
    if len(corner) > 1 and is_text(corner[-2]) and text_of(corner[-2]) == "emptyvalue":
        corner, gap = corner[:-2], scalar(corner[-1])
    if any(map(is_text, corner)):
        raise NotCoveredError("dlmread with a spreadsheet range or an option")
    top, left, bottom, right = [*(number for part in corner for number in wholes(part)), None, None, None, None][:4]
    lines = [line for line in read_text(located(file)).split("\n")[top:] if line.strip()]
    if not lines:
        return np.zeros((0, 0))
    separator = "" if is_empty(separator) else unescape(text_of(separator))
    separator = separator or next((found for found in lines[0].strip() if found in ",:; \t"), " ").strip()
    try:
        table = np.loadtxt(lines, delimiter=separator or None, comments=None, ndmin=2)
    except (ValueError, TypeError):
        table = _with_gaps(lines, separator, gap)
    return table[: None if bottom is None else bottom + 1 - (top or 0), left : None if right is None else right + 1]


def _with_gaps(lines: list[str], separator: str, gap: float) -> Array:
    rows = [
        re.split(f"[{re.escape(separator)}]", line.removesuffix(separator)) if separator else line.split()
        for line in lines
    ]
    table = np.full((len(rows), max(map(len, rows))), float(gap))
    for target, fields in zip(table, rows, strict=True):
        target[: len(fields)] = [
            str2double(found[1]) if (found := _LEADING_NUMBER.match(field)) else gap for field in fields
        ]
    return table


def csvread(file: Value, *corner: Value) -> Array:
    return dlmread(file, ",", *corner)


def dlmwrite(file: Value, table: Value, *options: Value) -> None:
    """Write a table. The options are a separator, "-append", and pairs for "delimiter" and "precision"."""
    settings: dict[str, Value] = {"delimiter": ",", "precision": 16}
    rest = [option for option in options if not (is_text(option) and option == "-append")]
    appending = len(rest) < len(options)
    if len(rest) % 2:
        rest.insert(0, "delimiter")
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        if not is_text(name) or name.lower() not in settings:
            raise NotCoveredError(f"dlmwrite with the option {name!r}")
        settings[name.lower()] = value
    template = settings["precision"] if is_text(settings["precision"]) else f"%.{whole(settings['precision'])}g"
    separator, path = unescape(settings["delimiter"]), Path(text_of(file))
    lines = [separator.join(sprintf(template, number) for number in row) + "\n" for row in numbers(table).tolist()]
    with path.open("a" if appending else "w", encoding="utf-8") as stream:
        stream.writelines(lines)


def imread(file: Value) -> Array:
    """An image as rows × columns × colours, without alpha. Like Octave's, it takes the least that holds the pixels."""
    from PIL import Image

    with Image.open(located(file)) as image:
        if image.mode in ("P", "1") or image.mode.startswith(("I", "F")):
            return np.array(image)
        pixels = np.array(image.convert("L" if image.mode.startswith("L") else "RGB"))
    if pixels.ndim == 3 and image.format != "PNG" and (pixels == pixels[..., :1]).all():
        pixels = pixels[..., 0]
    return pixels > 0 if image.format != "JPEG" and np.isin(pixels, (0, 255)).all() else pixels


def imwrite(image: Value, file: Value, suffix: Value = "") -> None:
    """Write uint8 pixels, or others that run from 0 to 1."""
    from PIL import Image

    pixels = matrix(image)
    pixels = pixels if pixels.dtype == np.uint8 else np.rint(floats(pixels).clip(0, 1) * 255).astype(np.uint8)
    Image.fromarray(pixels).save(text_of(file), Image.registered_extensions().get(f".{text_of(suffix).lower()}"))
