"""`octport check` against a loop of oct2py calls, and how quickly the command starts."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Row, best_time, time_and_memory

from port.files import bundled

OCTPORT = [sys.executable, "-m", "port"]
CASE = """version = 1
[[case]]
name = "cost"
octave = "costFunctionReg.m"
python = "port.logistic:cost_function"
fixture = "exams.mat"
args = ["theta", "X1", "y", "lambda"]
returns = ["J", "grad"]
inputs = {{ theta = [-2.5, 0.02, 0.03] }}
grid = {{ lambda = {lambdas} }}
"""
# What a careful person writes without octport.
LOOP = """
import json, sys, numpy as np, scipy.io
from oct2py import octave
from port.logistic import cost_function
data, theta = scipy.io.loadmat("exams.mat"), np.array([[-2.5], [0.02], [0.03]])
X, y = data["X1"], data["y"].astype(float)
for lambda_ in json.loads(sys.argv[1]):
    J, grad = octave.costFunctionReg(theta, X, y, lambda_, nout=2)
    ours = cost_function(theta, X, y, lambda_)
    assert np.isclose(J, ours[0], rtol=1e-9, atol=0) and np.allclose(grad, ours[1], rtol=1e-9, atol=0)
"""


def run(quick: bool) -> list[Row]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(bundled("octave_reference"), Path(temporary, "work")))
        shutil.copy(bundled("fixtures") / "exams.mat", folder)

        def seconds(*command: str, repeats: int = 3) -> float:
            return best_time(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), repeats)

        def grid(calls: int) -> str:
            lambdas = json.dumps([k / 10 for k in range(calls)])
            (folder / "cases.toml").write_text(CASE.format(lambdas=lambdas))
            return lambdas

        calls, check = 200 if quick else 2000, [*OCTPORT, "check", "cases.toml"]
        loop = seconds(sys.executable, "-c", LOOP, grid(calls), repeats=1)
        usual, memory = seconds(*check), time_and_memory(check, folder)[1]
        rows = [Row(f"check, {calls:,} calls, whole process", "a loop of oct2py calls", usual, loop, 10)]
        grid(10 * calls)
        growth = f"10 × ours at {calls:,}"
        rows.append(Row(f"check, {10 * calls:,} calls", growth, seconds(*check), 10 * usual, 1))
        rows.append(
            Row(
                f"check, {10 * calls:,} calls, peak memory",
                growth,
                time_and_memory(check, folder)[1],
                10 * memory,
                1,
                "MB",
            )
        )
        grid(1)
        seconds(*check, "--update", repeats=1)
        numpy = seconds(sys.executable, "-c", "import numpy", repeats=10)
        rows.append(Row("octport --help", "import numpy", seconds(*OCTPORT, "--help", repeats=10), numpy, 1 / 1.5))
        rows.append(Row("one replayed case", "import numpy", seconds(*check, "--replay", repeats=5), numpy, 1 / 10))
        return rows
