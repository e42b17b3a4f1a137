import json
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from port.cli import main
from port.files import bundled
from port.study.source import bundled_studies

SLOW = """
import os, pathlib, time

class Slow:
    def fit(self, X, y):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(300)

    def predict(self, X): ...
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("OCTPORT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def octport(*arguments):
    return CliRunner().invoke(main, ["study", *arguments], catch_exceptions=False)


def test_the_default_study(folder):
    run = octport("--json", "out.json")
    scores = json.loads((folder / "out.json").read_text())["evaluations"]["kfold"]["scores"]
    assert (run.exit_code, len(scores)) == (0, 15)
    assert min(score["accuracy"] for score in scores.values()) > 0.9
    assert "within chance" in run.stdout
    assert "Fitting forest" in run.stderr
    assert [file.name for file in folder.iterdir()] == ["out.json"]


def test_a_data_file_is_framed_by_the_options():
    file = str(bundled("fixtures") / "iris.mat")
    assert "there is no class '7'" in octport(file, "--positive", "7").stderr
    run = octport("iris", "--label", "3")
    assert run.exit_code == 2
    assert "in its `data` table" in run.stderr


def test_the_help_names_the_bundled_studies():
    assert all(name in octport("--help").stdout for name in bundled_studies())


def slow_study(folder, timeout=300):
    (folder / "slow.py").write_text(SLOW)
    models = f'[models]\nknn = {{}}\nslow = {{ use = "slow.py:Slow", timeout = {timeout} }}'
    (folder / "s.toml").write_text(f'version = 1\ndata.dataset = "iris"\n{models}')
    return "s.toml"


def test_a_stopped_model_sets_the_exit_code_and_is_reported(folder):
    run = octport(slow_study(folder, timeout=0.5), "--jobs", "1", "--report", "out.xml")
    assert run.exit_code == 3
    assert "slow timed out" in run.stdout
    assert 'errors="1"' in (folder / "out.xml").read_text()


@pytest.mark.parametrize(("sign", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(folder, sign, code):
    command = [sys.executable, "-m", "port", "study", slow_study(folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as study:
        while study.poll() is None and not list(folder.glob("*.pid")):
            time.sleep(0.05)
        study.send_signal(sign)
        # The workers share this pipe, so it closes only when the last of them has gone.
        errors = study.communicate(timeout=60)[1]
    assert study.returncode == code
    assert "Traceback" not in errors


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.default_int_handler)
