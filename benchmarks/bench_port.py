"""fminunc and gradient descent, against the originals in Octave and against a line-by-line NumPy port of them.

Octave times itself, so neither its start nor the transfer of the data counts against it. Both sides take their number
of threads from the same environment. The data is synthetic, and in column order, as a MAT file gives it.
"""

from functools import partial
from pathlib import Path

import numpy as np
from measure import Row, best_time

import port
from port.octave import Session

REFERENCE = Path(__file__).resolve().parents[1] / "octave_reference"
LAMBDA, ALPHA = 1.0, 0.1
# Rows, columns, steps of descent, and how many runs to take the best of.
SIZES = [(106, 39, 1500, 25), (569, 31, 1500, 25), (5_000, 401, 100, 7), (2_000, 1_501, 100, 5), (200_000, 51, 30, 5)]

IN_OCTAVE = """
addpath(reference);
for k = 1:repeats
  options = optimset('GradObj', 'on', 'MaxIter', 400);
  tic;
  fitted = fminunc(@(t) costFunctionReg(t, X, y, lambda), zeros(columns(X), 1), options);
  fit_seconds(k) = toc;
  tic;
  [descended, history] = gradientDescent(X, y, zeros(columns(X), 1), alpha, steps, lambda);
  descent_seconds(k) = toc;
end
rmpath(reference);
clear X y options
"""


def plain_cost(theta, X, y, lambda_):
    m = len(y)
    h = 1 / (1 + np.exp(-(X @ theta)))
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m
    grad = X.T @ (h - y) / m
    weights = theta[1:]
    J = J + lambda_ / (2 * m) * np.sum(weights**2)
    grad[1:] = grad[1:] + lambda_ / m * weights
    return J, grad


def plain_descent(X, y, theta, alpha, iterations, lambda_):
    history = np.zeros(iterations)
    for i in range(iterations):
        _, grad = plain_cost(theta, X, y, lambda_)
        theta = theta - alpha * grad
        history[i], _ = plain_cost(theta, X, y, lambda_)
    return theta, history


def problem(m, n):
    random = np.random.RandomState(m)
    X = np.asfortranarray(port.add_intercept(random.randn(m, n - 1)))
    y = X @ random.randn(n) / np.sqrt(n) * 2 + random.logistic(size=m) > 0
    return X, y.astype(float)


def agree(ours, theirs, tolerance):
    np.testing.assert_allclose(ours, theirs.ravel(), rtol=0, atol=tolerance * abs(theirs).max(), equal_nan=False)


def compare(session, m, n, steps, repeats):
    X, y = problem(m, n)
    given = {"X": X, "y": y[:, None], "lambda": LAMBDA, "alpha": ALPHA, "steps": float(steps)}
    given |= {"repeats": float(repeats), "reference": str(REFERENCE)}
    octave = session.eval(IN_OCTAVE, given, timeout=600).variables

    fit = partial(
        port.fminunc, lambda t: port.cost_function(t, X, y, LAMBDA), np.zeros(n), {"GradObj": "on", "MaxIter": 400}
    )
    descend, plain = (
        partial(f, X, y, np.zeros(n), ALPHA, steps, LAMBDA) for f in (port.gradient_descent, plain_descent)
    )
    agree(fit().x, octave["fitted"], 1e-10)
    for theta, history in descend(), plain():
        agree(theta, octave["descended"], 1e-12)
        agree(history, octave["history"], 1e-12)

    size, descent_seconds = f"{m:,}×{n:,}", best_time(descend, repeats)
    descent = f"gradient descent, {size}, {steps:,} steps"
    return [
        Row(f"fminunc, {size}", "Octave", best_time(fit, repeats), octave["fit_seconds"].min(), goal=5),
        Row(descent, "Octave", descent_seconds, octave["descent_seconds"].min(), goal=3),
        Row(descent, "line-by-line NumPy", descent_seconds, best_time(plain, repeats), goal=2),
    ]


def run(quick: bool) -> list[Row]:
    with Session() as session:
        rows = [row for size in (SIZES[:1] if quick else SIZES) for row in compare(session, *size)]
    return sorted(rows, key=lambda row: (row.work.split(",")[0], row.peer))
