"""How often the verdicts are wrong on the hard cases: python benchmarks/verdicts.py [TRIALS]

Each trial scales the features by a seeded amount near 1, so that it takes a path of its own, and then checks the true
port, and one whose lambda is 1% off.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from tabulate import tabulate

from port.check.checker import Checker, Options
from port.check.load import load_cases
from port.check.result import Verdict
from port.files import bundled


def trial(case, seed, lambda_factor):
    points = []
    for point in case.points:
        X, y, lambda_, gradient = point.call.values
        X = X * np.r_[1, np.random.default_rng(seed).uniform(0.9, 1.1, X.shape[1] - 1)]
        call = replace(point.call, values=(X, y, lambda_, gradient))
        if lambda_ or lambda_factor == 1:
            points.append(replace(point, call=call, python_values=(X, y.ravel(), lambda_ * lambda_factor, gradient)))
    return replace(case, points=points)


def main(trials):
    counts = {"true port": Counter(), "λ 1% off": Counter()}
    with Checker(Options(diagnose=False)) as checker:
        for case in load_cases(bundled("fixtures") / "cases" / "hard.toml"):
            for seed in range(trials):
                for count, factor in zip(counts.values(), (1, 1.01), strict=True):
                    count.update(call.verdict for call in checker.check(trial(case, seed, factor)).calls)
    rows = [[name, *(count[verdict] for verdict in Verdict)] for name, count in counts.items()]
    print(tabulate(rows, ["port", *Verdict], "github"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
