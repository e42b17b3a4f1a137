"""The clock and the keyboard."""

import sys
import time
from datetime import datetime, timedelta

import numpy as np

from port.runtime.conversion import str2num
from port.runtime.core import Array, floats, is_text, scalar, shape_of, text_of
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.figures import at_terminal, drawnow
from port.runtime.formatting import unescape
from port.values import Value

_started: list[float] = []
_FIRST_DAY = 367  # Octave's number for 1 January of the year 1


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
    moment = datetime.now()
    return np.array([[*moment.timetuple()[:5], moment.second + moment.microsecond / 1e6]])


def datenum(moment: datetime) -> float:
    """Days since the year 0."""
    return (moment - datetime.min) / timedelta(days=1) + _FIRST_DAY


def now() -> float:
    return datenum(datetime.now())


def datestr(days: Value) -> str:
    """Such as "28-Jul-2020 12:00:00", with no time at midnight."""
    if shape_of(days) != (1, 1) or is_text(days) or not scalar(days) >= 365_250:
        raise NotCoveredError("datestr of anything but one day number after the year 1000")
    moment = datetime.min + timedelta(milliseconds=round((scalar(days) - _FIRST_DAY) * 86_400_000))
    return moment.strftime("%d-%b-%Y %H:%M:%S" if scalar(days) % 1 else "%d-%b-%Y")


def date() -> str:
    return datestr(now() // 1)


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
