"""The errors that users see as a plain message, and the exit codes."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    DIFFERS = 1
    BAD_INPUT = 2
    NOT_COMPARED = 3


class PortError(Exception):
    """A failure whose message says what, where and what to do. Commands print it with no traceback."""

    exit_code = Exit.NOT_COMPARED


class InputError(PortError, ValueError):
    """Bad arguments, or a bad case, study or data file."""

    exit_code = Exit.BAD_INPUT


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence " Did you mean 'x'?", or nothing when no known name is close."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""
