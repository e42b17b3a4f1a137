"""The text that `func2str` gives for an anonymous function."""

from collections.abc import Iterable

from port.syntax import nodes

_ESCAPES = str.maketrans({"\n": r"\n", "\t": r"\t", "\r": r"\r", "\\": "\\\\", '"': r"\""})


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
