"""Run a folder's scripts, plan its cases, and say what became of each file."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from posixpath import normpath

from port.check.bench import Bench
from port.check.benches import Benches
from port.check.case import Case
from port.migrate.capture import SEED, Capture, ScriptRun, Settings
from port.migrate.coursework import Coursework, SourceFile
from port.migrate.planning import Plan, Planner, timeout
from port.migrate.pool import Pool
from port.migrate.result import RecordedFile, Status
from port.octave.job import Call
from port.syntax import nodes

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Recording:
    course: Coursework
    settings: Settings
    plans: list[Plan]
    files: list[RecordedFile]
    evals: dict[str, dict[int, list[str]]]  # the texts that `eval` was given, by file and line
    complete: bool  # every script was run, and not just some that were named


def make_recording(
    course: Coursework, names: Sequence[str], settings: Settings, benches: Benches, progress: Progress
) -> Recording:
    scripts, pool = course.entry_points(names), Pool()
    with tempfile.TemporaryDirectory(prefix="octport-", ignore_cleanup_errors=True) as temporary:
        capture = Capture(course, settings, pool, Path(temporary))

        def run_script(bench: Bench, script: SourceFile) -> ScriptRun:
            progress(f"Recording {script.path} ({scripts.index(script) + 1} of {len(scripts)})")
            return capture.run(script, bench.session)

        runs = list(benches.map(run_script, scripts))
    planner = Planner(course, runs, pool)
    answered = benches.map(
        lambda bench, plan: _answered(plan, course, settings, bench, planner.notes[plan.source.path]), planner.plans()
    )
    plans = [plan for plan in answered if plan.calls]
    files = [
        _describe(source, course, runs, plans, settings, planner.notes[path]) for path, source in course.sources.items()
    ]
    evals: dict[str, dict[int, list[str]]] = {}
    for run in runs:
        for file, lines in run.evals.items():
            for line, texts in lines.items():
                evals.setdefault(file, {}).setdefault(line, []).extend(texts)
    return Recording(course, settings, plans, files, evals, complete=not names)


def _answered(plan: Plan, course: Coursework, settings: Settings, bench: Bench, notes: list[str]) -> Plan:
    """Make each call whose outcome is not known yet. One that fails outside its script cannot be a case."""
    unknown = [call for call in plan.calls if not call.outcome]
    if not unknown:
        return plan
    original = course.root / plan.source.path
    case = Case(
        plan.name,
        original,
        original,
        port=None,
        points=[],
        printed=True,
        answers=plan.answers,
        seed=SEED,
        allow_shell=settings.allow_shell,
        timeout=timeout(plan),
        root=course.root,
        folder=course.root / plan.folder,
        path=[course.root / folder for folder in plan.path],
    )
    with tempfile.TemporaryDirectory() as temporary:
        for name, text in plan.local_files.items():
            Path(temporary, f"{name}.m").write_text(text, encoding="utf-8")
        asked = [Call((), call.args, call.returns, globals=call.globals or None) for call in unknown]
        run = bench.octave(replace(case, files=list(Path(temporary).iterdir())), asked)
    if failure := next((outcome.failure for outcome in run.outcomes if outcome.failure), None):
        notes.append(f"Calls that only work inside their script cannot be stored: {failure.message}")
    outcomes = iter(run.outcomes)
    calls = (call if call.outcome else replace(call, outcome=next(outcomes)) for call in plan.calls)
    return replace(plan, calls=[call for call in calls if call.outcome and not call.outcome.failure])


def _describe(
    source: SourceFile,
    course: Coursework,
    runs: list[ScriptRun],
    plans: list[Plan],
    settings: Settings,
    notes: list[str],
) -> RecordedFile:
    file = RecordedFile(source.path, "script" if source.is_script else "function", Status.RECORDED, notes=notes)
    file.calls_kept = sum(len(plan.calls) for plan in plans if plan.source is source)
    file.calls_made = sum(run.counts.get(source.path, 0) for run in runs)
    own = next((run for run in runs if run.script == source.path), None)
    # A function is to blame for an error in its own lines, or if an error kept it from ever returning.
    failures = [
        failure
        for run in runs
        if (failure := run.outcome.failure)
        and (run is own or failure.file == source.path or (source.path in run.counts and not file.calls_kept))
    ]
    if own:
        file.calls_made, file.seconds = max(file.calls_made, 1), own.seconds
        if spare := own.answers[len(settings.answers) :]:
            then = f", and at last with {spare[-1]}" if spare[-1] else ""
            notes.append(f"input() was answered with a bare Enter{then}. Give other answers with --answer.")
        if own.seconds >= settings.timeout:
            notes.append("Give it longer with --timeout.")
    wholes = [
        run.script for run in runs if not run.outcome.failure and source.path in run.read and course.callers(source)
    ]
    if source.is_script and failures and wholes:
        notes.append(f"It runs only as a part of {wholes[0]}, and has no case of its own.")
    elif source.problem and source.uncovered and not (failures or own):
        file.status = Status.NEVER_CALLED
        notes.append(f"Calls to it cannot be recorded: {source.problem.message}.")
    elif failures or (source.problem and not file.calls_kept):
        file.status, file.failure = Status.BROKEN, next(iter(failures), source.problem)
        notes.extend(_hints(source, course) if own else ())
    elif not file.calls_made:
        file.status = Status.NEVER_CALLED
    return file


def _hints(script: SourceFile, course: Coursework) -> Iterator[str]:
    """Why a script may fail here, though it works for its author."""
    if not script.is_script:
        yield "It was run on its own, because it takes no arguments."
    elif callers := [caller.path for caller in course.callers(script) if caller.folder == script.folder]:
        yield f"It seems to be a part of {callers[0]}, and may not be meant to run alone."
    for node in script.parts:
        texts = (
            node.words if isinstance(node, nodes.Command) else [node.value] if isinstance(node, nodes.String) else []
        )
        for text in texts:
            if PurePosixPath(normpath(f"{script.folder}/{text}")).parts[:1] == ("..",):
                yield f"Line {node.line} names {text}, which is outside the folder. Give a folder that holds both."
                return
