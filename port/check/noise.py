"""Judge the outputs that are outside tolerance against Octave's own noise. Noise must never excuse a bug."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from port.check.case import PRINTED, Case, Rule
from port.check.compare import Incomparable, Leaf, Unlike, leaves, relative
from port.check.convert import as_numbers
from port.check.paths import MIN_STEPS, Proof, history_path, prove, search_path
from port.check.printed import weigh_printed
from port.check.reruns import SMALL_SPREAD, Reruns, rounding
from port.check.result import CallResult, Noise, OutputResult, Verdict, worst
from port.octave.job import Outcome, Search, fingerprint
from port.values import is_numeric, is_real

FACTOR = 10  # how much further than Octave's reruns a port may be
_OWN_FACTOR = 1000  # the same for one value against its own spread, which a few reruns estimate poorly
_SMALL_FOR_SINGLES = 1e-3
_COUNTER = re.compile(r"iter|successful|func_?count|nfev|\bnit\b", re.IGNORECASE)
_CLOCK = re.compile(r"time|elapsed|seconds", re.IGNORECASE)
_HISTORY = re.compile(r"hist|cost|loss|trace|path|^fX$|^J", re.IGNORECASE)


@dataclass(frozen=True)
class _Finding:
    verdict: Verdict
    spread: float
    reason: str = ""


class NoiseJudge:
    """Revises the verdicts of one call. `python` holds the port's searches, if Octave had any."""

    def __init__(self, case: Case, call: CallResult, octave: Outcome, python: Outcome, reruns: Reruns) -> None:
        self.case, self.call, self.octave, self.python, self.reruns = case, call, octave, python, reruns
        self.proofs = [*self._search_proofs(), *self._history_proofs()]
        self.on_path = dict(self._ends())
        # An answer that has left its path was changed afterwards.
        strayed = [name for name, stayed in self.on_path.items() if not stayed]
        faults = [f"Octave's {name} lies on the path that it took, and Python's does not." for name in strayed]
        self.fault = next(filter(None, [*(proof.fault for proof in self.proofs), *faults]), "")
        self.rounding = rounding(call.inputs.values())

    def revise(self) -> None:
        if paths := [proof for proof in self.proofs if len(proof.path.octave) >= MIN_STEPS]:
            self.call.path = max(paths, key=lambda proof: (bool(proof.fault), proof.drift)).path
        suspects = [out for out in self.call.outputs if out.verdict is Verdict.DIFFERS and out.python is not None]
        # Labels are judged last, since their excuse rests on the other outputs.
        for output in sorted(suspects, key=lambda output: is_numeric(output.octave) and self._is_labels(output)):
            finding = self._printed(output) if output.name == PRINTED and self.case.printed else self._output(output)
            if finding:
                self._apply(output, finding)

    def _apply(self, output: OutputResult, finding: _Finding) -> None:
        verdict, reason = finding.verdict, finding.reason
        if self.fault:
            verdict, reason = Verdict.DIFFERS, f"{output.reason} {self.fault}"
        proof = self._proof_in_words() if verdict.agrees else ""
        output.noise = Noise(finding.spread, len(self.reruns.shaken), proof)
        output.verdict, output.reason = verdict, (reason or output.reason).strip()

    # The paths

    def _search_proofs(self) -> Iterator[Proof]:
        reruns = self.reruns
        ours = [row for row in zip(reruns.control.searches, reruns.drift, reruns.lengths, strict=True) if _long(row[0])]
        theirs = list(filter(_long, self.python.searches))
        if len(ours) == len(theirs):
            for (octave, drift, lengths), python in zip(ours, theirs, strict=True):
                yield prove(search_path(octave, python, drift), lengths)

    def _history_proofs(self) -> Iterator[Proof]:
        for name in self.octave.values:
            if name == self.case.roles.get("history") or _HISTORY.search(name):
                octave, python, *reruns = (_series(run.values.get(name)) for run in self._all_runs())
                if len(python) and max(map(len, [octave, *reruns])) >= MIN_STEPS and len(octave):
                    yield prove(history_path(name, octave, python, reruns), list(map(len, reruns)))

    def _all_runs(self) -> list[Outcome]:
        return [self.octave, self.python, *self.reruns.shaken]

    def _ends(self) -> Iterator[tuple[str, bool]]:
        """Each output that lies on Octave's path, and whether Python's lies on its own."""
        histories = [proof.path.source for proof in self.proofs if proof.path.source in self.octave.values]
        searched = len(histories) < len(self.proofs)
        ours, theirs = (_marks(run, histories, searched) for run in (self.reruns.control, self.python))
        for name, value in self.reruns.control.values.items():
            other = as_numbers(self.python.values.get(name))
            real = name not in histories and is_real(value) and not Leaf("", value, value).discrete()
            if real and other is not None and _among(value, ours):
                yield name, _among(other, theirs)

    def _proven(self, spread: float) -> bool:
        """Whether a path that both sides shared accounts for noise of this size."""
        return any(proof.holds and proof.drift >= 1e-3 * min(spread, 1) for proof in self.proofs)

    def _proof_in_words(self) -> str:
        held = [proof for proof in self.proofs if proof.holds]
        if not held:
            return ""
        steps = sum(proof.agreed for proof in held)
        return f"The paths ({held[0].path.source}) agree for all {steps:,} steps on which Octave agrees with itself."

    # The outputs

    def _output(self, output: OutputResult) -> _Finding | None:
        rule, name = self.case.rule(output.name), output.name
        same = Rule(up_to_sign=rule.up_to_sign)
        others, reshaped = [], False
        for run in [self.reruns.control, *self.reruns.shaken]:
            try:
                others.append(list(leaves(output.octave, run.values.get(name), same)))
            except (Unlike, Incomparable):
                reshaped = True
        try:
            pairs = list(leaves(output.octave, self.python.values[name], rule))
        except Unlike:
            return self._other_length(output) if reshaped else None
        if not others or any(len(other) != len(pairs) for other in others):
            return None
        findings = []
        for leaf, *again in zip(pairs, *others, strict=True):
            again = [other for other in again if other.octave.shape == leaf.octave.shape]
            if again and (leaf.gap() > leaf.allowed(rule)).any():
                findings.append(self._leaf(output, leaf, rule, again, reshaped))
        verdict = worst(finding.verdict for finding in findings)
        return next((finding for finding in findings if finding.verdict is verdict), None)

    def _other_length(self, output: OutputResult) -> _Finding:
        """A history is as long as its run, which noise changes too."""
        # A short one proves little by itself, but then the optimiser's own path may.
        if self._proven(1) and any(proof.path.source == output.name for proof in self.proofs):
            return _Finding(Verdict.WITHIN_NOISE, np.inf, f"{output.reason} Its length varies in Octave's reruns too.")
        return _Finding(
            Verdict.NOT_COMPARED, np.inf, f"The original is unstable: its reruns differ in shape. {output.reason}"
        )

    def _leaf(self, output: OutputResult, leaf: Leaf, rule: Rule, again: list[Leaf], reshaped: bool) -> _Finding:
        gap, allowed, scale = leaf.gap(), leaf.allowed(rule), leaf.size().max(initial=0)
        own = np.max([other.gap() for other in again], axis=0)
        # A NaN that comes and goes excuses its own place, and no other.
        widest = float(own[np.isfinite(own)].max(initial=0))
        spread, error = relative(own.max(), scale), relative(gap.max(), scale)
        figures = f"Python is {error:.1e} from Octave, which is {spread:.1e} from itself"
        if not reshaped and relative(again[0].gap().max(), scale) > SMALL_SPREAD:
            if _CLOCK.search(leaf.place):
                return _Finding(Verdict.WITHIN_NOISE, 0, f"{output.name}{leaf.place} is a reading of the clock.")
            reason = f"The original is unstable: it gives other values on the same inputs. {figures}."
            return _Finding(Verdict.NOT_COMPARED, spread, reason)
        if leaf.discrete():
            return self._labels(output, leaf, gap > allowed, again, spread)
        # Where large terms cancel, a value moves in steps of their last place, and a few reruns may not move it at all.
        its_own = np.maximum(_OWN_FACTOR * own, self.rounding)
        limit = np.where(np.isinf(own), np.inf, allowed + np.minimum(FACTOR * widest, its_own))
        if widest and max(scale, gap.max()) <= self.rounding:  # nothing but rounding, on both sides
            limit = gap
        if (gap > limit).any():
            # The end of a chaotic path now and then lands further out than a few reruns did.
            if self.on_path.get(output.name) and self._proven(1):
                reason = f"The original is unstable: {figures}, though the paths agree while Octave agrees with itself."
                return _Finding(Verdict.NOT_COMPARED, spread, reason)
            return _Finding(Verdict.DIFFERS, spread)
        slight = spread <= (_SMALL_FOR_SINGLES if leaf.single else SMALL_SPREAD) or own.max() <= self.rounding
        if slight or self._proven(spread) or (own.max() <= SMALL_SPREAD and self._proven(0)):
            return _Finding(Verdict.WITHIN_NOISE, spread, f"{figures}.")
        advice = "Return the cost history, or use fewer iterations, so that the paths can be compared."
        return _Finding(Verdict.NOT_COMPARED, spread, f"The original is unstable: {figures}. {advice}")

    def _labels(
        self, output: OutputResult, leaf: Leaf, wrong: NDArray[np.bool_], again: list[Leaf], spread: float
    ) -> _Finding:
        seen = np.array([leaf.octave, *(other.python for other in again)], dtype=float)
        own = np.ptp(seen, axis=0)
        # A lone number may be a count, of which the reruns show only a few values. A label must be one that they gave.
        counted = wrong.size == 1 and self._proven(1)
        wavering = leaf.gap() <= FACTOR * own if counted else (seen == leaf.python).any(axis=0)
        if wrong.size == 1 and _COUNTER.search(leaf.place or output.name):
            wavering |= leaf.gap() <= self._free_steps()
        unexcused = wrong & ~(wavering | self._at_threshold(leaf))
        chaotic = self._proven(1)
        if unexcused.any():
            if chaotic and wrong.sum() <= FACTOR * max(int(np.count_nonzero(own)), 1):
                reason = f"The original is unstable, though its reruns agree on {unexcused.sum()} of these values."
                return _Finding(Verdict.NOT_COMPARED, spread, f"{reason} {output.reason}")
            return _Finding(Verdict.DIFFERS, spread)
        output.mismatches = [leaf.mismatch(k) for k in np.flatnonzero(wrong).tolist()]
        where = f"{wrong.sum():,} of {wrong.size:,} values differ, each where Octave's own reruns waver"
        where = where if wrong.size > 1 else f"Octave's own reruns waver on {output.name}{leaf.place}"
        # At a tie, another rule (> for >=, or rounding to even) looks just like noise. So there must be noise to see.
        if self._proven(0) or self._arithmetic_differs(wrong):
            return _Finding(Verdict.WITHIN_NOISE, spread, f"{where}.")
        advice = "Check the port's rule for ties, and return the values before the threshold too."
        return _Finding(Verdict.NOT_COMPARED, spread, f"The original is unstable: {where}. {advice}")

    def _free_steps(self) -> int:
        """How many steps were taken after Octave stopped agreeing with itself. A counter may differ by that many."""
        held = [proof for proof in self.proofs if proof.holds]
        return sum(max(len(proof.path.octave), len(proof.path.python)) - proof.agreed for proof in held)

    def _is_labels(self, output: OutputResult) -> bool:
        return is_numeric(output.python) and Leaf("", output.octave, output.python).discrete()

    def _scores(self) -> Iterator[Leaf]:
        """The real-valued outputs that agree."""
        for output in self.call.outputs:
            if output.verdict.agrees and is_real(output.octave) and is_numeric(output.python):
                with suppress(Unlike):
                    leaf = next(leaves(output.octave, output.python, Rule()))
                    if not leaf.discrete():
                        yield leaf

    def _at_threshold(self, labels: Leaf) -> NDArray[np.bool_]:
        """All true if each side's labels are its own scores, which agree, cut at one threshold by one rule."""
        cut = any(
            np.array_equal(labels.octave, rule(scores.octave, level))
            and np.array_equal(labels.python, rule(scores.python, level))
            for scores in self._scores()
            for level in (0.5, 0.0)
            for rule in (np.greater_equal, np.greater)
        )
        return np.full(labels.octave.shape, cut)

    def _arithmetic_differs(self, wrong: NDArray[np.bool_]) -> bool:
        gaps = [scores.gap() for scores in self._scores()]
        aligned = [gap[wrong] for gap in gaps if gap.shape == wrong.shape]
        return any(gap.all() for gap in aligned) if aligned else self._has_noisy_output()

    def _has_noisy_output(self) -> bool:
        return any(output.verdict is Verdict.WITHIN_NOISE for output in self.call.outputs)

    def _printed(self, output: OutputResult) -> _Finding:
        others = [run.printed for run in self.reruns.shaken]
        weighed = weigh_printed(self.octave.printed, self.python.printed, self.reruns.control.printed, others)
        chaotic = self._proven(1)
        if weighed.unexplained:
            output.mismatches = weighed.unexplained[:5]
            if weighed.unrepeatable or (chaotic and weighed.plausible):
                return _Finding(Verdict.NOT_COMPARED, weighed.spread, f"The original is unstable. {output.reason}")
            if weighed.tipped and self._has_noisy_output():
                reason = "The text differs only in last digits, which the noise in the other outputs may have tipped."
                return _Finding(Verdict.NOT_COMPARED, weighed.spread, reason)
            return _Finding(Verdict.DIFFERS, weighed.spread)
        reason = "The text differs only in numbers that are within tolerance, or vary between Octave's own reruns."
        if weighed.slight or chaotic:
            return _Finding(Verdict.WITHIN_NOISE, weighed.spread, reason)
        return _Finding(
            Verdict.NOT_COMPARED, weighed.spread, f"The original is unstable, with no path to compare. {reason}"
        )


def _long(search: Search) -> bool:
    return len(search.steps) >= MIN_STEPS


def _series(value: Any) -> NDArray[np.float64]:
    numbers = as_numbers(value)
    vector = numbers is not None and np.isrealobj(numbers) and numbers.size == max(numbers.shape, default=1)
    return np.asarray(numbers, dtype=float).ravel() if vector else np.zeros(0)


def _marks(run: Outcome, histories: Sequence[str], searched: bool) -> NDArray[np.float64]:
    """The fingerprints of everything on a run's paths: each point, and each cost."""
    steps = [search.steps for search in run.searches if searched]
    costs = [*(_series(run.values.get(name)) for name in histories), *(rows[:, 0] for rows in steps)]
    return np.concatenate([[], *(fingerprint(1.0) * np.abs(cost) for cost in costs), *(rows[:, 1] for rows in steps)])


def _among(value: Any, marks: NDArray[np.float64]) -> bool:
    return bool(np.isclose(marks, fingerprint(value), rtol=1e-12, atol=0).any())
