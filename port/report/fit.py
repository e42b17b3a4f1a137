"""What the reports say about a fit, and about predictions from a saved model."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

import numpy as np

from port.fit.result import Boundary, FitResult, PredictResult, Scored, Settings
from port.report.document import (
    Badge,
    Bar,
    Block,
    Chart,
    Code,
    Columns,
    Document,
    Entry,
    Facts,
    Paragraph,
    Section,
    Series,
    Status,
    Table,
    Text,
)
from port.report.figures import boundary_line, class_points, class_table, confusion_table, feature_table, roc_chart
from port.report.wording import capped, duration, number, percent, plural, sentences

_PRINTED_ROWS = 50
_PAGE_ROWS = 500
_CURVES = 12
_SOLVERS = {"fminunc": "fminunc", "descent": "gradient descent", "perceptron": "the batch perceptron"}
_SCALINGS = {
    "none": "no scaling",
    "zscore": "z-scores (std over m − 1)",
    "zscore-population": "z-scores (std over m)",
    "minmax": "min-max scaling",
}


def terminal(result: FitResult | PredictResult) -> list[Block]:
    if isinstance(result, PredictResult):
        return _test_blocks(result, result.test, _PRINTED_ROWS)
    blocks: list[Block] = [
        Facts({"Data": _data(result), "Model": _model(result.settings)}),
        _theta(result, _PRINTED_ROWS),
        _stopping(result),
        _confusion(result),
    ]
    if result.test:
        blocks += _test_blocks(result, result.test, _PRINTED_ROWS)
    blocks += [Paragraph((Badge("Warning", "unknown"), ": ", warning)) for warning in result.warnings]
    return [*blocks, Paragraph(f"Saved the model as {result.saved}")] if result.saved else blocks


def document(result: FitResult | PredictResult) -> Document:
    if isinstance(result, PredictResult):
        facts = Facts({"Model file": Code(result.model), "Model": _model(result.settings)})
        headline = f"Scored {plural(len(result.test.names), 'case')} with a saved model."
        blocks = [facts, *_test_blocks(result, result.test, _PAGE_ROWS)]
        return Document("Predictions", headline, blocks, highlights=_test_highlights(result.test))

    facts = Facts(
        {
            "Data": _data(result),
            "Model": _model(result.settings),
            "Saved as": result.saved and Code(result.saved),
            "Time": duration(result.seconds),
        }
    )
    theta = _theta(result, _PAGE_ROWS, "Weights" if _is_perceptron(result) else "Theta", bars=True)
    blocks = [
        *(Paragraph(warning, "bad" if result.failed else "unknown") for warning in result.warnings),
        Section("Training", [facts, _stopping(result), Columns(list(_charts(result)))]),
        Section("The model", [Columns([theta, _confusion(result)])]),
    ]
    if result.test:
        blocks.append(Section("Test cases", _test_blocks(result, result.test, _PAGE_ROWS)))
    blocks.append(Section("The data", [_data_tables(result)]))
    title = "Perceptron" if _is_perceptron(result) else f"Logistic regression by {_SOLVERS[result.settings.solver]}"
    return Document(title, _headline(result), blocks, _status(result), _highlights(result))


def fields(result: FitResult | PredictResult) -> dict[str, Any]:
    settings = {name.rstrip("_"): value for name, value in vars(result.settings).items()}
    shared = {"settings": settings, "classes": result.class_names, "test": _test_fields(result)}
    if isinstance(result, PredictResult):
        return {"model": result.model, **shared}
    return {
        "theta": result.theta,
        "terms": result.terms,
        "accuracy": result.accuracy,
        "confusion": result.confusion,
        "auc": {curve.positive: curve.auc for curve in result.roc},
        "warnings": result.warnings,
        "failed": result.failed,
        "saved": result.saved,
        "seconds": result.seconds,
        "data": result.data,
        **shared,
        "runs": result.runs,
    }


def entries(result: FitResult | PredictResult) -> Iterator[Entry]:
    if isinstance(result, PredictResult):
        yield Entry("predict", result.test.source, details=f"Scored {plural(len(result.test.names), 'case')}.")
        return
    details = "\n".join([_headline(result), *(run.stopped for run in result.runs), *result.warnings])
    status: Status = "error" if result.failed else "passed"
    yield Entry("fit", result.data.source, status, _headline(result), details, result.seconds)


def _is_perceptron(result: FitResult | PredictResult) -> bool:
    return result.settings.solver == "perceptron"


def _class(name: str) -> str:
    """A class as a legend names it, where a bare number would say little."""
    return name if name[:1].isalpha() else f"class {name}"


def _status(result: FitResult) -> Badge:
    if result.failed:
        return Badge("diverged", "bad")
    if not all(run.converged for run in result.runs):
        return Badge("not converged", "unknown")
    return Badge("see the warning", "unknown") if result.warnings else Badge("converged", "good")


def _headline(result: FitResult) -> str:
    if result.failed:
        return "The solver diverged, so this theta means nothing."
    return f"The model gets {int(np.trace(result.confusion)):,} of {plural(result.data.rows, 'training row')} right."


def _highlights(result: FitResult) -> dict[str, str]:
    figures = {} if result.failed else {"training accuracy": percent(result.accuracy)}
    if len(result.runs) == 1:
        if not _is_perceptron(result):
            figures["cost"] = number(result.runs[0].cost)
        figures["epochs" if _is_perceptron(result) else "iterations"] = f"{result.runs[0].iterations:,}"
    if len(result.roc) == 1 and not result.failed:
        figures["training AUC"] = f"{result.roc[0].auc:.3f}"
    return figures | (_test_highlights(result.test) if result.test else {})


def _data(result: FitResult) -> str:
    data = result.data
    return f"{data.source}: {plural(data.rows, 'row')}, {plural(len(data.features), 'feature')}"


def _model(settings: Settings) -> str:
    perceptron = settings.solver == "perceptron"
    parts = [
        _SOLVERS[settings.solver],
        "" if settings.alpha is None else f"{'rate' if perceptron else 'α'} = {number(settings.alpha)}",
        ""
        if settings.iterations is None
        else f"at most {plural(settings.iterations, 'epoch' if perceptron else 'iteration')}",
        "" if settings.seed is None else f"seed {settings.seed}",
        "" if perceptron else f"λ = {number(settings.lambda_)}",
        _SCALINGS[settings.normalize],
        f"polynomial degree {settings.degree}" if settings.degree > 1 else "",
        "" if perceptron else f"threshold {number(settings.threshold)}",
    ]
    return ", ".join(filter(None, parts))


def _theta(result: FitResult, limit: int, title: str = "", bars: bool = False) -> Table:
    terms, cut = capped(result.terms, limit, "terms")
    columns = np.atleast_2d(result.theta)[:_CURVES, :limit]
    if len(columns) > 1:
        names, fewer = capped(result.class_names, _CURVES, "classes")
        rows = [[term, *weights] for term, weights in zip(terms, columns.T.tolist(), strict=True)]
        return Table(
            ["term", *map(_class, names)], rows, title, sentences("Each class is fitted against the rest.", cut, fewer)
        )
    # The intercept is on another scale, and would flatten every other bar.
    reach = float(np.abs(columns[0, 1:]).max(initial=0))
    cells: list[Text] = [
        Bar(number(weight, 10), weight, (-reach, reach)) if bars and index else number(weight, 10)
        for index, weight in enumerate(columns[0].tolist())
    ]
    note = sentences(cut, "The JSON report has them all." if cut else "")
    return Table(
        ["term", "weight" if _is_perceptron(result) else "theta"], list(zip(terms, cells, strict=True)), title, note
    )


def _stopping(result: FitResult) -> Block:
    cost, steps = ("rows wrong", "epochs") if _is_perceptron(result) else ("cost", "iterations")
    if len(result.runs) == 1:
        run = result.runs[0]
        return Facts(
            {
                "Class 1": run.positive if run.positive != "1" else "",
                cost.capitalize(): number(run.cost, 10),
                steps.capitalize(): f"{run.iterations:,}",
                "Stopped": run.stopped,
            }
        )
    runs, cut = capped(result.runs, _PRINTED_ROWS, "classes")
    rows: list[list[Text]] = [[run.positive, number(run.cost, 10), run.iterations, run.stopped] for run in runs]
    return Table(["class", cost, steps, "stopped"], rows, note=cut)


def _confusion(result: FitResult) -> Table:
    title = "Confusion matrix on the training data"
    return confusion_table(result.confusion, result.class_names, title, f"Accuracy {percent(result.accuracy)}.")


def _charts(result: FitResult) -> Iterator[Chart]:
    runs, cut = capped(result.runs, _CURVES, "classes")
    curves = [
        Series(_class(run.positive) if len(runs) > 1 else "", np.arange(len(run.history)), run.history) for run in runs
    ]
    if _is_perceptron(result):
        yield Chart("Mistakes by epoch", "epoch", "rows wrong", curves, cut)
    else:
        gaps = "A gap is a cost of NaN or Inf." if not all(np.isfinite(run.history).all() for run in runs) else ""
        yield Chart("Cost", "iteration", "J(θ)", curves, sentences(cut, gaps))
    if result.boundary:
        yield _boundary(result, result.boundary)
    if result.roc:
        rates = {
            f"{_class(curve.positive)}, AUC {curve.auc:.3f}": (curve.false_positive_rate, curve.true_positive_rate)
            for curve in result.roc[:_CURVES]
        }
        yield roc_chart(rates, "ROC on the training data", cut)


def _boundary(result: FitResult, boundary: Boundary) -> Chart:
    x, y = boundary.x, boundary.y
    series = class_points(boundary.points, boundary.classes, [_class(name) for name in result.class_names])
    if result.test and result.test.points is not None:
        series.append(Series("test cases", result.test.points[:, 0], result.test.points[:, 1], "points"))
    frames = [boundary_line(f"epoch {epoch:,}", x, y, scores[None]) for epoch, scores in boundary.epochs]
    if not frames:
        series.append(boundary_line("boundary", x, y, boundary.z - boundary.level))
    title = "Decision boundary, epoch by epoch" if frames else "Decision boundary"
    note = "The pale lines are the other epochs." if frames else ""
    return Chart(title, *boundary.names, series, note, frames=frames)


def _data_tables(result: FitResult) -> Columns:
    features = feature_table([astuple(feature) for feature in result.data.features], _PAGE_ROWS, "Features")
    return Columns([features, class_table(result.class_names, result.data.class_counts, _PAGE_ROWS, "Classes")])


def _test_blocks(result: FitResult | PredictResult, test: Scored, limit: int) -> list[Block]:
    names, cut = capped(test.names, limit, "cases")
    classes = result.class_names
    headers = ["case", "score" if _is_perceptron(result) else "h(x)", "class"]
    rows: list[list[Text]] = [
        [name, number(h) if _is_perceptron(result) or 0 < h < 1e-4 else f"{h:.6f}", classes[predicted]]
        for name, h, predicted in zip(names, test.h, test.predicted, strict=False)
    ]
    if test.actual is not None:
        headers += ["actual", ""]
        for row, actual, predicted in zip(rows, test.actual, test.predicted, strict=False):
            row += [classes[actual], "" if actual == predicted else Badge("wrong", "bad")]
    blocks: list[Block] = [
        Table(headers, rows, test.source, sentences(cut, "The JSON report has them all." if cut else ""))
    ]
    if test.confusion is not None and test.accuracy is not None:
        title = "Confusion matrix on the test cases"
        blocks.append(confusion_table(test.confusion, classes, title, f"Accuracy {percent(test.accuracy)}."))
    return [Columns(blocks)]


def _test_highlights(test: Scored) -> dict[str, str]:
    accuracy = {} if test.accuracy is None else {"test accuracy": percent(test.accuracy)}
    return {"test cases": f"{len(test.names):,}", **accuracy}


def _test_fields(result: FitResult | PredictResult) -> dict[str, Any] | None:
    if (test := result.test) is None:
        return None
    classes = np.array(result.class_names)
    return {
        "source": test.source,
        "names": test.names,
        "h": test.h,
        "predicted": classes[test.predicted],
        "actual": None if test.actual is None else classes[test.actual],
        "accuracy": test.accuracy,
        "confusion": test.confusion,
    }
