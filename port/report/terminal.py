"""Blocks as text for a console."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from shutil import get_terminal_size
from textwrap import fill, indent
from typing import Self

import click
from tabulate import tabulate

from port.report.document import (
    Badge,
    Block,
    Bullets,
    Code,
    Columns,
    Facts,
    Listing,
    Paragraph,
    Section,
    Table,
    Text,
    Tree,
)
from port.report.wording import numeric_columns, one_line, pieces, printable, words

_COLOURS = {"good": "green", "noise": "cyan", "unknown": "yellow", "bad": "red", "plain": None}
_SPELLINGS = {
    "×": "x", "−": "-", "–": "-", "—": "-", "…": "...", "·": "*", "≥": ">=", "≤": "<=", "≈": "~", "≠": "!=",
    "√": "sqrt", "±": "+/-", "→": "->", "²": "^2", "θ": "theta", "λ": "lambda", "α": "alpha",
}  # fmt: skip


@dataclass(frozen=True)
class Console:
    encoding: str = "utf-8"
    colour: bool = False
    width: int | None = None  # None where the text goes to a file or a pipe, and lines stay whole

    @classmethod
    def of_stdout(cls) -> Self:
        screen = sys.stdout.isatty()
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return cls(encoding, screen and not os.environ.get("NO_COLOR"), get_terminal_size().columns if screen else None)

    def render(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(text for text in map(self._block, blocks) if text)

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return self._hanging("", self._text(block.text))
            case Bullets():
                return "\n".join(self._hanging("- ", self._text(item)) for item in block.items)
            case Facts():
                given = [(self._text(f"{name}:"), self._text(value)) for name, value in block.given()]
                width = max((len(name) for name, _ in given), default=0)
                return "\n".join(self._hanging(name.ljust(width + 1), value) for name, value in given)
            case Table():
                return "\n".join(filter(None, [self._text(block.title), self._table(block), self._text(block.note)]))
            case Listing():
                return f"{self._text(block.title)}\n{indent(self._text(block.text), '    ')}".strip("\n")
            case Tree():
                return "\n".join(self._text(line) for line in outline(block))
            case Columns():
                return self.render(block.blocks)
            case Section():
                title = self._style(self._text(block.title, in_line=True), bold=True)
                badge = f": {self._text(block.badge)}" if block.badge else ""
                summary = f" ({self._text(block.summary)})" if block.summary else ""
                inner = replace(self, width=self.width and self.width - 2)
                return f"{title}{badge}{summary}\n{indent(inner.render(block.blocks), '  ')}".rstrip()
        return ""

    def _table(self, table: Table) -> str:
        if not table.rows:
            return ""
        return tabulate(
            [[self._text(cell, in_line=True) for cell in row] for row in table.rows],
            [self._text(header, in_line=True) for header in table.headers],
            colalign=["right" if numeric else "left" for numeric in numeric_columns(table)],
            disable_numparse=True,
        )

    def _text(self, text: Text, in_line: bool = False) -> str:
        shown = []
        for piece in pieces(text):
            plain = self._encodable((one_line if in_line else printable)(words(piece)))
            if isinstance(piece, Code) and piece.quoted:
                plain = f"`{plain}`"
            shown.append(self._style(plain, _COLOURS[piece.tone]) if isinstance(piece, Badge) else plain)
        return "".join(shown)

    def _hanging(self, lead: str, text: str) -> str:
        if self.width:
            room = max(self.width - len(lead), 30)
            lines = (fill(line, room, break_long_words=False, break_on_hyphens=False) for line in text.split("\n"))
            text = "\n".join(lines)
        return lead + text.replace("\n", "\n" + " " * len(lead))

    def _style(self, text: str, colour: str | None = None, bold: bool | None = None) -> str:
        return click.style(text, fg=colour, bold=bold) if self.colour else text

    def _encodable(self, text: str) -> str:
        """Respelled before the layout, so that columns still line up."""
        if text.isascii():
            return text
        text = "".join(char if char.encode(self.encoding, "ignore") else _SPELLINGS.get(char, char) for char in text)
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)


def outline(tree: Tree, depth: int = 0) -> Iterator[str]:
    """A tree as indented lines."""
    edge = f"{tree.edge}: " if tree.edge else ""
    yield one_line(f"{'    ' * depth}{edge}{tree.text}" + (f" ({tree.detail})" if tree.detail else ""))
    for child in tree.children:
        yield from outline(child, depth + 1)
