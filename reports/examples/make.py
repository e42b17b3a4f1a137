"""Write the example reports and docs/report.png by running the real commands. It needs Octave and Chromium."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BY_HAND = "reports/examples/by_hand.toml"

# Each command's arguments, its exit code, and the reports that it writes.
EXAMPLES = [
    ("check -k exams", 0, ["check.html"]),
    ("check -k 'descent and predictions, exams'", 0, ["descent.html"]),
    (f"check {BY_HAND}", 1, ["differs.html", "differs.md", "differs.json", "differs.xml"]),
    ("fit fixtures/exams.mat", 0, ["fit.html"]),
    (
        "fit fixtures/iris.mat --columns 3:4 --positive 1 --solver perceptron --seed 42 --epochs 10",
        0,
        ["perceptron.html"],
    ),
    ("study breast_cancer --no-cache", 0, ["study.html"]),
    ("migrate reports/examples/coursework --out ported", 0, ["migrate.html"]),
]


def write_examples() -> None:
    # In a copy, so that every path in the reports is relative and nothing else is left behind.
    with tempfile.TemporaryDirectory() as folder:
        for part in ("fixtures", "octave_reference", "reports/examples"):
            shutil.copytree(ROOT / part, Path(folder, part))
        for arguments, code, names in EXAMPLES:
            reports = [f"--report={HERE / name}" for name in names]
            run = subprocess.run([sys.executable, "-m", "port", *shlex.split(arguments), *reports], cwd=folder)
            if run.returncode != code:
                sys.exit(f"octport {arguments} exited with {run.returncode}, and not {code}.")


def take_picture() -> None:
    """A passing report on a wide screen, beside a failing one on a phone in dark mode."""
    picture = Image.new("RGB", (1200 + 410, 1240))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, left, width, scheme in (("descent", 0, 1200, "light"), ("differs", 1200, 410, "dark")):
            page = browser.new_page(viewport={"width": width, "height": picture.height}, color_scheme=scheme)
            page.goto((HERE / f"{name}.html").as_uri())
            picture.paste(Image.open(BytesIO(page.screenshot())), (left, 0))
    picture.save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    write_examples()
    take_picture()
