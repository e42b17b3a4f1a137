"""What the reports say about a recording: a table of the user's folder."""

import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Any

from port.errors import Exit
from port.migrate.result import MigrateResult, RecordedFile, RecordResult, Status
from port.report.document import Badge, Block, Bullets, Code, Document, Entry, Paragraph, Section, Table, Text, Tone
from port.report.wording import capped, duration, plural, sentences

_TONES: dict[Status, Tone] = {Status.RECORDED: "good", Status.NEVER_CALLED: "unknown", Status.BROKEN: "bad"}


def terminal(result: RecordResult) -> list[Block]:
    return [*_blocks(result), Paragraph((_badge(result), ": ", _headline(result))), _next_step(result)]


def document(result: RecordResult) -> Document:
    counts = Counter(file.status for file in result.files)
    highlights = {f"files {status}": f"{counts[status]:,}" for status in Status if counts[status]}
    blocks = [*_blocks(result), _next_step(result)]
    return Document(f"Recording of {result.folder}", _headline(result), blocks, _badge(result), highlights)


def fields(result: RecordResult) -> dict[str, Any]:
    counts = Counter(file.status for file in result.files)
    shared = {
        name: getattr(result, name) for name in ("folder", "out", "submitters", "kept", "stored_bytes", "seconds")
    }
    return {
        "counts": {status.value: counts[status] for status in Status},
        **shared,
        "files": list(map(file_fields, result.files)),
    }


def file_fields(file: RecordedFile) -> dict[str, Any]:
    failure = file.failure and {"file": file.failure.file, "line": file.failure.line, "message": file.failure.message}
    return vars(file) | {"failure": failure, "twin": file.twin or None}


def entries(result: RecordResult) -> Iterator[Entry]:
    for file in result.files:
        if file.status is Status.BROKEN:
            yield Entry(result.folder, file.file, "error", str(file.failure))
        elif file.status is Status.NEVER_CALLED:
            yield Entry(result.folder, file.file, "skipped", file.status)
        else:
            yield Entry(result.folder, file.file, seconds=file.seconds or 0.0)
    if not any(file.calls_kept for file in result.files):
        yield Entry(result.folder, "record", "error", _headline(result))


def left_alone(result: RecordResult | MigrateResult) -> Iterator[Block]:
    if result.kept:
        names, cut = capped(result.kept, 20, "files")
        opening = f"Kept your own version of {', '.join(names)} in {result.out}."
        yield Paragraph(sentences(opening, cut, "Delete a file to have it written afresh."), "unknown")
    if result.submitters:
        yield Paragraph(f"Left out {plural(len(result.submitters), 'file')} for submitting work, which never run.")


def _blocks(result: RecordResult) -> Iterator[Block]:
    def row(file: RecordedFile) -> list[Text]:
        called = file.kind == "function" and file.calls_made
        twin = file.twin or ("none" if file.kind == "function" else "")
        counts = [f"{file.calls_made:,}", f"{file.calls_kept:,}"] if called else ["", ""]
        return [file.file, file.kind, Badge(file.status, _TONES[file.status]), *counts, *[twin] * result.paired]

    headers = ["file", "kind", "status", "calls", "kept", *["Python twin"] * result.paired]
    yield Table(headers, list(map(row, result.files)))
    if notes := [f"{file.file}: {note}" for file in result.files for note in file.notes]:
        yield Section("Notes", [Bullets(notes)])
    stopped: dict[str, list[str]] = {}
    for file in result.files:
        if file.failure:
            stopped.setdefault(str(file.failure), []).extend([file.file] * (file.file != file.failure.file))
    if stopped:
        items = [
            f"{failure} (this stops {', '.join(files)})" if files else failure for failure, files in stopped.items()
        ]
        yield Section("Broken", [Bullets(items)])
    yield from left_alone(result)


def _badge(result: RecordResult) -> Badge:
    return Badge("recorded", "good") if result.exit_code is Exit.OK else Badge("incomplete", "unknown")


def _headline(result: RecordResult) -> str:
    if not any(file.calls_kept or file.failure for file in result.files):
        return "Nothing was recorded, because no script ran. Add a script that calls these functions."
    parts = []
    for kind in ("script", "function"):
        if counts := Counter(file.status for file in result.files if file.kind == kind):
            tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
            parts.append(f"{plural(counts.total(), kind)}: {tally}.")
    return sentences(
        *parts, f"Wrote {result.stored_bytes / 1e6:,.2f} MB to {result.out} in {duration(result.seconds)}."
    )


def _next_step(result: RecordResult) -> Paragraph:
    if any(file.twin for file in result.files):
        return Paragraph(("Verify the port with: ", Code(shlex.join(["octport", "check", result.out]))))
    if result.paired:
        return Paragraph("No Python function has the name of an Octave one. Name each twin in its case file.")
    return Paragraph(("To pair these with a port of your own, run this again with ", Code("--python PATH"), "."))
