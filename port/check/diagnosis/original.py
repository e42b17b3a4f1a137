"""Watch the variables of the original: its main function, or a script's own statements."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from port.check.diagnosis.watch import Variables, Writes, kept
from port.check.evidence import Evidence
from port.syntax import children, nodes, parse, walk

_SECONDS = 5


@dataclass(frozen=True)
class Assignment:
    name: str
    line: int
    end_line: int
    reads: frozenset[str]  # with the names in the conditions and loop headers around it


@dataclass(frozen=True)
class Watched:
    variables: Variables
    reads: dict[str, set[str]]  # what each variable is computed from


def watch_original(evidence: Evidence) -> Watched | None:
    text = evidence.octave_source.text + "\n"
    tree = parse(text)
    main = None if tree.is_script else tree.functions[0]
    assignments = [one for statement in (main or tree).body for one in _assignments(statement, frozenset())]
    lines, reads = text.split("\n"), defaultdict[str, set[str]](set)
    watched = {(one.name, one.end_line): one for one in assignments if not main or one.end_line < main.body_end[0]}
    for key, one in enumerate(watched.values()):
        lines[one.end_line - 1] += f"\nif exist ('{one.name}', 'var'), octport_watch ('w{key}', {one.name}); end"
    for one in assignments:
        reads[one.name] |= one.reads
    case = evidence.case
    case = replace(case, files=[*case.files, Path(__file__).with_name("octport_watch.m")], timeout=_SECONDS)
    outcome = replace(evidence, case=case).rerun_octave(source="\n".join(lines))
    if outcome is None or outcome.failure:
        return None
    variables: Variables = {}
    for key, one in enumerate(watched.values()):
        if raw := outcome.kept.get(f"w{key}"):
            first, times = list(map(kept, raw["first"].flat)), raw["times"].ravel().tolist()
            writes = Writes(one.line, int(raw["count"].item()), first, kept(raw["last"]), times)
            variables.setdefault(one.name, {})[one.line] = writes
    return Watched(variables, reads)


def _names(node: nodes.Node) -> frozenset[str]:
    return frozenset(inner.id for inner in walk(node) if isinstance(inner, nodes.Name))


def _assignments(node: nodes.Node, around: frozenset[str]) -> Iterator[Assignment]:
    if isinstance(node, nodes.Assign):
        for target in node.targets:
            while isinstance(target, nodes.Index):
                target = target.target
            if isinstance(target, nodes.Name):
                yield Assignment(target.id, node.line, node.end_line, around | _names(node))
    elif not isinstance(node, nodes.Function | nodes.Expression):
        for child in children(node):
            if isinstance(child, nodes.Expression):
                around |= _names(child)
            yield from _assignments(child, around)
