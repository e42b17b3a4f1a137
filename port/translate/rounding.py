"""For a file that must round as Octave does: the same values and kinds, from the helpers in port.runtime.rounding."""

import re
from collections.abc import Sequence

from port.translate.assumptions import confirm
from port.translate.code import Py, apply
from port.translate.kinds import Form


def matrix_product(plain: Py, left: Py, right: Py, flipped: int | None) -> Py:
    """`flipped` is the side that is written with a transpose, which Octave leaves to BLAS. It comes without it."""
    left, right = confirm(left), confirm(right)
    if left.kind.is_scalar or right.kind.is_scalar:
        return plain
    code = f"rt.{'product' if flipped is None else 'product_t' if flipped else 't_product'}({left}, {right})"
    return Py(f"{code}[0, 0]" if plain.kind.is_scalar else code, plain.kind)


def power(plain: Py, base: Py, exponent: Py) -> Py:
    if exponent.constant == 2 or plain.kind.whole:
        return plain
    return apply("rt.c_power", confirm(base), confirm(exponent), kind=plain.kind.but(numpy=False))


def builtin(plain: Py, name: str, args: Sequence[Py]) -> Py:
    kind = plain.kind
    if any(arg.spread or arg.kind.is_text or arg.kind.is_logical for arg in args) or plain.outputs:
        return plain
    if name in ("exp", "log") and len(args) == 1:
        return apply(f"rt.c_{name}", *args, kind=kind.but(numpy=kind.numpy and name == "exp" and kind.real))
    if name == "norm" and (len(args) == 1 or (len(args) == 2 and args[1].constant == 2)):
        return apply("rt.ordered_norm", args[0], kind=kind.but(numpy=False))
    if (name in ("sum", "sumsq", "mean") and len(args) in (1, 2)) or (name == "std" and len(args) == 1):
        if args[0].code.startswith("rt.ordered_") and kind.is_scalar:
            args = [args[0].but(code=re.sub(r", keepdims=True\)$", ")", args[0].code))]
        options = ["keepdims=True"] * (kind.form is Form.ARRAY)
        return apply(
            f"rt.ordered_{name}",
            *(args[:1] if kind.is_scalar else args),
            *options,
            kind=kind.but(numpy=kind.is_scalar and kind.real),
        )
    return plain
