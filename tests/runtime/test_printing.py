"""`sprintf` and the display of values, on generated input, against live Octave."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import port.runtime as rt
from port.values import cell

SPECIAL = st.sampled_from([np.nan, np.inf, -np.inf, 0.0])
SCALED = st.builds(lambda digits, power: digits * 10.0**power, st.floats(-10, 10, width=32), st.integers(-6, 8))
WHOLE = st.builds(lambda digits, power: float(digits * 10**power), st.integers(-99, 99), st.integers(0, 16))
NUMBERS = SCALED | WHOLE | st.integers(-300, 300).map(float) | SPECIAL
WORDS = st.text("abc XYZ019", max_size=6)
# Each example is a batch for one call to Octave, and a failure names its item, so nothing is shrunk.
BATCHES = settings(max_examples=12, phases=[Phase.generate])


def batch(strategy):
    return st.lists(strategy, min_size=40, max_size=40)


def in_octave(octave, code, items):
    """What `code` prints for each item, which it finds in `x`."""
    script = f"for k = 1:numel(items), x = items{{k}}; out{{k}} = evalc('{code}'); end, format"
    found = octave.eval(script, {"items": cell(items)})
    return list(found.variables["out"].flat)


@st.composite
def conversions(draw):
    letter = draw(st.sampled_from("ddiuxXofffeEgGssc"))
    flags = draw(st.sampled_from(["", "", "-", "+", "0", " ", "-+"]))
    width = draw(st.sampled_from(["", "", "3", "12"]))
    precision = draw(st.sampled_from(["", "", ".0", ".2", ".10"]))
    return f"%{flags}{width}{precision}{letter}"


TEMPLATES = st.lists(conversions() | st.sampled_from([" ", ", ", "%%", r"\n", "x="]), min_size=1, max_size=5).map(
    "".join
)
# Octave prints bytes, so a number that stands for a character stays within ASCII.
PRINTABLE = NUMBERS.map(lambda n: 32 + n % 95 if n.is_integer() else n)


@st.composite
def printf_calls(draw):
    template = draw(TEMPLATES)
    numbers = PRINTABLE if "c" in template or "s" in template else NUMBERS
    values = st.one_of(
        numbers, WORDS, arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=3), elements=numbers)
    )
    return [template, *draw(st.lists(values, max_size=4))]


@BATCHES
@given(batch(printf_calls()))
def test_sprintf(octave, calls):
    expected = in_octave(octave, "puts(sprintf(do_string_escapes(x{1}), x{2:end}));", [cell(call) for call in calls])
    for call, text in zip(calls, expected, strict=True):
        assert rt.sprintf(*call) == text, call


def random_matrix(rng):
    """Values of a few neighbouring magnitudes, since those decide the layout."""
    shape = [(1, 1), (1, 3), (3, 1), (3, 4), (2, 25), (2, 3, 2)][rng.integers(6)]
    values = rng.uniform(-rng.integers(2), 1, shape) * 10.0 ** (
        rng.integers(-4, 9) + rng.integers(0, rng.integers(1, 4), shape)
    )
    # Octave 7 alone takes the odd numbers from 2^23 to 2^24 for fractions.
    values[(rng.random(shape) < 0.1) | ((abs(values) >= 2**23 - 2) & (abs(values) <= 2**24))] = 0
    values = np.round(values) if rng.random() < 0.4 else values
    match rng.integers(10):
        case 0:
            return values > 1
        case 1:
            return values.clip(-3e4, 3e4).astype(np.int16)
        case 2:
            return values.astype(np.float32)
        case 3:
            return values + 1j * (rng.permuted(values) + 1)
        case 4 if values.size < 5:
            # With larger or finer numbers beside them, Octave 7 and 10 lay these out differently.
            return np.where(rng.random(shape) < 0.5, rng.choice([np.nan, np.inf, -np.inf]), np.round(values) % 100)
    return values


def random_value(rng, depth=3):
    match rng.integers(8 if depth else 4):
        case 0:
            return ["", "text", np.zeros((0, 3)), cell([], (0, 0))][rng.integers(4)]
        case 4 | 5:
            return cell([random_value(rng, depth - 1) for _ in range(2)], [(1, 2), (2, 1)][rng.integers(2)])
        case 6 | 7 if depth > 1:
            return {name: random_value(rng, depth - 1) for name in ("one", "two")}
    return random_matrix(rng)


@pytest.mark.parametrize("style", ["short", "long", "short e", "long g", "compact"])
@settings(BATCHES, max_examples=2)
@given(seed=st.integers(0, 2**32 - 1))
def test_display_and_disp(octave, capsys, style, seed):
    rng = np.random.default_rng(seed)
    values = [random_value(rng) for _ in range(30)] + [random_matrix(rng) for _ in range(120)]
    expected = in_octave(octave, f"format {style}; x, disp(x)", values)
    rt.set_format(*style.split())
    try:
        for value, text in zip(values, expected, strict=True):
            rt.display("x", value)
            rt.disp(value)
            assert capsys.readouterr().out == text, value
    finally:
        rt.set_format()


@BATCHES
@given(
    batch(st.tuples(st.integers(-200, 200), st.sampled_from([1, -1, 0.5, -0.25, 12.5, 0.01, 1000]), st.integers(2, 20)))
)
def test_ranges(octave, ranges):
    bounds = [np.array([[first, step, first + step * count]], dtype=float) for first, step, count in ranges]
    for three, text in zip(bounds, in_octave(octave, "disp(x(1):x(2):x(3))", bounds), strict=True):
        assert rt.disp_text(rt.colon(*three.flat), is_range=True) == text


@BATCHES
@given(batch(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=3), elements=NUMBERS)))
def test_numbers_as_text(octave, values):
    expected = in_octave(octave, "disp(num2str(x)), disp(int2str(x)), disp(mat2str(x))", values)
    for value, text in zip(values, expected, strict=True):
        assert "".join(rt.disp_text(convert(value)) for convert in (rt.num2str, rt.int2str, rt.mat2str)) == text, value


def test_a_matrix_with_nan_is_laid_out_by_its_finite_values():
    assert rt.disp_text(np.array([[100.5, np.nan]])) == "   100.50      NaN\n"
