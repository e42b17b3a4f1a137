"""How Octave lays out numbers: one width and number of decimals for a whole matrix, and the `format` command."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from port.runtime.core import Array
from port.runtime.errors import NotCoveredError

FORMATS = frozenset(
    ["short", "long", "e", "g", "shorte", "longe", "shortg", "longg", "bank", "compact", "loose", "default"]
)


@dataclass
class _Settings:
    long: bool = False
    style: str = ""
    compact: bool = False


settings = _Settings()


def set_format(*words: str) -> None:
    """Octave's `format`: short or long, each with e or g, or bank; and compact or loose."""
    for word in map(str.lower, words or ["default"]):
        if word not in FORMATS:
            raise NotCoveredError(f"format {word}")
        if word in ("compact", "loose", "default"):
            settings.compact = word == "compact"
        if word not in ("compact", "loose"):
            settings.long = settings.long if word in "eg" else word.startswith("long")
            settings.style = word.removeprefix("short").removeprefix("long").removeprefix("default")


class Layout(NamedTuple):
    """The width of a column, and how to write one element."""

    width: int
    write: Callable[[complex], str]


def layout_of(array: Array, *, is_range: bool = False) -> Layout:
    """The layout that suits all of a numeric or logical array."""
    if array.dtype.kind in "biu":
        width = len(str(max(abs(int(array.max())), abs(int(array.min()))))) + bool((array < 0).any())
        # Octave splits an integer or logical matrix of zeros as if they took no room.
        return Layout(width if array.any() else 0, lambda number: f"{number:{width}d}")
    width, conversion = _real_format(array, array[:, [0, -1]] if is_range else array)
    width += is_range and conversion != f".{width}g" and settings.style in ("", "e")

    imaginary = width - (settings.style != "g")

    def write(number: float, width: int) -> str:
        if not math.isfinite(number):
            return ("NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf").rjust(width)
        return (format(number, conversion) if number else "0").rjust(width)

    def write_complex(number: complex) -> str:
        sign = "-" if math.copysign(1, number.imag) < 0 and not math.isnan(number.imag) else "+"
        return f"{write(number.real, width)} {sign} {write(abs(number.imag), imaginary)}i"

    if array.dtype.kind == "c":
        return Layout(2 * width + 4, write_complex)
    if array.size == 1:
        # A lone number is not padded, except in these styles.
        padding = {"g": width - 6, "e": 0 if array.item() else width - 1, "bank": 3}.get(settings.style, 0)
        return Layout(width, lambda number: write(number.real, padding))
    return Layout(width, lambda number: write(number.real, width))


def digits(number: float) -> int:
    """The digits before the decimal point: 0 for 0 and 0.5, and -1 for 0.05."""
    return math.floor(math.log10(number)) + 1 if number else 0


def _real_format(array: Array, measured: Array) -> tuple[int, str]:
    """The width of a number with its sign, and its Python format. Of a range, only the ends are `measured`."""
    precision = (8 if array.real.dtype == np.float32 else 16) if settings.long else 5
    most_digits = max(precision, 7)
    low, high = _extremes(measured)
    scientific = precision + 6 + (max(abs(low), abs(high)) >= 100), f".{precision - 1}e"
    if settings.style == "e":
        return scientific
    if settings.style == "g":
        return precision + 6, f".{precision}g"
    if settings.style == "bank":
        return max(high, 1) + 4, ".2f"
    if _all_whole(array):
        width = max(high, 1 if np.isfinite(array).all() else 3) + 1
        return (width, f".{width}g") if width <= most_digits + (array.size == 1) else scientific
    before = max(high, 1)
    after = max(_decimals(low, precision), _decimals(high, precision))
    return (before + after + 2, f".{after}f") if before + after <= most_digits else scientific


def _decimals(digits: int, precision: int) -> int:
    if digits >= precision:
        return precision
    return precision - (digits or 1)


def _extremes(array: Array) -> tuple[int, int]:
    """The digits of the smallest and largest finite magnitudes."""
    if array.dtype.kind == "c":
        lows, highs = zip(_extremes(array.real), _extremes(array.imag), strict=True)
        return (max if array.size > 1 else min)(lows), max(highs)
    finite = np.abs(array[np.isfinite(array)])
    return (digits(float(finite.min())), digits(float(finite.max()))) if finite.size else (0, 0)


def _all_whole(array: Array) -> bool:
    if array.dtype.kind == "c":
        return _all_whole(array.real) and _all_whole(array.imag)
    finite = array[np.isfinite(array)]
    if array.size > 1:
        # Octave judges a matrix in single precision, so [1 + 1e-10, 2] prints as 1 2.
        finite = finite.clip(-1e30, 1e30).astype(np.float32)
    return bool((finite == np.floor(finite)).all())
