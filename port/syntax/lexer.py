"""Split Octave source into tokens.

All that depends on white space is settled here: a space between the elements of a matrix becomes a comma, a quote
becomes a transpose or a string, and `hold on` becomes a command and its words.
"""

import re
import unicodedata

from port.syntax.tokens import Cursor, ParseError, Token

CLOSERS = {
    "if": "endif",
    "for": "endfor",
    "parfor": "endparfor",
    "while": "endwhile",
    "switch": "endswitch",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
    "function": "endfunction",
}
_BEFORE_STATEMENT = {"else", "otherwise", "do", "try", "catch", "unwind_protect", "unwind_protect_cleanup"}
KEYWORDS = {
    *CLOSERS,
    *CLOSERS.values(),
    *_BEFORE_STATEMENT,
    *("end", "elseif", "case", "until", "break", "continue", "return", "global", "persistent", "classdef"),
}
_NEVER_COMMANDS = {"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"}
_ENDS_VALUE = {"NAME", "NUMBER", "SINGLE", "DOUBLE", "FIELD", "END", ")", "]", "}", "'", ".'"}
_SYNONYMS = {"~": "!", "~=": "!=", ".+": "+", ".-": "-", ".+=": "+=", ".-=": "-="}
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_ESCAPES = dict(zip("abfnrtv\n", [*"\a\b\f\n\r\t\v", ""], strict=True))

_CONTINUATION = r"\.\.\.[^\n]*\n?|\\[ \t]*(?:[%#][^\n]*)?\n"
_OPERATOR = r"\+\+|--|&&|\|\||[=~!<>]=|\.?(?:\*\*|[-+*/\\^])=?|[&|]=?|[<>~!:]"
_TOKEN = re.compile(
    rf"""(?P<space>[ \t\f\v]+)
    |(?P<continuation>{_CONTINUATION})
    |(?P<comment>[%\#][^\n]*)
    |(?P<newline>\n)
    |(?P<name>[A-Za-z_]\w*)
    |(?P<number>0[xX][\da-fA-F][\da-fA-F_]*(?:[su](?:8|16|32|64))?|0[bB][01][01_]*(?:[su](?:8|16|32|64))?
        |(?:\d[\d_]*(?:\.(?![*/\\^']|\.\.)(?:\d[\d_]*)?)?|\.\d[\d_]*)(?:[eEdD][-+]?\d+)?[ijIJ]?)
    |(?P<field>\.[ \t]*[A-Za-z_]\w*)
    |(?P<quote>['"])
    |(?P<open>[(\[{{])
    |(?P<close>[)\]}}])
    |(?P<operator>{_OPERATOR}|\.'|[=,;@.])""",
    re.VERBOSE | re.ASCII,
)
_COMMAND_FOLLOWS = re.compile(
    rf"(?>(?:[ \t]+|(?<=[ \t\n])\.\.\.[^\n]*\n)+)(?![\n,;%#(\[{{]|$|=(?!=)|\.'|(?>{_OPERATOR})(?:\s|\.\.\.))"
)
_STRINGS = {"'": re.compile(r"'((?:[^'\n]|'')*+)'"), '"': re.compile(r'"((?:[^"\\\n]|""|\\.)*+)"', re.DOTALL)}
_ESCAPE = re.compile(r'""|\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\(.)', re.DOTALL)
_BLOCK_MARK = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)


def tokenize(text: str, file: str) -> Cursor:
    lexer = _Lexer(text, file)
    lexer.run()
    return Cursor(file, lexer.tokens, lexer.inline_comments)


def _unescape(match: re.Match[str]) -> str:
    octal, hexadecimal, other = match.groups()
    if octal or hexadecimal:
        return chr((int(octal, 8) if octal else int(hexadecimal, 16)) % 256)
    return '"' if other is None else _ESCAPES.get(other, other)


