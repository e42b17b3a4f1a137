"""Verdicts summarised over a grid, and what is known about each call that did not match."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, Context

from port.check.result import CallResult, CaseResult, CheckResult, OutputResult, Verdict
from port.report.check.values import PREVIEW_WIDTH, is_labels, preview
from port.report.document import Badge, Block, Bullets, Code, Facts, Paragraph, Section, Table, Text, Tone
from port.report.terminal import Console
from port.report.wording import capped, plural, scientific, sentences, shorten, with_code

TONES: dict[Verdict, Tone] = {
    Verdict.MATCH: "good",
    Verdict.WITHIN_NOISE: "noise",
    Verdict.NOT_COMPARED: "unknown",
    Verdict.DIFFERS: "bad",
}
RANK = {verdict: rank for rank, verdict in enumerate(Verdict)}
OUTPUT_HEADERS = ["output", "Octave", "Python", "error", "verdict"]

_EXPLAINED_CALLS = 3
_EXPLAINED_OUTPUTS = 5
_LISTED_VALUES = 200


def badge(verdict: Verdict) -> Badge:
    return Badge(verdict.value, TONES[verdict])


def tally(counts: Counter[Verdict]) -> str:
    """Such as "2 differ, 1 within noise, 40 match"."""
    return ", ".join(
        f"{counts[verdict]:,} {'differ' if verdict is Verdict.DIFFERS and counts[verdict] > 1 else verdict}"
        for verdict in reversed(Verdict)
        if counts[verdict]
    )


def headline(result: CheckResult) -> str:
    cases = Counter(case.verdict for case in result.judged())
    total = cases.total()
    if not total:
        return "There was nothing to compare."
    stored = "Octave's stored values" if result.replayed else "Octave"
    if result.verdict.agrees:
        scope = "this case" if total == 1 else "both cases" if total == 2 else f"all {total:,} cases"
        noisy = cases[Verdict.WITHIN_NOISE]
        which = "" if noisy == total else f"{noisy:,} of them "
        aside = f", {which}to within Octave's own noise" if noisy else ""
        return f"Python agrees with {stored} in {scope}{aside}."
    differing, unknown = cases[Verdict.DIFFERS], cases[Verdict.NOT_COMPARED]
    if not differing:
        return f"{unknown:,} of {plural(total, 'case')} could not be compared."
    aside = f", and {unknown:,} more could not be compared" if unknown else ""
    return f"Python differs from {stored} in {differing:,} of {plural(total, 'case')}{aside}."


def call_name(case: CaseResult, call: CallResult) -> str:
    return f"{case.name} [{call.label}]" if call.label else case.name


def largest_error(outputs: Iterable[OutputResult]) -> float | None:
    errors = (output.error for output in outputs if output.error is not None)
    return max(errors, key=lambda error: (math.isnan(error), error), default=None)


def severity(call: CallResult) -> tuple[int, float]:
    return RANK[call.verdict], largest_error(call.outputs) or 0.0


def interest(call: CallResult) -> tuple[float, ...]:
    """The worst call is shown in detail. Among equals, a long run with measured noise has the most to show."""
    steps = len(call.path.error) if call.path else 0
    measured = bool(call.path and call.path.noise is not None)
    return RANK[call.verdict], not call.failure, measured and steps > 1, steps, largest_error(call.outputs) or 0.0


def output_rows(case: CaseResult, width: int = PREVIEW_WIDTH, limit: int = 12) -> list[list[Text]]:
    """A row for each output and each verdict that it got, with the values of the call that is furthest off.

    Past `limit` rows of one verdict, the others with that verdict share a row.
    """
    found: dict[str, dict[Verdict, list[OutputResult]]] = defaultdict(lambda: defaultdict(list))
    for call in sorted(case.calls, key=interest, reverse=True):  # so that a tie goes to the call shown in detail
        for output in call.outputs:
            found[output.name][output.verdict].append(output)

    rows: list[list[Text]] = []
    seen: dict[Verdict, list[OutputResult]] = defaultdict(list)
    for name, verdicts in found.items():
        total = sum(map(len, verdicts.values()))
        for verdict in sorted(verdicts, key=RANK.__getitem__, reverse=True):
            outputs = verdicts[verdict]
            worst = max(outputs, key=lambda output: (output.error or 0.0, output.count))
            seen[verdict].append(worst)
            if len(seen[verdict]) <= limit:
                share = f" ({len(outputs):,} of {total:,})" if len(outputs) < total else ""
                values = Code(preview(worst.octave, width)), Code(preview(worst.python, width))
                rows.append([name + share, *values, scientific(worst.error), badge(verdict)])
    for verdict, outputs in seen.items():
        if rest := outputs[limit:]:
            rows.append([f"{len(rest):,} more", "", "", scientific(largest_error(rest)), badge(verdict)])
    return rows or [["", "", "", "", badge(case.verdict)]]


def findings(case: CaseResult, verdicts: Iterable[Verdict], named: bool = False) -> Iterator[Block]:
    """The worst call for each distinct cause among the calls with these verdicts, then a count of the others."""
    wanted = set(verdicts)
    calls = sorted((call for call in case.calls if call.verdict in wanted), key=severity, reverse=True)
    by_cause: dict[object, CallResult] = {}
    for call in calls:
        kind = call.diagnosis.kind if call.diagnosis else ""
        apart = (output for output in call.outputs if output.verdict is not Verdict.MATCH)
        telling = [output.name for output in apart if not output.verdict.agrees or _excuses_labels(output)]
        by_cause.setdefault((call.verdict, call.failure, kind, *telling), call)
    explained = list(by_cause.values())[:_EXPLAINED_CALLS]
    others = [call for call in calls if not any(call is shown for shown in explained)]
    for call in explained:
        blocks = list(call_findings(call))
        if others and call is explained[-1]:
            labels = "; ".join(other.label for other in others[:3]) + ("; …" if len(others) > 3 else "")
            blocks.append(Paragraph(f"Other calls: {tally(Counter(other.verdict for other in others))} ({labels})."))
        title = call_name(case, call) if named else call.label
        yield from [Section(title, blocks, badge(call.verdict))] if title else blocks


def call_findings(call: CallResult) -> Iterator[Block]:
    tone = TONES[call.verdict]
    if call.failure:
        yield Paragraph(shorten(call.failure, 4000), tone)
    outputs = [
        output
        for output in call.outputs
        if output.verdict is not Verdict.MATCH and not (call.failure and output.reason in ("", call.failure))
    ]
    outputs.sort(key=lambda output: RANK[output.verdict], reverse=True)
    shown, cut = capped(outputs, _EXPLAINED_OUTPUTS, "outputs that do not match")
    said = set()
    for output in shown:
        repeated = output.verdict is Verdict.DIFFERS and output.differing and output.reason in said
        yield Paragraph(describe(replace(output, reason="", noise=None) if repeated else output))
        said.add(output.reason)
        if output.mismatches and (output.verdict is Verdict.DIFFERS or _excuses_labels(output)):
            yield _mismatches(output)
    proofs = dict.fromkeys(output.noise.proof for output in outputs if output.noise)
    if remarks := sentences(cut, *proofs):
        yield Paragraph(remarks)
    if (found := call.diagnosis) and (found.start or found.cause or found.fix):
        yield Facts(
            {"Starts": with_code(found.start), "Likely cause": with_code(found.cause), "Fix": with_code(found.fix)},
            tone,
        )
    if call.notes:
        yield Bullets(call.notes)


def describe(output: OutputResult) -> str:
    """One output's verdict, in sentences."""
    share = (
        f" in {output.differing:,} of {plural(output.count, 'value')}" if output.count > 1 and output.differing else ""
    )
    error = f" (error {scientific(output.error)})" if output.error else ""
    opening = {
        Verdict.MATCH: f"matches{error}",
        Verdict.WITHIN_NOISE: f"is within noise{'' if output.reason else error}",
        Verdict.NOT_COMPARED: "was not compared",
        Verdict.DIFFERS: f"differs{share}{error}",
    }[output.verdict]
    parts = [f"{output.name} {opening}", output.reason]
    if output.noise and not output.reason:
        reruns = plural(output.noise.reruns, "rerun")
        moved = f"differs from itself by {scientific(output.noise.spread)}" if output.noise.spread else "does not move"
        parts.append(f"Octave {moved} over {reruns}")
    if output.passing_rtol is not None and output.verdict is Verdict.DIFFERS:
        parts.append(f"The smallest tolerance that would pass is rtol = {_rounded_up(output.passing_rtol)}")
    return sentences(*(part if part.endswith((".", "?")) else f"{part}." for part in parts if part))


def explain(case: CaseResult, call: CallResult) -> str:
    return Console().render([Section(call_name(case, call), list(call_findings(call)), badge(call.verdict))])


def _excuses_labels(output: OutputResult) -> bool:
    """Each prediction that noise excuses is listed. Other values that are within noise need no table."""
    return output.verdict is not Verdict.DIFFERS and bool(output.mismatches) and is_labels(output.octave)


def _mismatches(output: OutputResult) -> Table:
    listed = output.mismatches[:_LISTED_VALUES]
    rows: list[list[Text]] = [
        [
            f"{output.name}{' ' if item.place[:1].isalpha() else ''}{item.place}",
            shorten(item.octave, 200),
            shorten(item.python, 200),
            scientific(item.error),
        ]
        for item in listed
    ]
    note = f"These are the worst {len(listed):,}." if output.differing > len(listed) > 1 else ""
    return Table(["at", "Octave", "Python", "error"], rows, note=note)


def _rounded_up(tolerance: float) -> str:
    """To two digits and never down, so that the figure shown does pass."""
    return scientific(float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(float(tolerance)))))
