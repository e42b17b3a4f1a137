"""The tree of an Octave file.

Nodes are immutable and compare by identity, so a pass can keep facts about them in a dict. Positions start at 1.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def _node(cls: type[_Class]) -> type[_Class]:
    return dataclass(frozen=True, eq=False)(cls)


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    line: int = 0
    column: int = 0


class Expression(Node):
    """Anything that has a value."""


@_node
class Number(Expression):
    text: str  # as it was spelled: "1e-4", ".5", "0x1F", "2i"

    @property
    def value(self) -> float | complex:
        text = self.text.lower().replace("_", "")
        if text.startswith(("0x", "0b")):
            return float(int(text.partition("u")[0].partition("s")[0], 0))
        text = text.replace("d", "e")
        return complex(0, float(text[:-1])) if text.endswith(("i", "j")) else float(text)


@_node
class String(Expression):
    value: str  # with doubled quotes, and the escapes of a double-quoted string, resolved
    quote: str = "'"


@_node
class Name(Expression):
    id: str


@_node
class Colon(Expression):
    """A bare `:` as an index."""


@_node
class End(Expression):
    """`end` inside an index."""


@_node
class Ignored(Expression):
    """`~` as an output."""


@_node
class Paren(Expression):
    inner: Expression


@_node
class Unary(Expression):
    op: str  # - + ! ++ --   (`~` is given as `!`)
    operand: Expression


@_node
class Postfix(Expression):
    op: str  # ' .' ++ --
    operand: Expression


@_node
class Binary(Expression):
    """`~=` is given as `!=`, `**` as `^`, `.**` as `.^`, `.+` as `+` and `.-` as `-`."""

    op: str  # + - * / \ ^ .* ./ .\ .^ == != < <= > >= & | && ||
    left: Expression
    right: Expression


@_node
class Range(Expression):
    start: Expression
    step: Expression | None
    stop: Expression


@_node
class Index(Expression):
    """`target(args)`: a call or an index, which only the names in scope can tell apart."""

    target: Expression
    args: tuple[Expression, ...]


@_node
class CellIndex(Expression):
    target: Expression
    args: tuple[Expression, ...]


@_node
class Field(Expression):
    target: Expression
    name: str


@_node
class DynamicField(Expression):
    target: Expression
    name: Expression


@_node
class Matrix(Expression):
    rows: tuple[tuple[Expression, ...], ...]  # empty rows are left out


@_node
class Cell(Expression):
    rows: tuple[tuple[Expression, ...], ...]


@_node
class FunctionHandle(Expression):
    name: str


@_node
class Parameter(Node):
    name: str  # "~" for one that is ignored
    default: Expression | None = None


@_node
class Lambda(Expression):
    parameters: tuple[Parameter, ...]
    body: Expression


@_node
class AssignExpression(Expression):
    """An assignment used as a value, as in `a = b = 0` or `while (line = fgetl(f))`."""

    targets: tuple[Expression, ...]
    op: str
    value: Expression


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement(Node):
    end_line: int = 0
    # The comments inside and after a simple statement, or after a block's header, without their `%` or `#`.
    comments: tuple[str, ...] = ()
    closing_comments: tuple[str, ...] = ()  # after a block's `end`


Block: TypeAlias = tuple[Statement, ...]


@_node
class Comment(Statement):
    """One comment line without its first `%` or `#`, or the lines between `%{` and `%}`."""

    text: str
    block: bool = False


@_node
class Blank(Statement):
    """A run of empty lines."""


@_node
class ExpressionStatement(Statement):
    value: Expression
    prints: bool = False  # it does not end in `;`


@_node
class Assign(Statement):
    targets: tuple[Expression, ...]  # several for `[a, b] = ...`
    op: str  # "=", or "+=", ".*=" and their kin. The statements `x++` and `++x` are given as `x += 1`.
    value: Expression
    prints: bool = False


@_node
class Command(Statement):
    """Command syntax: `hold on`, `load data.mat`."""

    name: str
    words: tuple[str, ...]
    prints: bool = False


@_node
class Declare(Statement):
    kind: str  # global or persistent
    variables: tuple[Parameter, ...]


@_node
class Clause(Node):
    """A branch of an `if` or a `switch`. `else` and `otherwise` have no test."""

    test: Expression | None
    body: Block
    comments: tuple[str, ...] = ()


@_node
class If(Statement):
    clauses: tuple[Clause, ...]


@_node
class Switch(Statement):
    subject: Expression
    clauses: tuple[Clause, ...]


@_node
class For(Statement):
    target: Expression  # a Matrix of two names in `for [value, key] = a_struct`
    values: Expression
    body: Block


@_node
class While(Statement):
    test: Expression
    body: Block


@_node
class DoUntil(Statement):
    body: Block
    test: Expression


@_node
class Try(Statement):
    body: Block
    error_name: str | None
    handler: Block


@_node
class UnwindProtect(Statement):
    body: Block
    cleanup: Block


@_node
class Break(Statement):
    pass


@_node
class Continue(Statement):
    pass


@_node
class Return(Statement):
    pass


@_node
class Function(Statement):
    name: str
    parameters: tuple[Parameter, ...]
    outputs: tuple[str, ...]
    body: Block
    # The line and column of its `end`, or else of the next function or the end of the file.
    body_end: tuple[int, int] = field(default=(0, 0), kw_only=True)


@_node
class File(Node):
    name: str
    body: Block

    @property
    def functions(self) -> list[Function]:
        """The functions defined at the top level. In a function file, the first is the one that others can call."""
        return [statement for statement in self.body if isinstance(statement, Function)]

    @property
    def is_script(self) -> bool:
        first = next((statement for statement in self.body if not isinstance(statement, Comment | Blank)), None)
        return not isinstance(first, Function)
