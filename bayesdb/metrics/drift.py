"""Columns whose values in scored rows differ from training's by more than chance."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.errors import DataError
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.numbers import Moments
from bayesdb.model.definition import Model
from bayesdb.model.related import Aggregate
from bayesdb.scoring.feed import ColumnStatistics, column_statistics
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.runner import prepare
from bayesdb.terms.base import Drift, Term, Weights, by_kind
from bayesdb.terms.counts import Counts

_FEWEST_ROWS = 30  # in fewer, any mix of values can be chance
_MOST_VALUES = 20_000  # comparing the mix of more would slow a scoring run
_NOTABLE = 0.1  # of the rows
_NOTABLY_UNSEEN = 0.25  # of a text's words
_STANDARD_ERRORS = 4  # by which a mean must move, so that a thousand columns raise no false alarm
_CUMULATIVE = (
    Aggregate.COUNT,
    Aggregate.SUM,
    Aggregate.DAYS_SINCE_FIRST,
    Aggregate.LEAST,
    Aggregate.GREATEST,
)


def find_drift(
    engine: Engine,
    plan: Plan,
    statistics: Sequence[ColumnStatistics],
    most_values: float = _MOST_VALUES,
) -> list[Drift]:
    """The largest drift of each column that has one, largest first.

    It reads no row again, unless a mean has moved under --weight.
    """
    if plan.planner.profile.rows < _FEWEST_ROWS:
        return []
    noise, moving = _noise(plan), _moving(plan.planner.model)
    steady = [column for column in statistics if column.feature.name not in moving]
    large = {f.name for f, values in plan.planner.profile.distinct.items() if values > most_values}
    mixes = _in_all(
        _of_categories(engine, plan, counts, noise, moving | large)
        for counts in _references(engine, plan)
    )
    means = _unless_as_weighted(engine, plan, [*_of_means(steady)])
    return _largest([*_of_columns(steady, noise), *means, *mixes])


def drift_of_results(
    engine: Engine, source: Source, weighed: tuple[Model, Weights] | None
) -> tuple[list[Drift] | None, str | None]:
    """As `find_drift`, for rows that were scored earlier, or else None and a note on why not.

    It reads the rows again, and so can also compare the ranges of numbers.
    """
    if not weighed:
        return None, "Drift was not measured, since no stored model made these results."
    model, weights = weighed
    try:
        plan = prepare(engine, model, weights, take_profile(engine, model, source))
    except DataError as error:  # as after --keep
        return None, f"Drift was not measured: {str(error).partition('. ')[0]}."
    if plan.planner.profile.rows < _FEWEST_ROWS:
        return None, f"Drift was not measured, since that takes {_FEWEST_ROWS} rows."
    engine.activity = "Comparing with the training rows"
    found = find_drift(engine, plan, column_statistics(engine, plan), most_values=math.inf)
    moving, terms = _moving(model), dict(enumerate(model.terms))
    shifts = _in_all(_shifts(engine, plan, terms, each) for each in _references(engine, plan))
    found += [drift for drift in shifts if drift.column not in moving]
    return _largest(found), None


def _references(engine: Engine, plan: Plan) -> list[Counts]:
    """The counts that rows may resemble without having drifted.

    Weights may stress some of training's rows, and then new rows are like those rows. Or they say
    how many cases a row stands for, and then new rows are like the weighted counts.
    """
    model, counts = plan.planner.model, plan.planner.weights.counts
    if not model.training.weight:
        return [counts]
    values = engine.subquery("metrics/row_counts", counts=counts.values)
    numbers = {i: _unweighted(model.terms[i].features[0], own) for i, own in counts.numbers.items()}
    sizes = [share * model.training.rows for share in counts.shares]
    return [counts, Counts(sizes, values, numbers)]


def _unweighted(feature: Feature, weighted: Sequence[Moments]) -> Sequence[Moments]:
    """Training keeps none for what it derives from a column, and the first release kept none."""
    if feature.transform or feature.since:
        return []
    return [feature.spread.moments] if feature.spread else weighted


def _shifts(
    engine: Engine, plan: Plan, terms: Mapping[int, Term], counts: Counts
) -> Iterator[Drift]:
    """Those of some terms' numbers, for which the rows are read again."""
    for kind, own in by_kind(terms):
        yield from kind.drift(own, engine, counts, plan.source, _noise(plan))


