"""The two files of a batch: job.mat, which `octport_run.m` reads, and answer.mat, which it writes."""

import re
from enum import IntEnum
from pathlib import Path

import numpy as np

from port.matfile import read_mat, write_mat
from port.octave.job import Call, Failure, Job, Outcome, Search
from port.octave.standins import INNER_PREFIX
from port.octave.transport import pack, unpack
from port.values import Value, cell


class Event(IntEnum):
    """The kinds in `octport_log.m`."""

    OVERFLOW = 0
    RAND = 1
    RANDN = 2
    RANDI = 3
    RANDPERM = 4
    SEEDED = 5
    OPTIMISER = 6
    STEP = 7


def write_job(job: Job, home: Path) -> None:
    pool: dict[int, tuple[int, Value]] = {}  # by identity, so that a grid sends its data once

    def place(value: Value) -> int:
        return pool.setdefault(id(value), (len(pool) + 1, value))[0]

    rows = []
    for call in job.calls:
        values = _script_arguments(call) if job.script else call.values
        shared = place(call.globals) if call.globals else 0
        rows.append([call.shake, len(call.returns or ()), shared, len(values), *map(place, values)])
    width = max(map(len, rows))
    # A grid is mostly lone numbers, which travel much faster as one array than as a cell.
    numbers = {k: value for k, value in pool.values() if type(value) in (int, float)}
    others = {k: value for k, value in pool.values() if k not in numbers}
    home_folder = [job.file.parent] if job.folder not in (None, job.file.parent) else []
    standins = [home / "no_shell"] * (not job.allow_shell) + [home / "probe"] * job.probe
    variables = {
        "folder": str(job.folder or job.file.parent),
        "target": str(job.file) if job.script else job.file.stem,
        "path": cell([str(folder) for folder in [*home_folder, *job.path, *standins]]),
        "answers": cell(job.answers),
        "places": np.array([*numbers, *others], dtype=float),
        "numbers": np.array([[*numbers.values()]], dtype=float),
        "others": cell([*others.values()]),
        "calls": np.array([row + [0] * (width - len(row)) for row in rows], dtype=float),
        **{name: float(getattr(job, name)) for name in ("script", "seed", "printed", "probe")},
    }
    write_mat(home / "job.mat", pack(variables), compress=False)


def _script_arguments(call: Call) -> tuple[Value, Value]:
    return dict(zip(call.names, call.values, strict=True)), 0.0 if call.returns is None else cell(call.returns)


def read_answer(job: Job, home: Path, root: Path) -> list[Outcome]:
    """The outcome of each call. Errors are placed in the first file under `root` on their stack."""
    answer = read_mat(home / "answer.mat")
    outcomes = [Outcome() for _ in job.calls]

    def present(name: str) -> list[tuple[int, Value]]:
        places, items = answer[name].ravel()
        return list(zip((places.ravel().astype(int) - 1).tolist(), items.ravel(), strict=True))

    for k, values in present("outputs"):
        names = job.calls[k].returns or ()
        outcomes[k].values = unpack(values) if job.script else dict(zip(names, map(unpack, values.flat), strict=True))
    for k, failure in present("failures"):
        outcomes[k].failure = _failure(unpack(failure), root)
    for k, log in present("logs"):
        _read_log(outcomes[k], *(part.ravel() for part in log.flat))
    for k, kept in present("kept"):
        outcomes[k].kept = unpack(kept)
    if job.printed:
        printed, ends = (home / "printed").read_bytes(), answer["ends"].ravel().astype(int)
        for outcome, start, end in zip(outcomes, [0, *ends], ends, strict=False):
            outcome.printed = printed[start:end].decode(errors="replace")
    return outcomes


def _failure(raw: dict[str, Value], root: Path) -> Failure:
    frames = list(zip(raw["files"].flat, raw["lines"].flat, strict=True))
    message = raw["message"]
    if parsing := re.match(r"(.+?) near line (\d+)(?:, column \d+)? (?:of|in) file (.+)\n*(.*)", message):
        frames = [(parsing[3].strip("'"), parsing[2]), *frames]
        message = ": ".join(filter(None, [parsing[1], parsing[4].strip()]))
    message = " ".join(message.replace(INNER_PREFIX, "").replace(f"{root}/", "").split())
    places = [
        (Path(file).relative_to(root).as_posix().replace(INNER_PREFIX, ""), max(int(line), 0))
        for file, line in frames
        if Path(file).is_relative_to(root) and not Path(file).with_name(INNER_PREFIX + Path(file).name).exists()
    ]
    return Failure(message, *places[0], tuple(places[1:])) if places else Failure(message)


def _read_log(outcome: Outcome, kinds: Value, sizes: Value, numbers: Value) -> None:
    searches: list[tuple[str, list[Value]]] = []
    for kind, entry in zip(
        kinds.astype(int).tolist(), np.split(numbers, np.cumsum(sizes[:-1], dtype=int)), strict=True
    ):
        match Event(kind):
            case Event.OVERFLOW:
                outcome.overflowed = True
            case Event.SEEDED:
                outcome.seeds_itself = True
            case Event.OPTIMISER:
                searches.append((entry.astype(np.uint8).tobytes().decode(errors="replace"), []))
            case Event.STEP:
                searches[-1][1].append(entry)
            case generator:
                outcome.draws.append((generator.name.lower(), entry))
    outcome.searches = [Search.of(name, steps) for name, steps in searches]
