"""Operators: Python's own where the kinds prove them to be Octave's, and otherwise the helper of Octave's name."""

import math
import re

from port.translate.assumptions import confirm
from port.translate.code import Binds, Py, apply, infix, literal
from port.translate.kinds import ANY, BOOL, INTEGER, MATRIX, NUMERIC, Class, Form, Kind, Size, array, broadcast, element
from port.translate.table import Call, builtin

COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
ELEMENTWISE = {"+": "plus", "-": "minus", ".*": "times", "./": "rdivide", ".\\": "ldivide", ".^": "power"}
LOGICAL = {"&": "and_", "|": "or_"}
ALGEBRAIC = {"*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower"}
HELPERS = COMPARISONS | ELEMENTWISE | LOGICAL | ALGEBRAIC
_LOGICALS = Kind(Class.LOGICAL, real=True, low=0)


def binary(op: str, left: Py, right: Py) -> Py:
    left, right = confirm(left), confirm(right)
    a, b = left.kind, right.kind
    if op in COMPARISONS:
        return _compare(op, left, right)
    if op in LOGICAL:
        return _combine(op, left, right)
    if not (a.is_numeric and b.is_numeric):
        doubles = all(kind.cls in (Class.DOUBLE, Class.LOGICAL, Class.CHAR) for kind in (a, b))
        real = op not in ("^", ".^") and a.real and b.real
        return _helper(op, left, right, Kind(Class.DOUBLE, real=real) if doubles else ANY)
    scalars = {"*": a.is_scalar or b.is_scalar, "/": b.is_scalar, "\\": a.is_scalar, "^": a.is_scalar and b.is_scalar}
    if op in ALGEBRAIC and not scalars[op]:
        return _algebra(op, left, right)
    op = f".{op}" if op in ALGEBRAIC else op
    if op == ".\\":
        op, left, right = "./", right, left
    left, right = _as_numbers(left, right), _as_numbers(right, left)
    if op == ".^":
        return _power(left.number(), right.number())
    return _divide(left, right) if op == "./" else _arithmetic(op.lstrip("."), left, right)


def _helper(op: str, left: Py, right: Py, kind: Kind) -> Py:
    return apply(f"rt.{HELPERS[op]}", left, right, kind=kind)


def _as_numbers(value: Py, other: Py) -> Py:
    """A logical array needs no converting beside floats. Beside an int it would become an array of ints."""
    floats = other.kind.is_double and (other.kind.is_array or other.kind.numpy or isinstance(other.constant, float))
    if value.kind.is_logical:
        return value if value.kind.is_array and (floats or _is_int_literal(other)) else value.number()
    if _is_int_literal(value) and other.kind.is_logical and other.kind.is_array:
        return literal(float(value.code))
    return value


def _is_int_literal(value: Py) -> bool:
    return type(value.constant) is int


def _result(left: Py, right: Py, low: float = -math.inf) -> Kind:
    a, b = left.kind, right.kind
    kind = broadcast(a, b)
    low = low if kind.real and math.isfinite(low) else -math.inf
    return kind.but(numpy=kind.numpy and (a.numpy or b.numpy), low=low)


def _arithmetic(op: str, left: Py, right: Py) -> Py:
    a, b = left.kind, right.kind
    high: Size = None
    if op == "+":
        low = a.low + b.low
        high = a.high + b.high if isinstance(a.high, int) and isinstance(b.high, int) else None
    elif op == "-":
        low = a.low - b.high if isinstance(b.high, int) else -math.inf
        high = (a.high or a.equals) if b.low >= 0 else None
    else:
        low = a.low * b.low if min(a.low, b.low) >= 0 else 0 if left.is_simple and left == right else -math.inf
    kind = _result(left, right, low)
    if a.whole and b.whole:
        kind = kind.but(whole=True, high=high)
    if kind.is_scalar and op == "*":
        kind = kind.but(filled=all(side.kind.filled or side.constant for side in (left, right)))
    return infix(left, op, right, Binds.PRODUCT if op == "*" else Binds.SUM, kind)


def _divide(left: Py, right: Py) -> Py:
    a, b = left.kind, right.kind
    kind = _result(left, right, 0 if min(a.low, b.low) >= 0 else -math.inf)
    # Python's own numbers raise on division by zero, where Octave and NumPy give Inf or NaN.
    if kind.is_array or kind.numpy or right.constant or b.low > 0 or b.filled:
        return infix(left, "/", right, Binds.PRODUCT, kind)
    return apply("np.divide", left, right, kind=kind.but(numpy=True))


