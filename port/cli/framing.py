"""The options that say which parts of a data file are X and y. `fit` and `study` share them."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import Any, cast

import click

Command = Callable[..., None]


def _items(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return [item.strip() for text in given for item in text.split(",") if item.strip()] or None


def _classes(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    classes: dict[str, str] = {}
    for item in _items(context, option, given) or []:
        name, _, label = (part.strip() for part in item.partition("="))
        if not name or not label:
            raise click.BadParameter(f"{item!r} is not VARIABLE=LABEL, such as parCWAtv=1.")
        if name in classes:
            raise click.BadParameter(f"{name!r} is given twice.")
        classes[name] = label
    return classes or None


_OPTIONS: dict[str, Callable[[Command], Command]] = {
    "classes": click.option(
        "--class",
        "--classes",
        "classes",
        metavar="VARIABLE=LABEL",
        multiple=True,
        callback=_classes,
        help="A matrix that holds one class, and its label. Give it once for each class.",
    ),
    "features": click.option(
        "--features", metavar="NAMES", multiple=True, callback=_items, help="The variables that hold X. [default: X]"
    ),
    "label": click.option(
        "--label",
        metavar="NAME",
        help="The variable, or the column by name or number. [default: y, or the last column]",
    ),
    "label_file": click.option("--label-file", metavar="FILE", help="A second file that holds the labels."),
    "columns": click.option(
        "--columns",
        metavar="LIST",
        multiple=True,
        callback=_items,
        help="Use only these features: names, or numbers from 1, such as 1,4:6.",
    ),
    "positive": click.option("--positive", metavar="LABEL", help="Set this class against the rest."),
}


_CASE_OPTIONS: dict[str, Callable[[Command], Command]] = {
    "test_features": click.option(
        "--test-features",
        metavar="NAMES",
        multiple=True,
        callback=_items,
        help="The variables, or a table's columns, that hold the cases. Only needed where that is unclear.",
    ),
    "test_label": click.option("--test-label", metavar="NAME", help="The variable or column with the cases' labels."),
    "test_transpose": click.option("--test-transpose", is_flag=True, help="Each case is a column."),
}


def framing_options(command: Command) -> Command:
    """The command gets those that were given as one keyword, `framing`, with `Framing`'s keys."""
    return _gathered(command, "framing", _OPTIONS)


def case_options(command: Command) -> Command:
    """The command gets those that were given as one keyword, `cases`, with `CaseFile`'s keys."""
    return _gathered(command, "cases", _CASE_OPTIONS)


def _gathered(command: Command, keyword: str, options: dict[str, Callable[[Command], Command]]) -> Command:
    @wraps(command)
    def call(**values: Any) -> None:
        given = {key.removeprefix("test_"): value for key in options if (value := values.pop(key))}
        command(**values, **{keyword: given})

    return reduce(lambda inner, option: option(inner), reversed(options.values()), cast(Command, call))
