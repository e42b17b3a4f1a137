"""`octport fit`."""

from pathlib import Path
from typing import Any

import click

from port.cli.framing import case_options, framing_options
from port.cli.options import finish, report_options

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("fit", short_help="Fit logistic regression or the perceptron to your data. Needs no Octave.")
@click.argument("data", type=_FILE)
@framing_options
@click.option(
    "--solver", type=click.Choice(["fminunc", "descent", "perceptron"], False), default="fminunc", show_default=True
)
@click.option("--alpha", "--rate", type=float, help="Descent's step, or the perceptron's rate. [default: 0.01]")
@click.option(
    "--iterations",
    "--max-iter",
    "--epochs",
    type=int,
    help="[default: 400 for fminunc, 1500 for descent, 100 for the perceptron]",
)
@click.option("--lambda", "lambda_", type=float, default=0.0, help="The penalty λ. The intercept is free.")
@click.option(
    "--normalize",
    "--normalise",
    type=click.Choice(["none", "zscore", "zscore-population", "minmax"], False),
    default="none",
    is_flag=False,
    flag_value="zscore",
    help="Scale each feature. Alone it means zscore, which divides by m − 1 as Octave's std does.",
)
@click.option("--degree", type=int, default=1, help="Add all products of the features up to this degree.")
@click.option("--threshold", type=float, default=0.5, show_default=True, help="Class 1 is h(x) ≥ this.")
@click.option("--seed", type=int, help="Draw the perceptron's first weights. Without it they are zero.")
@click.option("--test", type=_FILE, help="Score the cases in this file.")
@case_options
@click.option("--save", type=_FILE, help="Write the model to this .mat file.")
@report_options
def command(
    data: Path,
    framing: dict[str, Any],
    test: Path | None,
    cases: dict[str, Any],
    save: Path | None,
    json: Path | None,
    reports: tuple[Path, ...],
    **settings: Any,
) -> None:
    """Fit the ported model to DATA, a table or a MAT or Octave file.

    The defaults are the coursework's: a column of ones, theta from zero, fminunc with the gradient and MaxIter 400,
    no scaling and no penalty. A table's last column is the label; any other file's X and y are used.
    """
    from port.data.framing import Framing, frame
    from port.fit import CaseFile, Settings, fit
    from port.fit.solvers import complete

    if cases and not test:
        raise click.UsageError(f"--test-{next(iter(cases))} needs --test FILE.")
    checked = complete(Settings(**settings))
    dataset = frame(Framing(file=str(data), **framing))
    finish(fit(dataset, checked, test=CaseFile(test, **cases) if test else None, save=save), json, reports)
