"""Numbers to text, and text to numbers."""

import math
import re

import numpy as np

from port.runtime import elementwise
from port.runtime.building import colon, horzcat, vertcat
from port.runtime.core import (
    Array,
    class_of,
    floats,
    is_empty,
    is_text,
    matrix,
    numbers,
    rows_of,
    text_block,
    tidy,
    whole,
)
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.formatting import sprintf
from port.runtime.layout import digits
from port.runtime.strings import strtrim
from port.values import Value, is_cell

_UNSIGNED = r"(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan?)"
_REAL = re.compile(rf"([-+]?)\s*({_UNSIGNED})", re.IGNORECASE)
_IMAGINARY = re.compile(rf"(?:(?P<re>[-+]?{_UNSIGNED})(?=[-+]))?(?P<im>[-+]?{_UNSIGNED}?)\*?[ij]", re.IGNORECASE)


def num2str(x: Value, precision: Value = None) -> Value:
    """Numbers as text, a row for each row: to 4 decimals or 5 digits, to `precision` digits, or by a template."""
    if is_text(x):
        return x
    array = numbers(x)
    if not array.size:
        return ""
    if array.dtype.kind == "c":
        if array.size > 1 or is_text(precision):
            raise NotCoveredError("num2str of a complex matrix")
        count = _significant(np.abs(array)) if precision is None else whole(precision)
        return sprintf(f"%.{count}g%+.{count}gi", array.real, array.imag)
    if is_text(precision):
        return _table(array, precision)
    if precision is not None:
        return _table(array, f"%{whole(precision) + 7}.{whole(precision)}g")
    if _is_whole(array) and _widest(array) <= 16:
        return _table(array, f"%{_whole_width(array)}.0f")
    count = _significant(array)
    return _table(array, f"%{count + 7}.{count}g")


def _is_whole(array: Array) -> bool:
    return bool((array == np.trunc(array))[np.isfinite(array)].all())


def _widest(array: Array) -> int:
    return max(digits(float(np.abs(floats(array)[np.isfinite(array)]).max(initial=0))), 1)


def _significant(array: Array) -> int:
    return min(_widest(array) + 4, 16)


def _whole_width(array: Array) -> int:
    return max(_widest(array), 1 if np.isfinite(array).all() else 3) + 2


def _table(array: Array, template: Value) -> Value:
    lines = [line for row in array for line in sprintf(template, row).removesuffix("\n").split("\n")]
    return strtrim(text_block(lines))


def int2str(x: Value) -> Value:
    """Numbers rounded to whole ones, as text."""
    if is_text(x) or is_empty(x):
        return num2str(x)
    array = floats(elementwise.round(x))
    return _table(array, f"%{_whole_width(array)}.0f")


def mat2str(x: Value, *options: Value) -> str:
    """A matrix as Octave source, to 15 digits or as many as given. The option "class" adds its class."""
    kind, array = class_of(x), matrix(x)
    if array.ndim > 2 or kind == "char":
        raise OctaveError("mat2str: X must be a numeric matrix")
    count = next((whole(option) for option in options if not is_text(option) and not is_empty(option)), 15)

    def written(number: Value) -> str:
        if kind == "logical":
            return str(number).lower()
        if array.dtype.kind == "c":
            return sprintf(f"%.{count}g%+.{count}gi", number.real, number.imag)
        return sprintf(f"%.{count}g", number)

    text = ";".join(" ".join(map(written, row)) for row in array.tolist())
    if array.size != 1:
        text = f"[{text}]" if array.size else "[]"
    return f"{kind}({text})" if any(map(is_text, options)) and kind != "logical" else text


def _number(text: str) -> complex:
    text = text.strip().replace(",", "")
    if match := _REAL.fullmatch(text):
        spelled = match[2].lower()
        number = math.nan if spelled.startswith("na") else float(match[1] + spelled)
        return math.nan if math.isinf(number) and "inf" not in spelled else number
    if match := _IMAGINARY.fullmatch(re.sub(r"\s*([-+*])\s*", r"\1", text)):
        imaginary = match["im"] + "1" * (match["im"] in "+-")
        return complex(_number(match["re"] or "0").real, _number(imaginary).real)
    return math.nan


def str2double(x: Value) -> Value:
    """The number that each text spells, or NaN."""
    if is_cell(x):
        found = [_number(item) if isinstance(item, str) else math.nan for item in x.flat]
        return tidy(np.array(found).reshape(x.shape))
    if is_text(x):
        return tidy(matrix([_number(row) for row in rows_of(x) or [""]]))
    return np.zeros((0, 0)) if is_empty(x) else tidy(np.full(matrix(x).shape, math.nan))


def str2num(text: Value) -> Value:
    """The number, range or matrix of numbers that `text` spells. Octave would run any code; that is refused here."""
    source = ";".join(rows_of(text)).strip()
    inner = source[1:-1] if source.startswith("[") and source.endswith("]") else source
    rows = [words for line in re.split(r"[;\n]", inner) if (words := line.replace(",", " ").split())]
    values = [[_literal(word, source) for word in row] for row in rows]
    try:
        return tidy(matrix(vertcat(*(horzcat(*row) for row in values))))
    except OctaveError:
        return np.zeros((0, 0))


def _literal(word: str, source: str) -> Value:
    named = {"pi": math.pi, "e": math.e, "true": True, "false": False}
    if word in named:
        return named[word]
    parts = word.split(":")
    if len(parts) > 3 or not all(map(_REAL.fullmatch, parts)):
        raise NotCoveredError(f"running the text {source!r} as Octave code")
    return _number(word) if len(parts) == 1 else colon(*map(_number, parts))
