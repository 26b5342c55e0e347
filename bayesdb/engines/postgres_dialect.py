"""PostgreSQL's SQL."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import ClassVar

from bayesdb.engines.dialect import HAS_OFFSET, Capabilities, Dialect, with_escapes
from bayesdb.engines.sql import Name, Sql

_NUMBER = (
    r"'^\s*[-+]?([0-9]{{1,99}}(\.[0-9]{{0,99}})?|\.[0-9]{{1,99}})([eE][-+]?1?[0-9]{{1,2}})?\s*$'"
)
_DATE = r"'^\s*[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]'"


class PostgresDialect(Dialect):
    macros: ClassVar[Mapping[str, str]] = {
        **Dialect.macros,
        "type_name": "CAST(pg_typeof({0}) AS TEXT)",
        "trim_scale": "trim_scale({0})",
        "digest": "md5(convert_to({0}, 'UTF8'))",
        # Text is compared by code point and folded by Unicode, whatever the database's locale.
        "as_text": '(CAST({0} AS TEXT) COLLATE "C")',
        "lower": '(lower({0} COLLATE "und-x-icu") COLLATE "C")',
        "trim": "btrim({0}, {1})",
        "has_match": "({0} ~ {1})",
        "first_group": "substring({0} FROM {1})",
        "text_type": "TEXT",
        "try_cast": "CAST({0} AS {1})",  # here a value that does not fit is an error
        "try_double": f"CASE WHEN {{0}} ~ {_NUMBER} THEN CAST({{0}} AS DOUBLE PRECISION) END",
        "try_timestamp": (
            f"CASE WHEN {{0}} !~ {_DATE} THEN NULL WHEN {{0}} ~ {HAS_OFFSET} "
            "THEN CAST({0} AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST({0} AS TIMESTAMP) END"
        ),
        # Underflow is an error here.
        "odds": "CASE WHEN {0} - {1} > -700 THEN exp({0} - {1}) ELSE 0 END",
        "row_hash": "hashtextextended(CAST(ROW({0}) AS TEXT), 0)",
        # Unquoted, 0 would be cast, and a query under an offset that is no constant runs serially.
        "stage": "OFFSET '0'",
        "find_all": "ARRAY(SELECT found[1] FROM regexp_matches({0}, {1}, 'g') AS found)",
        "series": "ARRAY(SELECT generate_series({0}, {1}))",
        "array_distinct": "ARRAY(SELECT DISTINCT unnest({0}))",
        "array_without": "ARRAY(SELECT word FROM unnest({0}) AS word WHERE word NOT IN ({1}))",
        "array_map": "ARRAY(SELECT {2} FROM generate_series(1, cardinality({0}) - {1}) AS i)",
    }
    name_bytes = 63
    # One scan for GROUPING SETS is never parallel, but each of a UNION ALL can get a process.
    capabilities = Capabilities(grouping_scans=3, numbers_serially=True)

    def escaped(self, text: str) -> str:
        return "E" + with_escapes(self.string(text).replace("\\", "\\\\"))

    def bin(self, number: Name, cuts: Sequence[float], first: int = 0) -> Sql:
        return self.format("width_bucket({}, CAST(ARRAY[{}] AS FLOAT8[]))", number, list(cuts))

    def characters(self, *categories: str) -> str:
        return _ranges(categories)


@cache
def _ranges(categories: tuple[str, ...]) -> str:
    """Regular expressions here know no Unicode categories, so they get the ranges spelt out."""
    runs = groupby(range(1, 0x20000), lambda c: unicodedata.category(chr(c)).startswith(categories))
    ranges = [list(run) for wanted, run in runs if wanted]
    return "".join(rf"\U{run[0]:08x}-\U{run[-1]:08x}" for run in ranges)
