"""The command as a user runs it: exit codes, and what it leaves behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

from port.cli import main
from port.files import bundled

PORTS = """
import numpy as np
from port.logistic import cost_function, gradient_descent as right

def one_at_a_time(X, y, theta, alpha, iterations):
    history = []
    for _ in range(iterations):
        for j in range(len(theta)):
            theta[j] -= alpha * cost_function(theta, X, y)[1][j]
        history.append(cost_function(theta, X, y)[0])
    return theta, history

def nan(*args):
    theta, history = right(*args)
    return theta * [1, np.nan, 1], history

def wrong_shape(*args):
    theta, history = right(*args)
    return np.tile(theta, (3, 1)), history

def missing_output(*args):
    return right(*args)[0]
"""
CASE = """
[[case]]
name = "{0}"
octave = "gradientDescent.m"
python = "ports.py:{0}"
fixture = "exams.mat"
args = ["X1", "y", "theta0", "alpha", "iterations"]
returns = ["theta", "history"]
inputs = {{ theta0 = [0, 0, 0], alpha = 0.001, iterations = 20 }}
"""
BROKEN = '[[case]]\nname = "broken"\noctave = "broken.m"\npython = "ports.py"\nreturns = ["r"]\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = shutil.copytree(bundled("octave_reference"), tmp_path / "work")
    shutil.copy(bundled("fixtures") / "exams.mat", folder)
    (folder / "ports.py").write_text(PORTS)
    (folder / "broken.m").write_text("r = undefined_name;")
    monkeypatch.chdir(folder)
    return folder


def run(folder, cases, *options):
    (folder / "cases.toml").write_text("version = 1\n" + cases)
    result = CliRunner().invoke(main, ["check", "cases.toml", *options], catch_exceptions=False)
    return result.exit_code, result.output


def test_each_wrong_port_is_caught_and_wins_over_not_compared(folder):
    names = ["right", "one_at_a_time", "nan", "wrong_shape", "missing_output"]
    code, _ = run(folder, "".join(map(CASE.format, names)) + BROKEN, "--jobs", "2", "--json", "out.json")
    verdicts = [case["verdict"] for case in json.loads((folder / "out.json").read_text())["cases"]]
    assert (code, verdicts) == (1, ["match", *["differs"] * 4, "not compared"])


@pytest.mark.parametrize(
    ("cases", "options", "code", "text"),
    [
        (CASE.format("right") + CASE.format("nan"), ["-k", "RIGHT"], 0, "match"),
        (CASE.format("right") + BROKEN, [], 3, "broken.m, line 1"),
        ("", [], 3, "no cases"),
        (CASE.format("right"), ["-k", "nothing"], 3, "nothing to compare"),
        (CASE.format("right"), ["--replay"], 3, "is missing"),
        (CASE.format("right").replace("args", "arg"), [], 2, "Did you mean 'args'?"),
        (CASE.format("right"), ["--report", "ports.py"], 2, "ports.py"),
        (CASE.format("right"), ["--update", "--replay"], 2, "Choose one"),
    ],
    ids=["match", "original fails", "no cases", "none chosen", "no snapshot", "bad key", "bad report", "bad options"],
)
def test_exit_codes(folder, cases, options, code, text):
    found, output = run(folder, cases, *options)
    assert found == code
    assert text in output


def test_with_no_octave_it_says_how_to_get_one(folder, monkeypatch):
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setattr("port.octave.locate._places", lambda: iter(()))
    code, output = run(folder, CASE.format("right"))
    assert code == 3
    assert "--install-octave" in output


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, "1"), (signal.SIGINT, "2"), (signal.SIGKILL, "1")])
def test_stopping_it_leaves_no_octave_and_no_files(folder, tmp_path, stop, jobs):
    (folder / "broken.m").write_text(f"fclose(fopen('{tmp_path}/started', 'w')); while true, end")
    (folder / "cases.toml").write_text("version = 1\n" + "".join(BROKEN.replace('"broken"', f'"{k}"') for k in "abc"))
    (temporary := tmp_path / "témp 'orary").mkdir()
    command = [sys.executable, "-m", "port", "check", "cases.toml", "--jobs", jobs]
    with psutil.Popen(
        command,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        # A test run in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until((tmp_path / "started").exists)
        children = process.children(recursive=True)
        assert any("octave" in child.name() for child in children if not gone(child))
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    wait_until(lambda: all(map(gone, children)) and not any(temporary.iterdir()))


def test_help_and_the_plugin_load_nothing_heavy():
    code = """
import sys, port, port.pytest_plugin
from port.cli import main
main(["--help"], standalone_mode=False)
heavy = {"numpy", "scipy", "sklearn", "matplotlib", "oct2py", "pydantic"} & set(sys.modules)
sys.exit(str(heavy) if heavy else 0)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
