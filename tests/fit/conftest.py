import json

import pytest
from click.testing import CliRunner

from port.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder. Gives click's result, with the JSON report as `.json`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, exit_code=0):
        report = tmp_path / "out.json"
        report.unlink(missing_ok=True)
        result = CliRunner().invoke(main, [*map(str, arguments), "--json", str(report)], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        result.json = json.loads(report.read_text(encoding="utf-8")) if report.exists() else None
        return result

    return run
