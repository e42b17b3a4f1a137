"""The `octport` command. A command's module imports its heavy parts only when it runs."""

import gc
import sys
from importlib import import_module
from typing import Any

import click

from port.errors import PortError

_COMMANDS = ["check", "init", "fit", "predict", "study", "record", "migrate"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"port.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Imports and results make many objects and few cycles, so the default collects far too often.
        gc.set_threshold(50_000)
        try:
            return super().invoke(ctx)
        except PortError as error:
            click.echo(error, err=True)
            sys.exit(error.exit_code)
        except KeyboardInterrupt:
            # click would exit 1, which here means "differs".
            click.echo("Interrupted.", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="octport")
def main() -> None:
    """Port GNU Octave machine-learning code to Python, with proof that the numbers are the same."""
