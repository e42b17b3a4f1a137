"""`octport check`."""

import shlex
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from port.cli.options import finish, install_option, report_options, require_octave
from port.files import shown


@click.command("check", short_help="Run cases in Octave and Python, and compare.")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("-k", "keyword", default="", metavar="TEXT", help="Only calls whose case[label] contains TEXT.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, help="Run this many cases at once.")
@click.option("--update", is_flag=True, help="Also store Octave's answers in a snapshot beside each case file.")
@click.option("--replay", is_flag=True, help="Take Octave's answers from the snapshots. Needs no Octave.")
@install_option
@report_options
def command(
    paths: tuple[Path, ...],
    keyword: str,
    jobs: int,
    update: bool,
    replay: bool,
    install_octave: bool,
    json: Path | None,
    reports: tuple[Path, ...],
) -> None:
    """Run the cases in PATHS, which are case files or folders, in Octave and in Python, and compare.

    With no PATHS: the bundled cases. Exits 0 if all agree, 1 if one differs, 2 on bad input, and 3 if one could not
    be compared.
    """
    from port.check.collect import case_files
    from port.check.worker import start_worker
    from port.octave.locate import find_octave
    from port.octave.process import start_host

    if update and replay:
        raise click.UsageError("--update needs Octave and --replay runs without it. Choose one.")
    if not replay and not find_octave():
        from port.check.load import load_cases

        # A mistake in a case is worth knowing before a download.
        for file in case_files(paths):
            load_cases(file)
        require_octave(install_octave)
    with ExitStack() as stack:
        # The children start now, and are ready by the time that the imports below are done.
        host = None if replay else stack.enter_context(closing(start_host()))
        worker = stack.enter_context(closing(start_worker()))
        from port.check.bench import Bench
        from port.check.run import check

        result = check(
            paths,
            mode="replay" if replay else "update" if update else "live",
            keyword=keyword,
            jobs=jobs,
            curves=any(report.suffix.lower() in (".html", ".htm") for report in reports),
            progress=_progress,
            bench=Bench(host, worker),
        )
    options = [*(["-k", keyword] if keyword else []), *(["--replay"] if replay else [])]
    result.command = shlex.join(["octport", "check", *map(shown, paths), *options])
    finish(result, json, reports)


def _progress(results: Iterator[Any], total: int) -> Iterable[Any]:
    from tqdm import tqdm

    return tqdm(results, "Checking", total, unit="case", leave=False, disable=None)
