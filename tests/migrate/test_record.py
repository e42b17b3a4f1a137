import json
import tomllib

import pytest
from click.testing import CliRunner

from port.check import check
from port.check.load import load_cases
from port.check.result import Verdict
from port.check.snapshot import Snapshot
from port.cli import main
from port.migrate import Settings, record
from port.migrate.result import Status
from port.report import render_report, render_terminal

PORT = """
    import numpy as np

    def ridge_cost(theta, X, y, lambda_):
        miss, rest = X @ theta - y, np.r_[0, theta[1:]]
        return (miss @ miss + lambda_ * rest @ rest) / (2 * len(y)), (X.T @ miss + lambda_ * rest) / len(y)

    def descend(f, theta, steps):
        for _ in range(steps):
            theta = theta - 0.1 * f(theta)[1]
        return theta

    def randomStart(n):
        return np.random.randn(n) / 10

    def clipped(x):
        return x
"""
TROUBLE = {
    "week1/unused.m": "function y = unused(x)\n  y = x;\nend",
    "week1/submit.m": "error('this must never run')",
    "week1/lib/submitWithConfiguration.m": "function submitWithConfiguration()\nend",
    "week1/lib/jsonlab/savejson.m": "function savejson()\nend",
    "week2/a_fails.m": "double_it(2)\nouter(1)\n",
    "week2/double_it.m": "function y = double_it(x)\n  y = 2 * x;\nend",
    "week2/outer.m": "function y = outer(x)\n  y = inner(x);\nend",
    "week2/inner.m": "function y = inner(x)\n\n  y = sigmoide(x);\nend",
    "week2/typo.m": "function y = typo(x)\n  y = 1 − x;\nend",
    "week2/shell.m": "x = 1;\nsystem('echo hello');",
    "week2/scribble.m": """
        tic; n = input('How many? '); f = @sin;
        save points.mat n; delete('double_it.m');
        out = fopen('log.txt', 'w'); note(out); fclose(out);
        global scale; scale = 3; scaled(n); counter(); counter();
        took = toc; twice = 2 * took;
        exit
    """,
    "week2/note.m": "function note(out)\n  fprintf(out, 'hello');\nend",
    "week2/scaled.m": "function y = scaled(x)\n  global scale\n  y = scale * x;\nend",
    "week2/counter.m": "function y = counter()\n  persistent n = 0;\n  y = ++n;\nend",
    "week2/whole.m": "z = 1; part; mkdir made; addpath made; merge(z);",
    "week2/part.m": "z = z + 1;",
    "week2/merge.m": "function y = merge(x)\n  y = x;\nend",
    "week2/browse.m": "shown = 0; do, shown++; until strcmp(input('q to quit', 's'), 'q')",
    "week2/program.m": "function program()\n  disp(double_it(21));\nend",
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, regression, write, contents):
    home = tmp_path_factory.mktemp("it's a récord")
    course = regression(home / "course", TROUBLE)
    before = contents(course)
    write(home, {"port/mine.py": PORT})
    result = record(course, home / "out", python=home / "port", settings=Settings(answers=["4"]))
    assert contents(course) == before
    return result, {file.file: file for file in result.files}, home / "out"


def stored(out, name):
    [case] = load_cases(out / name)
    return case, Snapshot(case.file).get(case).outcomes


def test_each_file_is_recorded_never_called_or_broken(recorded):
    result, files, _ = recorded
    assert {name for name, file in files.items() if file.status is Status.NEVER_CALLED} == {"week1/unused.m"}
    broken = {name: (file.failure.file, file.failure.line) for name, file in files.items() if file.failure}
    assert broken == {
        "week2/a_fails.m": ("week2/inner.m", 3),
        "week2/outer.m": ("week2/inner.m", 3),
        "week2/inner.m": ("week2/inner.m", 3),
        "week2/typo.m": ("week2/typo.m", 2),
        "week2/shell.m": ("week2/shell.m", 2),
    }
    assert "'sigmoide' undefined" in files["week2/inner.m"].failure.message
    assert "--allow-shell" in files["week2/shell.m"].failure.message
    assert (len(result.submitters), result.exit_code) == (3, 3)


def test_calls_before_a_failure_count_and_a_main_function_is_run(recorded):
    case, outcomes = stored(recorded[2], "week2/double_it.toml")
    assert [point.label for point in case.points] == ["a_fails.m, call 1", "program.m, call 1"]
    assert [outcome.values["y"] for outcome in outcomes] == [4, 42]


