"""Parse expressions, by precedence climbing."""

from port.syntax import nodes
from port.syntax.tokens import Cursor, Token

ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "\\=", "^=", "|=", "&=", ".*=", "./=", ".\\=", ".^="}
_LEVELS = ["||", "&&", "|", "&", "== != < <= > >=", ":", "+ -", "* / \\ .* ./ .\\"]
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS) for op in ops.split()}
_PREFIXES = ("-", "+", "!", "++", "--")


def expression(cursor: Cursor) -> nodes.Expression:
    with cursor.nested():
        start = cursor.next
        left = _binary(cursor, 0)
        if cursor.next.kind not in ASSIGNMENTS:
            return left
        op = cursor.take()
        several = isinstance(left, nodes.Matrix) and len(left.rows) == 1
        targets = left.rows[0] if isinstance(left, nodes.Matrix) and several else (left,)
        if not all(map(is_target, targets)):
            raise cursor.error(op, f"what is left of {op.text!r} cannot be assigned to")
        return nodes.AssignExpression(targets, op.kind, expression(cursor), **start.position)


def is_target(node: nodes.Expression) -> bool:
    while isinstance(node, nodes.Index | nodes.CellIndex | nodes.Field | nodes.DynamicField):
        node = node.target
    return isinstance(node, nodes.Name | nodes.Ignored)


def parameters(cursor: Cursor) -> tuple[nodes.Parameter, ...]:
    cursor.expect("(")
    found: list[nodes.Parameter] = []
    while not cursor.accept(")"):
        if found:
            cursor.expect(",", "',' or ')'")
        ignored = cursor.accept("!")
        found.append(nodes.Parameter("~", **ignored.position) if ignored else parameter(cursor))
    return tuple(found)


def parameter(cursor: Cursor) -> nodes.Parameter:
    name = cursor.expect("NAME", "a name")
    return nodes.Parameter(name.text, expression(cursor) if cursor.accept("=") else None, **name.position)


def _binary(cursor: Cursor, lowest: int) -> nodes.Expression:
    start = cursor.next
    left = _unary(cursor)
    while (level := _PRECEDENCE.get(cursor.next.kind, -1)) >= lowest:
        op = cursor.take()
        with cursor.nested():
            right = _binary(cursor, level + 1)
            if op.kind != ":":
                left = nodes.Binary(op.kind, left, right, **start.position)
            elif cursor.accept(":"):
                left = nodes.Range(left, right, _binary(cursor, level + 1), **start.position)
            else:
                left = nodes.Range(left, None, right, **start.position)
    return left


def _unary(cursor: Cursor, exponent: bool = False) -> nodes.Expression:
    """An exponent takes signs and indices, but no transpose or further power: `2^-a'` is `(2^(-a))'`."""
    start = cursor.next
    if cursor.accept(*_PREFIXES):
        with cursor.nested():
            return nodes.Unary(start.kind, _unary(cursor, exponent), **start.position)
    node = _primary(cursor)
    while True:
        if cursor.accept("("):
            node = nodes.Index(node, _arguments(cursor, ")"), **start.position)
        elif cursor.accept("{"):
            node = nodes.CellIndex(node, _arguments(cursor, "}"), **start.position)
        elif token := cursor.accept("FIELD"):
            node = nodes.Field(node, token.text, **start.position)
        elif cursor.accept("."):
            cursor.expect("(", "a field name")
            node = nodes.DynamicField(node, expression(cursor), **start.position)
            cursor.expect(")")
        elif not exponent and (token := cursor.accept("'", ".'", "++", "--")):
            node = nodes.Postfix(token.kind, node, **start.position)
        elif not exponent and (token := cursor.accept("^", ".^")):
            node = nodes.Binary(token.kind, node, _unary(cursor, exponent=True), **start.position)
        else:
            return node


def _arguments(cursor: Cursor, closer: str) -> tuple[nodes.Expression, ...]:
    found: list[nodes.Expression] = []
    while not cursor.accept(closer):
        if found:
            cursor.expect(",", f"',' or {closer!r}")
        colon = cursor.accept(":")
        found.append(nodes.Colon(**colon.position) if colon else expression(cursor))
    return tuple(found)


def _primary(cursor: Cursor) -> nodes.Expression:
    if cursor.next.kind not in ("NAME", "NUMBER", "SINGLE", "DOUBLE", "END", "(", "[", "{", "@"):
        raise cursor.unexpected("a value")
    token = cursor.take()
    match token.kind:
        case "NAME":
            return nodes.Name(token.text, **token.position)
        case "NUMBER":
            return nodes.Number(token.text, **token.position)
        case "SINGLE" | "DOUBLE":
            return nodes.String(token.text, "'" if token.kind == "SINGLE" else '"', **token.position)
        case "END":
            return nodes.End(**token.position)
        case "(":
            inner = expression(cursor)
            cursor.expect(")")
            return nodes.Paren(inner, **token.position)
        case "[":
            return nodes.Matrix(_rows(cursor, "]"), **token.position)
        case "{":
            return nodes.Cell(_rows(cursor, "}"), **token.position)
    return _handle(cursor, token)


def _handle(cursor: Cursor, at: Token) -> nodes.Expression:
    if cursor.next.kind == "(":
        return nodes.Lambda(parameters(cursor), expression(cursor), **at.position)
    parts = [cursor.expect("NAME", "a function name or '('").text]
    while part := cursor.accept("FIELD"):
        parts.append(part.text)
    return nodes.FunctionHandle(".".join(parts), **at.position)


def _rows(cursor: Cursor, closer: str) -> tuple[tuple[nodes.Expression, ...], ...]:
    rows: list[list[nodes.Expression]] = [[]]
    ignored = None
    while not cursor.accept(closer):
        if cursor.accept(";"):
            rows.append([])
        elif not rows[-1] and cursor.previous.kind != "," and cursor.accept(","):
            continue
        else:
            if cursor.next.kind == "!" and cursor.peek(1).kind in (",", "]"):
                ignored = cursor.take()
                rows[-1].append(nodes.Ignored(**ignored.position))
            else:
                rows[-1].append(expression(cursor))
            if cursor.next.kind not in (";", closer):
                cursor.expect(",", f"',', ';' or {closer!r}")
    if ignored and cursor.next.kind != "=":
        raise cursor.error(ignored, f"a lone {ignored.text!r} can only stand for an output, left of '='")
    return tuple(tuple(row) for row in rows if row)
