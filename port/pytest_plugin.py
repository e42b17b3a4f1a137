"""Collect case files as tests, one for each call.

pytest loads this in every project of the environment, so the harness is imported only once a case file turns up.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

from port.errors import PortError

if TYPE_CHECKING:
    from port.check.case import Case
    from port.check.checker import Checker, Mode

_MODES = {
    "live": "run Octave, whatever octport_mode says",
    "replay": "take Octave's answers from the snapshots; needs no Octave",
    "update": "run Octave, and store its answers in a snapshot beside each case file",
}
# Another project may keep [[case]] tables of its own among its tests.
_NAMES_OCTAVE = re.compile(rb"""^\s*octave\s*=|\.m["']""", re.MULTILINE | re.IGNORECASE)
_VERDICT = "octport verdict"
_LISTED = 10


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("octport", "checking a port against Octave")
    for mode, meaning in _MODES.items():
        group.addoption(f"--octport-{mode}", action="append_const", const=mode, dest="octport_modes", help=meaning)
    group.addoption("--install-octave", action="store_true", help="if there is no Octave, install a private copy")
    parser.addini("octport_mode", "where Octave's answers come from: live (the default) or replay", default="live")


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):  # an xdist worker, whose controller has done all this
        return
    if _mode(config) == "update" and config.getoption("dist", "no") != "no":
        raise pytest.UsageError("--octport-update writes each snapshot from one process. Add -n 0.")
    if config.getoption("install_octave"):
        from port.octave.locate import ensure_octave

        try:
            ensure_octave(_announce)
        except PortError as error:
            raise pytest.UsageError(str(error)) from None


def _announce(offer: str) -> bool:
    print(offer, file=sys.stderr)
    return True


def _mode(config: pytest.Config) -> "Mode":
    chosen, usual = set(config.getoption("octport_modes") or ()), config.getini("octport_mode")
    if len(chosen) > 1:
        raise pytest.UsageError(f"Choose one of {' and '.join(f'--octport-{mode}' for mode in sorted(chosen))}.")
    if usual not in ("live", "replay"):
        raise pytest.UsageError(f"{config.inipath or '-o'}: octport_mode must be live or replay, and not {usual!r}.")
    return chosen.pop() if chosen else usual


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "CaseFile | None":
    if file_path.suffix != ".toml":
        return None
    from port.check.collect import is_case_file

    try:
        names_octave = _NAMES_OCTAVE.search(file_path.read_bytes().replace(b"\0", b""))
        signs = [names_octave, is_case_file(file_path), parent.session.isinitpath(file_path)]
    except OSError:
        return None
    return CaseFile.from_parent(parent, path=file_path) if sum(map(bool, signs)) >= 2 else None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """A pass that is only within noise is always shown apart."""
    passed = terminalreporter.stats.get("passed", ())
    noisy = [test.nodeid for test in passed if (_VERDICT, "within noise") in getattr(test, "user_properties", ())]
    if noisy:
        terminalreporter.section(f"{len(noisy):,} passed only within Octave's own noise")
        for line in noisy[:_LISTED] + ["..."] * (len(noisy) > _LISTED):
            terminalreporter.line(line)


class CaseFile(pytest.File):
    cases: Sequence["Case"] = ()

    def collect(self) -> Iterator["CallItem"]:
        from port.check.load import load_cases

        try:
            self.cases = load_cases(self.path)
        except PortError as error:
            raise self.CollectError(str(error)) from None
        if not self.cases:
            raise self.CollectError(f"{self.path.name} has no cases.")
        seen = Counter[str]()
        for case in self.cases:
            # A case with no calls still gets a test, which fails.
            for index, label in enumerate([] if case.survey else [point.label for point in case.points] or [""]):
                name = f"{case.name}[{label}]" if label else case.name
                seen[name] += 1
                unique = name if seen[name] == 1 else f"{case.name}[{label} #{seen[name]}]"
                item = CallItem.from_parent(self, name=unique, case=case, index=index)
                # -k cannot spell "=", so alpha:0.1 selects alpha=0.1.
                item.extra_keyword_matches.add(name.replace("=", ":"))
                yield item


class CallItem(pytest.Item):
    def __init__(self, *, case: "Case", index: int, **node: Any) -> None:
        super().__init__(**node)
        self.case, self.index = case, index

    def runtest(self) -> None:
        if _BATCHES not in self.config.stash:
            self.config.stash[_BATCHES] = _Batches(self.session)
        verdict, complaint = self.config.stash[_BATCHES].judged(self)
        self.user_properties.append((_VERDICT, verdict))
        if complaint:
            pytest.fail(complaint, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def pytest_sessionfinish(session: pytest.Session) -> None:
    if batches := session.config.stash.get(_BATCHES, None):
        try:
            batches.save()
        except PortError as error:
            pytest.exit(str(error), pytest.ExitCode.TESTS_FAILED)


class _Judged(NamedTuple):
    verdict: str
    complaint: str  # empty if the verdict agrees


class _Batches:
    """The first test of a case makes all its selected calls at once. The others look up their verdicts."""

    def __init__(self, session: pytest.Session) -> None:
        self.config = session.config
        self.selected: dict[int, set[int]] = defaultdict(set)
        self.names: dict[Path, set[str]] = {}
        self.done: dict[tuple[int, int], _Judged] = {}
        for item in session.items:
            if isinstance(item, CallItem) and isinstance(item.parent, CaseFile):
                self.selected[id(item.case)].add(item.index)
                if item.case.file not in self.names:
                    self.names[item.case.file] = {case.name for case in item.parent.cases}

    @cached_property
    def checker(self) -> "Checker":
        from port.check.worker import start_worker
        from port.octave.process import start_host

        mode = _mode(self.config)
        # Both children start now, side by side.
        host, worker = None if mode == "replay" else start_host(), start_worker()
        from port.check.bench import Bench
        from port.check.checker import Checker, Options

        bench = Bench(host, worker)
        self.config.add_cleanup(bench.close)
        return Checker(Options(mode), bench)

    def judged(self, item: CallItem) -> _Judged:
        key = id(item.case)
        if (key, item.index) not in self.done:
            chosen = sorted(self.selected[key] | {item.index})
            self.done.update(zip(((key, index) for index in chosen), self._check(item.case, chosen), strict=True))
        return self.done[key, item.index]

    def _check(self, case: "Case", chosen: list[int]) -> list[_Judged]:
        from port.report import explain_call

        try:
            result = self.checker.check(case, chosen if case.points else None)
        except PortError as error:
            return [_Judged("not compared", f"not compared: {error}")] * len(chosen)
        judged = [
            _Judged(call.verdict.value, "" if call.verdict.agrees else explain_call(result, call))
            for call in result.calls
        ]
        return judged or [_Judged("not compared", f"not compared: {' '.join(result.notes)}")]

    def save(self) -> None:
        snapshots = self.checker.snapshots if "checker" in vars(self) else {}
        for file, snapshot in snapshots.items():
            snapshot.save(self.names.get(file))


_BATCHES = pytest.StashKey[_Batches]()
