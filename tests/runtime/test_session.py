"""What the cases against Octave cannot show: the keyboard, warnings, replayed draws, and the package's own names."""

import io
import re

import numpy as np
import pytest

import port.runtime as rt
from port.runtime.draws import replaying


@pytest.mark.parametrize(
    ("typed", "options", "expected"),
    [("3", (), 3), ("[1 2; 3 4]", (), [[1, 2], [3, 4]]), ("'it''s'", (), "it's"), ("1 + 1", ("s",), "1 + 1")],
)
def test_input(monkeypatch, capsys, typed, options, expected):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
    assert np.array_equal(rt.input_("? ", *options), expected)
    assert capsys.readouterr().out == "? "


def test_input_never_runs_what_is_typed(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("print(1)\n"))
    with pytest.raises(rt.NotCoveredError, match="as Octave code"):
        rt.input_("")
    with pytest.raises(rt.OctaveError, match="reading user-input failed"):
        rt.input_("")


def test_warnings_go_to_standard_error_and_can_be_turned_off(capsys):
    rt.warning("on")
    rt.warning("off", "my:quiet")
    rt.warning("my:quiet", "unseen")
    rt.warning("my:loud", "%d left", 3)
    rt.warning("on")
    assert capsys.readouterr() == ("", "warning: 3 left\n")


def test_toc_prints_as_octave_does(octave, capsys):
    rt.tic()
    rt.toc()
    ours, theirs = capsys.readouterr().out, octave.eval("tic; toc").printed
    assert re.sub(r"\d[-\d.e]*", "", ours) == re.sub(r"\d[-\d.e]*", "", theirs)


def test_a_catch_block_does_not_hide_a_form_that_is_not_covered():
    with pytest.raises(rt.NotCoveredError):
        rt.caught(rt.NotCoveredError("this"))


def test_replayed_draws_come_before_the_generators():
    tape = [("rand", [[0.25]]), ("randn", [[1.0, 2.0]]), ("randi", [[7.0]]), ("randperm", [[2.0, 1.0]])]
    with replaying((name, np.array(values)) for name, values in tape) as left:
        drawn = [rt.rand(), rt.randn(1, 2).tolist(), rt.randi(9), rt.randperm(2).tolist()]
    assert drawn == [0.25, [[1, 2]], 7, [[2, 1]]]
    assert not left


def test_every_exported_name_exists():
    assert all(getattr(rt, name) is not None for name in dir(rt))
