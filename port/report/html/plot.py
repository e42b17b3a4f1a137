"""A chart's geometry, for the template to draw as SVG.

The page's style sheet colours it, so one drawing serves light, dark and print, and its size is bounded by its pixels.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from port.report.document import Chart, Series
from port.report.wording import number, shorten

Floats = NDArray[np.float64]

WIDTH, HEIGHT = 350, 230  # of the area inside the axes
PALETTE = 8  # the style sheet has this many lines and markers
_MAX_POINTS = 1200
_MAX_VERTICES = 1500
# Sums and differences of anything smaller stay finite.
_LARGEST = 1e300


@dataclass(frozen=True)
class Mark:
    label: str
    style: str
    index: int  # into the palette
    shape: str  # SVG's path data, or its list of points


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    pixels: int
    ticks: list[tuple[float, str]]  # each one's value and text

    def place(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low) * self.pixels


@dataclass(frozen=True)
class Layout:
    x: Axis
    y: Axis
    marks: list[Mark]
    frames: list[Mark]


def lay_out(chart: Chart) -> Layout:
    every = [*chart.series, *chart.frames]
    data = [_coordinates(series, chart.log_y) for series in every]
    across, up = np.concatenate([np.empty((2, 0)), *data], axis=1)
    x = _axis(chart.x_label, across, chart.x_range, WIDTH)
    y_range = (math.log10(chart.y_range[0]), math.log10(chart.y_range[1])) if chart.log_y and chart.y_range else None
    y = _axis(chart.y_label, up, y_range or chart.y_range, HEIGHT, chart.log_y)

    allowance = _MAX_POINTS // max(1, sum(series.style == "points" for series in every))
    used: Counter[str] = Counter()
    marks = []
    for series, (across, up) in zip(every, data, strict=True):
        pixels = np.stack([x.place(across), HEIGHT - y.place(up)]).clip(-10 * WIDTH, 10 * WIDTH)
        shape = _cloud(pixels, allowance) if series.style == "points" else _line(pixels)
        marks.append(Mark(series.label, series.style, used[series.style] % PALETTE, shape))
        used[series.style] += len(marks) <= len(chart.series)
    return Layout(x, y, marks[: len(chart.series)], marks[len(chart.series) :])


def position(value: float, span: tuple[float, float]) -> float:
    """Where a value lies along a bar, as a percentage."""
    share = (value - span[0]) / (span[1] - span[0]) if span[1] != span[0] else 0.0
    return round(100 * min(1.0, max(0.0, share)), 1)


def _coordinates(series: Series, log_y: bool) -> Floats:
    """Two rows, with NaN in both wherever a point cannot be drawn."""
    points = np.stack([np.ravel(series.x), np.ravel(series.y)]).astype(float)
    if log_y:
        with np.errstate(all="ignore"):
            points[1] = np.log10(points[1])
    points[:, ~(np.abs(points) < _LARGEST).all(axis=0)] = np.nan
    return points


def _axis(label: str, values: Floats, span: tuple[float, float] | None, pixels: int, log: bool = False) -> Axis:
    values = values[~np.isnan(values)]
    low, high = span or ((float(values.min()), float(values.max())) if values.size else (0.0, 1.0))
    if log:
        low, high = math.floor(low), max(math.ceil(high), math.floor(low) + 1)
    flat = high - low <= max(1e-4 * abs(high), 1 / _LARGEST)
    margin = (
        max(0.05 * abs(high), 1 / _LARGEST) if flat and high else 1.0 if flat else 0.0 if span else 0.03 * (high - low)
    )
    low, high = low - margin, high + margin

    rough = (high - low) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    if log or (values.size and np.ptp(values) >= 2 and (values == values.round()).all()):
        step = max(step, 1.0)
    ticks = [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(shorten(label, 40), low, high, pixels, [(tick, _tick(tick, log)) for tick in ticks])


def _tick(value: float, log: bool) -> str:
    text = (f"1e{value:.0f}" if value else "1") if log else number(value)
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def _cloud(pixels: Floats, allowance: int) -> str:
    x, y = pixels[:, ~np.isnan(pixels[0])].round()
    points = np.unique(x + 1j * y)  # one marker a pixel
    return " ".join(
        f"{at.real:.0f},{at.imag:.0f}" for at in points[:: math.ceil(len(points) / allowance) or 1].tolist()
    )


def _line(pixels: Floats) -> str:
    drawn = ~np.isnan(pixels[0])
    strokes = np.cumsum(~drawn)[drawn]  # a NaN lifts the pen
    x, y = pixels[:, drawn].round(1)
    if not x.size:
        return ""
    # Of each run of points within one column of pixels, the ends and the extremes draw the same as all of them.
    starts = np.flatnonzero(np.r_[True, (np.diff(x // 2) != 0) | (np.diff(strokes) != 0)])
    runs = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(x)))
    by_height, ends = np.lexsort((y, runs)), np.r_[starts[1:], len(x)] - 1
    kept = np.unique(np.concatenate([starts, ends, by_height[starts], by_height[ends]]))
    kept = kept[:: math.ceil(len(kept) / _MAX_VERTICES)]
    # "h0" gives a stroke of one point a length, so that its round cap shows.
    lifted = np.diff(strokes[kept], prepend=-1) != 0
    return "".join(
        f"M{across:g} {up:g}h0" if lift else f"L{across:g} {up:g}"
        for across, up, lift in zip(x[kept].tolist(), y[kept].tolist(), lifted.tolist(), strict=True)
    )
