"""What the reports say about a `RecordResult` or a `MigrateResult`."""

from collections.abc import Iterable, Sequence
from typing import Any

from port.migrate.result import MigrateResult, RecordResult
from port.report import migrate_recorded as recorded
from port.report import migrate_translated as translated
from port.report.document import Block, Document, Entry


def terminal(result: RecordResult | MigrateResult) -> Sequence[Block]:
    return recorded.terminal(result) if isinstance(result, RecordResult) else translated.terminal(result)


def document(result: RecordResult | MigrateResult) -> Document:
    return recorded.document(result) if isinstance(result, RecordResult) else translated.document(result)


def fields(result: RecordResult | MigrateResult) -> dict[str, Any]:
    return recorded.fields(result) if isinstance(result, RecordResult) else translated.fields(result)


def entries(result: RecordResult | MigrateResult) -> Iterable[Entry]:
    return recorded.entries(result) if isinstance(result, RecordResult) else translated.entries(result)
