"""`octport init`."""

import os
import shlex
from pathlib import Path

import click

from port.errors import InputError
from port.files import explained, shown

_EXAMPLE = Path(__file__).with_name("example")


@click.command("init", short_help="Write a small working example to start from.")
@click.argument("folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Write an Octave function, its Python port and a case file into DIR, by default the current folder.

    If one of those files is already there, nothing is written.
    """
    files = {folder / file.name: file.read_bytes() for file in sorted(_EXAMPLE.iterdir()) if file.is_file()}
    if taken := [shown(path) for path in files if os.path.lexists(path)]:
        raise InputError(
            f"Nothing was written, since it would replace {', '.join(taken)}. Name a new folder: octport init example"
        )
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            with path.open("xb") as file:
                file.write(content)
            click.echo(f"Wrote {shown(path)}")
    place = shlex.quote(shown(folder))
    click.echo(f"\nCompare Python with Octave:  octport check {place}\nOr do so as tests:           pytest {place}")
