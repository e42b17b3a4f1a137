"""Whole folders, through `octport migrate`."""

import shutil
from pathlib import Path

from port.migrate.migrator import migrate

ROOT = Path(__file__).parents[2]


def test_the_reference_code_migrates_and_matches(tmp_path, lint):
    folder = tmp_path / "reference"
    shutil.copytree(ROOT / "octave_reference", folder)

    result = migrate(folder, tmp_path / "out")

    assert len(result.files) == len(list(folder.rglob("*.m")))
    assert {file.python: file.verdict for file in result.files if not file.verdict.agrees} == {}
    assert lint(tmp_path / "out") == ""
