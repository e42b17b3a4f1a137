"""Tokens, the cursor that the parser moves over them, and the error that both raise."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypedDict

from port.errors import InputError

MAX_NESTING = 100


class ParseError(InputError):
    def __init__(self, file: str, line: int, column: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}, column {column}: {reason}.")
        self.file, self.line, self.column, self.reason = file, line, column, reason


class UncoveredError(ParseError):
    """Source that Octave may well accept, and that this parser does not."""


class Position(TypedDict):
    line: int
    column: int


class Token(NamedTuple):
    # An operator or a keyword is its own kind. The others are in capitals: NAME, NUMBER, SINGLE and DOUBLE (strings),
    # FIELD, END (in an index), COMMAND, WORD, COMMENT, BLOCK_COMMENT, BLANK, NEWLINE and EOF.
    kind: str
    text: str
    line: int
    column: int

    @property
    def position(self) -> Position:
        return {"line": self.line, "column": self.column}

    def describe(self) -> str:
        return {"NEWLINE": "the end of the line", "EOF": "the end of the file"}.get(self.kind) or repr(self.text[:40])


class Cursor:
    def __init__(self, file: str, tokens: list[Token], inline_comments: list[tuple[int, str]]) -> None:
        self.file = file
        self.tokens = tokens
        self._index = 0
        self._comments = deque(inline_comments)
        self._nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self._index]

    @property
    def previous(self) -> Token:
        return self.tokens[self._index - 1]

    def peek(self, ahead: int) -> Token:
        return self.tokens[min(self._index + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self._index += token.kind != "EOF"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    def expect(self, kind: str, wanted: str = "") -> Token:
        if self.next.kind != kind:
            raise self.unexpected(wanted or repr(kind))
        return self.take()

    def unexpected(self, wanted: str) -> ParseError:
        return self.error(self.next, f"expected {wanted}, but found {self.next.describe()}")

    def error(self, token: Token, reason: str, kind: type[ParseError] = ParseError) -> ParseError:
        return kind(self.file, token.line, token.column, reason)

    def comments(self) -> tuple[str, ...]:
        """The inline comments so far. One at the end of a line goes to the last statement on that line."""
        line_is_over = self.next.kind in ("NEWLINE", "EOF")
        taken = []
        while self._comments and self._comments[0][0] < self.next.line + line_is_over:
            taken.append(self._comments.popleft()[1])
        return tuple(taken)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise self.error(self.next, f"the code is nested more than {MAX_NESTING} levels deep", UncoveredError)
        yield
        self._nesting -= 1
