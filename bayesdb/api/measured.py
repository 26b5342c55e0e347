"""What `evaluate`, `compare` and `report` measure: results, or columns of any rows, with labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.api.sources import names_read, open_source
from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.files.options import ReadOptions
from bayesdb.files.rules import ParseRule
from bayesdb.metrics.columns import predictions_in
from bayesdb.metrics.outcomes import Outcomes, join_outcomes, key_pairs, label_of
from bayesdb.metrics.predictions import Predictions
from bayesdb.model.definition import LabelExpression, Model
from bayesdb.scoring.weights import derive_weights
from bayesdb.store.results import ResultStore, Run
from bayesdb.terms.base import Weights


@dataclass(frozen=True)
class Request:
    """Where a user says that the labels and the predictions are."""

    actual: str | None
    predicted: str | None
    positive: str | None
    outcomes: object
    on: str | Sequence[str]
    reading: ReadOptions

    @classmethod
    def of(
        cls,
        actual: object,
        predicted: object,
        positive: object,
        outcomes: object,
        on: str | Sequence[str],
        reading: ReadOptions,
    ) -> "Request":
        """From a method's keywords, where a name may be a path and a class a number."""
        if outcomes is not None and not on:
            raise UsageError("--outcomes needs a key. Name the columns of both tables with --on.")
        positive = str(positive).lower() if isinstance(positive, bool) else positive
        truth, guess, name = (None if n is None else str(n) for n in (actual, predicted, positive))
        return cls(truth, guess, name, outcomes, on, reading)


@dataclass
class _Expected:
    """The columns that a file of outcomes should have, as `open_source` takes them."""

    columns: tuple[str, ...]
    rules: dict[str, ParseRule]
    expression: LabelExpression | None


@dataclass(frozen=True)
class Measured:
    """Some rows, opened. Files and queries must be, before the transaction that measures them."""

    source: Source
    run: Run | None
    """The one that wrote them, or the table that they are selected from."""
    request: Request
    outcomes: Source | None = None

    def predictions(self, engine: Engine) -> tuple[Predictions, Outcomes | None]:
        request, source, joined = self.request, self.source, None
        layout = self.run.written.layout if self.run else None
        usual = layout.actual or layout.label.column if layout else None
        if self.outcomes:
            keys = key_pairs(request.on, source)
            label = request.actual and self.outcomes.require(request.actual, "--actual")
            label = label or label_of(self.outcomes, keys, usual)
            source, outcome, joined = join_outcomes(engine, source, self.outcomes, keys, label)
            actual: Column | None = outcome
        elif request.actual:
            actual = source.require(request.actual, "--actual")
        else:
            run = self.require_run()
            # A query may add the label that the results lack.
            is_there = run.written.layout.actual or source.title != run.table
            actual = source.find(usual or "") if is_there else None
        own = layout.predicted if layout else "predicted"
        predicted = source.require(request.predicted or own, "--predicted")
        if layout and predicted.name == own and request.positive is None:
            is_scored = actual is not None and actual.name == layout.actual
            layout = replace(
                layout,
                actual=actual.name if actual else None,
                p_actual=layout.p_actual if is_scored else None,
            )
            found = Predictions.of_results(source, layout)
            if actual and layout.probabilities and not found.probabilities:
                note = "For ROC AUC and log loss, select the p_ column of every class too."
                found = replace(found, notes=(note,))
        elif actual:
            found = predictions_in(engine, source, actual, predicted, request.positive)
        else:
            raise no_labels(source)
        notes = (*(joined.notes() if joined else ()), *found.notes)
        return replace(found, notes=notes), joined

    def model(self, engine: Engine) -> tuple[Model, Weights] | None:
        """The one that scored the rows, if it is still there."""
        stored = ResultStore(engine).model_of(self.run) if self.run else None
        return stored and (stored[0], derive_weights(engine, *stored))

    def promised(self, engine: Engine) -> set[float | None]:
        """The --precision of each run that made the predictions. Appended runs may differ."""
        request, run = self.request, self.run
        if not run or request.positive is not None:
            return set()
        own = run.written.layout.predicted
        if self.source.find(request.predicted or own) != self.source.find(own):
            return set()
        return {each.written.layout.precision for each in ResultStore(engine).runs(run.table)}

    def require_run(self) -> Run:
        if not self.run:
            raise DataError(
                f"{quoted(self.source.title)} is not a table of bayesdb's results. Give one that "
                "is, or name two of its columns with `evaluate --actual --predicted`."
            )
        return self.run


def open_measured(engine: Engine, table: object, request: Request) -> Measured:
    """Without a table, the newest results."""
    source = None if table is None else open_source(engine, table, request.reading)
    store, run = ResultStore(engine), None
    with engine.transaction():
        if source is None or store.runs(source.relation):
            source, run = store.open(source)
        elif is_select(table):
            run = _run_selected(engine, store, str(table))
    if request.outcomes is None:
        return Measured(source, run, request)
    # Text stays text, so that the key 007 is not read as 7.
    keys = key_pairs(request.on, source)
    texts = [theirs for ours, theirs in keys if ours.family == Family.TEXT]
    names = [theirs for _, theirs in keys]
    expression = None
    if run:
        label = run.written.layout.label
        expression = None if request.actual else label.expression
        names.append(request.actual or label.column)
        texts += names[-1:] * (label.family == Family.TEXT)
    expected = _Expected(tuple(names), dict.fromkeys(texts, ParseRule("text")), expression)
    outcomes = open_source(engine, request.outcomes, request.reading, expected)
    return Measured(source, run, request, outcomes)


def no_labels(source: Source) -> DataError:
    return DataError(
        f"No row of {quoted(source.title)} has a label to compare with. Evaluate rows whose class "
        "is known, or name a table of their labels with --outcomes and --on."
    )


def _run_selected(engine: Engine, store: ResultStore, query: str) -> Run | None:
    """The last run of the one table of results that a query reads."""
    tables = {table.name for table in map(engine.find_table, names_read(query)) if table}
    results = [name for name in tables if store.runs(name)]
    return store.open(Source(results[0], (), str(results[0])))[1] if len(results) == 1 else None
