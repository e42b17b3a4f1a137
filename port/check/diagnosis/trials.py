"""Find a repair with which the port gives Octave's values. One that does is as good as proof of the cause."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from typing import Any

from port.check.diagnosis.kinds import Finding, Kind
from port.check.diagnosis.repairs import REPAIRS
from port.check.diagnosis.rewrite import Site
from port.check.diagnosis.watch import RUN_SECONDS, Seen, Trial, watch
from port.check.evidence import Evidence
from port.check.judge import judge
from port.check.noise import FACTOR
from port.check.result import OutputResult, Verdict
from port.values import is_numeric

_CASE_SECONDS = 8.0  # of CPU, for all the reruns of one case
_RUN_OVERHEAD = 0.02
_PER_REPAIR = 12
_SHOWN = 3


class Lab:
    """Reruns the calls of one case, within one budget."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.cures: list[Trial] = []  # those that have worked for a call

    def survey(self, evidence: Evidence, points: Sequence[Any]) -> Seen | None:
        """What the port does when it is left alone, provided that it is then as wrong as before."""
        seen, cured = self._run(evidence, None, points)
        return None if cured else seen

    def known_cure(self, evidence: Evidence) -> Finding | None:
        wrong = set(differing(evidence))
        working = (trial for trial in self.cures if self._run(evidence, trial)[1] == wrong)
        return next((_described(trial, wrong, wrong) for trial in working), None)

    def search(self, evidence: Evidence, seen: Seen, *, long_shots: bool) -> Finding | None:
        """The first repair that cures every output, or else the first that cures some."""
        doubtful = {name: seen.doubtful[name] for name, repair in REPAIRS.items() if name in seen.doubtful}
        doubtful = {name: sites for name, sites in doubtful.items() if REPAIRS[name].long_shot == long_shots}
        wrong, partly = set(differing(evidence)), None
        for trial in _trials(doubtful, evidence):
            cured = self._run(evidence, trial)[1]
            if cured == wrong:
                self.cures.append(trial := self._smallest(evidence, trial, cured))
                return _described(trial, cured, wrong)
            if cured and not partly and not long_shots:
                partly = trial, cured
        return _described(self._smallest(evidence, *partly), partly[1], wrong) if partly else None

    def _smallest(self, evidence: Evidence, trial: Trial, cured: set[str]) -> Trial:
        """`trial` without the changes that it does not need."""
        changes = [(name, site) for name, sites in trial.sites.items() for site in sites]
        for name, site in changes[:_PER_REPAIR] if len(changes) > 1 else ():
            rest = {**trial.sites, name: [other for other in trial.sites[name] if other != site]}
            fewer = replace(trial, sites={name: sites for name, sites in rest.items() if sites})
            if fewer.sites and self._run(evidence, fewer)[1] == cured:
                trial = fewer
        return trial

    def _run(self, evidence: Evidence, trial: Trial | None, points: Sequence[Any] = ()) -> tuple[Seen | None, set[str]]:
        """What was seen, and the outputs that now agree. None do if one that agreed before is now wrong."""
        if self.seconds >= _CASE_SECONDS:
            return None, set()
        brief = replace(evidence, case=replace(evidence.case, timeout=min(evidence.case.timeout, 2 * RUN_SECONDS)))
        outcome = brief.rerun_python(observers=[partial(watch, trial, points)])
        seen: Seen | None = outcome.kept.get("seen") if outcome else None
        # A port that is too slow to be watched once is too slow to be tried again.
        hopeless = seen is None or (seen.stopped and trial is None)
        self.seconds += _CASE_SECONDS if seen is None or hopeless else seen.seconds + _RUN_OVERHEAD
        if outcome is None or hopeless:
            return None, set()
        again = judge(evidence.case, evidence.point, evidence.octave, outcome).outputs
        rough = trial is not None and any(REPAIRS[name].kind is Kind.PENALTY for name in trial.sites)
        pairs = list(zip(evidence.result.outputs, again, strict=True))
        if any(old.verdict is Verdict.MATCH and not _agrees(old, new, rough) for old, new in pairs):
            return seen, set()
        return seen, {old.name for old, new in pairs if old.verdict is Verdict.DIFFERS and _agrees(old, new, rough)}


def differing(evidence: Evidence) -> dict[str, OutputResult]:
    return {output.name: output for output in evidence.result.outputs if output.verdict is Verdict.DIFFERS}


def _agrees(old: OutputResult, new: OutputResult, rough: bool) -> bool:
    """`rough` is for a port that also uses another optimiser, and so can only come close."""
    if new.verdict is Verdict.MATCH or new.error is None:
        return new.verdict is Verdict.MATCH
    if rough:
        return new.error < min((old.error or 0) / 10, 0.02)
    return new.error < (old.error or 1) / 100 and new.error <= FACTOR * (old.noise.spread if old.noise else 1e-9)


def _trials(doubtful: dict[str, list[Site]], evidence: Evidence) -> Iterator[Trial]:
    """Each repair everywhere, then in one or two places, and then two repairs at once."""
    for name, sites in doubtful.items():
        scalars = [float(value.item()) for value in evidence.result.inputs.values() if _positive(value)]
        lambdas = dict.fromkeys([0.0, *scalars[:4]] if REPAIRS[name].kind is Kind.PENALTY else [0.0])
        yield from (Trial({name: sites}, lambda_) for lambda_ in lambdas)
    for name, sites in doubtful.items():
        subsets = (subset for size in (1, 2) if size < len(sites) for subset in combinations(sites, size))
        yield from (Trial({name: subset}) for subset in islice(subsets, _PER_REPAIR))
    pairs = (pair for pair in combinations(doubtful, 2) if REPAIRS[pair[0]].kind is not REPAIRS[pair[1]].kind)
    yield from (Trial({name: doubtful[name] for name in pair}) for pair in islice(pairs, _PER_REPAIR))


def _positive(value: Any) -> bool:
    return is_numeric(value) and value.size == 1 and value.dtype.kind == "f" and value.item() > 0


def _described(trial: Trial, cured: set[str], wrong: set[str]) -> Finding:
    kinds = tuple(dict.fromkeys(REPAIRS[name].kind for name in trial.sites))
    changes = [f"{name.format(lambda_=trial.lambda_)} in {_places(sites)}" for name, sites in trial.sites.items()]
    agrees = "nearly agrees" if Kind.PENALTY in kinds else "agrees"
    result = f"the port {agrees} with Octave"
    if cured != wrong:
        result += f" on {', '.join(sorted(cured))}, though not on {', '.join(sorted(wrong - cured))}"
    return Finding(kinds, f"Rerun with {', and '.join(changes)}, {result}.")


def _places(sites: Sequence[Site]) -> str:
    places = dict.fromkeys(
        f"`{site.text if len(site.text) <= 60 else site.text[:57] + '...'}` ({site.file}, line {site.line})"
        for site in sorted(sites)
    )
    more = f" and {len(places) - _SHOWN} more" if len(places) > _SHOWN else ""
    return " and ".join(list(places)[:_SHOWN]) + more
