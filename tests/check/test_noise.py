"""Noise excuses a true port, and never a wrong one."""

import numpy as np
import pytest

from port.check.printed import weigh_printed
from port.check.result import Verdict
from port.matfile import write_mat

CHAOS = """
    function [x, history] = f(x, n)
      history = zeros(n, 1);
      for k = 1:n
        x = 3.9 * x * (1 - x);
        history(k) = x;
      end"""


def chaos_port(step="3.9 * (x - x * x)", end="x"):
    return f"""
        def f(x, n):
            history = []
            for k in range(n):
                x = {step}
                history.append(x)
            return {end}, history"""


def chaos_keys(returns, n=200):
    return f"returns = {returns}\nargs = ['x', 'n']\ninputs = {{x = 0.3, n = {n}}}"


def test_a_shared_path_proves_a_chaotic_port(project):
    call = project.check(CHAOS, chaos_port(), chaos_keys(["x", "history"]))
    assert [output.verdict for output in call.outputs] == [Verdict.WITHIN_NOISE] * 2
    assert "agree for all" in call.outputs[0].noise.proof


def test_with_no_path_a_chaotic_original_is_not_compared(project):
    call = project.check(CHAOS, chaos_port(), chaos_keys(["x"]))
    assert call.verdict is Verdict.NOT_COMPARED
    assert "unstable" in call.outputs[0].reason


@pytest.mark.parametrize(
    "port",
    [
        chaos_port("3.9000001 * (x - x * x)"),
        chaos_port("3.9 * (x - x * x) + 1e-6 * (k == 15)"),
        chaos_port(end="1 - x"),
    ],
)
def test_chaos_does_not_hide_a_bug(project, port):
    assert project.check(CHAOS, port, chaos_keys(["x", "history"])).verdict is Verdict.DIFFERS


@pytest.mark.parametrize(("factor", "verdict"), [(1, Verdict.WITHIN_NOISE), (1.0001, Verdict.DIFFERS)])
@pytest.mark.parametrize("whole", [False, True])
def test_small_noise_needs_no_path(project, whole, factor, verdict):
    A = 1 / (np.arange(8)[:, None] + np.arange(8) + 1)
    write_mat(project.folder / "d.mat", {"A": np.round(A * 360360) if whole else A})
    python = f"import numpy as np\ndef f(A): return np.linalg.pinv(A) @ np.ones(8) * {factor}"
    keys = "returns = ['r']\nargs = ['A']\nfixture = 'd.mat'"
    assert project.check("function r = f(A)\nr = A \\ ones(8, 1);", python, keys).verdict is verdict


def test_a_sum_that_cancels_is_no_false_alarm(project):
    x = np.random.default_rng(0).normal(size=(500, 3))
    write_mat(project.folder / "d.mat", {"x": x - x.mean(axis=0)})
    python = "import math\ndef f(x): return [math.fsum(column) for column in x.T]"
    call = project.check("function r = f(x)\nr = sum(x);", python, "returns = ['r']\nargs = ['x']\nfixture = 'd.mat'")
    assert call.verdict is Verdict.WITHIN_NOISE


@pytest.mark.parametrize(
    ("octave", "python", "x", "verdict"),
    [
        ("round(x)", "np.round(x)", [0.5, 2.5], Verdict.DIFFERS),
        ("x >= 0.5", "x > 0.5", [0.5, 0.7], Verdict.DIFFERS),
        ("x >= x(1)", "x > x[0]", [0.3, 0.3], Verdict.DIFFERS),
        ("round(10 * x)", "np.round(10 * x)", [0.85, 1.05], Verdict.NOT_COMPARED),
    ],
)
def test_another_rule_for_ties_never_passes(project, octave, python, x, verdict):
    keys = f"returns = ['r']\nargs = ['x']\ninputs = {{x = {x}}}"
    call = project.check(f"function r = f(x)\nr = {octave};", f"import numpy as np\ndef f(x): return {python}", keys)
    assert call.verdict is verdict


def test_a_label_at_the_threshold_is_excused_and_listed(project):
    octave = "function [p, z] = f(x)\nz = [(x(1) + x(2)) + x(3); 1; -1];\np = z > 0;"
    python = "import numpy as np\ndef f(x):\n    z = np.array([x[0] + (x[1] + x[2]), 1, -1])\n    return z > 0, z"
    call = project.check(
        octave, python, "returns = ['p', 'z']\nargs = ['x']\ninputs = {x = [0.1, 0.7, -0.7999999999999999]}"
    )
    assert call.verdict is Verdict.WITHIN_NOISE
    assert [mismatch.place for mismatch in call.outputs[0].mismatches] == ["(1)"]


