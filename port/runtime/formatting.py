"""`sprintf`: C's conversions, fed with the elements of arrays for as long as there are any."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from port.runtime.core import class_of, matrix, numbers, text_of
from port.runtime.errors import OctaveError
from port.values import Value

_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)", re.DOTALL)
_NAMED_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_CONVERSION = re.compile(r"%([-+ 0#]*)(\*|\d*)(?:\.(\*|\d*))?[lhL]?(.?)", re.DOTALL)


class _Conversion(NamedTuple):
    before: str
    flags: str
    width: str
    precision: str | None
    letter: str

    def spelled(self, letter: str) -> str:
        return f"%{self.flags}{self.width}{'' if self.precision is None else '.' + self.precision}{letter}"

    def padded(self, text: str) -> str:
        # Octave counts bytes, not characters.
        padding = " " * (int(self.width or 0) - len(text.encode(errors="replace")))
        return text + padding if "-" in self.flags else padding + text


def unescape(text: str) -> str:
    r"""`text` with each escape sequence, such as \n, replaced by its character."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567":
            return chr(int(code, 8) % 256)
        return chr(int(code[1:], 16)) if len(code) > 1 else _NAMED_ESCAPES.get(code, code)

    return _ESCAPE.sub(character, text)


def sprintf(template: Value, *values: Value) -> str:
    """Format `values`, in column order. The template repeats while any are left, and stops where they run out."""
    conversions, ending = _parse(text_of(template))
    if not conversions:
        return ending
    queue = _Queue(values)
    parts = []
    while True:
        for conversion in conversions:
            parts.append(conversion.before)
            if conversion.width == "*" and queue:
                conversion = conversion._replace(width=queue.count())
            if conversion.precision == "*" and queue:
                conversion = conversion._replace(precision=queue.count())
            if not queue:
                return "".join(parts)
            parts.append(_convert(conversion, queue))
        parts.append(ending)
        if not queue:
            return "".join(parts)


@lru_cache(maxsize=512)
def _parse(template: str) -> tuple[tuple[_Conversion, ...], str]:
    """The conversions, each with the text before it, and the text after the last."""
    template = unescape(template)
    conversions, text, position = [], "", 0
    for match in _CONVERSION.finditer(template):
        flags, width, precision, letter = match.groups()
        text += template[position : match.start()]
        position = match.end()
        if letter == "%":
            text += "%"
        elif letter and letter in "diuoxXfeEgGcs":
            conversions.append(_Conversion(text, flags, width, precision, letter))
            text = ""
        else:
            raise OctaveError(f"invalid format specified in {template!r}: write %% for a percent sign")
    return tuple(conversions), text + template[position:]


class _Queue:
    """What is left to print: one stack of elements for each argument."""

    def __init__(self, values: tuple[Value, ...]) -> None:
        self.arguments = [self._elements(value) for value in reversed(values)]

    @staticmethod
    def _elements(value: Value) -> list[float] | str:
        if isinstance(value, int | float):
            return [value]
        if isinstance(value, str):
            return value
        if class_of(value) in ("cell", "struct", "function_handle"):
            raise OctaveError(f"sprintf: wrong type argument '{class_of(value)}'")
        if class_of(value) == "char":
            return "".join(matrix(value).ravel(order="F"))
        return numbers(value).real.ravel(order="F")[::-1].tolist()

    def __bool__(self) -> bool:
        return bool(self.arguments)

    def number(self) -> float | None:
        """The next element, or None for an empty argument."""
        elements = self.arguments.pop()
        if isinstance(elements, str):
            elements = [ord(character) for character in reversed(elements)]
        if len(elements) > 1:
            self.arguments.append(elements)
        return elements.pop() if elements else None

    def count(self) -> str:
        number = self.number()
        if number is None or number < 0 or number % 1:
            raise OctaveError("sprintf: a width or precision given as * must be a whole number >= 0")
        return str(int(number))

    def text(self) -> str | None:
        """As much of the next argument as is made of character codes, or None if it starts with something else."""
        elements = self.arguments.pop()
        if isinstance(elements, str) or not elements:
            return elements if isinstance(elements, str) else ""
        characters = []
        while elements and 0 <= elements[-1] < 256 and not elements[-1] % 1:
            characters.append(chr(int(elements.pop())))
        if elements:
            self.arguments.append(elements)
        return "".join(characters) or None


def _convert(conversion: _Conversion, queue: _Queue) -> str:
    letter = conversion.letter
    if letter == "s" and (text := queue.text()) is not None:
        return _text(conversion, text)
    number = queue.number()
    if number is None:
        return conversion.padded("") if letter == "c" else ""
    if not math.isfinite(number):
        sign = "-" if number < 0 else "+" if "+" in conversion.flags else ""
        return conversion.padded(sign + ("NaN" if math.isnan(number) else "Inf"))
    if letter in "feEgG":
        return conversion.spelled(letter) % number
    if letter == "s":
        return ""
    if not number % 1:
        if letter == "c":
            return _text(conversion, chr(int(number))) if 0 <= number < 0x110000 else ""
        if letter in "di" and number <= 2.0**63:
            return _integer(conversion, max(-(2**63), min(int(number), 2**63 - 1)))
        if 0 <= number <= 2.0**64 and letter not in "di":
            return _integer(conversion, min(int(number), 2**64 - 1))
    return conversion.spelled("g") % number


def _text(conversion: _Conversion, text: str) -> str:
    return conversion.padded(text if conversion.precision is None else text[: int(conversion.precision or 0)])


def _integer(conversion: _Conversion, number: int) -> str:
    """As C writes it. Python's % differs for signs on unsigned numbers, prefixes, and zeros with a precision."""
    _, flags, width, precision, letter = conversion
    if letter in "di" and precision is None:
        return conversion.spelled("d") % number
    digits = format(abs(number), letter if letter in "oxX" else "d")
    if precision is not None:
        digits = digits.lstrip("0").zfill(int(precision or 0))
    prefix = ""
    if letter in "di":
        prefix = "-" if number < 0 else "+" if "+" in flags else " " if " " in flags else ""
    elif "#" in flags and letter in "xX" and number:
        prefix = "0" + letter
    elif "#" in flags and letter == "o" and not digits.startswith("0"):
        prefix = "0"
    if "0" in flags and "-" not in flags and precision is None:
        digits = digits.zfill(int(width or 0) - len(prefix))
    return conversion.padded(prefix + digits)
