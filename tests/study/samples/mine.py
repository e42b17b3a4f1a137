"""A user's own estimators, some of which behave badly."""

import os
import signal
import time
from pathlib import Path

from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier


class Counted(GaussianNB):
    def fit(self, X, y):
        with Path("fits.log").open("a") as log:
            log.write(f"{len(X)}\n")
        return super().fit(X, y)


class Raises(GaussianNB):
    def fit(self, X, y):
        raise RuntimeError("no luck")


class NeedsRows(GaussianNB):
    def fit(self, X, y):
        if len(X) < 40:
            raise RuntimeError("too few rows")
        return super().fit(X, y)


class Hangs(GaussianNB):
    def fit(self, X, y):
        Path(f"{os.getpid()}.pid").touch()
        return sum(range(10**15))  # compiled code that never lets go of the interpreter


class Dawdles(GaussianNB):
    def fit(self, X, y):
        time.sleep(0.1)
        return super().fit(X, y)


class Crashes(GaussianNB):
    def fit(self, X, y):
        os.kill(os.getpid(), signal.SIGKILL)


class Regresses(GaussianNB):
    def predict(self, X):
        return self.predict_proba(X)[:, 1]


class Plain:
    """Knows nothing of scikit-learn."""

    def fit(self, X, y):
        self.label = y[0]

    def predict(self, X):
        return [self.label] * len(X)


def stump():
    return make_pipeline(DecisionTreeClassifier(max_depth=1, splitter="random"))