def test_an_original_that_reads_the_clock_is_not_compared(project):
    assert project.check("tic; svd(eye(99)); r = toc;", "r = 5.0").verdict is Verdict.NOT_COMPARED


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("Elapsed time is 9.5 seconds.\\ncost 0.693", Verdict.WITHIN_NOISE),
        ("Elapsed time is 9.5 seconds.\\ncost 0.694", Verdict.DIFFERS),
        ("Elapsed time is 9.5 seconds.\\ncost  0.693", Verdict.DIFFERS),
        ("Elapsed time is 9.5 seconds.", Verdict.DIFFERS),
    ],
)
def test_printed_text_may_differ_only_in_what_octave_varies(project, line, verdict):
    octave = "tic; svd(eye(99)); toc\nprintf('cost %.3f\\n', log(2));"
    assert project.check(octave, f"print('{line}')", "printed = true").verdict is verdict


def test_data_that_a_script_loads_is_shaken(project):
    project.write("data.txt", "0.3\n")
    octave = "load data.txt\nr = data; for k = 1:200, r = 3.9 * r * (1 - r); cost(k) = r; end"
    python = "r = 0.3; cost = []\nfor k in range(200): r = 3.9 * (r - r * r); cost.append(r)"
    assert project.check(octave, python, "returns = ['r', 'cost']").verdict is Verdict.WITHIN_NOISE


DESCEND = """
    function x = descend(cost, x)
      for k = 1:150
        [~, g] = cost(x);
        x = x - g;
      end"""


@pytest.mark.parametrize(("rate", "verdict"), [("1", Verdict.WITHIN_NOISE), ("1.0000001", Verdict.DIFFERS)])
def test_a_users_own_optimiser_is_followed(project, rate, verdict):
    project.write("descend.m", DESCEND)
    octave = "function r = f(x)\nr = descend(@(x) deal(sum(x), x - 3.9 * x .* (1 - x)), x);"
    python = f"""
        def descend(cost, x):
            for _ in range(150):
                x = x - {rate} * cost(x)[1]
            return x
        def f(x):
            return descend(lambda x: (x.sum(), x - 3.9 * (x - x * x)), x)"""
    assert project.check(octave, python, "returns = ['r']\nargs = ['x']\ninputs = {x = [0.3, 0.4]}").verdict is verdict


@pytest.mark.parametrize(
    ("octave", "python", "verdict"),
    [
        ("rand(2, 3) * 2 - 1", "np.random.uniform(-1, 1, (2, 3))", Verdict.MATCH),
        (
            "randn(3, 1) + randperm(3)'",
            "np.random.default_rng().normal(size=3) + np.random.permutation(3) + 1",
            Verdict.MATCH,
        ),
        ("rand(2, 3) * 2 - 1", "np.random.rand(2, 3) * 2", Verdict.DIFFERS),
        ("rand(1, 2)", "[random.random(), random.random()]", Verdict.NOT_COMPARED),
        ("0; rand('state', 4); r = rand(1, 2)", "np.random.seed(4) or np.random.rand(2)", Verdict.DIFFERS),
        ("0; rand('state', 4); r = rand(1, 2)", "np.random.RandomState([4]).rand(2)", Verdict.MATCH),
    ],
)
def test_random_draws_are_shared_unless_the_original_seeds_itself(project, octave, python, verdict):
    assert project.check(f"r = {octave};", f"import random, numpy as np\nr = {python}").verdict is verdict


@pytest.mark.parametrize(("first", "verdict"), [(1, Verdict.WITHIN_NOISE), (0, Verdict.DIFFERS)])
def test_a_run_that_stops_at_a_random_step_is_compared_while_it_is_in_step(project, first, verdict):
    octave = """
        function history = f(x)
          history = [];
          while numel(history) < 150 || x < 0.9
            x = 3.9 * x * (1 - x);
            history(end + 1) = x;
            printf('step %d\\n', numel(history));
          end"""
    python = f"""
        def f(x):
            history = []
            while len(history) < 150 or x < 0.9:
                print('step', len(history) + {first})
                history.append(x := 3.9 * (x - x * x))
            return history"""
    keys = "returns = ['history']\nargs = ['x']\ninputs = {x = 0.3}\nprinted = true"
    assert project.check(octave, python, keys).verdict is verdict


