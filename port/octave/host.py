"""The child process that holds oct2py.

oct2py starts an Octave when it is imported, changes the environment, and deletes ./octave-workspace when it closes.
In a process of its own, with a folder of its own, none of that touches the user.
"""

import gc
import sys
from collections.abc import Callable

from port.child import serve


def _start() -> Callable[[str], str]:
    # Both only slow the start. oct2py treats pandas as optional, and no values pass through this process.
    gc.disable()
    sys.modules["pandas"] = None  # type: ignore[assignment]
    import oct2py

    gc.freeze()
    gc.enable()

    if not isinstance(getattr(oct2py, "octave", None), oct2py.Oct2Py):
        sys.exit("it did not start")

    def evaluate(command: str) -> str:
        """Run one of our own commands. The reply is empty, or says why it failed."""
        try:
            oct2py.octave.eval(command, verbose=False)
        except Exception as error:  # pexpect's errors come through unwrapped
            return str(error) or type(error).__name__
        return ""

    return evaluate


if __name__ == "__main__":
    serve(_start)
