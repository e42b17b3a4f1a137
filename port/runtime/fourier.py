"""Fourier transforms, along Octave's default axis."""

from collections.abc import Callable

import numpy as np

from port.runtime.core import Array, along, floats, is_empty, like, whole
from port.values import Value


def _real_if_symmetric(result: Array, source: Array, axes: tuple[int, ...]) -> Array:
    """Octave gives real numbers for an inverse that must be real, where rounding would leave an imaginary part."""
    mirrored = np.roll(np.flip(source, axes), 1, axes).conj()
    return result.real if result.shape == source.shape and np.allclose(source, mirrored, rtol=1e-15, atol=0) else result


def _along_one(transform: Callable[..., Array]) -> Callable[..., Value]:
    def function(x: Value, length: Value = None, dim: Value = None) -> Value:
        array, axis = along(floats(x), dim)
        result = transform(array, None if is_empty(length) else whole(length), axis)
        return like(_real_if_symmetric(result, array, (axis,)), x)

    return function


def _along_two(transform: Callable[..., Array]) -> Callable[[Value], Value]:
    return lambda x: like(_real_if_symmetric(transform(floats(x), axes=(0, 1)), floats(x), (0, 1)), x)


fft, ifft = map(_along_one, (np.fft.fft, np.fft.ifft))
fft2, ifft2 = map(_along_two, (np.fft.fft2, np.fft.ifft2))


def fftshift(x: Value) -> Value:
    return like(np.fft.fftshift(floats(x)), x)


def ifftshift(x: Value) -> Value:
    return like(np.fft.ifftshift(floats(x)), x)
