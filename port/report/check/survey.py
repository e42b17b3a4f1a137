"""How far other solvers land from Octave's answer. This is information, and never a verdict."""

from port.check.result import CheckResult, OutputResult
from port.report.check.findings import call_name
from port.report.check.values import is_labels
from port.report.document import Table, Text
from port.report.wording import capped, scientific, shorten

TITLE = "How far other solvers land from Octave"


def survey_table(result: CheckResult) -> Table | None:
    calls, cut = capped([(case, call) for case in result.cases if case.survey for call in case.calls], 100)
    if not calls:
        return None
    names = list(dict.fromkeys(output.name for _, call in calls for output in call.outputs))
    rows: list[list[Text]] = []
    for case, call in calls:
        cells = {output.name: _distance(output) for output in call.outputs}
        rows.append([call_name(case, call), *(cells.get(name, "") for name in names)])
    return Table(["case", *names], rows, note=cut)


def _distance(output: OutputResult) -> str:
    if output.error is None:
        return shorten(output.reason, 60) or "no answer"
    if output.count > 1 and is_labels(output.octave):
        return f"{output.differing:,} of {output.count:,} differ"
    return scientific(output.error)
