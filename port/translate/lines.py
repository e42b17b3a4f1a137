"""Lines of generated code, each with the line of Octave that it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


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


def indented(lines: Iterable[Line]) -> list[Line]:
    """The body of a block."""
    body = list(lines)
    while body and not (body[-1].code or body[-1].comment):
        body.pop()
    while body and not (body[0].code or body[0].comment):
        body.pop(0)
    if not any(line.code for line in body):
        body.append(Line("pass"))
    return [replace(line, depth=line.depth + 1) for line in body]


def split_docstring(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The first run of comments as a docstring, and the lines that follow it."""
    start = next((place for place, line in enumerate(lines) if line.code or line.comment), len(lines))
    stop = next(
        (place for place in range(start, len(lines)) if lines[place].code or not lines[place].comment), len(lines)
    )
    text = "\n".join(line.comment[2:] for line in lines[start:stop]).strip()
    if not text:
        return [], lines
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    closing = '\n"""' if "\n" in text else ' """' if text.endswith('"') else '"""'
    return [Line(f'"""{text}{closing}')], lines[stop:]
