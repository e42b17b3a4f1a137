import numpy as np
import pytest

from port.check.load import load_cases
from port.errors import InputError
from port.matfile import write_mat

OCTAVE = "% A cost.\n%{\nfunction no = decoy\n%}\nfunction [J, ...\n grad] = f(x)\nJ = x; grad = 1;"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("retruns = ['J']", "case \"c\": unknown key 'retruns'. Did you mean 'returns'?"),
        (
            "returns = ['J']\nfixture = 'd.mat'\nargs = ['thetta']",
            "'thetta' is not in d.mat or inputs. Did you mean 'theta'?",
        ),
        ("returns = ['J']\nfixture = 'D.mat'", "there is no file D.mat. Did you mean 'd.mat'?"),
        (
            "returns = ['J']\nfixture = 'd.mat'\ninputs = {theta = 1}",
            "'theta' is defined twice, in d.mat and in inputs",
        ),
        ("returns = ['J']\nargs = ['x']\ninputs = {x = 1}\ngrid = {y = [1]}", "'y' is not in args"),
        ("returns = ['J']\nargs = ['x']\ngrid = {x = []}", "grid, x"),
        ("returns = ['J']\nargs = ['x']\ninputs = {x = 2020-01-01}", "'x': Octave has nothing like a date"),
        ("returns = []", "nothing would be compared"),
        ("returns = ['grad']", "in order, which are ['J', 'grad']"),
        ("returns = ['J', 'J']", "'J' is in returns twice"),
        ("returns = ['J']\ntolerance = {j = {rtol = 1e-3}}", "Did you mean 'J'?"),
        ("returns = ['J']\ntolerance = {J = {rtol = 1}}", "less than 1"),
        ("returns = ['J']\ntolerance = {J = {atol = inf}}", "finite"),
        ("returns = ['J']\ntimeout = 0", "timeout"),
        ("returns = ['J']\npath = ['..']", "Set root"),
        ("returns = ['J']\nreturns = ['J']", "not valid TOML"),
        ("returns = ['J']\n[[case]]\nname = 'c'\noctave = 'f.m'", 'two cases are named "c"'),
        ("returns = ['J']\ninputs = {x = " + "[" * 5000 + "]" * 5000 + "}", "nested"),
        (f"returns = ['J']\nargs = ['a', 'b']\ngrid = {{a = {[*range(999)]}, b = {[*range(999)]}}}", "998,001 points"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_case_says_where_and_why(project, keys, message):
    write_mat(project.folder / "d.mat", {"theta": np.ones(2)})
    project.declare(OCTAVE, "def f(x): return x", keys)
    with pytest.raises(InputError, match=r"^cases\.toml") as caught:
        load_cases(project.file)
    assert message in str(caught.value)


@pytest.mark.parametrize(("text", "message"), [("", "version = 1"), ("version = 2", "version 2 is unknown")])
def test_the_version_is_required(project, text, message):
    project.write("cases.toml", text)
    with pytest.raises(InputError, match=message):
        load_cases(project.file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_case_file_opens_however_it_was_saved(project, encoding):
    project.declare(OCTAVE, "def f(x): return x", "returns = 'J'\nargs = 'x'\ngrid = {x = ['función', [1, 2]]}")
    project.write("cases.toml", project.file.read_text().replace("\n", "\r\n").encode(encoding))
    [case] = load_cases(project.file)
    assert [point.label for point in case.points] == ["x=función", "x=[1, 2]"]
    assert case.points[1].call.values[0].tolist() == [[1.0], [2.0]]
