"""The query that sums up each row's earlier events. See sql/related/events.sql."""

from collections.abc import Hashable
from typing import TypeVar

from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.parsing import SPACES
from bayesdb.features.values import without_zero_fraction
from bayesdb.model.related import Aggregate, RelatedFeature, RelatedTable
from bayesdb.related.keys import (
    DAY_MICROS,
    key_names,
    keyed,
    our_keys,
    read_time,
    their_keys,
)

T = TypeVar("T", bound=Hashable)

LARGEST_UNITS = 1e14
"""A number counts as at most so many of its last decimal. Doubles add whole numbers exactly up to
9e15, so that one wild value cannot spoil the totals of all later spans."""

FEW_TIMES = 24
"""Up to so many, adding up each row's cells is quicker than sorting for running totals."""

_MERGED = {"count": Sql("sum"), "sum": Sql("sum"), "min": Sql("min"), "max": Sql("max")}
_HAPPENED, _ONE = Name("happened"), Sql("1")


def row_time(writer: Writer, rows: Source, table: RelatedTable) -> Sql:
    """Without times, every event is at 0 and every row just after it."""
    return our_keys(writer, rows, [table.time])[0] if table.time else writer.sql("{}", 1.0)


def event_time(writer: Writer, events: Source, table: RelatedTable) -> Sql:
    if not table.time:
        return writer.sql("{}", 0.0)
    return read_time(writer, events.require(table.time.theirs, "--with"))


def event_value(writer: Writer, events: Source, name: str) -> Sql:
    """A category of an event, whatever its letter case and the spaces around it."""
    column = events.require(name, "--with")
    text = writer.macro("as_text", read_column(writer, column, Kind.CATEGORY))
    if column.family.numeric:  # a column of codes becomes one of fractions once it has a gap
        return without_zero_fraction(writer, text)
    return writer.sql("nullif({}, '')", writer.macro("lower", writer.macro("trim", text, SPACES)))


def summed_events(
    writer: Writer, rows: Source, table: RelatedTable, events: Source, times: float
) -> Sql:
    """`times` is how many different ones the rows have at most. It changes only the speed."""
    totals = _Totals(writer, events)
    count, features = totals.count(), [totals.feature(feature) for feature in table.features]
    last_time = totals.figure("max", _HAPPENED) if totals.last_values else None
    inputs = {"happened": event_time(writer, events, table)}
    inputs |= {f"v{i}": value for i, value in enumerate(totals.inputs)}
    as_of = {"as_of": row_time(writer, rows, table)}
    spans = sorted({0.0, *(span for *_, span in totals.figures)})
    return writer.subquery(
        "related/events",
        rows=keyed(writer, rows, our_keys(writer, rows, table.keys), as_of),
        events=keyed(writer, events, their_keys(writer, events, table.keys), inputs),
        keys=key_names(table.keys),
        spans=writer.literal_rows(["span"], [(span,) for span in spans]),
        totals=totals.running,
        figures=totals.figures,
        last_values=totals.last_values,
        last_time=last_time,
        has_few_times=times <= FEW_TIMES,
        count=count,
        features=features,
        of_events=lambda function, value: writer.sql("{}({})", Sql(function), value),
        of_cells=lambda function, value: writer.sql("{}({})", _MERGED[function], value),
        day=DAY_MICROS,
        last_day=Sql("next_day - 1"),
        long_ago=-1e30,
        nothing=writer.macro("as_double", None),
    )


