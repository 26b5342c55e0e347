"""One self-contained page about some results."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Source
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.explain.explanation import explain_model
from bayesdb.features.members import names_members
from bayesdb.files.writing import replacing
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.drift import drift_of_results
from bayesdb.metrics.evaluation import MANY_CLASSES, Evaluation, figure, percent
from bayesdb.metrics.verdict import leads_with_ranking, named, verdict
from bayesdb.model.definition import Model
from bayesdb.report.mistakes import Trained, find_mistakes
from bayesdb.report.probabilities import GAIN_SHARES, about_probabilities, gains
from bayesdb.report.segments import periods, segments
from bayesdb.store.results import Run
from bayesdb.terms.base import Weights

_MOST_DRAWN_CLASSES = 100  # the matrix of more is wider than the page


@dataclass(frozen=True)
class Subject:
    """What a page is about."""

    source: Source
    run: Run
    model: tuple[Model, Weights] | None
    """None if it is gone, and after cross-validation."""
    comparison: Comparison
    notes: Sequence[str]


def check_page_name(output: str | PathLike[str]) -> None:
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"The report is a web page, but --output is {quoted(output)}. End it in .html."
        )


def write_report(
    engine: Engine, subject: Subject, by: str | None, output: str | PathLike[str]
) -> None:
    source, run = subject.source, subject.run
    asked = source.require(by, "--by") if by else None
    result = subject.comparison.measure(exact=False, shares=GAIN_SHARES)
    if not result.rows:
        raise DataError(f"{quoted(source.title)} has no rows. Report on some that it selects.")
    explanation = subject.model and explain_model(engine, *subject.model, top=3)
    page = {
        "run": run,
        "source": source.title if source.title == run.table else f"a query over {run.table}",
        "label": run.written.layout.label.column,
        "result": result,
        "notes": subject.notes,
        "explanation": explanation,
        "drift": drift_of_results(engine, source, subject.model)[0],
    }
    if result.sizes:
        engine.activity = "Drawing the report"
        layout = run.written.layout
        names = explanation.columns if explanation else layout.copied
        keys = _keys(subject.model[0]) if subject.model else filter(names_members, names)
        left_out = {ROW, layout.actual, *keys}
        others = (name for name in names if name not in left_out)
        page |= _about_labels(engine, subject, result, asked, _columns(source, *others))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent=percent, figure=figure, named=named, count="{:,.0f}".format)
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    text = template.render(page, most_drawn=_MOST_DRAWN_CLASSES, many=MANY_CLASSES)
    with replacing(output) as draft:
        draft.write_text(text, "utf-8")


def _about_labels(
    engine: Engine,
    subject: Subject,
    result: Evaluation,
    asked: Column | None,
    telling: list[Column],
) -> dict[str, Any]:
    """`telling` has the rows' own columns, those that matter most first."""
    source, comparison, layout = subject.source, subject.comparison, subject.run.written.layout
    time = subject.model and subject.model[0].training.time
    dates = [
        column
        for column in _columns(source, layout.scored_at, *layout.copied)
        if column.family.temporal
    ]
    times = [] if asked and asked.family.temporal else [*_columns(source, time), *dates]
    ranks = leads_with_ranking(result)
    page = {
        "verdict": verdict(result),
        "ranks": ranks,
        "gains": gains(result),
        "periods": periods(engine, comparison, result, list(dict.fromkeys(times))),
        "segments": segments(engine, comparison, result, asked, telling),
        "plots": None,
        "mistakes": None,
    }
    if confidence := source.find(layout.confidence):
        trained = _trained(engine, subject)
        missed = result.second_class if ranks else None
        page |= about_probabilities(engine, comparison, confidence, result)
        page["mistakes"] = find_mistakes(engine, comparison, confidence, telling, trained, missed)
    return page


def _trained(engine: Engine, subject: Subject) -> Trained:
    """Cross-validation's training rows are its whole table, however few a query selects."""
    if subject.model:
        return subject.model[0], subject.model[1].counts
    if subject.run.model or not (table := engine.find_table(subject.run.table)):
        return None
    return Source(table.name, engine.columns(table.name), subject.run.table)


def _keys(model: Model) -> list[str | None]:
    """The columns that say who a row is about."""
    return [model.training.group, *(key.ours for table in model.related for key in table.keys)]


def _columns(source: Source, *names: str | None) -> list[Column]:
    return [column for name in names if name and (column := source.find(name))]
