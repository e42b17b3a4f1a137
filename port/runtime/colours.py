"""The colours of images, and colour maps: matrices with one colour in a row."""

import numpy as np

from port.runtime.core import Array, class_of, floats, like, matrix, whole
from port.runtime.elementwise import cast
from port.runtime.errors import NotCoveredError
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


def im2double(image: Value) -> Value:
    """Pixels from 0 to 1."""
    pixels = matrix(image)
    low, high = (np.iinfo(pixels.dtype).min, np.iinfo(pixels.dtype).max) if pixels.dtype.kind in "iu" else (0, 1)
    return like((pixels.astype(float) - low) / (high - low), image)


def rgb2gray(image: Value) -> Value:
    """The luminance of each pixel, in the image's class."""
    pixels = floats(image)
    if pixels.shape[2:] != (3,):
        raise NotCoveredError("rgb2gray of anything but rows × columns × 3")
    return cast(pixels @ [0.298936, 0.587043, 0.114021], class_of(image))
