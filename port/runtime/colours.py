"""Colour maps, each a matrix with one colour in a row."""

import numpy as np

from port.runtime.core import Array, matrix, whole
from port.values import Value


def gray(count: Value = 256) -> Array:
    """From black to white."""
    return np.tile(matrix(np.arange(whole(count)) / max(whole(count) - 1, 1)), 3)


def hsv(count: Value = 256) -> Array:
    """Round the circle of hues."""
    hue = 6 * matrix(np.arange(whole(count)) / max(whole(count), 1))
    return (np.abs((hue + np.array([0, 4, 2])) % 6 - 3) - 1).clip(0, 1)


def colour_map(name: str, count: Value = 256) -> Array:
    """matplotlib's map of this name, such as "jet". It looks like Octave's, and its numbers are not the same."""
    from matplotlib import colormaps

    return colormaps[name](gray(count)[:, 0])[:, :3]
