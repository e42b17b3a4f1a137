"""Store what the scripts' calls gave as snapshots, so that Octave need not make those calls again."""

from collections.abc import Callable
from contextlib import suppress

from port.check.bench import Bench
from port.check.benches import Benches
from port.check.load import load_cases
from port.check.snapshot import Answers, Snapshot, Unusable, snapshot_path
from port.migrate.casefiles import CaseWriter


def store_snapshots(writer: CaseWriter, benches: Benches, progress: Callable[[str], None]) -> None:
    plans = {plan.name: plan for plan in writer.recording.plans}
    about = benches.first.session.about

    def store(bench: Bench, name: str) -> None:
        progress(f"Storing {name}")
        file = writer.out.root / name
        cases, snapshot = load_cases(file), Snapshot(file)
        for case in cases:
            with suppress(Unusable):
                snapshot.get(case)
                continue  # it is up to date, and may hold measurements of noise
            if name in writer.out.kept:  # the user has changed it, so its calls may not be the recorded ones
                run = bench.octave(case, [point.call for point in case.points])
                outcomes, read = run.outcomes, run.read
            else:
                outcomes = [call.outcome for call in plans[case.name].calls if call.outcome]
                read = [writer.originals / file for file in plans[case.name].read] + list(case.files)
            snapshot.put(case, Answers(outcomes, about), read)
        snapshot.save({case.name for case in cases})

    list(benches.map(store, list(dict.fromkeys(map(writer.file, plans.values())))))


def prune(writer: CaseWriter) -> None:
    """After a run of every script, remove what an earlier run wrote for files that have gone."""
    for name in writer.out.prune() if writer.recording.complete else ():
        if name.endswith(".toml"):
            snapshot_path(writer.out.root / name).unlink(missing_ok=True)
