"""Find the variables of a script that no two runs, or no two languages, could agree on."""

from port.migrate.coursework import SourceFile
from port.octave.standins import DRAWING
from port.syntax import nodes, walk

CLOCKS = frozenset({"clock", "cputime", "date", "etime", "now", "tic", "time", "toc"})
_RESOURCES = frozenset({"fopen", "get", "xlim", "ylim", "zlim", *DRAWING.split()})


def volatile_variables(source: SourceFile) -> dict[str, str]:
    """Each such variable, with what it holds."""
    assignments = [
        (node.value, {_head(target) for target in node.targets})
        for node in source.parts
        if isinstance(node, nodes.Assign | nodes.AssignExpression)
    ]
    variables = {name for _, targets in assignments for name in targets}
    resources = {name for value, targets in assignments if _head(value) in _RESOURCES - variables for name in targets}
    reads = [({node.id for node in walk(value) if isinstance(node, nodes.Name)}, set_) for value, set_ in assignments]
    times = set(CLOCKS - variables)
    while spread := {name for read, targets in reads if read & times for name in targets} - times:
        times |= spread
    return dict.fromkeys(resources, "an open file or a figure") | dict.fromkeys(times & variables, "a time")


def _head(node: nodes.Expression) -> str:
    while isinstance(node, nodes.Index | nodes.CellIndex | nodes.Field | nodes.DynamicField):
        node = node.target
    return node.id if isinstance(node, nodes.Name) else ""
