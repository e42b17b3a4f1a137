"""Text. Most of these take a str, a char matrix or a cell of texts."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from port.runtime.building import horzcat
from port.runtime.core import (
    Array,
    characters,
    column_cell,
    is_empty,
    is_text,
    items_of,
    matrix,
    numbers,
    options_of,
    outputs,
    rows_of,
    scalar,
    shape_of,
    text_block,
    text_of,
    tidy,
    whole,
)
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.formatting import unescape
from port.values import Value, cell, is_cell, map_children

_SPACE = " \t\n\v\f\r\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u2028\u2029\u205f\u3000"
# Bytes of a file that are not UTF-8. Octave classes each like the character before it.
_STRAY = re.compile("(?s)([^\udc80-\udcff])[\udc80-\udcff]+")


def _as_classed(text: str) -> str:
    return _STRAY.sub(lambda found: found[1] * len(found[0]), text)


def _margin(row: str) -> int:
    return len(row) - len(_as_classed(row).lstrip(_SPACE))


def _stripped_end(row: str, blank: str) -> str:
    return row[: len(_as_classed(row).rstrip(blank))]


def char(*values: Value) -> Value:
    """Text from character codes; or several texts, or a cell of them, as the padded rows of a matrix."""
    if len(values) == 1 and not is_cell(values[0]):
        return values[0] if is_text(values[0]) else tidy(characters(numbers(values[0])))
    return text_block([row for value in values for item in items_of(value) for row in rows_of(char(item)) or [""]])


def strvcat(*values: Value) -> Value:
    """`char`, without the empty texts."""
    return char(cell([item for value in values for item in items_of(value) if not is_empty(item)]))


def cellstr(text: Value) -> Array:
    """The rows of a char matrix as a column cell, without their padding."""
    return text if is_cell(text) else column_cell([row.rstrip(" \0") for row in rows_of(text) or [""]])


def blanks(count: Value) -> str:
    return " " * whole(count)


def _each_row(change: Callable[[str], str], text: Value) -> Value:
    if isinstance(text, str):
        return change(text)
    if is_cell(text):
        return map_children(text, lambda item: _each_row(change, item))
    return text_block([change(row) for row in rows_of(text)]) if is_text(text) else text


def lower(text: Value) -> Value:
    return _each_row(str.lower, text)


def upper(text: Value) -> Value:
    return _each_row(str.upper, text)


def strtrim(text: Value) -> Value:
    """`text` without the white space, or the columns of it, at either end."""
    if isinstance(text, str):
        return _stripped_end(text[_margin(text) :], _SPACE)
    if is_cell(text):
        return map_children(text, strtrim)
    rows = [row for row in rows_of(text) if strtrim(row)]
    margin = min(map(_margin, rows), default=0)
    return deblank(text[:, margin:]) if rows else ""


def deblank(text: Value) -> Value:
    """`text` without the white space at its end."""
    return _each_row(lambda row: _stripped_end(row, _SPACE + "\0"), text)


def _character_test(passes: Callable[[str], bool]) -> Callable[[Value], Value]:
    def test(text: Value) -> Value:
        if is_cell(text):
            return map_children(text, test)
        if not is_text(text):
            return tidy(np.zeros(shape_of(text), bool))
        passed = np.fromiter(map(passes, _as_classed(text_of(text))), bool)
        return tidy(passed.reshape(shape_of(text), order="F"))

    return test


def _is_punctuation(c: str) -> bool:
    return c not in _SPACE and not c.isalpha() and unicodedata.category(c) not in ("Nd", "Cc", "Cs", "Cn")


isspace = _character_test(_SPACE.__contains__)
isdigit = _character_test("0123456789".__contains__)
isalpha = _character_test(str.isalpha)
isalnum = _character_test(lambda c: c.isalpha() or c.isdecimal())
isupper = _character_test(lambda c: c != c.lower())
islower = _character_test(lambda c: c != c.upper() and c == c.lower())
ispunct = _character_test(_is_punctuation)


def _compared(a: Value, b: Value, same: Callable[[str, str], bool]) -> Value:
    def test(x: Value, y: Value) -> bool:
        if isinstance(x, str) and isinstance(y, str):
            return same(x, y)
        return is_text(x) and is_text(y) and shape_of(x)[0] == shape_of(y)[0] and same(text_of(x), text_of(y))

    if not (is_cell(a) or is_cell(b)):
        return test(a, b)
    first, second = (x if is_cell(x) else column_cell(rows_of(x) or [x] if is_text(x) else [x]) for x in (a, b))
    if first.size != 1 and second.size != 1 and first.shape != second.shape:
        raise NotCoveredError("comparing cells of text of different sizes")
    return tidy(np.asarray(np.frompyfunc(test, 2, 1)(first, second), dtype=bool))


def strcmp(a: Value, b: Value) -> Value:
    """Whether two texts are the same, or a mask of where cells hold the same text."""
    text, other = (a, b) if isinstance(a, str) else (b, a)
    if isinstance(text, str) and isinstance(other, str):
        return text == other
    if isinstance(text, str) and is_cell(other):
        # Looking a word up in a vocabulary is common inside loops.
        same = [isinstance(item, str) and item == text for item in other.ravel().tolist()]
        return tidy(np.array(same, dtype=bool).reshape(other.shape))
    return _compared(a, b, str.__eq__)


def strcmpi(a: Value, b: Value) -> Value:
    return strcmp(lower(a), lower(b))


def strncmp(a: Value, b: Value, count: Value) -> Value:
    if (n := whole(count)) < 1:
        raise OctaveError("strncmp: N must be greater than 0")
    return _compared(a, b, lambda x, y: len(x) >= n and x[:n] == y[:n])


def strncmpi(a: Value, b: Value, count: Value) -> Value:
    return strncmp(lower(a), lower(b), count)


def _starts(text: str, pattern: str) -> list[int]:
    """Where `pattern` starts, overlaps included."""
    return [match.start() for match in re.finditer(f"(?={re.escape(pattern)})", text)] if pattern else []


def strfind(text: Value, pattern: Value) -> Value:
    """The positions at which `pattern` starts, as a row."""
    if is_cell(text):
        return map_children(text, lambda item: strfind(item, pattern))
    starts = _starts(text_of(text), text_of(pattern))
    return np.array([starts]) + 1.0 if starts else np.zeros((0, 0))


def first_index(text: Value, pattern: Value) -> int:
    """Octave's `index`: where `pattern` first starts, or 0."""
    return text_of(text).find(text_of(pattern)) + 1


