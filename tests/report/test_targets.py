import os

import pytest

from port.errors import InputError
from port.report import validate_target, write_report

SUFFIXES = [".html", ".md", ".json", ".xml"]


@pytest.mark.parametrize(
    ("name", "format"),
    [("r.html", "html"), ("R.HTM", "html"), ("r.md", "markdown"), ("r.json", "json"), ("r.xml", "junit")],
)
def test_the_suffix_names_the_format(tmp_path, name, format):
    assert validate_target(tmp_path / "new" / name) == format
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["report.pdf", "report"])
def test_an_unknown_suffix_lists_the_known_ones(tmp_path, name):
    with pytest.raises(InputError, match=r"report.*\.html, \.md, \.json or \.xml"):
        validate_target(tmp_path / name)
    assert validate_target(tmp_path / name, "json") == "json"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", "# My notes on the octport report\n"),
        ("pasted.md", "# My thesis\n\n<!-- octport report -->\n"),
        ("index.html", "<!doctype html><title>octport report</title>"),
        ("data.json", '{"format": "mine"}'),
        ("pom.xml", '<?xml version="1.0"?><testsuites/>'),
    ],
)
def test_a_users_file_is_never_replaced(tmp_path, make, name, content):
    path = tmp_path / name
    path.write_text(content)
    with pytest.raises(InputError, match="not an octport report"):
        write_report(make.mixed(), path)
    assert path.read_text() == content


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_earlier_report_or_an_empty_file_is_replaced(tmp_path, make, suffix):
    path = tmp_path / f"report{suffix}"
    path.touch()
    write_report(make.worded("first"), path)
    write_report(make.worded("second"), path)
    assert "second" in path.read_text(encoding="utf-8")
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_or_a_place_under_a_file_is_refused(tmp_path):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not an ordinary file"):
        validate_target(tmp_path / "folder.html")
    with pytest.raises(InputError, match="not a folder"):
        validate_target(tmp_path / "file" / "report.html")


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_a_link_stays_a_link(tmp_path, make):
    link = tmp_path / "latest.md"
    link.symlink_to("report.md")
    write_report(make.mixed(), link)
    assert link.is_symlink()
    assert "differs" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_full_disk_leaves_the_earlier_report_whole(tmp_path, make, monkeypatch):
    path = tmp_path / "report.json"
    write_report(make.mixed(), path)
    before = path.read_bytes()

    def fill_the_disk(partial, text, **options):
        partial.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(path), "write_text", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_report(make.worded("later"), path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
