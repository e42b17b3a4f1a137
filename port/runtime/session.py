"""The clock and the keyboard."""

import sys
import time
from datetime import datetime, timedelta

import numpy as np

from port.runtime.conversion import str2num
from port.runtime.core import Array, floats, scalar, text_of
from port.runtime.errors import OctaveError
from port.runtime.figures import at_terminal, drawnow
from port.runtime.formatting import unescape
from port.values import Value

_started: list[float] = []


def tic() -> None:
    """Start the stopwatch."""
    _started[:] = [time.time()]


def timer() -> np.uint64:
    """`id = tic`: the time in microseconds, for `toc(id)`."""
    return np.uint64(time.time() * 1e6)


def elapsed(start: Value = None) -> float:
    """`seconds = toc`."""
    if start is None and not _started:
        raise OctaveError("toc: function called before timer initialization with 'tic()'")
    return time.time() - (_started[0] if start is None else scalar(start) / 1e6)


def toc(start: Value = None) -> None:
    """Print the time since `tic`."""
    print(f"Elapsed time is {elapsed(start):g} seconds.")


def clock() -> Array:
    """[year month day hour minute seconds]."""
    now = datetime.now()
    return np.array([[*now.timetuple()[:5], now.second + now.microsecond / 1e6]])


def etime(end: Value, start: Value) -> float:
    """The seconds between two results of `clock`."""
    first, last = (
        datetime(*map(int, parts[:5])) + timedelta(seconds=parts[5])  # type: ignore[arg-type]
        for parts in (floats(start).ravel(), floats(end).ravel())
    )
    return (last - first).total_seconds()


def pause(seconds: Value = None) -> None:
    """Show the figures, and wait for Enter or for `seconds`. With nobody at a terminal, go straight on."""
    if not at_terminal() or isinstance(seconds, str):
        return
    drawnow()
    sys.stdout.flush()
    if seconds is None:
        sys.stdin.readline()
    else:
        time.sleep(max(scalar(seconds), 0))


def input_(prompt: Value, as_text: Value = None) -> Value:
    """Octave's `input`: the number or matrix that is typed, or with "s" the text."""
    drawnow()
    try:
        answer = input(text_of(prompt))
    except EOFError:
        raise OctaveError("input: reading user-input failed!") from None
    if as_text is not None:
        return answer
    quoted = answer.strip()
    if len(quoted) > 1 and quoted[0] == quoted[-1] and quoted[0] in "'\"":
        return unescape(quoted[1:-1]) if quoted[0] == '"' else quoted[1:-1].replace("''", "'")
    return str2num(answer)
