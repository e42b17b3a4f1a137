"""What the reports say about a migration: a verdict for each file, and its two sources side by side."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

from port.check.case import PRINTED
from port.check.result import Verdict
from port.migrate.result import MigratedFile, MigrateResult, Status
from port.report import check
from port.report.check.findings import OUTPUT_HEADERS, RANK, findings, output_rows
from port.report.document import (
    Badge,
    Block,
    Bullets,
    Code,
    Columns,
    Document,
    Entry,
    Facts,
    Link,
    Listing,
    Paragraph,
    Section,
    Table,
    Text,
)
from port.report.migrate_recorded import file_fields, left_alone
from port.report.wording import duration, plural, sentences, shorten

_SOURCE_CHARACTERS = 1_500_000  # beyond this, the files that fared best are shown without their sources
_HEADERS = ["file", "verdict", "calls that agree", "held back", "never ran"]
_LEGEND = "The translator never saw the held-back calls. Lines that never ran are unchecked. Plots are not compared."


_NOISE = (
    "Within noise means about as close as Octave is to itself when its inputs change in the last place. "
    "The report has the figures."
)


def terminal(result: MigrateResult) -> list[Block]:
    blocks: list[Block] = [Table(_HEADERS, [[file.recorded.file, *_row(file)] for file in result.files], note=_LEGEND)]
    if remarks := [f"{file.recorded.file}: {remark}" for file in result.files for remark in _remarks(file, brief=True)]:
        blocks.append(Section("Notes", [Bullets(remarks)]))
    # The worst comes last, where the eye is when the command ends.
    for verdict in (Verdict.NOT_COMPARED, Verdict.DIFFERS):
        blocks += [block for case in result.check.judged() for block in findings(case, [verdict], named=True)]
    if result.check.counts[Verdict.WITHIN_NOISE]:
        blocks.append(Paragraph(_NOISE, "noise"))
    ending = (
        check.badge(result.verdict),
        ": ",
        _headline(result),
        f" Wrote {result.out} in {duration(result.seconds)}.",
    )
    return [*blocks, *left_alone(result), Paragraph(ending), _next_step(result)]


def document(result: MigrateResult) -> Document:
    files = sorted(result.files, key=lambda file: RANK[file.verdict], reverse=True)
    lengths = accumulate(len(file.octave_text) + len(file.python_text) for file in files)
    cards = [
        _card(file, f"file-{number}", length <= _SOURCE_CHARACTERS)
        for number, (file, length) in enumerate(zip(files, lengths, strict=True), 1)
    ]
    rows = [[Link(card.title, card.anchor), *_row(file)] for card, file in zip(cards, files, strict=True)]
    facts = Facts({**result.check.environment, "Total time": duration(result.seconds)})
    blocks = [
        Section("Verdicts", [Table(_HEADERS, rows, note=_LEGEND), *left_alone(result)]),
        Section("Files", cards),
        Section("Reproduce this", [_next_step(result), facts]),
    ]
    highlights = {
        f"{kind}s that agree": f"{sum(file.verdict.agrees for file in alike):,} of {len(alike):,}"
        for kind, alike in _by_kind(result)
    }
    highlights["calls compared"] = f"{result.check.counts.total() - result.check.counts[Verdict.NOT_COMPARED]:,}"
    title = f"{result.folder}, from Octave to Python"
    return Document(title, _headline(result), blocks, check.badge(result.verdict), highlights)


def fields(result: MigrateResult) -> dict[str, Any]:
    shared = {name: getattr(result, name) for name in ("verdict", "folder", "out", "submitters", "kept", "seconds")}
    return check.fields(result.check) | shared | {"files": list(map(_file_fields, result.files))}


def _file_fields(file: MigratedFile) -> dict[str, Any]:
    recorded = {name: value for name, value in file_fields(file.recorded).items() if name != "twin"}
    return recorded | {
        "python": file.python,
        "verdict": file.verdict,
        "unchecked": not file.cases,
        "counts": {verdict.value: file.counts[verdict] for verdict in Verdict},
        "calls_held_back": file.calls_held_back,
        "lines_never_run": file.never_ran,
        "unsupported": file.unsupported,
        "edited": file.edited,
        "cautious": file.cautious,
        "faithful": file.faithful,
        "cases": [case.name for case in file.cases],
    }


def entries(result: MigrateResult) -> Iterator[Entry]:
    yield from check.entries(result.check)
    for file in result.files:
        if file.verdict is Verdict.NOT_COMPARED and not file.counts[Verdict.NOT_COMPARED]:
            yield Entry(result.folder, file.recorded.file, "error", sentences(*_remarks(file)) or _badge(file).text)


def _badge(file: MigratedFile) -> Badge:
    if file.verdict is not Verdict.NOT_COMPARED:
        return check.badge(file.verdict)
    if file.recorded.status is Status.BROKEN:
        return Badge("not compared: the original fails", "unknown")
    if file.recorded.status is Status.NEVER_CALLED:
        return Badge("unchecked: never called", "unknown")
    return Badge("not compared: unsupported", "unknown") if file.unsupported else check.badge(file.verdict)


def _row(file: MigratedFile) -> list[Text]:
    counts = file.counts
    if not counts:
        return [_badge(file), "", "", ""]
    agreeing = f"{counts[Verdict.MATCH] + counts[Verdict.WITHIN_NOISE]:,} of {counts.total():,}"
    outputs = (output for case in file.cases for call in case.calls for output in call.outputs)
    if all(output.name == PRINTED and output.octave == "" for output in outputs):
        agreeing += " (no output)"
    return [_badge(file), agreeing, file.calls_held_back or "", shorten(_lines(file.never_ran or []), 40)]


def _lines(lines: Sequence[int]) -> str:
    return f"{'lines' if lines[1:] else 'line'} {_spans(lines)}" if lines else ""


def _spans(lines: Sequence[int]) -> str:
    """Such as "4, 9-12"."""
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _remarks(file: MigratedFile, brief: bool = False) -> Iterator[str]:
    if failure := file.recorded.failure:
        own = failure.file == file.recorded.file
        place = f" at line {failure.line}" if own and failure.line else ""
        yield f"The original fails{place}: {failure.message if own else failure}"
    constructs = [] if file.edited else file.unsupported
    listed = constructs[:3] if brief else constructs
    yield from (f"Line {construct.line} is not translated: {construct.reason}." for construct in listed)
    if rest := sorted({construct.line for construct in constructs[len(listed) :]}):
        yield f"There is more that is not translated, on {_lines(rest)}."
    yield from file.recorded.notes


def _card(file: MigratedFile, anchor: str, with_sources: bool) -> Section:
    blocks: list[Block] = [Bullets(list(_remarks(file)))]
    if file.cautious:
        blocks.append(Paragraph("It assumes nothing about its input, because a plainer translation raised an error."))
    if file.faithful:
        blocks.append(Paragraph("It adds and multiplies in Octave's order, because a result depends on the rounding."))
    for case in file.cases:
        blocks.append(Table(OUTPUT_HEADERS, output_rows(case), title=case.name if len(file.cases) > 1 else ""))
        blocks += findings(case, [verdict for verdict in Verdict if verdict is not Verdict.MATCH])
    never_ran = frozenset(file.never_ran or () if file.cases else ())
    if never_ran:
        blocks.append(Paragraph(f"Never run, and so unchecked: {_lines(sorted(never_ran))}."))
    if with_sources:
        octave = Listing(file.recorded.file, file.octave_text, "octave", marked=never_ran)
        python = Listing(
            file.python, file.python_text, "python", marked=frozenset(file.python_never_ran if never_ran else ())
        )
        blocks.append(Columns([octave, python]))
    summary = f"{file.recorded.kind}, {plural(file.counts.total(), 'call')}" + ", your own version" * file.edited
    return Section(
        file.recorded.file, blocks, _badge(file), summary, anchor, folded=file.verdict is not Verdict.DIFFERS
    )


def _by_kind(result: MigrateResult) -> Iterator[tuple[str, list[MigratedFile]]]:
    for kind in ("function", "script"):
        if alike := [file for file in result.files if file.recorded.kind == kind]:
            yield kind, alike


def _headline(result: MigrateResult) -> str:
    if result.verdict is Verdict.MATCH:
        files_checked = " and ".join(plural(len(files), kind) for kind, files in _by_kind(result))
        return f"Python gives Octave's results in every recorded call of {files_checked}."
    parts = []
    for kind, files in _by_kind(result):
        counts = Counter(
            "unchecked" if file.recorded.status is Status.NEVER_CALLED else file.verdict.value for file in files
        )
        words = [word for word in (*Verdict, "unchecked") if counts[word]]
        tally = ", ".join(
            f"{counts[word]:,} {'differ' if word is Verdict.DIFFERS and counts[word] > 1 else word}" for word in words
        )
        parts.append(f"{plural(len(files), kind)}: {tally}.")
    return sentences(*parts)


def _next_step(result: MigrateResult) -> Paragraph:
    return Paragraph(("Check it again at any time, without Octave: ", Code(f"cd {shlex.quote(result.out)} && pytest")))
