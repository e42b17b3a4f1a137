"""The first pass: rewrite a block so that every variable is assigned in plain sight.

Commands become calls, `x += 1` becomes `x = x + 1`, `load file` assigns its variables, a script that is called takes
the place of the call, and `eval` and `inline` become the code in their text.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any, Protocol

from port.syntax import ParseError, nodes, parse, parse_expression, rebuild
from port.translate.names import identifier
from port.translate.usage import assigned_in, bare, names_in, within

# Calls that this pass writes. No Octave source can spell their names.
LOAD_VARIABLES = "load-variables"
EXPECT_TEXT = "expect-text"
REFUSE = "refuse-because"

_NOT_ARGUMENTS_OF_INLINE = frozenset(["e", "i", "j", "pi", "eps", "Inf", "inf", "NaN", "nan"])
_DEEPEST_EXPANSION = 8


class Surroundings(Protocol):
    def script(self, name: str) -> nodes.File | None:
        """The script that a name means, or a path."""

    def defines(self, name: str) -> bool: ...

    def is_function(self, name: str) -> bool: ...

    def variables_in(self, file: str) -> list[str] | None:
        """The names in a data file: none for a plain table, and None if the file cannot be read."""


def _call(name: str, *args: nodes.Expression, at: nodes.Node) -> nodes.Index:
    return nodes.Index(nodes.Name(name, line=at.line), args, line=at.line)


def _moved(node: Any, line: int) -> Any:
    """A copy that stands on this line."""
    return replace(rebuild(node, lambda child: _moved(child, line)), line=line)


@dataclass
class Simplifier:
    surroundings: Surroundings
    evals: Mapping[int, Sequence[str]]
    variables: set[str] = field(default_factory=set)
    parameters: Sequence[str] = ()
    top: nodes.Block = ()
    loaded: dict[int, list[str]] = field(default_factory=dict)
    saved: dict[str, list[str]] = field(default_factory=dict)  # for each file that the code has written, its names
    depth: int = 0

    def run(self, block: nodes.Block, parameters: Sequence[str] = ()) -> nodes.Block:
        self.variables = assigned_in(block).union(parameters)
        self.top, self.parameters = block, parameters
        return self.block(tuple(_with_named_defaults(block, parameters)))

    def block(self, block: nodes.Block) -> nodes.Block:
        return tuple(new for statement in block for new in self.statement(statement))

    def statement(self, node: nodes.Statement) -> Sequence[nodes.Statement]:
        where: dict[str, Any] = {"line": node.line, "comments": node.comments}
        match node:
            case nodes.Function():
                return [node]
            case nodes.Command(name, words, prints):
                call = _call(name, *(nodes.String(word, line=node.line) for word in words), at=node)
                return self.statement(nodes.ExpressionStatement(call, prints, **where))
            case nodes.Assign([nodes.Index(nodes.Name() as name, args)], op) if op != "=" and self._calls(args):
                # The subscripts are about to be written twice, and must be computed once.
                places = [nodes.Name(f"place_{k}") if self._calls([arg]) else arg for k, arg in enumerate(args, 1)]
                first = [
                    nodes.Assign((p,), "=", a, line=node.line) for p, a in zip(places, args, strict=True) if p is not a
                ]
                self.variables |= assigned_in(first)
                return self.block((*first, replace(node, targets=(nodes.Index(name, tuple(places), line=node.line),))))
            case nodes.Assign([target], op, _) if op != "=" and self._calls([target]):
                return self._refusal(node, f"{op} is not supported with a call in this kind of subscript")
            case nodes.Assign([target], op, value) if op != "=":
                combined = nodes.Binary(op[:-1], target, nodes.Paren(value), line=node.line)
                return self.statement(replace(node, op="=", value=combined))
            case nodes.Assign(_, _, nodes.AssignExpression([target], op, value)):
                inner = nodes.Assign((target,), op, value, line=node.line)
                return self.block((inner, replace(node, value=target)))
            case nodes.ExpressionStatement(nodes.Name(name) | nodes.Index(nodes.Name(name)) as call):
                args = call.args if isinstance(call, nodes.Index) else ()
                if name not in self.variables and (expanded := self._expand(node, name, args)) is not None:
                    note = [nodes.Comment(text, line=node.line) for text in node.comments]
                    return [*note, *expanded]
        return [*self._with_evals(self._inside(node))]

    def _calls(self, parts: Sequence[nodes.Expression]) -> bool:
        """Might these give another value the second time?"""
        names = set().union(*map(names_in, parts)) - self.variables
        return any(name.startswith("rand") or self.surroundings.defines(name) for name in names)

    def _inside(self, node: Any) -> Any:
        """The node with its blocks and expressions simplified."""
        if isinstance(node, nodes.Index) and isinstance(node.target, nodes.Name):
            node = self._from_text(node, node.target.id)
        node = rebuild(node, lambda child: child if isinstance(child, nodes.Statement) else self._inside(child))
        blocks = {
            name: self.block(getattr(node, name)) for name in ("body", "handler", "cleanup") if _is_block(node, name)
        }
        return replace(node, **blocks) if blocks else node

    def _from_text(self, node: nodes.Index, name: str) -> nodes.Expression:
        """`inline` and `str2func` of a literal, as anonymous functions."""
        texts = [arg.value for arg in node.args if isinstance(arg, nodes.String)]
        if name in ("nargin", "nargout") and texts:
            return _call(REFUSE, nodes.String(f"{name} of another function is not supported"), at=node)
        if name not in ("inline", "str2func") or name in self.variables or not texts or len(texts) < len(node.args):
            return node
        try:
            body = _moved(parse_expression(texts[0]), node.line)
        except ParseError:
            return node
        if name == "str2func":
            return body if isinstance(body, nodes.Lambda) else node
        called = {
            n.target.id for n in within([body]) if isinstance(n, nodes.Index) and isinstance(n.target, nodes.Name)
        }
        parameters = texts[1:] or sorted(names_in(body) - called - _NOT_ARGUMENTS_OF_INLINE) or ["x"]
        return nodes.Lambda(tuple(map(nodes.Parameter, parameters)), body, line=node.line)

    def _expand(self, node: nodes.Statement, name: str, args: Sequence[nodes.Expression]) -> nodes.Block | None:
        """The statements that stand for a call to `load`, `eval` or a script. None for any other call."""
        if name == "load" and args:
            return self._load(node, args)
        if name == "save":
            self._note_saved(args)
        if name in ("csvwrite", "dlmwrite"):
            self._note_saved([*args[:1], nodes.String("-ascii")])
        if name in ("run", "source") and len(args) == 1 and isinstance(args[0], nodes.String):
            name = args[0].value.replace("\\", "/").removeprefix("./").removesuffix(".m")
        elif name == "eval" and len(args) in (1, 2):
            bodies = [self._eval(node, arg) for arg in args]
            return bodies[0] if len(args) == 1 else (nodes.Try(bodies[0], None, bodies[1], line=node.line),)
        script = self.surroundings.script(name)
        if script is None:
            return None
        if is_toolbox(script):
            return ()
        if script.functions or any(isinstance(inner, nodes.Return) for inner in within(script.body)):
            return self._refusal(node, f"the script {name} both defines functions and runs code, or returns early")
        start, end = (nodes.Comment(f" {word} of {name}.m", line=node.line) for word in ("Start", "End"))
        return (start, *self._nested(node, script.body), end)

    def _refusal(self, node: nodes.Statement, reason: str) -> nodes.Block:
        return (nodes.ExpressionStatement(_call(REFUSE, nodes.String(reason), at=node), line=node.line),)

    def _nested(self, node: nodes.Statement, body: nodes.Block) -> nodes.Block:
        if self.depth >= _DEEPEST_EXPANSION:
            return self._refusal(node, "scripts and evals that call themselves are not supported")
        inner = Simplifier(self.surroundings, {}, depth=self.depth + 1)
        inner.top, inner.variables = tuple(_moved(part, node.line) for part in body), self.variables | assigned_in(body)
        block = inner.block(inner.top)
        self.variables |= assigned_in(block)
        return block

    def _text_of(self, argument: nodes.Expression, line: int) -> str | None:
        seen = (
            {argument.value}
            if isinstance(argument, nodes.String)
            else {*(self.evals.get(line) or self.evals.get(0, ()))}
        )
        return seen.pop() if len(seen) == 1 else None if seen else self._plain_text(argument)

    def _plain_text(self, node: nodes.Expression) -> str | None:
        """For an `eval` that never ran: its text if no loop or branch adds to it, which the guard then checks."""
        texts: dict[str, str | None] = {}

        def text(part: nodes.Expression) -> str | None:
            match part:
                case nodes.String(value):
                    return value
                case nodes.Name(name):
                    return texts.get(name)
                case nodes.Matrix([row]) if None not in (pieces := [text(piece) for piece in row]):
                    return "".join(filter(None, pieces))
            return None

        for statement in self.top:
            match statement:
                case nodes.Assign([nodes.Name(name)], "=", value) if (statement.line, statement.column) < (
                    node.line,
                    node.column,
                ):
                    texts[name] = text(value)
        return text(node)

    def _guard(self, node: nodes.Node, argument: nodes.Expression, text: str) -> nodes.Statement:
        return nodes.ExpressionStatement(_call(EXPECT_TEXT, argument, nodes.String(text), at=node), line=node.line)

    def _eval(self, node: nodes.Statement, argument: nodes.Expression) -> nodes.Block:
        text = self._text_of(argument, node.line)
        if text is None:
            return self._refusal(node, "eval is supported only where it ran the same text in every recorded call")
        try:
            return (self._guard(node, argument, text), *self._nested(node, parse(text).body))
        except ParseError as error:
            return self._refusal(node, f"the text given to eval does not parse: {error.reason}")

    def _with_evals(self, node: nodes.Statement) -> nodes.Block:
        """`x = eval(text)`."""
        match node:
            case nodes.Assign(_, _, nodes.Index(nodes.Name("eval"), [argument])) if "eval" not in self.variables:
                text = self._text_of(argument, node.line)
                if text is not None:
                    try:
                        value = _moved(parse_expression(text.rstrip("; \n")), node.line)
                    except ParseError:
                        return (node,)
                    return self._guard(node, argument, text), replace(node, value=value)
        return (node,)

    def _unexplained(self, load: nodes.Statement) -> set[str]:
        """The names that are read after this statement though nothing has given them a value."""
        known, found = set(self.parameters), set()
        for node in within(self.top):
            known.update(self.loaded.get(node.line, ()))
            match node:
                case nodes.ExpressionStatement(nodes.Name("clear")) | nodes.Command("clear", ("all",)):
                    known = set() if node.line <= load.line else known
                case nodes.For(target):
                    known |= names_in(target)
                case nodes.Parameter(name) | nodes.Try(_, str(name)):
                    known.add(name)
                case nodes.Assign(_, _, value):
                    found |= (names_in(value) & assigned_in([node])) - known if node.line > load.line else set()
                    known |= assigned_in([node])
                case nodes.Name(name) if node.line > load.line and name not in known:
                    found.add(name)
        return {name for name in found if not self.surroundings.is_function(name)}

    def _note_saved(self, args: Sequence[nodes.Expression]) -> None:
        texts = [arg.value for arg in args if isinstance(arg, nodes.String)]
        words = [text for text in texts if not text.startswith("-")]
        if len(texts) < len(args) or not words or {"-append", "-struct"} & set(texts):
            return
        if "-ascii" in texts:
            self.saved[words[0]] = [identifier(PurePosixPath(words[0]).stem)]
        elif all(map(str.isidentifier, words[1:])):
            self.saved[words[0].removesuffix(".mat")] = words[1:]

    def _load(self, node: nodes.Statement, args: Sequence[nodes.Expression]) -> nodes.Block:
        given = [arg for arg in args if not (isinstance(arg, nodes.String) and arg.value.startswith("-"))]
        file, *wanted = given or args
        names = [arg.value for arg in wanted if isinstance(arg, nodes.String) and arg.value.isidentifier()]
        if len(names) < len(wanted):
            return self._refusal(node, "load is supported only with names of variables that are written out")
        unexplained = self._unexplained(node)
        if not names and isinstance(file, nodes.String):
            held = self.saved.get(file.value.removesuffix(".mat")) or self.surroundings.variables_in(file.value)
            table = identifier(PurePosixPath(file.value).stem)
            names = [table] if held == [] or (held is None and table in unexplained) else held or []
        # With no file to look at, it must be the source of the names that nothing else explains.
        names = names or sorted(unexplained)
        if not names:
            return self._refusal(
                node, "the variables that this load creates are not known, since its file was not found"
            )
        self.variables.update(names)
        self.loaded[node.line] = names
        call = _call(LOAD_VARIABLES, self._inside(file), *map(nodes.String, names), at=node)
        return (nodes.Assign(tuple(map(nodes.Name, names)), "=", call, line=node.line),)


def with_default_values(function: nodes.Function) -> nodes.Block:
    """The body, with an `if` after its help text for each parameter that is written `name = value`."""
    filling = [
        nodes.If((nodes.Clause(_is_missing(one.name, function), (setting,), line=function.line),), line=function.line)
        for one in function.parameters
        if one.default
        for setting in [nodes.Assign((nodes.Name(one.name),), "=", one.default, line=function.line)]
    ]
    notes = tuple(takewhile(lambda node: isinstance(node, nodes.Comment), function.body))
    return (*notes, *filling, *function.body[len(notes) :])


def _is_missing(name: str, at: nodes.Node) -> nodes.Expression:
    return nodes.Unary("!", _call("exist", nodes.String(name), nodes.String("var"), at=at))


def _with_named_defaults(block: nodes.Block, parameters: Sequence[str]) -> Iterator[nodes.Statement]:
    """`if nargin < 3` as a test of the third parameter, for as long as nothing can have given that a value."""
    untouched = {place: name for place, name in enumerate(parameters, 1) if name not in ("~", "varargin")}
    for node in block:
        match node:
            case nodes.If([nodes.Clause(nodes.Expression() as test) as first, *rest]):
                name = untouched.get(_missing_from(bare(test)))
                if name and "exist" not in parameters:
                    node = replace(node, clauses=(replace(first, test=_is_missing(name, node)), *rest))
        yield node
        changed = assigned_in([node])
        untouched = {} if "nargin" in changed else {k: name for k, name in untouched.items() if name not in changed}


def _missing_from(test: nodes.Expression) -> int:
    """The number of the parameter that is missing exactly when this test holds, or 0."""
    match test:
        case nodes.Binary("<" | "<=" as op, nodes.Name("nargin"), nodes.Number(text)) if text.isdigit():
            return int(text) + (op == "<=")
    return 0


def is_toolbox(file: nodes.File) -> bool:
    """A script that only defines functions. Its callers import them."""

    def is_idle(node: nodes.Statement) -> bool:
        marker = isinstance(node, nodes.ExpressionStatement) and isinstance(node.value, nodes.Number)
        return marker or isinstance(node, nodes.Function | nodes.Comment | nodes.Blank)

    return file.is_script and all(map(is_idle, file.body))


def _is_block(node: nodes.Node, name: str) -> bool:
    return isinstance(getattr(node, name, None), tuple)
