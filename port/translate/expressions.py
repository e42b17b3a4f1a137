"""The walk over an expression. It finds each value's kind and writes its code in one go."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from port.syntax import nodes
from port.translate import building, indexing, operators, rounding
from port.translate.assumptions import confirm
from port.translate.calls import EVERY, call, call_handle, handle, handle_to
from port.translate.code import Binds, Py, UnsupportedError, apply, literal
from port.translate.describe import describe
from port.translate.indexing import Subscript
from port.translate.kinds import ANY, CELL, COUNT, NOTHING, NUMBER, ROW, Class, Form, Kind
from port.translate.names import python_name
from port.translate.scope import ELSEWHERE, Scope, Variable, copied
from port.translate.sizes import extent, numel
from port.translate.stores import settled
from port.translate.usage import SELECTIONS, bare, names_in, unwind, within

# A range of literals that is no longer than this is written as a list, whose bounds NumPy checks.
_LONGEST_LIST = 4


def expression(scope: Scope, node: nodes.Expression, nargout: int = 1) -> Py:
    """One value, or a tuple if `nargout` asks for more."""
    value = listed(scope, node, nargout, wanted=nargout > 1)
    return Py(f"rt.only({value.code})", shares=value.shares) if value.spread and nargout <= 1 else value


def listed(scope: Scope, node: nodes.Expression, nargout: int = 1, wanted: bool = True) -> Py:
    """An argument or an element, which may stand for any number of values."""
    try:
        value = _translate(scope, node, nargout, wanted)
        if value.kind == NOTHING and nargout > 0:
            raise UnsupportedError("this call gives no value")
    except UnsupportedError as error:
        return scope.unsupported(str(error), node).but(outputs=(ANY,) * nargout if nargout > 1 else ())
    return value


def _translate(scope: Scope, node: nodes.Expression, nargout: int, wants_list: bool) -> Py:
    match node:
        case nodes.Number():
            return _number(node)
        case nodes.String(text, quote):
            return literal(text).but(escapes=quote == '"')
        case nodes.Colon():
            return literal(":")
        case nodes.End() if scope.end:
            return scope.end()
        case nodes.Name(name):
            return scope.read(name) if name in scope.variables else call(scope, name, (), nargout)
        case nodes.Paren(inner):
            return _translate(scope, inner, nargout, wants_list)
        case nodes.Unary("-" | "+" | "!" as op, operand):
            return operators.unary(op, _operand(scope, operand))
        case nodes.Postfix("'" | ".'" as op, operand):
            return operators.transpose(expression(scope, operand), conjugate=op == "'")
        case nodes.Binary("&&" | "||"):
            return condition(scope, node, in_test=False)
        case nodes.Binary():
            return _binary(scope, node)
        case nodes.Range():
            return building.range_row(bounds_of(scope, node))
        case nodes.Matrix(rows):
            return building.matrix([arguments(scope, row) for row in rows])
        case nodes.Cell(rows):
            return building.cell_array([arguments(scope, row) for row in rows])
        case nodes.FunctionHandle(name):
            return handle(scope, name)
        case nodes.Lambda():
            parameters, body, kind = anonymous(scope, node)
            value = Py(f"lambda {parameters}: {body}", kind, Binds.LAMBDA)
            return (
                apply("rt.described", value, literal(describe(node)), kind=kind)
                if scope.library.describes_handles
                else value
            )
        case nodes.Index(nodes.Name(name), args) if name not in scope.variables:
            return call(scope, name, arguments(scope, args), nargout)
        case nodes.Index() | nodes.CellIndex() | nodes.Field() | nodes.DynamicField():
            return _selection(scope, node, nargout, wants_list)
        case nodes.AssignExpression([nodes.Name(name)], "=", inner) if name not in scope.places:
            value = settled(scope, name, expression(scope, inner))
            scope.define(name, value.kind, value.shares)
            return scope.read(name).but(code=f"({python_name(name)} := {value})")
    raise UnsupportedError(
        "`end` outside an index"
        if isinstance(node, nodes.End)
        else "an assignment inside an expression is not supported"
    )


def _number(node: nodes.Number) -> Py:
    value = node.value
    if isinstance(value, complex):
        return Py(repr(value), NUMBER.but(real=False))
    if node.text.lower().startswith(("0x", "0b")):
        raise UnsupportedError("hexadecimal and binary numbers, whose class is an integer, are not supported")
    number = literal(int(value) if node.text.isdigit() and value < 2**53 else value)
    spelled = isinstance(number.constant, float) and re.fullmatch(r"\d+(\.\d+)?[eE][+-]?\d{1,2}|\d+\.\d+", node.text)
    return number.but(code=node.text) if spelled else number


def _binary(scope: Scope, node: nodes.Binary) -> Py:
    if node.op == "*" and scope.library.faithful:
        return _faithful_product(scope, node)
    left, right = _operand(scope, node.left), _operand(scope, node.right)
    result = operators.binary(node.op, left, right)
    if node.op == "*" and result.kind.is_array and result.code.endswith(f" @ {right.within(Binds.UNARY)}"):
        scope.equate(left.kind.cols, right.kind.rows)
    elementwise = node.op == ".^" or (node.op == "^" and result.kind.is_scalar)
    return rounding.power(result, left, right) if elementwise and scope.library.faithful else result


def _faithful_product(scope: Scope, node: nodes.Binary) -> Py:
    sides = [bare(node.left), bare(node.right)]
    flipped = next(
        (place for place, side in enumerate(sides) if isinstance(side, nodes.Postfix) and side.op == "'"), None
    )
    values = [
        expression(scope, side.operand)
        if place == flipped and isinstance(side, nodes.Postfix)
        else _operand(scope, side)
        for place, side in enumerate(sides)
    ]
    left, right = (
        operators.transpose(value, True) if place == flipped else value for place, value in enumerate(values)
    )
    return rounding.matrix_product(operators.binary("*", left, right), values[0], values[1], flipped)


def _operand(scope: Scope, node: nodes.Expression) -> Py:
    """The author's brackets stay where they help a reader, as in `(1 / m) * x`."""
    value = expression(scope, node)
    grouped = isinstance(node, nodes.Paren) and node.line and value.binds is Binds.PRODUCT
    return value.but(binds=Binds.LAMBDA) if grouped else value


