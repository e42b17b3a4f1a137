"""Seeded random expressions and index operations, translated from one recorded call and then run on other data.

Wherever Octave gives a value, Python must give the same one or raise. Wherever Octave raises, so must Python.
"""

import os
import random
import re

import numpy as np
import pytest

from port.runtime.classes import copy
from port.translate import Observed, Sample
from port.values import cell

PROGRAMS = 120
SEEDS = range(*map(int, os.environ.get("OCTPORT_TEST_SEEDS", "0:2").split(":")))

# Each shape's forms. S is a scalar, K a whole number, C a column, R a row, M a matrix and I any subscript.
# In lower case, the braces hold an operator of that family.
FORMS = {
    "K": ["k", "j", "1", "2", "{K} + 1", "{K} - 1", "size(A, 1)", "columns({M})", "numel({C})", "length({R})", "k * j"],
    "S": [
        *["s", "t", "0", "2.5", "{K}", "true", "({S} {e} {S})", "({S} {c} {S})", "({S} * {S})", "({S} / {S})"],
        *["(-{S})", "!{S}", "({S})^2", "2^({S})", "({S} && {S})", "({S} || {S})", "({C}' * {C})", "({R} * {R}')"],
        *["c({K})", "r({K})", "A({K}, {K})", "A({K})", "c(end)", "A(end, end - 1)", "L({K}, 1)", "c({S})"],
        *["({K} / {K})", "(({S} {c} {S}) + ({S} {c} {S}))", "isempty({M})", "({S} \\ {S})", "s .^ t"],
    ],
    "C": [
        *["c", "c", "A(:, {K})", "A(:, end)", "({C} {e} {C})", "({C} {e} {S})", "({S} * {C})", "({M} * {R}')"],
        *[
            "({C} {c} {S})",
            "(-{C})",
            "ones(size(c))",
            "(1:numel(c))'",
            "c(end:-1:1)",
            "L(:, 1)",
            "{C}(:)",
            "({C} .^ 2)",
        ],
    ],
    "R": [
        *["r", "r", "A({K}, :)", "({R} {e} {R})", "({S} {e} {R})", "({R} / {S})", "({C}' * {M})", "(1:columns(A))"],
        *["!{R}", "({R} {c} {R})", "zeros(1, numel(r))", "r(1:end)", "[{S}, r(2:end)]"],
    ],
    "M": [
        *["A", "B", "L", "({M} {e} {M})", "({M} {e} {C})", "({R} {e} {M})", "({C} * {R})", "({M} * {S})", "(-{M})"],
        *["({M} {c} {M})", "({M} {l} {M})", "({C} {c} {R})", "[{C}, A(:, 2:end)]", "[A(1:end-1, :); {R}]", "!{M}"],
        *["bsxfun(@minus, {M}, {R})", "{M}''", "(1 - L)", "(A .^ {S})"],
    ],
    "I": [
        *["{K}", "{K}", ":", ":", "end", "end + 1", "{K}:{K}", "2:end", "1:end-1", "1:{K}", "end:-1:{K}", "1:2:end"],
        *["[1 2]", "[2; 1]", "[]", "[{K}, {K}]", "{C} > 0", "{R} < 0", "L", "{S}", "[1 2; 2 1]", "end-1:end"],
    ],
    "J": ["{K}", "1", ":", "end", "2:end", "1:{K}", "1:2", "[2 1]"],
    "V": ["A", "A", "A", "c", "c", "r", "r", "L", "s", "u", "w", "N", "q", "f"],
    "X": [
        *["{S}", "{C}", "{R}", "{M}", "{V}({I})", "{V}({I})", "{V}({I}, {I})", "{V}({I}, {I})", "N({I}, {I}, {I})"],
        *["[{Y}, {Y}]", "[{Y}; {Y}]", "({S}:{S})", "({S}:{S}:{K})", "({Z} {e} {Y})", "({Y} {c} {Z})", "({Y} * {Y})"],
        *["{V}({I})'", "size({V}({I}))", "-{Z}", "({Z} / {S})", "[{Z}, 65.5]", "{M}({I}, {I})", "{C}({I})"],
    ],
    "Y": ["{S}", "{S}", "{C}", "{R}", "{M}", "[]"],
    "Z": ["u", "f", "N", "w", "L", "u(1)"],
    "e": ["+", "-", ".*", "./"],
    "c": ["==", "!=", "<", "<=", ">", ">="],
    "l": ["&", "|"],
    "P": [
        *["out = {X};"] * 6,
        *["out = {V}; out({I}) = {Y};", "out = {V}; out({I}, {I}) = {Y};", "out = {V}; out({I}) = {S};"] * 2,
        *["out = {V}; out({I}) = [];", "out = {V}; out({I}, {I}) = [];", "out = []; out({I}, {I}) = {Y};"],
        "x = {V}; y = x; x({I}) = {S}; out = {{x, y, A, c, r}};",
        "x = A({I}, :); A({K}, {K}) = 7; x(1) = 8; out = {{x, A}};",
        "out = zeros(size(c)); for i = {K}:{K}, out(i) = c(i) {e} {S}; end",
        "out = zeros(size(A)); for i = 1:rows(A), out(i, :) = {R} + A(i, :); end",
        "out = []; for i = 1:{K}, out = [out; {Y}]; end",
        "out = 0; for i = 1:numel(c), out += c(1:i)' * c(1:i); c = c(1:end - 1); if numel(c) <= i, break; end; end",
        "if {Y}, out = {Y}; else, out = {Y}; end; out = out {e} {S};",
        # Octave 7 and 10 disagree on a loop over columns that have no rows.
        "x = {M}; out = 0; if rows(x), for v = x, out = out + v; end; end",
        "out = {V}; out({J}, {J}) += {Y};",
        "out = {C}; out({J}) = out({J}) {e} {Y};",
        "out = {M}; x = out'; for i = 1:{K}, out({J}, i) = {Y}; y = out; end; out(1) = 9; out = {{out, x, y}};",
        "x = A * r'; out = x; n = {K}; for i = 2:n, out(i) -= c(i - 1); end; out = [out(1:n); x(n:end)];",
        "n = numel(c); out = zeros(n, 1); if {S}, c = [c; 1]; else, n++; end; for i = 1:n, out(i) = c(1:i)(i); end",
        "out.a = {Y}; x = out; out.a({J}) = {S}; y = {{x, A}}; y{{2}}({J}) = 3; out.b = y; out.c = x.a {e} {S};",
    ],
}
_EMPTY_BOTH = re.compile(r"Octave has \w+\((0, \d|\d, 0)\) and Python \w+\((0, \d|\d, 0)\)")
SIMPLEST = {"K": "k", "S": "s", "C": "c", "R": "r", "M": "A"}


