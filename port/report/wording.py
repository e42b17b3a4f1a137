"""Numbers and users' text, made fit to show."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TypeVar

from port.report.document import Bar, Code, Inline, Table, Text

T = TypeVar("T")

LONGEST_LISTING = 50_000

# What would steer a terminal, reorder the text around it, or is not allowed in XML or UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[-+−<≤≥]? ?([\d.,]+(e[-+]?\d+)?|NaN|Inf|all)( ?(%|×|m?s))?")


def printable(text: str) -> str:
    """`text` with each control character, apart from newline and tab, spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def number(value: float | complex, digits: int = 6) -> str:
    """A number to so many significant digits, with NaN and Inf spelled as Octave spells them."""
    if isinstance(value, Integral):
        return str(int(value))
    return f"{value + 0:.{digits}g}".replace("nan", "NaN").replace("inf", "Inf").replace("j", "i")


def scientific(value: float | None) -> str:
    """An error or a tolerance, to two digits."""
    if value is None:
        return ""
    if 0.01 <= abs(value) < 99:
        return f"{value:#.2g}".rstrip(".")
    return f"{value:.1e}" if 0 < abs(value) < float("inf") else number(value)


def percent(share: float) -> str:
    """With as many decimals as it takes not to round a near miss to 100%."""
    texts = (f"{share:.{places}%}" for places in range(1, 20))
    return next(text for text in texts if share >= 1 or not text.startswith("100"))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:,.1f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def capped(items: Sequence[T], limit: int, nouns: str = "rows") -> tuple[Sequence[T], str]:
    """The first few items, and a note that says so where some were left out."""
    return items[:limit], f"Showing {limit:,} of {len(items):,} {nouns}." if len(items) > limit else ""


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def with_code(message: str) -> Text:
    """A message in which the parts between backticks are set as code."""
    parts = re.split(r"`([^`\n]+)`", message)
    return tuple(Code(part, quoted=True) if index % 2 else part for index, part in enumerate(parts)) if message else ""


def pieces(text: Text) -> Iterable[Inline]:
    return text if isinstance(text, tuple) else (text,)


def words(text: Text) -> str:
    """The bare words of any inline text."""
    if isinstance(text, tuple):
        return "".join(map(words, text))
    if text is None or isinstance(text, str):
        return text or ""
    return text.text if hasattr(text, "text") else number(text)


def numeric_columns(table: Table) -> list[bool]:
    """For each column, whether it holds only numbers, which are set flush right."""
    columns = ([row[index] for row in table.rows if words(row[index])] for index in range(len(table.headers)))
    return [
        any(isinstance(cell, Bar) for cell in cells)
        or (bool(cells) and all(not isinstance(cell, Code) and _NUMBER.fullmatch(words(cell)) for cell in cells))
        for cells in columns
    ]


def clipped(listing: str) -> str:
    """A listing without its trailing blank lines, and cut short where it is longer than anyone would read."""
    listing = listing.rstrip()
    if len(listing) <= LONGEST_LISTING:
        return listing
    return f"{listing[:LONGEST_LISTING]}\n… {len(listing) - LONGEST_LISTING:,} more characters"
