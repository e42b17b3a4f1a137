"""Put probes into a copy of a source file, so that its calls are recorded.

A probe goes on a line that is already there, inside the function itself. Unlike a wrapper, it leaves line numbers,
`isargout`, `inputname` and `mfilename` as they were, and costs a few microseconds when a call is not wanted.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeAlias

from port.migrate.coursework import SourceFile
from port.syntax import children, nodes
from port.syntax.lexer import tokenize
from port.syntax.tokens import Token

OCTAVE_CODE = Path(__file__).parent / "m"

_Insertion: TypeAlias = tuple[int, int, str]  # before this line and column


def template(name: str, **words: object) -> str:
    """One of the templates in `m/`, on one line."""
    lines = (OCTAVE_CODE / "templates" / f"{name}.m").read_text(encoding="utf-8").splitlines()
    text = " ".join(line.strip() for line in lines if not line.lstrip().startswith("%"))
    return f" {text.format(**words)} "


def with_probes(source: SourceFile, number: int) -> str:
    """The text of a file that parses, reporting to the recorder under `number`."""
    insertions = list(_around_evals(tokenize(source.text, source.path).tokens, number))
    if source.function:
        insertions.extend(_around_calls(source, source.function, number))
    text = source.text + "\n"
    starts = [0, 0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = [], 0
    for line, column, code in sorted(insertions, key=lambda insertion: insertion[:2]):
        place = starts[line] + column - 1
        pieces += [text[done:place], code]
        done = place
    return "".join(pieces) + text[done:]


def _around_evals(tokens: list[Token], number: int) -> Iterator[_Insertion]:
    opened: list[bool] = []
    for before, token in pairwise(tokens):
        if token.kind == "(":
            opened.append((before.kind, before.text) == ("NAME", "eval"))
            if opened[-1]:
                yield token.line, token.column + 1, f"octport_record ('note_eval', {number}, {before.line}, "
        elif token.kind == ")" and opened and opened.pop():
            yield token.line, token.column, "){:}"


def _around_calls(source: SourceFile, function: nodes.Function, number: int) -> Iterator[_Insertion]:
    names = ["[]" if parameter.name == "~" else parameter.name for parameter in function.parameters]
    rest = ", varargin{:}" * (names[-1:] == ["varargin"])
    names = names[:-1] if rest else names
    gather = "".join(
        template("gather", count=count, number=number, names=", ".join(names[:count]) + rest * (count == len(names)))
        for count in range(len(names), -1, -1)
    ).replace("{,", "{")
    enter = template(
        "enter",
        number=number,
        gather=gather.strip().removeprefix("else"),
        outputs=" + nargout / 8" * (len(function.outputs) > 1 or "varargout" in function.outputs),
    )
    may_clear = not source.words.isdisjoint({"clear", "clearvars", "eval", "run", "source"})
    leave = template(
        "leave",
        guard="builtin ('exist', 'octport_call', 'var') && " * may_clear,
        outputs=", ".join(f"'{name}'" for name in function.outputs),
    )

    code = [statement for statement in function.body if not isinstance(statement, nodes.Comment | nodes.Blank)]
    line, column = function.body_end
    if (line, column) == (source.text.count("\n") + 1, len(source.text.rpartition("\n")[2]) + 1):
        line, column = line + 1, 1  # the file's last line may end in a comment
    yield (code[0].line, code[0].column, enter) if code else (line, column, enter)
    yield from ((statement.line, statement.column, leave) for statement in _returns(function))
    # The comma ends a last statement that has no separator of its own, and that therefore prints.
    yield line, column, f",{leave}" if code and code[-1].end_line == line else leave


def _returns(node: nodes.Node) -> Iterator[nodes.Return]:
    for child in children(node):
        if isinstance(child, nodes.Return):
            yield child
        elif not isinstance(child, nodes.Function | nodes.Expression):
            yield from _returns(child)
