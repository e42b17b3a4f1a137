"""`octport migrate`: record a folder, translate it, and check the translation."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from port.check.bench import Bench
from port.check.checker import Checker, Mode, Options
from port.check.load import load_cases
from port.check.result import CaseResult, CheckResult, Verdict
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
from port.translate import Observed, Sample, Translation, translate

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
    with OutFolder(Path(out), course.root) as target, closing(Bench()) as bench:
        recording = make_recording(course, scripts, settings or Settings(), bench, progress)
        result = Migration(recording, target, bench, progress).run()
    result.seconds = result.check.seconds = time.perf_counter() - start
    return result


class Migration:
    """The steps after the recording."""

    def __init__(self, recording: Recording, out: OutFolder, bench: Bench, progress: Progress) -> None:
        self.recording, self.out, self.bench, self.progress = recording, out, bench, progress
        write_skeleton(recording, out)
        self.writer = CaseWriter(recording, out, CASES, out.root / ORIGINALS)
        self.case_files = {plan.source.path: out.root / self.writer.file(plan) for plan in recording.plans}
        self.results: dict[str, list[CaseResult]] = {}  # by original
        self.ran: dict[str, set[int]] = defaultdict(set)

    def run(self) -> MigrateResult:
        translation = self._translate(cautious=set())
        prune(self.writer)
        store_snapshots(self.writer, self.bench, self.progress)
        self._check(list(self.case_files), "replay")
        translation = self._retreat(translation)
        # Only what does not agree needs Octave again: for its noise, and for the diagnosis.
        self._check([path for path, cases in self.results.items() if any(map(_needs_octave, cases))], "update")
        cases = [case for path in self.case_files for case in self.results[path]]
        check = CheckResult(cases, self.bench.session.about | python_environment())
        course = self.recording.course
        files = list(self._files(translation))
        return MigrateResult(shown(course.root), shown(self.out.root), files, check, course.submitters, self.out.kept)

    def _translate(self, cautious: set[str]) -> Translation:
        self.progress("Translating")
        course = self.recording.course
        sources = {path: source.text for path, source in course.sources.items()}
        translation = translate(course.root, sources, observations(self.recording), cautious)
        self.writer.write(write_modules(self.recording, translation, self.out))
        return translation

    def _retreat(self, translation: Translation) -> Translation:
        """Translate each file that raised once more, assuming nothing about its input."""
        cautious: set[str] = set()
        for _ in range(_ROUNDS):
            failures = {call.failure for cases in self.results.values() for case in cases for call in case.calls}
            blamed = {
                path
                for path, module in translation.modules.items()
                if not module.unsupported
                and module.path not in self.out.kept
                and any(f"{shown(self.out.root / module.path)}, line" in failure for failure in failures)
            }
            if blamed <= cautious:
                break
            cautious |= blamed
            earlier, translation = translation, self._translate(cautious)
            changed = {
                path for path, module in translation.modules.items() if module.text != earlier.modules[path].text
            }
            for path in changed:
                self.ran.pop(str(self.out.root / translation.modules[path].path), None)
            # A verdict holds only for the code that it was reached with.
            self._check(list({plan.source.path: 0 for plan in self.recording.plans if changed & plan.read}), "replay")
        return translation

    def _check(self, originals: Sequence[str], mode: Mode) -> None:
        for path in originals:
            self.progress(f"Checking {path}" + " against Octave's own noise" * (mode == "update"))
            checker = Checker(Options(mode, lines=True, diagnose=mode == "update"), self.bench)
            self.results[path] = [checker.check(case) for case in load_cases(self.case_files[path])]
            checker.save()
            for case in self.results[path]:
                for file, lines in case.lines.items():
                    self.ran[file] |= lines

    def _files(self, translation: Translation) -> Iterator[MigratedFile]:
        for recorded in self.recording.files:
            module = translation.modules[recorded.file]
            python = self.out.root / module.path
            file = MigratedFile(
                recorded,
                module.path,
                self.recording.course.sources[recorded.file].text,
                read_text(python),
                self.results.get(recorded.file, []),
                unsupported=list(module.unsupported),
                edited=module.path in self.out.kept,
            )
            plans = (plan for plan in self.recording.plans if plan.source.path == recorded.file)
            file.calls_held_back = sum(call.held_back for plan in plans for call in plan.calls)
            if not file.edited:
                file.never_ran, file.python_never_ran = never_ran(module, self.ran[str(python)])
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


def _needs_octave(case: CaseResult) -> bool:
    """A script that raised would raise again. A function may have raised only for being called alone."""
    script_raised = len(case.calls) == 1 and not case.calls[0].label and case.calls[0].failure
    return not case.verdict.agrees and not (script_raised and case.verdict is Verdict.DIFFERS)
