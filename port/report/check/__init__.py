"""What the reports say about a `CheckResult`."""

from port.report.check.console import terminal
from port.report.check.export import entries, fields
from port.report.check.findings import badge
from port.report.check.page import document

__all__ = ["badge", "document", "entries", "fields", "terminal"]
