"""The figures for each value of a column, or for each period of a date."""

from collections.abc import Callable
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.features.classes import class_name
from bayesdb.features.columns import Kind, read_column
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.evaluation import Evaluation

MOST_SEGMENTS = 1_000  # each has a confusion matrix of its own in Python

Segments = dict[str | None, Evaluation]
"""By name, in rising order. Rows without a value come last, as None."""

# A period as a number, such as 202403, and how to write that.
_PERIODS: dict[str, tuple[str, Callable[[int], str]]] = {
    "year": ("{0}", str),
    "month": ("100 * {0} + {1}", lambda n: f"{n // 100}-{n % 100:02}"),
    "day": (
        "10000 * {0} + 100 * {1} + {2}",
        lambda n: f"{n // 10000}-{n // 100 % 100:02}-{n % 100:02}",
    ),
}


def measure_segments(
    engine: Engine, comparison: Comparison, column: Column, period: str = "month"
) -> Segments:
    """A date goes by the `period`: year, month or day."""
    source = comparison.predictions.source
    if count_segments(engine, source, column, MOST_SEGMENTS, period) > MOST_SEGMENTS:
        raise DataError(
            f"Column {quoted(column.name)} has more than {MOST_SEGMENTS:,} values. Give --by "
            "another, or band it in a SELECT for --table, as with round(amount, -2) AS band."
        )
    found = comparison.measure_by(_key(engine, column, period))
    if column.family.temporal:
        return {None if n is None else _PERIODS[period][1](n): found[n] for n in found}
    values = sorted(found, key=lambda v: (v is None, float(v or 0) if column.family.numeric else 0))
    return {_name(value, column.family): found[value] for value in values}


def count_segments(
    engine: Engine, source: Source, column: Column, most: int, period: str = "month"
) -> int:
    """How many there are, or `most` + 1 if more."""
    query = "SELECT count(*) FROM (SELECT DISTINCT {} FROM {} LIMIT {}) AS segments"
    return int(engine.value(engine.sql(query, _key(engine, column, period), source, most + 1)))


def _key(engine: Engine, column: Column, period: str) -> Sql:
    if column.family.temporal:
        date, part = read_column(engine, column, Kind.DATE), "CAST(extract({} FROM {}) AS INTEGER)"
        fields = [engine.sql(part, Sql(field), date) for field in ("YEAR", "MONTH", "DAY")]
        return engine.sql(_PERIODS[period][0], *fields)
    value = read_column(engine, column, Kind.CATEGORY)
    return engine.sql("nullif({}, '')", value) if column.family == Family.TEXT else value


def _name(value: Any, family: Family) -> str | None:
    if value is None:
        return None
    return str(value).lower() if family == Family.BOOLEAN else class_name(str(value), family)
