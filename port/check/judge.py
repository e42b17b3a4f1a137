"""Verdicts by tolerance alone, for one call."""

import numpy as np

from port.check.case import PRINTED, Case, Point
from port.check.compare import compare
from port.check.paths import history_path
from port.check.printed import compare_printed
from port.check.result import CallResult, OutputResult, Verdict
from port.errors import suggest
from port.octave.job import Outcome
from port.values import is_numeric


def judge(case: Case, point: Point, octave: Outcome, python: Outcome | None, absent: str = "") -> CallResult:
    """`python` is None where the port was not run, and `absent` then says why."""
    call = point.call
    inputs = {
        name: np.array([[value]], dtype=bool if isinstance(value, bool) else float)
        if isinstance(value, int | float)
        else value
        for name, value in zip(call.names, call.values, strict=True)
    }
    result = CallResult(point.label, inputs, [])
    if octave.failure or python is None or python.failure:
        raised = bool(python and python.failure)
        if octave.failure:
            result.failure = absent or f"The original failed: {octave.failure}"
        else:
            result.failure = f"The port failed: {python.failure}" if python else absent
        verdict = Verdict.DIFFERS if raised else Verdict.NOT_COMPARED
        values = octave.values | ({PRINTED: octave.printed} if case.printed and not octave.failure else {})
        result.outputs = [
            OutputResult(name, verdict, values.get(name), reason=result.failure) for name in case.outputs(call)
        ]
        return result
    result.outputs = [_output(case, name, octave, python) for name in call.returns or ()]
    if case.printed:
        result.outputs.append(compare_printed(octave.printed, python.printed))
    if not (call.returns or octave.printed):
        result.notes.append("The original returns and prints nothing, so this shows only that the port runs silently.")
    for output in result.outputs:
        if output.verdict.agrees and output.count and is_numeric(output.octave) and np.isnan(output.octave).all():
            result.notes.append(f"{output.name} is NaN throughout on both sides, which says little about the port.")
        if output.name == case.roles.get("history") and _is_series(output.octave) and _is_series(output.python):
            result.path = history_path(output.name, output.octave.ravel(), output.python.ravel().astype(float))
    if octave.draws:
        _allow_for_draws(result, octave, python)
    return result


def _output(case: Case, name: str, octave: Outcome, python: Outcome) -> OutputResult:
    if name not in octave.values:
        reason = f"The original left no variable {name!r}.{suggest(name, python.values.keys() - {name})}"
        return OutputResult(name, Verdict.NOT_COMPARED, None, python.values.get(name), reason=reason)
    if name not in python.values:
        reason = f"The port left no variable {name!r}." if case.script else f"The port did not return {name}."
        return OutputResult(name, Verdict.DIFFERS, octave.values[name], reason=reason)
    return compare(name, octave.values[name], python.values[name], case.rule(name))


def _is_series(value: object) -> bool:
    return isinstance(value, np.ndarray) and is_numeric(value) and np.isrealobj(value) and value.size in value.shape


def _allow_for_draws(result: CallResult, octave: Outcome, python: Outcome) -> None:
    if len(python.draws) < len(octave.draws):
        result.notes.append("The port was given Octave's random numbers. Run on its own, it draws other ones.")
    unshared = octave.overflowed or (len(python.draws) == len(octave.draws) and not octave.seeds_itself)
    for output in result.outputs:
        if unshared and output.verdict is Verdict.DIFFERS and output.differing:
            output.verdict = Verdict.NOT_COMPARED
            output.reason = (
                "The original draws too many random numbers to replay."
                if octave.overflowed
                else "The original draws random numbers, and the port took none of Octave's. Draw as many at a "
                "time, in the same order, from np.random or port.runtime; or pass them in as an argument."
            )