def arguments(scope: Scope, items: Sequence[nodes.Expression]) -> list[Py]:
    return [listed(scope, item) for item in items]


def bounds_of(scope: Scope, node: nodes.Range) -> list[Py]:
    return [confirm(expression(scope, part)) for part in (node.start, node.step, node.stop) if part]


def condition(scope: Scope, node: nodes.Expression, in_test: bool = True) -> Py:
    """A bool. In the test of an `if` or a `while`, Octave's `|` and `&` stop early too, after a scalar."""
    match bare(node):
        case nodes.Binary("&&" | "||" as op, left, right):
            first = condition(scope, left, False)
            word = "and" if op == "&&" else "or"
            # What is never evaluated may well name variables that do not exist.
            if first.constant is not None and bool(first.constant) != (word == "and"):
                return first
            return operators.either(word, first, condition(scope, right, False))
        case nodes.Binary("&" | "|" as op, left, right) if in_test:
            if expression(scope, left).kind.is_scalar:
                return operators.either("and" if op == "&" else "or", condition(scope, left), condition(scope, right))
    return operators.truth(confirm(expression(scope, node)))


def _selection(scope: Scope, node: SELECTIONS, nargout: int, wants_list: bool) -> Py:
    target = expression(scope, node.target)
    if isinstance(node, nodes.Field | nodes.DynamicField):
        return indexing.field(target, field_name(scope, node), wants_list)
    if (target.kind.expected or target.kind).cls is Class.HANDLE or (nargout > 1 and isinstance(node, nodes.Index)):
        return call_handle(target, arguments(scope, node.args), nargout)
    if (target.kind.expected or ANY).is_numeric:
        target = confirm(target)
    root = unwind(node)[0]
    measured = target
    if any(map(_has_end, node.args)) and not (isinstance(root, nodes.Name) and root.id in scope.variables):
        # The target is computed, perhaps at random, so `end` must look at the very same value.
        name = f"value_{node.column}"
        measured, target = (
            target.but(code=name, binds=Binds.ATOM),
            target.but(code=f"({name} := {target})", binds=Binds.ATOM),
        )
    found = subscripts(scope, measured, node.args)
    result = indexing.select(target, found) if isinstance(node, nodes.Index) else indexing.content(target, found)
    # A value of unknown kind may be a handle, and give back one of its arguments.
    if target.kind.cls is None:
        return result.but(shares=result.shares.union([ELSEWHERE], *(part.value.shares for part in found)))
    return result


