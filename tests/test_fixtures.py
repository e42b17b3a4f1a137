import runpy
from pathlib import Path

import numpy as np
from scipy.io import loadmat

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_the_script_makes_the_committed_fixtures(tmp_path):
    runpy.run_path(FIXTURES / "make_fixtures.py")["make"](tmp_path)
    names = sorted(path.name for path in FIXTURES.glob("*.mat"))
    assert names == sorted(path.name for path in tmp_path.iterdir())
    for name in names:
        np.testing.assert_equal(loadmat(tmp_path / name), loadmat(FIXTURES / name))
        assert f"`{name}`" in (FIXTURES / "README.md").read_text(encoding="utf-8")


def test_the_published_names_and_shapes():
    cwa = loadmat(FIXTURES / "cwaNN.mat")
    assert (cwa["parCWAtv"].shape, cwa["parCWAtsv"].shape) == ((68, 38), (38, 38))
