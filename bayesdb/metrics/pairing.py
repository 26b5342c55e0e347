"""Pairing the rows of several results in SQL, and summing up how they differ."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Name, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.classes import label_text, match_classes
from bayesdb.features.values import without_zero_fraction
from bayesdb.metrics.comparison import LEAST_CHANCE, Comparison
from bayesdb.metrics.differences import Contest, Contrast, Difference
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.intervals import paired_shares_interval, student_interval
from bayesdb.metrics.predictions import Predictions
from bayesdb.training.holding_out import group_of


class _Sums(NamedTuple):
    """A row of sql/metrics/paired.sql: one side against the first."""

    side: int
    unmatched: float
    ambiguous: float
    units: float
    gained: float
    lost: float
    accuracy: float
    log_loss: float
    roc_auc: float


@dataclass(frozen=True)
class _Side:
    comparison: Comparison
    evaluation: Evaluation
    judged: Sql
    influences: Name | None
    """The table of sql/metrics/influences.sql."""
    steps: Sequence[tuple[Sql, Sql]]
    """For each class in that table, a row's step and whether it is a member."""


def compare_results(
    engine: Engine,
    results: Mapping[str, Predictions],
    keys: Sequence[str],
    are_given: bool,
    group: Column | None = None,
) -> Contest:
    """Each of the results against the first.

    Rows are the same if they agree in the label and the `keys`. Unless those `are_given` by the
    user, the rows may stand in another order than bayesdb_row says.
    """
    # Which rows to leave undecided is a choice apart from the model.
    guesses = [replace(p, predicted=p.best_guess or p.predicted) for p in results.values()]
    comparisons = [Comparison(engine, predictions) for predictions in guesses]
    labels = dict.fromkeys(name for comparison in comparisons for name in comparison.labels)
    same = match_classes(engine, labels, comparisons[0].labels, guesses[0].matching)
    places = {name: k for k, name in enumerate(labels)}
    numbers = {name: places[same[name]] for name in labels}
    sides = [_side(engine, comparison, numbers) for comparison in comparisons]
    names, rows = list(results), _labelled(sides[0])
    for name, side in zip(names, sides, strict=True):
        if not _labelled(side):
            raise DataError(
                f"No row of {quoted(name)} has a label. Name the labels with --outcomes and --on."
            )
        if _labelled(side) != rows:
            raise DataError(
                f"{quoted(names[0])} has {rows:,} rows with a label and {quoted(name)} has "
                f"{_labelled(side):,}, so they are not of the same rows. Score one table with both."
            )

    engine.activity = "Pairing the rows"
    found = _pair(engine, sides, keys, group)
    if not are_given and ROW in keys and len(keys) > 1 and any(s.unmatched for s in found):
        again = _pair(engine, sides, [key for key in keys if key != ROW], group)
        found = found if any(sums.unmatched for sums in again) else again
    for sums in found:
        _check(sums, names[0], names[sums.side], keys, rows, group)
    contrasts = [
        Contrast(names[s.side], names[0], _differences(sides[0], sides[s.side], s, bool(group)))
        for s in found
    ]
    notes = [
        f"The undecided rows of {name} count with their best guess."
        for name, predictions in results.items()
        if predictions.best_guess
    ]
    evaluations = {name: side.evaluation for name, side in zip(names, sides, strict=True)}
    return Contest(rows, evaluations, contrasts, notes)


def _labelled(side: _Side) -> int:
    return sum(side.evaluation.sizes.values())


def _accuracy(side: _Side) -> float:
    """A row without a guess counts as wrong, so that all sides are judged on the same rows."""
    return side.evaluation.correct_rows / _labelled(side)


def _side(engine: Engine, comparison: Comparison, numbers: Mapping[str, int]) -> _Side:
    judged, ranker = comparison.judged(numbers), comparison.ranker
    if not ranker:
        return _Side(comparison, comparison.evaluation({}), judged, None, ())
    found, fineness = ranker.rank(exact=False)
    evaluation, rankings = comparison.evaluation(found[None]), found[None]
    curves = len(evaluation.sizes) if len(evaluation.labels) > 2 else 1
    classes = []
    for k, target in enumerate(ranker.targets):
        ranking = rankings[target.name]
        sizes = ranking.members, ranking.rows - ranking.members
        weights = [1 / curves / math.sqrt(size * max(size - 1, 1)) for size in sizes]
        classes.append((k, ranking.roc_auc, *map(float, sizes), *weights))
    columns = ["class", "area", "members", "others", "member_weight", "other_weight"]
    query = engine.render(
        "metrics/influences",
        running=ranker.running_steps(fineness),
        classes=engine.literal_rows(columns, classes),
    )
    steps = [(target.step(engine, fineness), target.is_member) for target in ranker.targets]
    return _Side(comparison, evaluation, judged, engine.scratch("influences", query), steps)


