"""What a report says, as plain data. Each format draws these blocks in its own way, and escapes all of their text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

Tone: TypeAlias = Literal["good", "noise", "unknown", "bad", "plain"]
SIGNS: dict[Tone, str] = {"good": "✓", "noise": "≈", "unknown": "?", "bad": "✗", "plain": "•"}
# "halo" is a broad pale line that another can lie on. "guide" is a thin grey one.
Style: TypeAlias = Literal["line", "halo", "guide", "points"]
Language: TypeAlias = Literal["octave", "python", "text"]
Status: TypeAlias = Literal["passed", "failure", "error", "skipped"]


@dataclass(frozen=True, slots=True)
class Badge:
    """A verdict or status. Its words and a sign carry the meaning, and colour only repeats it."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    quoted: bool = False  # keeps its backticks in a terminal


@dataclass(frozen=True, slots=True)
class Link:
    """A jump to the section that has this anchor."""

    text: str
    anchor: str


@dataclass(frozen=True, slots=True)
class Bar:
    """A number in a table. HTML adds a bar from zero, or a dot and whiskers where there is an interval."""

    text: str
    value: float
    span: tuple[float, float] = (0.0, 1.0)  # what the left and right edges stand for
    interval: tuple[float, float] | None = None


Inline: TypeAlias = str | int | float | Badge | Code | Link | Bar | None
Text: TypeAlias = Inline | tuple[Inline, ...]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    tone: Tone | None = None  # makes it a call-out


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Facts:
    """Names with their values. Empty values are left out."""

    items: Mapping[str, Text]
    tone: Tone | None = None  # makes it a call-out

    def given(self) -> list[tuple[str, Text]]:
        return [(name, value) for name, value in self.items.items() if value not in (None, "")]


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[Text]]
    title: str = ""
    note: str = ""
    shaded: bool = False  # a heat map of its numbers


@dataclass(frozen=True)
class Listing:
    """Source code, or printed output."""

    title: str
    text: str
    language: Language = "text"
    first_line: int | None = 1  # None leaves the lines unnumbered
    marked: frozenset[int] = frozenset()  # line numbers to point at


@dataclass(frozen=True)
class Series:
    """A line or a cloud of points. A NaN breaks a line. Long ones are thinned when drawn."""

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Style = "line"


@dataclass(frozen=True)
class Chart:
    """Drawn in HTML only, so its figures belong in a table as well."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    note: str = ""
    log_y: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    frames: Sequence[Series] = ()  # shown one at a time, with a slider


@dataclass(frozen=True)
class Tree:
    text: str
    detail: str = ""
    children: Sequence["Tree"] = ()
    edge: str = ""  # how the parent leads here, such as "yes"


@dataclass(frozen=True)
class Columns:
    """Blocks that stand side by side where there is room."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]
    badge: Badge | None = None
    summary: str = ""  # a few words beside the title
    anchor: str = ""
    folded: bool | None = None  # True or False makes it a card that the reader can open and close


Block: TypeAlias = Paragraph | Bullets | Facts | Table | Listing | Chart | Tree | Columns | Section


@dataclass(frozen=True)
class Document:
    title: str
    headline: str  # the finding, in a sentence
    blocks: Sequence[Block]
    badge: Badge | None = None
    highlights: Mapping[str, str] = field(default_factory=dict)  # a few large figures, by their labels


@dataclass(frozen=True, slots=True)
class Entry:
    """One test, as a CI system shows it."""

    suite: str
    name: str
    status: Status = "passed"
    message: str = ""
    details: str = ""
    seconds: float = 0.0
