"""Find Octave, or get a private copy."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from port.errors import PortError


class OctaveUnavailable(PortError):
    """There is no Octave that works."""


def private_prefix() -> Path:
    """Where a private copy goes: OCTPORT_HOME, or the user's data folder."""
    from platformdirs import user_data_path

    return Path(os.environ.get("OCTPORT_HOME") or user_data_path("octport")).absolute() / "octave"


def find_octave() -> Path | None:
    """OCTAVE_EXECUTABLE, else the PATH, else the usual places. A bad OCTAVE_EXECUTABLE is an error."""
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(Path(chosen).expanduser()):
            return Path(found).absolute()
        raise OctaveUnavailable(
            f"OCTAVE_EXECUTABLE is {chosen!r}, which is not a program. Point it at octave-cli, or unset it."
        )
    return next((Path(found).absolute() for place in _places() if (found := shutil.which(place))), None)


def _places() -> Iterator[str | Path]:
    yield from ("octave-cli", "octave")
    if sys.platform == "win32":
        bases = [Path(os.environ.get("PROGRAMFILES", "C:/Program Files")), Path.home() / "AppData/Local/Programs"]
        for base in [*(base / "GNU Octave" for base in bases), Path("C:/Octave")]:
            yield from _newest_first(base, "Octave-*/mingw*/bin/octave-cli.exe")
    if sys.platform == "darwin":
        yield from (f"{prefix}/bin/octave-cli" for prefix in ("/opt/homebrew", "/usr/local", "/opt/local"))
        yield from _newest_first(Path("/Applications"), "Octave*.app/Contents/Resources/usr/bin/octave-cli")
    # The marker is written last, so a half-finished installation is never used.
    if (private_prefix() / "complete").exists():
        yield private_prefix() / "bin/octave-cli"


def _newest_first(base: Path, pattern: str) -> list[Path]:
    return sorted(base.glob(pattern), key=lambda path: list(map(int, re.findall(r"\d+", str(path)))), reverse=True)


def environment_for(executable: Path) -> dict[str, str]:
    """What this Octave needs in its environment. A conda build finds its own functions only through OCTAVE_HOME."""
    prefix = executable.resolve().parent.parent
    return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def ensure_octave(agree: Callable[[str], bool] = lambda offer: False) -> Path:
    """The Octave to run. If there is none, `agree` is shown the offer of a private copy, with its size."""
    if found := find_octave():
        return found
    if sys.platform == "win32":
        raise OctaveUnavailable(f"GNU Octave was not found. Install it with: {_install_command()}")
    prefix = private_prefix()
    offer = (
        "GNU Octave was not found. A private copy from conda-forge needs no root: "
        f"about 460 MB to download and 1.8 GB on disk, in {prefix}."
    )
    if not agree(offer):
        raise OctaveUnavailable(f"{offer}\nPass --install-octave to get it, or install Octave: {_install_command()}")
    from port.octave.install import install_octave

    try:
        install_octave(prefix)
    except Exception as error:  # rattler has no common base class for its errors
        raise OctaveUnavailable(
            f"Octave could not be installed from conda-forge: {error}\nInstall it with: {_install_command()}"
        ) from error
    (prefix / "complete").touch()
    return prefix / "bin/octave-cli"


def _install_command() -> str:
    commands = {
        "apt-get": "sudo apt-get install octave",
        "dnf": "sudo dnf install octave",
        "pacman": "sudo pacman -S octave",
        "zypper": "sudo zypper install octave",
        "apk": "sudo apk add octave",
    }
    if sys.platform in ("win32", "darwin"):
        return "winget install GNU.Octave" if sys.platform == "win32" else "brew install octave"
    return next((command for tool, command in commands.items() if shutil.which(tool)), commands["apt-get"])
