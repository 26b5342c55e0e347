"""The main job: score a table, store the results, and measure them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.columns import Kind
from bayesdb.metrics.comparison import measure_results
from bayesdb.metrics.drift import find_drift
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.related.attaching import refuse_mismatch
from bayesdb.scoring.feed import column_statistics, feed_notes, refuse_broken_feed
from bayesdb.scoring.layout import Layout, make_layout
from bayesdb.scoring.options import ResultOptions
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.promise import Promise
from bayesdb.scoring.ranking import Selection, measure_selection, with_ranks
from bayesdb.scoring.rule import Rule, make_rule, overruled
from bayesdb.scoring.runner import prepare, quick_joins, result_queries
from bayesdb.scoring.weights import derive_weights
from bayesdb.store.results import Origin, ResultStore
from bayesdb.terms.base import Drift
from bayesdb.terms.counts import Counts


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
    total_cost: float | None
    """Under --cost, the cost of the rows in the matrix."""
    budget: Selection | None
    promise: Promise | None
    drift: list[Drift]
    """The columns that differ from training's by more than chance, largest first."""

    def to_dict(self) -> dict[str, Any]:
        return (
            super().to_dict()
            | self.model.leak_dict()
            | {
                "table": self.table,
                "source": self.source,
                "label": self.model.label.column,
                "predicted_column": self.layout.predicted,
                "confidence_column": self.layout.confidence,
                "probability_columns": dict(self.layout.probabilities),
                "unseen_values": self.unseen_values,
                "total_cost": self.total_cost,
                "budget": self.budget and self.budget.to_dict(),
                "promise": self.promise and self.promise.to_dict(self.accuracy),
                "drift": [*map(asdict, self.drift)],
                "notes": self.notes,
                "model": self.model.to_dict(),
            }
        )


def classify(
    engine: Engine,
    model: Model,
    counts: Counts,
    source: Source,
    table: Name,
    options: ResultOptions,
    deciding: Deciding,
    origin: Origin,
) -> Classification:
    rule = make_rule(engine, model, counts, deciding)
    layout = make_layout(engine, model.label, source, options.keep, rule)
    weights, profile = derive_weights(engine, model, counts), take_profile(engine, model, source)
    plan = prepare(engine, model, weights, profile, lined=bool(layout.reasons))
    statistics = column_statistics(engine, plan)
    if not options.allow_drift:
        refuse_mismatch(profile.faults)
        refuse_broken_feed(statistics, source)
    queries = with_ranks(engine, result_queries(engine, plan, layout, rule), layout, rule)
    with quick_joins(engine, plan.planner):
        rows = ResultStore(engine).write(table, layout, queries, model, options.append, origin)
    evaluation = measure_results(engine, rows, layout)
    if evaluation.rows != profile.rows or (evaluation.coverage != 1 and not layout.best_guess):
        raise DataError(
            f"Not every row of {quoted(source.title)} got exactly one result, so none were kept. "
            "Make sure that nothing changes it during the run."
        )
    if options.output:
        from bayesdb.files.writing import write

        write(
            engine.local,
            engine.send(in_file_order(engine, rows, layout.rank or ROW)),
            options.output,
        )
    return Classification(
        **figures(evaluation),
        model=model,
        source=source.title,
        table=str(table),
        layout=layout,
        unseen_values={
            column.feature.column: column.unseen
            for column in statistics
            if column.unseen and column.feature.kind == Kind.CATEGORY
        },
        notes=[
            *(f"{fault}." for fault in profile.faults),
            *profile.notes,
            *feed_notes(statistics),
            *layout_notes(layout, evaluation),
            *_kept_notes(model.deciding, deciding),
            *rule_notes(rule, model),
            *_name_notes(origin, table),
        ],
        total_cost=_total_cost(rule, evaluation),
        budget=measure_selection(engine, rows, layout),
        promise=rule.promise,
        drift=find_drift(engine, plan, statistics),
    )


def _name_notes(origin: Origin, table: Name) -> Iterator[str]:
    if origin.stem and (usual := next(origin.names())).lower() != str(table).lower():
        yield f"The name {usual} went to the results of another table or file; --into overrules."


def _total_cost(rule: Rule, evaluation: Evaluation) -> float | None:
    if rule.costs is None or evaluation.confusion_matrix is None:
        return None
    return sum(
        count * rule.cost(actual, predicted)
        for actual, row in zip(evaluation.labels, evaluation.confusion_matrix, strict=True)
        for predicted, count in zip(evaluation.labels, row, strict=True)
    )


def _kept_notes(kept: Deciding, given: Deciding) -> Iterator[str]:
    in_force = set(overruled(kept, given).flags()) - set(given.flags())
    if flags := [flag for flag in kept.flags() if flag in in_force]:
        yield f"Decided by what the model keeps: {', '.join(flags)}."


def rule_notes(rule: Rule, model: Model) -> Iterator[str]:
    classes = model.label.classes
    if rule.costs is not None:
        unlisted = len(classes) * (len(classes) - 1) - sum(a != p for a, p in rule.costs)
        others = "; a mistake that --cost does not list costs 1" if unlisted else ""
        yield f"Each row got the class of least expected cost{others}."
    if rule.threshold:
        yield f"A row is {classes[rule.threshold[0]]} from a probability of {rule.threshold[1]:g}."
    if rule.min_confidence and not rule.promise:
        yield f"Rows with a confidence under {rule.min_confidence:g} have only a best_guess."
    if rule.promise and any(model.training.batches.values()):
        yield (
            "The cut of --precision was measured before the model was last updated. "
            "To renew it, train afresh."
        )
    if rule.rank is not None:
        also = ", and reasons argue for it" if rule.reasons else ""
        yield f"Rank 1 is the row that is likeliest to be {classes[rule.rank]}{also}."
    if rule.budget and (model.method == "naive" or model.prior != "rows"):
        cause = "--method naive" if model.prior == "rows" else "--prior"
        yield f"Probabilities under {cause} are not calibrated, so the count to expect is rough."


def figures(evaluation: Evaluation) -> dict[str, Any]:
    return {field.name: getattr(evaluation, field.name) for field in fields(Evaluation)}


def in_file_order(engine: Engine, rows: Source, by: str = ROW) -> Sql:
    query, order = engine.sql("SELECT * FROM {}", rows), rows.find(by)
    return engine.sql("{} ORDER BY {}", query, order) if order else query


def layout_notes(layout: Layout, evaluation: Evaluation) -> list[str]:
    notes = [
        f"bayesdb's {quoted(usual, 30)} is the column {quoted(name, 300)}"
        + (f"; {quoted(usual, 30)} is the table's own." if usual in layout.copied else ".")
        for usual, name in layout.renamed.items()
    ]
    if new := evaluation.labels[len(layout.label.classes) :]:
        notes.append(f"Training has no class {listed(new)}, so those rows count as wrong.")
    return notes
