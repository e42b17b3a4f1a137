"""The cases in fixtures/cases: the port agrees with Octave on all of them, and a slightly wrong one does not."""

import shutil
from pathlib import Path

import pytest

from port.check.load import load_cases
from port.check.result import Verdict
from port.check.run import check

ROOT = Path(__file__).parents[1]
CASES = ROOT / "fixtures" / "cases"
FILES = sorted(CASES.glob("*.toml"))


def calls_of(result):
    return {f"{case.name}[{call.label}]": call for case in result.cases for call in case.calls}


def test_every_original_has_a_case():
    checked = {case.original.name for file in FILES for case in load_cases(file)}
    assert checked >= {file.name for file in (ROOT / "octave_reference").glob("*.m")}


def test_the_solvers_meet_their_tolerances_in_live_octave():
    # The pytest plugin runs every case live too, but it lets `within noise` pass.
    calls = calls_of(check([CASES / "descent.toml", CASES / "fminunc.toml"]))
    assert len(calls) > 70
    assert [name for name, call in calls.items() if call.verdict is not Verdict.MATCH] == []


def test_the_port_agrees_with_the_snapshots():
    result = check(FILES, mode="replay")
    assert result.exit_code == 0, [name for name, call in calls_of(result).items() if not call.verdict.agrees]
    for case in result.judged():
        # Noise is no excuse outside the hard cases, where it would hide a missed tolerance.
        assert case.verdict is (Verdict.WITHIN_NOISE if case.name.startswith("hard:") else Verdict.MATCH), case.name

    survey = {name: call.outputs[0].error for name, call in calls_of(result).items() if name.startswith("survey:")}
    assert len(survey) == 18
    for name, error in survey.items():
        assert error < 1e-10 if "port.fminunc" in name else error > 1e-7, name


@pytest.mark.parametrize(
    ("right", "wrong", "spared"),
    [
        ("port.cost_function(t, X, y, lambda_)", "port.cost_function(t, X, y, 1.01 * lambda_)", "[lambda=0]"),
        ("X.shape[1]), options)", "X.shape[1]), options, method='BFGS')", None),
        ("X.shape[1]), options)", "X.shape[1]), options, method='L-BFGS-B')", None),
    ],
    ids=["lambda off by 1%", "BFGS", "L-BFGS-B"],
)
def test_noise_excuses_no_wrong_port_on_the_hard_cases(tmp_path, right, wrong, spared):
    for folder in "fixtures", "octave_reference":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    twin = tmp_path / "fixtures/cases/twins/runs.py"
    assert right in twin.read_text()
    # SciPy's solvers have no `output`, and a port that raises would fail too easily.
    twin.write_text(twin.read_text().replace(right, wrong).replace("found.output", "found.get('output', 0)"))

    calls = calls_of(check([tmp_path / "fixtures/cases/hard.toml"], diagnose=False))
    assert len(calls) == 6
    for name, call in calls.items():
        theta = call.outputs[0]
        assert theta.python is not None, call.failure
        assert theta.verdict.agrees if spared and spared in name else theta.verdict is Verdict.DIFFERS, name
