"""`octport migrate`: record a folder, translate it, and check the translation."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from port.check.benches import Benches
from port.check.result import CallResult, CaseResult, CheckResult, Verdict
from port.check.run import python_environment
from port.files import read_text, shown
from port.migrate.capture import Settings
from port.migrate.casefiles import CaseWriter
from port.migrate.coursework import Coursework
from port.migrate.lines import never_ran
from port.migrate.outfolder import OutFolder
from port.migrate.project import CASES, ORIGINALS, write_modules, write_skeleton
from port.migrate.recording import Progress, Recording, make_recording
from port.migrate.result import MigratedFile, MigrateResult
from port.migrate.snapshots import prune, store_snapshots
from port.migrate.verifier import Verifier
from port.translate import Observed, Sample, translate

_ROUNDS = 4


def migrate(
    folder: Path | str,
    out: Path | str,
    scripts: Sequence[str] = (),
    *,
    settings: Settings | None = None,
    progress: Progress = lambda message: None,
) -> MigrateResult:
    """Write `folder` as a Python project in `out`, and check it on the calls of `scripts`, or of all its scripts."""
    start = time.perf_counter()
    course = Coursework.read(Path(folder))
    course.entry_points(scripts)  # a wrong name is refused before anything is written
    settings = settings or Settings()
    with OutFolder(Path(out), course.root) as target, closing(Benches(settings.workers)) as benches:
        recording = make_recording(course, scripts, settings, benches, progress)
        result = Migration(recording, target, benches, progress).run()
    result.seconds = result.check.seconds = time.perf_counter() - start
    return result


class Migration:
    """The steps after the recording.

    The plainest translation is tried first. A file falls back on a more careful one only if a check calls for it.
    """

    def __init__(self, recording: Recording, out: OutFolder, benches: Benches, progress: Progress) -> None:
        self.recording, self.out, self.benches, self.progress = recording, out, benches, progress
        self.sources = recording.course.sources
        self.cautious: set[str] = set()
        self.faithful: set[str] = set()
        write_skeleton(recording, out)
        self.writer = CaseWriter(recording, out, CASES, out.root / ORIGINALS)
        self._translate()
        self.code = {path: out.root / module.path for path, module in self.translation.modules.items()}
        needs: dict[str, list[Path]] = defaultdict(list)
        for plan in recording.plans:
            needs[plan.source.path] += [self.code[path] for path in plan.read if path in self.code]
        case_files = {plan.source.path: out.root / self.writer.file(plan) for plan in recording.plans}
        self.verifier = Verifier(case_files, needs, benches, progress)

    def run(self) -> MigrateResult:
        prune(self.writer)
        store_snapshots(self.writer, self.benches, self.progress)
        originals = list(self.verifier.case_files)
        # Functions first, since they are quicker and say which file is at fault.
        for stage in ([path for path in originals if not self.sources[path].is_script], originals):
            self._drop_assumptions(stage)
            self._follow_rounding(stage)
        self.verifier.replay(originals)
        self.verifier.ask_octave([path for path in originals if any(map(_needs_octave, self.verifier.results(path)))])
        check = CheckResult(self._cases(originals), self.benches.first.session.about | python_environment())
        course = self.recording.course
        files = list(self._files(check))
        return MigrateResult(shown(course.root), shown(self.out.root), files, check, course.submitters, self.out.kept)

    def _translate(self) -> None:
        self.progress("Translating")
        texts = {path: source.text for path, source in self.sources.items()}
        observed = observations(self.recording)
        self.translation = translate(self.recording.course.root, texts, observed, self.cautious, self.faithful)
        self.writer.write(write_modules(self.recording, self.translation, self.out))

    def _cases(self, originals: Sequence[str]) -> list[CaseResult]:
        self.verifier.replay(originals)
        return [case for original in originals for case in self.verifier.results(original)]

    def _drop_assumptions(self, originals: Sequence[str]) -> None:
        """Translate each file that raised once more, assuming nothing about its input."""
        for _ in range(_ROUNDS):
            failures = {call.failure for case in self._cases(originals) for call in case.calls}
            blamed = {
                path
                for path, module in self.translation.modules.items()
                if not module.unsupported and any(f"{shown(self.code[path])}, line" in text for text in failures)
            }
            if blamed <= self.cautious:
                return
            self.cautious |= blamed
            self._translate()

    def _follow_rounding(self, originals: Sequence[str]) -> None:
        """Where values differ, try adding and multiplying in Octave's order. Keep that where more calls then agree."""
        involved = {}
        self.verifier.replay(originals)
        for original in originals:
            cases = [case for case in self.verifier.results(original) if any(map(_has_other_values, case.calls))]
            ran = {file for case in cases for file in case.lines}
            if files := {path for path, file in self.code.items() if str(file) in ran} - self.faithful:
                involved[original] = files
        if not involved:
            return
        before, earlier = {original: self._agreeing(original) for original in involved}, self.faithful
        self.faithful = tried = earlier.union(*involved.values())
        self._translate()
        self.verifier.replay(list(involved))
        self.faithful = earlier.union(*(involved[path] for path in involved if self._agreeing(path) > before[path]))
        if self.faithful != tried:
            self._translate()

    def _agreeing(self, original: str) -> int:
        return sum(call.verdict.agrees for case in self.verifier.results(original) for call in case.calls)

    def _files(self, check: CheckResult) -> Iterator[MigratedFile]:
        for recorded in self.recording.files:
            module, python = self.translation.modules[recorded.file], self.code[recorded.file]
            file = MigratedFile(
                recorded,
                module.path,
                self.sources[recorded.file].text,
                read_text(python),
                self.verifier.results(recorded.file) if recorded.file in self.verifier.case_files else [],
                unsupported=list(module.unsupported),
                edited=module.path in self.out.kept,
            )
            plans = (plan for plan in self.recording.plans if plan.source.path == recorded.file)
            file.calls_held_back = sum(call.held_back for plan in plans for call in plan.calls)
            if not file.edited:
                ran = {line for case in check.cases for line in case.lines.get(str(python), ())}
                file.never_ran, file.python_never_ran = never_ran(module, ran)
                file.cautious, file.faithful = recorded.file in self.cautious, recorded.file in self.faithful
            yield file


def observations(recording: Recording) -> dict[str, Observed]:
    """What the translator may know: everything but the calls that are held back."""
    samples, variables = defaultdict(list), {}
    for plan in recording.plans:
        for call in plan.calls:
            values = call.outcome.values if call.outcome else {}
            if plan.source.is_script:
                variables[plan.source.path] = values
            elif not call.held_back:
                samples[plan.source.path].append(Sample(call.args, list(values.values())))
    return {
        path: Observed(samples[path], variables.get(path, {}), recording.evals.get(path, {}))
        for path in recording.course.sources
    }


def _has_other_values(call: CallResult) -> bool:
    return call.verdict is Verdict.DIFFERS and not call.failure


def _needs_octave(case: CaseResult) -> bool:
    """A script that raised would raise again. A function may have raised only for being called alone."""
    script_raised = len(case.calls) == 1 and not case.calls[0].label and case.calls[0].failure
    return not case.verdict.agrees and not (script_raised and case.verdict is Verdict.DIFFERS)
