"""Choose the few calls of a function that are worth keeping, and those that the translator may see."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from port.migrate.capture import RecordedCall
from port.migrate.pool import Pool
from port.values import Handle, Value

MAX_CALLS = 40
# Compressed bytes that one function may add: for its last call and each new kind of call, and for any other.
KEY_BUDGET = 16 * 2**20
OTHER_BUDGET = 2 * 2**20


def shape(call: RecordedCall) -> Hashable:
    return call.outputs_asked, *(_describe(value, largest=2**62) for value in call.args)


def kind(call: RecordedCall) -> Hashable:
    """Like `shape`, but it only tells scalars, rows, columns and matrices apart."""
    return call.outputs_asked, *(_describe(value, largest=2) for value in call.args)


def _describe(value: Value, largest: int) -> Hashable:
    if isinstance(value, Handle):
        return value.text
    if isinstance(value, dict):
        return tuple((name, _describe(item, largest)) for name, item in value.items())
    sizes = (len(value),) if isinstance(value, str) else getattr(value, "shape", ())
    return type(value).__name__, str(getattr(value, "dtype", "")), *(min(size, largest) for size in sizes)


def sample(calls: Sequence[RecordedCall], pool: Pool, *, remembers: bool) -> list[RecordedCall]:
    """The first call, the last, each new kind and shape, and a few more, as far as the budgets go.

    The same call is kept twice only if the function `remembers` earlier ones.
    """

    def inputs(call: RecordedCall) -> Hashable:
        return call.outputs_asked, *map(pool.digest, [*call.args, call.globals]), _draws(call)

    distinct = list(calls) if remembers else _firsts(calls, inputs)
    last_of_each_script = {call.script: call for call in distinct}.values()
    key = [*_firsts(distinct, kind), *distinct[-1:]]
    other = [*_firsts(distinct, shape), *last_of_each_script, *distinct]
    chosen: set[RecordedCall] = set()
    for candidates, budget in ((key, KEY_BUDGET), (other, OTHER_BUDGET)):
        for call in candidates:
            values = [*call.args, call.globals, *(call.outcome.values.values() if call.outcome else ())]
            cost = pool.cost(values, call.folder)
            if call not in chosen and len(chosen) < MAX_CALLS and (cost <= budget or not chosen):
                chosen.add(call)
                pool.pay(values, call.folder)
                budget -= cost
    return [call for call in distinct if call in chosen]


def held_back(calls: Sequence[RecordedCall]) -> set[RecordedCall]:
    """Every second call of each kind. The translator sees each kind, but is checked on calls that it never saw."""
    by_kind = defaultdict(list)
    for call in calls:
        by_kind[kind(call)].append(call)
    return {call for alike in by_kind.values() for call in alike[1::2]}


def _draws(call: RecordedCall) -> Hashable:
    """Calls with the same arguments still differ if they draw random numbers."""
    return call.outcome.draws[0][1].tobytes()[:8] if call.outcome and call.outcome.draws else None


def _firsts(calls: Sequence[RecordedCall], key: Callable[[RecordedCall], Hashable]) -> list[RecordedCall]:
    firsts: dict[Hashable, RecordedCall] = {}
    for call in calls:
        firsts.setdefault(key(call), call)
    return list(firsts.values())