def _power(base: Py, exponent: Py) -> Py:
    a, b = base.kind, exponent.kind
    constant = exponent.constant if isinstance(exponent.constant, int | float) else math.nan
    even = constant % 2 == 0
    kind = _result(base, exponent, 0 if even or a.low >= 0 else -math.inf)
    if not kind.real or not (b.whole or constant % 1 == 0 or a.low >= 0):
        return _helper(".^", base, exponent, kind.but(real=False, low=-math.inf, numpy=False))
    if a.whole and constant == 2 and b.whole:
        return infix(base, "**", exponent, Binds.POWER, kind.but(whole=True))
    if _is_int_literal(base) and a.low > 0:
        base = literal(float(base.code))
    elif not (kind.is_array or kind.numpy or (constant > 0 and not a.whole)):
        return apply("np.float_power", base, exponent, kind=kind.but(numpy=True))
    return infix(base, "**", exponent, Binds.POWER, kind)


def _may_be_single(kind: Kind) -> bool:
    """A vector that a search or a reduction gave is often 1×1 by design, and then multiplies as a scalar."""
    return kind.is_vector and not kind.filled and not (isinstance(kind.length, int) and kind.length > 1)


def _algebra(op: str, left: Py, right: Py) -> Py:
    a, b = left.kind, right.kind
    real = a.real and b.real and op != "^"
    if op == "*" and a.is_array and b.is_array:
        conforms = a.cols is not None and a.cols == b.rows
        if conforms or not (_may_be_single(a) or _may_be_single(b)):
            low = 0 if min(a.low, b.low) >= 0 else -math.inf
            kind = array(a.rows, b.cols).but(real=real, low=low, filled=a.filled or b.filled)
            product = infix(left.number() if b.is_logical else left, "@", right, Binds.PRODUCT, kind)
            return Py(f"{product.atom}[0, 0]", element(kind)) if (a.rows, b.cols) == (1, 1) else product
    kind = MATRIX if a.is_array or b.is_array else NUMERIC
    if op == "\\" and a.is_array and b.is_array:
        kind = kind.but(cols=b.cols, filled=a.filled)
    return _helper(op, left, right, kind.but(real=real))


def _compare(op: str, left: Py, right: Py) -> Py:
    a, b = left.kind, right.kind
    if a.is_numeric and b.is_numeric:
        kind = broadcast(a, b, cls=Class.LOGICAL).but(numpy=False)
        if (a.real and b.real) or op in ("==", "!="):
            return _comparison(op, left, right, kind)
        return _helper(op, left, right, kind)
    if all(kind.is_text and (kind.cols == 1 or len(kind.text or "") == 1) for kind in (a, b)):
        return _comparison(op, left, right, BOOL)
    return _helper(op, left, right, _LOGICALS if a.cls and b.cls else ANY)


def _comparison(op: str, left: Py, right: Py, kind: Kind) -> Py:
    left, right = (side.number() if isinstance(side.constant, bool) else side for side in (left, right))
    other = {"==": "!=", "!=": "=="}.get(op)
    opposite = infix(left, other, right, Binds.COMPARISON, kind) if other and kind.is_scalar else None
    return infix(left, op, right, Binds.COMPARISON, kind).but(opposite=opposite)


def _combine(op: str, left: Py, right: Py) -> Py:
    a, b = left.kind, right.kind
    if a.is_logical and b.is_logical:
        kind = broadcast(a, b, cls=Class.LOGICAL).but(numpy=False)
        return infix(left, op, right, Binds.BIT_AND if op == "&" else Binds.BIT_OR, kind)
    numeric = a.is_numeric and b.is_numeric
    return _helper(op, left, right, broadcast(a, b, cls=Class.LOGICAL).but(numpy=False) if numeric else ANY)


def unary(op: str, value: Py) -> Py:
    value = confirm(value)
    kind = value.kind
    if op == "!":
        if kind.is_scalar:
            return negation(truth(value))
        if kind.is_logical and kind.is_array:
            return Py(f"~{value.within(Binds.UNARY)}", kind, Binds.UNARY)
        return apply("rt.not_", value, kind=broadcast(kind, cls=Class.LOGICAL) if kind.is_numeric else ANY)
    if not kind.is_numeric:
        return apply("rt.uminus" if op == "-" else "rt.uplus", value)
    value = value.number()
    if op == "+":
        return value
    if isinstance(value.constant, int | float):
        negated = literal(-value.constant if value.constant else -0.0)
        return negated.but(code=f"-{value.within(Binds.POWER)}") if value.constant else negated
    result = broadcast(value.kind).but(whole=value.kind.whole, numpy=value.kind.numpy)
    return Py(f"-{value.within(Binds.POWER)}", result, Binds.UNARY)