def last_index(text: Value, pattern: Value) -> int:
    """Octave's `rindex`: where `pattern` last starts, or 0."""
    return text_of(text).rfind(text_of(pattern)) + 1


def _at_an_end(test: Callable[[str, tuple[str, ...]], bool]) -> Callable[[Value, Value], Value]:
    def function(text: Value, patterns: Value) -> Value:
        texts, wanted = cellstr(text), tuple(map(text_of, items_of(cellstr(patterns))))
        return tidy(np.array([test(text_of(item), wanted) for item in texts.flat], dtype=bool).reshape(texts.shape))

    return function


starts_with, ends_with = map(_at_an_end, (str.startswith, str.endswith))


def strmatch(prefix: Value, texts: Value, *options: Value) -> Array:
    """The positions, as a column, of the texts that start with `prefix`, or with "exact" that equal it."""
    wanted = text_of(items_of(prefix)[0]).rstrip(" \0")
    exact = options_of("strmatch", options, "exact")
    rows = map(text_of, items_of(cellstr(texts)))
    places = [place for place, row in enumerate(rows, 1) if (row == wanted if exact else row.startswith(wanted))]
    return matrix(places) if places else np.zeros((0, 0))


def strrep(text: Value, old: Value, new: Value) -> Value:
    """`text` with `new` for each `old`. Overlapping matches each count, unlike with `str.replace`."""
    if is_cell(text):
        return map_children(text, lambda item: strrep(item, old, new))
    parts, position = [], 0
    for start in _starts(text_of(text), text_of(old)):
        parts += [text[position:start], text_of(new)]
        position = start + len(old)
    return "".join([*parts, text[position:]])


def strtok(text: Value, delimiters: Value = _SPACE + "\0", *, nargout: int = 1) -> Value:
    """The first word, and the rest from the delimiter that ends it."""
    if is_cell(text):
        pairs = [strtok(item, delimiters, nargout=2) for item in items_of(text)]
        return outputs(nargout, *(cell([pair[side] for pair in pairs], text.shape) for side in (0, 1)))
    if shape_of(text)[0] > 1:
        raise NotCoveredError("strtok of a char matrix")
    stops = text_of(delimiters)
    rest = text_of(text).lstrip(stops)
    end = next((place for place, character in enumerate(rest) if character in stops), len(rest))
    return outputs(nargout, rest[:end], rest[end:])


def strsplit(text: Value, delimiters: Value = " ", *options: Value) -> Array:
    """The parts between the delimiters, of which a run counts as one unless "CollapseDelimiters" is false."""
    collapse = True
    if options:
        options_of("strsplit", options[::2], "collapsedelimiters")
        collapse = bool(scalar(options[-1]))
    choices = sorted((unescape(text_of(item)) for item in items_of(delimiters)), key=len, reverse=True)
    return cell(re.split(f"(?:{'|'.join(map(re.escape, choices))}){'+' * collapse}", text_of(text)))


def strjoin(texts: Value, delimiter: Value = " ") -> str:
    return unescape(text_of(delimiter)).join(map(text_of, items_of(texts)))


def strcat(*values: Value) -> Value:
    """Join texts side by side. A char argument loses the spaces at its end, and one in a cell does not."""
    joined = np.frompyfunc(horzcat, len(values), 1)(*map(cellstr, values))
    return joined if any(map(is_cell, values)) else char(joined)


def fullfile(*parts: Value) -> str:
    """The parts of a path, with one separator between each two."""
    return re.sub("/+", "/", "/".join(filter(None, map(text_of, parts))))


def fileparts(path: Value, *, nargout: int = 1) -> Value:
    """A path's folder, name and extension."""
    folder, separator, file = text_of(path).rpartition("/")
    name, dot, extension = file.rpartition(".")
    return outputs(nargout, folder or separator, name if dot else file, dot + extension if dot else "")
