"""Run a folder's scripts, plan its cases, and say what became of each file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from posixpath import normpath

from port.migrate.capture import ScriptRun, Settings, run_scripts
from port.migrate.coursework import Coursework, SourceFile
from port.migrate.planning import Plan, Planner
from port.migrate.pool import Pool
from port.migrate.result import RecordedFile, Status
from port.octave.session import Session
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
    course: Coursework, names: Sequence[str], settings: Settings, session: Session, progress: Progress
) -> Recording:
    scripts, pool = course.entry_points(names), Pool()

    def announced() -> Iterator[SourceFile]:
        for number, script in enumerate(scripts, 1):
            progress(f"Recording {script.path} ({number} of {len(scripts)})")
            yield script

    runs = list(run_scripts(course, announced(), settings, session, pool))
    return recording_of(course, runs, settings, pool, complete=not names)


def recording_of(
    course: Coursework, runs: list[ScriptRun], settings: Settings, pool: Pool, complete: bool
) -> Recording:
    planner = Planner(course, runs, pool)
    plans = planner.plans()
    files = [_describe(source, course, runs, plans, planner.notes[path]) for path, source in course.sources.items()]
    evals: dict[str, dict[int, list[str]]] = {}
    for run in runs:
        for file, lines in run.evals.items():
            for line, texts in lines.items():
                evals.setdefault(file, {}).setdefault(line, []).extend(texts)
    return Recording(course, settings, plans, files, evals, complete)


def _describe(
    source: SourceFile, course: Coursework, runs: list[ScriptRun], plans: list[Plan], notes: list[str]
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
        if "" in own.answers:
            notes.append("input() was answered with a bare Enter. Give other answers with --answer.")
    if failures or (source.problem and not file.calls_kept):
        file.status, file.failure = Status.BROKEN, next(iter(failures), source.problem)
        notes.extend(_hints(source, course) if own else ())
    elif not file.calls_made:
        file.status = Status.NEVER_CALLED
    return file


def _hints(script: SourceFile, course: Coursework) -> Iterator[str]:
    """Why a script may fail here, though it works for its author."""
    if callers := [
        caller.path for caller in course.callers(script) if caller.folder == script.folder and script.is_script
    ]:
        yield f"It seems to be a part of {callers[0]}, and may not be meant to run alone."
    for node in script.parts:
        texts = (
            node.words if isinstance(node, nodes.Command) else [node.value] if isinstance(node, nodes.String) else []
        )
        for text in texts:
            if PurePosixPath(normpath(f"{script.folder}/{text}")).parts[:1] == ("..",):
                yield f"Line {node.line} names {text}, which is outside the folder. Give a folder that holds both."
                return
