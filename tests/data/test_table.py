import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port.data import is_table, load, load_matrix, read_table
from port.errors import InputError

NUMBERS = [[1.5, -2.25, 0], [3, 4000.5, 1], [0.125, 6, 1]]
NAMES = ["exam one", "größe", "y"]


@pytest.fixture(params=["cell by cell", "in bulk"])
def read(request, tmp_path, monkeypatch):
    """Every table goes through both readers."""
    if request.param == "in bulk":
        monkeypatch.setattr("port.data.table.suits_bulk", lambda *_: True)

    def read(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n",
        "1.5, -2.25, 0\n3, 4000.5, 1\n.125, 6., +1",
        "1.5,\t-2.25,\t0\n3,\t4000.5,\t1\n0.125,\t6,\t1",
        "1,5;-2,25;0\r\n3;4000,5;1\r\n0,125;6;1\r\n",
        "1,5;-2,25;0;\n3;4.000,5;1;\n;;;\n0,125;6;1;\n",
        "1,5;-2,25;0\n3;4 000,5;1\n0,125;6;1\n",
        "1.5;-2.25;0\r3;4000.5;1\r0.125;6;1\r",
        "1,5\t-2,25\t0\n3\t4000,5\t1\n0,125\t6\t1\n",
        "1,5 -2,25 0\n3 4000,5 1\n0,125 6 1\n",
        '"1,5","-2,25",0\n3,"4000,5",1\n"0,125",6,1\n',
        '"1.5","-2.25","0"\n"3","4,000.5","1"\n"0.125","6","1"\n',
        "  1.5e+00  -2.25e+00  0\n\n  3   4.0005D+03 1\n  1.25E-1 6 1  \n\n",
        "1.5\t\t-2.25\t0\n3\t4000.5\t\t\t1\n0.125\t6\t1\n",
        "1.5 -2.25 0;\n3 4000.5 1;\n0.125 6 1\n",
        "1.5,-2.25,0;\n3,4000.5,1;\n0.125,6,1;\n",
        "1.5|-2.25|0\n3|4000.5|1\n0.125|6|1\n",
        ",1.5,−2.25,FALSE\n,3,4000.5,TRUE\n,0.125,6,True\n",
        "% scores, 2024\n1.5 -2.25 0 % first\n# more\n3 4000.5 1\n0.125 6 1 # last, 2\n",
        "Results of term 2\n\n1.5 -2.25 0\n3 4000.5 1\n0.125 6 1\n",
        "Results, spring 2024\n1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n",
        "\ufeff1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    table = read(text)
    assert table.values.tolist() == NUMBERS
    assert table.names is None


@pytest.mark.parametrize(
    "content",
    [
        "exam one,größe,y\n1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n",
        "Marks;2024;\n;;\nexam one;größe;y\n(%);(cm);-\n1,5;-2,25;0\n3;4000,5;1\n0,125;6;1\n".encode("cp1252"),
        "sep=;\nexam one;größe;y\n1,5;-2,25;0\nexam one;größe;y\n3;4000,5;1\n0,125;6;1\n".encode("utf-8-sig"),
        "exam one\tgröße\ty\r\n1.5\t-2.25\t0\r\n3\t4000.5\t1\r\n0.125\t6\t1\r\n".encode("utf-16"),
        "# exam one,größe,y\n1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n",
        "exam one  größe  y\n1.5 -2.25 0\n3 4000.5 1\n0.125 6 1\n",
        ",exam one,größe,y\n0,1.5,-2.25,0\n1,3,4000.5,1\n2,0.125,6,1\n",
        '"exam one" "größe" "y"\n"1" 1.5 -2.25 0\n"2" 3 4000.5 1\n"3" 0.125 6 1\n',
        gzip.compress("exam one,größe,y\n1.5,-2.25,0\n3,4000.5,1\n0.125,6,1\n".encode()),
    ],
)
def test_a_header_gives_the_names(read, content):
    table = read(content)
    assert (table.names, table.values.tolist()) == (NAMES, NUMBERS)


def test_text_labels_are_numbered_in_sorted_order(read):
    table = read('x,kind\n1,yes\n2, no\n3,YES\n4,"so, so"\n5,yes\n6,group #2\n')
    assert table.levels == {1: ["group #2", "no", "so, so", "yes"]}
    assert table.values[:, 1].tolist() == [3, 1, 3, 2, 3, 0]


def test_letters_that_differ_in_case_are_different_labels(read):
    assert read("1,a\n2,A\n3,b\n").levels == {1: ["A", "a", "b"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,0\n3,,1\n5,6,1\n", r"row 2, column 2: the value is missing"),
        ("a,b,y\n\n,2,0\n3,4,1\n5,6,1\n", r"row 3, column 1 \(a\): the value is missing"),
        ("1,2,0\n3,4,\n5,6,1\n", r"row 2, column 3: the value is missing"),
        ("1\t2\t0\n3\t\t1\n5\t6\t1\n", r"row 2, column 2: the value is missing"),
        ("1,2,a\n3,4,NA\n5,6,b\n", r"row 2, column 3: the value is missing"),
        ("1,2,0\n#N/A,4,1\n5,6,1\n", r"row 2, column 1: the value is missing \('#N/A'\)"),
        ("1,2,0\n3,?,1\n5,6,1\n", r"row 2, column 2: the value is missing"),
        ("a,b,y\n1,,0\n3,,1\n", r"row 2, column 2 \(b\): the value is missing"),
        ("1 2 0\n3 4\n5 6 1\n", r"row 2: 2 values, where the other rows have 3\.$"),
        ("1 2\n3 4 1\n5 6 1\n", r"row 1: 2 values"),
        ("1,2,0\n3,4,1,7\n5,6,1\n", r"row 2: 4 values"),
        ("1,2,0\n3,4,1\n5,6", r"row 3: 2 values.*cut off"),
        ("1,setosa\n2,setosa\n3,seto", r"row 3: the file seems to be cut off"),
        ("1.2x,2,0\n3,4,1\n5,6,1\n", r"row 1, column 1: '1.2x' is not a number"),
        ("1.2x 0\n3 1\n5 1\n", r"row 1, column 1: '1.2x' is not a number"),
        ("1,2,0\n3,4O,1\n5,6,1\n", r"row 2, column 2: '4O' is not a number"),
        ("1,2,0\n3,1_0,1\n5,6,1\n", r"'1_0' is not a number"),
        ("1;12 %;0\n3;40 %;1\n", r"row 1, column 2: '12 %' is not a number"),
        ("1,2,0\n3,4,1\nThe end\n", r"row 3: .*put a # before it"),
        ("1,234\t0\n5,678\t1\n", r"'1,234' is ambiguous"),
        ("1,5;0\n2,5;1\n1.234;1\n", r"row 3, column 1: '1.234' is ambiguous"),
        ("a,b,y\n1,5,2,5,0\n3,5,4,5,1\n", r"header has 3 names, but the rows below it have 5"),
        ("", "it is empty"),
        ("a,b,y\n", "no rows of numbers"),
        (b"PK\x03\x04 and so on", "save the sheet as CSV"),
        (b"\x89PNG\0\0\0" + bytes(range(128)), "not (a )?text"),
        ("1.2x,a\n3,a\n5,b\n", r"row 1, column 1: '1.2x' is not a number"),
        (",a\n3,a\n5,b\n", r"row 1, column 1: the value is missing"),
        ("?,?,a\n3,4,a\n5,6,b\n", r"row 1, column 1: the value is missing"),
        (gzip.compress(b"1,2,0\n3,4,1\n" * 50)[:-12], "damaged or cut off"),
    ],
)
def test_a_fault_is_named_and_never_becomes_a_number(read, text, message):
    with pytest.raises(InputError, match=rf"data\.csv.*{message}"):
        read(text)


def test_one_row_and_one_column(read):
    assert read("1.5,2,3").values.tolist() == [[1.5, 2, 3]]
    assert read("1.5\n2\n3\n").values.tolist() == [[1.5], [2], [3]]


def test_rows_are_counted_across_blocks(read, monkeypatch):
    monkeypatch.setattr("port.data.table.BLOCK_BYTES", 256)
    rows = [f"{row},0.5,{'ab'[row % 2]}" for row in range(200)]
    table = read("\n".join(["x,z,y", *rows[:90], "# note", "", *rows[90:]]))
    assert table.values.tolist() == [[row, 0.5, row % 2] for row in range(200)]
    with pytest.raises(InputError, match="row 152, column 2"):
        read("\n".join(["x,z,y", *rows[:150], "1,,a", *rows[150:]]))


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), ("  ", "."), ("\t", ",")]),
    st.sampled_from(["", "a{0}b{0}c\n", "A title\n\na{0}b{0}c\n", "% comment\n"]),
)
def test_every_double_comes_back_exactly(read, rows, style, top):
    separator, decimal = style
    lines = [separator.join(f"{value:.16e}".replace(".", decimal) for value in row) for row in rows]
    assert read(top.format(separator) + "\n".join(lines)).values.tobytes() == np.array(rows).tobytes()


