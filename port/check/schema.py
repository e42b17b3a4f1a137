"""The keys of a case file, version 1."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, StrictBool, StrictInt, Tag

from port.data.framing import Framing
from port.tomlfile import Declared


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_typed(answers: Any) -> Any:
    return [str(answer) for answer in answers] if isinstance(answers, list) else answers


Names = Annotated[list[str], BeforeValidator(_listed)]


class Tolerance(Declared):
    # A relative tolerance of 1 would pass a port that returns zeros.
    rtol: float | None = Field(None, ge=0, lt=1)
    atol: float | None = Field(None, ge=0, allow_inf_nan=False)


class Fixture(Framing):
    intercept: StrictBool = False


NameOrFraming = Annotated[
    Annotated[str, Tag("a name")] | Annotated[Fixture, Tag("a table")],
    Discriminator(lambda value: "a name" if isinstance(value, str) else "a table"),
]


class Roles(Declared):
    X: str | None = None
    y: str | None = None
    theta: str | None = None
    predictions: str | None = None
    history: str | None = None


class CallTable(Declared):
    label: str = ""
    args: Names = Field(default_factory=list)
    returns: Names | None = None
    globals: dict[str, str] = Field(default_factory=dict)


class CaseTable(Declared):
    name: str = Field(min_length=1)
    octave: str
    python: str | None = None
    fixture: NameOrFraming | None = None
    args: Names | None = None
    returns: Names = Field(default_factory=list)
    inputs: dict[str, Any] = Field(default_factory=dict)
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    calls: list[CallTable] | None = None
    tolerance: dict[str, Tolerance] = Field(default_factory=dict)
    zero_based: Names = Field(default_factory=list)
    up_to_sign: Names = Field(default_factory=list)
    vectors: Literal["flat", "matrix"] = "flat"
    printed: StrictBool = False
    answers: Annotated[list[str], BeforeValidator(_as_typed)] = Field(default_factory=list)
    seed: StrictInt = Field(0, ge=0, lt=2**32)
    allow_shell: StrictBool = True
    timeout: float = Field(60, gt=0, allow_inf_nan=False)
    root: str | None = None
    folder: str | None = None
    path: Names = Field(default_factory=list)
    python_path: Names = Field(default_factory=list)
    files: Names = Field(default_factory=list)
    handles: dict[str, str] = Field(default_factory=dict)
    show: Roles | None = None
    survey: StrictBool = False


class CaseFile(Declared):
    case: list[CaseTable] = Field(default_factory=list)
