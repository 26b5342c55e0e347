"""How values and the expressions that differ between engines are spelt."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from bayesdb.engines.sql import (
    QUOTED_TABLES,
    Column,
    Family,
    Name,
    Row,
    Source,
    Sql,
    TableName,
    compose,
)
from bayesdb.errors import DataError, quoted

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""The characters that steer a terminal, or the direction in which it writes."""

HAS_OFFSET = "':[0-9.]+( ?[AaPp][Mm])? *[-+][0-9]|:[0-9.]+ [A-Za-z]+/[A-Za-z]'"
"""A pattern for a time with a zone, which a cast to TIMESTAMP would ignore. Z needs no shift."""

_SUMMANDS = 4  # in a pair of brackets


@dataclass(frozen=True)
class Capabilities:
    """What an engine can do, and runs well. Other packages ask this, never which engine it is."""

    batch_rows: int | None = 1_000_000
    """How many rows' keys to add up at once. More would spill to disk on one machine."""
    writes_in_batches: bool = False
    """Whether results are written that many rows at a time, since a join that spills is slow."""
    joins_per_stage: int | None = None
    """If set, look-ups are added up this many at a time, behind a fence."""
    grouping_scans: int = 1
    """Over how many scans of one statement to spread GROUPING SETS."""
    short_rows: int = 0
    """Up to so many rows, one list of many columns' cells beats a join or a grouping for each."""
    numbers_serially: bool = False
    """Whether the macro `position` keeps an otherwise quick scan to one core."""
    alters_types: bool = True
    """Whether a column's type can be changed in place."""