def transpose(value: Py, conjugate: bool) -> Py:
    value = confirm(value)
    kind = value.kind
    conjugate = conjugate and not kind.real and kind.cls is not Class.CELL
    if kind.is_scalar and not conjugate:
        return value
    flipped = kind.but(rows=kind.cols, cols=kind.rows, like=None)
    if kind.form is Form.ARRAY and (kind.is_numeric or kind.cls is Class.CELL):
        return Py(f"{value.atom}{'.conj()' if conjugate else ''}.T", flipped, shares=value.shares)
    code = f"rt.{'c' if conjugate else ''}transpose({value})"
    return Py(code, flipped if kind.is_numeric else ANY, shares=value.shares)


def truth(value: Py) -> Py:
    """The test that `if` makes, as a bool."""
    kind = value.kind
    if value.truth or (kind.is_scalar and kind.is_logical):
        return value.truth or value
    if isinstance(value.constant, int):
        return literal(bool(value.constant))
    if kind.whole:
        return _compare("!=", value, literal(0))
    return apply("rt.is_true", value, kind=BOOL)


def negation(test: Py) -> Py:
    """`not test`, for a bool."""
    if test.constant is not None:
        return literal(not test.constant)
    if test.opposite:
        return test.opposite.but(opposite=test.but(opposite=None))
    return Py(f"not {test.within(Binds.NOT)}", BOOL, Binds.NOT, opposite=test)


def either(op: str, left: Py, right: Py) -> Py:
    """`left and right` or `left or right`, for bools."""
    binds = Binds.AND if op == "and" else Binds.OR
    if left.constant is not None:
        return right if bool(left.constant) == (op == "and") else left
    if right.constant is not None and bool(right.constant) == (op == "and"):
        return left
    sides = (side.code if side.binds is binds else side.within(Binds.NOT) for side in (left, right))
    return Py(f" {op} ".join(sides), BOOL, binds)


def shifted(value: Py, by: int) -> Py:
    """A Python int plus a constant, with constants folded, so that `x(i + 1)` becomes `x[i]`."""
    if isinstance(value.constant, int):
        return literal(value.constant + by)
    if value.binds is Binds.SUM:
        if parts := re.fullmatch(r"(.*) ([+-]) (\d+)", value.code):
            value, by = Py(parts[1], INTEGER, Binds.SUM), by + int(parts[2] + parts[3])
        elif parts := re.fullmatch(r"(\d+) \+ (.*)", value.code):
            value, by = Py(parts[2], INTEGER, Binds.SUM), by + int(parts[1])
    return infix(value, "+" if by > 0 else "-", literal(abs(by)), Binds.SUM, INTEGER) if by else value


def _by_name(call: Call) -> Py | None:
    op = next(op for op, helper in HELPERS.items() if helper.rstrip("_") == call.name)
    return binary(op, *call.args) if len(call.args) == 2 else None


for _helper_name in HELPERS.values():
    builtin(_helper_name.rstrip("_"), helper=_helper_name, fresh=True)(_by_name)


@builtin("uminus uplus", helper=True)
def _sign(call: Call) -> Py | None:
    return unary("-" if call.name == "uminus" else "+", *call.args) if len(call.args) == 1 else None


@builtin("not", helper="not_", fresh=True)
def _not(call: Call) -> Py | None:
    return unary("!", *call.args) if len(call.args) == 1 else None


@builtin("transpose ctranspose", helper=True)
def _transpose(call: Call) -> Py | None:
    return transpose(call.args[0], call.name == "ctranspose") if len(call.args) == 1 else None


@builtin("bsxfun", helper=True, fresh=True)
def _bsxfun(call: Call) -> Py | None:
    operators = {f"rt.{helper}": op for op, helper in HELPERS.items() if op not in ALGEBRAIC}
    match call.args:
        case [function, left, right] if function.code in operators:
            return binary(operators[function.code], left, right)
        case [function, left, right] if function.code in ("rt.max", "rt.min", "rt.mod"):
            return apply(function.code, left, right)
    return None
