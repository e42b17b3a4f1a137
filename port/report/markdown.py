"""A document as GitHub's Markdown. Charts are left to HTML."""

import re
from collections.abc import Iterable

from tabulate import tabulate

from port.report.document import (
    SIGNS,
    Badge,
    Block,
    Bullets,
    Code,
    Columns,
    Document,
    Facts,
    Listing,
    Paragraph,
    Section,
    Table,
    Text,
    Tree,
)
from port.report.terminal import outline
from port.report.wording import clipped, numeric_columns, one_line, pieces, printable, words

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~$\#@]
    | (?<![^\W_])_ | _(?![^\W_])      # an underscore inside a word is no emphasis
    | :(?=[\w+/-]) | (?<=www)\.       # emoji and automatic links
    """,
    re.VERBOSE,
)
_STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def render_markdown(document: Document) -> str:
    headline = Paragraph((document.badge, " ", document.headline) if document.badge else document.headline)
    highlights = " · ".join(f"{_text(label)}: **{_text(figure)}**" for label, figure in document.highlights.items())
    body = _stack(_block(headline, level=2), highlights, _blocks(document.blocks, level=2))
    return f"<!-- octport report -->\n# {_text(document.title)}\n\n{body}\n"


def _blocks(blocks: Iterable[Block], level: int) -> str:
    return _stack(*(_block(block, level) for block in blocks))


def _block(block: Block, level: int) -> str:
    match block:
        case Paragraph():
            return ("> " if block.tone else "") + _line(block.text)
        case Bullets():
            return "\n".join(f"- {_line(item)}" for item in block.items)
        case Facts():
            return "\n".join(f"- **{_text(name)}:** {_text(value)}" for name, value in block.given())
        case Table() if block.rows:
            return _stack(_caption(block.title), _table(block), _line(block.note))
        case Listing():
            return _stack(_caption(block.title), _fenced(block.text, block.language))
        case Tree():
            return _fenced("\n".join(outline(block)), "text")
        case Columns():
            return _blocks(block.blocks, level)
        case Section():
            title = _text((block.title, ": ", block.badge) if block.badge else block.title)
            body = _blocks(block.blocks, level + 1)
            if block.folded and body:
                body = f"<details><summary>Details</summary>\n\n{body}\n\n</details>"
            return _stack(f"{'#' * min(level, 6)} {title}", _line(block.summary), body)
    return ""


def _table(table: Table) -> str:
    return tabulate(
        [[_text(cell, in_table=True) for cell in row] for row in table.rows],
        [_text(header) for header in table.headers],
        tablefmt="pipe",
        colalign=["right" if numeric else "left" for numeric in numeric_columns(table)],
        disable_numparse=True,
    )


def _text(text: Text, in_table: bool = False) -> str:
    shown = []
    for piece in pieces(text):
        plain = words(piece)
        # In a table no spelling of a pipe inside backticks is safe after a backslash, so that text is escaped instead.
        if isinstance(piece, Code) and plain.strip() and not (in_table and "|" in plain):
            ticks = _backticks(plain, 1)
            space = " " if len(ticks) > 1 else ""
            shown.append(f"{ticks}{space}{one_line(plain)}{space}{ticks}")
            continue
        escaped = "<br>".join(_MARKUP.sub(r"\\\g<0>", one_line(line)) for line in plain.split("\n"))
        shown.append(f"**{SIGNS[piece.tone]} {escaped}**" if isinstance(piece, Badge) else escaped)
    return "".join(shown).strip()


def _line(text: Text) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\", _text(text))


def _caption(title: str) -> str:
    return f"**{_text(title)}**" if title.strip() else ""


def _fenced(text: str, language: str) -> str:
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{printable(clipped(text))}\n{fence}"


def _backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _stack(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
