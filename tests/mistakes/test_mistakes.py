"""Every wrong port is caught, its right twin passes, and the cause is named or left unsaid."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from port.check.case import Target
from port.check.diagnosis.kinds import ADVICE, Kind
from port.translate import translate


def pairs(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8")).values()


def test_listed(workshop, listed):
    right, wrong = (workshop.call(listed, wrong=wrong) for wrong in (False, True))
    assert right.verdict.agrees, right
    assert wrong.verdict == "differs"
    assert wrong.diagnosis.kind == listed["kind"]
    assert wrong.diagnosis.fix == ADVICE[listed["kind"]].fix
    for key, value in {"gives": right.outputs[0].octave, "faulty": wrong.outputs[0].python}.items():
        if key in listed:
            assert np.ravel(value) == pytest.approx(listed[key], rel=1e-3 if key == "faulty" else 1e-5, nan_ok=True)


def test_varied(workshop, varied):
    assert workshop.named(varied, seed=2) == varied["kind"]


def test_held_out(workshop, held_out):
    assert workshop.named(held_out, seed=3) == ("" if held_out.get("missed") else held_out["kind"])


def test_unlisted(workshop, unlisted):
    assert workshop.named(unlisted) == ""


@pytest.mark.parametrize("name", ["listed", "varied", "held_out"])
def test_every_kind_is_tried_and_nine_in_ten_are_named(name):
    assert {pair["kind"] for pair in pairs(name)} == set(Kind) == set(ADVICE)
    assert np.mean([not pair.get("missed") for pair in pairs(name)]) >= 0.9


def test_translated_code_makes_none_of_them(workshop, listed):
    case = workshop.case(listed, wrong=False)
    folder = case.file.parent
    modules = translate(folder, {file.name: file.read_text("utf-8") for file in folder.glob("*.m")}).modules
    for module in modules.values():
        (folder / module.path).write_text(module.text, "utf-8")
    main = modules[case.original.name]
    [call] = workshop.checker.check(replace(case, port=Target(folder / main.path, function=main.function))).calls
    assert call.verdict.agrees, call
