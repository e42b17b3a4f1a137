"""Reports of a real check, against real Octave."""

import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from port.data.framing import Framing, frame
from port.files import bundled
from port.fit import Settings, fit
from port.report import render_report, validate_target

EXAMPLES = Path(__file__).parents[2] / "reports" / "examples"
STORED = Path(__file__).parent / "version1"


def keys(value, place=""):
    """The path of every key in some JSON, with the type of what it holds."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys(item, f"{place}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in keys(item, f"{place}[]")}
    return {(place, "number" if type(value) in (int, float) else type(value).__name__)}


def test_a_failing_check_writes_every_format(tmp_path):
    reports = [f"--report=out/report.{suffix}" for suffix in ("html", "md", "json", "xml")]
    command = [sys.executable, "-m", "port", "check", EXAMPLES / "by_hand.toml", *reports]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 1, run.stderr
    html, markdown, stored, junit = (
        (tmp_path / "out" / f"report.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "md", "json", "xml")
    )
    for text in (run.stdout.decode(errors="replace"), html, markdown, junit):
        assert "sigma differs in 2 of 2 values" in text
    for part in ("Decision boundary", "Octave&#39;s noise", "digits that agree", "confusion matrix", "BLAS"):
        assert part in html
    assert "sigma = std(X);" in markdown
    assert "sigma = X.std(axis=0)" in markdown
    assert json.loads(stored)["counts"]["differs"] == int(ElementTree.fromstring(junit).get("failures")) == 2


def test_json_keeps_every_key_of_version_1(make):
    exams = frame(Framing(file="exams.mat"), bundled("fixtures"))
    for name, result in (("check.json", make.mixed()), ("fit.json", fit(exams, Settings()))):
        stored = json.loads((STORED / name).read_text(encoding="utf-8"))
        assert keys(stored) <= keys(json.loads(render_report(result, "json")))
        assert validate_target(STORED / name) == "json"


@pytest.mark.parametrize("name", ["check", "differs", "fit", "perceptron", "study", "migrate"])
def test_each_example_is_small_and_names_no_absolute_path(name):
    text = (EXAMPLES / f"{name}.html").read_text(encoding="utf-8")
    assert len(text) < 300_000
    assert not re.search(r"[\s>'\"(]/(home|tmp|usr|opt|var|Users)/", text)
