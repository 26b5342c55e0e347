"""The main job: score a table, store the results, and measure them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source
from bayesdb.errors import DataError, listed, quoted
from bayesdb.evaluation.measure import measure_results
from bayesdb.evaluation.metrics import Evaluation
from bayesdb.model.attributes import Kind
from bayesdb.model.counts import Counts
from bayesdb.model.definition import Model
from bayesdb.scoring.layout import Layout, make_layout, results_query
from bayesdb.scoring.results import ResultStore
from bayesdb.scoring.scores import Scores
from bayesdb.scoring.survey import Survey, describe, refuse_broken_feed
from bayesdb.scoring.weights import derive_weights


@dataclass(frozen=True)
class ResultOptions:
    """`bayesdb classify --help` describes each."""

    keep: str | Sequence[str] = ()
    append: bool = False
    output: str | PathLike[str] | None = None
    allow_drift: bool = False


@dataclass(frozen=True)
class Classification(Evaluation):
    model: Model
    source: str
    table: str
    """Where the results are."""
    layout: Layout
    unseen_values: dict[str, int]
    """For each category with values that training lacks, how many rows have one."""
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "table": self.table,
            "source": self.source,
            "label": self.model.label.column,
            "predicted_column": self.layout.predicted,
            "confidence_column": self.layout.confidence,
            "probability_columns": dict(self.layout.probabilities),
            "unseen_values": self.unseen_values,
            "notes": self.notes,
            "model": self.model.to_dict(),
        }


def classify(
    engine: Engine,
    model: Model,
    counts: Counts,
    source: Source,
    table: Name,
    options: ResultOptions,
) -> Classification:
    layout = make_layout(engine, model.label, source, options.keep)
    scores = Scores(derive_weights(engine, model, counts), Survey(engine, model, source))
    if not options.allow_drift:
        refuse_broken_feed(scores.findings, source)
    query = results_query(scores, layout)
    rows = ResultStore(engine).write(table, layout, query, model.name, options.append)
    evaluation = measure_results(engine, rows, layout)
    if (evaluation.rows, evaluation.coverage) != (scores.rows, 1):
        raise DataError(
            f"Not every row of {quoted(source.title)} got exactly one result, so none were kept. "
            "Make sure that nothing changes it during the run."
        )
    if options.output:
        write_output(engine, rows, options.output)
    return Classification(
        **figures(evaluation),
        model=model,
        source=source.title,
        table=str(table),
        layout=layout,
        unseen_values={
            finding.attribute.column: finding.unseen
            for finding in scores.findings
            if finding.unseen and finding.attribute.kind == Kind.CATEGORY
        },
        notes=[*describe(scores.findings), *layout_notes(layout, evaluation)],
    )


def figures(evaluation: Evaluation) -> dict[str, Any]:
    return {field.name: getattr(evaluation, field.name) for field in fields(Evaluation)}


def write_output(engine: Engine, rows: Source, path: str | PathLike[str]) -> None:
    from bayesdb.files.writing import write

    query = engine.sql("SELECT * FROM {}", rows)
    if order := rows.find(ROW):
        query = engine.sql("{} ORDER BY {}", query, order)
    write(engine.local, engine.send(query), path)


def layout_notes(layout: Layout, evaluation: Evaluation) -> list[str]:
    notes = [
        f"bayesdb's {quoted(usual, 30)} is the column {quoted(name, 300)}"
        + (f"; {quoted(usual, 30)} is the table's own." if usual in layout.copied else ".")
        for usual, name in layout.renamed.items()
    ]
    if new := evaluation.labels[len(layout.label.classes) :]:
        notes.append(f"Training has no class {listed(new)}, so those rows count as wrong.")
    return notes
