"""Install conda-forge's Octave into a private folder."""

import asyncio
import sys
import tempfile
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve

_SPEC = "octave=10.3"


def install_octave(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    # The downloads sit beside the prefix so that they can be hard-linked into it, and then they go.
    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        asyncio.run(_install(prefix, Path(downloads)))


async def _install(prefix: Path, downloads: Path) -> None:
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], [_SPEC], gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(
        records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False, show_progress=sys.stderr.isatty()
    )
