"""Store what the scripts' calls gave as snapshots, so that Octave need not make those calls again."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from port.check.bench import Bench
from port.check.case import Case
from port.check.load import load_cases
from port.check.snapshot import Answers, Snapshot, Unusable, snapshot_path
from port.migrate.casefiles import CaseWriter
from port.migrate.planning import Plan


def store_snapshots(writer: CaseWriter, bench: Bench, progress: Callable[[str], None]) -> None:
    plans = {plan.name: plan for plan in writer.recording.plans}
    for name in dict.fromkeys(map(writer.file, plans.values())):
        progress(f"Storing {name}")
        file = writer.out.root / name
        cases, snapshot = load_cases(file), Snapshot(file)
        for case in cases:
            with suppress(Unusable):
                snapshot.get(case)
                continue  # it is up to date, and may hold measurements of noise
            # The calls in a file that the user has changed may not be the recorded ones.
            plan = None if name in writer.out.kept else plans[case.name]
            snapshot.put(case, *_answers(case, plan, writer.originals, bench))
        snapshot.save({case.name for case in cases})


def _answers(case: Case, plan: Plan | None, originals: Path, bench: Bench) -> tuple[Answers, list[Path]]:
    outcomes = {k: call.outcome for k, call in enumerate(plan.calls) if call.outcome} if plan else {}
    read = [originals / file for file in plan.read] if plan else []
    if missing := [k for k in range(len(case.points)) if k not in outcomes]:
        run = bench.octave(case, [case.points[k].call for k in missing])
        outcomes.update(zip(missing, run.outcomes, strict=True))
        read += run.read
    return Answers([outcomes[k] for k in sorted(outcomes)], bench.session.about), read


def prune(writer: CaseWriter) -> None:
    """After a run of every script, remove what an earlier run wrote for files that have gone."""
    for name in writer.out.prune() if writer.recording.complete else ():
        if name.endswith(".toml"):
            snapshot_path(writer.out.root / name).unlink(missing_ok=True)
