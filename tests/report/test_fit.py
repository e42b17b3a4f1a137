import json
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from port.cli import main
from port.data import Dataset, load
from port.files import bundled
from port.fit import Settings, fit
from port.report import render_report, render_terminal
from port.report.fit import document
from port.report.wording import percent

EXAMS = bundled("fixtures") / "exams.mat"


def exams():
    data = load(EXAMS)
    return Dataset(data["X"], data["y"].ravel().astype(float), ["algebra", "biology"])


def charts(result):
    training = next(block for block in document(result).blocks if getattr(block, "title", "") == "Training")
    return {chart.title: chart for chart in training.blocks[-1].blocks}


def test_the_terminal_gives_theta_by_name_and_why_the_solver_stopped():
    result = fit(exams(), Settings())
    text = render_terminal(result)
    rows = {line.split()[0]: line.split()[1:] for line in text.splitlines() if line}
    shown = [float(rows[name][0]) for name in ("intercept", "algebra", "biology")]
    np.testing.assert_allclose(shown, result.theta, rtol=1e-9)
    assert float(rows["Cost:"][0]) == pytest.approx(result.runs[0].cost, rel=1e-9)
    assert result.runs[0].stopped in text
    assert [[int(count) for count in rows[name]] for name in "01"] == result.confusion.tolist()


@pytest.mark.parametrize("threshold", [0.5, 0.8])
def test_the_boundary_lies_where_h_is_the_threshold(threshold):
    result = fit(exams(), Settings(threshold=threshold))
    drawn = charts(result)
    assert list(drawn) == ["Cost", "Decision boundary", "ROC on the training data"]
    line = drawn["Decision boundary"].series[-1]
    h = 1 / (1 + np.exp(-(result.theta[0] + result.theta[1] * line.x + result.theta[2] * line.y)))
    assert np.nanmax(np.abs(h - threshold)) < 1e-9


def test_a_diverged_fit_says_so_in_every_format():
    result = fit(exams(), Settings("descent", alpha=10))
    for text in (render_terminal(result), *(render_report(result, format) for format in ("html", "markdown", "json"))):
        assert "diverged" in text
    assert "training accuracy" not in document(result).highlights
    assert ElementTree.fromstring(render_report(result, "junit")).get("errors") == "1"


def test_fit_and_predict_write_every_format_and_json_has_every_case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = {
        "fit": ["fit", str(EXAMS), "--test", str(EXAMS), "--save", "model.mat"],
        "predict": ["predict", "model.mat", str(EXAMS)],
    }
    stored = {}
    for kind, command in commands.items():
        reports = [f"--report={kind}.{suffix}" for suffix in ("html", "md", "json", "xml")]
        run = CliRunner().invoke(main, [*command, *reports], catch_exceptions=False)
        assert run.exit_code == 0
        assert "Showing 50 of 100 cases" in run.output
        stored[kind] = json.loads((tmp_path / f"{kind}.json").read_text())
        assert (stored[kind]["kind"], len(stored[kind]["test"]["h"])) == (kind, 100)
        for suffix in ("html", "md"):
            assert f"{stored[kind]['test']['h'][-1]:.6f}" in (tmp_path / f"{kind}.{suffix}").read_text(encoding="utf-8")
    assert stored["fit"]["theta"] == fit(exams(), Settings()).theta.tolist()


def test_a_near_miss_is_not_rounded_to_a_perfect_score():
    assert [percent(share) for share in (0.84, 0.99999, 1.0)] == ["84.0%", "99.999%", "100.0%"]