def _unless_as_weighted(engine: Engine, plan: Plan, means: Sequence[Drift]) -> list[Drift]:
    """Training's means are those of its rows, so its weighted counts must show the shift too."""
    model, counts = plan.planner.model, plan.planner.weights.counts
    moved = {drift.column for drift in means if model.training.weight}
    terms = {
        i: term
        for i, term in enumerate(model.terms)
        if term.name in moved and (term.bins or i in counts.numbers)
    }
    steady = {term.name for term in terms.values()}
    steady -= {drift.column for drift in _largest(_shifts(engine, plan, terms, counts))}
    return [drift for drift in means if drift.column not in steady]


def _in_all(findings: Iterable[Iterable[Drift]]) -> list[Drift]:
    """The least drift of each column that every finding has."""
    first, *others = ({drift.column: drift for drift in _largest(found)} for found in findings)
    return [
        min((found[column] for found in (first, *others)), key=lambda drift: drift.size)
        for column in first
        if all(column in found for found in others)
    ]


def _noise(plan: Plan) -> float:
    """Twice the largest standard error of the difference between two shares."""
    return math.sqrt(1 / plan.planner.profile.rows + 1 / plan.planner.model.training.rows)


def _moving(model: Model) -> set[str]:
    """The names of the features that change merely because time passes, which is no news."""
    growing = {
        f.name
        for table in model.related
        for f in table.features
        if f.aggregate in _CUMULATIVE and not f.span
    }
    return {
        f.name
        for f in model.features
        if f.column in (model.training.time, *growing) or (f.kind == Kind.DATE and not f.since)
    }


def _largest(found: Iterable[Drift]) -> list[Drift]:
    rising = sorted(found, key=lambda drift: drift.size)
    largest = {drift.column: drift for drift in rising if drift.size > _NOTABLE}
    return sorted(largest.values(), key=lambda drift: (-drift.size, drift.column))


def _of_columns(statistics: Sequence[ColumnStatistics], noise: float) -> Iterator[Drift]:
    for column in statistics:
        feature, missing = column.feature, column.missing / column.rows
        if (more := missing - (1 - feature.coverage)) > noise:
            yield Drift(feature.column, more, f"It is missing in {missing:.0%} of the rows.")
        unseen = column.unseen / (column.values or 1)
        keys = {Kind.TEXT: "words", Kind.TAGS: "tags"}.get(feature.kind)
        if keys and unseen > _NOTABLY_UNSEEN and not feature.transform:  # references are all new
            yield Drift(feature.column, unseen, f"{unseen:.0%} of its {keys} are new.")


def _of_means(statistics: Sequence[ColumnStatistics]) -> Iterator[Drift]:
    for column in statistics:
        feature = column.feature
        if feature.kind == Kind.NUMBER and feature.spread and column.spread:
            old, new = feature.spread.moments, column.spread.moments
            error = math.sqrt(
                old.variance / old.count + max(old.variance, new.variance) / new.count
            )
            if abs(new.mean - old.mean) > _STANDARD_ERRORS * error > 0:
                # The distance between two normal curves of the same width.
                gap = abs(new.mean - old.mean) / math.sqrt((old.variance + new.variance) / 2)
                text = f"Its mean is {_short(new.mean)}, against {_short(old.mean)} in training."
                yield Drift(feature.column, math.erf(gap / math.sqrt(8)), text)


def _short(number: float) -> str:
    return f"{number:,.0f}" if 1e3 <= abs(number) < 1e15 else f"{number:.4g}"


def _of_categories(
    engine: Engine, plan: Plan, counts: Counts, noise: float, left_out: set[str]
) -> Iterator[Drift]:
    planner, model = plan.planner, plan.planner.model
    categories = {i: f for i, f in model.categories.items() if f.name not in left_out}
    if not categories or not planner.matched:
        return
    query = engine.render(
        "metrics/category_drift",
        counts=counts.values,
        terms=list(categories),
        matched=planner.matched,
        trained=float(sum(counts.classes)),
        scored=float(planner.profile.rows),
    )
    for i, distance, spread in engine.rows(query):
        if distance > (0.4 * spread + 1) * noise:  # its mean by chance, and 2 standard errors
            text = f"Its mix of values has changed, in about {distance:.0%} of the rows."
            yield Drift(categories[i].title, distance, text)
