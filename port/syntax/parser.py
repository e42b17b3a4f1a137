"""Parse statements and whole files."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from port.files import read_text, shown
from port.syntax import nodes
from port.syntax.expressions import expression, is_target, parameter, parameters
from port.syntax.lexer import CLOSERS, tokenize
from port.syntax.tokens import Cursor, ParseError, Token, UncoveredError
from port.syntax.walk import children

MAX_DEPTH = 200
MAX_CHARACTERS = 8 * 2**20

_ENDS = {"end", *CLOSERS.values()}
_ENDS_BLOCK = {*_ENDS, "else", "elseif", "case", "otherwise", "catch", "unwind_protect_cleanup", "until", "EOF"}
_ENDS_STATEMENT = {",", ";", "NEWLINE", *_ENDS_BLOCK}
_JUMPS = {"break": nodes.Break, "continue": nodes.Continue, "return": nodes.Return}


def parse_file(path: Path) -> nodes.File:
    return parse(read_text(path), shown(path))


def parse(text: str, name: str = "<text>") -> nodes.File:
    """The tree of a script or a function file. `name` is for messages."""
    if len(text) > MAX_CHARACTERS:
        raise UncoveredError(
            name, 1, 1, f"larger than the limit of {MAX_CHARACTERS >> 20} MiB. Put data in a data file"
        )
    cursor = tokenize(text.replace("\r\n", "\n").replace("\r", "\n"), name)
    tree = nodes.File(name, _Parser(cursor).file(), line=1, column=1)
    _check_depth(tree, name)
    return tree


def parse_expression(text: str, name: str = "<text>") -> nodes.Expression:
    # The bracket keeps `a -1` from being read as a command.
    match parse(f"({text}\n)", name).body:
        case (nodes.ExpressionStatement(nodes.Paren(inner)),):
            return inner
    raise ParseError(name, 1, 1, "expected one expression")


def _check_depth(tree: nodes.Node, file: str) -> None:
    """A long chain such as `a + b + ...` is deep without being nested. Later passes recurse, so it has a limit too."""
    level = [tree]
    for _ in range(MAX_DEPTH):
        if not (level := [child for node in level for child in children(node)]):
            return
    raise UncoveredError(
        file, level[0].line, level[0].column, f"the code is nested more than {MAX_DEPTH} operations deep"
    )


class _Parser:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        kinds = Counter(token.kind for token in cursor.tokens)
        # Where functions have no `end`, `function` starts the next one. Otherwise it starts a nested one.
        self.functions_end = sum(kinds[kind] for kind in CLOSERS) <= sum(kinds[kind] for kind in _ENDS)

    def file(self) -> nodes.Block:
        body: list[nodes.Statement] = []
        for statement in self.block():
            body.extend(self.release_comments(statement))
        if self.cursor.next.kind != "EOF":
            raise self.cursor.error(self.cursor.next, f"this {self.cursor.next.describe()} belongs to no block")
        return tuple(body)

    def release_comments(self, statement: nodes.Statement) -> nodes.Block:
        """Comments after the last line of a function with no `end` are not part of it."""
        if self.functions_end or not isinstance(statement, nodes.Function):
            return (statement,)
        body, kept = statement.body, len(statement.body)
        while kept and isinstance(body[kept - 1], nodes.Comment | nodes.Blank):
            kept -= 1
        if not kept:
            return (statement,)
        return (replace(statement, body=body[:kept], end_line=body[kept - 1].end_line), *body[kept:])

    def block(self, in_function: bool = False) -> nodes.Block:
        cursor = self.cursor
        statements: list[nodes.Statement] = []
        with cursor.nested():
            while (token := cursor.next).kind not in _ENDS_BLOCK:
                if token.kind == "function" and in_function and not self.functions_end:
                    break
                if cursor.accept(",", ";", "NEWLINE"):
                    continue
                statement = self.statement()
                statements.append(replace(statement, end_line=statement.end_line or token.line, **token.position))
        return tuple(statements)

    def statement(self) -> nodes.Statement:
        cursor, token = self.cursor, self.cursor.next
        if cursor.accept("BLANK"):
            return nodes.Blank()
        if cursor.accept("COMMENT", "BLOCK_COMMENT"):
            block = token.kind == "BLOCK_COMMENT"
            return nodes.Comment(token.text, block, end_line=token.line + (token.text.count("\n") + 2) * block)
        if token.kind == "classdef":
            raise cursor.error(token, "classdef is not supported", UncoveredError)
        if cursor.accept(*CLOSERS, "do"):
            statement: nodes.Statement = getattr(self, f"_{token.kind}")(token)
            return replace(statement, end_line=cursor.previous.line, closing_comments=self.header_comments())
        statement = self.simple(token)
        if cursor.next.kind not in _ENDS_STATEMENT:
            raise cursor.unexpected("the end of the statement")
        return replace(statement, end_line=cursor.previous.line, comments=self.header_comments())

    def simple(self, token: Token) -> nodes.Statement:
        cursor = self.cursor
        if cursor.accept(*_JUMPS):
            return _JUMPS[token.kind]()
        if cursor.accept("global", "persistent"):
            variables = [parameter(cursor)]
            while cursor.next.kind == "NAME":
                variables.append(parameter(cursor))
            return nodes.Declare(token.kind, tuple(variables))
        if cursor.accept("COMMAND"):
            words = []
            while word := cursor.accept("WORD"):
                words.append(word.text)
            return nodes.Command(token.text, tuple(words), cursor.next.kind != ";")
        value = expression(cursor)
        prints = cursor.next.kind != ";"
        match value:
            case nodes.AssignExpression(targets, op, right):
                return nodes.Assign(targets, op, right, prints)
            case nodes.Postfix("++" | "--" as op, target) | nodes.Unary("++" | "--" as op, target) if is_target(target):
                return nodes.Assign((target,), f"{op[0]}=", nodes.Number("1", **token.position))
        return nodes.ExpressionStatement(value, prints)

    def header_comments(self) -> tuple[str, ...]:
        while self.cursor.accept(",", ";"):
            pass
        return self.cursor.comments()

    def close(self, opener: Token) -> None:
        if not self.cursor.accept("end", CLOSERS[opener.kind]):
            raise self.cursor.unexpected(f"'end' for the {opener.text!r} on line {opener.line}")

    def clause(self, keyword: Token) -> nodes.Clause:
        test = None if keyword.kind in ("else", "otherwise") else expression(self.cursor)
        comments = self.header_comments()
        return nodes.Clause(test, self.block(), comments, **keyword.position)

    def _if(self, opener: Token) -> nodes.If:
        clauses = [self.clause(opener)]
        while clauses[-1].test is not None and (keyword := self.cursor.accept("elseif", "else")):
            clauses.append(self.clause(keyword))
        self.close(opener)
        return nodes.If(tuple(clauses))

    def _switch(self, opener: Token) -> nodes.Switch:
        subject = expression(self.cursor)
        comments = list(self.header_comments())
        while token := self.cursor.accept("NEWLINE", "BLANK", "COMMENT", "BLOCK_COMMENT"):
            comments.extend(token.text.splitlines() if token.kind.endswith("COMMENT") else [])
        clauses = []
        while keyword := self.cursor.accept("case", "otherwise"):
            clauses.append(self.clause(keyword))
        self.close(opener)
        return nodes.Switch(subject, tuple(clauses), comments=tuple(comments))

    def _for(self, opener: Token) -> nodes.For:
        cursor = self.cursor
        bracket = cursor.accept("(")
        start, header = cursor.next, expression(cursor)
        if not isinstance(header, nodes.AssignExpression) or header.op != "=":
            raise cursor.error(start, f"expected `name = values` after {opener.text!r}")
        if bracket:
            if opener.kind == "parfor" and cursor.accept(","):
                expression(cursor)  # the number of workers, which Octave ignores
            cursor.expect(")")
        target = header.targets[0] if len(header.targets) == 1 else nodes.Matrix((header.targets,), **start.position)
        comments, body = self.header_comments(), self.block()
        self.close(opener)
        return nodes.For(target, header.value, body, comments=comments)

    _parfor = _for

    def _while(self, opener: Token) -> nodes.While:
        test, comments, body = expression(self.cursor), self.header_comments(), self.block()
        self.close(opener)
        return nodes.While(test, body, comments=comments)

    def _do(self, opener: Token) -> nodes.DoUntil:
        comments, body = self.header_comments(), self.block()
        self.cursor.expect("until", f"'until' for the 'do' on line {opener.line}")
        return nodes.DoUntil(body, expression(self.cursor), comments=comments)

    def _try(self, opener: Token) -> nodes.Try:
        cursor = self.cursor
        comments, body = self.header_comments(), self.block()
        name, handler = None, nodes.Block()
        if cursor.accept("catch"):
            if cursor.next.kind == "NAME" and cursor.peek(1).kind in _ENDS_STATEMENT:
                name = cursor.take().text
            comments, handler = comments + self.header_comments(), self.block()
        self.close(opener)
        return nodes.Try(body, name, handler, comments=comments)

    def _unwind_protect(self, opener: Token) -> nodes.UnwindProtect:
        comments, body, cleanup = self.header_comments(), self.block(), nodes.Block()
        if self.cursor.accept("unwind_protect_cleanup"):
            comments, cleanup = comments + self.header_comments(), self.block()
        self.close(opener)
        return nodes.UnwindProtect(body, cleanup, comments=comments)

    def _function(self, opener: Token) -> nodes.Function:
        cursor = self.cursor
        outputs = []
        if cursor.accept("["):
            while not cursor.accept("]"):
                outputs.append(cursor.expect("NAME", "the name of an output").text)
                cursor.accept(",")
            cursor.expect("=")
        elif cursor.peek(1).kind == "=":
            outputs.append(cursor.expect("NAME", "the name of an output").text)
            cursor.take()
        name = cursor.expect("NAME", "the function's name").text
        while part := cursor.accept("FIELD"):
            name += f".{part.text}"
        inputs = parameters(cursor) if cursor.next.kind == "(" else ()
        comments, body = self.header_comments(), self.block(in_function=True)
        body_end = cursor.next.line, cursor.next.column
        if self.functions_end or cursor.next.kind not in ("function", "EOF"):
            self.close(opener)
        return nodes.Function(name, inputs, tuple(outputs), body, comments=comments, body_end=body_end)