def test_a_handle_or_a_clock_in_a_struct_does_not_stop_the_rest_being_compared(project):
    octave = "tic; svd(eye(99)); r = struct('w', 2, 'kernel', @sin, 'time', toc);"
    assert project.check(octave, "r = {'w': 2, 'kernel': abs, 'time': 9.5}").verdict is Verdict.WITHIN_NOISE
    assert project.check(octave, "r = {'w': 3, 'kernel': abs, 'time': 9.5}").verdict is Verdict.DIFFERS


@pytest.mark.parametrize(
    ("octave", "python", "x"), [("x >= 0.3", "x > 0.3", 0.3), ("floor(10 * x)", "int(10 * x) + 1", 0.7)]
)
def test_rounding_in_another_output_excuses_no_label(project, octave, python, x):
    keys = f"returns = ['p', 'z']\nargs = ['x']\ninputs = {{x = {x}}}"
    original = f"function [p, z] = f(x)\np = {octave};\nz = [1 2] / 3;"
    call = project.check(original, f"def f(x): return {python}, [1 / 3 + 1e-16, 2 / 3]", keys)
    assert call.outputs[1].error > 0
    assert not call.verdict.agrees


def test_a_residual_of_round_inputs_is_no_false_alarm(project):
    keys = "returns = ['r']\nargs = ['M']\ninputs = {M = [[2, 1, 7], [1, 3, 11], [5, 13, 3]]}"
    octave = "function r = f(M)\nb = [3; 5; 7];\nr = M * (M \\ b) - b;"
    python = "import numpy as np\ndef f(M): return M @ (np.linalg.pinv(M) @ [3, 5, 7]) - [3, 5, 7]"
    assert project.check(octave, python, keys).verdict is Verdict.WITHIN_NOISE


@pytest.mark.parametrize(("slip", "verdict"), [(1e-16, Verdict.WITHIN_NOISE), (1e-14, Verdict.DIFFERS)])
def test_a_value_of_a_residual_that_no_rerun_moves_may_still_be_off_by_rounding(project, slip, verdict):
    keys = "returns = ['r']\nargs = ['x']\ninputs = {x = 0.7}"
    octave = "function r = f(x)\nr = [x - (0.7 - 1e-9); 2e-9];"
    python = f"def f(x): return [x - (0.7 - 1e-9), 2e-9 + {slip}]"
    assert project.check(octave, python, keys).verdict is verdict


@pytest.mark.parametrize(
    ("slip", "shown", "verdict"),
    [(1e-16, "1.2346", Verdict.NOT_COMPARED), (1e-16, "1.2347", Verdict.DIFFERS), (0, "1.2346", Verdict.DIFFERS)],
)
def test_a_last_printed_digit_is_in_doubt_only_beside_noise(project, slip, shown, verdict):
    keys = "returns = ['r']\nargs = ['x']\ninputs = {x = 0.7}\nprinted = true"
    octave = "function r = f(x)\nr = x - (0.7 - 1e-9);\ndisp('1.2345');"
    python = f"def f(x):\n    print('{shown}')\n    return x - (0.7 - 1e-9) + {slip}"
    assert project.check(octave, python, keys).verdict is verdict


@pytest.mark.parametrize(
    ("shown", "verdict"),
    [
        ("89597.909542", Verdict.WITHIN_NOISE),
        ("89597.919543", Verdict.DIFFERS),
        ("89597.9095430", Verdict.DIFFERS),
        ("89597.90954", Verdict.DIFFERS),
    ],
)
def test_a_printed_number_needs_to_agree_no_better_than_a_returned_one(project, shown, verdict):
    assert project.check("disp('89597.909543')", f"print('{shown}')", "printed = true").verdict is verdict


def test_counts_that_overwrite_themselves_may_fall_out_of_step():
    def text(*lengths):
        return "".join("".join(f"step {k}\r" for k in range(length)) + "\n" for length in lengths)

    assert not weigh_printed(text(5, 4), text(3, 4), text(5, 4), [text(6, 4)]).unexplained
    assert weigh_printed(text(5, 4), text(3, 4), text(5, 4), [text(5, 4)]).unexplained