@given(st.text("0123456789.,eEdD+-_x \t", min_size=1, max_size=6), st.sampled_from(["1.5", "1,5"]))
def test_both_readers_agree_on_any_cell(tmp_path, monkeypatch, cell, usual):
    path = tmp_path / "data.csv"
    path.write_text(f"{usual};0\n" * 4 + f"{cell};1\n")
    outcomes = []
    for bulk in (True, False):
        monkeypatch.setattr("port.data.table.suits_bulk", lambda *_, bulk=bulk: bulk)
        try:
            outcomes.append(read_table(path).values.tolist())
        except InputError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


def test_names_and_values_are_those_of_octave(octave, tmp_path, plain):
    names = ["ex2data1.txt", "1a.dat", "my-data.v2.csv", "a b.tsv", "_x.txt", "for.txt", "bare"]
    for name in names:
        (tmp_path / name).write_text("% note\n1.5, NaN, -Inf\n\n0.1 , NA, 3e-320 % more\n")
    found = octave.eval("".join(f"load ('{tmp_path / name}');" for name in names)).variables
    assert plain(found) == plain({key: value for name in names for key, value in load(tmp_path / name).items()})
    assert is_table(tmp_path / "bare")


def test_load_matrix_refuses_text(tmp_path):
    (tmp_path / "a.csv").write_text("1,no\n2,yes\n")
    with pytest.raises(InputError, match="column 2: 'no' is not a number"):
        load_matrix(tmp_path / "a.csv")
