"""A study in the terminal, as a document, as JSON and as JUnit."""

from collections.abc import Iterator
from dataclasses import fields as dataclass_fields
from typing import Any

from port.report.document import Badge, Block, Bullets, Code, Document, Entry, Facts, Paragraph, Section
from port.report.figures import class_table, feature_table
from port.report.study_models import model_sections
from port.report.study_ranking import (
    evaluation_blocks,
    findings,
    permutation_blocks,
    ranking_table,
    with_interval,
)
from port.report.wording import duration, percent, plural
from port.study.result import DataSummary, StudyResult

_MAX_FEATURES = 100


def terminal(result: StudyResult) -> list[Block]:
    blocks: list[Block] = [Paragraph(f"{result.name}: {_size(result.data)}. Seed {result.seed}.")]
    for evaluation in result.evaluations.values():
        if evaluation.scores:
            blocks.append(ranking_table(evaluation, result.confidence, evaluation.title))
            blocks.append(Paragraph("\n".join(findings(evaluation, result.confidence))))
    if result.permutation:
        blocks += permutation_blocks(result.permutation, result.confidence, result.permutation.title)
    return [*blocks, Bullets(_remarks(result)), *_stopped(result), Paragraph(_effort(result))]


def document(result: StudyResult) -> Document:
    blocks: list[Block] = [*_stopped(result)]
    for scheme, evaluation in result.evaluations.items():
        if evaluation.scores:
            blocks.append(Section(evaluation.title, evaluation_blocks(evaluation, result), anchor=scheme))
    if test := result.permutation:
        blocks.append(Section(test.title, permutation_blocks(test, result.confidence), anchor="permutation"))
    if remarks := _remarks(result):
        blocks.append(Section("Warnings and notes", [Bullets(remarks)], anchor="notes"))
    facts = {"Command": Code(result.command) if result.command else None, "Seed": result.seed, "Work": _effort(result)}
    blocks += [
        Section("The models", model_sections(result), anchor="models"),
        Section("The data", _data_blocks(result.data), anchor="data"),
        Section("To reproduce this", [Facts({**facts, **result.environment})], anchor="reproduce"),
    ]
    stopped = len(result.stopped)
    badge = Badge(f"{plural(stopped, 'model')} stopped", "bad") if stopped else Badge("complete", "good")
    first = next(iter(result.evaluations.values()), None)
    if first is None or first.best is None:
        return Document(
            f"Study: {result.name}", f"{plural(len(result.models), 'model')} on {_size(result.data)}.", blocks, badge
        )
    best = first[first.best]
    tied = sum(score.against_best.within_chance for score in first.scores.values() if score.against_best)
    headline = f"{first.best} is {with_interval(best)} accurate"
    if rivals := len(first.scores) - 1:
        count = "every other model" if tied == rivals else f"{tied or 'none'} of the other models"
        verb = "is" if tied in (0, 1, rivals) else "are"
        headline += f", and {count} {verb} within chance of it"
    highlights = {
        "best accuracy": percent(best.accuracy),
        "majority class": percent(first.baseline.accuracy),
        "models": str(len(result.models)),
        "rows": f"{result.data.rows:,}",
    }
    return Document(f"Study: {result.name}", f"{headline}.", blocks, badge, highlights)


def fields(result: StudyResult) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in dataclass_fields(result) if field.name != "fitted"}


def entries(result: StudyResult) -> Iterator[Entry]:
    for name, model in result.models.items():
        if model.status != "ok":
            yield Entry(result.name, name, "error", f"{model.status}: {model.cause}", model.cause, model.seconds)
            continue
        lines = [f"{each.title}: accuracy {with_interval(each[name])}" for each in result.evaluations.values()]
        yield Entry(result.name, name, details="\n".join([*lines, *model.warnings]), seconds=model.seconds)


def _size(data: DataSummary) -> str:
    return f"{plural(data.rows, 'row')}, {plural(len(data.features), 'feature')}, {len(data.classes)} classes"


def _remarks(result: StudyResult) -> list[str]:
    return [f"{name}: {text}" for name, model in result.models.items() for text in model.warnings[:1]] + result.notes


def _stopped(result: StudyResult) -> list[Block]:
    return [
        Paragraph((f"{name} ", Badge(model.status, "bad"), f". {model.cause}"), "bad")
        for name, model in result.stopped.items()
    ]


def _effort(result: StudyResult) -> str:
    fits, cached = (sum(getattr(model, count) for model in result.models.values()) for count in ("fits", "cached_fits"))
    return f"{plural(fits, 'fit')} in {duration(result.seconds)}" + (
        f", and {cached:,} from the cache." if cached else "."
    )


def _data_blocks(data: DataSummary) -> list[Block]:
    columns = (column.tolist() for column in (data.mean, data.std, data.min, data.max))
    features = feature_table(list(zip(data.features, *columns, strict=True)), _MAX_FEATURES)
    return [
        Paragraph(f"{data.source}: {_size(data)}."),
        class_table(data.classes, data.counts, _MAX_FEATURES),
        Section("Features", [features], folded=True),
    ]
