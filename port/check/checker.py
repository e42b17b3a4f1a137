"""One case, from its calls to its verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Literal, Self, TypeAlias

from port.check.bench import Bench, OctaveRun
from port.check.case import Case
from port.check.evidence import Evidence
from port.check.judge import judge
from port.check.noise import NoiseJudge
from port.check.observers import follow_searches
from port.check.python_side import PythonRun
from port.check.reruns import Reruns, measure
from port.check.result import CallResult, CaseResult, Source, Verdict
from port.check.snapshot import Answers, Snapshot, Unusable
from port.files import read_text, shown
from port.octave.job import Failure, Outcome
from port.values import Handle

Mode: TypeAlias = Literal["live", "update", "replay"]

_DIAGNOSED = 50  # differing calls of a case
_QUICK = 0.25  # seconds; a case this quick is cheap to rerun in full


@dataclass(frozen=True)
class Options:
    mode: Mode = "live"
    lines: bool = False  # note which lines of the port run
    curves: bool = False  # measure the noise along one matching history in each case too, for a report
    diagnose: bool = True


class Checker:
    """Checks cases one after another, with one Octave and one Python worker. Use it in a `with` block.

    In update mode, call `save` to write the snapshots.
    """

    def __init__(
        self, options: Options | None = None, bench: Bench | None = None, snapshots: dict[Path, Snapshot] | None = None
    ) -> None:
        self.options = options or Options()
        self.bench = bench or Bench()
        self.snapshots = {} if snapshots is None else snapshots
        self.about: dict[str, str] = {}  # the Octave that gave the answers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.bench.close()

    def save(self) -> None:
        for snapshot in self.snapshots.values():
            snapshot.save()

    def check(self, case: Case, only: Sequence[int] | None = None) -> CaseResult:
        """The result of the calls at `only`, or of all."""
        chosen = range(len(case.points)) if only is None else only
        result = CaseResult(case.name, shown(case.file), [], roles=dict(case.roles), data=dict(case.data))
        result.survey, result.octave_source = case.survey, Source(shown(case.original), read_text(case.original))
        if not chosen:
            result.notes.append("The case has no calls: nothing called this function.")
            return result
        try:
            case, answers, run, chosen = self._octave_answers(case, chosen)
        except Unusable as problem:
            nothing = Outcome(failure=Failure(str(problem)))
            result.calls = [judge(case, case.points[k], nothing, None, str(problem)) for k in chosen]
            return result
        self.about = dict(answers.about)
        result.octave_seconds = run.seconds if run else None
        calls, python = self._judged(case, answers, chosen, result)
        if run:
            answers.reruns = self._measured(case, run, calls, python)
        self._weigh_noise(case, answers, calls, python)
        if self.options.diagnose and not case.survey:
            self._diagnose(case, answers, calls, python, result)
        if run and self.options.mode == "update" and not all(outcome.failure for outcome in run.outcomes):
            self._snapshot(case).put(case, answers, run.read)
        result.calls = list(calls.values())
        return result

    def _snapshot(self, case: Case) -> Snapshot:
        if case.file not in self.snapshots:
            self.snapshots.setdefault(case.file, Snapshot(case.file))
        return self.snapshots[case.file]

    def _octave_answers(
        self, case: Case, chosen: Sequence[int]
    ) -> tuple[Case, Answers, OctaveRun | None, Sequence[int]]:
        if self.options.mode == "replay":
            return case, self._snapshot(case).get(case), None, chosen
        if self.options.mode == "live":  # a snapshot holds whole cases
            case, chosen = replace(case, points=[case.points[k] for k in chosen]), range(len(chosen))
        run = self.bench.octave(case, [point.call for point in case.points])
        return case, Answers(run.outcomes, self.bench.session.about), run, chosen

    def _judged(
        self, case: Case, answers: Answers, chosen: Sequence[int], result: CaseResult
    ) -> tuple[dict[int, CallResult], dict[int, Outcome]]:
        absent = {k: "" if answers.outcomes[k].failure else _why_not_run(case, k) for k in chosen}
        runnable = [k for k in chosen if not answers.outcomes[k].failure and not absent[k]]
        run = PythonRun([])
        if runnable:
            points, octave = [case.points[k] for k in runnable], [answers.outcomes[k] for k in runnable]
            run = self.bench.python(case, points, octave, lines=self.options.lines)
        result.python_seconds, result.python_source = run.seconds, _python_source(case, run)
        result.lines = run.lines
        python = dict(zip(runnable, run.outcomes, strict=True))
        return {k: judge(case, case.points[k], answers.outcomes[k], python.get(k), absent[k]) for k in chosen}, python

    def _measured(
        self, case: Case, run: OctaveRun, calls: dict[int, CallResult], python: dict[int, Outcome]
    ) -> dict[int, Reruns]:
        wanted = set() if case.survey else {k for k in python if _suspect(calls[k])}
        quick = (run.seconds or 0) <= _QUICK
        if self.options.mode == "update" and not case.survey:
            # Another machine's BLAS, or a port that is written later, may need what this run does not.
            near = (k for k in python if any((output.error or 0) > 1e-12 for output in calls[k].outputs))
            wanted |= {k for k, outcome in enumerate(run.outcomes) if not outcome.failure} if quick else set(near)
        if self.options.curves and quick and (curved := [k for k in python if calls[k].path]):
            wanted.add(max(curved, key=lambda k: _worst_error(calls[k])))
        return measure(self.bench, case, run, sorted(wanted)) if wanted else {}

    def _weigh_noise(
        self, case: Case, answers: Answers, calls: dict[int, CallResult], python: dict[int, Outcome]
    ) -> None:
        reruns = answers.reruns
        weighed = [k for k in reruns if k in python and not python[k].failure]
        if searching := [k for k in weighed if reruns[k].control.searches and _suspect(calls[k])]:
            optimisers = {search.optimiser for k in searching for search in reruns[k].control.searches}
            points, octave = [case.points[k] for k in searching], [answers.outcomes[k] for k in searching]
            followed = self.bench.python(case, points, octave, [partial(follow_searches, optimisers)])
            for k, outcome in zip(searching, followed.outcomes, strict=True):
                python[k].searches = outcome.searches
        for k in weighed:
            NoiseJudge(case, calls[k], answers.outcomes[k], python[k], reruns[k]).revise()

    def _diagnose(
        self, case: Case, answers: Answers, calls: dict[int, CallResult], python: dict[int, Outcome], result: CaseResult
    ) -> None:
        differing = [k for k in python if calls[k].verdict is Verdict.DIFFERS][:_DIAGNOSED]
        if not differing:
            return
        from port.check.diagnosis import diagnose_calls

        assert result.octave_source
        evidence = [
            Evidence(
                case,
                case.points[k],
                calls[k],
                replace(
                    answers.outcomes[k], searches=answers.reruns[k].control.searches if k in answers.reruns else []
                ),
                python[k],
                result.octave_source,
                result.python_source,
                bench=None if result.python_seconds is None else self.bench,
                live=self.options.mode != "replay",
            )
            for k in differing
        ]
        for k, diagnosis in zip(differing, diagnose_calls(evidence), strict=True):
            calls[k].diagnosis = diagnosis


def _suspect(call: CallResult) -> bool:
    """Whether both sides gave something that noise might reconcile."""
    return any(output.verdict is Verdict.DIFFERS and output.python is not None for output in call.outputs)


def _worst_error(call: CallResult) -> float:
    return max(output.error or 0 for output in call.outputs)


def _why_not_run(case: Case, k: int) -> str:
    if case.port is None:
        return f"{case.original.name} has no Python twin. Name one with the key python."
    for value in case.points[k].call.values:
        if isinstance(value, Handle) and value.text not in case.handles and not callable(case.port):
            return f"The handle {value.text} has no Python twin. Name one in the table handles."
    return ""


def _python_source(case: Case, run: PythonRun) -> Source | None:
    if run.source:
        file, first_line, text = run.source
        module = getattr(case.port, "module", "")
        return Source(module or shown(Path(file)), text, first_line)
    script = getattr(case.port, "file", None)
    return Source(shown(script), read_text(script)) if script else None