def _pair(
    engine: Engine, sides: Sequence[_Side], keys: Sequence[str], group: Column | None
) -> list[_Sums]:
    sources = [side.comparison.predictions.source for side in sides]
    columns = [[source.require(key, "--on") for source in sources] for key in keys]

    def value(alike: list[Column], place: int) -> Sql:
        """As text only where the types differ, which is slow."""
        if len({column.type for column in alike}) == 1:
            return engine.sql("source.{}", alike[place])
        return without_zero_fraction(engine, label_text(engine, alike[place]))

    rows = [
        engine.render(
            "metrics/paired_rows",
            side=side,
            place=place,
            key=[Name("bayesdb_actual"), *(value(alike, place) for alike in columns)],
            group=group_of(engine, sources[0], group.name) if group and not place else None,
            chance=side.comparison.chance,
            least_chance=LEAST_CHANCE,
        )
        for place, side in enumerate(sides)
    ]
    first = sides[0]
    means = [
        (
            _accuracy(s) - _accuracy(first),
            (s.evaluation.log_loss or 0.0) - (first.evaluation.log_loss or 0.0),
        )
        for s in sides
    ]
    query = engine.render(
        "metrics/paired", rows=engine.union(rows), means=means, grouped=bool(group)
    )
    return sorted(_Sums(side, *map(float, sums)) for side, *sums in engine.rows(query))


def _check(
    sums: _Sums, first: str, other: str, keys: Sequence[str], rows: int, group: Column | None
) -> None:
    shared = f"the label and {listed(keys, 4)}" if keys else "the label"
    if sums.unmatched:
        raise DataError(
            f"{quoted(first)} and {quoted(other)} are not of the same rows: {sums.unmatched:,.0f} "
            f"of {rows:,} have no partner that agrees in {shared}. Score one table with both "
            "models. If only other columns differ, name the key of a row with --on."
        )
    if sums.ambiguous:
        raise DataError(
            f"The rows of {quoted(first)} and {quoted(other)} cannot be paired, since some with "
            f"different scores agree in {shared}. Keep a key in both, and name it with --on."
        )
    if sums.units < 2:
        raise DataError(
            f"{quoted(first)} has only one {'group' if group else 'row'} with a label, which can "
            "show no difference. Compare on more."
        )


def _differences(first: _Side, other: _Side, sums: _Sums, grouped: bool) -> dict[str, Difference]:
    """The one that decides comes first: as in the verdict, the ranking for a rare class."""
    ours, theirs, rows, units = (
        first.evaluation,
        other.evaluation,
        _labelled(first),
        int(sums.units),
    )

    def of_means(metric: str, old: float, new: float, squares: float) -> Difference:
        variance = squares / rows**2 * units / (units - 1)
        return Difference(metric, old, new, student_interval(new - old, variance, units))

    accuracy = of_means("accuracy", _accuracy(first), _accuracy(other), sums.accuracy)
    if not grouped:
        interval = paired_shares_interval(round(sums.gained), round(sums.lost), rows)
        accuracy = replace(accuracy, interval=interval)
    found = []
    if ours.roc_auc is not None and theirs.roc_auc is not None:
        fewest = min(units, rows - max(ours.sizes.values()))
        variance = sums.roc_auc * (units / (units - 1) if grouped else 1)
        interval = student_interval(theirs.roc_auc - ours.roc_auc, variance, fewest)
        found.append(Difference("roc_auc", ours.roc_auc, theirs.roc_auc, interval.within(-1, 1)))
    if ours.log_loss is not None and theirs.log_loss is not None:
        found.append(of_means("log_loss", ours.log_loss, theirs.log_loss, sums.log_loss))
    found.insert(len(found) if ours.rare_class else 0, accuracy)
    return {difference.metric: difference for difference in found}
