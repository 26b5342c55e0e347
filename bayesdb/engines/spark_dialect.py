"""Spark SQL."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import ClassVar

from bayesdb.engines.dialect import Capabilities, Dialect, with_escapes
from bayesdb.engines.sql import Sql, TableName

_NUMBER = r"r'^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$'"
_UNWRITABLE = re.compile(r"('|\0|\$(?=\{))")

_MINUTES = r"[T ]\\d+:\\d+"
_ZONE = r"\\s*[-+A-Za-z]"
# Spark's own conversions pass through the session's zone, in which an hour of each year repeats.
_IN_UTC = "(TIMESTAMP_NTZ '1970-01-01' + unix_micros({0}) * INTERVAL '0.000001' SECOND)"
# Spark reads a zone only after seconds.
_INSTANT = f"TRY_CAST(regexp_replace({{0}}, '({_MINUTES})(?={_ZONE})', '$1:00') AS TIMESTAMP_LTZ)"
# The same for ISO 8601, in a way that DuckDB understands too.
_ISO_INSTANT = (
    "TRY_CAST(if(substr({0}, 17, 1) = ':', {0}, substr({0}, 1, 16) || ':00' || substr({0}, 17)) "
    "AS TIMESTAMP_LTZ)"
)

NOTHING = "${bayesdb_nothing}"
"""A variable that is not set, which Spark takes out of a statement before it parses it."""

DUCKDB_DEFINITIONS = """
    CREATE MACRO btrim(text, characters) AS trim(text, characters);
    CREATE MACRO regexp_like(text, pattern) AS regexp_matches(text, pattern);
    CREATE MACRO reflect(class, method, text, compatible) AS nfc_normalize(text);
    CREATE MACRO unix_micros(instant) AS CAST(epoch_us(instant) AS DOUBLE);
    CREATE TYPE TIMESTAMP_LTZ AS TIMESTAMPTZ;
    CREATE TYPE TIMESTAMP_NTZ AS TIMESTAMP;
    CREATE TYPE r AS VARCHAR;
"""
"""With these, DuckDB runs as they are the statements that work on counts. It takes `names`, and
reads Spark's raw string r'text' as a literal of the type r."""

_ONLY_ON_SPARK = ("in_utc", "microseconds", "replace_all", "seconds", "try_timestamp")
"""The macros that DuckDB would read otherwise. They count as reading a table of the cluster."""


