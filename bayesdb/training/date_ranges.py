"""Keeping the range of a column's dates true while rows are learnt and forgotten."""

from dataclasses import replace

from bayesdb.features.feature import Feature
from bayesdb.features.numbers import Periods
from bayesdb.training.rows import LabelledRows


def with_first_dates(feature: Feature, rows: LabelledRows) -> Feature:
    """A feature of dates with the periods of training's rows; any other as it is."""
    if not (feature.spread and feature.spread.of_dates):
        return feature
    return with_dates(replace(feature, spread=replace(feature.spread, periods=Periods())), rows, 1)


def with_dates(feature: Feature, rows: LabelledRows, sign: int) -> Feature:
    """A feature that has periods, with the rows' dates added (1) or taken away (-1)."""
    if not (feature.spread and feature.spread.periods):
        return feature
    engine, source = rows.engine, rows.relation(with_class=False)
    query = "SELECT CAST(floor({0}) AS INTEGER), count(*) FROM {1} WHERE {0} IS NOT NULL GROUP BY 1"
    by_day = engine.pairs(engine.sql(query, feature.read(engine, source), source))
    periods = feature.spread.periods.changed(by_day, sign)
    return replace(feature, spread=feature.spread.with_periods(periods))
