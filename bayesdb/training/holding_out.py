"""Which rows must be held out together: those of one period, or of one group."""

from collections.abc import Iterator
from dataclasses import dataclass

from bayesdb.engines.sql import Column, Family, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.features.checks import check_values
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.feature import Feature
from bayesdb.features.parsing import SPACES, rule_of
from bayesdb.training.options import TrainingOptions
from bayesdb.training.profiling import parse_rule, samples
from bayesdb.training.rows import LabelledRows

_YEAR_AND_PART = r"^ *[12][0-9]{3}[-/ .]?[-A-Za-z/ .][0-9]{1,2} *$"
"""Such as 2024-05, 2024Q1 or 2024-W09."""


@dataclass(frozen=True)
class HoldOut:
    time: Feature | None = None
    """A date, a number, or a category such as 2024-Q1."""
    group: str | None = None
    new_share: float = 1.0
    """Of the rows to score, the share whose group training lacks."""

    def __bool__(self) -> bool:
        return bool(self.time or self.group)

    def keys(self, writer: Writer, source: Source) -> dict[str, Sql]:
        """A row's `time` and `group`, if there are any."""
        keys = {"time": time_of(writer, source, self.time)} if self.time else {}
        return keys | ({"group": group_of(writer, source, self.group)} if self.group else {})

    def columns(self, source: Source) -> Iterator[Column]:
        """Those that `keys` reads."""
        names = (self.time and self.time.column, self.group)
        return (source.require(name, "") for name in names if name)


def time_of(writer: Writer, source: Source, time: Feature) -> Sql:
    """A number that puts the rows in order."""
    if time.kind != Kind.CATEGORY:
        return time.read(writer, source)
    text = time.written(writer, source)
    year, part = (
        writer.macro("try_double", writer.macro("first_group", text, pattern))
        for pattern in ("([0-9]{4})", "([0-9]+) *$")
    )
    fits = writer.macro("has_match", text, _YEAR_AND_PART)
    return writer.sql("CASE WHEN {} THEN {} * 100 + {} END", fits, year, part)


def group_of(writer: Writer, source: Source, name: str) -> Sql:
    """A text that the rows of a group share. It is empty for a row that is in none."""
    text = writer.macro("as_text", read_column(writer, source.require(name, ""), Kind.CATEGORY))
    return writer.sql("coalesce({}, '')", writer.macro("lower", writer.macro("trim", text, SPACES)))


def given_hold_out(rows: LabelledRows, options: TrainingOptions) -> HoldOut:
    """What --time and --group name."""
    columns = {
        flag: rows.source.require(name, flag)
        for flag, name in (("--time", options.time), ("--group", options.group))
        if name is not None
    }
    for flag, column in columns.items():
        if column.name == rows.found.label.column:
            raise UsageError(f"{flag} names {quoted(column.name)}, the label. Give another column.")
    time, group = columns.get("--time"), columns.get("--group")
    return HoldOut(
        _read_time(rows, time) if time else None, _check_group(rows, group) if group else None
    )


def _read_time(rows: LabelledRows, column: Column) -> Feature:
    engine, source = rows.engine, rows.relation(with_class=False)
    rule = rule_of(source, column)
    time = Feature(column.name, Kind.NUMBER if column.family.numeric else Kind.DATE, rule=rule)
    if column.family == Family.TEXT:
        rule = parse_rule(rows, column, samples(rows, [column])[column]) or rule
        time = Feature(column.name, Kind.NUMBER if rule.type == "number" else Kind.DATE, rule=rule)
        named = Feature(column.name, Kind.CATEGORY)
        if _count(rows, time_of(engine, source, named)) > rows.size / 2:
            time = named
    try:
        check_values(engine, source, [time])
    except DataError as error:
        cause = str(error).partition(". Correct it")[0]
        raise DataError(f"{cause}. Correct it, or give --time a column of dates.") from error
    if lacking := rows.size - _count(rows, time_of(engine, source, time)):
        raise DataError(
            f"{quoted(column.name)} of {quoted(source.title)} has no time in {lacking:,} of "
            f"{rows.size:,} rows, so --time cannot place them. Fill it in, or leave those rows out."
        )
    return time


def _count(rows: LabelledRows, value: Sql) -> int:
    query = rows.engine.sql("SELECT count({}) FROM {}", value, rows.relation(with_class=False))
    return int(rows.engine.value(query))


def _check_group(rows: LabelledRows, column: Column) -> str:
    engine, source = rows.engine, rows.relation(with_class=False)
    key = group_of(engine, source, column.name)
    if engine.value(engine.sql("SELECT min({0}) = max({0}) FROM {1}", key, source)):
        raise DataError(
            f"{quoted(column.name)} of {quoted(source.title)} is the same in every row, so no "
            "group can be held out. Give --group a column such as a customer's number."
        )
    return column.name
