import json
import re
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from port.check.result import CallResult, CheckResult, Diagnosis, OutputResult, Source, Verdict
from port.report import explain_call, render_report, render_terminal
from port.report.check import document
from port.report.check.findings import describe
from port.report.check.learning import learning_blocks
from port.report.document import Chart, Table
from port.report.wording import words
from port.values import Handle, cell

FORMATS = ["html", "markdown", "json", "junit"]


def rows(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


def walk(blocks):
    for block in blocks:
        yield block
        yield from walk(getattr(block, "blocks", []))


def titled(case):
    blocks = walk(learning_blocks(case, case.calls[0]))
    return {block.title: block for block in blocks if isinstance(block, Chart | Table)}


def test_the_table_has_both_sides_and_a_verdict(make):
    printed = rows(render_terminal(make.mixed()))
    assert printed[0] == ["case", "output", "Octave", "Python", "error", "verdict"]
    assert ["wrong", "theta", "[0.25 1.5 -2]", "[0.25 1.5 -1]", "0.50", "differs"] in printed
    assert ["broken", "J", "–", "–", "not compared"] in printed


def test_a_grid_is_summarised_and_noise_stays_apart(make):
    outputs = [make.output()] * 997 + [make.output("J", 1, 1.001, Verdict.WITHIN_NOISE)] * 2 + [make.output("J", 1, 2)]
    calls = [CallResult(f"n={index}", {}, [output]) for index, output in enumerate(outputs)]
    text = render_terminal(CheckResult([make.case("grid", *calls)]))
    summary = [(row[-5], row[-1]) for row in rows(text)[2:5]]
    assert summary == [("J (1 of 1,000)", "differs"), ("J (2 of 1,000)", "within noise"), ("J (997 of 1,000)", "match")]
    assert "grid [n=999]: differs" in text
    assert len(text.splitlines()) < 30


@pytest.mark.parametrize("columns", [80, 100, 160])
def test_the_table_fits_the_screen_and_a_short_number_keeps_its_exponent(make, monkeypatch, columns):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("NO_COLOR", "1")
    result = make.mixed()
    result.cases.append(make.case("a case with a long name " * 3, make.output("tiny", -1.234567890123e-105)))
    text = render_terminal(result)
    assert max(map(len, text.splitlines())) <= columns
    assert text.count("e-105") == 2


def test_one_bad_variable_shows_among_many_that_match(make):
    outputs = [*(make.output(f"v{index}") for index in range(60)), make.output("last", 1, 2)]
    text = render_terminal(CheckResult([make.case("script", CallResult("", {}, outputs))]))
    assert ["last", "1", "2", "1.0", "differs"] in rows(text)
    assert "48 more" in text


def test_one_failure_that_stops_many_cases_is_told_once(make):
    def stopped(name, failure):
        return make.case(name, CallResult("", {}, [OutputResult("J", Verdict.NOT_COMPARED)], failure))

    text = render_terminal(
        CheckResult([*(stopped(name, "No snapshot.") for name in "abc"), stopped("d", "Timed out.")])
    )
    assert (text.count("No snapshot."), text.count("Timed out.")) == (1, 1)
    assert "2 more cases: b; c" in text


def test_a_difference_is_explained(make):
    case = make.training(slope=0.5)
    text = explain_call(case, case.calls[0])
    for expected in ("theta differs in 1 of 3 values", "rtol = 0.50", "iteration 2", "not simultaneous", "Copy theta"):
        assert expected in text
    assert ["theta(3)", "-2", "-1", "0.50"] in rows(text)


@given(st.floats(1e-15, 1e6))
def test_the_tolerance_that_is_shown_would_pass(rtol):
    shown = describe(OutputResult("J", Verdict.DIFFERS, passing_rtol=rtol)).split("rtol = ")[1]
    assert rtol <= float(shown.rstrip(".")) <= 1.11 * rtol


@given(st.lists(st.lists(st.sampled_from(Verdict), max_size=3), max_size=3))
def test_no_format_passes_what_the_result_does_not(make, verdicts):
    result = CheckResult([make.case("same name", *(make.output(verdict=each) for each in case)) for case in verdicts])
    junit = ElementTree.fromstring(render_report(result, "junit"))
    assert (junit.get("failures") == junit.get("errors") == "0") == (result.exit_code == 0)
    assert int(junit.get("failures")) == len(junit.findall(".//failure")) == result.counts[Verdict.DIFFERS]
    assert len({test.get("name") for test in junit.iter("testcase")}) == int(junit.get("tests"))
    assert json.loads(render_report(result, "json"))["exit_code"] == result.exit_code
    assert ("Python agrees" in render_terminal(result)) == (result.exit_code == 0)
    assert document(result).badge.text == result.verdict


def test_a_survey_is_shown_and_is_no_failure(make):
    result = CheckResult([make.training(), make.case("BFGS", make.output("theta", [1.5, 2], [1.5, 3]), survey=True)])
    for text in (render_terminal(result), render_report(result, "markdown"), render_report(result, "html")):
        assert "How far other solvers land" in text
        assert "BFGS" in text
        assert "Needs attention" not in text
    assert "BFGS" not in render_report(result, "junit")


def test_the_page_opens_with_what_needs_attention(make):
    page = document(make.mixed())
    assert page.headline == "Python differs from Octave in 1 of 4 cases, and 1 more could not be compared."
    attention, noise, cases = page.blocks[:3]
    assert [[words(item) for item in row] for row in attention.blocks[0].rows] == [
        ["wrong", "differs", "The update is not simultaneous.\nFix: Copy theta first."],
        ["broken", "not compared", "cost.m, line 3: 'm' undefined"],
    ]
    assert [words(row[0]) for row in noise.blocks[0].rows] == ["shaky"]
    assert [card.title for card in cases.blocks] == ["wrong", "broken", "shaky", "right"]


def test_the_lines_that_a_diagnosis_names_are_marked(make):
    case = make.training(slope=0.5)
    case.calls[0].diagnosis = Diagnosis("At theta (train.m, line 2; train.py, line 9), not retrain.m, line 1.")
    listings = [block for block in walk(document(CheckResult([case])).blocks) if hasattr(block, "marked")]
    assert [listing.marked for listing in listings] == [{2}, {9}]


def test_theta_shows_the_digits_that_agree(make):
    table = titled(make.training(slope=1 + 3e-7))["theta"]
    assert [row[3:] for row in table.rows] == [["0", "all"], ["0", "all"], ["3.0e-07", "6"]]


def test_disagreeing_predictions_come_first_and_both_sides_are_counted(make):
    from sklearn.metrics import confusion_matrix

    case = make.training(slope=0.5)
    call, blocks = case.calls[0], titled(case)
    octave, python = call.outputs[1].octave, call.outputs[1].python
    apart = (np.flatnonzero(octave != python) + 1).tolist()
    assert [row[0] for row in blocks[f"Predictions: {len(apart)} of 60 disagree"].rows[: len(apart)]] == apart
    for side, predicted in (("Octave", octave), ("Python", python)):
        counts = [row[1:] for row in blocks[f"{side}'s confusion matrix"].rows]
        assert counts == confusion_matrix(call.inputs["y"], predicted).tolist()


def test_each_boundary_is_where_its_own_theta_gives_zero(make):
    case = make.training(slope=0.5)
    theta = case.calls[0].outputs[0]
    for line, weights in zip(titled(case)["Decision boundary"].series, (theta.octave, theta.python), strict=False):
        scores = weights[0] + weights[1] * line.x + weights[2] * line.y
        assert np.isfinite(scores).sum() > 20
        assert np.nanmax(np.abs(scores)) < 1e-9


def test_three_features_get_no_boundary(make):
    case = make.training()
    case.calls[0].inputs["X"][:, 0] = np.arange(60)
    assert "Decision boundary" not in titled(case)


ODD_VALUES = [
    None,
    "text",
    np.array([["a", "b"], ["c", "d"]]),
    np.zeros((0, 3)),
    np.full((3, 1), np.nan),
    np.array([[np.inf], [-np.inf], [1e308]]),
    np.array([[1 + 2j]]),
    np.ones((2, 3, 4), dtype=np.uint8),
    np.array([[True], [False], [True]]),
    np.ones((1, 3), dtype=np.float32),
    cell([np.ones((1, 1)), "a"]),
    {"w": np.ones((2, 2))},
    np.zeros((1, 2), dtype=[("w", object)]),
    scipy.sparse.csc_array(np.eye(3)),
    Handle("@(x) x + 1"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", ODD_VALUES, ids=range(len(ODD_VALUES)))
def test_any_value_in_any_role_can_be_reported(make, value):
    cases = [make.training(f"case {index}") for index in range(5)]
    calls = [case.calls[0] for case in cases]
    calls[0].inputs["X"] = calls[1].inputs["y"] = value
    for output in calls[2].outputs:
        output.octave = output.python = value
    calls[3].outputs[0].python = calls[4].outputs[1].python = value
    result = CheckResult(cases)
    for text in (render_terminal(result), *(render_report(result, format) for format in FORMATS)):
        assert "case 4" in text


def test_json_holds_values_in_column_order_and_says_when_they_are_cut(make):
    small = OutputResult("A", Verdict.MATCH, np.array([[1, 2], [3, np.nan]]), np.array([[1, 2], [3, 4]], dtype=np.int8))
    result = CheckResult([make.case("values", CallResult("", {}, [small, make.output("long", np.arange(1, 2001))]))])
    A, long = json.loads(render_report(result, "json"))["cases"][0]["calls"][0]["outputs"]
    assert A["octave"] == {"class": "double", "shape": [2, 2], "values": [1, 3, 2, "NaN"], "truncated": False}
    assert A["python"]["class"] == "int8"
    assert (long["octave"]["shape"], len(long["octave"]["values"]), long["octave"]["truncated"]) == (
        [2000, 1],
        10,
        True,
    )


@pytest.mark.parametrize("cases", [1, 400])
def test_ten_thousand_differing_calls_fit_in_five_megabytes(make, cases):
    model = make.training(slope=0.5, rows=5000, steps=5000)
    model.calls[0].outputs += [make.output(f"v{index}", range(1, 50), range(2, 51)) for index in range(10)]
    model.python_source = Source("long.py", "total = f(1, 'a') + 2  # a sum\n" * 200)
    model.calls *= 10_000 // cases
    assert len(render_report(CheckResult([model] * cases), "html").encode()) < 5_000_000
