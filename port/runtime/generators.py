"""Random numbers. After the same seed, `rand`, `randi` and `randperm` give Octave's values; `randn` gives others.

While a case is checked, each draw is the one that Octave made.
"""

import math

import numpy as np

from port.runtime import draws
from port.runtime.core import DTYPES, Array, dimensions, floats, is_text, matrix, options_of, side, tidy, wholes
from port.runtime.errors import NotCoveredError, OctaveError
from port.values import Value

_uniform, _normal = np.random.RandomState(), np.random.RandomState()
_WORDS = 624  # in the state of the Mersenne Twister


def _control(generator: np.random.RandomState, word: Value, seed: Value = None) -> Array | None:
    """`rand("state", seed)`, or with no seed the state as a column."""
    options_of("rand", [word], "state twister seed")
    if seed is None:
        if word == "seed":
            raise NotCoveredError('asking for the "seed"')
        state = generator.get_state(legacy=False)["state"]
        return matrix(np.append(state["key"], _WORDS + 1 - state["pos"]).astype(np.uint32))
    if is_text(seed):
        generator.seed()
        return None
    key = np.floor(floats(seed).ravel(order="F") + 0.5).clip(0, 2**32 - 1).astype(np.uint32)
    if len(key) == _WORDS + 1 and 0 < key[-1] <= _WORDS:
        generator.set_state(("MT19937", key[:-1], _WORDS + 1 - int(key[-1]), 0, 0.0))
    else:
        generator.seed(key.tolist())
    return None


def _draw(name: str, args: tuple[Value, ...]) -> Value:
    generator = _uniform if name == "rand" else _normal
    dtype = DTYPES["double"]
    if args and isinstance(args[-1], str) and args[-1] in ("single", "double"):
        args, dtype = args[:-1], DTYPES[args[-1]]
    if args and isinstance(args[0], str):
        return _control(generator, *args)
    shape = dimensions(args)
    values = draws.take(name, shape)
    if values is None:
        values = getattr(generator, name)(*shape[::-1]).T
    values = values.astype(dtype, copy=False)
    return values if args else tidy(values)


def rand(*sizes: Value) -> Value:
    """Uniform on (0, 1): an array filled column by column, or with no sizes a number. `rand("state", s)` seeds it."""
    if not sizes:
        drawn = draws.take("rand", (1, 1))
        return _uniform.rand() if drawn is None else drawn.item()
    return _draw("rand", sizes)


def randn(*sizes: Value) -> Value:
    """Standard normal, with the arguments of `rand`."""
    return _draw("randn", sizes)


def rng(seed: Value, *generator: Value) -> None:
    """Seed both generators."""
    options_of("rng", generator, "twister")
    for one in (_uniform, _normal):
        _control(one, "state", 0 if is_text(seed) and seed == "default" else seed)


def randi(bounds: Value, *sizes: Value) -> Value:
    """Whole numbers from 1 to `bounds`, or between its two elements."""
    low, high = [1, *wholes(bounds)][-2:]
    if high < low:
        raise OctaveError("randi: require IMIN <= IMAX")
    shape, span = dimensions(sizes), high - low + 1
    values = draws.take("randi", shape)
    if values is None:
        # Octave uses up one spare number unless the span is a power of two.
        count = math.prod(shape)
        uniform = _uniform.rand(count + bool(span & (span - 1)))[:count]
        values = (low + np.floor(span * uniform)).reshape(shape, order="F")
    return values if sizes else int(values.item())


def randperm(n: Value, count: Value = None) -> Array:
    """The numbers from 1 to `n` in random order, or the first `count` of them, as a row."""
    n, count = side(n), side(n if count is None else count)
    if not 0 <= count <= n:
        raise OctaveError("randperm: M must be between 0 and N")
    if (values := draws.take("randperm", (1, count))) is not None:
        return values
    order = list(range(1, n + 1))
    for place, uniform in enumerate(_uniform.rand(count).tolist()):
        other = place + int(uniform * (n - place))
        order[place], order[other] = order[other], order[place]
    return np.array([order[:count]], dtype=float)
