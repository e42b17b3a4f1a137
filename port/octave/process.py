"""Start the process that holds Octave. This imports nothing heavy, so that Octave can start while Python does."""

import shlex

from port.child import Child
from port.octave.locate import ensure_octave, environment_for


def start_host() -> Child:
    executable = ensure_octave()
    settings = {
        "OCTAVE_EXECUTABLE": shlex.quote(str(executable)),
        "OCTAVE_CLI_OPTIONS": "--no-history",
        "OCT2PY_BACKEND": "disable",
        "OCT2PY_LOAD_OCTAVERC": "false",
        # Relative, so that no accent or quote in the temporary folder's name passes through oct2py.
        "OCT2PY_TEMP_DIR": ".",
    }
    return Child("port.octave.host", settings | environment_for(executable))
