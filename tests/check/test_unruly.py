"""Originals and ports that misbehave, in real Octave. The project's folder has accents, spaces and quotes."""

import pytest

from port.check.result import Verdict
from port.octave.scratch import folder_files


@pytest.mark.parametrize(
    "code",
    [
        "pause; pause(100); kbhit; r = 1;",
        "clear all; close all; clc; r = 1;",
        "r = 1; exit; r = 2;",
        "figure; h = plot(1:3); set(h, 'color', 'r'); hold on; colormap(gray); axis equal; print -dpng a; r = 1;",
        "printf('debug> '); fprintf(stderr, 'octave:1> '); warning('on'); warning('x'); r = 1;",
        "fclose all; cd ..; format long; addpath(pwd); r = 1;",
        "r = hist([1 5 5], 2)(1);",
        "PS1('> '); restoredefaultpath; h = plot(1); delete(h); r = 1;",
        "f = fopen('data.txt', 'w'); fputs(f, '1'); fclose(f); delete f.py; r = load('data.txt');",
    ],
)
def test_scripts_just_work_and_change_nothing(project, code):
    project.write("data.txt", "mine")
    project.write("octave-workspace", "my crash dump")
    project.declare(code, "open('data.txt', 'w').write('x'); r = 1")
    before = {file: file.read_bytes() for file in folder_files(project.folder)}
    assert project.run().verdict is Verdict.MATCH
    assert {file: file.read_bytes() for file in project.folder.iterdir()} == before


@pytest.mark.parametrize("name", ["merge", "stat", "path", "rows", "find", "max", "sum", "all", "mod", "sort"])
def test_a_file_may_have_the_name_of_a_built_in(project, name):
    project.write(f"{name}.m", f"function y = {name}(x)\n  y = 2 * x;\nend")
    octave = f"r = {name}(input('n? ')) + 0 * rand(); s.text = 'a'; disp(r)"
    python = "import numpy as np; r = 2 * int(input('n? ')) + 0 * np.random.rand(); s = {'text': 'a'}; print(6)"
    call = project.check(octave, python, "returns = ['r', 's']\nanswers = [3]\nprinted = true")
    assert call.verdict is Verdict.MATCH, call.failure


def test_input_takes_the_answers_in_the_case(project):
    octave = "n = 2; r = input('n? '); s = input('name? ', 's');"
    python = "r = int(input('n? ')); s = input('name? ')"
    call = project.check(octave, python, "returns = ['r', 's']\nanswers = [3, \"it's; ñ\"]\nprinted = true")
    assert call.verdict is Verdict.MATCH
    assert [output.octave for output in call.outputs[1:]] == ["it's; ñ", "n? name? "]


@pytest.mark.parametrize(
    ("code", "place", "message"),
    [
        ("r = 1;\nr = input('n? ');", "f.m, line 2", "has no answer"),
        ("r = 1;\nkeyboard", "f.m, line 2", "waits for a person"),
        ("r = 1;\n\nr = g(1);", "g.m, line 2", "nonconformant"),
        ("r = 1;\nr = (2;", "f.m, line 2", "syntax error"),
        ("r = 1;\nr = mean();", "f.m, line 2", "mean"),
        ("r = 1;\nexit(2)", "f.m, line 2", "exit(2)"),
        ("r = 1;\nsystem('echo');", "f.m, line 2", "refused"),
        ("kill(getpid(), 9);", "f.m", "stopped unexpectedly"),
    ],
)
def test_a_failing_original_gives_file_line_and_message(project, code, place, message):
    project.write("g.m", "function r = g(x)\n  r = [1 2] * [3 4];\nend")
    call = project.check(code, "r = 1", "returns = ['r']\nallow_shell = false")
    assert call.verdict is Verdict.NOT_COMPARED
    assert f"{place}: " in call.failure
    assert message in call.failure
    assert "octport" not in call.failure


@pytest.mark.parametrize(
    ("octave", "python", "verdict"),
    [
        ("while true, end", "r = 1", Verdict.NOT_COMPARED),
        ("while true, disp(1), end", "r = 1", Verdict.NOT_COMPARED),
        ("r = 1;", "while True: pass", Verdict.DIFFERS),
        ("r = 1;", "while True: print(1)", Verdict.DIFFERS),
    ],
)
def test_an_endless_loop_ends_and_the_next_case_runs(project, octave, python, verdict):
    assert project.check("r = 1;", "r = 1").verdict is Verdict.MATCH
    call = project.check(octave, python, "returns = ['r']\ntimeout = 1.5")
    assert call.verdict is verdict
    assert "did not finish within 1.5 s" in call.failure


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ("def f():\n    return 1 / 0", "f.py, line 2: ZeroDivisionError"),
        ("\ndef f(:", "f.py, line 1: SyntaxError"),
        ("def f():\n    input('n')", "has no answer"),
        ("def f():\n    raise SystemExit(0)", "SystemExit"),
        ("import os\ndef f():\n    os._exit(0)", "stopped unexpectedly"),
        ("def f():\n    return 1\ndel f", "f.py has no function 'f'"),
    ],
)
def test_a_failing_port_differs(project, python, message):
    call = project.check("function r = f\nr = 1;", python)
    assert call.verdict is Verdict.DIFFERS
    assert message in call.failure


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
def test_sources_run_however_they_were_saved(project, encoding):
    source = "function r = f(s)\r\n  % función de coste\r\n  r = [s 'año'];\r\nend\r\n".encode(encoding)
    call = project.check(source, "def f(s): return s + 'año'", "returns = ['r']\nargs = ['s']\ninputs = {s = 'θ \"\\'}")
    assert call.verdict is Verdict.MATCH
    assert call.outputs[0].octave == 'θ "\\año'