class _Totals:
    """Writes each feature's formula, and gathers what the formulas need from each stage."""

    def __init__(self, writer: Writer, events: Source) -> None:
        self._writer, self._events = writer, events
        self.inputs: dict[Sql, int] = {}
        """What is read from each event."""
        self.running: dict[tuple[str, Sql | Name], int] = {}
        """Each running total's SQL function, and what it takes from an event."""
        self.figures: dict[tuple[str, int, float], int] = {}
        """A total's function and place, and the span over which a row needs it; 0 for ever."""
        self.last_values: dict[Sql, int] = {}

    def feature(self, feature: RelatedFeature) -> Sql:
        sql, span = self._writer.sql, feature.span
        match feature.aggregate:
            case Aggregate.COUNT:
                return self.count(span, self._if_chosen(feature, _ONE))
            case Aggregate.SHARE:
                chosen = self.count(span, self._if_chosen(feature, _ONE))
                return self._ratio(chosen, self.count(span))
            case Aggregate.PACE:
                recent = sql("{} / {}", self.count(span), (span or 0) * 1e6 / DAY_MICROS)
                return self._ratio(recent, self._ratio(self.count(), self._age()))
            case Aggregate.SUM:
                return self._sum(feature)
            case Aggregate.DAILY:
                return self._ratio(self._sum(feature), self._age())
            case Aggregate.MEAN:
                return self._mean(feature, span)
            case Aggregate.TREND:
                return sql("({} - {})", self._mean(feature, span), self._mean(feature, None))
            case Aggregate.LEAST:
                return self.figure("min", self._number(feature))
            case Aggregate.GREATEST:
                return self.figure("max", self._number(feature))
            case Aggregate.DAYS_SINCE_LAST:
                last = self.figure("max", self._if_chosen(feature, _HAPPENED))
                return sql("((as_of - {}) / {})", last, DAY_MICROS)
            case Aggregate.DAYS_SINCE_FIRST:
                return self._age()
            case Aggregate.DAYS_BETWEEN:
                ends = self.figure("max", _HAPPENED), self.figure("min", _HAPPENED)
                return self._ratio(
                    sql("({} - {}) / {}", *ends, DAY_MICROS), sql("{} - 1", self.count())
                )
        # Of several last events at one time, none comes first.
        is_number = feature.aggregate == Aggregate.LAST_NUMBER
        last_value = sql("max({})", self._number(feature) if is_number else self._value(feature))
        return Sql(f"l{_place(self.last_values, last_value)}")

    def figure(self, function: str, value: Sql | Name, span: int | None = None) -> Sql:
        total = _place(self.running, (function, value))
        return Sql(f"s{_place(self.figures, (function, total, (span or 0) * 1e6))}")

    def count(self, span: int | None = None, counted: Sql | Name = _ONE) -> Sql:
        return self._writer.sql("coalesce({}, 0)", self.figure("count", counted, span))

    def _age(self) -> Sql:
        """The days since the first event."""
        return self._writer.sql("((as_of - {}) / {})", self.figure("min", _HAPPENED), DAY_MICROS)

    def _sum(self, feature: RelatedFeature) -> Sql:
        total = self.figure("sum", self._units(feature), feature.span)
        return self._writer.sql("(coalesce({}, 0) / {})", total, 10.0**feature.decimals)

    def _mean(self, feature: RelatedFeature, span: int | None) -> Sql:
        sql, units = self._writer.sql, self._units(feature)
        given = self.count(span, self._number(feature))
        mean = self._ratio(self.figure("sum", units, span), given)
        return sql("({} / {})", mean, 10.0**feature.decimals)

    def _ratio(self, above: Sql, below: Sql) -> Sql:
        return self._writer.sql("({} / nullif({}, 0))", above, below)

    def _if_chosen(self, feature: RelatedFeature, value: Sql | Name) -> Sql | Name:
        if feature.value is None:
            return value
        pattern = "CASE WHEN coalesce({}, '') = {} THEN {} END"
        return self._writer.sql(pattern, self._value(feature), feature.value, value)

    def _units(self, feature: RelatedFeature) -> Sql:
        """A number as a whole number of its last decimal."""
        scale = 10.0**feature.decimals
        return self._writer.sql(
            "CASE WHEN abs({0}) < {1} THEN floor({0} * {2} + {3}) ELSE sign({0}) * {4} END",
            *(self._number(feature), LARGEST_UNITS / scale, scale, 0.5, LARGEST_UNITS),
        )

    def _number(self, feature: RelatedFeature) -> Sql:
        column = self._events.require(feature.column or "", "--with")
        return Sql(f"v{_place(self.inputs, read_column(self._writer, column, Kind.NUMBER))}")

    def _value(self, feature: RelatedFeature) -> Sql:
        value = event_value(self._writer, self._events, feature.column or "")
        return Sql(f"v{_place(self.inputs, value)}")


def _place(places: dict[T, int], item: T) -> int:
    return places.setdefault(item, len(places))
