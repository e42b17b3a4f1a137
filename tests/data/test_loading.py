"""Files that real Octave saved, against the values that it was given."""

import gzip
import struct
import subprocess
import sys

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy.io import savemat

from port.data import is_table, load
from port.errors import InputError
from port.matfile import read_mat, write_mat
from port.values import cell

EVERYWHERE = """
scalar = 0.1; matrix = [1 NaN -0; Inf 1e-320 pi]; row = 1:3; cube = reshape (1:12, 2, 3, 2) / 7;
cx = [1+2i; -3i]; cs = 1i; float = single ([1.1 2]); flag = true; mask = [true false; true true];
small = int8 ([1 -2; 3 4]); large = intmax ('uint64'); whole = 1:20000; none = []; flat = zeros (0, 3);
word = 'größe θ'; blank = ''; lines = "a\\n# name: b\\n"; words = ['abc'; 'dé']; steps = 0:0.1:0.3; down = 1:-0.25:0;
box = {1, 'a'; [], {}}; deep = {{struct('a', {{1}})}}; hollow = cell (0, 3); tall = cell (2, 1, 2);
record = struct ('a', 1, 'b', 'x'); records = struct ('a', {1, 2, 3}); bare = struct ();
thin = sparse ([1 0; 0 2.5]); thinc = sparse ([1i 0]); unit = eye (3); shuffle = eye (3)(:, [2 3 1]);
many = num2cell (1:12); chars = char (reshape (97:108, 2, 3, 2)); places = find ([1 0 1]);
"""
NOT_IN_MAT = "thinb = sparse ([true false]); named = @sin; closed = @(t) t + scalar;"


@pytest.mark.parametrize("options", ["", "-zip", "-hdf5", "-binary", "-binary -zip", "-v6", "-v7", "-v7 -zip"])
def test_every_kind_of_value(octave, plain, tmp_path, options):
    path = tmp_path / "data.mat"
    expected = octave.eval(f"{EVERYWHERE} {NOT_IN_MAT * ('-v' not in options)}\nsave {options} '{path}'").variables
    assert not is_table(path)
    assert plain(load(path)) == plain(expected)


def test_version_4(octave, plain, tmp_path):
    path = tmp_path / "old.txt"
    expected = octave.eval(f"X = [1 2; 3 4.5]; z = 1i; s = 'text'; save -v4 '{path}'").variables
    assert plain(load(path)) == plain(expected)


def test_version_7_3_as_matlab_lays_it_out(tmp_path, plain):
    path = tmp_path / "new.mat"
    X, y = np.array([[1, 2.5], [3, 4], [5, 6]]), np.array([[True], [False], [True]])
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("X", data=X.T).attrs["MATLAB_class"] = np.bytes_("double")
        labels = file.create_dataset("y", data=y.T.astype(np.uint8))
        labels.attrs.update(MATLAB_class=np.bytes_("logical"), MATLAB_int_decode=np.int32(1))
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\0\2IM")
    assert plain(load(path)) == plain({"X": X, "y": y})


def test_true_zeros_in_a_binary_file(octave, tmp_path):
    octave.eval(f"theta = zeros (3, 1); save -binary '{tmp_path}/a.mat'")
    assert load(tmp_path / "a.mat")["theta"].tolist() == [[0], [0], [0]]


def test_float_binary_is_right_or_refused(octave, tmp_path):
    """Some builds of Octave load these files as zeros."""
    path = tmp_path / "floats.mat"
    reread = octave.eval(f"X = [0.5 2.5]; save -float-binary '{path}' X\nload '{path}'").variables["X"]
    if reread.any():
        assert load(path)["X"].tolist() == [[0.5, 2.5]]
    else:
        with pytest.raises(InputError, match="misreads -float-binary"):
            load(path)


