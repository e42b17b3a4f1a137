"""Count how `octport record` and `octport migrate` fare on folders of real coursework.

    python benchmarks/coursework.py [--only record|migrate] [--keep FOLDER] COURSE...

The baseline is plain Octave, started once for each script, with functions that do nothing in place of plots and
`pause`. Times are CPU seconds of a command and all its children, so that a busy machine does not skew them.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from tabulate import tabulate

from port.check.load import load_cases
from port.check.snapshot import Snapshot
from port.migrate.coursework import Coursework
from port.octave.locate import ensure_octave
from port.octave.standins import DRAWING

_SILENT = "function varargout = {0} (varargin)\n  varargout = num2cell (ones (1, nargout));\nend\n"
_AGREES = ("match", "within noise")
# With the baseline's seed, so that a random search does the same work on both sides.
_SEEDED = "import runpy, sys, port.runtime as rt; rt.rng(0); runpy.run_path(sys.argv[1], run_name='__main__')"
_OCTPORT = [sys.executable, "-m", "port"]


@dataclass(frozen=True)
class Run:
    code: int
    printed: str
    seconds: float


def timed(command: list[str | Path], folder: Path) -> Run:
    seconds: dict[int, float] = {}
    before = os.times()
    with tempfile.TemporaryFile() as printed:
        environment = os.environ | {"MPLBACKEND": "Agg"}
        process = psutil.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=printed, stderr=subprocess.DEVNULL
        )
        # The system leaves out descendants that were killed, so they are watched as they run.
        while process.poll() is None:
            with suppress(psutil.Error):
                for member in [process, *process.children(recursive=True)]:
                    seconds[member.pid] = sum(member.cpu_times()[:2])
                process.wait(0.1)
        printed.seek(0)
        waited = sum(os.times()[2:4]) - sum(before[2:4])
        return Run(process.returncode, printed.read().decode(errors="replace"), max(waited, sum(seconds.values())))


def plain_runs(course: Coursework, work: Path) -> dict[str, Run]:
    silent = work / "silent"
    silent.mkdir(exist_ok=True)
    for name in [*DRAWING.split(), "clc", "pause", "set", "xlim", "ylim", "zlim"]:
        (silent / f"{name}.m").write_text(_SILENT.format(name))
    runs = {}
    for script in (source for source in course.entry_points() if source.is_script):
        with tempfile.TemporaryDirectory(dir=work) as temporary:
            copy = shutil.copytree(
                course.root, Path(temporary, "copy"), ignore=shutil.ignore_patterns(".git", "submit*.m")
            )
            code = f"addpath ('{silent}'); rand ('state', 0); randn ('state', 0); source ('{script.name}.m');"
            runs[script.path] = timed([ensure_octave(), "--quiet", "--norc", "--eval", code], copy / script.folder)
    return runs


def digest(root: Path) -> dict[Path, bytes]:
    return {file: hashlib.sha256(file.read_bytes()).digest() for file in root.rglob("*") if file.is_file()}


def share(some: int, of: int) -> str:
    return f"{some} of {of}"


def recording_counts(course: Coursework, plain: dict[str, Run], work: Path) -> dict[str, object]:
    def steady(text: str) -> str:
        """Without readings of the clock, or what is not ASCII, which plain Octave prints in its file's encoding."""
        return re.sub(r"\S+ seconds|[^\x00-\x7f]", "?", text)

    before, out = digest(course.root), work / "recorded"
    run = timed([*_OCTPORT, "record", course.root, "--out", out, "--json", work / "record.json"], work)
    working = {path: run for path, run in plain.items() if not run.code}
    unchanged = 0
    for path, original in working.items():
        file = (out / path).with_suffix(".toml")
        stored = [Snapshot(file).get(case).outcomes[0].printed for case in load_cases(file)] if file.exists() else []
        if list(map(steady, stored)) == [steady(original.printed)]:
            unchanged += 1
        else:
            print(f"{course.root.name}/{path}: the printed output was not recorded unchanged", file=sys.stderr)
    octave = sum(run.seconds for run in plain.values())
    return {
        "scripts that run in plain Octave": share(len(working), len(plain)),
        "recorded with their printed output unchanged": share(unchanged, len(working)),
        "folder unchanged by record": digest(course.root) == before,
        "plain Octave, s": f"{octave:.1f}",
        "record, s": f"{run.seconds:.1f}",
        "record / Octave": f"{run.seconds / octave:.2f}",
        "recording, MB": f"{sum(file.stat().st_size for file in out.rglob('*') if file.is_file()) / 1e6:.1f}",
    }


def migration_counts(course: Coursework, plain: dict[str, Run], work: Path) -> dict[str, object]:
    before, out = digest(course.root), work / "migrated"
    run = timed([*_OCTPORT, "migrate", course.root, "--out", out, "--json", work / "migrate.json"], work)
    files = json.loads((work / "migrate.json").read_text())["files"]
    counts: dict[str, object] = {}
    for kind in ("function", "script"):
        running = [file for file in files if file["kind"] == kind and file["status"] == "recorded"]
        verdicts = Counter(file["verdict"] for file in running)
        counts[f"{kind}s that run in Octave and agree"] = share(sum(verdicts[word] for word in _AGREES), len(running))
        counts |= {f"  {kind}s: {word}": verdicts[word] for word in ("within noise", "differs", "not compared")}
        for file in running:
            if file["verdict"] not in _AGREES:
                print(f"{course.root.name}/{file['file']}: {file['verdict']}", file=sys.stderr)
    for file in files:
        if file["file"] in plain and not (octave := plain[file["file"]]).code and octave.seconds > 1:
            script = out / file["python"]
            python = timed([sys.executable, "-c", _SEEDED, script], script.parent)
            speed = "Python failed" if python.code else f"{octave.seconds / python.seconds:.1f}x"
            print(
                f"{course.root.name}/{file['file']}: Octave {octave.seconds:.1f} s,",
                f"Python {python.seconds:.1f} s: {speed}",
            )
    statuses = Counter(file["status"] for file in files if file["kind"] == "function")
    return counts | {
        "functions never called": statuses["never called"],
        "functions broken in Octave": statuses["broken"],
        "folder unchanged by migrate": digest(course.root) == before,
        "migrate, s": f"{run.seconds:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("courses", nargs="+", type=Path, metavar="COURSE")
    parser.add_argument("--only", choices=["record", "migrate"])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the output there, and reuse its baseline")
    options = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as temporary:
        for root in options.courses:
            course = Coursework.read(root)
            work = (options.keep or Path(temporary)).resolve() / course.root.name
            work.mkdir(parents=True, exist_ok=True)
            baseline = work / "baseline.json"
            if not baseline.exists():
                baseline.write_text(json.dumps({path: vars(run) for path, run in plain_runs(course, work).items()}))
            plain = {path: Run(**run) for path, run in json.loads(baseline.read_text()).items()}
            column = columns[course.root.name] = {}
            if options.only != "migrate":
                column |= recording_counts(course, plain, work)
            if options.only != "record":
                column |= migration_counts(course, plain, work)
    rows = [[name, *(column[name] for column in columns.values())] for name in next(iter(columns.values()))]
    print(tabulate(rows, ["", *columns], tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
