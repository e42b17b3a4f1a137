"""The plugin, in pytest runs of their own on the example that `octport init` writes."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from port.cli import main

FURTHER_CASES = """
[[case]]
name = "no twin"
octave = "fitLine.m"
returns = ["theta"]
args = ["x", "x", "n", "n"]
inputs = { x = [1, 2], n = 1 }

[[case]]
name = "never called"
octave = "fitLine.m"
python = "fit_line.py:fit_line"
calls = []

[[case]]
name = "survey"
octave = "fitLine.m"
returns = ["theta"]
survey = true

[[case]]
name = "noisy"
octave = "centred.m"
python = "numpy:zeros_like"
args = ["x"]
returns = ["r"]
grid = { x = [[0.1, 0.7, 1.3], [0.1, 0.7, 1.3]] }
"""
COUNT_BATCHES = """
from port.check.bench import Bench
octave = Bench.octave
def counted(self, case, calls, **options):
    print(f"batch of {len(calls)}.")
    return octave(self, case, calls, **options)
Bench.octave = counted
"""


@pytest.fixture
def project(tmp_path):
    assert CliRunner().invoke(main, ["init", str(tmp_path)]).exit_code == 0
    return tmp_path


def run(folder, *args, octave=True):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= {} if octave else {"OCTAVE_EXECUTABLE": str(folder / "absent")}
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *args]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def test_selected_calls_go_to_octave_in_one_batch(project):
    (project / "conftest.py").write_text(COUNT_BATCHES)
    code, text = run(project, "-vs", "-k", "alpha:0.3", "--install-octave", "-W", "error")
    assert code == 0, text
    assert "cases.toml::fit a line[alpha=0.3, iterations=200]" in text
    assert "2 passed, 2 deselected" in text
    assert text.count("batch of") == text.count("batch of 2.") == 1


def test_each_verdict_under_xdist(project):
    (project / "centred.m").write_text("function r = centred(x)\n  r = x / 3 / 7 - x / 21;\nend")
    with (project / "cases.toml").open("a") as cases:
        cases.write(FURTHER_CASES)
    code, text = run(project, "-n", "2")
    assert code == 1
    assert "2 failed, 6 passed" in text, text
    assert "has no Python twin" in text
    assert "not compared: The case has no calls" in text
    assert "2 passed only within Octave's own noise" in text


def test_update_and_then_replay_with_no_octave(project):
    assert run(project, "--octport-update")[0] == 0
    (project / "pytest.ini").write_text("[pytest]\noctport_mode = replay\n")
    assert "4 passed" in run(project, octave=False)[1]
    code, text = run(project, "--octport-live", octave=False)
    assert code == 1
    assert "not compared: OCTAVE_EXECUTABLE" in text

    port = project / "fit_line.py"
    port.write_text(port.read_text().replace("std(ddof=1)", "std()"))
    code, text = run(project, octave=False)
    assert "4 failed" in text
    assert "`x.std()` (fit_line.py, line 11)" in text


def test_a_bad_case_file_is_a_collection_error(project):
    cases = project / "cases.toml"
    cases.write_text(cases.read_text().replace("octave =", "octav ="))
    code, text = run(project)
    assert code == pytest.ExitCode.INTERRUPTED
    assert "unknown key 'octav'. Did you mean 'octave'?" in text
    assert "Traceback" not in text
    assert "load.py" not in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--octport-update", "-n", "2"], "Add -n 0"),
        (["--octport-update", "--octport-replay"], "Choose one"),
        (["-o", "octport_mode=update"], "must be live or replay"),
        (["--install-octave"], "which is not a program"),
    ],
)
def test_refusals(project, args, message):
    code, text = run(project, *args, octave=False)
    assert code == pytest.ExitCode.USAGE_ERROR
    assert message in text


def test_another_project_is_left_alone(tmp_path):
    (tmp_path / "examples.toml").write_text('[[case]]\nname = "theirs"\n')
    (tmp_path / "pyproject.toml").write_text('[tool.theirs]\nsources = ["main.m"]\n')
    (tmp_path / "test_theirs.py").write_text(
        "import sys\n"
        "def test():\n"
        "    assert 'port.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'scipy', 'pydantic', 'oct2py', 'click'} & sys.modules.keys()\n"
    )
    code, text = run(tmp_path)
    assert code == 0, text
    assert "collected 1 item" in text
