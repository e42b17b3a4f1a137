"""What one cell of a table says: a number however it is spelled, a gap, or text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

SPREADSHEET_ERROR = r"#(?:N/[AD]|NV|DIV/0|VALUE|REF|NUM|NAME|NULL|WERT|ZAHL|[¡¿]|#+[,;\t])"

_PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GAP = re.compile(rf"|[-?.–—]|--|n/a|null|{SPREADSHEET_ERROR}.*", re.IGNORECASE)
_WORDS = {"true": 1.0, "false": 0.0, "na": math.nan} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("nan", "inf", "infinity")
}
# A typeset minus, and Fortran's exponent.
_SPELLING = str.maketrans("−–dD", "--ee")
_GROUPED = {
    decimal: re.compile(
        rf"[-+]?[1-9][0-9]{{0,2}}([{other} '’\xa0\u202f])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:[{decimal}][0-9]+)?"
    )
    for decimal, other in (".,", ",.")
}


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers. With `grouped`, the mark that is not the decimal one may separate thousands."""

    decimal: str = "."
    grouped: bool = True

    def number(self, cell: str) -> float | None:
        if self.decimal == "." and _PLAIN.fullmatch(cell):
            return float(cell)
        if (word := _WORDS.get(cell.lower())) is not None:
            return word
        cell = cell.translate(_SPELLING)
        if (groups := _GROUPED[self.decimal].fullmatch(cell)) and (self.grouped or groups[1] not in ".,"):
            cell = cell.replace(groups[1], "")
        if self.decimal == ",":
            cell = "" if "." in cell else cell.replace(",", ".")
        return float(cell) if _PLAIN.fullmatch(cell) else None


_POINT, _COMMA = Notation("."), Notation(",")


def is_number(cell: str) -> bool:
    """True for a number in either notation."""
    return _POINT.number(cell) is not None or _COMMA.number(cell) is not None


def is_gap(cell: str) -> bool:
    return _GAP.fullmatch(cell) is not None


def fold(text: str) -> str:
    """A name or label without what people vary in typing it: case, spacing, a full stop, and forms of letters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def find_notation(cells: Iterable[str], separator: str | None) -> Notation:
    """The notation that most cells prove. A cell such as 1,234 proves neither, and is never guessed at."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    points = [cell for cell in marked if _COMMA.number(cell) is None and _POINT.number(cell) is not None]
    commas = [cell for cell in marked if _POINT.number(cell) is None and _COMMA.number(cell) is not None]
    if len(commas) > len(points):
        return Notation(",", grouped=any("." in cell for cell in commas))
    if points:
        return Notation(".", grouped=separator != ";" or any("," in cell for cell in points))
    # Spreadsheets use semicolons where the comma is the decimal mark.
    if separator == ";" and any("," in cell and is_number(cell) for cell in marked):
        return Notation(",", grouped=False)
    return Notation(".", grouped=False)
