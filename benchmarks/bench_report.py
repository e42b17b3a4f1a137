"""How the time and memory of each report grow, from a 1,000-call check to one ten times that size."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from measure import Row, best_time

from port.check.result import CallResult, CaseResult, CheckResult, OutputResult, Path, Source, Verdict
from port.files import bundled, read_text
from port.report import render_report, render_terminal

_CASES = 40
_PAGE_LIMIT = 5e6


def synthetic_check(calls: int) -> CheckResult:
    """Cases like the bundled descents, each with sources, theta, a cost history and a boundary to draw."""
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(100), rng.normal(size=(100, 2))])
    y = (X[:, 1:2] > X[:, 2:]).astype(float)
    cost = np.geomspace(0.69, 0.2, 1500)
    path = Path("J_history", cost, cost, rng.random(1500) * 1e-15)
    source = Source("gradientDescent.m", read_text(bundled("octave_reference") / "gradientDescent.m"))

    def call(index: int) -> CallResult:
        values = {"theta": rng.normal(size=(3, 1)), "J_history": cost[:, None]}
        outputs = [OutputResult(name, Verdict.MATCH, value, value, 0.0, value.size) for name, value in values.items()]
        return CallResult(f"alpha={index}", {"X": X, "y": y}, outputs, path=path)

    roles = {role: role for role in ("X", "y", "theta")}
    grids = ([call(index) for index in range(calls // _CASES)] for _ in range(_CASES))
    return CheckResult(
        [CaseResult(f"case {n}", "cases.toml", grid, source, roles=roles) for n, grid in enumerate(grids)]
    )


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def run(quick: bool) -> list[Row]:
    calls = 200 if quick else 1000
    usual, large = synthetic_check(calls), synthetic_check(10 * calls)
    renderers: dict[str, Callable[[CheckResult], str]] = {"terminal": render_terminal}
    renderers |= {format: partial(render_report, format=format) for format in ("html", "markdown", "json", "junit")}

    rows = []
    peer = f"ten times that of {calls:,} calls"
    for name, render in renderers.items():
        work = f"{name} report of {10 * calls:,} calls"
        ours, theirs = partial(render, large), partial(render, usual)
        rows.append(Row(f"{work}, time", peer, best_time(ours, 2), 10 * best_time(theirs, 2)))
        rows.append(Row(f"{work}, peak memory", peer, peak_megabytes(ours), 10 * peak_megabytes(theirs), unit="MB"))
    size = len(render_report(large, "html").encode())
    return [
        *rows,
        Row(f"html report of {10 * calls:,} calls, size", "the limit", size / 1e6, _PAGE_LIMIT / 1e6, 1, "MB"),
    ]
