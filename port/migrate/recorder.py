"""`octport record`: from a folder of coursework to cases and snapshots."""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from port.check.bench import Bench
from port.files import shown
from port.migrate.capture import Settings
from port.migrate.casefiles import CaseWriter, Code, Pairing
from port.migrate.coursework import Coursework
from port.migrate.outfolder import OutFolder
from port.migrate.planning import Plan
from port.migrate.recording import Progress, Recording, make_recording
from port.migrate.result import RecordResult
from port.migrate.snapshots import prune, store_snapshots
from port.migrate.twins import find_twins, python_functions
from port.octave.scratch import folder_files


def record(
    folder: Path | str,
    out: Path | str,
    scripts: Sequence[str] = (),
    *,
    python: Path | str | None = None,
    settings: Settings | None = None,
    progress: Progress = lambda message: None,
) -> RecordResult:
    """Run `scripts`, or all that `folder` has, and write their calls to `out`. `python` is a hand-written port."""
    start = time.perf_counter()
    course = Coursework.read(Path(folder))
    course.entry_points(scripts)  # a wrong name is refused before anything is written
    candidates = find_twins(course, python_functions(Path(python))) if python else {}
    twins = {path: found[0] for path, found in candidates.items() if len(found) == 1}
    path = [Path(python).resolve()] if python and Path(python).is_dir() else []
    with OutFolder(Path(out), course.root) as target, closing(Bench()) as bench:
        recording = make_recording(course, scripts, settings or Settings(), bench.session, progress)

        def pair(plan: Plan) -> Pairing:
            return Pairing(twins[plan.source.path], {}, path) if plan.source.path in twins else Pairing()

        writer = CaseWriter(recording, target, ".", course.root)
        writer.write(pair)
        prune(writer)
        store_snapshots(writer, bench, progress)
    _note_twins(recording, candidates)
    return RecordResult(
        shown(Path(folder)),
        shown(Path(out)),
        recording.files,
        course.submitters,
        target.kept,
        paired=bool(python),
        stored_bytes=sum(file.stat().st_size for file in folder_files(target.root)),
        seconds=time.perf_counter() - start,
    )


def _note_twins(recording: Recording, candidates: dict[str, list[Code]]) -> None:
    for file in recording.files:
        names = [f"{shown(code.file)}:{code.function}" for code in candidates.get(file.file, ())]
        if len(names) == 1:
            file.twin = names[0]
        elif names:
            file.notes.append(f"It has no twin, because these fit equally: {', '.join(names)}. Name one in its case.")
