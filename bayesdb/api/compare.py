"""`compare`: which of several results of the same rows are better."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from bayesdb.api.evaluate import label_notes
from bayesdb.api.measured import Measured, Request, open_measured
from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import ROW
from bayesdb.errors import UsageError, worded
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.differences import Contest
from bayesdb.metrics.outcomes import key_pairs
from bayesdb.metrics.pairing import compare_results
from bayesdb.metrics.predictions import Predictions
from bayesdb.model.result_columns import own_columns

MOST_RESULTS = 20  # one query pairs them all, with some columns for each


def compare(
    engine: Engine, tables: Sequence[object], request: Request, group: str | None
) -> Contest:
    if not 2 <= len(tables) <= MOST_RESULTS:
        raise UsageError(f"Give 2 to {MOST_RESULTS} results of the same rows to compare.")
    opened = [_own_unless_named(open_measured(engine, table, request)) for table in tables]
    with engine.transaction():
        results: dict[str, Predictions] = {}
        notes: list[str] = []
        for place, (table, measured) in enumerate(zip(tables, opened, strict=True), 1):
            is_named = isinstance(table, str | PathLike) and not is_select(table)
            name = measured.source.title if is_named else f"results {place}"
            predictions = measured.predictions(engine)[0]
            while name in results:
                name += f" ({place})"
            results[name] = predictions
            notes += predictions.notes
            if measured.outcomes:
                notes += label_notes(measured, Comparison(engine, predictions))
        first = opened[0].source
        keys = [ours.name for ours, _ in key_pairs(request.on, first)]
        shared = [_own_names(*pair) for pair in zip(opened, results.values(), strict=True)]
        contest = compare_results(
            engine,
            results,
            keys or [c.name for c in first.columns if all(c.name.casefold() in s for s in shared)],
            are_given=bool(keys),
            group=first.require(group, "--group") if group else None,
        )
    return replace(contest, notes=[*map(worded, dict.fromkeys([*notes, *contest.notes]))])


def _own_unless_named(measured: Measured) -> Measured:
    """--predicted is for the results of other tools, which may stand beside those of bayesdb."""
    if measured.run and not measured.source.find(measured.request.predicted or ""):
        return replace(measured, request=replace(measured.request, predicted=None, positive=None))
    return measured


def _own_names(measured: Measured, predictions: Predictions) -> set[str]:
    """The columns that belong to the rows themselves: neither scores nor the label."""
    names = {column.name for column in measured.source.columns}
    if measured.run:
        names &= {*measured.run.written.layout.copied}
    else:
        names -= own_columns(measured.source.columns) - {ROW}
    roles = predictions.actual, predictions.predicted, *predictions.probabilities.values()
    taken = [measured.request.actual, measured.request.predicted, *(c and c.name for c in roles)]
    return {*map(str.casefold, names)} - {name.casefold() for name in taken if name}
