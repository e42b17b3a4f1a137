"""`octport predict`."""

from pathlib import Path
from typing import Any

import click

from port.cli.framing import case_options
from port.cli.options import finish, report_options


@click.command("predict", short_help="Score new cases with a model that `fit --save` wrote.")
@click.argument("model", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("data", type=click.Path(dir_okay=False, path_type=Path))
@case_options
@report_options
def command(model: Path, data: Path, cases: dict[str, Any], json: Path | None, reports: tuple[Path, ...]) -> None:
    """Give h(x) and the class of each case in DATA, scaled as MODEL's training data was."""
    from port.fit import CaseFile, predict

    finish(predict(model, CaseFile(data, **cases)), json, reports)
