"""That the example passes is tested with the pytest plugin."""

from click.testing import CliRunner

from port.cli import main


def init(folder):
    return CliRunner().invoke(main, ["init", str(folder)])


def test_it_makes_the_folder(tmp_path):
    assert init(tmp_path / "a b" / "é").exit_code == 0
    assert {file.name for file in (tmp_path / "a b" / "é").iterdir()} == {"cases.toml", "fitLine.m", "fit_line.py"}


def test_nothing_is_written_if_one_name_is_taken(tmp_path):
    (tmp_path / "fit_line.py").write_text("mine")
    result = init(tmp_path)
    assert result.exit_code == 2
    assert "fit_line.py" in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"fit_line.py": "mine"}


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "file").touch()
    assert init(tmp_path / "file").exit_code == init(tmp_path / "file" / "below").exit_code == 2
