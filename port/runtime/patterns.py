"""`regexp` and `regexprep`, on Python's `re`."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from port.runtime.core import items_of, options_of, outputs, text_of
from port.runtime.errors import NotCoveredError
from port.runtime.formatting import unescape
from port.values import Value, cell, is_cell, map_children

_MODES = "once ignorecase matchcase dotall dotexceptnewline lineanchors stringanchors freespacing literalspacing "
_OUTPUTS = ["start", "end", "tokenextents", "match", "tokens", "names", "split"]
_POSIX = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z", "space": r"\s",
    "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~",
}  # fmt: skip


@lru_cache(maxsize=256)
def _compiled(pattern: str, words: tuple[str, ...]) -> re.Pattern[str]:
    def respelled(match: re.Match[str]) -> str:
        if match[1] is not None:
            if match[1] not in _POSIX:
                raise NotCoveredError(f"{match[0]} in a pattern")
            return _POSIX[match[1]]
        return {"(?<": "(?P<", r"\<": r"(?<![\w\d])", r"\>": r"(?![\w\d])"}.get(match[0], match[0])

    flags = re.ASCII
    flags |= re.IGNORECASE * ("ignorecase" in words) | re.MULTILINE * ("lineanchors" in words)
    flags |= re.VERBOSE * ("freespacing" in words) | re.DOTALL * ("dotexceptnewline" not in words)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(re.sub(r"\[:(\w+):\]|\(\?<(?![=!])|\\.", respelled, pattern), flags)
    except re.error as error:
        raise NotCoveredError(f"the pattern {pattern!r} ({error})") from None


def _matches(text: str, pattern: Value, words: Sequence[str]) -> list[re.Match[str]]:
    found = _compiled(text_of(pattern), tuple(words)).finditer(text)
    return [match for match in found if match[0] or "emptymatch" in words][: 1 if "once" in words else None]


def regexprep(text: Value, pattern: Value, replacement: Value, *options: Value) -> Value:
    """`text` with each match replaced. `$1` stands for a group. Cells of patterns are applied in turn."""
    if is_cell(text):
        return map_children(text, lambda item: regexprep(item, pattern, replacement, *options))
    words = options_of("regexprep", options, _MODES + "emptymatch noemptymatch")
    patterns, replacements = items_of(pattern), items_of(replacement)
    text = text_of(text)
    for one, template in zip(patterns, replacements * (len(patterns) if len(replacements) == 1 else 1), strict=True):
        parts, position = [], 0
        for match in _matches(text, one, words):
            parts += [text[position : match.start()], _expanded(text_of(template), match)]
            position = match.end()
        text = "".join([*parts, text[position:]])
    return text


def _expanded(template: str, match: re.Match[str]) -> str:
    def piece(found: re.Match[str]) -> str:
        if found[1] is None:
            return unescape(found[0])
        return (match[int(found[1])] or "") if int(found[1]) <= match.re.groups else ""

    return re.sub(r"\$(\d)|\\.", piece, template)


def _spans(match: re.Match[str]) -> list[tuple[int, int]]:
    spans = [match.span(group) for group in range(1, match.re.groups + 1)]
    if (-1, -1) in spans:
        raise NotCoveredError("the tokens of a match in which a group took no part")
    return spans


def regexp(text: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    """Starts, ends, token extents, matches, tokens, names and the text between; or those that the options name."""
    if is_cell(text) and nargout < 2:
        return map_children(text, lambda item: regexp(item, pattern, *options))
    words = options_of("regexp", options, _MODES + " ".join(_OUTPUTS))
    text = text_of(text)
    found = _matches(text, pattern, words)
    wanted = [word for word in words if word in _OUTPUTS]
    wanted += [word for word in _OUTPUTS if word not in wanted]
    return outputs(nargout, *(_output(word, text, found, "once" in words) for word in wanted[: max(nargout, 1)]))


def regexpi(text: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    return regexp(text, pattern, *options, "ignorecase", nargout=nargout)


def _output(word: str, text: str, found: list[re.Match[str]], once: bool) -> Value:
    if word == "split":
        cuts = [0, *(cut for match in found for cut in match.span()), len(text)]
        return cell([text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)])
    if word == "names":
        if len(found) != 1:
            raise NotCoveredError("the names of several matches, or of none,")
        return found[0].groupdict("")
    describe = {
        "start": lambda match: match.start() + 1.0,
        "end": lambda match: float(match.end()),
        "match": lambda match: match[0],
        "tokens": lambda match: cell([text[start:end] for start, end in _spans(match)]),
        "tokenextents": lambda match: np.array(_spans(match), dtype=float).reshape(-1, 2) + np.array([1, 0]),
    }[word]
    items = list(map(describe, found))
    if once and word == "tokens" and items and not items[0].size:
        items = []
    if once:
        return items[0] if items else {"match": "", "tokens": cell([], (0, 0))}.get(word, np.zeros((0, 0)))
    return np.array([items]) if word in ("start", "end") else cell(items)