def test_rewritten_files_are_read_again(project):
    for value in (1, 2):
        project.write("helper.py", f"VALUE = {value}")
        call = project.check(f"function r = f\nr = {value};", "import helper\ndef f(): return helper.VALUE")
        assert (call.verdict, call.outputs[0].octave.item()) == (Verdict.MATCH, value)


def test_a_missing_variable_is_not_taken_for_a_built_in(project):
    call = project.check("r = 1;", "from math import e", "returns = ['e']")
    assert call.verdict is Verdict.NOT_COMPARED


def test_the_port_cannot_read_what_octave_wrote(project):
    call = project.check("r = 7; save -ascii out.txt r", "r = float(open('out.txt').read())")
    assert "FileNotFoundError" in call.failure


def test_lists_are_columns_and_integers_are_doubles(project):
    keys = "returns = ['r']\nargs = ['v', 'm']\ninputs = {v = [1, 2], m = 4}"
    python = "def f(v, m):\n    v /= m\n    return [len(range(m)) / 2, v.ndim, v[0]]"
    call = project.check("function r = f(v, m)\nr = [size(v), 1 / m];", python, keys)
    assert call.verdict is Verdict.MATCH
    assert call.outputs[0].octave.tolist() == [[2, 1, 0.25]]


def test_a_port_that_changes_its_argument_does_not_change_the_next_call(project):
    keys = "returns = ['r']\nargs = ['v', 'k']\ninputs = {v = [1, 2]}\ngrid = {k = [2, 3]}"
    project.declare("function r = f(v, k)\nr = v * k;", "def f(v, k):\n    v *= k\n    return v", keys)
    assert project.run().verdict is Verdict.MATCH


def test_every_class_of_value_compares(project):
    octave = """
        a = [true false]; b = int8([-3 200]); c = single(1) / 3; d = [1+2i; 3]; e = 'text'; g = zeros(0, 3);
        h = sparse([1 0; 0 2]); k = h > 1; s = struct('w', [1 2], 'name', 'x'); t = {1, 'a', {[]}};
        u = struct('n', {1, 2}); v = ['ab'; 'cd']; w = 1:3;"""
    python = """
        import numpy as np, scipy.sparse
        a = [True, False]; b = [-3, 127]; c = 1 / 3; d = np.array([1 + 2j, 3]); e = 'text'; g = np.zeros((0, 3))
        h = scipy.sparse.diags([1.0, 2.0]); k = h.tocsr() > 1; s = {'w': [1, 2], 'name': 'x'}; t = [1, 'a', [[]]]
        u = [{'n': 1}, {'n': 2}]; v = ['ab', 'cd']; w = range(1, 4)"""
    call = project.check(octave, python, f"returns = {list('abcdeghkstuvw')}")
    assert [output.name for output in call.outputs if output.verdict is not Verdict.MATCH] == []


def test_a_port_may_be_called_port_py(project):
    project.declare("function r = f\nr = 0.5;", "def f(): pass")
    project.write("port.py", "from port.logistic import sigmoid\ndef f(): return sigmoid(0)")
    project.write("cases.toml", project.file.read_text().replace("f.py", "port.py"))
    assert project.run().verdict is Verdict.MATCH


def test_lines_that_ran_are_noted(project):
    project.declare("function r = f\nr = 1;", "def f():\n    if f is None:\n        return 2\n    return 1")
    assert project.run(lines=True).lines == {str(project.folder / "f.py"): {1, 2, 4}}


@pytest.mark.parametrize(("octave", "verdict"), [("size(X)", Verdict.MATCH), ("rows(X)", Verdict.DIFFERS)])
def test_a_shape_is_one_output(project, octave, verdict):
    keys = "returns = ['r']\nargs = ['X']\ninputs = {X = [[1, 2, 3], [4, 5, 6]]}"
    assert project.check(f"function r = f(X)\nr = {octave};", "def f(X): return X.shape", keys).verdict is verdict


@pytest.mark.parametrize(("octave", "keys"), [("r = NaN;", "returns = ['r']"), ("r = 1;", "printed = true")])
def test_a_match_that_says_little_says_so(project, octave, keys):
    call = project.check(octave, "r = float('nan')", keys)
    assert (call.verdict, len(call.notes)) == (Verdict.MATCH, 1)
