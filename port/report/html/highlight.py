"""Source code as lines of coloured pieces."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from port.report.wording import clipped

_CLASSES = {Comment: "c", Keyword: "k", Operator.Word: "k", String: "s", Number: "n", Name.Function: "f"}


# Many cases show the same file.
@lru_cache(maxsize=128)
def highlighted(text: str, language: str) -> list[tuple[Markup, int]]:
    """Each line, with the indent that it keeps when it wraps."""
    lines: list[list[str]] = [[]]
    for token, content in get_lexer_by_name(language, stripnl=False).get_tokens(clipped(text)):
        style = next((name for family, name in _CLASSES.items() if is_token_subtype(token, family)), None)
        for index, piece in enumerate(content.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append(f'<i class="{style}">{escape(piece)}</i>' if style else escape(piece))
    joined = ("".join(line) for line in lines[:-1])
    return [(Markup(line), min(len(line) - len(line.lstrip(" ")), 16) if len(line) > 30 else 0) for line in joined]
