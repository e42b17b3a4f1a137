"""What `octport check` prints."""

from port.check.result import CheckResult, Verdict
from port.report.check import survey
from port.report.check.findings import OUTPUT_HEADERS, badge, findings, headline, output_rows, tally
from port.report.document import Block, Bullets, Paragraph, Section, Table, Text
from port.report.wording import duration, plural, sentences


def terminal(result: CheckResult) -> list[Block]:
    cases = list(result.judged())
    rows: list[list[Text]] = []
    for case in cases:
        name = case.name if len(case.calls) == 1 else f"{case.name} ({plural(len(case.calls), 'call')})"
        rows += [["" if index else name, *row] for index, row in enumerate(output_rows(case))]
    blocks: list[Block] = [Table(["case", *OUTPUT_HEADERS], rows)]

    if table := survey.survey_table(result):
        blocks.append(Section(survey.TITLE, [table], summary="for information"))
    # The worst comes last, where the eye is when the command ends.
    for verdict in (Verdict.WITHIN_NOISE, Verdict.NOT_COMPARED, Verdict.DIFFERS):
        blocks += [block for case in cases for block in findings(case, [verdict], named=True)]
    blocks.append(Bullets([f"{case.name}: {note}" for case in cases for note in case.notes]))

    counts = result.counts
    calls = f"{plural(counts.total(), 'call')} in {duration(result.seconds)}: {tally(counts)}." if counts else ""
    return [*blocks, Paragraph((badge(result.verdict), ": ", sentences(headline(result), calls)))]
