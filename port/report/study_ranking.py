"""A study's rankings, and in words which of their differences are within chance."""

import math
from collections.abc import Sequence

from port.report.document import Badge, Bar, Block, Bullets, Columns, Paragraph, Table, Text
from port.report.figures import roc_chart
from port.report.wording import duration, percent, plural
from port.study.result import BASELINE, Disagreement, Evaluation, PermutationTest, Score, StudyResult

_MAX_CURVES = 6


def with_interval(score: Score) -> str:
    return f"{percent(score.accuracy)} ({100 * score.interval[0]:.1f}–{100 * score.interval[1]:.1f})"


def rate(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def ranking_table(evaluation: Evaluation, confidence: float, title: str = "", note: str = "") -> Table:
    # The baseline lies far below, and would squeeze the models into a corner.
    span = (math.floor(20 * min(score.interval[0] for score in evaluation.scores.values())) / 20, 1.0)
    validated = evaluation.baseline.validation_accuracy is not None
    rows = []
    for name, score in {**evaluation.scores, BASELINE: evaluation.baseline}.items():
        accuracy: Text = with_interval(score)
        if score.accuracy >= span[0]:
            accuracy = Bar(with_interval(score), score.accuracy, span, score.interval)
        against = score.against_best
        rows.append(
            [
                name,
                accuracy,
                *([percent(score.validation_accuracy or 0)] if validated else []),
                _standing(score),
                _p(against.adjusted_p_value) if against else "",
                rate(score.macro.f1),
                rate(score.roc_auc),
                duration(score.fit_seconds),
            ]
        )
    accuracy_header = f"accuracy ({100 * confidence:g}% interval)"
    headers = ["model", accuracy_header, *["validation"] * validated, "against the best", "p", "F1", "AUC", "fit"]
    return Table(headers, rows, title, note)


def _standing(score: Score) -> Badge:
    if score.against_best is None:
        return Badge("best", "good")
    if score.against_best.within_chance:
        return Badge("within chance", "noise")
    return Badge("worse", "bad") if score.against_best.difference < 0 else Badge("better", "good")


def findings(evaluation: Evaluation, confidence: float) -> list[str]:
    best, found = evaluation.best, []
    groups: dict[str, list[str]] = {"best": [], "within chance": [], "worse": [], "better": []}
    for name, score in evaluation.scores.items():
        groups[_standing(score).text].append(name)
    if len(evaluation.scores) > 1:
        validated = evaluation.baseline.validation_accuracy is not None
        top, *rest = (
            score.validation_accuracy if validated else score.accuracy for score in evaluation.scores.values()
        )
        verb = "is tied for" if math.isclose(top or 0, rest[0] or 0) else "has"
        found.append(f"{best} {verb} the highest accuracy{' on the validation rows' * validated}.")
    if tied := groups["within chance"]:
        rivals = "every other model" if 2 < len(tied) == len(evaluation.scores) - 1 else listed(tied)
        found.append(f"Its difference from {rivals} is within chance: this data does not show which is better.")
    for word in ("worse", "better"):
        if names := groups[word]:
            found.append(
                f"{listed(names)} {'is' if len(names) == 1 else 'are'} {word} than {best} by more than chance."
            )
    beats = _standing(evaluation.baseline).text == "worse"
    found.append(
        f"{best} {'beats' if beats else 'is not shown to beat'} always guessing the majority class "
        f"({percent(evaluation.baseline.accuracy)})."
    )
    corrected = f", with Holm's correction for {len(evaluation.scores)} comparisons" * (len(evaluation.scores) > 1)
    return [*found, f"Judged by {evaluation.test} at the {100 * (1 - confidence):.3g}% level{corrected}."]


def evaluation_blocks(evaluation: Evaluation, result: StudyResult) -> list[Block]:
    note = (
        f"Intervals: {evaluation.interval_method}. p is corrected for the number of comparisons. "
        "F1 is the mean over classes. Fit is the time for one fit, with an ensemble's members."
    )
    blocks: list[Block] = [
        ranking_table(evaluation, result.confidence, note=note),
        Bullets(findings(evaluation, result.confidence)),
    ]
    curves = {name: score.roc_curve for name, score in evaluation.scores.items() if score.roc_curve}
    classes = result.data.classes
    figures: list[Block] = []
    if curves:
        about = f"For class {classes[1]}." if len(classes) == 2 else "The mean of each class against the rest."
        more = f" These are the first {_MAX_CURVES} models. Each has its own below." * (len(curves) > _MAX_CURVES)
        figures.append(roc_chart(dict(list(curves.items())[:_MAX_CURVES]), "ROC", about + more))
    # Ensembles with the same members share a table.
    ensembles: dict[tuple[str, ...], list[str]] = {}
    for name, each in evaluation.disagreement.items():
        ensembles.setdefault(tuple(each.members), []).append(name)
    figures += [_disagreement_table(names, evaluation.disagreement[names[0]]) for names in ensembles.values()]
    return [*blocks, Columns(figures)] if figures else blocks


def _disagreement_table(ensembles: Sequence[str], found: Disagreement) -> Table:
    rows = [[name, *(100 * row).round(1).tolist()] for name, row in zip(found.members, found.pairwise, strict=True)]
    note = (
        f"The members are not unanimous on {percent(found.not_unanimous)} of the held-out rows. "
        f"At least one of them is right on {percent(found.some_member_right)}."
    )
    return Table(["% of rows", *found.members], rows, f"Where the members of {listed(ensembles)} disagree", note, True)


def permutation_blocks(test: PermutationTest, confidence: float, title: str = "") -> list[Block]:
    if not test.scores:
        return []
    rows: list[list[Text]] = [
        [
            name,
            percent(score.accuracy),
            percent(score.shuffled_accuracies.mean()),
            percent(score.shuffled_accuracies.max()),
            _p(score.adjusted_p_value),
            Badge("within chance", "noise") if score.within_chance else Badge("above chance", "good"),
        ]
        for name, score in test.scores.items()
    ]
    shuffles = len(next(iter(test.scores.values())).shuffled_accuracies)
    lucky = [name for name, score in test.scores.items() if score.within_chance]
    if 1 / (shuffles + 1) > 1 - confidence:
        finding = f"{plural(shuffles, 'shuffle')} cannot show anything at this level. Raise `permutations`."
    elif lucky:
        finding = f"The accuracy of {listed(lucky)} is within chance: shuffled labels do as well too often."
    else:
        finding = "Each model is more accurate than shuffled labels can explain."
    note = "p is the share of shuffles in which any model did as well."
    return [
        Table(["model", "accuracy", "shuffled: mean", "highest", "p", "verdict"], rows, title, note),
        Paragraph(finding),
    ]
