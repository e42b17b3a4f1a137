"""Test entries as JUnit XML."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from xml.etree import ElementTree

from port.report.document import Entry
from port.report.wording import one_line, printable


def render_junit(kind: str, entries: Iterable[Entry]) -> str:
    entries = list(entries)
    suites = defaultdict(list)
    for entry in entries:
        suites[one_line(entry.suite)].append(entry)

    root = ElementTree.Element("testsuites", _totals(entries), name=f"octport {kind}")
    for name, members in suites.items():
        suite = ElementTree.SubElement(root, "testsuite", _totals(members), name=name)
        seen: Counter[str] = Counter()
        for entry in members:
            # Some CI systems keep one test of each name, which could hide a failure.
            seen[entry.name] += 1
            unique = entry.name if seen[entry.name] == 1 else f"{entry.name} #{seen[entry.name]}"
            test = ElementTree.SubElement(
                suite, "testcase", classname=name, name=one_line(unique), time=f"{entry.seconds:.4f}"
            )
            if entry.status != "passed":
                ElementTree.SubElement(test, entry.status, message=one_line(entry.message)).text = printable(
                    entry.details
                )
            elif entry.details:
                ElementTree.SubElement(test, "system-out").text = printable(entry.details)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<!-- octport report -->\n{ElementTree.tostring(root, "unicode")}\n'


def _totals(entries: list[Entry]) -> dict[str, str]:
    counts = Counter(entry.status for entry in entries)
    return {
        "tests": str(len(entries)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
        "time": f"{sum(entry.seconds for entry in entries):.3f}",
    }
