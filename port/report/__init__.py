"""Results as terminal text, and as HTML, Markdown, JSON or JUnit reports.

The module `port.report.<part>` describes each result defined under `port.<part>`, with the functions of `Pages`.
"""

import os
import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from port.errors import InputError
from port.files import atomic, explained

if TYPE_CHECKING:
    from port.check.result import CallResult, CaseResult
    from port.report.document import Block, Document, Entry

__all__ = ["explain_call", "render_report", "render_terminal", "validate_target", "write_report"]

_FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".xml": "junit",
}
# Every report says near its start what wrote it. Only such a file is ever replaced.
_SIGNATURE = re.compile(rb'\s*(<[!?][^>]*>\s*)?(<!-- octport report -->|\{\s*"format":\s*"octport report")')


class Pages(Protocol):
    def terminal(self, result: Any) -> "Sequence[Block]": ...

    def document(self, result: Any) -> "Document": ...

    def fields(self, result: Any) -> dict[str, Any]: ...

    def entries(self, result: Any) -> "Iterable[Entry]": ...


def render_terminal(result: object) -> str:
    """The text that a command prints, fitted to what standard output can show."""
    from port.report.terminal import Console

    return Console.of_stdout().render(_pages(result).terminal(result))


def explain_call(case: "CaseResult", call: "CallResult") -> str:
    """Why a call did not match, as plain text: the counts, the worst values and the diagnosis."""
    from port.report.check.findings import explain

    return explain(case, call)


def render_report(result: object, format: str) -> str:
    """A report as text. `format` is "html", "markdown", "json" or "junit"."""
    pages = _pages(result)
    kind = type(result).__name__.removesuffix("Result").lower()
    match format:
        case "html":
            from port.report.html import render_html

            return render_html(pages.document(result))
        case "markdown":
            from port.report.markdown import render_markdown

            return render_markdown(pages.document(result))
        case "json":
            from port.report.json import render_json

            return render_json(kind, cast(Any, result).exit_code, pages.fields(result))
        case "junit":
            from port.report.junit import render_junit

            return render_junit(kind, pages.entries(result))
    raise InputError(f"{format!r} is not a report format. Use html, markdown, json or junit.")


def write_report(result: object, path: Path | str, format: str | None = None) -> None:
    """Write a report atomically, in the format that the suffix names unless one is given."""
    path = Path(path)
    text = render_report(result, validate_target(path, format))
    with atomic(path.resolve()) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def validate_target(path: Path | str, format: str | None = None) -> str:
    """The format to write at `path`. Refuses an unknown suffix, and a file there that is not an earlier report."""
    path = Path(path)
    format = format or _FORMATS.get(path.suffix.lower())
    if format is None:
        raise InputError(f"{path}: a report's name must end in .html, .md, .json or .xml (JUnit).")
    with explained(path):
        if not path.exists():
            folder = next(parent for parent in path.absolute().parents if parent.exists())
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise InputError(f"{path}: {folder} is not a folder that can be written to.")
            return format
        if not path.is_file():
            raise InputError(f"{path}: this is not an ordinary file. Give the name of a file to write.")
        with path.open("rb") as existing:
            start = existing.read(200)
    if start and not _SIGNATURE.match(start):
        raise InputError(f"{path} exists and is not an octport report, so it was left alone. Choose another name.")
    return format


def _pages(result: object) -> Pages:
    return cast(Pages, import_module(f"port.report.{type(result).__module__.split('.')[1]}"))
