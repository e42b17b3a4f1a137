"""`octport record`: from a folder of coursework to cases and snapshots."""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath

from port.check.benches import Benches
from port.files import shown
from port.migrate.capture import Settings
from port.migrate.casefiles import HANDLES, CaseWriter, Code, Pairing
from port.migrate.coursework import Coursework
from port.migrate.outfolder import OutFolder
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
    settings = settings or Settings()
    with OutFolder(Path(out), course.root) as target, closing(Benches(settings.workers)) as benches:
        recording = make_recording(course, scripts, settings, benches, progress)
        pairings = _pairings(recording, twins, path, target)
        writer = CaseWriter(recording, target, ".", course.root)
        writer.write(pairings)
        prune(writer)
        store_snapshots(writer, benches, progress)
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


def _pairings(recording: Recording, twins: dict[str, Code], path: list[Path], out: OutFolder) -> dict[str, Pairing]:
    paired = [plan for plan in recording.plans if plan.source.path in twins]
    pairings = {plan.name: Pairing(twins[plan.source.path], {}, path) for plan in paired}
    for folder in dict.fromkeys(plan.folder for plan in paired if plan.handles):
        from port.migrate.callbacks import handles_module

        plans = [plan for plan in paired if plan.folder == folder and plan.handles]
        module, factories, folders = handles_module(plans, recording.course.sources, twins)
        name = PurePosixPath(folder, HANDLES).as_posix()
        out.write(name, module)
        for plan in plans:
            handles = {text: Code(out.root / name, factories[text]) for text in plan.handles if text in factories}
            pairings[plan.name] = Pairing(twins[plan.source.path], handles, list(dict.fromkeys([*path, *folders])))
    return pairings


def _note_twins(recording: Recording, candidates: dict[str, list[Code]]) -> None:
    for file in recording.files:
        names = [f"{shown(code.file)}:{code.function}" for code in candidates.get(file.file, ())]
        if len(names) == 1:
            file.twin = names[0]
        elif names:
            file.notes.append(f"It has no twin, because these fit equally: {', '.join(names)}. Name one in its case.")
