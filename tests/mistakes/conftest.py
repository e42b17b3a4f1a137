"""Pairs of ports, one right and one wrong, from the TOML files here.

In `python`, «a|b» is a in the right port and b in the wrong one. The port is `f`, and gets the variables of `synthetic`
or `inputs` that the original's parameters name.
"""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from port.check import Checker
from port.check.checker import Options
from port.check.load import load_cases
from port.matfile import write_mat
from port.syntax import parse

PRELUDE = """\
import numpy as np
import port
def sigmoid(z): return 1 / (1 + np.exp(-z))
"""
SIGMOID = "function g = sigmoid(z)\n  g = 1 ./ (1 + exp(-z));\nend\n"


def pytest_generate_tests(metafunc):
    for name in ("listed", "varied", "held_out", "unlisted"):
        if name in metafunc.fixturenames:
            pairs = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
            metafunc.parametrize(name, pairs.values(), ids=pairs)


def synthetic(seed):
    rng = np.random.default_rng(seed)
    m = int(rng.integers(25, 45))
    F = rng.normal(size=(m, 3)) * [1, 2, 0.5] + [0.3, -1, 0]
    X = np.column_stack([np.ones(m), F])
    theta = rng.uniform(0.3, 0.9, (4, 1)) * [[1], [-1], [1], [-1]]
    return {
        "F": F,
        "X": X,
        "theta": theta,
        "y": (X @ theta + 2 * rng.normal(size=(m, 1)) > 0).astype(float),
        "t": X @ theta + rng.normal(size=(m, 1)),
        "labels": rng.permutation(np.arange(m) % 3 + 1.0).reshape(m, 1),
        "W": rng.normal(size=(3, 4)),
        "A": rng.normal(size=(4, 4)),
        "B": rng.normal(size=(4, 4)),
        "v": rng.normal(size=(12, 1)),
        "halves": rng.permutation(np.arange(-6, 14) / 2).reshape(-1, 1),
        "pixels": rng.integers(0, 256, (6, 5)).astype(float),
    }


class Workshop:
    def __init__(self, folders, checker):
        self.folders, self.checker = folders, checker

    def case(self, pair, *, wrong, seed=1):
        folder = self.folders.mktemp("port")
        tree = parse(pair["octave"])
        main = None if tree.is_script else tree.functions[0]
        name, data = main.name if main else "script", synthetic(seed)
        port = re.sub("«(.*?)\\|(.*?)»", lambda choice: choice[1 + wrong], pair["python"], flags=re.S)
        files = {f"{name}.m": pair["octave"], "sigmoid.m": SIGMOID, "mine.py": PRELUDE + port}
        inputs = pair.get("inputs", {})
        table = {"name": name, "octave": f"{name}.m", "python": "mine.py", "fixture": "data.mat", "inputs": inputs}
        if main:
            table |= {"python": "mine.py:f", "args": [one.name for one in main.parameters], "returns": main.outputs}
        files["cases.toml"] = tomli_w.dumps({"version": 1, "case": [table | pair.get("case", {})]})
        for file, text in files.items():
            (folder / file).write_text(text, "utf-8")
        write_mat(folder / "data.mat", {name: value for name, value in data.items() if name not in inputs})
        return load_cases(folder / "cases.toml")[0]

    def call(self, pair, *, wrong, seed=1):
        [call] = self.checker.check(self.case(pair, wrong=wrong, seed=seed)).calls
        return call

    def named(self, pair, seed=1):
        """The kind that the wrong port is given, once it is caught and its twin has passed."""
        right, wrong = (self.call(pair, wrong=wrong, seed=seed) for wrong in (False, True))
        assert right.verdict.agrees, right
        assert wrong.verdict == "differs", wrong
        return wrong.diagnosis.kind if wrong.diagnosis else ""


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    with Checker(Options()) as checker:
        yield Workshop(tmp_path_factory, checker)
