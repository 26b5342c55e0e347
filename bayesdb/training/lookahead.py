"""Finding out whether the rows to score come later than those of training, or from new groups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesdb import constants
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.members import are_serial, names_members, names_periods, names_places
from bayesdb.terms.sample import Sample
from bayesdb.training.holding_out import HoldOut, group_of, time_of

_MOST_CANDIDATES = 3  # for a group; each costs a pass over both tables


def look_ahead(
    engine: Engine, trained: Source, scored: Source, sample: Sample, given: HoldOut
) -> HoldOut:
    """What was given, and what the two tables show besides."""
    engine.activity = f"Looking at {scored.title}"
    found = replace(given, time=given.time or _later(engine, scored, sample))
    if given.group:
        return found
    candidates = sorted(_groups(scored, sample), reverse=True)[:_MOST_CANDIDATES]
    shares = {name: _new_share(engine, trained, scored, name) for *_, name in candidates}
    if not shares or max(shares.values()) < constants.SOME_NEW:
        return found
    group = max(shares, key=shares.__getitem__)
    is_all = shares[group] >= constants.NEARLY_ALL
    return replace(found, group=group, new_share=1.0 if is_all else shares[group])


def _later(engine: Engine, scored: Source, sample: Sample) -> Feature | None:
    """The time in which nearly all rows to score come after nearly all of training."""
    shares = {}
    for feature, times in sample.numbers.items():
        is_time = feature.kind == Kind.DATE or names_periods(feature.column)
        is_own = not (feature.transform or feature.since) and scored.find(feature.column)
        if is_time and is_own and not np.isnan(times).any():
            middle, end = np.quantile(times, [0.5, 0.99]).tolist()
            later = "avg(CASE WHEN {0} >= {1} AND {0} > {2} THEN 1.0 ELSE 0.0 END)"
            shares[feature] = engine.sql(later, time_of(engine, scored, feature), end, middle)
    if not shares:
        return None
    [found] = engine.rows(engine.sql("SELECT {} FROM {}", list(shares.values()), scored))
    later_ones = [f for f, s in zip(shares, found, strict=True) if (s or 0) >= constants.NEARLY_ALL]
    return min(later_ones, key=lambda feature: feature.kind != Kind.DATE, default=None)


def _groups(scored: Source, sample: Sample) -> Iterator[tuple[bool, int, str]]:
    """Columns that may name groups: whether the name says so, the number of values, the name."""
    for feature, category in sample.categories.items():
        name, size = feature.column, len(category.values)
        if not feature.transform and size >= constants.FEWEST_GROUPS and scored.find(name):
            is_serial = not names_places(name) and are_serial(category.values)
            if is_serial or names_members(name):
                yield names_members(name), size, name
    for feature, numbers in sample.numbers.items():
        name, is_number = feature.column, feature.scale == Kind.NUMBER
        if is_number and names_members(name) and scored.find(name):
            size = len(np.unique(numbers))
            if size >= constants.FEWEST_GROUPS:
                yield True, size, name


def _new_share(engine: Engine, trained: Source, scored: Source, name: str) -> float:
    """The share of rows to score whose group is new, beyond what a split at random would give."""
    query = engine.render(
        "training/new_groups",
        sides=[(source, group_of(engine, source, name)) for source in (trained, scored)],
    )
    new, single = (float(share or 0) for share in engine.rows(query)[0])
    return (new - single) / (1 - single) if single < constants.MOST_SINGLE else 0.0