class SparkDialect(Dialect):
    macros: ClassVar[Mapping[str, str]] = {
        **Dialect.macros,
        "as_text": "CAST({0} AS STRING)",
        "as_double": "CAST({0} AS DOUBLE)",
        "double_type": "DOUBLE",
        "text_type": "STRING",
        "finite": "CASE WHEN abs({0}) < CAST('Infinity' AS DOUBLE) THEN {0} END",
        # A plain cast would read 1d as 1.
        "try_double": f"CASE WHEN regexp_like({{0}}, {_NUMBER}) THEN TRY_CAST({{0}} AS DOUBLE) END",
        # A cast would write an instant in the session's zone, and not say so. JSON takes any type.
        "time_text": (
            "CASE WHEN typeof({0}) = 'timestamp' THEN substr(to_json(array({0}), map('timeZone', "
            "'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSX')), 3, 27) ELSE {1} END"
        ),
        "try_timestamp": (
            f"CASE WHEN regexp_like({{0}}, '{_MINUTES}[:.0-9]*{_ZONE}') "
            f"THEN {_IN_UTC.format(_INSTANT)} "
            "WHEN length({0}) >= 10 THEN TRY_CAST({0} AS TIMESTAMP_NTZ) END"
        ),
        "in_utc": _IN_UTC,
        "finite_time": "{0}",
        "zoned_type": "TIMESTAMP",
        "utc_text": f"CAST({_IN_UTC.format(_ISO_INSTANT)} AS STRING)",
        "timestamp": "CAST({0} AS TIMESTAMP_NTZ)",
        "weekday": "(weekday({0}) + 1)",
        # An interval is cast to a number of its last field.
        "microseconds": (
            "CAST(CAST(CAST({0} AS TIMESTAMP_NTZ) - TIMESTAMP_NTZ '1970-01-01' AS DECIMAL(20, 6)) "
            "* 1000000 AS DOUBLE)"
        ),
        "seconds": "CAST(CAST(CAST({0} AS INTERVAL DAY TO SECOND) AS DECIMAL(20, 6)) AS DOUBLE)",
        "interval_text": (
            "regexp_replace({0}, '^interval .(-?)([0-9]+) ([0-9:.]+). day to second$', "
            "'$1$2 days $1$3')"
        ),
        # xxhash64 skips a NULL, which would make (a, NULL) equal to (NULL, a).
        "row_hash": "xxhash64(CAST(struct({0}) AS STRING))",
        "row_digest": "md5(to_json(struct({0})))",
        # Numbering rows without gaps would send them all to one executor.
        "position": "(monotonically_increasing_id() + 1)",
        "bit": "shiftleft(CAST(1 AS BIGINT), CAST({0} AS INT))",
        "place": "pmod(xxhash64({0}), 2147483647)",
        "trim": "btrim({0}, {1})",
        # Spark SQL cannot compose accents, but the ICU library that comes with it can.
        "compose": (
            "CASE WHEN regexp_like({0}, '[^ -~]') "
            "THEN reflect('com.ibm.icu.text.Normalizer', 'compose', {0}, FALSE) ELSE {0} END"
        ),
        # Java writes a group as $1.
        "replace_all": r"regexp_replace({0}, {1}, replace({2}, '\\', '$'))",
        "keep_group": "coalesce(nullif(regexp_extract({0}, {1}, 1), ''), {0})",
        "find_all": "regexp_extract_all({0}, {1}, 0)",
        "fence": "/*+ COALESCE(1000000000) */",  # more partitions than any table has
        "unnest": "explode({0})",
        "array": "array({0})",
        "series": "sequence({0}, {1})",
        "array_between": "concat(array({1}), {0}, array({2}))",
        "array_concat": "concat({0}, {1})",
        "array_without": "filter({0}, word -> word NOT IN ({1}))",
        "array_map": (
            "transform(array_repeat(0, size({0}) - {1}), (unused, j) -> "
            "transform(array(j + 1), i -> {2})[0])"
        ),
        "element": "element_at({0}, {1})",
    }
    # Java never compiles a method of over 8,000 bytes to machine code, hence few joins at a time.
    capabilities = Capabilities(batch_rows=None, joins_per_stage=6, alters_types=False)

    def stacked(self, cells: Sequence[object]) -> Sql:
        return self.format("LATERAL VIEW posexplode(array({})) stacked AS place, cell", cells)

    def macro(self, name: str, *values: object) -> Sql:
        sql = super().macro(name, *values)
        return Sql(sql.text, sql.tables | {TableName("")}) if name in _ONLY_ON_SPARK else sql

    def has_zone(self, type_name: str) -> bool:
        return type_name.startswith("timestamp") and "_ntz" not in type_name

    def identifier(self, name: str) -> str:
        return "`" + without_variables(name.replace("`", "``")) + "`"

    def qualifier(self, parent: str) -> str:
        """It may be catalog.schema."""
        return ".".join(map(self.identifier, parent.split(".")))

    def string(self, text: str) -> str:
        """Without escapes, which Spark and DuckDB would read differently."""
        if self.escapes:
            return self.escaped(text)
        parts = [
            f"chr({ord(piece)})" if i % 2 else f"r'{piece}'" if "\\" in piece else f"'{piece}'"
            for i, piece in enumerate(_UNWRITABLE.split(text))
        ]
        return f"concat({', '.join(parts)})" if parts[1:] else parts[0]

    def escaped(self, text: str) -> str:
        spelt = text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{")
        return f"'{with_escapes(spelt)}'"

    def quote(self, value: object) -> str:
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        return super().quote(value)


def without_variables(text: str) -> str:
    """Text in which Spark finds no ${x} to replace, as it would even inside quotes."""
    return text.replace(NOTHING, "").replace("${", "$" + NOTHING + "{")
