"""A card for each model in a study: its scores by class, and what it learned."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from port.report.document import (
    Badge,
    Bar,
    Block,
    Bullets,
    Code,
    Columns,
    Facts,
    Listing,
    Paragraph,
    Section,
    Table,
    Text,
    Tree,
)
from port.report.figures import confusion_table, roc_chart
from port.report.study_ranking import listed, rate, with_interval
from port.report.terminal import outline
from port.report.wording import capped, number, plural, sentences
from port.study.result import MAX_TREE_DEPTH, DataSummary, Floats, Learned, ModelResult, Node, Score, StudyResult

_MAX_ROWS = 30
_MAX_CLASSES = 10
_MAX_LEAVES = 8  # as many as fit across a page


def model_sections(result: StudyResult) -> list[Block]:
    first = next(iter(result.evaluations.values()), None)
    ranked = first.scores if first else {}
    sections: list[Block] = []
    for name in dict.fromkeys([*result.stopped, *ranked, *result.models]):
        model = result.models[name]
        blocks = list(_about(model))
        for evaluation in result.evaluations.values():
            if name in evaluation.scores:
                blocks.append(Section(evaluation.title, _score_blocks(name, evaluation[name], result.data)))
        if model.learned and (learned := list(_learned(model.learned, result.data))):
            blocks.append(Section(f"What it learned from {plural(result.fitted_rows, 'row')}", learned))
        badge = None if model.status == "ok" else Badge(model.status, "bad")
        summary = with_interval(ranked[name]) if name in ranked else ""
        sections.append(Section(name, blocks, badge, summary, folded=bool(sections) and badge is None))
    return sections


def _about(model: ModelResult) -> Iterator[Block]:
    settings = {
        key.capitalize(): Code(_assignments(value)) if isinstance(value, dict) else "yes" if value is True else value
        for key, value in model.settings.items()
    }
    yield Facts({"Model": Code(model.use), "Members": listed(model.members) if model.members else None, **settings})
    if model.cause:
        yield Paragraph(model.cause, "bad")
    if model.warnings:
        yield Bullets(model.warnings)


def _assignments(values: dict[str, object]) -> str:
    return ", ".join(f"{key} = {json.dumps(value, default=str, ensure_ascii=False)}" for key, value in values.items())


def _score_blocks(name: str, score: Score, data: DataSummary) -> list[Block]:
    classes, cut = capped(list(score.by_class.items()), _MAX_ROWS, "classes")
    rows: list[list[Text]] = [
        [label, rate(each.precision), rate(each.recall), rate(each.f1), each.support]
        for label, each in [*classes, ("macro mean", score.macro), ("weighted mean", score.weighted)]
    ]
    blocks: list[Block] = [
        Table(["class", "precision", "recall", "F1", "rows"], rows, f"Accuracy {with_interval(score)}", cut),
        confusion_table(score.confusion_matrix, data.classes),
    ]
    if score.roc_curve:
        blocks.append(roc_chart({name: score.roc_curve}, f"ROC, AUC {rate(score.roc_auc)}"))
    return [Columns(blocks)]


def _learned(learned: Learned, data: DataSummary) -> Iterator[Block]:
    scaled = "The figures refer to scaled features." if learned.scaled else ""
    if learned.chosen:
        yield Facts({"The search chose": Code(_assignments(learned.chosen))})
    if learned.converged is not None:
        yield Paragraph("It converged." if learned.converged else "It did not converge.")
    if learned.member_weights:
        weights = np.array([list(learned.member_weights.values())])
        yield _bars("member", list(learned.member_weights), ["weight"], weights, "Weights of the members")
    if learned.weights is not None:
        yield _weights(learned.weights, learned.intercepts, data, scaled)
    if learned.means is not None and learned.variances is not None:
        classes, more = capped(data.classes, _MAX_CLASSES, "classes")
        headers = [f"{figure}, {label}" for figure in ("mean", "variance") for label in classes]
        figures = np.vstack([learned.means[: len(classes)], learned.variances[: len(classes)]]).T.tolist()
        rows, cut = capped(
            [[name, *row] for name, row in zip(data.features, figures, strict=True)], _MAX_ROWS, "features"
        )
        yield Table(["feature", *headers], rows, "Means and variances by class", sentences(scaled, cut, more))
    if learned.tree:
        depth = max(depth for depth in range(MAX_TREE_DEPTH + 1) if _leaves(learned.tree, depth) <= _MAX_LEAVES)
        drawn, whole = (_tree(learned.tree, data.classes, levels) for levels in (depth, MAX_TREE_DEPTH))
        yield drawn
        if drawn != whole:
            yield Section("More of the tree", [Listing("", "\n".join(outline(whole)), first_line=None)], folded=True)
        if scaled:
            yield Paragraph(scaled)
    if learned.importances is not None:
        order = [index for index in np.argsort(-learned.importances, kind="stable") if learned.importances[index]]
        names = [data.features[index] for index in order]
        yield _bars("feature", names, ["importance"], learned.importances[None, order], "Importances")


def _weights(weights: Floats, intercepts: Floats | None, data: DataSummary, scaled: str) -> Table:
    classes, more = capped(data.classes[-len(weights) :], _MAX_CLASSES, "classes")
    order = np.argsort(-np.abs(weights).max(axis=0), kind="stable")
    headers = [f"towards {label}" for label in classes]
    table = _bars("feature", [data.features[index] for index in order], headers, weights[: len(classes), order], "")
    first = [] if intercepts is None else [["(intercept)", *intercepts[: len(classes)].tolist()]]
    return Table(table.headers, [*first, *table.rows], "Weights, largest first", sentences(scaled, table.note, more))


def _bars(noun: str, names: Sequence[str], headers: Sequence[str], values: Floats, title: str) -> Table:
    """`values` has a row for each header, and a column for each name."""
    names, cut = capped(names, _MAX_ROWS, f"{noun}s")
    finite = values[np.isfinite(values)]
    span = (float(finite.min(initial=0)), float(finite.max(initial=1e-300)))
    rows: list[list[Text]] = [
        [name, *(Bar(number(value, 4), value, span) if np.isfinite(value) else value for value in column)]
        for name, column in zip(names, values.T.tolist(), strict=False)
    ]
    return Table([noun, *headers], rows, title, cut)


def _leaves(node: Node, depth: int) -> int:
    return sum(_leaves(child, depth - 1) for child in node.children) if depth and node.children else 1


def _tree(node: Node, classes: Sequence[str], depth: int, edge: str = "") -> Tree:
    rows = plural(node.rows, "row")
    if depth and node.children:
        below = [
            _tree(child, classes, depth - 1, word) for child, word in zip(node.children, ("yes", "no"), strict=True)
        ]
        return Tree(f"{node.feature} ≤ {number(node.threshold or 0.0, 4)}", rows, below, edge)
    likeliest = [index for index in np.argsort(-node.probabilities, kind="stable")[:3] if node.probabilities[index]]
    shares = ", ".join(f"{classes[index]} {100 * node.probabilities[index]:.3g}%" for index in likeliest)
    return Tree(classes[likeliest[0]] if node.feature is None else "more splits", f"{rows}: {shares}", (), edge)
