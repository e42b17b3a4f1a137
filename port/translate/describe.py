"""The text of an anonymous function, as `func2str` gives it and a statement with no semicolon prints it."""

from collections.abc import Iterable

from port.syntax import nodes, walk
from port.translate.usage import bare, names_in, unwind

_ESCAPES = str.maketrans({"\n": r"\n", "\t": r"\t", "\r": r"\r", "\\": "\\\\", '"': r"\""})


def shows_handles(file: nodes.File) -> bool:
    """True if the file prints an anonymous function, or a variable to which it gives one."""
    holders: set[str] = set()
    shown: list[nodes.Expression] = []
    for node in walk(file):
        match node:
            case nodes.Assign(targets, _, value):
                roots = [root for root, _ in map(unwind, targets)]
                holders.update(*(names_in(root) for root in roots if _holds(value, holders)))
                shown += roots * node.prints
            case nodes.ExpressionStatement(value) if node.prints:
                shown.append(value)
            case nodes.Index(nodes.Name("disp" | "display"), args):
                shown += args
    return any(_holds(value, holders) for value in shown)


def _holds(value: nodes.Expression, holders: set[str]) -> bool:
    match bare(value):
        case nodes.Name(name):
            return name in holders
        case nodes.Field(inner) | nodes.CellIndex(inner):
            return _holds(inner, holders)
        case nodes.Cell(rows):
            return any(_holds(item, holders) for row in rows for item in row)
        case nodes.Index(nodes.Name("struct"), args):
            return any(_holds(item, holders) for item in args)
    return isinstance(bare(value), nodes.Lambda)


def _listed(items: Iterable[nodes.Node], tight: bool = False) -> str:
    return ", ".join(describe(item, tight) for item in items)


def describe(node: nodes.Node, tight: bool = False) -> str:
    """`tight` is for the inside of brackets, where a space before `(` would start a new element."""
    gap = "" if tight else " "
    match node:
        case nodes.Number(text) | nodes.Name(text) | nodes.Parameter(text):
            return text
        case nodes.String(value, '"'):
            return f'"{value.translate(_ESCAPES)}"'
        case nodes.String(value):
            return f"'{value}'"
        case nodes.Paren(inner):
            return f"({describe(inner, tight)})"
        case nodes.Unary(op, operand):
            return op + describe(operand, tight)
        case nodes.Postfix(op, operand):
            return describe(operand, tight) + op
        case nodes.Binary(op, left, right):
            return f"{describe(left, tight)} {op} {describe(right, tight)}"
        case nodes.Range(start, step, stop):
            return ":".join(describe(part, tight) for part in (start, step, stop) if part)
        case nodes.Index(target, args):
            return f"{describe(target, tight)}{gap}({_listed(args)})"
        case nodes.CellIndex(target, args):
            return f"{describe(target, tight)}{gap}{{{_listed(args)}}}"
        case nodes.Field(target, name):
            return f"{describe(target, tight)}.{name}"
        case nodes.DynamicField(target, expression):
            return f"{describe(target, tight)}.({describe(expression)})"
        case nodes.Matrix(rows) | nodes.Cell(rows):
            inside = "; ".join(_listed(row, tight=True) for row in rows)
            return f"[{inside}]" if isinstance(node, nodes.Matrix) else f"{{{inside}}}"
        case nodes.FunctionHandle(name):
            return f"@{name}"
        case nodes.Lambda(parameters, body):
            return f"@({_listed(parameters)}) {describe(body)}"
    return ":" if isinstance(node, nodes.Colon) else "end" if isinstance(node, nodes.End) else "~"
