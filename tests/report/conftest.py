"""Made-up results, so that the reports can be tried on every shape of result without running Octave."""

import numpy as np
import pytest

from port.check.result import (
    CallResult,
    CaseResult,
    CheckResult,
    Diagnosis,
    Mismatch,
    Noise,
    OutputResult,
    Path,
    Source,
    Verdict,
)

ROLES = {"X": "X", "y": "y", "theta": "theta", "predictions": "p", "history": "J_history"}


class Make:
    @staticmethod
    def output(name="J", octave=1.0, python=None, verdict=None, **more):
        octave = np.asarray(octave, dtype=float).reshape(-1, 1)
        python = octave if python is None else np.asarray(python, dtype=float).reshape(-1, 1)
        gaps = np.abs(octave - python).ravel() / np.abs(octave).max()
        apart = np.flatnonzero(gaps > 1e-9)
        mismatches = [Mismatch(f"({i + 1})", f"{octave[i, 0]:g}", f"{python[i, 0]:g}", gaps[i]) for i in apart[:5]]
        verdict = verdict or (Verdict.DIFFERS if apart.size else Verdict.MATCH)
        return OutputResult(name, verdict, octave, python, gaps.max(), octave.size, apart.size, mismatches, **more)

    @staticmethod
    def case(name, *calls, **more):
        calls = [call if isinstance(call, CallResult) else CallResult("", {}, [call]) for call in calls]
        return CaseResult(name, "cases.toml", calls, **more)

    @classmethod
    def training(cls, name="training", slope=1.0, rows=60, steps=300):
        """A logistic fit on two features, in which Python's last weight is `slope` times Octave's."""
        rng = np.random.default_rng(0)
        X = np.column_stack([np.ones(rows), rng.normal(size=(rows, 2))])
        theta = np.array([0.25, 1.5, -2.0])
        y = (X @ theta + rng.normal(size=rows) > 0).astype(float)
        ported = theta * [1, 1, slope]
        cost = 0.3 + 0.39 * np.exp(-np.arange(steps) / 40)
        other = 0.3 + 0.39 * np.exp(-np.arange(steps) * slope / 40)
        outputs = [
            cls.output("theta", theta, ported, passing_rtol=abs(slope - 1) or None),
            cls.output("p", X @ theta >= 0, X @ ported >= 0),
        ]
        diagnosis = Diagnosis("iteration 2", "sequential", "The update is not simultaneous.", "Copy theta first.")
        path = Path("J_history", cost, other, np.abs(other - cost) / cost, np.full(steps, 2e-16))
        call = CallResult("", {"X": X, "y": y[:, None]}, outputs, "", diagnosis if slope != 1 else None, path)
        return cls.case(
            name,
            call,
            octave_source=Source("train.m", "function theta = train(X, y)\n  theta = X' * y; % one step\nend\n"),
            python_source=Source("train.py", 'def train(X, y):\n    """One step."""\n    return X.T @ y\n', 7),
            octave_seconds=0.25,
            python_seconds=0.0125,
            roles=ROLES,
        )

    @classmethod
    def mixed(cls):
        """Every verdict, and a survey case."""
        noise = Noise(0.03, 4, "The paths agree for 12 steps")
        lost = CallResult("", {}, [OutputResult("J", Verdict.NOT_COMPARED)], "cost.m, line 3: 'm' undefined")
        cases = [
            cls.training("right"),
            cls.training("wrong", slope=0.5),
            cls.case("shaky", cls.output("theta", [1.5, 2], [1.5, 2.04], Verdict.WITHIN_NOISE, noise=noise)),
            cls.case("broken", lost),
            cls.case("BFGS", cls.output("theta", [1.5, 2], [1.5, 3]), survey=True),
        ]
        return CheckResult(cases, {"Octave": "10.3.0", "Octave BLAS": "OpenBLAS"}, "octport check cases.toml", False, 2)

    @classmethod
    def worded(cls, text):
        """A failing check with `text` wherever a user's own words can appear."""
        case = cls.training(text, slope=0.5)
        call = case.calls[0]
        call.outputs[0].name = call.outputs[0].reason = call.label = case.file = text
        call.outputs[0].mismatches = [Mismatch(text, text, text)]
        call.outputs.append(OutputResult("printed", Verdict.DIFFERS, text, text + "!", count=1, differing=1))
        call.diagnosis = Diagnosis(text, text, text, text)
        call.notes = case.notes = [text]
        call.path = Path(text, call.path.octave, call.path.python, call.path.error)
        case.calls.append(CallResult(text, {}, [OutputResult(text, Verdict.NOT_COMPARED)], text))
        case.roles = {**ROLES, "theta": text}
        case.octave_source = case.python_source = Source(text, text)
        return CheckResult([case, cls.case(text, cls.output(text), survey=True)], {text: text}, text)


@pytest.fixture(scope="session")
def make():
    return Make
