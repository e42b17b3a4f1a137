"""Lines of generated code, each with the line of Octave that it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile


@dataclass(frozen=True)
class Line:
    code: str = ""
    source: int = 0
    comment: str = ""
    depth: int = 0


def comment(text: str) -> str:
    """An Octave comment's text as a Python comment."""
    text = "".join(character if character.isprintable() else " " for character in text.lstrip("%#").expandtabs(4))
    # Tools would take these for orders.
    text = re.sub(r"\b(noqa|fmt|isort|ruff|type|coding)(?=\s*[:=])|\bnoqa\b", r"\g<0> -", text)
    return f"#{'' if text.startswith(' ') else ' '}{text}".rstrip()


def commented(lines: list[Line], comments: Sequence[str]) -> list[Line]:
    """The lines of one statement, with its trailing comments."""
    texts = [comment(text) for text in comments if text.strip()]
    if not texts:
        return lines
    if len(texts) > 1 or not lines:
        return [*(Line(comment=text) for text in texts), *lines]
    return [replace(lines[0], comment=texts[0]), *lines[1:]]


def trimmed(lines: Iterable[Line]) -> list[Line]:
    """Without empty lines at either end."""
    body = list(lines)
    filled = [place for place, line in enumerate(body) if line.code or line.comment]
    return body[filled[0] : filled[-1] + 1] if filled else []


def indented(lines: Iterable[Line]) -> list[Line]:
    """The body of a block."""
    body = trimmed(lines)
    if not any(line.code for line in body):
        body.append(Line("pass"))
    return [replace(line, depth=line.depth + 1) for line in body]


def split_docstring(lines: list[Line], name: str, sure: bool) -> tuple[list[Line], list[Line]]:
    """The first run of comments as a docstring, and the lines that follow it.

    Unless it is `sure` to be help text, a comment that only leads in to the code below it stays a comment.
    """
    body = trimmed(lines)
    notes = list(takewhile(lambda line: line.comment and not line.code, body))
    rest = body[len(notes) :]
    text = "\n".join(line.comment[2:] for line in notes).strip()
    at_once = bool(notes) and lines[0] is notes[0]
    stands_apart = not (rest and rest[0].code)
    if not text or not (sure or name.lower() in text.lower() or (at_once and (stands_apart or text.endswith(".")))):
        return [], lines
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    closing = '\n"""' if "\n" in text else ' """' if text.endswith('"') else '"""'
    return [Line(f'"""{text}{closing}')], rest
