"""Which columns of a related table hold times, and whether they could tell of the future."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.parsing import rule_of
from bayesdb.files.rules import ParseRule
from bayesdb.model.related import RelatedTable
from bayesdb.related.keys import DAY_MICROS, key_names, keyed, our_keys, read_time, their_keys

_FIRST_ROWS = 1_000  # show whether a column of text holds dates
_FEW = 0.001  # of a column's dates: so many may be wrong, rather than tell of the future
_DATE_TEXT = r"^ *([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4})"
_TIME_NAME = re.compile(r"(?i)(.*[\W_])?(at|ts|time|timestamp|epoch|date|day|week|month)")


def date_columns(engine: Engine, source: Source) -> list[Column]:
    """Those of dates or timestamps, also if they are written as text."""
    if not (texts := [column for column in source.columns if column.family == Family.TEXT]):
        return [column for column in source.columns if column.family.temporal]
    tests = [
        engine.sql(
            "count(CASE WHEN {} THEN 1 END) > count({}) / 2",
            engine.macro("has_match", text := read_column(engine, column, Kind.TEXT), _DATE_TEXT),
            text,
        )
        for column in texts
    ]
    query = "SELECT {} FROM (SELECT * FROM {} LIMIT {}) AS source"
    [found] = engine.rows(engine.sql(query, tests, source, _FIRST_ROWS))
    dated = {column for column, is_date in zip(texts, found, strict=True) if is_date}
    return [column for column in source.columns if column.family.temporal or column in dated]


def may_be_time(column: Column) -> bool:
    """Whether a column is named like a time that is kept as a number."""
    return column.family.numeric and bool(_TIME_NAME.fullmatch(column.name))


def holds_days(engine: Engine, source: Source, column: Column) -> bool:
    """Whether it has only dates, even if as timestamps at midnight."""
    if column.family == Family.DATE:
        return True
    query = "SELECT 1 FROM {0} WHERE {1} <> floor({1} / {2}) * {2} LIMIT 1"
    return not engine.value(engine.sql(query, source, read_time(engine, column), DAY_MICROS))


def later_dates(
    engine: Engine, rows: Source, table: RelatedTable, related: Source, time: Column | None
) -> list[Column]:
    """The dates of a look-up table that had not yet come at some rows' time, as cancelled_at."""
    if not (table.is_look_up and time):
        return []
    keys = {key.theirs for key in table.keys}
    if not (
        dates := [column for column in date_columns(engine, related) if column.name not in keys]
    ):
        return []
    values = {f"d{j}": _written_time(engine, related, column) for j, column in enumerate(dates)}
    as_of = {"as_of": _written_time(engine, rows, time)}
    query = engine.render(
        "related/later_dates",
        rows=keyed(engine, rows, our_keys(engine, rows, table.keys), as_of),
        related=keyed(engine, related, their_keys(engine, related, table.keys), values),
        keys=key_names(table.keys),
        dates=range(len(dates)),
    )
    [counts] = engine.rows(query)
    found = zip(dates, counts[::2], counts[1::2], strict=True)
    return [column for column, given, later in found if later > _FEW * given]


def _written_time(engine: Engine, source: Source, column: Column) -> Sql:
    """Text is read in every form that training would take for a date, such as 31/12/2024."""
    rule = replace(rule_of(source, column), is_plain=False)
    return read_time(engine, column, rule if column.family == Family.TEXT else None)


def undated_events(engine: Engine, events: Source, time: Column) -> Iterator[str]:
    """A sentence on the events whose time is empty, if any is. Refuses one that is no time."""
    size, value = without_time(engine, events, time)
    if value and any(map(str.isdigit, value)):
        raise DataError(
            f"{quoted(time.name)} of {quoted(events.title)} holds {quoted(value)}, which is not a "
            "time in the form 2024-05-31 14:30. Correct it, or give the column a type."
        )
    if size:
        yield f"Events of {events.title} without a {time.name} never count ({size:,} such)."


def without_time(
    engine: Engine, source: Source, column: Column, rule: ParseRule | None = None
) -> tuple[int, str | None]:
    """How many rows have no time in a column, and what one has instead: digits, if any has."""
    text, time = read_column(engine, column, Kind.TEXT), read_time(engine, column, rule)
    query = engine.render("related/without_time", source=source, text=text, time=time)
    [(size, value)] = engine.rows(query)
    return size, value
