"""Each format, read back by a parser that is not ours."""

import io
import json
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from markdown_it import MarkdownIt

from port.report import render_report, render_terminal
from port.report.document import Bullets, Chart, Code, Document, Facts, Listing, Paragraph, Section, Series, Table, Tree
from port.report.html import render_html
from port.report.html.plot import HEIGHT, WIDTH, lay_out
from port.report.json import plain
from port.report.markdown import render_markdown
from port.report.terminal import Console
from port.report.wording import printable

AWKWARD = [
    "</title></pre></script><b>x</b> & \"y\" 'z' {{ 7 * 7 }}",
    "a | b \\| `c` ``` *d* _e_ [f](g) ![h](i) ~~j~~ $k$ #1 &amp; \\",
    "\x1b[31mred\x00\x07\r\u202e\udcff",
    "# one\n\n- two\n1. three\n===",
]
MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>|&~$#@:!-+=.1a é", "www.", "http://", "&lt;", "```"]), min_size=1).map(
    "".join
)
github = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, text):
        self.texts += [text.strip()] if text.strip() else []


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"bare {name}"))


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text_in_every_format(make, text):
    result, harmless = make.worded(text), make.worded("harmless")
    layout = {"span", "i", "td", "br", "code"}  # these follow the length, lines and keywords of the text
    for format, to_html in (("html", str), ("markdown", github.render)):
        pages = [Parsed(to_html(render_report(each, format).encode().decode())) for each in (result, harmless)]
        tags = [[tag for tag in page.tags if tag[0] not in layout] for page in pages]
        assert tags[0] == tags[1]
        assert printable(text).split("\n")[0] in "".join(pages[0].texts)
    assert strict_json(render_report(result, "json").encode())["cases"][0]["name"] == text
    junit = ElementTree.fromstring(render_report(result, "junit").encode())
    assert printable(text).split("\n")[0] in junit.find(".//failure").text
    assert all(char == "\n" or char.isprintable() for char in render_terminal(result))


@given(MARKUP.map(str.strip).filter(bool))
@example("1. a")
@example("---")
@example("a #")
@example("\\|")
def test_markdown_shows_exactly_the_text_it_was_given(text):
    blocks = [
        Paragraph(text),
        Bullets([text]),
        Table([text, "b"], [[text, Code(text)]], text, text),
        Listing(text, text),
    ]
    page = Parsed(github.render(render_markdown(Document(text, text, [Section(text, blocks)]))))
    assert page.texts == [text] * 7 + ["b"] + [text] * 5
    assert [tag for tag, _ in page.tags].count("td") == 2


def test_json_names_the_numbers_that_it_lacks():
    value = {"a": np.array([[1.5, np.nan], [np.inf, -np.inf]]), "b": np.float32("nan"), "c": 1 + 2j, "d": np.uint8(3)}
    expected = {"a": [[1.5, "NaN"], ["Infinity", "-Infinity"]], "b": "NaN", "c": {"real": 1, "imag": 2}, "d": 3}
    assert strict_json(json.dumps(plain(value))) == expected


@given(arrays(float, st.integers(0, 8)))
def test_json_keeps_every_bit(values):
    np.testing.assert_array_equal(np.array(strict_json(json.dumps(plain(values))), dtype=float), values)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_that_is_not_utf8_gets_text_it_can_show(make, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    text = render_terminal(make.worded("λ ≥ √2 数"))
    assert text.encode(encoding).decode(encoding) == text
    assert "lambda" in text
    header, _, row = text.splitlines()[:3]
    assert header.index("verdict") == row.index("differs")


def test_colour_is_only_for_a_terminal(make, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" not in render_terminal(make.mixed())
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[31mdiffers" in render_terminal(make.mixed())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in render_terminal(make.mixed())


def test_printing_loads_no_heavy_library():
    code = """
import sys, port.report.fit
from port.check.result import CheckResult
from port.report import render_terminal
render_terminal(CheckResult([]))
print({"matplotlib", "jinja2", "scipy", "sklearn", "contourpy"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def test_text_that_looks_like_a_number_is_not_reformatted():
    assert Console().render([Table(["a"], [["1e5"], ["007"], ["1.50"]])]).split()[2:] == ["1e5", "007", "1.50"]


def test_trees_and_facts_appear_in_each_format():
    tree = Tree("x ≤ 2", "", [Tree("setosa", "40 rows", edge="yes"), Tree("other", edge="no")])
    document = Document("Title", "Headline", [tree, Facts({"seed": 0, "unset": ""})])
    for text in (Console().render(document.blocks), render_markdown(document), render_html(document)):
        assert all(word in text for word in ("x ≤ 2", "setosa", "40 rows", "yes", "seed"))
        assert "unset" not in text


@settings(max_examples=150)
@given(arrays(float, st.tuples(st.just(2), st.integers(0, 6))), st.booleans(), st.sampled_from(["line", "points"]))
def test_any_numbers_are_drawn_inside_the_axes(points, log_y, style):
    with np.errstate(all="raise", under="ignore"):
        plot = lay_out(Chart("", "", "", [Series("", *points, style)], log_y=log_y))
    x, y = vertices(plot.marks[0].shape)
    assert ((x >= 0) & (x <= WIDTH) & (y >= 0) & (y <= HEIGHT)).all()
    for axis in (plot.x, plot.y):
        assert 2 <= len({text for _, text in axis.ticks}) == len(axis.ticks) <= 8


def test_a_long_line_is_thinned_but_keeps_its_spike_and_its_gap():
    values = np.zeros(200_000)
    values[77_777], values[150_000] = 1, np.nan
    shape = lay_out(Chart("", "", "", [Series("", np.arange(len(values)), values)], y_range=(0, 1))).marks[0].shape
    _, y = vertices(shape)
    assert len(y) < 1000
    assert (y.min(), y.max(), shape.count("M")) == (0, HEIGHT, 2)


def vertices(shape):
    return (
        np.array(shape.replace("h0", "").translate(str.maketrans("ML,", "   ")).split(), dtype=float).reshape(-1, 2).T
    )
