"""The first statement of an `.m` file, which says whether it is a function and what that returns."""

import re
from pathlib import Path

from port.files import read_text

# Only the header is read, so that a file which does not parse still reaches Octave for its message.
_COMMENTS = re.compile(r"^[ \t]*[%#]\{[ \t]*$.*?^[ \t]*[%#]\}[ \t]*$|[%#][^\n]*|\.\.\.[^\n]*\n", re.M | re.S)
_HEADER = re.compile(r"\s*function\b\s*(?:(\[[^\]]*\]|\w+)\s*=)?")


def code_of(file: Path) -> str:
    """The text of an `.m` file, roughly without its comments."""
    return _COMMENTS.sub(" ", read_text(file))


def declared_outputs(file: Path) -> list[str] | None:
    """The names of a function file's outputs, or None for a script."""
    header = _HEADER.match(code_of(file))
    return re.findall(r"\w+", header[1] or "") if header else None
