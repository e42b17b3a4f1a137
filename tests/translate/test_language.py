"""Each script in language/ must end with Octave's variables, and print what Octave prints."""

import re
from pathlib import Path

import pytest

from port.translate import python_name


def cases():
    for file in sorted(Path(__file__).with_name("language").glob("*.txt")):
        _, *parts = re.split(r"^=== (.*)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            main, *others = re.split(r"^--- (.*)\n", text, flags=re.MULTILINE)
            yield pytest.param({"main.m": main, **dict(zip(others[::2], others[1::2], strict=True))}, id=title)


@pytest.mark.parametrize("files", list(cases()))
def test_script_agrees_with_octave(octave, ported, mismatch, lint, tmp_path, files):
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    expected = octave.eval(f"cd('{tmp_path}'); source('main.m');")
    names = set(expected.variables) - {"ans"}
    assert names

    sources = {path: text for path, text in files.items() if path.endswith(".m")}
    for manner in ({"cautious": sources}, {"faithful": sources}, {}):
        folder = ported(sources, **manner)
        assert not [module.unsupported for module in folder.translation.modules.values() if module.unsupported]
        variables, printed = folder.run("main")
        faults = {name: mismatch(expected.variables[name], variables[python_name(name)]) for name in names}
        assert not {name: fault for name, fault in faults.items() if fault}, folder.text("main")
        assert printed == expected.printed
    assert lint(tmp_path) == ""
