"""Every built-in against live Octave. The cases are the lines of cases/*.txt; cases/README.md gives their form."""

import contextlib
import io
import itertools
import math
import os
import re
import sys
import time
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

import port.runtime as rt
from port.runtime.core import class_of, matrix, numbers, shape_of, tidy
from port.translate import Observed, Sample, translate
from port.translate.kinds import Form
from port.translate.table import BUILTINS, Builtin
from port.values import is_numeric, map_children

CASES = Path(__file__).parent / "cases"
TOPICS = sorted(path.stem for path in CASES.glob("*.txt"))
INPUTS = dict(line.split(" = ", 1) for line in (CASES / "inputs.m").read_text().splitlines() if " = " in line)
MASKS = ("t", "m", "M")
MODES = ("literal", "recorded", "unknown")
# What machine-learning coursework calls, as far as 99% of its files.
COURSEWORK = (CASES / "coursework.m").read_text().replace("%", "").split()


@dataclass
class Case:
    line: str

    @cached_property
    def code(self):
        code = self.line.lstrip("!? ")
        return code if code.endswith((";", ",")) else f"a = {code};"

    @cached_property
    def words(self):
        return set(re.findall(r"(?<![\w.])\w+", re.sub(r"""(?<![\w)\]}.'])'[^']*'|"[^"]*\"""", "", self.code)))

    @property
    def inputs(self):
        return [name for name in INPUTS if name in self.words]

    @property
    def results(self):
        return "{" + ", ".join(name for name in "abcd" if name in self.words) + "}"

    def parameters(self, mode):
        """The guard of a recorded logical parameter makes it a double, so there masks are written out instead."""
        written = {"literal": INPUTS, "recorded": MASKS, "unknown": ()}[mode]
        return [name for name in self.inputs if name not in written]

    def source(self, name, mode):
        parameters = self.parameters(mode)
        given = "".join(f"{name} = {INPUTS[name]}\n" for name in self.inputs if name not in parameters)
        return f"function out = {name}({', '.join(parameters)})\n{given}{self.code}\nout = {self.results};\nend\n"


