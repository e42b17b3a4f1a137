"""Probes must change nothing that a script can see."""

import pytest

from port.migrate.capture import Capture, Settings
from port.migrate.coursework import Coursework
from port.migrate.pool import Pool
from port.octave.job import Call, Job

FUNCTIONS = {
    "aware.m": """
        function [a, b] = aware(x, ~, varargin)
          printf('%d %d %s %s %d\\n', isargout(1), nargin, inputname(1), mfilename(), nargin('aware'));
          a = 1; b = numel(varargin);
        end
    """,
    "oneline.m": "function y = oneline(x) y = x + 1 end",
    "noend.m": "function y = noend(x)\n  y = helper(x);\n% next\nfunction y = helper(x)\n  y = -x; return % last",
    "comment.m": "function y = comment(x)\n  y = x; % no newline after this",
    "empty.m": "function empty()\nend",
    "early.m": "function y = early(x)\n  y = 1; if x, return, else y = 2; return; end\n  y = 3;\nend",
    "forgetful.m": "function y = forgetful(x)\n  clear all\n  y = 5;\nend",
    "recursive.m": "function y = recursive(n)\n  if n < 2, y = n; else y = recursive(n-1) + recursive(n-2); end\nend",
    "risky.m": "function y = risky(x)\n  y = 0;\n  if x > 1, error('too big'); end\n  y = x;\nend",
    "many.m": "function varargout = many(varargin)\n  varargout = varargin;\nend",
    "builder.m": "function y = builder(x)\n  y = eval(['x', ' + 1']); eval('nosuch', 'y *= 2;');\nend",
    "hot.m": "function y = hot(x)\n  y = sum(x(:));\nend",
    "main.m": """
        v = 3; [~, n] = aware(v, 0, 1, 2)
        aware(v);
        oneline(1); noend(2), comment(3), empty
        early(true), early(false)
        recursive(12)
        try, risky(2); catch problem, disp(problem.stack(1).line), end
        risky(1)
        [p, q] = many('é', {2})
        builder(1)
        forgetful(1)
        for k = 1:1500, hot(merge(k == 777, [1 2; 3 4], k)); end
    """,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory, write):
    return Coursework.read(write(tmp_path_factory.mktemp("probes"), FUNCTIONS))


@pytest.fixture(scope="module")
def run(course, octave, tmp_path_factory):
    run = Capture(course, Settings(), Pool(), tmp_path_factory.mktemp("capture")).run(course.sources["main.m"], octave)
    assert run.outcome.failure is None
    return run


def calls(run, name):
    return {call.ordinal: call for call in run.calls if call.file == f"{name}.m"}


def results(run, name):
    return [[value.item() for value in call.outcome.values.values()] for call in calls(run, name).values()]


def test_the_printed_output_is_unchanged(run, course, octave):
    [plain] = octave.run(Job(course.root / "main.m", [Call()], script=True, printed=True))
    assert "0 4 v aware -3" in plain.printed
    assert run.outcome.printed == plain.printed
    assert run.outcome.values.keys() == plain.values.keys()


def test_every_way_out_of_a_function_is_seen(run):
    assert results(run, "early") == [[1], [2]]
    assert results(run, "noend") + results(run, "comment") + results(run, "empty") == [[-2], [3], []]
    assert calls(run, "oneline")[1].outcome.printed == "y = 2\n"
    assert calls(run, "many")[1].outcome.values["0"] == "é"


def test_outputs_stay_with_their_own_call(run):
    fibonacci = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]
    finished = [call for call in calls(run, "recursive").values() if call.outcome]
    assert len(finished) > 3
    assert all(call.outcome.values["0"] == fibonacci[int(call.args[0].item())] for call in finished)
    assert (list(calls(run, "risky")), results(run, "risky")) == ([2], [[1]])


def test_a_hot_function_keeps_its_first_call_its_last_and_a_new_shape(run):
    hot = calls(run, "hot")
    assert run.counts["hot.m"] == 1500
    assert len(hot) < 12
    assert (hot[1].args[0], hot[1500].args[0], hot[777].args[0].shape) == (1, 1500, (2, 2))


def test_the_texts_of_eval_are_noted_by_line(run):
    assert run.evals == {"builder.m": {2: ["x + 1", "nosuch"]}}