def test_the_sample_is_small_and_varied(recorded):
    _, files, out = recorded
    case, _ = stored(out, "week1/ridgeCost.toml")
    labels = [point.label for point in case.points]
    assert files["week1/ridgeCost.m"].calls_made == 151
    assert (labels[0], labels[-1], len(labels) < 10) == ("fit.m, call 1", "fit.m, call 151", True)
    assert len({point.call.names[1] for point in case.points}) == 2  # two different X


def test_a_script_keeps_its_output_and_the_variables_that_can_be_compared(recorded):
    _, files, out = recorded
    case, [outcome] = stored(out, "week2/scribble.toml")
    assert (outcome.printed, list(outcome.values), list(case.answers)) == ("How many? ", ["n", "scale"], ["4"])
    assert all(name in files["week2/scribble.m"].notes[0] for name in ("took", "twice", "out", "f "))


def test_a_loop_that_keeps_asking_is_told_to_quit(recorded):
    assert stored(recorded[2], "week2/browse.toml")[1][0].values == {"shown": 102}


def test_state_outside_the_arguments(recorded):
    _, files, out = recorded
    assert stored(out, "week2/scaled.toml")[0].points[0].call.globals == {"scale": 3}
    assert [outcome.values["y"] for outcome in stored(out, "week2/counter.toml")[1]] == [1, 2]
    assert not (out / "week2/note.toml").exists()
    assert "only work inside their script" in files["week2/note.m"].notes[0]


@pytest.mark.parametrize("mode", ["replay", "live"])
def test_a_hand_written_port_is_verified(recorded, mode):
    _, files, out = recorded
    assert files["week1/ridgeCost.m"].twin.endswith("mine.py:ridge_cost")
    paths = [out / "week1", out / "common", out / "week2/double_it.toml"]
    assert {case.name: case.verdict for case in check(paths, mode=mode, diagnose=False).judged()} == {
        "week1/ridgeCost": Verdict.MATCH,
        "common/descend from week1": Verdict.MATCH,
        "week1/randomStart": Verdict.MATCH,
        "week1/clipped": Verdict.DIFFERS,
        "week2/double_it": Verdict.NOT_COMPARED,
    }


def test_reports(recorded):
    result, *_ = recorded
    assert "week2/inner.m, line 3: 'sigmoide' undefined" in render_terminal(result)
    assert json.loads(render_report(result, "json"))["counts"] == {"recorded": 15, "never called": 1, "broken": 5}
    assert render_report(result, "junit").count("<error") == 5
    assert all(
        "mine.py:ridge_cost" in render_report(result, format).replace("\\", "") for format in ("html", "markdown")
    )


def test_a_second_run_keeps_edits_and_drops_what_has_gone(tmp_path, write):
    functions = {f"{name}.m": f"function y = {name}(x)\n  y = 2 * x;\nend" for name in "fgh"}
    course = write(tmp_path, functions | {"run_it.m": "f(1); g(2); h(3);"})
    out = course / "recorded"
    record(course, out)
    edited = (out / "f.toml").read_text().replace("timeout = 60", "timeout = 99")
    (out / "f.toml").write_text(edited)
    (course / "h.m").unlink()
    write(course, {"run_it.m": "f(10); g(20);", "endless.m": "f(7);\nwhile true, end"})

    result = record(course, out, settings=Settings(timeout=1.5))
    assert (result.kept, (out / "f.toml").read_text()) == (["f.toml"], edited)
    assert [stored(out, f"{name}.toml")[1][0].values["y"] for name in "fg"] == [2, 40]
    assert not list(out.glob("h.*"))
    assert tomllib.loads(edited)["version"] == 1
    endless, f, *_ = result.files
    assert (endless.status, endless.failure.file, f.calls_made) == (Status.BROKEN, "endless.m", 2)


@pytest.mark.parametrize("command", ["record", "migrate"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere --out out", "there is no such folder"),
        ("course/week1/fit.m --out out", "this is a file"),
        ("empty --out out", "there are no .m files"),
        ("course fitt --out out", "Did you mean 'fit'?"),
        ("course submit.m --out out", "never run"),
        ("course ridgeCost --out out", "needs arguments"),
        ("course --out course", "must not change"),
        ("course --out .", "must not change"),
        ("course --out course/common", "part of the coursework"),
        ("course --out course/week1/points.txt", "Give --out a folder"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(
    tmp_path, monkeypatch, regression, contents, command, arguments, message
):
    monkeypatch.chdir(tmp_path)
    regression(tmp_path / "course")
    (tmp_path / "empty").mkdir()
    before = contents(tmp_path)
    result = CliRunner().invoke(main, [command, *arguments.split()])
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert contents(tmp_path) == before
