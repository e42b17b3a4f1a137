"""Options and the ending that several commands share."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from port.files import shown

Command = TypeVar("Command", bound=Callable[..., Any])
_FILE = click.Path(dir_okay=False, path_type=Path)


def _validate(ctx: click.Context, option: click.Parameter, given: Any) -> Any:
    """Refuse a bad destination before the work, and not after it."""
    from port.report import validate_target

    if option.multiple:
        for path in given:
            validate_target(path)
    elif given:
        validate_target(given, "json")
    return given


def report_options(command: Command) -> Command:
    """Add `--json FILE` as `json`, and the repeatable `--report FILE` as `reports`."""
    command = click.option(
        "--report",
        "reports",
        type=_FILE,
        multiple=True,
        callback=_validate,
        help="Write a report: .html, .md, .json or .xml (JUnit). May be repeated.",
    )(command)
    return click.option("--json", type=_FILE, callback=_validate, help="Write the result as JSON.")(command)


def install_option(command: Command) -> Command:
    """Add `--install-octave` as `install_octave`."""
    return click.option(
        "--install-octave", is_flag=True, help="If there is no Octave, install a private copy without asking."
    )(command)


def require_octave(install: bool) -> None:
    """Make sure that there is an Octave. At a terminal, offer to install one."""
    from port.octave.locate import ensure_octave

    def agree(offer: str) -> bool:
        if install:
            click.echo(offer, err=True)
        return install or (sys.stdin.isatty() and click.confirm(f"{offer}\nInstall it?", err=True))

    ensure_octave(agree)


def finish(result: Any, json: Path | None, reports: Sequence[Path]) -> NoReturn:
    """Print the result, write its reports, and exit with its code."""
    from port.report import render_terminal, write_report

    click.echo(render_terminal(result))
    if json:
        write_report(result, json, "json")
    for path in reports:
        write_report(result, path)
        click.echo(f"Report: {shown(path)}")
    sys.exit(result.exit_code)
