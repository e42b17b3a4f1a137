"""One case's part of the page."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from port.check.result import CaseResult, Source, Verdict
from port.files import bundled
from port.report.check.findings import (
    OUTPUT_HEADERS,
    badge,
    findings,
    interest,
    largest_error,
    output_rows,
    severity,
    tally,
)
from port.report.check.learning import learning_blocks
from port.report.document import Block, Bullets, Code, Columns, Facts, Language, Listing, Section, Table, Text
from port.report.wording import capped, duration, plural, scientific, sentences

_LISTED_CALLS = 40


def case_section(case: CaseResult, anchor: str, folded: bool | None = None, brief: bool = False) -> Section:
    """A card, which starts open where the case needs attention. `brief` keeps only the table of outputs."""
    note = "Each row shows the call that is furthest off." if len(case.calls) > 1 else ""
    blocks: list[Block] = [Table(OUTPUT_HEADERS, output_rows(case, limit=3 if brief else 20), note=note)]
    if case.notes:
        blocks.append(Bullets(case.notes))
    if not brief:
        blocks += findings(case, [verdict for verdict in Verdict if verdict is not Verdict.MATCH])
        blocks += _details(case)
    times = {"Octave's time": duration(case.octave_seconds), "Python's time": duration(case.python_seconds)}
    blocks.append(Facts({**times, "Case file": Code(_short(case.file))}))

    error = largest_error(output for call in case.calls for output in call.outputs)
    closeness = "" if error is None else ", identical" if error == 0 else f", error {scientific(error)}"
    summary = plural(len(case.calls), "call") + (closeness if error or case.verdict is Verdict.MATCH else "")
    folded = case.verdict.agrees if folded is None else folded
    return Section(case.name, blocks, badge(case.verdict), summary, anchor, folded)


def _details(case: CaseResult) -> Iterator[Block]:
    if case.calls:
        call = max(case.calls, key=interest)
        blocks = list(learning_blocks(case, call))
        if blocks:
            yield Section("Both sides in detail", blocks, summary=call.label)
    sides: list[tuple[Source | None, Language]] = [(case.octave_source, "octave"), (case.python_source, "python")]
    sources = [
        Listing(_short(source.file), source.text, language, source.first_line, _named_lines(case, source))
        for source, language in sides
        if source
    ]
    if sources:
        yield Section("Source", [Columns(sources)])
    if len(case.calls) > 1:
        counts = tally(Counter(call.verdict for call in case.calls))
        yield Section("Calls", [_calls(case)], summary=counts, folded=True)


def _named_lines(case: CaseResult, source: Source) -> frozenset[int]:
    """The lines of this file that a diagnosis or a failure points at."""
    found = [call.diagnosis for call in case.calls if call.diagnosis]
    said = {call.failure for call in case.calls} | {f"{each.start} {each.cause}" for each in found}
    place = re.compile(rf"(?<![\w.]){re.escape(PurePath(source.file).name)}, line (\d+)")
    return frozenset(int(line) for text in said for line in place.findall(text))


def _short(file: str) -> str:
    """A bundled file by its place in the project, and not by where that is installed."""
    return file.removeprefix(f"{bundled('fixtures').parent}{os.sep}")


def _calls(case: CaseResult) -> Table:
    many = len(case.calls) > _LISTED_CALLS
    calls, cut = capped(sorted(case.calls, key=severity, reverse=True) if many else case.calls, _LISTED_CALLS, "calls")
    rows: list[list[Text]] = [
        [call.label, scientific(largest_error(call.outputs)), badge(call.verdict)] for call in calls
    ]
    note = sentences(cut, "The worst come first, and the JSON report has them all.") if many else ""
    return Table(["call", "error", "verdict"], rows, note=note)
