"""The child process in which a user's Python runs, so that it can be stopped and cannot take the harness down."""

import sys
from collections.abc import Callable
from typing import Any

from port.child import Child, serve


def start_worker() -> Child:
    return Child("port.check.worker", {"MPLBACKEND": "Agg"})


def _start() -> Callable[[Any], Any]:
    from port.check.python_side import run_python

    sys.dont_write_bytecode = True  # modules that are imported from the user's own folders leave nothing there

    def answer(request: Any) -> Any:
        if request is None:  # only asks whether the worker has started
            return None
        sys.path[:], job = request
        return run_python(job)

    return answer


if __name__ == "__main__":
    serve(_start)
