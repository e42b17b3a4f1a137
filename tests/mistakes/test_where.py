"""Where a difference starts, and what the diagnosis does when it has less to go on."""

import pytest

from port.check.checker import Checker, Options
from port.check.diagnosis import trials

DESCENT = """\
function [theta, history] = descend(X, t)
  theta = zeros(4, 1);
  for k = 1:20
    errorTerm = X * theta - t;
    history(k) = mean(errorTerm .^ 2);
    grad = X' * errorTerm ...
           / rows(X);  % the mean
    theta = theta - 0.1 * grad;
  end
end"""
SPREAD = {
    "octave": "function s = spread(F, k)\n  s = k * std(F);\nend",
    "python": "def f(F, k): return k * F.std(0«, ddof=1|»)",
    "case": {"grid": {"k": [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]}},
}


def start(workshop, octave, python, **case):
    return workshop.call({"octave": octave, "python": python, "case": case}, wrong=True).diagnosis.start


def test_the_first_step_and_the_first_variable(workshop):
    python = """
def f(X, t):
    theta, history = np.zeros(4), np.empty(20)
    for k in range(20):
        error_term = X @ theta - t
        history[k] = np.mean(error_term**2)
        grad = X.T @ error_term / (len(X) + (k > 0))
        theta -= 0.1 * grad
    return theta, history"""
    said = start(workshop, DESCENT, python)
    assert "(history) first departs at step 3" in said
    assert "is grad, on pass 2 (descend.m, line 6; mine.py, line 10)" in said


def test_a_path_that_is_only_shorter(workshop):
    python = """
def f(X, t):
    theta, history = np.zeros(4), []
    for k in range(19):
        history.append(np.mean((X @ theta - t) ** 2))
        theta -= 0.1 * X.T @ (X @ theta - t) / len(X)
    return theta, history"""
    assert "Octave takes 20 steps and Python 19" in start(workshop, DESCENT, python)


def test_layout_and_reused_names_are_passed_over(workshop):
    octave = """\
function out = mixed(W, X, t)
  out = 0;
  S = X * W';
  [~, best] = max(S, [], 2);
  h = sigmoid(S(:, 1));
  e = t - h;
  total = sum(e .^ 2); total = total / 2;
  unused = 5;
  scale = mean(best) * 3;
  out = total * scale + sum(e);
end"""
    python = """
def f(W, X, t):
    S = W @ X.T
    best = S.argmax(0)
    h = S[0]
    e = sigmoid(h) - t
    total = e @ e / 2
    unused = 6
    scale = np.mean(best + 1) * 3.5
    out = total * scale - e.sum()
    return out"""
    assert "is scale (mixed.m, line 9; mine.py, line 12)" in start(workshop, octave, python)


def test_a_script_that_clears_and_has_one_line_blocks(workshop):
    octave = "clear all\na = 2;\nif a > 1, b = a * 1.5; end\nfor k = 1:3, c(k) = b * k; end"
    python = "a = 2\nb = a * 1.25\nc = [b * k for k in (1, 2, 3)]"
    assert "is b (script.m, line 3; mine.py, line 5)" in start(workshop, octave, python, returns=["c"])


def test_every_grid_point_gets_the_cause_live_and_replayed(workshop):
    case = workshop.case(SPREAD, wrong=True)
    updating = Checker(Options("update"), workshop.checker.bench)
    live = updating.check(case)
    updating.save()
    replayed = Checker(Options("replay"), workshop.checker.bench).check(case)
    for call in [*live.calls, *replayed.calls]:
        assert call.diagnosis.kind == "std-divisor"
        assert "`F.std(0)` (mine.py, line 4)" in call.diagnosis.cause


def test_the_values_alone_are_used_once_the_time_is_spent(workshop, monkeypatch):
    monkeypatch.setattr(trials, "_CASE_SECONDS", 0)
    for call in workshop.checker.check(workshop.case(SPREAD, wrong=True)).calls:
        assert "√((m−1)/m)" in call.diagnosis.cause


def test_a_diagnosis_that_fails_changes_no_verdict(workshop, monkeypatch):
    monkeypatch.setattr("port.check.evidence.Evidence.rerun_python", lambda *_, **__: 1 / 0)
    monkeypatch.setattr("port.check.diagnosis.signatures.in_values", lambda *_: 1 / 0)
    calls = workshop.checker.check(workshop.case(SPREAD, wrong=True)).calls
    assert {(call.verdict, call.diagnosis) for call in calls} == {("differs", None)}


@pytest.mark.parametrize(
    ("python", "ending"),
    [
        ("return A.reshape(2, 8)[0], A.std(0)", "line 4), the port agrees with Octave."),
        ("return 2 * A.reshape(2, 8, order='F')[0], A.std(0)", "agrees with Octave on s, though not on r."),
    ],
)
def test_two_mistakes(workshop, python, ending):
    octave = "function [r, s] = both(A)\n  r = reshape(A, 2, 8)(1, :);\n  s = std(A);\nend"
    cause = workshop.call({"octave": octave, "python": f"def f(A): {python}"}, wrong=True).diagnosis.cause
    assert "divide by m − 1" in cause
    assert cause.endswith(ending)
