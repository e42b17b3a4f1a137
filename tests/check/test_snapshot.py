import shutil
import zipfile
from pathlib import Path

import pytest

from port.check.result import Verdict
from port.check.run import check

KEYS = "returns = ['r']\nargs = ['x']\ngrid = {x = [1, 2]}\n"


@pytest.fixture
def stored(project):
    project.write("scale.txt", "3\n")
    project.write("unrelated.m", "1;")
    project.write("helper1.m", "function r = helper1(x)\nr = mean(x) * load('scale.txt');")
    project.declare("function r = f(x)\nr = feval(sprintf('helper%d', 1), x);", "def f(x): return 3 * x", KEYS)
    assert project.run("update").verdict is Verdict.MATCH
    return project


def test_replay_needs_no_octave_and_still_catches_a_wrong_port(stored, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "none")
    assert check([stored.file], mode="replay").exit_code == 0
    stored.write("f.py", "def f(x): return 3.001 * x")
    assert stored.run("replay").verdict is Verdict.DIFFERS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("f.m", "function r = f(x)\nr = 3 * x;", "f.m has changed"),
        ("helper1.m", "function r = helper1(x)\nr = 0;", "helper1.m has changed"),
        ("scale.txt", "4\n", "scale.txt has changed"),
        ("mean.m", "function r = mean(x)\nr = 0;", "mean.m is new"),
        ("cases.toml", None, "inputs or settings have changed"),
        ("cases.snapshot", "", "is damaged"),
    ],
)
def test_a_stale_snapshot_never_passes(stored, name, content, cause):
    stored.write(name, stored.file.read_text().replace("[1, 2]", "[1, 5]") if content is None else content)
    result = stored.run("replay")
    assert result.verdict is Verdict.NOT_COMPARED
    assert cause in result.calls[0].failure


def test_changes_that_cannot_matter_leave_it_fresh(stored):
    stored.write("notes.txt", "new")
    stored.write("another.m", "2;")
    stored.write("f.m", (stored.folder / "f.m").read_bytes().replace(b"\n", b"\r\n"))
    stored.write("cases.toml", stored.file.read_text() + "timeout = 9\n")
    assert stored.run("replay").verdict is Verdict.MATCH


def test_no_damage_gives_other_answers(stored):
    path = stored.folder / "cases.snapshot"
    whole = path.read_bytes()
    stored.write("f.py", "def f(x): return 4 * x")
    for k in range(0, len(whole), 37):
        path.write_bytes(whole[:k] + bytes([whole[k] ^ 0x55]) + whole[k + 1 :])
        assert not stored.run("replay").verdict.agrees
    path.write_bytes(whole)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"arrays.bin": members["arrays.bin"][::-1]}).items():
            archive.writestr(name, content)
    assert "is damaged" in stored.run("replay").calls[0].failure
    path.unlink()
    assert "is missing" in stored.run("replay").calls[0].failure


def test_only_octaves_answers_are_stored(stored):
    before = (stored.folder / "cases.snapshot").read_bytes()
    stored.write("f.py", "def f(x): return 0")
    assert stored.run("update").verdict is Verdict.DIFFERS
    stored.write("f.m", "function r = f(x)\nerror('broken');")
    assert stored.run("update").verdict is Verdict.NOT_COMPARED
    assert (stored.folder / "cases.snapshot").read_bytes() == before


def test_updating_one_case_keeps_the_others(stored):
    stored.write(
        "cases.toml", stored.file.read_text() + "[[case]]\nname = 'other'\noctave = 'f.m'\npython = 'f:f'\n" + KEYS
    )
    assert check([stored.file], mode="update", keyword="other[x=2").exit_code == 0
    assert check([stored.file], mode="replay").counts == {Verdict.MATCH: 4}


def test_version_1_files_still_open(tmp_path):
    """Never regenerate these: they stand for what users have stored."""
    shutil.copytree(Path(__file__).parent / "version1", tmp_path / "copy")
    result = check([tmp_path / "copy"], mode="replay")
    assert [case.verdict for case in result.cases] == [Verdict.MATCH, Verdict.WITHIN_NOISE]
