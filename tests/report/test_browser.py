"""The pages in headless Chromium."""

import os
import shutil
from pathlib import Path

import pytest

from port.check.result import CheckResult, Source
from port.data.framing import Framing, frame
from port.files import bundled
from port.fit import Settings, fit
from port.report import write_report

pytestmark = pytest.mark.browser
EXAMPLES = sorted((Path(__file__).parents[2] / "reports" / "examples").glob("*.html"))
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH, so no page was opened.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result or a file. The test fails if the page logs anything, or asks for anything but itself."""
    trouble, contexts = [], []

    def open_page(report, **options):
        path = report if isinstance(report, Path) else tmp_path / "report.html"
        if path is not report:
            write_report(report, path)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def fits_the_screen(page):
    page.evaluate("document.querySelectorAll('details').forEach(card => card.open = true)")
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_failing_page_shows_the_difference_and_its_links_open_cases(visit, make):
    page = visit(make.mixed())
    assert "differs" in page.locator("header").inner_text()
    wrong = page.locator("#case-1")
    octave, python = (listing.bounding_box() for listing in wrong.locator(".listing").all())
    assert octave["y"] == python["y"]
    assert octave["x"] < python["x"]
    assert wrong.locator("pre .k").first.inner_text() == "function"
    assert wrong.locator(".chart figcaption").all_inner_texts() == ["Cost", "Error by step", "Decision boundary"]

    assert not page.locator("#case-3 table").first.is_visible()
    page.get_by_role("link", name="shaky").click()
    assert page.locator("#case-3 table").first.is_visible()
    page.get_by_role("button", name="Open all").click()
    assert page.locator("#case-4 table").first.is_visible()


def test_a_passing_page_reads_without_scripts(visit, make):
    page = visit(CheckResult([make.training()]), java_script_enabled=False)
    assert "Python agrees with Octave" in page.locator("header").inner_text()
    assert page.locator(".chart").first.is_visible()


def test_long_names_and_markup_stay_text_and_fit_a_phone(visit, make):
    text = "<b>bold</b></svg>" + "x" * 150
    page = visit(make.worded(text), viewport=PHONE)
    assert fits_the_screen(page)
    assert page.locator("b").count() == 0
    assert page.locator("#case-1 h3").first.inner_text() == text


def test_a_dark_page_prints_dark_on_white_with_every_case_open(visit, make):
    page = visit(make.mixed(), color_scheme="dark")
    brightness = "property => +getComputedStyle(document.body)[property].match(/\\d+/)[0]"
    assert page.evaluate(brightness, "backgroundColor") < 50 < 200 < page.evaluate(brightness, "color")
    page.emulate_media(media="print")
    assert page.evaluate(brightness, "color") < 50 < 200 < page.evaluate(brightness, "backgroundColor")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0


def test_print_cuts_no_long_table_or_source_short(visit, make):
    case = make.training(slope=0.5)
    case.calls[0].outputs[0].mismatches *= 100
    case.octave_source = Source("long.m", "x = 1;\n" * 200)
    page = visit(CheckResult([case]))
    hidden = "[...document.querySelectorAll('.scroll, pre')].filter(e => e.scrollHeight > e.clientHeight + 1).length"
    assert page.evaluate(hidden) == 2
    page.emulate_media(media="print")
    assert page.evaluate(hidden) == 0


def test_the_slider_moves_the_perceptrons_boundary(visit):
    iris = frame(Framing(file="iris.mat", columns=[3, 4], positive=1), bundled("fixtures"))
    page = visit(fit(iris, Settings("perceptron", iterations=10, seed=42)))
    last = page.locator(".frame.shown").inner_html()
    page.get_by_role("slider").fill("0")
    assert page.locator(".player output").inner_text().startswith("epoch 0")
    assert page.locator(".frame.shown").inner_html() != last
    page.get_by_role("button", name="Play").click()
    page.locator(".frame.shown[data-label^='epoch 1'], .frame.shown:last-child").wait_for(state="attached")


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_each_example_opens_and_fits_a_phone(visit, path):
    assert fits_the_screen(visit(path, viewport=PHONE))