def cases_of(topic):
    for line in (CASES / f"{topic}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("%"):
            parts = [part.split("¦") for part in re.split("[«»]", line)]
            yield from (Case("".join(choice)) for choice in itertools.product(*parts))


def usual(value):
    return tidy(value.copy()) if is_numeric(value) else map_children(value, usual)


def ask_octave(octave, cases, folder):
    """The inputs, and for each case its results, what it printed, and its error."""
    lines = [(CASES / "inputs.m").read_text(), f"octave_home__ = cd('{folder}'); answers__ = {{}};"]
    for case in cases:
        quoted = ("" if case.line[0] == "?" else case.code).replace("'", "''")
        lines.append(
            f"try, printed__ = evalc('warning off; {quoted}'); answers__{{end+1}} = {{{case.results}, printed__, ''}};"
            "catch problem__, answers__{end+1} = {[], '', problem__.message}; end, clear a b c d; format"
        )
    found = octave.eval("\n".join([*lines, "cd(octave_home__); warning on;"])).variables
    return {name: found[name] for name in INPUTS}, [answer.ravel() for answer in found["answers__"].flat]


def difference(ours, theirs):
    """Why two values are not the same, or None."""
    kind = class_of(theirs)
    if class_of(ours) != kind:
        return f"class {class_of(ours)}, not {kind}"
    if kind == "char" and 0 in shape_of(ours) and 0 in shape_of(theirs):
        return None
    if shape_of(ours) != shape_of(theirs):
        return f"{ours!r}, not {theirs!r}" if kind == "char" else f"size {shape_of(ours)}, not {shape_of(theirs)}"
    if kind == "struct":
        a, b = matrix(ours), matrix(theirs)
        if a.dtype.names != b.dtype.names:
            return f"fields {a.dtype.names}, not {b.dtype.names}"
        return next(filter(None, (difference(a[name], b[name]) for name in a.dtype.names)), None)
    if kind == "cell":
        return next(filter(None, map(difference, ours.flat, theirs.flat)), None)
    a, b = numbers(ours), numbers(theirs)
    rtol = 1e-6 if kind == "single" else 1e-12
    floor = rtol * np.abs(b[np.isfinite(b)].astype(complex)).max(initial=0)
    return None if np.allclose(a, b, rtol=rtol, atol=floor, equal_nan=True) else f"{ours!r}, not {theirs!r}"


def broken_promise(kind, value):
    """The first thing that `kind` says of `value` and that is false."""
    is_array = isinstance(value, np.ndarray)
    nothing_found = shape_of(value) == (0, 0) and kind.low == 1
    facts = {
        "class": kind.cls is None or class_of(value) == kind.cls.value,
        "array": kind.form is not Form.ARRAY or (is_array and value.ndim == 2),
        "scalar": kind.form is not Form.SCALAR or not is_array,
        "flat": kind.form is not Form.FLAT or np.ndim(value) in (0, 2),
        "text": kind.form is not Form.TEXT or isinstance(value, str),
        "dtype": not kind.is_double or getattr(value, "dtype", float) in (float, complex),
        "rows": not isinstance(kind.rows, int) or shape_of(value)[0] == kind.rows or nothing_found,
        "columns": not isinstance(kind.cols, int) or shape_of(value)[1] == kind.cols or nothing_found,
        "real": not kind.real or not np.iscomplexobj(value),
        "whole": not kind.whole or type(value) is int,
        "numpy": not (kind.numpy and kind.is_scalar) or isinstance(value, np.generic),
        "low": kind.low == -math.inf or not (numbers(value).real < kind.low).any(),
    }
    return next((fact for fact, holds in facts.items() if not holds), None)


@pytest.fixture
def promises(monkeypatch):
    """Each entry that was used, with its call and its result."""
    claims = []
    original = Builtin.translate

    def watched(self, call):
        result = original(self, call)
        if call.nargout:
            claims.append((self, call, result))
        return result

    monkeypatch.setattr(Builtin, "translate", watched)
    return claims


def run(module, args):
    printed, names = io.StringIO(), {}
    exec(compile(module.text, module.path, "exec"), names)
    try:
        with contextlib.redirect_stdout(printed):
            return names[module.function](*args), printed.getvalue(), None
    except Exception as error:
        return None, printed.getvalue(), error
    finally:
        rt.set_format()


def fault(case, module, args, answer):
    before = rt.copy(rt.cell_array(args))
    ours, printed, error = run(module, args)
    theirs, shown, message = answer
    if case.line[0] == "?":
        return None if isinstance(error, NotImplementedError) else f"not refused: {error!r}"
    if case.line[0] == "!":
        return None if message and isinstance(error, rt.ERRORS) else f"Octave: {message!r}; Python: {error!r}"
    if message or error:
        return f"Octave: {message!r}; Python: {error!r}"
    if printed != shown:
        return f"printed {printed!r}, not {shown!r}"
    return difference(ours, theirs) or (difference(rt.cell_array(args), before) and "changed its argument")


@pytest.mark.filterwarnings("ignore:A figure could not be drawn.* is not supported")
@pytest.mark.parametrize("topic", TOPICS)
def test_translations_give_what_octave_gives(topic, octave, tmp_path, monkeypatch, promises):
    cases = list(cases_of(topic))
    for side in ("octave", "python"):
        (tmp_path / side).mkdir()
    inputs, answers = ask_octave(octave, cases, tmp_path / "octave")
    runs = {
        f"{mode}_{place}": (case, mode, answer)
        for place, (case, answer) in enumerate(zip(cases, answers, strict=True))
        for mode in MODES
        if mode == "literal" or case.parameters(mode)
    }
    modules = translate(
        tmp_path,
        {f"{name}.m": case.source(name, mode) for name, (case, mode, _) in runs.items()},
        {
            f"{name}.m": Observed([Sample([inputs[given] for given in case.parameters(mode)])])
            for name, (case, mode, _) in runs.items()
            if mode == "recorded"
        },
        cautious={f"{name}.m" for name, (_, mode, _) in runs.items() if mode == "unknown"},
    ).modules
    monkeypatch.chdir(tmp_path / "python")
    monkeypatch.setenv("MPLBACKEND", "agg")
    faults = {}
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for name, (case, mode, answer) in runs.items():
            args = [usual(inputs[given]) for given in case.parameters(mode)]
            if found := fault(case, modules[f"{name}.m"], args, answer):
                faults.setdefault(f"{case.line}  ->  {found.replace(chr(10), '')}", []).append(mode)
        faults |= dict.fromkeys(broken_promises(promises, inputs), ())
    if faults:
        pytest.fail("\n".join(f"{text}  {' '.join(modes)}" for text, modes in faults.items()), pytrace=False)


def broken_promises(claims, inputs):
    """Each call whose arguments are inputs or literals is run again alone, and held to its kinds."""
    given = {name: usual(value) for name, value in inputs.items()}
    names = {"np": np, "rt": rt, "math": math, "sys": sys, "os": os, "time": time, **given}
    for entry, call, result in {(result.code, result.kind): (e, c, result) for e, c, result in claims}.values():
        try:
            if any(broken_promise(arg.kind, eval(arg.code, names)) for arg in call.args):
                continue  # a trial with kinds that the input does not have
            value = eval(result.code, names)
        except Exception:
            continue  # the call is meant to fail, or uses another variable
        values = value if result.outputs else [value]
        for kind, one in zip(result.outputs or [result.kind], values, strict=True):
            if fact := broken_promise(kind, one):
                yield f"{result.code} breaks its promise: {fact}"
            arrays = [given[arg.code] for arg in call.args if is_numeric(given.get(arg.code))]
            if entry.fresh and is_numeric(one) and any(np.shares_memory(one, array) for array in arrays):
                yield f"{result.code} is not fresh"


def test_every_entry_has_a_case():
    used = set().union(*(case.words for topic in TOPICS for case in cases_of(topic) if case.line[0] not in "!?"))
    assert sorted(set(BUILTINS) - used) == []


def test_every_built_in_of_coursework_has_an_entry():
    from port.translate.workspace import WORKSPACE

    assert sorted(set(COURSEWORK) - {*BUILTINS, *WORKSPACE, "nargin", "nargout"}) == []


def test_every_helper_that_the_table_names_exists():
    assert all(callable(getattr(rt, entry.helper)) for entry in BUILTINS.values() if entry.helper)


def test_the_manual_lists_every_entry_of_the_tables():
    listed = re.findall(r"\w+", (Path(__file__).parents[3] / "docs" / "runtime.md").read_text(encoding="utf-8"))
    ours = [name for name, entry in BUILTINS.items() if not entry.rule or ".builtins." in entry.rule.__module__]
    assert sorted(set(ours) - set(listed)) == []
