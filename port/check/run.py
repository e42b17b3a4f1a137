"""Check case files: the function behind `octport check`."""

import platform
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import numpy as np

from port.check.bench import Bench
from port.check.benches import Benches
from port.check.case import Case
from port.check.checker import Checker, Mode, Options
from port.check.collect import case_files
from port.check.load import load_cases
from port.check.result import CaseResult, CheckResult
from port.check.snapshot import Snapshot
from port.files import shown

_Task = tuple[Case, Sequence[int] | None]


def check(
    paths: Iterable[Path | str] = (),
    *,
    mode: Mode = "live",
    keyword: str = "",
    names: Collection[str] | None = None,
    jobs: int = 1,
    lines: bool = False,
    curves: bool = False,
    diagnose: bool = True,
    progress: Callable[[Iterator[CaseResult], int], Iterable[CaseResult]] | None = None,
    bench: Bench | None = None,
) -> CheckResult:
    """Run the cases in `paths`, or the bundled ones.

    `keyword` keeps the calls whose "case[label]" contains it, and `names` the cases with exactly those names.
    `progress` wraps the results as they arrive, and is told how many there will be.
    """
    start = time.perf_counter()
    by_file = {file: load_cases(file) for file in case_files(map(Path, paths))}
    cases = [case for found in by_file.values() for case in found if names is None or case.name in names]
    tasks = list(_chosen(cases, keyword))
    options, snapshots = Options(mode, lines, curves, diagnose), dict[Path, Snapshot]()
    about: dict[str, str] = {}

    def checked(bench: Bench, task: _Task) -> CaseResult:
        checker = Checker(options, bench, snapshots)
        result = checker.check(*task)
        about.update(checker.about)
        return result

    with closing(Benches(min(jobs, len(tasks)), bench)) as benches:
        arriving = benches.map(checked, tasks)
        results = list(progress(arriving, len(tasks)) if progress else arriving)
    for found in by_file.values():
        if found and found[0].file in snapshots:
            snapshots[found[0].file].save({case.name for case in found})
    nothing = [file for file, found in by_file.items() if not found]
    results += [CaseResult(file.name, shown(file), [], notes=["This file has no cases."]) for file in nothing]
    environment = about | python_environment()
    return CheckResult(results, environment, replayed=mode == "replay", seconds=time.perf_counter() - start)


def _chosen(cases: list[Case], keyword: str) -> Iterator[_Task]:
    for case in cases:
        if keyword.lower() in case.name.lower():
            yield case, None
        elif only := [
            k for k, point in enumerate(case.points) if keyword.lower() in f"{case.name}[{point.label}]".lower()
        ]:
            yield case, only


def python_environment() -> dict[str, str]:
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]
    return {
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "NumPy BLAS": f"{blas.get('name')} {blas.get('version', '')}".strip(),
        "SciPy": version("scipy"),
        "octport": version("octport"),
        "Platform": f"{platform.system()} {platform.machine()}",
    }
