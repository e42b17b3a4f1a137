"""From what the scripts did to the cases that can be checked."""

import math
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from port.check.case import PRINTED
from port.migrate.capture import RecordedCall, ScriptRun
from port.migrate.context import Context
from port.migrate.coursework import Coursework, SourceFile
from port.migrate.local import local_files
from port.migrate.pool import Pool, members
from port.migrate.sampling import held_back, sample
from port.migrate.volatile import volatile_variables
from port.octave.job import Outcome
from port.octave.transport import Opaque
from port.values import Handle, Value

SCRIPT_BUDGET = 6 * 2**20  # compressed bytes for one script's variables


@dataclass(frozen=True)
class PlannedCall:
    label: str
    args: tuple[Value, ...]
    returns: tuple[str, ...]
    outcome: Outcome | None  # None where Octave must be asked again
    globals: dict[str, Value] = field(default_factory=dict)
    held_back: bool = False  # from the translator


@dataclass(frozen=True)
class Plan:
    """One case: a script, or the calls that a function got from one folder."""

    name: str
    source: SourceFile
    folder: str
    calls: Sequence[PlannedCall]
    seconds: float  # of the scripts that made the calls
    read: frozenset[str]  # the files that those scripts opened
    path: tuple[str, ...] = ()
    data: tuple[str, ...] = ()  # the files in `folder` that a function names
    answers: tuple[str, ...] = ()
    local_files: dict[str, str] = field(default_factory=dict)  # of the local functions that its handles call

    @property
    def handles(self) -> dict[str, Handle]:
        values = (value for call in self.calls for value in (*call.args, call.globals))
        return {item.text: item for value in values for item in members(value) if isinstance(item, Handle)}


class Planner:
    """`notes` collects, for each file, what was left out and why."""

    def __init__(self, course: Coursework, runs: Sequence[ScriptRun], pool: Pool) -> None:
        self.course, self.runs, self.pool = course, runs, pool
        self.notes: dict[str, list[str]] = defaultdict(list)

    def plans(self) -> list[Plan]:
        scripts = [run for run in self.runs if self.course.sources[run.script].is_script and not run.outcome.failure]
        groups = defaultdict(list)
        for call in (call for run in self.runs for call in run.calls):
            if reason := _objects(call.args):
                self._note(call.file, f"Calls that were given {reason} cannot be stored.")
            else:
                groups[call.file, call.folder, call.answers].append(call)
        plans = [*map(self._script, scripts), *map(self._function, groups.values())]
        return list(_named_apart(sorted(plans, key=lambda plan: plan.source.path)))

    def _note(self, file: str, note: str) -> None:
        if note not in self.notes[file]:
            self.notes[file].append(note)

    def _script(self, run: ScriptRun) -> Plan:
        source = self.course.sources[run.script]
        reasons = volatile_variables(source) | {PRINTED: "the name of the printed text"}
        values = run.outcome.values
        reasons |= {name: reason for name, value in values.items() if (reason := _incomparable(value))}
        budget = SCRIPT_BUDGET
        for cost, name in sorted(
            (self.pool.cost([values[name]], run.script), name) for name in values.keys() - reasons
        ):
            if cost > budget:
                reasons[name] = "too large to store"
            budget -= cost
        if left_out := [f"{name} ({reasons[name]})" for name in values if name in reasons]:
            self._note(run.script, f"Not compared: {', '.join(left_out)}.")
        kept = {name: value for name, value in values.items() if name not in reasons}
        call = PlannedCall("", (), tuple(kept), replace(run.outcome, values=kept))
        return Plan(
            source.path.removesuffix(".m"), source, source.folder, [call], run.seconds, run.read, answers=run.answers
        )

    def _function(self, calls: list[RecordedCall]) -> Plan:
        first = calls[0]
        source = self.course.sources[first.file]
        context = Context(self.course, source, calls)
        calls = sample([_as_case(call, context) for call in calls], self.pool, remembers=context.remembers)
        unseen = held_back(calls)
        runs = [run for run in self.runs if any(call.script == run.script for call in calls)]
        read = frozenset(file for run in runs for file in run.read)
        return Plan(
            source.path.removesuffix(".m") + (f" from {first.folder}" if first.folder != source.folder else ""),
            source,
            first.folder,
            [self._call(call, context, call in unseen) for call in calls],
            max(run.seconds for run in runs),
            read,
            context.path,
            tuple(file for file in sorted(read) if posixpath.relpath(file, first.folder) in context.words),
            first.answers,
            local_files(context.callbacks, (file for path, file in self.course.sources.items() if path in read)),
        )

    def _call(self, call: RecordedCall, context: Context, unseen: bool) -> PlannedCall:
        assert context.source.function
        outcome, count = call.outcome, call.outputs_asked
        values = list(outcome.values.values()) if outcome else []
        if context.must_repeat or len(values) < count:
            outcome = None
        for place, value in enumerate(values[:count]):
            if what := _incomparable(value):
                self._note(call.file, f"Output {place + 1} is {what}, so it and any later ones are not compared.")
                outcome, count = outcome if context.gives_all_outputs else None, place
                break
        names = [f"{name}_" if name == PRINTED else name for name in context.source.function.outputs]
        names = [*(name for name in names if name != "varargout"), *(f"varargout{k + 1}" for k in range(count))]
        returns = tuple(names[:count])
        outcome = outcome and replace(outcome, values=dict(zip(returns, values, strict=False)))
        label = f"{posixpath.basename(call.script)}, call {call.ordinal}"
        return PlannedCall(label, call.args, returns, outcome, call.globals, unseen)


def _as_case(call: RecordedCall, context: Context) -> RecordedCall:
    """With only the globals that the function may use, and asking for every output that is known."""
    known = len(call.outcome.values) if call.outcome and context.gives_all_outputs else 0
    shared = {name: call.globals[name] for name in sorted(context.globals & call.globals.keys())}
    return replace(call, globals=shared, outputs_asked=max(call.outputs_asked, known))


def timeout(plan: Plan) -> int:
    """Generous, because a port may well be slower than its original, and so may another machine."""
    return 60 * math.ceil(plan.seconds * 10 / 60 + 0.001)


def _incomparable(value: Value) -> str:
    return "a function handle" if isinstance(value, Handle) else _objects([value])


def _objects(values: Sequence[Value]) -> str:
    found = (item for value in values for item in members(value) if isinstance(item, Opaque))
    return next((f"an object of class {item.class_name}" for item in found), "")


def _named_apart(plans: list[Plan]) -> Iterator[Plan]:
    counts: dict[str, int] = defaultdict(int)
    for plan in plans:
        counts[plan.name] += 1
        yield plan if counts[plan.name] == 1 else replace(plan, name=f"{plan.name} ({counts[plan.name]})")
