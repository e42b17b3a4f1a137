"""Read what `save -binary` writes. No library does, so Octave does."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from port.errors import InputError
from port.octave.job import Call, Job
from port.octave.locate import OctaveUnavailable
from port.octave.session import Session
from port.values import Value

_SCRIPT = Path(__file__).with_name("octport_load.m")
_TIMEOUT = 600


def read_octave_binary(path: Path, source: str) -> dict[str, Value]:
    with TemporaryDirectory(prefix="octport-") as name, Session() as session:
        folder = Path(name)
        shutil.copyfile(path, folder / "binary.mat")
        try:
            job = Job(Path(shutil.copy(_SCRIPT, folder)), [Call(returns=("variables",))], script=True, timeout=_TIMEOUT)
            [outcome] = session.run(job)
        except OctaveUnavailable as error:
            raise OctaveUnavailable(
                f"{source}: only Octave reads its binary format. {str(error).splitlines()[0]}\n"
                "Get it with `octport check --install-octave`, or have the file saved with -v7."
            ) from None
        if outcome.failure:
            raise InputError(f"{source}: Octave could not read this file: {outcome.failure.message.rstrip('.')}.")
        return outcome.values["variables"]
