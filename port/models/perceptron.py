"""The ported batch perceptron as a scikit-learn classifier."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from port.arrays import Array, as_number
from port.errors import InputError
from port.models.linear import LinearClassifier
from port.perceptron import predict_perceptron, train_perceptron


class PerceptronClassifier(LinearClassifier):
    """The batch perceptron, one-vs-all for several classes. w starts as `RandomState(random_state).randn`.

    For each row of `theta_`, `history_` has w after every epoch, and `errors_` how many cases each gets wrong.
    `converged_` says whether every row ends with none wrong.
    """

    def __init__(
        self,
        rate: float = 0.01,
        epochs: int = 100,
        fit_intercept: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.rate = rate
        self.epochs = epochs
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def _train(self, X: Array, targets: list[NDArray[np.bool_]]) -> list[Array]:
        if not as_number("rate", self.rate) > 0:
            raise InputError(f"rate must be above 0, but is {self.rate}.")
        random = check_random_state(self.random_state)
        runs = [train_perceptron(X, y, random.randn(X.shape[1]), self.rate, self.epochs) for y in targets]
        self.history_ = [run.history for run in runs]
        self.errors_ = [run.errors for run in runs]
        self.converged_ = all(run.converged for run in runs)
        return [run.w for run in runs]

    def _is_second_class(self, theta: Array, X: Array) -> NDArray[np.bool_]:
        return predict_perceptron(theta, X)
