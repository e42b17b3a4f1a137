"""The examples in the manual run as written, page by page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from port.files import bundled

TOP = Path(__file__).parent.parent
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:octport |pytest).*?)(?:\s+# exit (\d+))?$", re.MULTILINE)


def steps(page):
    """Each step is a file to save, or a command with its exit code. A page's Python blocks build on each other."""
    program = []
    for language, info, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title := re.search(r'title="(.+?)"', info):
            yield "save", title[1], text
        elif language == "python":
            program.append(text)
        elif language == "console":
            yield from (("run", command, int(code or 0)) for command, code in COMMAND.findall(text))
    if program:
        yield "save", "_examples.py", "\n".join(program)
        yield "run", "python _examples.py", 0


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    for name in ("fixtures", "octave_reference"):
        shutil.copytree(bundled(name), tmp_path / name)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    for action, subject, detail in steps(page):
        if action == "save":
            (tmp_path / subject).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / subject).write_text(detail, encoding="utf-8")
        else:
            done = subprocess.run(subject, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == detail, f"{subject}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (TOP / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
