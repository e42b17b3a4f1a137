import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from port.check import check
from port.check.result import Verdict
from port.cli import main
from port.migrate import migrate, migrator
from port.report import render_report, render_terminal

EXTRA = {
    "week1/unused.m": "function y = unused(x)\n  y = x;\nend",
    "week1/token.mat": "a password",
    "week2/second.m": "global scale; scale = 3;\ndisp(outer(2)); disp(partly(1));",
    "week2/third.m": """
        1;
        function y = cube(x), y = x * square(x); end
        function y = square(x)
          y = x ^ 2;
        end
        slope(@(x) cube(x) + 1, 2)
    """,
    "week2/slope.m": "function d = slope(f, x)\n  d = f(x + 0.5) - f(x - 0.5);\nend",
    "week2/outer.m": "function y = outer(x)\n  y = scaled(x) + 1;\nend",
    "week2/scaled.m": "function y = scaled(x)\n  global scale\n  y = scale * x;\nend",
    "week2/partly.m": "function y = partly(x)\n  y = x;\n  if x > 5\n    y = ellipke(x);\n  end\nend",
    "week2/counting.m": "tally(); addpath tools; tally(); assert(tally() == 3);",
    "week2/tally.m": "function n = tally()\n  persistent count = 0;\n  count += 1; n = count;\nend",
    "week2/idle.m": "n = 0;\nfor p = 1:n, disp(p); end",
    "week2/sourcing.m": "source('tools/halves.m'); source tools/settings.m\ny = half(rate)",
    "week2/tools/halves.m": "1;\nfunction y = half(x), y = x / 2; end",
    "week2/tools/settings.m": "rate = 3;",
    "week2/broken.m": "x = 1;\ny = missing(x);",
}


def python(*arguments, cwd):
    # The project must work where there is no Octave to be found.
    environment = os.environ | {"OCTAVE_EXECUTABLE": str(cwd / "no-octave"), "PATH": "", "MPLBACKEND": "Agg"}
    return subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True, input="\n", check=False
    )


@pytest.fixture(scope="module")
def migrated(tmp_path_factory, regression, contents):
    home = tmp_path_factory.mktemp("migrate")
    course = regression(home / "course", EXTRA)
    before, shown = contents(course), []
    with pytest.MonkeyPatch.context() as patch:
        translate = migrator.translate
        patch.setattr(migrator, "translate", lambda *args: shown.append(args[2]) or translate(*args))
        result = migrate(course, home / "out")
    assert contents(course) == before
    return result, {file.recorded.file: file for file in result.files}, home / "out", shown


def test_each_file_gets_a_verdict(migrated):
    result, files, *_ = migrated
    others = {name for name, file in files.items() if file.verdict is not Verdict.MATCH}
    assert others == {"week1/unused.m", "week2/partly.m", "week2/broken.m"}, render_terminal(result)
    assert result.exit_code == 3
    assert [construct.line for construct in files["week2/partly.m"].unsupported] == [4]


def test_lines_that_never_ran(migrated):
    files = migrated[1]
    assert (files["week1/clipped.m"].never_ran, files["week1/ridgeCost.m"].never_ran) == ([5], [])
    assert 2 in files["week1/unused.m"].never_ran


def test_some_checked_calls_are_held_back_from_the_translator(migrated):
    _, files, _, shown = migrated
    cost = files["week1/ridgeCost.m"]
    assert cost.calls_held_back > 0
    assert all(len(seen["week1/ridgeCost.m"].calls) + cost.calls_held_back == cost.counts.total() for seen in shown)


def test_the_project_stands_alone(migrated, tmp_path):
    _, files, out, _ = migrated
    project = shutil.copytree(out, tmp_path / "moved")
    assert not (project / "week1/token.mat").exists()
    assert "octport" not in tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    tests = python("-m", "pytest", "-q", cwd=project)
    assert f"{sum(file.counts.total() for file in files.values())} passed" in tests.stdout, tests.stdout
    assert (tests.returncode, python("second.py", cwd=project / "week2").stdout) == (0, "7\n1\n")


def test_the_cases_also_pass_against_live_octave(migrated):
    assert check([migrated[2] / "parity/cases/week2"]).verdict is Verdict.MATCH


def test_reports(migrated):
    result = migrated[0]
    printed = render_terminal(result)
    assert all(words in printed for words in ("unchecked: never called", "Line 4 is not translated", "line 2"))
    fields = {file["file"]: file for file in json.loads(render_report(result, "json"))["files"]}
    assert (fields["week1/unused.m"]["unchecked"], fields["week1/clipped.m"]["lines_never_run"]) == (True, [5])
    assert render_report(result, "junit").count("<error") == 3
    assert all(render_report(result, "markdown").count(text) >= 1 for text in ("def ridgeCost(", "= ridgeCost(theta"))


def test_another_code_page_and_a_class_do_not_stop_the_rest(tmp_path, write):
    course = write(tmp_path / "course", {"go.m": "disp(half(5))", "Box.m": "classdef Box\nend"})
    (course / "half.m").write_bytes("function y = half(x) % 计算一半厖\n  y = x / 2;\nend".encode("gbk"))
    result = migrate(course, tmp_path / "out")
    verdicts = {file.recorded.file: file.verdict for file in result.files}
    assert verdicts == {"Box.m": Verdict.NOT_COMPARED, "go.m": Verdict.MATCH, "half.m": Verdict.MATCH}
    printed = render_terminal(result)
    assert "classdef is not supported" in printed
    assert "original fails" not in printed


def test_what_depends_on_a_figure_or_a_listing_is_named_and_the_rest_compared(tmp_path, write):
    script = """
        files = dir('data/*.csv'); X = csvread(['data/' files(end).name]);
        h = plot(X); edges = xlim; heights = 2 * edges; delete(h);
        set(gca, 'XTick', 1:2, 'XTickLabel', ['ab'; 'cd']);
    """
    course = write(tmp_path / "course", {"go.m": script, "data/a.csv": "1,2", "data/b.csv": "3,4"})
    (file,) = migrate(course, tmp_path / "out").files
    assert file.verdict is Verdict.MATCH
    assert "X" in [output.name for output in file.cases[0].calls[0].outputs]
    assert all(f"{name} (" in file.recorded.notes[0] for name in ("files", "h", "edges", "heights"))
    assert python("-W", "error::UserWarning", "go.py", cwd=tmp_path / "out").stderr == ""


def test_a_second_run_keeps_an_edit_and_checks_it(tmp_path, write):
    write(tmp_path / "course", {"go.m": "disp(half(5))", "half.m": "function y = half(x)\n  y = x / 2;\nend"})
    arguments = ["migrate", str(tmp_path / "course"), "--out", str(tmp_path / "out")]
    first = CliRunner().invoke(main, arguments)
    assert first.exit_code == 0, first.output
    assert "half.py" in (tmp_path / "out/parity/report.html").read_text()

    write(tmp_path / "out", {"half.py": "def half(x):\n    return x // 2\n"})
    second = CliRunner().invoke(main, arguments)
    assert (second.exit_code, "Kept your own version of half.py" in second.output) == (1, True), second.output
    assert "x // 2" in (tmp_path / "out/half.py").read_text()
