from textwrap import dedent

import pytest

from port.check.bench import Bench
from port.check.checker import Checker, Options
from port.check.load import load_cases


@pytest.fixture(scope="session")
def shared_bench():
    bench = Bench()
    yield bench
    bench.close()


class Project:
    """A user's folder with f.m, f.py and one case, checked in real Octave."""

    def __init__(self, folder, bench):
        self.folder, self.bench = folder, bench
        self.file = folder / "cases.toml"

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def declare(self, octave, python, keys="returns = ['r']"):
        self.write("f.m", octave)
        self.write("f.py", python)
        twin = "f.py:f" if "def f(" in python else "f.py"
        self.write(
            "cases.toml", f"version = 1\n[[case]]\nname = 'c'\noctave = 'f.m'\npython = '{twin}'\n{dedent(keys)}"
        )

    def run(self, mode="live", **options):
        checker = Checker(Options(mode, diagnose=False, **options), self.bench)
        [result] = [checker.check(case) for case in load_cases(self.file)]
        checker.save()
        return result

    def check(self, *declaration, **options):
        """The case's first call."""
        self.declare(*declaration)
        return self.run(**options).calls[0]


@pytest.fixture
def project(tmp_path, shared_bench, monkeypatch):
    folder = tmp_path / 'año de "prácticas" l\'été'
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Project(folder, shared_bench)