def _has_end(node: nodes.Node) -> bool:
    return any(isinstance(inner, nodes.End) for inner in within([node]))


def field_name(scope: Scope, node: nodes.Field | nodes.DynamicField) -> Py:
    return literal(node.name) if isinstance(node, nodes.Field) else expression(scope, node.name)


def _end(target: Py, position: int, count: int, is_set: bool) -> Py:
    if count == 1 and (target.kind.cls or is_set):
        return numel(target)
    if count == 2 and target.kind.form is Form.ARRAY:
        return extent(target, position)
    return apply("rt.end", target, str(position + 1), str(count), kind=COUNT)


def subscripts(scope: Scope, target: Py, args: Sequence[nodes.Expression], is_set: bool = True) -> list[Subscript]:
    outer, found = scope.end, []
    for position, arg in enumerate(args):
        scope.end = partial(_end, target, position, len(args), is_set)
        found.append(replace(_subscript(scope, bare(arg), target.kind), end=scope.end().code))
    scope.end = outer
    return found


def _subscript(scope: Scope, node: nodes.Expression, target: Kind) -> Subscript:
    if isinstance(node, nodes.Range):
        bounds = bounds_of(scope, node)
        row = building.range_row(bounds)
        # What may turn out to be a handle must get the range as it is, fractions and all.
        if all(bound.kind.whole or (target.cls and bound.kind.is_numeric) for bound in bounds[:-1]):
            span = apply("rt.span", *bounds, kind=ROW.but(cols=row.kind.cols, filled=True))
            ends = [bound.constant for bound in bounds if type(bound.constant) is int and bound.constant >= 1]
            short = len(ends) == len(bounds) == 2 and 0 <= ends[1] - ends[0] < _LONGEST_LIST
            return Subscript(span, tuple(bounds), tuple(range(ends[0], ends[1] + 1)) if short else ())
        return Subscript(row)
    value = confirm(listed(scope, node))
    if isinstance(node, nodes.Matrix) and value.kind.is_vector:
        items = [
            item.text for row in node.rows for item in row if isinstance(item, nodes.Number) and item.text.isdigit()
        ]
        if len(items) == value.kind.length and value.kind.low >= 1:
            return Subscript(value, items=tuple(map(int, items)))
    return Subscript(value)


def anonymous(scope: Scope, node: nodes.Lambda) -> tuple[str, Py, Kind]:
    """An anonymous function's parameters, its body and its kind."""
    own = [parameter.name for parameter in node.parameters]
    captured = sorted((names_in(node.body) & scope.variables.keys()) - set(own))
    inner = replace(scope, variables={name: scope.variables[name] for name in captured}, end=None, places={})
    inner.from_zero = scope.from_zero - set(own)
    inner.variables |= dict.fromkeys(own, Variable(ANY))
    parameters = [f"_{place}" if name == "~" else python_name(name) for place, name in enumerate(own, 1)]
    if own[-1:] == ["varargin"]:
        parameters[-1] = "*varargin"
        inner.variables["varargin"] = Variable(CELL)
        inner.places["varargin"] = "rt.cell_array(list(varargin))"
    body = expression(inner, node.body, EVERY)
    body = body.but(code="None") if body.code in ("", "pass") else body
    # Octave captures values, and Python variables. So those that may change are bound as defaults.
    bound = [
        f"{python_name(name)}={copied(scope.read(name)) if scope.stored_later([name]) else scope.code(name)}"
        for name in captured
        if scope.usage.assigned_later(name, scope.statement) or name in scope.places
    ]
    kind = handle_to(body.outputs or [body.kind])
    if "nargout=nargout)" in body.code:
        bound.append(f"nargout={len(body.outputs) or 1}")
    elif body.kind != NOTHING:
        kind = kind.but(equals=len(body.outputs) or 1)
    if bound and own[-1:] != ["varargin"]:
        parameters.append("*")
    return ", ".join(parameters + bound), body, kind
