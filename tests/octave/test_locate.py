import pytest

from port.octave import locate
from port.octave.locate import OctaveUnavailable, ensure_octave, find_octave
from port.octave.session import Session


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no Octave."""
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("OCTPORT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(locate.sys, "platform", "linux")
    return tmp_path


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\nexit 1\n")
    path.chmod(0o755)
    return path


def test_a_bad_setting_is_an_error_with_no_fallback(monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "/no/such/octave")
    with pytest.raises(OctaveUnavailable, match="OCTAVE_EXECUTABLE is '/no/such/octave'"):
        find_octave()


def test_a_program_that_is_not_octave_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(program(tmp_path / "not octave")))
    with Session() as session, pytest.raises(OctaveUnavailable, match="not octave"):
        session.eval("1;")


def test_the_size_is_said_before_anything_is_installed(bare):
    offers = []
    with pytest.raises(OctaveUnavailable, match=r"(?s)--install-octave.*apt-get install octave"):
        ensure_octave(offers.append)
    assert "460 MB" in offers[0]
    assert not (bare / "home").exists()


def test_a_failed_installation_gives_the_platforms_command(bare):
    (bare / "home").write_text("a file where the folder should go")
    with pytest.raises(OctaveUnavailable, match=r"(?s)could not be installed.*apt-get install octave"):
        ensure_octave(lambda offer: True)


def test_a_half_installed_copy_is_not_used(bare):
    private = program(bare / "home/octave/bin/octave-cli")
    assert find_octave() is None
    (bare / "home/octave/complete").touch()
    assert find_octave() == private


def test_the_newest_octave_on_windows_is_found(bare, monkeypatch):
    monkeypatch.setenv("PROGRAMFILES", str(bare))
    newest = [program(bare / f"GNU Octave/Octave-{v}/mingw64/bin/octave-cli.exe") for v in ("9.4.0", "10.3.0")][1]
    monkeypatch.setattr(locate.sys, "platform", "win32")
    assert next(place for place in locate._places() if not isinstance(place, str)) == newest
