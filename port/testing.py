"""Compare a Python function with an `.m` file from inside an ordinary test."""

import atexit
import inspect
import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from port.check.case import Case, Point, Rule
from port.check.checker import Checker
from port.check.convert import to_octave
from port.check.header import declared_outputs
from port.check.load import check_returns
from port.check.result import CallResult
from port.errors import InputError, suggest
from port.files import shown
from port.octave.job import Call
from port.report import explain_call

_ONE_AT_A_TIME = threading.Lock()


def assert_matches_octave(
    original: str | Path,
    port: Callable[..., Any],
    /,
    *args: Any,
    returns: str | Sequence[str] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    zero_based: str | Sequence[str] = (),
    up_to_sign: str | Sequence[str] = (),
    printed: bool = False,
    path: str | Path | Sequence[str | Path] = (),
    timeout: float = 60,
) -> CallResult:
    """Call the function file `original` in Octave and `port` in Python with `args`, and assert that they agree.

    Python gets copies of `args` as they are. Octave gets integers as doubles, and 1-D arrays as columns. Every output
    that the file declares is compared, unless `returns` names the first few. `original`, and the folders in `path`,
    are relative to the calling file or else to the current folder. `timeout` limits Octave alone.
    """
    __tracebackhide__ = True
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    bases = [Path(caller.f_code.co_filename).parent if caller else Path(), Path()]
    file = _found(original, bases)
    folders = [_found(folder, bases) for folder in _listed(path)]
    if not callable(port):
        raise InputError(f"The second argument must be the Python function itself, and not {port!r:.60}.")
    outputs = _outputs(file, returns, printed)
    zero_based, up_to_sign = _listed(zero_based), _listed(up_to_sign)
    for name in [*zero_based, *up_to_sign]:
        if name not in outputs:
            raise InputError(f"{name!r} is not among the outputs that are compared.{suggest(name, outputs)}")
    if not (0 <= (rtol or 0) < 1 and 0 <= (atol or 0) < float("inf") and timeout > 0):
        raise InputError("rtol must be from 0 to below 1, atol finite and not negative, and timeout above 0.")

    call = Call(_names(port, len(args)), tuple(map(to_octave, args)), outputs)
    case = Case(
        name=file.stem,
        file=file,
        original=file,
        port=port,
        points=[Point("", call, python_values=args)],
        rules={name: Rule(rtol, atol, name in zero_based, name in up_to_sign) for name in outputs},
        printed=printed,
        timeout=timeout,
        root=Path(os.path.commonpath([file.parent, *folders])),
        path=folders,
        roles=next(({"history": name} for name in outputs if "hist" in name.lower()), {}),
    )
    with _ONE_AT_A_TIME:
        result = _checker().check(case)
    [judged] = result.calls
    if not judged.verdict.agrees:
        raise AssertionError(explain_call(result, judged))
    return judged


@cache
def _checker() -> Checker:
    """One Octave serves the whole process."""
    checker = Checker()
    atexit.register(checker.bench.close)
    return checker


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path) else list(given)


def _found(name: str | Path, bases: list[Path]) -> Path:
    places = list(dict.fromkeys(Path(os.path.normpath((base / name).absolute())) for base in bases))
    for place in places:
        if place.exists():
            return place
    hint = suggest(Path(name).name, [other.name for place in places for other in place.parent.glob("*")])
    raise InputError(f"There is no {' or '.join(map(shown, places))}.{hint}")


def _outputs(file: Path, returns: str | Sequence[str] | None, printed: bool) -> tuple[str, ...]:
    declared = declared_outputs(file) if file.suffix == ".m" else None
    if declared is None:
        raise InputError(f"{shown(file)} is not a function file. To check a script, write a case file.")
    if returns is None and "varargout" in declared:
        raise InputError(f"{shown(file)} returns varargout. Name the outputs to compare, with returns=[...].")
    outputs = declared if returns is None else _listed(returns)
    if not outputs and not printed:
        raise InputError(f"{shown(file)}: nothing would be compared. Name outputs in returns, or set printed=True.")
    check_returns(outputs, file)
    return tuple(outputs)


def _names(port: Callable[..., Any], count: int) -> tuple[str, ...]:
    """What messages call the arguments."""
    try:
        parameters = list(inspect.signature(port).parameters.values())
    except (TypeError, ValueError):  # some built-ins have no signature
        parameters = []
    names = [parameter.name for parameter in parameters if parameter.kind < parameter.VAR_POSITIONAL]
    return tuple(names[k] if k < len(names) else f"argument {k + 1}" for k in range(count))