class _Lexer:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.tokens: list[Token] = []
        self.inline_comments: list[tuple[int, str]] = []
        self.at = self.line_start = 0
        self.line = 1
        # The open brackets, each with its role: matrix, group, parameters, or body (of an anonymous function).
        self.open: list[tuple[str, Token]] = []
        self.spaced = self.after_value = self.continued = self.line_has_code = False
        self.at_statement = True

    def run(self) -> None:
        while self.at < len(self.text):
            match = _TOKEN.match(self.text, self.at)
            if match is None:
                character = self.text[self.at]
                name = unicodedata.name(character, "control character").lower()
                raise self.error(f"{character!r} ({name}) is not allowed outside a string or a comment")
            getattr(self, f"_{match.lastgroup}")(match.group())
        self.leave_bodies()
        if self.open:
            bracket = self.open[-1][1]
            raise ParseError(self.file, bracket.line, bracket.column, f"this {bracket.text!r} is never closed")
        self.emit("EOF", "")

    def error(self, reason: str) -> ParseError:
        return ParseError(self.file, self.line, self.at - self.line_start + 1, reason)

    def skip(self, length: int) -> None:
        end = self.at + length
        if newlines := self.text.count("\n", self.at, end):
            self.line += newlines
            self.line_start = self.text.rindex("\n", self.at, end) + 1
        self.at = end

    def emit(self, kind: str, text: str, length: int | None = None) -> None:
        self.tokens.append(Token(kind, text, self.line, self.at - self.line_start + 1))
        self.skip(len(text) if length is None else length)
        self.after_value = kind in _ENDS_VALUE
        self.at_statement = not self.open and (kind in (",", ";", "NEWLINE") or kind in _BEFORE_STATEMENT)
        self.spaced = self.continued = False
        self.line_has_code = kind != "NEWLINE"

    @property
    def in_matrix(self) -> bool:
        return bool(self.open) and self.open[-1][0] == "matrix"

    def separate(self) -> None:
        """A value is about to start. In a matrix, the space between it and the last one is a comma."""
        if self.in_matrix and self.spaced and self.after_value:
            self.emit(",", " ", 0)

    def leave_bodies(self) -> None:
        while self.open and self.open[-1][0] == "body":
            self.open.pop()

    def _space(self, text: str) -> None:
        self.at += len(text)
        self.spaced = True

    def _continuation(self, text: str) -> None:
        if remark := text.removeprefix("...").removeprefix("\\").strip():
            self.inline_comments.append((self.line, remark[1:] if remark[0] in "%#" else f" {remark}"))
        self.skip(len(text))
        self.spaced = self.continued = True
        self.line_has_code = False

    def _comment(self, text: str) -> None:
        if self.line_has_code:
            self.inline_comments.append((self.line, text[1:].rstrip()))
            self.skip(len(text))
            return
        kind, content, end = "COMMENT", text[1:].rstrip(), self.at + len(text)
        if content == "{":
            kind, (content, end) = "BLOCK_COMMENT", self.block_comment(end)
        if self.open or self.continued:
            self.inline_comments.extend((self.line, line) for line in content.split("\n"))
        else:
            self.tokens.append(Token(kind, content, self.line, self.at - self.line_start + 1))
        self.skip(min(end + 1, len(self.text)) - self.at)

    def block_comment(self, start: int) -> tuple[str, int]:
        """The text of the block comment that opened just before `start`, and where it ends. They nest."""
        depth = 1
        for mark in _BLOCK_MARK.finditer(self.text, start):
            depth += 1 if mark[1] == "{" else -1
            if not depth:
                return self.text[start + 1 : mark.start() - 1], mark.end()
        return self.text[start + 1 :].rstrip(), len(self.text)

    def _newline(self, text: str) -> None:
        if self.open and next((role for role, _ in reversed(self.open) if role != "body"), "matrix") == "matrix":
            self.leave_bodies()
        if self.in_matrix:
            self.emit(";", text)
        elif self.open:
            self._space("")
            self.skip(1)
        elif self.line_has_code or self.continued:
            self.emit("NEWLINE", text)
        else:
            if self.tokens and self.tokens[-1].kind != "BLANK":
                self.tokens.append(Token("BLANK", "", self.line, 1))
            self.skip(1)
        self.line_has_code = False

    def _name(self, text: str) -> None:
        if text in KEYWORDS:
            if text == "end" and any(role != "body" for role, _ in self.open):
                self.separate()
                self.emit("END", text)
            else:
                self.leave_bodies()
                self.emit(text, text)
        elif (
            self.at_statement and text not in _NEVER_COMMANDS and _COMMAND_FOLLOWS.match(self.text, self.at + len(text))
        ):
            self.emit("COMMAND", text)
            self.command_words()
        else:
            self.separate()
            self.emit("NAME", text)

    def command_words(self) -> None:
        while self.at < len(self.text) and (character := self.text[self.at]) not in "\n,;%#":
            if character in " \t":
                self.at += 1
            elif self.text.startswith("...", self.at):
                self._continuation("".join(self.text[self.at :].partition("\n")[:2]))
            else:
                self.command_word()

    def command_word(self) -> None:
        start, word, depth = self.at, [], 0
        line, column = self.line, self.at - self.line_start + 1
        while self.at < len(self.text) and not self.text.startswith("...", self.at):
            character = self.text[self.at]
            if character in "\n;%#" or (character in " \t," and not depth):
                break
            part, length = self.string(character) if character in "'\"" and not depth else (character, 1)
            depth += (character in "([{") - (character in ")]}")
            word.append(part)
            self.skip(length)
        if self.at > start and (joined := "".join(word)):
            self.tokens.append(Token("WORD", joined, line, column))
        self.line_has_code, self.continued = True, False

    def _number(self, text: str) -> None:
        self.separate()
        self.emit("NUMBER", text)

    def _field(self, text: str) -> None:
        self.emit("FIELD", text[1:].strip(), len(text))

    def _quote(self, text: str) -> None:
        self.separate()
        if text == "'" and self.after_value:
            self.emit(text, text)
        else:
            self.emit("SINGLE" if text == "'" else "DOUBLE", *self.string(text))

    def string(self, quote: str) -> tuple[str, int]:
        """The value of the string that starts here, and its length in the source."""
        match = _STRINGS[quote].match(self.text, self.at)
        if match is None:
            raise self.error("this string is never closed")
        return match[1].replace("''", "'") if quote == "'" else _ESCAPE.sub(_unescape, match[1]), len(match[0])

    def _open(self, text: str) -> None:
        self.separate()
        if text == "(":
            role = "parameters" if self.tokens and self.tokens[-1].kind == "@" else "group"
        else:
            role = "group" if text == "{" and self.after_value else "matrix"
        self.emit(text, text)
        self.open.append((role, self.tokens[-1]))

    def _close(self, text: str) -> None:
        self.leave_bodies()
        if not self.open:
            raise self.error(f"this {text!r} closes nothing")
        role, bracket = self.open.pop()
        if _PAIRS[bracket.text] != text:
            raise self.error(f"found {text!r}, but the {bracket.text!r} on line {bracket.line} is still open")
        self.emit(text, text)
        if role == "parameters":
            self.open.append(("body", bracket))
            self.after_value = False

    def _operator(self, text: str) -> None:
        kind = _SYNONYMS.get(text, text.replace("**", "^"))
        following = self.text[self.at + len(text) : self.at + len(text) + 1]
        if kind in (",", ";"):
            self.leave_bodies()
        elif kind in ("!", "@") or (text in ("+", "-", "++", "--") and following not in " \t"):
            self.separate()
        was_value = self.after_value
        self.emit(kind, text)
        if kind in ("++", "--"):
            self.after_value = was_value
