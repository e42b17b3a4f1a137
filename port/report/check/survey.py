"""How far other solvers land from Octave's answer. This is information, and never a verdict."""

import math
from collections import defaultdict

from port.check.result import CallResult, CaseResult, CheckResult, OutputResult
from port.report.check.findings import largest_error
from port.report.check.values import is_labels
from port.report.document import Bar, Block, Bullets, Paragraph, Section, Table, Text
from port.report.wording import capped, plural, scientific, sentences

_ROWS = 100
_COLUMNS = 4
_EXPLANATION = (
    "Each figure is the largest difference from Octave's answer, divided by that answer's largest value, so 0.20 is "
    "20% off. They were measured in this run, and never count as a failure."
)


def survey_section(result: CheckResult, remark: str = "") -> Section | None:
    """A column for each survey case and a row for each grid point. Cases with the same grid share a table."""
    cases = [case for case in result.cases if case.survey]
    if not cases:
        return None
    by_grid = defaultdict(list)
    for case in cases:
        by_grid[tuple(call.label for call in case.calls)].append(case)
    blocks: list[Block] = [
        _table(group[start : start + _COLUMNS])
        for group in by_grid.values()
        for start in range(0, len(group), _COLUMNS)
    ]
    failures = dict.fromkeys(call.failure for case in cases for call in case.calls if call.failure)
    blocks += [Bullets(list(failures)[:3]), Paragraph(sentences(_EXPLANATION, remark))]
    return Section("How far other solvers land from Octave", blocks, anchor="survey")


def _table(cases: list[CaseResult]) -> Table:
    points, cut = capped(list(zip(*(case.calls for case in cases), strict=True)), _ROWS)
    rows: list[list[Text]] = [[calls[0].label.removeprefix("solver="), *map(_distance, calls)] for calls in points]
    return Table(["solver", *(case.name.removeprefix("survey: ") for case in cases)], rows, note=cut)


def _distance(call: CallResult) -> Text:
    error = largest_error(output for output in call.outputs if not _predicts(output))
    if error is None:
        return "no answer" if call.failure else call.verdict.value
    changed = sum(output.differing for output in call.outputs if _predicts(output))
    text = f"({plural(changed, 'label')} changed) {scientific(error)}" if changed else scientific(error)
    # The bar's scale is logarithmic, from the last place of a double up to ten times the answer.
    return Bar(text, math.log10(error + 1e-16) + 16, (0, 17))


def _predicts(output: OutputResult) -> bool:
    return is_labels(output.octave) and is_labels(output.python)
