"""A document as one HTML page that needs nothing else: its style, script and figures are all inside it."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from port.report.document import SIGNS, Document
from port.report.html.highlight import highlighted
from port.report.html.plot import lay_out, position
from port.report.html.tables import table_style
from port.report.wording import pieces, printable, words

_HERE = Path(__file__).parent


def render_html(document: Document) -> str:
    script = (_HERE / "page.js").read_text(encoding="utf-8")
    page = _template().render(
        document=document,
        version=version("octport"),
        style=Markup((_HERE / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        # The page's policy lets this script run, and no other.
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return printable(page)


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers: list[Callable[..., object]] = [highlighted, lay_out, pieces, position, table_style, words]
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"kind": lambda item: type(item).__name__, "SIGNS": SIGNS}
    return environment.get_template("page.html")
