import contextlib
import importlib
import io
import runpy
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from ruff import find_ruff_bin

from port.runtime.calls import GLOBALS
from port.runtime.core import matrix
from port.translate import Translation, translate
from port.values import is_cell


def _mismatch(expected, actual):
    """How Python's value differs from Octave's in class, shape or content, or None."""
    if isinstance(expected, dict) or isinstance(actual, dict):
        if not (isinstance(expected, dict) and isinstance(actual, dict) and list(expected) == list(actual)):
            return f"Octave has {expected!r} and Python {actual!r}"
        return next(filter(None, (_mismatch(expected[name], actual[name]) for name in expected)), None)
    a, b = matrix(expected), matrix(actual)
    if a.dtype.kind == b.dtype.kind == "U" and not a.size and not b.size:
        return None
    if a.shape != b.shape or (a.real.dtype != b.real.dtype):
        return f"Octave has {a.dtype}{a.shape} and Python {b.dtype}{b.shape}"
    if is_cell(a) or a.dtype.names:
        pairs = [(a, b)] if is_cell(a) else [(a[name], b[name]) for name in a.dtype.names]
        return next(
            filter(None, (_mismatch(x, y) for p, q in pairs for x, y in zip(p.flat, q.flat, strict=True))), None
        )
    if a.dtype.kind in "fc":
        close = 1e-4 if a.real.dtype == np.float32 else 1e-9
        if "c" in (a.dtype.kind, b.dtype.kind):
            # Infinite complex numbers come with NaN in either part, as the C library sees fit.
            a, b = (np.where(np.isfinite(x), x, np.nan) for x in (a, b))
        same = np.allclose(a, b, rtol=close, atol=close / 100, equal_nan=True)
    else:
        same = np.array_equal(a, b)
    return None if same else f"Octave has {a.tolist()} and Python {b.tolist()}"


@pytest.fixture
def mismatch():
    return _mismatch


@pytest.fixture
def lint():
    """What ruff has against a folder: under its default rules, under its older ones, and in formatting."""

    def complaints(folder):
        commands = ["check", "--extend-select", "E4,E7,E9,F", "--output-format", "concise"], ["format", "--check"]
        runs = [
            subprocess.run(
                [find_ruff_bin(), *command, "--isolated", "-q", "-n"], cwd=folder, capture_output=True, text=True
            )
            for command in commands
        ]
        return "".join(run.stdout + run.stderr for run in runs)

    return complaints


@dataclass
class Ported:
    folder: Path
    translation: Translation

    def text(self, name):
        return self.translation.modules[f"{name}.m"].text

    def function(self, name):
        module = self.translation.modules[f"{name}.m"]
        return getattr(importlib.import_module(Path(module.path).stem), module.function)

    def run(self, name):
        """A script's variables at its end, and what it printed."""
        path = self.folder / self.translation.modules[f"{name}.m"].path
        sys.path.insert(0, str(path.parent))
        with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()) as printed:
            return runpy.run_path(str(path), run_name="__main__"), printed.getvalue()


@pytest.fixture
def ported(tmp_path, monkeypatch):
    """Write these sources and their translation to a folder, from which modules can be imported."""
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__") or "").startswith(str(tmp_path)):
                del sys.modules[name]

    def port(sources, observed=None, cautious=(), faithful=()):
        translation = translate(tmp_path, sources, observed, cautious, faithful)
        for path, module in translation.modules.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(sources[path], encoding="utf-8")
            (tmp_path / module.path).write_text(module.text, encoding="utf-8")
            # A script starts with no installed package of that name imported, as pytest's plugins are here.
            monkeypatch.delitem(sys.modules, Path(module.path).stem, raising=False)
        forget()
        vars(GLOBALS).clear()
        importlib.invalidate_caches()
        return Ported(tmp_path, translation)

    with np.errstate(all="ignore"):
        yield port
    forget()
