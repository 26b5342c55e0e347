"""One self-contained page about some results."""

from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source, Sql
from bayesdb.errors import UsageError, quoted
from bayesdb.evaluation import plots
from bayesdb.evaluation.drift import find_drift
from bayesdb.evaluation.explanation import explain_model
from bayesdb.evaluation.measure import Comparison
from bayesdb.evaluation.metrics import Evaluation, figure, percent
from bayesdb.files.writing import replacing
from bayesdb.model.store import ModelStore
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.results import ResultStore, Run
from bayesdb.scoring.weights import derive_weights

_MISTAKES = 10
_MISTAKE_COLUMNS = 4
_MOST_DRAWN_CLASSES = 100


def write_report(engine: Engine, source: Source | None, output: str | PathLike[str]) -> str:
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"The report is a web page, but --output is {quoted(output)}. End it in .html."
        )
    source, run = ResultStore(engine).open(source)
    layout = run.written.layout
    comparison = Comparison.of_results(engine, source, layout)
    evaluation = comparison.measure(exact=False)
    page = {"run": run, "label": layout.label.column, "result": evaluation, "plots": None}
    page |= _about_model(engine, source, run)
    if evaluation.confusion_matrix:
        engine.activity = "Drawing the report"
        judged = comparison.judged(source.require(layout.best_guess or layout.predicted, "--table"))
        telling = page["explanation"].columns if page["explanation"] else layout.copied  # type: ignore[attr-defined]
        page |= _curves(engine, judged, layout, evaluation)
        page |= _mistakes(
            engine, judged, layout, [c.name for n in telling if (c := source.find(n))]
        )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent=percent, figure=figure, count="{:,.0f}".format)
    template = environment.from_string((files(__package__) / "report.html").read_text("utf-8"))
    with replacing(output) as draft:
        draft.write_text(template.render(page, most_drawn=_MOST_DRAWN_CLASSES), "utf-8")
    return run.table


def _about_model(engine: Engine, source: Source, run: Run) -> dict[str, Any]:
    """Nothing, if the model is gone or has changed since, as after cross-validation."""
    store = ModelStore(engine)
    if not any((e.name, e.serial) == (run.model, run.model_serial) for e in store.entries()):
        return {"explanation": None, "drift": None}
    model, counts = store.load(str(run.model))
    weights = derive_weights(engine, model, counts)
    complete = all(source.find(attribute.column) for attribute in model.attributes)
    return {
        "explanation": explain_model(engine, weights, counts, top=3),
        "drift": find_drift(engine, weights, counts, source) if complete else None,
    }


def _curves(engine: Engine, judged: Sql, layout: Layout, result: Evaluation) -> dict[str, Any]:
    """Of the rarer of two classes, of the largest of several, or of being right among many."""

    def steps(chance: str, hit: Sql) -> plots.Steps:
        query = engine.render("evaluation/curve_steps", judged=judged, chance=Name(chance), hit=hit)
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


def _mistakes(engine: Engine, judged: Sql, layout: Layout, telling: list[str]) -> dict[str, Any]:
    shown = [name for name in telling if name not in (ROW, layout.actual)][:_MISTAKE_COLUMNS]
    place = [ROW] if ROW in layout.copied else []
    first = [layout.confidence, layout.actual or "", layout.best_guess or layout.predicted]
    query = "SELECT {} FROM {} AS judged WHERE bayesdb_right = 0 ORDER BY {} DESC, {} LIMIT {}"
    columns = [*map(Name, (*first, *place, *shown))]
    rows = engine.rows(
        engine.sql(query, columns, judged, columns[0], columns[3 if place else 1], _MISTAKES)
    )
    names = ["row"] * len(place) + shown
    return {"mistakes": [(*row[:3], dict(zip(names, row[3:], strict=True))) for row in rows]}
