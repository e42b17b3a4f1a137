"""The ported logistic regression as a scikit-learn classifier."""

import warnings
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_expit, softmax
from sklearn.exceptions import ConvergenceWarning

from port.arrays import Array, as_count, as_number
from port.errors import InputError
from port.logistic import gradient_descent, predict, sigmoid, train_fminunc
from port.models.linear import LinearClassifier


class LogisticClassifier(LinearClassifier):
    """Logistic regression as the coursework does it: from theta = 0, with no penalty, and one-vs-all.

    solver: "fminunc", or "descent" for batch gradient descent.
    lam: the penalty λ, which is scikit-learn's 1/C. It spares the intercept.
    max_iter: fminunc's MaxIter, or the number of steps of descent.
    alpha: descent's learning rate.
    tol: fminunc's TolFun and TolX.
    fit_intercept: whether to put a column of ones in front of X.

    For each row of `theta_`, `history_` has the cost curve, `n_iter_` the iterations, and `info_` Octave's exit flag
    (0 for descent, which always runs to its limit).
    """

    def __init__(
        self,
        solver: Literal["fminunc", "descent"] = "fminunc",
        lam: float = 0.0,
        max_iter: int = 400,
        alpha: float = 0.1,
        tol: float = 1e-7,
        fit_intercept: bool = True,
    ) -> None:
        self.solver = solver
        self.lam = lam
        self.max_iter = max_iter
        self.alpha = alpha
        self.tol = tol
        self.fit_intercept = fit_intercept

    def predict_proba(self, X: ArrayLike) -> Array:
        """[1 − h, h] for two classes. For more, each class's h as a share of their sum."""
        scores = self.decision_function(X)
        return sigmoid(np.column_stack([-scores, scores])) if scores.ndim == 1 else softmax(log_expit(scores), axis=1)

    def _train(self, X: Array, targets: list[NDArray[np.bool_]]) -> list[Array]:
        if self.solver not in ("fminunc", "descent"):
            raise InputError(f"solver must be 'fminunc' or 'descent', but is {self.solver!r}.")
        if not (as_number("lam", self.lam) >= 0 and as_number("alpha", self.alpha) > 0):
            raise InputError(f"lam must be 0 or more and alpha above 0, but they are {self.lam} and {self.alpha}.")
        # The port never penalises the first weight. With no intercept, a column of zeros takes that place.
        spare = int(not self.fit_intercept and self.lam > 0)
        design = np.column_stack([np.zeros(len(X)), X]) if spare else X

        thetas, histories, iterations, flags = zip(*(self._solve(design, y) for y in targets), strict=True)
        self.history_, self.n_iter_, self.info_ = list(histories), np.array(iterations), np.array(flags)
        return [theta[spare:] for theta in thetas]

    def _solve(self, X: Array, y: NDArray[np.bool_]) -> tuple[Array, Array, int, int]:
        steps = as_count("max_iter", self.max_iter, least=1)
        if self.solver == "fminunc":
            found = train_fminunc(X, y, self.lam, steps, {"TolFun": self.tol, "TolX": self.tol})
            return found.theta, found.history, found.output["iterations"], found.info

        theta, history = gradient_descent(X, y, np.zeros(X.shape[1]), self.alpha, steps, self.lam)
        if not history[-1] <= np.log(2) * (1 + 1e-9):  # the cost at theta = 0
            message = f"Gradient descent ended at a cost of {history[-1]:.3g}. Scale the features, or lower alpha."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return theta, history, steps, 0

    def _is_second_class(self, theta: Array, X: Array) -> NDArray[np.bool_]:
        return predict(theta, X)
