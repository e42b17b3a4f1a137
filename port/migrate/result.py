"""What `record` and `migrate` found, as plain data. Paths are relative to the folder that they belong to."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from port.check.result import CaseResult, CheckResult, Verdict, worst
from port.errors import Exit
from port.octave.job import Failure
from port.translate.result import Unsupported


class Status(StrEnum):
    RECORDED = "recorded"
    NEVER_CALLED = "never called"
    BROKEN = "broken"


@dataclass
class RecordedFile:
    file: str
    kind: Literal["script", "function"]
    status: Status
    calls_made: int = 0
    calls_kept: int = 0
    failure: Failure | None = None
    seconds: float | None = None  # a script's, while it was recorded
    twin: str = ""  # the hand-written port, as "file.py:function"
    notes: list[str] = field(default_factory=list)


@dataclass
class RecordResult:
    folder: str
    out: str
    files: list[RecordedFile]
    submitters: list[str] = field(default_factory=list)  # never run
    kept: list[str] = field(default_factory=list)  # the user's own files in `out`, which were left as they are
    paired: bool = False  # twins were looked for
    stored_bytes: int = 0
    seconds: float = 0.0

    @property
    def exit_code(self) -> Exit:
        broken = any(file.status is Status.BROKEN for file in self.files)
        return Exit.NOT_COMPARED if broken or not any(file.calls_kept for file in self.files) else Exit.OK


@dataclass
class MigratedFile:
    recorded: RecordedFile
    python: str
    octave_text: str
    python_text: str
    cases: list[CaseResult] = field(default_factory=list)
    calls_held_back: int = 0  # from the translator
    never_ran: list[int] | None = None  # lines of the .m file; None where that is not known
    python_never_ran: list[int] = field(default_factory=list)
    unsupported: list[Unsupported] = field(default_factory=list)
    edited: bool = False  # the Python is the user's own version
    cautious: bool = False  # translated with no assumptions about its input
    faithful: bool = False  # translated to add and multiply in Octave's order

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(call.verdict for case in self.cases for call in case.calls)

    @property
    def verdict(self) -> Verdict:
        """Calls that agree do not make up for a part that is missing, or for a call in which the original failed."""
        incomplete = (self.unsupported and not self.edited) or self.recorded.status is Status.BROKEN
        return worst([*self.counts, *[Verdict.NOT_COMPARED] * bool(incomplete)])


@dataclass
class MigrateResult:
    folder: str
    out: str
    files: list[MigratedFile]
    check: CheckResult
    submitters: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        return worst([*(file.verdict for file in self.files), *(case.verdict for case in self.check.judged())])

    @property
    def exit_code(self) -> Exit:
        return self.verdict.exit_code
