"""Check the cases of a project whose Python keeps changing, without checking the same code twice."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from port.check.bench import Bench
from port.check.benches import Benches
from port.check.checker import Checker, Mode, Options
from port.check.load import load_cases
from port.check.result import CaseResult
from port.migrate.recording import Progress


@dataclass(frozen=True)
class _Checked:
    cases: list[CaseResult]
    code: Mapping[Path, bytes]  # a verdict holds only for the code that it was reached with


class Verifier:
    """`case_files` and `code` are by original. `code` has the Python files that its cases may need."""

    def __init__(
        self, case_files: Mapping[str, Path], code: Mapping[str, Sequence[Path]], benches: Benches, progress: Progress
    ) -> None:
        self.case_files, self.code, self.benches, self.progress = case_files, code, benches, progress
        self._checked: dict[str, list[_Checked]] = defaultdict(list)

    def results(self, original: str) -> list[CaseResult]:
        """For the Python as it is now."""
        self.replay([original])
        return next(self._current(original))

    def replay(self, originals: Sequence[str]) -> None:
        """Check against the snapshots, unless this very code has been checked."""
        self._check_all([path for path in originals if next(self._current(path), None) is None], "replay")

    def ask_octave(self, originals: Sequence[str]) -> None:
        """Check against a live Octave, which measures its noise and allows a diagnosis."""
        self._check_all(originals, "update")

    def _current(self, original: str) -> Iterator[list[CaseResult]]:
        for checked in reversed(self._checked[original]):
            if all(file.read_bytes() == content for file, content in checked.code.items()):
                yield checked.cases

    def _check_all(self, originals: Sequence[str], mode: Mode) -> None:
        list(self.benches.map(partial(self._check, mode=mode), originals))

    def _check(self, bench: Bench, original: str, mode: Mode) -> None:
        self.progress(f"Checking {original}" + " against Octave's own noise" * (mode == "update"))
        checker = Checker(Options(mode, lines=True, diagnose=mode == "update"), bench)
        cases = [checker.check(case) for case in load_cases(self.case_files[original])]
        checker.save()
        files = {Path(file) for case in cases for file in case.lines}
        if not files or any(call.failure for case in cases for call in case.calls):
            files.update(self.code[original])  # it may have failed at an import, before any line was seen
        self._checked[original].append(_Checked(cases, {file: file.read_bytes() for file in files if file.is_file()}))
