"""What `octport check` prints."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from textwrap import wrap

from port.check.result import CaseResult, CheckResult, Verdict
from port.report.check.findings import OUTPUT_HEADERS, badge, findings, headline, output_rows, tally
from port.report.check.survey import survey_section
from port.report.check.values import PREVIEW_WIDTH
from port.report.document import Block, Bullets, Paragraph, Table, Text
from port.report.terminal import Console
from port.report.wording import duration, plural, sentences, shorten, words

_FILED_VALUES = 26
_OTHER_COLUMNS = 30  # the error, the verdict and the gaps


def terminal(result: CheckResult) -> list[Block]:
    cases = list(result.judged())
    blocks: list[Block] = [_table(cases, Console.of_stdout().width)]
    if survey := survey_section(result):
        blocks.append(survey)
    # The worst comes last, where the eye is when the command ends.
    for verdict in (Verdict.WITHIN_NOISE, Verdict.NOT_COMPARED, Verdict.DIFFERS):
        blocks += _findings(cases, verdict)
    blocks.append(Bullets([f"{case.name}: {note}" for case in cases for note in case.notes]))

    counts = result.counts
    calls = f"{plural(counts.total(), 'call')} in {duration(result.seconds)}: {tally(counts)}." if counts else ""
    return [*blocks, Paragraph(("Verdict: ", badge(result.verdict), ". ", sentences(headline(result), calls)))]


def _findings(cases: list[CaseResult], verdict: Verdict) -> Iterator[Block]:
    """One failure that stops several whole cases, such as a missing snapshot, is told once."""
    alike: dict[object, list[CaseResult]] = defaultdict(list)
    for index, case in enumerate(cases):
        ends = {(call.verdict, call.failure, call.diagnosis) for call in case.calls}
        stopped = len(ends) == 1 and case.verdict is verdict and case.calls[0].failure
        alike[ends.pop() if stopped else index].append(case)
    for first, *others in alike.values():
        yield from findings(first, [verdict], named=True)
        if others:
            names = shorten("; ".join(case.name for case in others), 200)
            yield Paragraph(f"The same goes for {plural(len(others), 'more case')}: {names}")


def _table(cases: list[CaseResult], screen: int | None) -> Table:
    """On a screen, values are shortened and names are wrapped until it fits. In a file each name stays whole."""
    names = [case.name + (f" ({plural(len(case.calls), 'call')})" if len(case.calls) > 1 else "") for case in cases]
    name_width, value_width = None, _FILED_VALUES
    if screen and cases:
        outputs = max(len(words(row[0])) for case in cases for row in output_rows(case))
        spare = screen - max(outputs, 8) - _OTHER_COLUMNS
        value_width = min(max((spare - min(max(map(len, names)), spare * 2 // 5)) // 2, 10), PREVIEW_WIDTH)
        name_width = max(spare - 2 * value_width, 14)
        if name_width < 24:
            names = [case.name for case in cases]

    rows: list[list[Text]] = []
    for name, case in zip(names, cases, strict=True):
        lines = wrap(name, name_width) if name_width else [name]
        rows += [[line or "", *(row or [""] * 5)] for line, row in zip_longest(lines, output_rows(case, value_width))]
    return Table(["case", *OUTPUT_HEADERS], rows)
