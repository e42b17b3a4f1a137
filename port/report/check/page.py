"""The page for a check: the verdict, what needs attention, then each case."""

from dataclasses import replace
from itertools import accumulate

from port.check.result import CaseResult, CheckResult, Verdict
from port.report.check.case_page import case_section
from port.report.check.findings import RANK, badge, describe, headline, largest_error, severity
from port.report.check.survey import survey_section
from port.report.document import Block, Chart, Columns, Document, Facts, Link, Listing, Paragraph, Section, Table, Text
from port.report.wording import LONGEST_LISTING, capped, duration, scientific, sentences, shorten, with_code

# Beyond these the page would grow with the job. The worst cases are the ones that are kept.
_CASES = 400
_DETAIL_BYTES = 3_000_000

_COUNTED = {
    Verdict.DIFFERS: "calls that differ",
    Verdict.NOT_COMPARED: "calls not compared",
    Verdict.WITHIN_NOISE: "calls within noise",
    Verdict.MATCH: "calls that match",
}
_MEANINGS: dict[str, Text] = {
    "match": "Every value is within tolerance. Labels, indices and text are identical.",
    "within noise": "Outside tolerance, but about as close as Octave is to itself when its inputs change in the last "
    "place. This counts as agreeing.",
    "differs": "Both sides gave values that disagree, or Python raised an error.",
    "not compared": "There is no evidence either way. This never counts as agreeing.",
    "error": "The largest difference in an output, divided by the largest value in it.",
}


def document(result: CheckResult) -> Document:
    ranked = sorted(result.judged(), key=lambda case: RANK[case.verdict], reverse=True)
    cases, cut = capped(ranked, _CASES, "cases")
    anchored = [(f"case-{index}", case) for index, case in enumerate(cases, 1)]

    blocks: list[Block] = []
    for title, verdicts in (
        ("Needs attention", {Verdict.DIFFERS, Verdict.NOT_COMPARED}),
        ("Within noise", {Verdict.WITHIN_NOISE}),
    ):
        rows: list[list[Text]] = [
            [Link(case.name, anchor), badge(case.verdict), with_code(shorten(_finding(case), 500))]
            for anchor, case in anchored
            if case.verdict in verdicts
        ]
        if rows:
            blocks.append(Section(title, [Table(["case", "verdict", "finding"], rows)]))

    full = sum(weight <= _DETAIL_BYTES for weight in accumulate(map(_weight, cases)))
    cards = [
        case_section(case, anchor, folded=False if len(cases) <= 3 else None, brief=index >= full)
        for index, (anchor, case) in enumerate(anchored)
    ]
    if cards and all(card.folded for card in cards):
        # With nothing to mend, the case that has the most to show is the one that starts open.
        richest = max(range(len(cards)), key=lambda index: _figures(cards[index]))
        cards.insert(0, replace(cards.pop(richest), folded=False))
    brief = f"Findings, sources and figures are shown for the worst {full} cases. The JSON report has every call."
    notice = [Paragraph(sentences(cut, brief))] if len(cases) > full else []
    survey = survey_section(result, "Bars are on a logarithmic scale.")
    sections = [Section("Cases", [*notice, *cards]) if cards else None, survey]
    blocks += filter(None, reversed(sections) if result.verdict.agrees else sections)
    blocks += [Section("Reproduce this", _provenance(result)), Section("Reading the verdicts", [Facts(_MEANINGS)])]
    return Document("Octave and Python, side by side", headline(result), blocks, badge(result.verdict), _totals(result))


def _figures(block: Block) -> int:
    if isinstance(block, Section | Columns):
        return sum(map(_figures, block.blocks))
    return isinstance(block, Chart | Table)


def _weight(case: CaseResult) -> int:
    """A generous guess at the bytes that a case's full card takes."""
    sources = [min(len(source.text), LONGEST_LISTING) for source in (case.octave_source, case.python_source) if source]
    drawn = any(call.path or any(out.name == case.roles.get("theta") for out in call.outputs) for call in case.calls)
    findings = 0 if case.verdict is Verdict.MATCH else 20_000
    return 4 * sum(sources) + 35_000 * drawn + findings + min(250 * len(case.calls), 10_000)


def _finding(case: CaseResult) -> str:
    """The one thing to know about a case that does not match."""
    if not case.calls:
        return sentences(*case.notes)
    call = max(case.calls, key=severity)
    if call.diagnosis and call.diagnosis.cause:
        return call.diagnosis.cause + (call.diagnosis.fix and f"\nFix: {call.diagnosis.fix}")
    worst = max(call.outputs, key=lambda output: RANK[output.verdict], default=None)
    return call.failure or (sentences(describe(worst), worst.noise.proof if worst.noise else "") if worst else "")


def _totals(result: CheckResult) -> dict[str, str]:
    counts = result.counts
    order = Verdict if result.verdict.agrees else reversed(Verdict)
    totals = {_COUNTED[verdict]: f"{counts[verdict]:,}" for verdict in order if counts[verdict]}
    outputs = (output for case in result.judged() for call in case.calls for output in call.outputs)
    error = largest_error(output for output in outputs if output.verdict is Verdict.MATCH)
    if error is not None and result.verdict.agrees:
        totals["largest error in a match"] = scientific(error)
    return totals


def _provenance(result: CheckResult) -> list[Block]:
    source = "stored snapshots" if result.replayed else "a live run"
    facts = Facts({"Octave's values": source, **result.environment, "Total time": duration(result.seconds)})
    return [Listing("", result.command, first_line=None), facts] if result.command else [facts]
