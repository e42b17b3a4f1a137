"""`octport migrate`."""

from pathlib import Path

import click

from port.cli.options import finish, require_octave
from port.cli.record import recording_options, status_line
from port.files import shown

_REPORT = "parity/report.html"


@click.command("migrate", short_help="Record, translate to Python, and check.")
@recording_options
def command(
    folder: Path,
    scripts: tuple[str, ...],
    out: Path,
    answers: tuple[str, ...],
    allow_shell: bool,
    timeout: float,
    jobs: int | None,
    install_octave: bool,
    json: Path | None,
    reports: tuple[Path, ...],
) -> None:
    """Translate the .m files in DIR into a Python project, and check it against Octave.

    The check uses the calls that the SCRIPTS make, or that all scripts in DIR make. Exits 0 if every file agrees, 1 if
    one differs, 2 on bad input, and 3 if one is unchecked or could not be compared.
    """
    from port.errors import InputError
    from port.migrate import Settings, migrate
    from port.report import validate_target

    if folder.is_dir():
        require_octave(install_octave)
    with status_line() as progress:
        settings = Settings(answers, allow_shell, timeout, jobs)
        result = migrate(folder, out, scripts, settings=settings, progress=progress)
    try:
        validate_target(out / _REPORT)
        reports = (out / _REPORT, *reports)
    except InputError:
        click.echo(f"{shown(out / _REPORT)} is not one of octport's reports, and was left as it is.", err=True)
    finish(result, json, reports)
