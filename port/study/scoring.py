"""From every model's answers under one scheme to its scores, its ranking and its comparisons."""

from collections.abc import Mapping, Sequence

import numpy as np

from port.metrics import confusion_matrix
from port.study import metrics, statistics
from port.study.fitting import Answer
from port.study.result import BASELINE, Comparison, Evaluation, Floats, PermutationTest, Score, Shuffled
from port.study.schemes import Permutation, Scheme
from port.study.splits import Rows, Split

_INTERVALS = {
    "rows": "Wilson",
    "folds": "corrected resampled t, or Wilson where that is wider",
    "jackknife": "jackknife t, or Wilson where that is wider",
    "percentile": "bootstrap percentile, or Wilson where that is wider",
}


class Scorer:
    def __init__(self, scheme: Scheme, splits: Sequence[Split], y: Rows, classes: list[str], confidence: float) -> None:
        self._scheme, self._classes, self._confidence = scheme, classes, confidence
        self._validation = scheme.validation_rows(len(y))
        self._tested = slice(-self._validation or None)
        self._held_out = [y[split.test] for split in splits]
        self._actual = [labels[self._tested] for labels in self._held_out]
        self._pooled = np.concatenate(self._actual)
        self._rows = min(len(y), len(self._pooled))
        tested = len(self._pooled) / len(splits)
        self._overlap = tested / (len(y) - tested)
        # McNemar's test needs one prediction for each row, all from what is in effect one model.
        self._by_row = scheme.spread == "rows" or len(self._pooled) == len(splits)

    def evaluate(self, answers: Mapping[str, list[Answer]], ensembles: Mapping[str, list[str]]) -> Evaluation:
        """`answers` holds the baseline and each model that finished. `ensembles` gives their members."""
        said = {
            name: np.concatenate([each.predicted[self._tested] for each in given]) for name, given in answers.items()
        }
        scores = {name: self._score(given, said[name]) for name, given in answers.items()}
        ranking = sorted(
            scores.keys() - {BASELINE}, key=lambda name: (self._rank(scores[name]), list(scores).index(name))
        )
        if ranking:
            self._compare(ranking[0], scores, said)
        return Evaluation(
            title=self._scheme.title(),
            splits=len(self._actual),
            interval_method=_INTERVALS[self._scheme.spread],
            test="McNemar's exact test" if self._by_row else "the corrected resampled t-test",
            best=ranking[0] if ranking else None,
            scores={name: scores[name] for name in ranking},
            baseline=scores[BASELINE],
            disagreement={
                name: metrics.disagreement(self._pooled, {member: said[member] for member in members})
                for name, members in ensembles.items()
                if len(members) > 1 and said.keys() >= {name, *members}
            },
        )

    @staticmethod
    def _rank(score: Score) -> float:
        """With a validation part, the test rows play no part in choosing the best."""
        return -round(score.accuracy if score.validation_accuracy is None else score.validation_accuracy, 12)

    def _score(self, answers: list[Answer], predicted: Rows) -> Score:
        hits = [answer.predicted == labels for answer, labels in zip(answers, self._held_out, strict=True)]
        accuracies = np.array([each[self._tested].mean() for each in hits])
        confusion = confusion_matrix(self._pooled, predicted, len(self._classes))
        by_class, macro, weighted = metrics.rates(confusion)
        interval, error = self._uncertainty(accuracies)
        ranked, classes = self._ranked(answers), len(self._classes)
        return Score(
            accuracy=float(accuracies.mean()),
            interval=interval,
            standard_error=error,
            split_accuracies=accuracies,
            validation_accuracy=float(hits[0][-self._validation :].mean()) if self._validation else None,
            confusion_matrix=confusion,
            by_class=dict(zip(self._classes, by_class, strict=True)),
            macro=macro,
            weighted=weighted,
            roc_auc=float(np.mean([metrics.roc_auc(*part, classes) for part in ranked])) if ranked else None,
            roc_curve=metrics.roc_curve(ranked, classes) if ranked else None,
            fit_seconds=float(np.mean([answer.seconds for answer in answers])),
        )

    def _uncertainty(self, accuracies: Floats) -> tuple[tuple[float, float], float | None]:
        """The interval and the standard error."""
        spread = self._scheme.spread
        wilson = statistics.wilson_interval(accuracies.mean(), self._rows, self._confidence)
        if spread == "rows":
            return wilson, None
        if spread == "percentile":
            interval, error = statistics.percentile_interval(accuracies, self._confidence), accuracies.std(ddof=1)
        else:
            overlap = self._overlap if spread == "folds" else 0.0
            interval = statistics.t_interval(accuracies, overlap, self._confidence)
            error = statistics.standard_error(accuracies, overlap)
        # Splits that happen to agree, as they do near 100%, cannot make it surer than the number of rows allows.
        return max(interval, wilson, key=lambda ends: ends[1] - ends[0]), float(error)

    def _ranked(self, answers: list[Answer]) -> list[tuple[Rows, Floats]]:
        """Labels and scores for a ROC: split by split where each holds every class, and otherwise pooled."""
        scores = [answer.scores[self._tested] for answer in answers if answer.scores is not None]
        if len(scores) < len(answers):
            return []
        for parts in (list(zip(self._actual, scores, strict=True)), [(self._pooled, np.concatenate(scores))]):
            if all(metrics.can_rank(*part, len(self._classes)) for part in parts):
                return parts
        return []

    def _compare(self, best: str, scores: Mapping[str, Score], said: Mapping[str, Rows]) -> None:
        others = [name for name in scores if name != best]
        p_values = [
            statistics.mcnemar(said[name] == self._pooled, said[best] == self._pooled)
            if self._by_row
            else statistics.corrected_t_test(
                scores[name].split_accuracies, scores[best].split_accuracies, self._overlap
            )
            for name in others
        ]
        for name, p_value, adjusted in zip(others, p_values, statistics.holm(p_values), strict=True):
            difference = scores[name].accuracy - scores[best].accuracy
            scores[name].against_best = Comparison(difference, p_value, adjusted, adjusted > 1 - self._confidence)


def permutation_test(
    scheme: Permutation, splits: Sequence[Split], y: Rows, answers: Mapping[str, list[Answer]], confidence: float
) -> PermutationTest:
    """Each model's accuracy against what it, and what the best of all the models, reaches on shuffled labels."""
    actual = [split.labels(y)[split.test] for split in splits]
    accuracies = {
        name: np.reshape(
            [np.mean(answer.predicted == labels) for answer, labels in zip(given, actual, strict=True)],
            (-1, scheme.folds),
        ).mean(axis=1)
        for name, given in answers.items()
    }
    # Westfall and Young's adjustment. With Holm's, 100 shuffles could never clear more than five models.
    luckiest = np.max([*accuracies.values()], axis=0)[1:] if accuracies else np.empty(0)
    scores = {}
    for name, each in sorted(accuracies.items(), key=lambda item: -item[1][0]):
        p_value, adjusted = (statistics.permutation_p_value(each[0], null) for null in (each[1:], luckiest))
        scores[name] = Shuffled(float(each[0]), each[1:], p_value, adjusted, adjusted > 1 - confidence)
    return PermutationTest(scheme.title(), scores)
