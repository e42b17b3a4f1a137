"""Find the variables of a script that no two runs, or no two languages, could agree on."""

from port.migrate.coursework import SourceFile
from port.octave.standins import DRAWING
from port.syntax import nodes, walk

CLOCKS = frozenset({"clock", "cputime", "date", "etime", "now", "tic", "time", "toc"})
_MEASURES = frozenset({"axis", "get", "xlim", "ylim", "zlim"})
_RESOURCES = frozenset({"dir", "fopen", "tempname", *DRAWING.split()})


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
    reasons = dict.fromkeys(resources, "a file or a figure")
    for origins, reason in ((_MEASURES, "from the size of a figure"), (CLOCKS, "a time")):
        reached = set(origins - variables)
        while spread := {name for read, targets in reads if read & reached for name in targets} - reached:
            reached |= spread
        reasons |= dict.fromkeys(reached & variables, reason)
    return reasons


def _head(node: nodes.Expression) -> str:
    while isinstance(node, nodes.Index | nodes.CellIndex | nodes.Field | nodes.DynamicField):
        node = node.target
    return node.id if isinstance(node, nodes.Name) else ""