class Writer:
    def __init__(self, rng, depth):
        self.rng, self.depth = rng, depth

    def __getitem__(self, shape):
        forms = FORMS[shape]
        if self.depth <= 0 and shape in SIMPLEST:
            forms = [form for form in forms if "{" not in form]
        return self.rng.choice(forms).format_map(Writer(self.rng, self.depth - (shape in SIMPLEST)))


def dataset(rng, m, n, k, j, s):
    def halves(*shape):
        return rng.integers(-6, 7, shape) / 2

    return {
        "s": s,
        "t": 0.5,
        "k": float(k),
        "j": float(j),
        "c": halves(m, 1),
        "r": halves(1, n),
        "A": halves(m, n),
        "B": halves(m, n),
        "L": halves(m, n) > 0,
        "u": rng.integers(-128, 128, (m, n)).astype(np.int8),
        "f": halves(m, n).astype(np.float32),
        "N": halves(m, n, 2),
        "w": "abcdefg"[:n],
        "q": cell([1.0, "two", halves(1, 3)]),
    }


def as_passed(value):
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 and value.dtype in (float, bool) else value


def outcomes(octave, programs, data):
    """Octave's value for each program, or None where it raises."""
    reset = "".join(f"{name} = data.{name}; " for name in data)
    code = f"""
        warning("off", "all"); values = cell(size(programs)); failed = zeros(size(programs));
        for number = 1:numel(programs)
          {reset} clear out i x y v
          try, eval(programs{{number}}); values{{number}} = out; catch, failed(number) = 1; end
        end
        clear -x values failed
    """
    found = octave.eval(code, {"programs": cell(programs), "data": data}).variables
    return [None if failed else value for value, failed in zip(found["values"].flat, found["failed"].flat, strict=True)]


@pytest.mark.parametrize("seed", SEEDS)
def test_translation_gives_octaves_value_or_raises(octave, ported, mismatch, seed):
    rng = random.Random(seed)
    programs = [Writer(rng, rng.choice([0, 1, 1, 2, 3]))["P"] for _ in range(PROGRAMS)]
    sizes = [
        (4, 3, 2, 1, 1.5),
        (3, 5, 3, 2, -2.0),
        (2, 2, 0, 3, 0.0),
        (1, 3, 1, 1, 2.0),
        (3, 1, 1, 4, -0.5),
        (0, 2, 1, 0, 1.0),
    ]
    datasets = [dataset(np.random.default_rng([seed, place]), *size) for place, size in enumerate(sizes)]
    names = list(datasets[0])
    sources = {
        f"{prefix}{number}.m": f"function out = {prefix}{number}({', '.join(names)})\n{program}\nend\n"
        for number, program in enumerate(programs)
        for prefix in ("typed", "cautious")
    }
    observed = dict.fromkeys(sources, Observed([Sample(list(datasets[0].values()))]))
    folder = ported(sources, observed, [path for path in sources if path.startswith("cautious")], list(sources)[::3])

    faults, agreed = {}, 0
    for size, data in zip(sizes, datasets, strict=True):
        for number, expected in enumerate(outcomes(octave, programs, data)):
            for name in (f"typed{number}", f"cautious{number}"):
                args = copy(data)
                # Only data of another kind than was recorded, with a size of 0 or 1, may be refused.
                may_refuse = name.startswith("typed") and min(size[:2]) < 2
                try:
                    actual = folder.function(name)(*map(as_passed, args.values()))
                except Exception as error:
                    fault = (
                        None
                        if expected is None or may_refuse or "came out complex" in str(error)
                        else f"Python raised {error!r}"
                    )
                else:
                    fault = f"only Octave raised: {actual!r}" if expected is None else mismatch(expected, actual)
                    agreed += not fault
                    # An empty part of a vector with one element is empty in another direction. The docs say so.
                    fault = None if may_refuse and fault and _EMPTY_BOTH.search(fault) else fault
                fault = fault or (mismatch(data, args) and "an argument was changed")
                if fault:
                    faults[programs[number]] = f"{programs[number]} with {size} as {name}: {fault}"
    assert not faults, "\n".join(faults.values())
    assert agreed > PROGRAMS * len(sizes) * 0.8
