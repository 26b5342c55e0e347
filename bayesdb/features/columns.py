"""The kinds of column, and the SQL that reads each."""

import re
from enum import StrEnum

from bayesdb.engines.sql import Column, Family, Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.parsing import SPACES, parse_date, parse_number
from bayesdb.features.times import read_clock, read_duration
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.rules import ParseRule


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    TIME = "time of day"
    DURATION = "duration"
    TAGS = "tags"

    @property
    def is_measured(self) -> bool:
        """Whether its values lie on a scale."""
        return self in (Kind.NUMBER, Kind.DATE, Kind.TIME, Kind.DURATION)


_BOUND = (
    r"^ *(?:[<>≤≥]|(?:under|over|below|above|up to|less than|more than) )"
    r"|[0-9] ?(?:\+|(?:or|and) [a-z]+) *$"
)
WORD = f"^[^0-9]*$|{_BOUND}"
"""Finds, in lower case, what people may write in place of a number: unknown, <5. 12o is a typo."""

NO_ANSWER = (
    r"^ *(?:un(?:k|sure|avail|spec|det|def)|refus|declin|missing|pending|withheld|redact|suppress"
    r"|skip|never|blank|trace|prefer |rather |no[t_ ]|do ?n|can.?t|tb[acd] *$|bdl *$"
    rf"|[ndk][./]?[kdra][.]? *$|[-*?x._ ]+$)|{_BOUND}"
)
"""Finds those that say so plainly. Any other, where training had none, is in the wrong column."""


def read_column(engine: Writer, column: Column, kind: Kind, rule: ParseRule | None = None) -> Sql:
    """A column of `source` as a double, a timestamp or text. A category stays cheap to group by.

    Text is parsed by the `rule`. Without one, only what a cast reads is a number or a date.
    """
    is_time = Kind.DATE in (kind, rule and rule.type)
    value = _cast(engine, column, kind, is_time)
    if rule is None:
        return value
    is_text = column.family == Family.TEXT
    if not (is_text or rule.missing):
        return value
    text = _cast(engine, column, Kind.TEXT, is_time)
    # Exported SQL may not know a column's type, and stays short if training needed only a cast.
    if is_text and kind != Kind.TEXT and (column.type or not rule.is_plain):
        parsed = _parsed(engine, text, kind, rule)
        if parsed and not column.type and rule.decimal == ",":  # the number 1.234 is no thousand
            type_name = engine.macro("type_name", Name(column.name, "source"))
            holds_text = engine.macro("has_match", type_name, "(?i)char|text|string")
            parsed = engine.sql("CASE WHEN {} THEN {} ELSE {} END", holds_text, parsed, value)
        value = parsed or value
    if markers := [marker for marker in rule.missing if is_text or marker != "?"]:
        markers += [f"{marker}.0" for marker in markers if marker.lstrip("-").isdecimal()]
        value = engine.sql("CASE WHEN {} NOT IN ({}) THEN {} END", text, markers, value)
    return value


def _parsed(engine: Writer, text: Sql, kind: Kind, rule: ParseRule) -> Sql | None:
    """None for a category that training had as text. One of numbers has them as text again."""
    if kind == Kind.DATE:
        return parse_date(engine, text, rule.date_order)
    if kind == Kind.NUMBER:
        return engine.macro("finite", parse_number(engine, text, rule.decimal))
    if kind != Kind.CATEGORY or rule.type not in (Kind.NUMBER, Kind.DATE):
        return None
    value = _parsed(engine, text, Kind(rule.type), rule)
    is_marker = is_missing_marker(engine, text)
    return engine.render("features/typed_category", text=text, value=value, is_marker=is_marker)


def _cast(engine: Writer, column: Column, kind: Kind, is_time: bool) -> Sql:
    value = engine.sql("source.{}", Name(column.name))
    if kind == Kind.NUMBER and column.family.numeric:
        number = engine.dialect.cast("as_double", value, column.type)
        return number if column.family == Family.INTEGER else engine.macro("finite", number)
    if column.family.temporal:
        value = engine.macro("finite_time", value)
    text = engine.macro("uncollated", engine.dialect.cast("as_text", value, column.type))
    if is_time and not column.type:
        text = engine.macro("time_text", value, text)
    if is_zoned(engine, column):  # else its text would follow the connection's zone
        value = engine.macro("in_utc", value)
        text = engine.sql("({} || '+00')", engine.macro("as_text", value))
    match kind, column.family:
        case Kind.NUMBER, _:
            return engine.macro("finite", engine.macro("try_double", text))
        case Kind.DATE, Family.DATE | Family.TIMESTAMP:
            return value
        case Kind.DATE, _:
            return engine.macro("try_timestamp", text)
        case Kind.TIME, _:
            return read_clock(engine, column, value, text)
        case Kind.DURATION, _:
            return read_duration(engine, column, value, text)
        case Kind.CATEGORY, Family.FLOAT:  # equal numbers can differ as text: -0.0, 1.50
            if column.type == "numeric":  # without a scale of its own, each value has one
                value = engine.macro("trim_scale", value)
            return engine.macro("as_text", engine.sql("{} + 0", engine.macro("finite", value)))
        case Kind.CATEGORY, _ if keeps_type(engine, column):
            return value
    return text


def is_zoned(engine: Writer, column: Column) -> bool:
    return column.family.temporal and engine.dialect.has_zone(column.type)


def keeps_type(engine: Writer, column: Column) -> bool:
    """Whether a column is read as a category in its own type, rather than as text."""
    as_text = column.family in (Family.TEXT, Family.FLOAT, Family.OTHER)
    return not (as_text or is_zoned(engine, column))


def is_missing_marker(engine: Writer, text: Sql, *more: str) -> Sql:
    """Whether text that is no number or date stands for a missing one."""
    markers = "|".join(re.escape(marker) for marker in (*MISSING_MARKERS, *more) if marker)
    return engine.macro("has_match", text, f"(?i)^[{SPACES}]*(?:{markers})?[{SPACES}]*$")


def says(engine: Writer, text: Sql, pattern: str) -> Sql:
    return engine.macro("has_match", engine.sql("lower({})", text), pattern)
