"""`octport study`."""

import gc
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from port.cli.framing import framing_options
from port.cli.options import finish, report_options


@click.command("study", short_help="Compare classifiers and ensembles.")
@click.argument("file", required=False)
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), help="How many fits to run at once. [default: one for each core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the fits on the Dask cluster that has this scheduler.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="The time limit for each model, in place of the study's own. [default: 600]",
)
@click.option("--cache/--no-cache", default=True, help="Reuse the fits of earlier runs, and keep these. [default: on]")
@report_options
@framing_options
def command(file: str | None, json: Path | None, reports: Sequence[Path], **options: Any) -> None:
    """Compare classifiers and ensembles on the same splits, and say which differences are within chance.

    FILE is a study file (.toml), a data file, or the name of a bundled study: default, breast_cancer, iris,
    perceptron, versicolor, cwa or boosting. With no FILE, the default study runs.
    """
    # Loading scikit-learn makes a great many objects and no garbage. Walking them costs a fifth of a short run.
    gc.disable()
    from port.study import run_study

    gc.freeze()
    gc.enable()
    with _progress() as progress:
        # Only the reports show what each model learned, which can cost one more fit.
        result = run_study(file, refit=bool(json or reports), progress=progress, **options)
    result.command = shlex.join(
        ["octport", "study", *([file] if file else []), *_framing_arguments(options["framing"])]
    )
    finish(result, json, reports)


def _framing_arguments(framing: dict[str, Any]) -> Iterator[str]:
    for key, value in framing.items():
        items = [f"{name}={label}" for name, label in value.items()] if isinstance(value, dict) else value
        yield f"--{key.replace('_', '-')}={items if isinstance(items, str) else ','.join(items)}"


@contextmanager
def _progress() -> Iterator[Callable[[int, int, list[str]], None]]:
    """A bar on a terminal. In a log, a line as each model starts."""
    from tqdm import tqdm

    from port.report.wording import one_line

    bars: list[Any] = []
    named: set[str] = set()

    def show(done: int, total: int, running: list[str]) -> None:
        if not sys.stderr.isatty():
            for name in (name for name in running if name not in named):
                click.echo(f"Fitting {one_line(name)}", err=True)
            named.update(running)
            return
        # Made late: the bar starts a thread, after which the workers could not be forked.
        if not bars:
            bars.append(stack.enter_context(tqdm(total=total, unit="fit", leave=False, dynamic_ncols=True)))
        bars[0].total, bars[0].n = total, done
        bars[0].set_postfix_str(one_line(", ".join(running)))

    with ExitStack() as stack:
        yield show
