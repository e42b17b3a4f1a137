import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from port.errors import InputError
from port.migrate.outfolder import LEDGER, OutFolder

STEPS = st.lists(st.tuples(st.sampled_from(["run", "edit", "prune"]), st.sampled_from("ab")), max_size=8)


@given(steps=STEPS)
def test_a_users_file_survives_any_runs(tmp_path_factory, steps):
    root, expected, edited = tmp_path_factory.mktemp("out"), {}, set()
    for number, (step, name) in enumerate(steps):
        if step == "edit":
            (root / name).write_text(f"mine {number}")
            expected[name] = f"mine {number}"
            edited.add(name)
            continue
        with OutFolder(root, root.with_name("course")) as out:
            assert out.write(name, f"generated {number}") == (name not in edited)
            expected |= {} if name in edited else {name: f"generated {number}"}
            if step == "prune":
                out.prune()
                expected = {other: text for other, text in expected.items() if other in {name, *edited}}
    assert {file.name: file.read_text() for file in root.glob("[ab]")} == expected


def test_a_version_1_ledger_opens_and_cannot_reach_outside(tmp_path, write):
    digest = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"  # of "x"
    ledger = json.dumps({"version": 1, "files": {"a": digest, "../a": digest}})
    write(tmp_path, {"a": "x", "out/a": "x", f"out/{LEDGER}": ledger})
    with OutFolder(tmp_path / "out", tmp_path / "course") as out:
        assert out.prune() == ["a"]
    assert (tmp_path / "a").exists()


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2, "files": {}}', '{"version": 1, "files": 3}'])
def test_a_damaged_ledger_is_explained(tmp_path, write, text):
    write(tmp_path, {f"out/{LEDGER}": text})
    with pytest.raises(InputError, match="cannot read it"):
        OutFolder(tmp_path / "out", tmp_path / "course")
