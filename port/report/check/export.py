"""A check for other programs to read: JSON fields, and JUnit entries."""

from collections.abc import Iterator
from typing import Any

from port.check.result import CallResult, CaseResult, CheckResult, OutputResult, Verdict
from port.report.check.findings import RANK, describe, explain, headline
from port.report.check.values import octave_class, preview
from port.report.document import Entry, Status
from port.report.wording import sentences
from port.values import Value, is_numeric

_WHOLE_VALUES = 1000
_FIRST_VALUES = 10
_LARGE_GRID = 100
_STORED_CHARACTERS = 10_000
_STATUS: dict[Verdict, Status] = {
    Verdict.MATCH: "passed",
    Verdict.WITHIN_NOISE: "passed",
    Verdict.NOT_COMPARED: "error",
    Verdict.DIFFERS: "failure",
}


def fields(result: CheckResult) -> dict[str, Any]:
    counts = result.counts
    return {
        "verdict": result.verdict,
        "counts": {verdict.value: counts[verdict] for verdict in Verdict},
        "replayed": result.replayed,
        "seconds": result.seconds,
        "command": result.command,
        "environment": result.environment,
        "cases": [_case(case) for case in result.cases],
    }


def _case(case: CaseResult) -> dict[str, Any]:
    return {
        "name": case.name,
        "file": case.file,
        "verdict": case.verdict,
        "survey": case.survey,
        "octave_file": case.octave_source and case.octave_source.file,
        "python_file": case.python_source and case.python_source.file,
        "octave_seconds": case.octave_seconds,
        "python_seconds": case.python_seconds,
        "notes": case.notes,
        "calls": [_call(call, len(case.calls) > _LARGE_GRID) for call in case.calls],
    }


def _call(call: CallResult, brief: bool) -> dict[str, Any]:
    return {
        "label": call.label,
        "verdict": call.verdict,
        "failure": call.failure or None,
        "diagnosis": call.diagnosis,
        "notes": call.notes,
        "outputs": [_output(output, _FIRST_VALUES if brief else _WHOLE_VALUES) for output in call.outputs],
    }


def _output(output: OutputResult, limit: int) -> dict[str, Any]:
    return {
        "name": output.name,
        "verdict": output.verdict,
        "error": output.error,
        "count": output.count,
        "differing": output.differing,
        "passing_rtol": output.passing_rtol,
        "reason": output.reason or None,
        "noise": output.noise,
        "mismatches": output.mismatches,
        "octave": _value(output.octave, limit),
        "python": _value(output.python, limit),
    }


def _value(value: Value, limit: int) -> dict[str, Any] | None:
    if value is None:
        return None
    values: Value
    if isinstance(value, str):
        shape, values, truncated = [1, len(value)], value[:_STORED_CHARACTERS], len(value) > _STORED_CHARACTERS
    elif is_numeric(value):
        truncated = value.size > limit
        shape, values = value.shape, value.T.flat[: _FIRST_VALUES if truncated else limit]
    else:
        shape, values, truncated = getattr(value, "shape", [1, 1]), preview(value), True
    return {"class": octave_class(value), "shape": shape, "values": values, "truncated": truncated}


def entries(result: CheckResult) -> Iterator[Entry]:
    cases = list(result.judged())
    if not cases:
        yield Entry("octport", "check", "error", headline(result))
    for case in cases:
        if not case.calls:
            yield Entry(case.file, case.name, "error", sentences("not compared:", *case.notes or ["it has no calls."]))
            continue
        seconds = ((case.octave_seconds or 0) + (case.python_seconds or 0)) / len(case.calls)
        for call in case.calls:
            name = f"{case.name}[{call.label}]" if call.label else case.name
            if call.verdict is Verdict.MATCH:
                yield Entry(case.file, name, seconds=seconds)
                continue
            worst = max(call.outputs, key=lambda output: RANK[output.verdict], default=None)
            message = call.failure or (describe(worst) if worst else "There was nothing to compare.")
            yield Entry(case.file, name, _STATUS[call.verdict], message, explain(case, call), seconds)
