"""Comparing the keys and times of rows with those of a related table."""

from collections.abc import Mapping, Sequence

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.feature import Matching
from bayesdb.features.times import date_text
from bayesdb.features.values import value_key
from bayesdb.files.rules import ParseRule
from bayesdb.model.related import Key, KeyType

DAY_MICROS = 86_400e6
"""Times are microseconds since 1970 in UTC."""

_WHOLE = r"^\s*(-?[0-9]{1,37})(?:\.0*)?\s*$"
_ANY_DECIMAL = "numeric"  # PostgreSQL's, whose family does not tell whether it has a fraction


def key_type(ours: Column, theirs: Column) -> KeyType | None:
    """None if the two hold different kinds of value. A time matches the date of its day."""
    families = {ours.family, theirs.family}
    if all(family.numeric for family in families):
        return KeyType.WHOLE if Family.INTEGER in families else KeyType.NUMBER
    if all(family.temporal for family in families):
        return KeyType.DAY if theirs.family == Family.DATE else KeyType.TIME
    return None if any(f.numeric or f.temporal for f in families) else KeyType.TEXT


def exact_key_type(engine: Engine, related: Source, theirs: Column, kind: KeyType) -> KeyType:
    """Decimals without a fraction are whole numbers. As doubles, long ones would merge."""
    if kind != KeyType.NUMBER or theirs.type != _ANY_DECIMAL:
        return kind
    query = "SELECT 1 FROM {0} WHERE source.{1} <> floor(source.{1}) LIMIT 1"
    return kind if engine.value(engine.sql(query, related, theirs)) else KeyType.WHOLE


def our_keys(writer: Writer, rows: Source, keys: Sequence[Key]) -> list[Sql]:
    return [read_key(writer, rows.require(k.ours, "--with"), k, k.rule) for k in keys]


def their_keys(writer: Writer, related: Source, keys: Sequence[Key]) -> list[Sql]:
    return [read_key(writer, related.require(k.theirs, "--with"), k) for k in keys]


def read_key(writer: Writer, column: Column, key: Key, rule: ParseRule | None = None) -> Sql:
    """A column of `source` in the form in which equal keys are equal. A blank one is NULL."""
    if key.type.is_temporal:
        time = read_time(writer, column, rule)
        return (
            writer.sql("(floor({0} / {1}) * {1})", time, DAY_MICROS)
            if key.type == KeyType.DAY
            else time
        )
    if key.type == KeyType.NUMBER:
        return read_column(writer, column, Kind.NUMBER, rule)
    text = read_column(writer, column, Kind.TEXT)
    if key.type == KeyType.TEXT:
        # Versions 1.1 and 1.10 are two keys, and so are the codes 007 and 7.
        spelt = value_key(writer, text, Matching(key.keep_case, keep_zeros=True))
        return writer.sql("nullif({}, '')", spelt)
    if column.family == Family.INTEGER or column.type == _ANY_DECIMAL:
        return writer.sql("source.{}", column)
    if column.family == Family.FLOAT:
        pattern = "CASE WHEN abs({0}) < 9e18 AND {0} = floor({0}) THEN CAST({0} AS BIGINT) END"
        return writer.sql(pattern, writer.sql("source.{}", column))
    digits = writer.macro("first_group", text, _WHOLE)
    return writer.sql("CAST(nullif({}, '') AS DECIMAL(38, 0))", digits)


def read_time(writer: Writer, column: Column, rule: ParseRule | None = None) -> Sql:
    return writer.macro("microseconds", read_column(writer, column, Kind.DATE, rule))


def time_text(time: float) -> str:
    return date_text(time / DAY_MICROS)


def key_names(keys: Sequence[object]) -> list[Name]:
    """Those under which `keyed` gives the keys."""
    return [Name(f"k{i}") for i in range(len(keys))]


def keyed(
    writer: Writer, source: Source, keys: Sequence[Sql], values: Mapping[str, Sql] | None = None
) -> Sql:
    return writer.subquery("related/keyed", source=source, keys=keys, values=values or {})
