"""One self-contained page about some results."""

from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.errors import UsageError, quoted
from bayesdb.explain.explanation import explain_model
from bayesdb.files.writing import replacing
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.drift import scan_for_drift
from bayesdb.metrics.evaluation import Evaluation, figure, percent
from bayesdb.metrics.predictions import Predictions
from bayesdb.model.definition import Model
from bayesdb.report import plots
from bayesdb.report.mistakes import find_mistakes
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.weights import derive_weights
from bayesdb.store.models import ModelStore
from bayesdb.store.results import ResultStore, Run
from bayesdb.terms.counts import Counts

_MOST_DRAWN_CLASSES = 100


def write_report(engine: Engine, source: Source | None, output: str | PathLike[str]) -> str:
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"The report is a web page, but --output is {quoted(output)}. End it in .html."
        )
    source, run = ResultStore(engine).open(source)
    layout = run.written.layout
    comparison = Comparison(engine, Predictions.of_results(source, layout))
    evaluation = comparison.measure(exact=False)
    page = {"run": run, "label": layout.label.column, "result": evaluation, "plots": None}
    stored = _stored_model(engine, run)
    page |= _about_model(engine, source, *stored) if stored else {"explanation": None}
    if evaluation.confusion_matrix:
        engine.activity = "Drawing the report"
        judged = comparison.judged()
        telling = page["explanation"].columns if stored else layout.copied  # type: ignore[attr-defined]
        page |= _curves(engine, judged, layout, evaluation)
        columns = [column for name in telling if (column := source.find(name))]
        # Cross-validation's results are its training rows. Of a model that is gone, none are known.
        trained = stored or (None if run.model else source)
        page["mistakes"] = find_mistakes(engine, judged, layout, columns, trained)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent=percent, figure=figure, count="{:,.0f}".format)
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    with replacing(output) as draft:
        draft.write_text(template.render(page, most_drawn=_MOST_DRAWN_CLASSES), "utf-8")
    return run.table


def _stored_model(engine: Engine, run: Run) -> tuple[Model, Counts] | None:
    """Nothing, if the model is gone or has changed since, as after cross-validation."""
    store = ModelStore(engine)
    same = any((e.name, e.serial) == (run.model, run.model_serial) for e in store.entries())
    return store.load(str(run.model)) if same else None


def _about_model(engine: Engine, source: Source, model: Model, counts: Counts) -> dict[str, Any]:
    weights = derive_weights(engine, model, counts)
    complete = all(source.find(feature.column) for feature in model.features)
    return {
        "explanation": explain_model(engine, model, weights, top=3),
        "drift": scan_for_drift(engine, model, weights, source) if complete else None,
    }


def _curves(engine: Engine, judged: Sql, layout: Layout, result: Evaluation) -> dict[str, Any]:
    """Of the rarer of two classes, of the largest of several, or of being right among many."""

    def steps(chance: str, hit: Sql) -> plots.Steps:
        query = engine.render("report/curve_steps", judged=judged, chance=Name(chance), hit=hit)
        return plots.Steps(*engine.arrays(query, 3))

    sizes = {
        name: m.support for name, m in result.per_class.items() if name in layout.probabilities
    }
    names = sorted(filter(sizes.get, sizes), key=lambda name: -sizes[name])
    names = names[1:] if len(result.labels) == len(names) == 2 else names[: len(plots.COLOURS)]
    confidence = steps(layout.confidence, Sql("bayesdb_right = 1"))
    curves = [
        steps(
            layout.probabilities[name], engine.sql("bayesdb_actual = {}", result.labels.index(name))
        )
        for name in names
    ] or [confidence]
    return {
        "legend": list(zip(names, plots.COLOURS, strict=False)),
        "plots": {
            "roc": plots.roc(curves),
            "precision_recall": plots.precision_recall(curves),
            "lift": plots.lift(curves),
            "calibration": plots.calibration(confidence),
        },
    }
