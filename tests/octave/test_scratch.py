import pytest

from port.errors import InputError
from port.octave import scratch
from port.octave.scratch import Scratch, folder_files


@pytest.fixture
def copy(tmp_path):
    for name in ["a.m", "sub/b.txt", ".git/c", "env/pyvenv.cfg"]:
        (tmp_path / "user" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "user" / name).write_text("1")
    (tmp_path / "user/empty").mkdir()
    (tmp_path / "user/sub/loop").symlink_to(tmp_path)
    return Scratch(tmp_path / "user", tmp_path / "copy")


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder_files(folder)}


def test_refresh_undoes_a_run(copy):
    copy.refresh()
    (copy.place / "a.m").write_text("2")
    (copy.place / "sub/b.txt").unlink()
    (copy.place / "empty/made").mkdir()
    (copy.place / "empty/made/new").write_text("3")
    copy.refresh()
    assert contents(copy.place) == {"a.m": "1", "sub/b.txt": "1"}
    assert list((copy.place / "empty").iterdir()) == []


def test_writing_to_a_linked_file_leaves_its_target_alone(copy):
    (copy.root / "link.txt").symlink_to(copy.root / "sub/b.txt")
    copy.refresh()
    (copy.place / "link.txt").write_text("2")
    assert (copy.root / "sub/b.txt").read_text() == "1"


def test_a_huge_folder_is_refused(copy, monkeypatch):
    monkeypatch.setattr(scratch, "MAX_FILES", 2)
    with pytest.raises(InputError, match="more than 2 files"):
        copy.refresh()