class Dialect:
    """The commonest SQL. An engine's subclass lists only what it spells otherwise."""

    # Each macro is a function in templates, and in Python through `Dialect.macro`.
    macros: ClassVar[Mapping[str, str]] = {
        "as_text": "CAST({0} AS VARCHAR)",
        "as_double": "CAST({0} AS DOUBLE PRECISION)",
        "double_type": "DOUBLE PRECISION",
        "text_type": "VARCHAR",
        "finite": "CASE WHEN abs({0}) < CAST('Infinity' AS DOUBLE PRECISION) THEN {0} END",
        # A number to sum, which must not end the statement by overflowing if it is beyond {1}.
        "bounded": "CASE WHEN abs({0}) <= {1} THEN {0} END",
        "try_cast": "TRY_CAST({0} AS {1})",
        "try_double": "TRY_CAST({0} AS DOUBLE)",
        "try_timestamp": "TRY_CAST({0} AS TIMESTAMP)",
        # The text {1} of a value {0} of unknown type. That of an instant must give its offset.
        "time_text": "{1}",
        "in_utc": "({0} AT TIME ZONE 'UTC')",
        "finite_time": "CASE WHEN isfinite({0}) THEN {0} END",
        "zoned_type": "TIMESTAMPTZ",
        # The text of a time with an offset, as that of the time in UTC without one.
        "utc_text": "CAST(CAST({0} AS TIMESTAMPTZ) AT TIME ZONE 'UTC' AS VARCHAR)",
        # Text that is compared by code point, whatever its column's collation.
        "uncollated": "{0}",
        # A number without the trailing zeros that it was entered with.
        "trim_scale": "{0}",
        "digest": "md5({0})",
        "type_name": "typeof({0})",
        "month": "CAST(extract(MONTH FROM {0}) AS INTEGER)",
        "weekday": "CAST(extract(ISODOW FROM {0}) AS INTEGER)",
        "hour": "CAST(extract(HOUR FROM {0}) AS INTEGER)",
        # Since 1970, of a date or timestamp; and in a duration or since midnight. Both are doubles.
        "microseconds": "round(date_part('epoch', {0}) * 1000000)",
        "seconds": "date_part('epoch', {0})",
        # A duration's text in lower case, in the form -3 days -04:05:06.
        "interval_text": "{0}",
        "odds": "exp({0} - {1})",
        # Ends a query whose columns the next one uses more than once.
        "stage": "",
        # After SELECT, keeps the query from being compiled as one with the next.
        "fence": "",
        "row_hash": "hash({0})",
        "row_digest": "md5(CAST(ROW({0}) AS VARCHAR))",
        "text_bytes": "coalesce(octet_length({0}), 0)",
        "position": "row_number() OVER ()",
        # A position as a number below 2^31.
        "place": "({0} % 2147483647)",
        # 2 to the power of a number under 63.
        "bit": "(CAST(1 AS BIGINT) << CAST({0} AS INTEGER))",
        "lower": "lower({0})",
        "trim": "trim({0}, {1})",
        "compose": "normalize({0}, NFC)",
        "has_match": "regexp_like({0}, {1})",
        "replace_all": "regexp_replace({0}, {1}, {2}, 'g')",
        "keep_group": "regexp_replace({0}, {1}, '\\1')",
        # Empty or NULL without a match.
        "first_group": "regexp_extract({0}, {1}, 1)",
        "timestamp": "TIMESTAMP {0}",
        "find_all": "regexp_extract_all({0}, {1})",
        # The words {0}, which an engine may find faster in the text {2} if {1} is all ASCII.
        # {3} says whether punctuation marks are words. That way may leave blanks among them.
        "ascii_words_or": "{0}",
        "without_blanks": "{0}",
        "unnest": "unnest({0})",
        "array": "ARRAY[{0}]",
        "series": "generate_series({0}, {1})",
        "array_between": "(ARRAY[{1}] || {0} || ARRAY[{2}])",
        "array_concat": "({0} || {1})",
        "array_distinct": "array_distinct({0})",
        "array_without": "list_filter({0}, lambda word: word NOT IN ({1}))",
        # The expression {2} for each position i of the array {0} but its last {1}.
        "array_map": "list_transform(range(1, len({0}) + 1 - {1}), lambda i: {2})",
        "element": "{0}[{1}]",
    }

    name_bytes: ClassVar[int] = 255
    """The longest name that bayesdb gives a column."""
    capabilities = Capabilities()
    escapes = False
    """Whether strings spell their control characters out, for SQL that people will see."""

    def characters(self, *categories: str) -> str:
        """Those of some Unicode categories, for use inside [] of a regular expression."""
        return "".join(rf"\p{{{category}}}" for category in categories)

    def cast(self, macro: str, value: Sql, type_name: str) -> Sql:
        """The macro `as_text` or `as_double`, for a value of a known type."""
        return self.macro(macro, value)

    def has_zone(self, type_name: str) -> bool:
        """Whether a type holds instants, which the engine shows in the session's time zone."""
        return " with time" in type_name.lower()

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def qualifier(self, parent: str) -> str:
        return self.identifier(parent)

    def string(self, text: str) -> str:
        if "\0" in text:
            raise DataError(f"{quoted(text)} holds a NUL character. Remove it from the data.")
        return "'" + text.replace("'", "''") + "'"

    def escaped(self, text: str) -> str:
        """A string without raw control characters."""
        return with_escapes(self.string(text))

    def lower(self, text: str) -> str:
        """What the macro `lower` gives."""
        return text.lower()

    def double(self, number: float) -> str:
        """Never a bare 0.1, which engines read as a decimal."""
        text = repr(number) if math.isfinite(number) else repr(number).replace("inf", "Infinity")
        return self.macros["as_double"].format(f"'{text}'")

    def quote(self, value: object) -> str:
        """Any value as SQL. A list or tuple becomes its items, separated by commas."""
        if isinstance(value, Sql):  # the commonest values, for which `match` is slow
            if value.tables:
                QUOTED_TABLES.get([]).extend(value.tables)
            return value.text
        if isinstance(value, Name):
            if isinstance(value, TableName):
                QUOTED_TABLES.get([]).append(value)
            name = self.identifier(value.text)
            return f"{self.qualifier(value.parent)}.{name}" if value.parent else name
        match value:
            case Source(relation, joined=joined):
                join = f"\n{self.quote(joined)}" if joined else ""
                return f"{self.quote(relation)} AS source{join}"
            case Column(name):
                return self.identifier(name)
            case None:
                return "NULL"
            case bool():
                return "TRUE" if value else "FALSE"
            case int():
                return str(value)
            case float():
                return self.double(float(value))
            case str():
                spell = self.escaped if self.escapes and CONTROLS.search(value) else self.string
                return spell(value)
            case datetime():
                return self.macro("timestamp", value.isoformat(" ")).text
            case list() | tuple():
                return ", ".join(map(self.quote, value))
        raise TypeError(f"cannot write {value!r} as SQL")

    def format(self, pattern: str, *values: object) -> Sql:
        """A short expression, with each `{}` of the pattern replaced by a quoted value."""
        return compose(lambda: pattern.format(*map(self.quote, values)))

    def macro(self, name: str, *values: object) -> Sql:
        return self.format(self.macros[name], *values)

    def total(self, values: Iterable[object]) -> Sql:
        """A sum, bracketed in groups: a flat one is deep, and planning takes time in the depth."""
        parts = list(values)
        if len(parts) > _SUMMANDS:
            groups = (self.total(parts[i : i + _SUMMANDS]) for i in range(0, len(parts), _SUMMANDS))
            return self.total(self.format("({})", group) for group in groups)
        return self.join(" + ", parts)

    def join(self, separator: str, values: Iterable[object]) -> Sql:
        return compose(lambda: separator.join(map(self.quote, values)))

    def type_of(self, family: Family) -> str:
        """A type that holds a family's values."""
        text, double = self.macros["text_type"], self.macros["double_type"]
        named = {
            Family.TEXT: text,
            Family.OTHER: text,
            Family.FLOAT: double,
            Family.INTEGER: "BIGINT",
        }
        return named.get(family, family.upper())

    def literal_rows(self, names: Sequence[str], rows: Sequence[Row]) -> Sql:
        values = Sql(",\n    ".join(f"({self.quote(row)})" for row in rows))
        return self.format("(SELECT * FROM (VALUES {}) AS given({}))", values, [*map(Name, names)])

    def stacked(self, cells: Sequence[object]) -> Sql | None:
        """A join that gives each cell as a row, stacked(place, cell), if that counts fastest."""
        return None

    def bin(self, number: Name, cuts: Sequence[float], first: int = 0) -> Sql:
        """How many of the cuts a number has reached, by halving."""
        if not cuts:
            return Sql(str(first))
        half = len(cuts) // 2
        below = self.bin(number, cuts[:half], first)
        above = self.bin(number, cuts[half + 1 :], first + half + 1)
        return self.format(
            "CASE WHEN {} < {} THEN {} ELSE {} END", number, cuts[half], below, above
        )

    def inner_products(
        self, columns: Sequence[Name], factors: Sequence[Sequence[float]]
    ) -> tuple[dict[Name, Sql], list[Sql]]:
        """Values to compute first, and the columns' weighted sum under each list of factors."""
        return {}, [
            self.total(self.format("{} * {}", *pair) for pair in zip(columns, row, strict=True))
            for row in factors
        ]


def with_escapes(text: str) -> str:
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
