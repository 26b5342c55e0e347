"""Spark SQL."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from bayesdb.engines.spelling import Spelling
from bayesdb.engines.sql import Sql

_NUMBER = r"'^\\s*[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?\\s*$'"
_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'|`(?:[^`]|``)*`", re.DOTALL)

DUCKDB_MACROS = {
    "btrim(text, characters)": "trim(text, characters)",
    "regexp_like(text, pattern)": "regexp_matches(text, pattern)",
    "reflect(class, method, text, compatible)": "nfc_normalize(text)",
}
"""With these, and `for_duckdb`, DuckDB runs the statements that work on counts."""


class SparkSpelling(Spelling):
    phrases: ClassVar[Mapping[str, str]] = {
        **Spelling.phrases,
        "as_text": "CAST({0} AS STRING)",
        "as_double": "CAST({0} AS DOUBLE)",
        "double_type": "DOUBLE",
        "text_type": "STRING",
        "finite": "CASE WHEN abs({0}) < CAST('Infinity' AS DOUBLE) THEN {0} END",
        # A plain cast would read 1d as 1.
        "try_double": f"CASE WHEN regexp_like({{0}}, {_NUMBER}) THEN TRY_CAST({{0}} AS DOUBLE) END",
        "try_timestamp": "CASE WHEN length({0}) >= 10 THEN TRY_CAST({0} AS TIMESTAMP_NTZ) END",
        "timestamp": "CAST({0} AS TIMESTAMP)",
        "weekday": "(weekday({0}) + 1)",
        # xxhash64 skips a NULL, which would make (a, NULL) equal to (NULL, a).
        "row_hash": "xxhash64(CAST(struct({0}) AS STRING))",
        "row_digest": "md5(to_json(struct({0})))",
        # Numbering rows without gaps would send them all to one executor.
        "position": "(monotonically_increasing_id() + 1)",
        "place": "pmod(xxhash64({0}), 2147483647)",
        "trim": "btrim({0}, {1})",
        # Spark SQL cannot compose accents, but the ICU library that comes with it can.
        "compose": (
            "CASE WHEN regexp_like({0}, '[^ -~]') "
            "THEN reflect('com.ibm.icu.text.Normalizer', 'compose', {0}, FALSE) ELSE {0} END"
        ),
        "replace_all": "regexp_replace({0}, {1}, {2})",
        "keep_group": "coalesce(nullif(regexp_extract({0}, {1}, 1), ''), {0})",
        "find_all": "regexp_extract_all({0}, {1}, 0)",
        "fence": "/*+ COALESCE(1000000000) */",  # more partitions than any table has
        "unnest": "explode({0})",
        "array": "array({0})",
        "array_between": "concat(array({1}), {0}, array({2}))",
        "array_concat": "concat({0}, {1})",
        "array_without": "filter({0}, word -> word NOT IN ({1}))",
        "array_map": (
            "transform(array_repeat(0, size({0}) - {1}), (unused, j) -> "
            "transform(array(j + 1), i -> {2})[0])"
        ),
        "element": "element_at({0}, {1})",
    }
    joins_per_step = 6  # Java never compiles a method of over 8,000 bytes to machine code

    def stacked(self, cells: Sequence[object]) -> Sql:
        return self.format("LATERAL VIEW posexplode(array({})) stacked AS place, cell", cells)

    def identifier(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def string(self, text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def for_duckdb(statement: str) -> str:
    """A statement with its names and strings quoted as DuckDB quotes them."""

    def requoted(match: re.Match[str]) -> str:
        inside = match[0][1:-1]
        if match[0][0] == "`":
            return Spelling().identifier(inside.replace("``", "`"))
        return Spelling().string(re.sub(r"\\(.)", r"\1", inside, flags=re.DOTALL))

    return _QUOTED.sub(requoted, statement)


def named_tables(statement: str) -> set[str]:
    """The quoted names that a statement of ours reads from or writes to."""
    names, end = set(), 0
    for match in _QUOTED.finditer(statement):
        before = statement[max(end, match.start() - 40) : match.start()].split()
        if match[0][0] == "`" and before and before[-1] in ("FROM", "JOIN", "INTO"):
            names.add(match[0][1:-1])
        end = match.end()
    return names
