"""`octport record`, and the options that `octport migrate` shares with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from port.cli.options import Command, finish, install_option, report_options, require_octave


def recording_options(command: Command) -> Command:
    options = [
        click.argument("folder", metavar="DIR", type=click.Path(path_type=Path)),
        click.argument("scripts", nargs=-1),
        click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder to write."),
        click.option("--answer", "answers", multiple=True, metavar="TEXT", help="For input(). May be repeated."),
        click.option("--allow-shell", is_flag=True, help="Let scripts call system, urlread and their kin."),
        click.option(
            "--timeout",
            type=click.FloatRange(0, 1e7, min_open=True),
            default=600,
            metavar="SECONDS",
            help="Stop a script after this long.  [default: 600]",
        ),
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(1),
            help="How many scripts or checks to run at once.  [default: one for each core, up to 4]",
        ),
        install_option,
        report_options,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Show what is being done on one line of a terminal, which is wiped at the end."""
    from tqdm import tqdm

    with tqdm(bar_format="{desc}", leave=False, disable=None) as line:
        yield line.set_description_str


@click.command("record", short_help="Turn the calls that unmodified scripts make into cases.")
@recording_options
@click.option(
    "--python", type=click.Path(path_type=Path), help="A hand-written port to pair by name: a file or folder."
)
def command(
    folder: Path,
    scripts: tuple[str, ...],
    out: Path,
    answers: tuple[str, ...],
    allow_shell: bool,
    timeout: float,
    jobs: int | None,
    python: Path | None,
    install_octave: bool,
    json: Path | None,
    reports: tuple[Path, ...],
) -> None:
    """Run the SCRIPTS in DIR, or all of them, in a scratch copy, and write their calls as cases and snapshots.

    Then `octport check OUT` verifies the port given with --python. Exits 0 if every script ran, 2 on bad input, and 3
    if a file is broken or nothing was recorded.
    """
    from port.migrate import Settings, record

    if folder.is_dir():
        require_octave(install_octave)
    with status_line() as progress:
        settings = Settings(answers, allow_shell, timeout, jobs)
        result = record(folder, out, scripts, python=python, settings=settings, progress=progress)
    finish(result, json, reports)