_SHAPES = arrays.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3).filter(lambda s: s[2:] != (1,))
_TYPES = st.sampled_from(["f8", "f4", "?", "i1", "u2", "i4", "i8", "u8"])
_NAMES = st.from_regex(r"[a-z][a-z0-9_]{0,5}", fullmatch=True)
_VALUES = st.recursive(
    arrays.arrays(_TYPES, _SHAPES) | st.text("ab #%:\n\té→'\"\\", max_size=8),
    lambda inner: st.lists(inner, min_size=1, max_size=3).map(cell) | st.dictionaries(_NAMES, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=40)
@given(st.lists(_VALUES, min_size=4, max_size=4))
def test_any_value_survives_octaves_save(octave, plain, tmp_path, values):
    variables = {f"v{index}": value for index, value in enumerate(values)}
    octave.eval(f"save '{tmp_path}/a.mat' v*\nsave -hdf5 '{tmp_path}/b.mat' v*", variables)
    assert plain(load(tmp_path / "a.mat")) == plain(load(tmp_path / "b.mat")) == plain(variables)


@given(_VALUES)
def test_any_value_survives_our_mat_file(plain, tmp_path, value):
    write_mat(tmp_path / "a.mat", {"v": value})
    assert plain(load(tmp_path / "a.mat")) == plain({"v": value})


def test_octave_loads_the_text_that_we_write(octave, plain, tmp_path):
    variables = {"s": "θ → größe", "m": np.array([list("ab "), list("cde")]), "c": cell(["é", ""])}
    write_mat(tmp_path / "a.mat", variables)
    assert plain(octave.eval(f"load '{tmp_path}/a.mat'").variables) == plain(variables)


def test_what_scipy_would_drop_survives(plain, tmp_path):
    variables = {"s": {"_a": "a\0b\0", "two words": "caf\udce9"}, "e": np.empty((3, 0), "U1")}
    write_mat(tmp_path / "a.mat", variables)
    assert plain(read_mat(tmp_path / "a.mat")) == plain(variables)


def test_latin_1_text_does_not_hide_the_numbers(octave, tmp_path):
    octave.eval(f"note = char ([97 241 111]); X = [1 2]; save -v7 '{tmp_path}/a.mat'")
    assert load(tmp_path / "a.mat")["X"].tolist() == [[1, 2]]


def test_ranges_have_octaves_elements(octave, plain, tmp_path):
    ranges = [f"{a}:{b}:{c}" for a in (0, 0.1, -1.7) for b in (0.1, 0.3, -0.7, 1 / 3) for c in (0.3, 1, 2.8, -3.8)]
    expected = octave.eval(f"r = {{{', '.join(ranges)}}}; save '{tmp_path}/r.mat'").variables
    assert plain(load(tmp_path / "r.mat")) == plain(expected)


def test_text_from_an_old_octave_on_windows(tmp_path, plain):
    text = (
        "# Created by Octave 3.6.4\n# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3 4\n\n\n"
        "# name: r\n# type: range\n# base, limit, increment\n1 3 1\n\n\n"
        "# name: s\n# type: string\n# elements: 1\n# length: 3\na\nb\n\n\n"
    )
    (tmp_path / "old.mat").write_text(text, newline="\r\n")
    assert plain(load(tmp_path / "old")) == plain(
        {"X": np.array([[1.0, 2], [3, 4]]), "r": np.array([[1.0, 2, 3]]), "s": "a\nb"}
    )


def test_a_large_text_matrix(octave, tmp_path):
    X = np.random.default_rng(0).normal(size=(5000, 50))
    X[4500, 3] = np.nan
    octave.eval(f"save '{tmp_path}/a.mat' X", {"X": X})
    np.testing.assert_array_equal(load(tmp_path / "a.mat")["X"], X)


@pytest.mark.parametrize("options", ["", "-zip", "-hdf5", "-v4", "-v6", "-v7"])
def test_a_file_that_is_cut_off(octave, tmp_path, options):
    path = tmp_path / "cut.mat"
    octave.eval(f"X = reshape (sqrt (1:60), 20, 3); save {options} '{path}' X")
    whole = path.read_bytes().rstrip(b"\n")
    for length in [*range(130, len(whole), len(whole) // 15), len(whole) - 2]:
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"cut\.mat.*cut off"):
            load(path)


@pytest.mark.parametrize(("place", "byte"), [(145, 8), (144, 1), (144, 5), (176, 14), (176, 99)])
def test_a_damaged_tag_is_an_error_and_no_crash(tmp_path, place, byte):
    savemat(tmp_path / "a.mat", {"X": np.ones((40, 40)), "y": 1.0})
    content = bytearray((tmp_path / "a.mat").read_bytes())
    content[place] = byte
    (tmp_path / "a.mat").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "a.mat")


def test_a_sparse_logical_mat_file_is_explained(octave, tmp_path):
    octave.eval(f"S = sparse (true (2)); save -v7 '{tmp_path}/a.mat' S")
    with pytest.raises(InputError, match="sparse logical"):
        load(tmp_path / "a.mat")


def _nested_mat(depth):
    head = struct.pack("<4I2I2i2I", 6, 8, 1, 0, 5, 8, 1, 1, 1 + (1 << 16), ord("c"))
    tags = (struct.pack("<II", 14, 48 * level) + head for level in range(depth, 0, -1))
    return b"MATLAB 5.0 MAT-file".ljust(116) + bytes(8) + b"\0\1IM" + b"".join(tags) + struct.pack("<II", 14, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# name: c\n# type: cell\n# rows: 1\n# columns: 1\n" * 50_000, "nested deeper"),
        (_nested_mat(50_000), "nested deeper"),
        (b"# name: X\n# type: matrix\n# rows: 900000\n# columns: 900000\n 1\n", "larger than the limit"),
        (b"# name: r\n# type: range\n# base, limit, increment\n0 1e15 1\n", "larger than the limit"),
        (b"# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3\n", "line 6, in 'X': 1 values"),
        (b"# name: X\n# type: matrix\n# rows: 1\n# columns: 2\n 1 2\n 3 4\n", "line 6.*more data"),
        (b"# name: X\n# type: matrix\n# rows: 1\n# columns: 2\n 1 x\n", "line 5.*not all of '1 x'"),
        (b"# name: f\n# type: class\n# classname: inline\n", "type 'class' cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused(tmp_path, content, message):
    (tmp_path / "bad.mat").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.mat.*{message}"):
        load(tmp_path / "bad.mat")


def test_hdf5_that_loops_or_is_huge(tmp_path):
    with h5py.File(tmp_path / "loop.h5", "w") as file:
        group = file.create_group("a")
        group["b"] = group
    with h5py.File(tmp_path / "huge.h5", "w") as file:
        file.create_dataset("X", (10**6, 10**6), "f8", chunks=(10, 10))
    for name, message in [("loop.h5", "linked more than once"), ("huge.h5", "larger than the limit")]:
        with pytest.raises(InputError, match=message):
            load(tmp_path / name)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("port.data.limits.MAX_BYTES", 10_000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"1,2\n" * 10_000))
    savemat(tmp_path / "a.mat", {"X": np.zeros((100, 100))}, do_compression=True)
    for name in ("a.gz", "a.mat"):
        with pytest.raises(InputError, match="larger than the limit"):
            load(tmp_path / name)


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "cwaNN.mat").touch()
    with pytest.raises(InputError, match=r"no such file\. Did you mean 'cwaNN\.mat'"):
        load(tmp_path / "cwaN.mat")


def test_a_small_table_needs_only_numpy(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n")
    code = "import sys, port; port.load('a.csv'); print({'pandas', 'scipy', 'pydantic', 'h5py'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"
