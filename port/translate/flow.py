"""Blocks and control flow. Kinds are joined where paths meet, and a loop is gone through until they settle."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from port.syntax import nodes
from port.translate import operators, statements
from port.translate.assumptions import confirm
from port.translate.building import lowest
from port.translate.code import Binds, Py, UnsupportedError, apply, infix, literal
from port.translate.expressions import bounds_of, condition, expression
from port.translate.kinds import ANY, BOOL, INTEGER, STRUCT, TEXT, Form, Kind, array, element
from port.translate.lines import Line, comment, commented, indented
from port.translate.scope import ELSEWHERE, Scope, Variable, Variables, copied, merge, widen
from port.translate.usage import assigned_in, bare, names_in, within


@dataclass
class Loop:
    breaks: list[Variables] = field(default_factory=list)
    repeats: list[Variables] = field(default_factory=list)
    until: nodes.Expression | None = None


@dataclass
class Flow:
    scope: Scope
    # Writes the `return` statement from the variables at hand.
    leave: Callable[[], str]
    # Writes a function that a script defines.
    define: Callable[[nodes.Function], list[Line]]
    # The variables of loops that were seen to go through nothing.
    emptied: Collection[str] = ()
    loops: list[Loop] = field(default_factory=list)
    # What each loop's variables settled to last time. Starting there keeps nested loops from taking exponential time.
    settled: dict[nodes.Statement, Variables] = field(default_factory=dict)
    depth: int = 0
    one_based: set[nodes.For] = field(default_factory=set)

    def block(self, block: nodes.Block) -> list[Line]:
        return [line for node in block for line in self.statement(node)]

    def statement(self, node: nodes.Statement) -> list[Line]:
        self.scope.statement = node
        self.scope.unconditional = not self.depth and isinstance(node, nodes.Assign) and not _stops_early(node)
        self.depth += 1
        try:
            lines = self._dispatch(node)
        except Exception as error:
            # A fault in one rule must not cost the user the rest of the folder.
            reason = str(error) if isinstance(error, UnsupportedError) else f"the translator failed with {error!r}"
            self.scope.end = None
            names = sorted(assigned_in([node]))
            for name in names:
                self.scope.define(name, ANY)
            lines = self._lines(
                node, " = ".join([*map(self.scope.code, names), self.scope.unsupported(reason, node).code])
            )
        self.depth -= 1
        return lines if isinstance(node, nodes.If) else commented(lines, node.comments)

    def _lines(self, node: nodes.Node, *codes: str) -> list[Line]:
        parts = [part for code in codes for part in code.split("\n")]
        return [Line(part.lstrip(), node.line, depth=int(part.startswith(" "))) for part in parts]

    def _dispatch(self, node: nodes.Statement) -> list[Line]:
        scope = self.scope
        match node:
            case nodes.Comment(text):
                return [Line(comment=comment(part)) for part in text.split("\n")]
            case nodes.Assign():
                return self._lines(node, *statements.assign(scope, node))
            case nodes.ExpressionStatement():
                codes = statements.evaluate(scope, node)
                if codes and codes[-1].startswith(("raise ", "rt.error(")):
                    scope.reachable = scope.reachable and not _always_raises(node)
                return self._lines(node, *codes)
            case nodes.Declare():
                return self._lines(node, *statements.declare(scope, node))
            case nodes.If(clauses):
                return self._branches(node, clauses, lambda test: condition(scope, test))
            case nodes.Switch():
                return self._switch(node)
            case nodes.For():
                return self._emptying(node) + self._for(node)
            case nodes.While(test, body):
                return self._loop(node, body, lambda: self._lines(node, f"while {condition(scope, test)}:"))
            case nodes.DoUntil(body, test):
                return self._loop(node, body, lambda: self._lines(node, "while True:"), until=test)
            case nodes.Break() | nodes.Continue() if self.loops:
                return self._jump(node)
            case nodes.Return() | nodes.Break() | nodes.Continue():
                lines = self._lines(node, self.leave())
                scope.reachable = False
                return lines
            case nodes.Try():
                return self._try(node)
            case nodes.UnwindProtect():
                return self._protect(node)
            case nodes.Function():
                return self.define(node)
        return [Line()]

    def _path(self) -> list[Variables]:
        """The variables as they are now, unless control never gets here."""
        return [dict(self.scope.variables)] if self.scope.reachable else []

    def _branches(
        self, node: nodes.Statement, clauses: tuple[nodes.Clause, ...], test_of: Callable[[nodes.Expression], Py]
    ) -> list[Line]:
        scope, lines, exits = self.scope, list[Line](), list[Variables]()
        reachable, falls_through = scope.reachable, True
        for clause in clauses:
            scope.statement, scope.reachable = node, reachable
            test = test_of(clause.test) if clause.test else literal(True)
            decided = test.constant is not None and (not clause.test or _is_about_existence(clause.test))
            if decided and not test.constant:
                continue
            before = dict(scope.variables)
            body = self.block(clause.body)
            exits += self._path()
            scope.variables = before
            if decided and not lines:
                lines = commented([], clause.comments) + body
            elif not decided or any(line.code or line.comment for line in body):
                header = "else:" if decided else f"{'elif' if lines else 'if'} {test}:"
                lines += commented(self._lines(clause, header), clause.comments) + indented(body)
            if decided:
                falls_through = False
                break
        scope.reachable = reachable
        scope.resume(exits + (self._path() if falls_through else []), node)
        return lines

    def _switch(self, node: nodes.Switch) -> list[Line]:
        scope = self.scope
        subject = confirm(expression(scope, node.subject))
        lines = [] if subject.is_simple else self._lines(node, f"choice_{node.line} = {subject}")
        subject = subject if subject.is_simple else Py(f"choice_{node.line}", subject.kind)

        def matches(test: nodes.Expression) -> Py:
            several = isinstance(test, nodes.Cell)
            labels = (
                [expression(scope, item) for row in test.rows for item in row]
                if isinstance(test, nodes.Cell)
                else [expression(scope, test)]
            )
            kinds = [subject.kind, *(label.kind for label in labels)]
            if labels and (all(kind.is_text for kind in kinds) or all(kind.is_scalar for kind in kinds)):
                right = Py(f"[{', '.join(map(str, labels))}]") if several else labels[0]
                return infix(subject, "in" if several else "==", right, Binds.COMPARISON, BOOL)
            return apply("rt.matches", subject, expression(scope, test), kind=BOOL)

        return lines + self._branches(
            node, tuple(sorted(node.clauses, key=lambda clause: clause.test is None)), matches
        )

    def _emptying(self, node: nodes.For) -> list[Line]:
        match node.target, bare(node.values):
            case nodes.Name(name), nodes.Range() if name in self.emptied and name not in names_in(node.values):
                self.scope.define(name, array(1, 0))
                code = f"{self.scope.code(name)} = np.zeros((1, 0))"
                return commented(self._lines(node, code), (" as Octave leaves it if the loop never runs",))
        return []

    def _for(self, node: nodes.For) -> list[Line]:
        scope = self.scope
        match node.target:
            case nodes.Matrix([[nodes.Name(value), nodes.Name(key)]]):
                names = {key: TEXT, value: ANY}
                code = f"rt.copy({expression(scope, node.values)}).items()"
            case nodes.Name(name) if name not in scope.places:
                code, kind = self._sequence(node, name)
                names = {name: kind}
            case _:
                raise UnsupportedError("a loop's variable must be a plain name")

        def header() -> list[Line]:
            for name, kind in names.items():
                scope.define(name, kind, [] if kind.is_scalar else [ELSEWHERE])
            return self._lines(node, f"for {', '.join(map(scope.code, names))} in {code}:")

        name = next(iter(names))
        match bare(node.values):
            case nodes.Range(_, None, stop) if code.startswith("range(1, ") and self._may_count_from_zero(node, name):
                before, reachable, one_based = dict(scope.variables), scope.reachable, code
                code = f"range({confirm(expression(scope, stop))})"
                scope.from_zero.add(name)
                lines = self._loop(node, node.body, header)
                scope.from_zero.discard(name)
                # It reads better only if no `i + 1` is left, which is so when the variable is just a subscript.
                if not any(re.search(rf"\b{scope.code(name)} \+ 1\b", line.code) for line in lines[1:]):
                    return lines
                scope.variables, scope.reachable, code = before, reachable, one_based
                self.one_based.add(node)
        return self._loop(node, node.body, header)

    def _may_count_from_zero(self, node: nodes.For, name: str) -> bool:
        """A script's variables outlive it, so they keep Octave's values."""
        return bool(self.scope.function) and name in self.scope.usage.counters and node not in self.one_based

    def _sequence(self, node: nodes.For, name: str) -> tuple[str, Kind]:
        """What a `for` goes through, and the kind of each item."""
        scope, source = self.scope, bare(node.values)
        if isinstance(source, nodes.Range):
            bounds = bounds_of(scope, source)
            first, *steps, last = bounds
            if all(bound.kind.whole for bound in bounds[:-1]):
                step = steps[0].constant if steps else 1
                top = first.kind if isinstance(step, int) and step < 0 else last.kind if step else ANY
                kind = INTEGER.but(low=lowest(bounds), high=top.equals if top.high is None else top.high)
                if not (last.kind.whole and isinstance(step, int) and step):
                    return apply("rt.span", *bounds).code, kind
                stop = operators.shifted(last, 1 if step > 0 else -1)
                return apply("range", *([] if first.constant == 0 and not steps else [first]), stop, *steps).code, kind
        values = confirm(expression(scope, node.values))
        if values.shares and scope.stored_later([name, *values.shares]):
            values = copied(values)
        if values.kind.is_row:
            return f"{values.atom}.flat", element(values.kind)
        if values.kind.is_text:
            return values.code, TEXT.but(cols=1)
        column = array(None, 1, of=values.kind).but(form=Form.FLAT) if values.kind.is_numeric else ANY
        return f"rt.each_column({values})", column

    def _loop(
        self,
        node: nodes.Statement,
        body: nodes.Block,
        header: Callable[[], list[Line]],
        until: nodes.Expression | None = None,
    ) -> list[Line]:
        scope = self.scope
        reachable, was_in_loop = scope.reachable, scope.in_loop
        head = dict(scope.variables)
        if earlier := self.settled.get(node):
            changing = {name: earlier[name] for name in assigned_in([node]) & earlier.keys()}
            head = widen(changing, merge([head, head | changing]))
        while True:
            scope.variables, scope.reachable, scope.in_loop, scope.statement = dict(head), reachable, True, node
            scope.name_sizes(list(head), node)
            skipped = self._path()
            lines = header()
            skipped = skipped if isinstance(node, nodes.For) else [] if lines[0].code == "while True:" else self._path()
            self.loops.append(loop := Loop(until=until))
            try:
                lines += indented(self.block(body) + self._until(node, loop))
            finally:
                self.loops.pop()
            after = widen(head, merge([head, *loop.repeats, *self._path()]))
            if after == head:
                break
            head = after
        self.settled[node] = head
        scope.in_loop = was_in_loop
        scope.resume(skipped + loop.breaks, node)
        return lines

    def _until(self, node: nodes.Node, loop: Loop) -> list[Line]:
        if loop.until is None:
            return []
        test = condition(self.scope, loop.until)
        loop.breaks += self._path()
        return self._lines(loop.until if loop.until.line else node, f"if {test}:\n break")

    def _jump(self, node: nodes.Break | nodes.Continue) -> list[Line]:
        loop, leaves = self.loops[-1], isinstance(node, nodes.Break)
        lines = [] if leaves else self._until(node, loop)
        (loop.breaks if leaves else loop.repeats).extend(self._path())
        self.scope.reachable = False
        return lines + self._lines(node, "break" if leaves else "continue")

    def _interrupted(self, before: Variables, body: nodes.Block) -> Variables:
        """The variables after a block that may have stopped anywhere."""
        unknown = {
            name: Variable(ANY, name in before and before[name].certain, frozenset([ELSEWHERE]))
            for name in assigned_in(body)
        }
        return before | unknown

    def _try(self, node: nodes.Try) -> list[Line]:
        scope = self.scope
        before, reachable = dict(scope.variables), scope.reachable
        lines = self._lines(node, "try:") + indented(self.block(node.body))
        exits = self._path()
        scope.variables, scope.reachable, scope.statement = self._interrupted(before, node.body), reachable, node
        caught = []
        if node.error_name in scope.usage.mentioned and node.error_name:
            scope.define(node.error_name, STRUCT.but(members=(("message", TEXT), ("identifier", TEXT))))
            caught = self._lines(node, f"{scope.code(node.error_name)} = rt.caught(exception)")
        lines += self._lines(node, "except rt.ERRORS as exception:" if caught else "except rt.ERRORS:")
        lines += indented(caught + self.block(node.handler))
        scope.resume(exits + self._path(), node)
        return lines

    def _protect(self, node: nodes.UnwindProtect) -> list[Line]:
        scope = self.scope
        leaves = any(isinstance(inner, nodes.Return | nodes.Break | nodes.Continue) for inner in within(node.body))
        if leaves and assigned_in(node.cleanup):
            raise UnsupportedError("leaving an unwind_protect block whose cleanup assigns variables is not supported")
        before, reachable = dict(scope.variables), scope.reachable
        lines = self._lines(node, "try:") + indented(self.block(node.body))
        after, finishes = scope.variables, scope.reachable
        scope.variables, scope.reachable = self._interrupted(before, node.body), reachable
        lines += self._lines(node, "finally:") + indented(self.block(node.cleanup))
        scope.variables = after | {
            name: scope.variables[name] for name in assigned_in(node.cleanup) & scope.variables.keys()
        }
        scope.reachable = scope.reachable and finishes
        return lines


def _stops_early(node: nodes.Assign) -> bool:
    parts = within([node])
    return any(isinstance(part, nodes.Lambda) or getattr(part, "op", "") in ("&&", "||") for part in parts)


def _always_raises(node: nodes.ExpressionStatement) -> bool:
    """`error` does nothing if its message is empty."""
    match node.value:
        case nodes.Index(_, [nodes.String(text), *_]):
            return bool(text) and text != "%s"
    return False


def _is_about_existence(test: nodes.Expression) -> bool:
    """A branch that such a test rules out may use variables that do not exist, so it is left out."""
    return "exist" in names_in(test)
