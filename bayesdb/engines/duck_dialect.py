"""DuckDB's SQL."""

import json
from collections.abc import Mapping, Sequence
from types import NoneType
from typing import ClassVar

from bayesdb.engines.base import chunks
from bayesdb.engines.dialect import HAS_OFFSET, Capabilities, Dialect, with_escapes
from bayesdb.engines.sql import Name, Row, Sql

_LIST_LENGTH = 50  # in an inner product each step waits for the last, but short ones overlap
_JSON_TYPES: dict[type, str] = {str: "VARCHAR", int: "INTEGER", float: "DOUBLE", bool: "BOOLEAN"}


class DuckDialect(Dialect):
    capabilities = Capabilities(writes_in_batches=True, short_rows=30_000, numbers_serially=True)
    macros: ClassVar[Mapping[str, str]] = {
        **Dialect.macros,
        "uncollated": '({0} COLLATE "C")',
        # The cast takes no space before an offset.
        "try_timestamp": (
            f"CASE WHEN regexp_matches({{0}}, {HAS_OFFSET}) THEN TRY_CAST(regexp_replace("
            r"{0}, ' +([-+])', '\1') AS TIMESTAMPTZ) AT TIME ZONE 'UTC' "
            "WHEN {0} NOT ILIKE '%inf%' THEN TRY_CAST({0} AS TIMESTAMP) END"
        ),
        "bounded": "{0}",  # an overflow gives infinity or NaN
        "microseconds": "CAST(epoch_us({0}) AS DOUBLE)",
        "finite": "CASE WHEN isfinite({0}) THEN {0} END",
        "ascii_words_or": (
            "CASE WHEN strlen({1}) = length({1}) THEN string_split(regexp_replace({2}, "
            r"'[^A-Za-z0-9 ]', CASE WHEN {3} THEN ' \0 ' ELSE ' ' END, 'g'), ' ') ELSE {0} END"
        ),
        "without_blanks": "list_filter({0}, lambda word: word <> '')",
        # list_distinct builds a hash table for each list, which only a long one repays.
        "array_distinct": (
            "CASE WHEN len({0}) > 300 THEN list_distinct({0}) "
            "ELSE list_filter({0}, lambda word, place: list_position({0}, word) = place) END"
        ),
        "text_bytes": "coalesce(strlen({0}), 0)",
        "has_match": "regexp_matches({0}, {1})",
        "compose": "nfc_normalize({0})",
    }

    def cast(self, macro: str, value: Sql, type_name: str) -> Sql:
        """A cast that changes nothing still takes time to parse, which shows in wide tables."""
        is_idle = (macro, type_name) in (("as_text", "VARCHAR"), ("as_double", "DOUBLE"))
        return value if is_idle else self.macro(macro, value)

    def string(self, text: str) -> str:
        pieces = [Dialect.string(self, piece) for piece in text.split("\0")]
        return pieces[0] if len(pieces) == 1 else f"({' || chr(0) || '.join(pieces)})"

    def escaped(self, text: str) -> str:
        """DuckDB's own strings have no escape for every character, but JSON's do."""
        spelt = with_escapes(json.dumps(text, ensure_ascii=False))
        return f"json_extract_string({self.string(spelt)}, '$')"

    def lower(self, text: str) -> str:
        """Letter by letter: there is no final sigma, and İ becomes a plain i."""
        return "".join(letter.lower()[0] for letter in text)

    def double(self, number: float) -> str:
        text = repr(number)
        if "n" in text:  # inf and nan
            return super().double(number)
        return text if "e" in text else f"{text}e0"

    def inner_products(
        self, columns: Sequence[Name], factors: Sequence[Sequence[float]]
    ) -> tuple[dict[Name, Sql], list[Sql]]:
        """List functions in place of two operators per column, each with its own buffer."""
        lists = {Name(f"{run[0]}_array"): run for run in chunks(columns, _LIST_LENGTH)}
        product = "list_inner_product({}, CAST({} AS DOUBLE[]))"
        return {name: self.format("list_value({})", list(run)) for name, run in lists.items()}, [
            self.total(
                self.format(product, name, str(list(own)))
                for name, own in zip(lists, chunks(row, _LIST_LENGTH), strict=True)
            )
            for row in factors
        ]

    def literal_rows(self, names: Sequence[str], rows: Sequence[Row]) -> Sql:
        """DuckDB plans each value of VALUES as an expression; JSON is a hundred times faster."""
        columns = list(zip(*rows, strict=True))
        types = [{*map(_JSON_TYPES.get, {*map(type, own)} - {NoneType})} for own in columns]
        if len(rows) < 50 or any(len(found) > 1 or None in found for found in types):
            return super().literal_rows(names, rows)
        if self.escapes:
            kinds = [Sql(next(iter(found), None) or "VARCHAR") for found in types]
            return self._listed_rows(names, kinds, rows)
        items = [
            self.format(
                "unnest(from_json({}, {})) AS {}",
                json.dumps(column, ensure_ascii=False),
                json.dumps([*found] or ["VARCHAR"]),
                Name(name),
            )
            for name, column, found in zip(names, columns, types, strict=True)
        ]
        return self.format("(SELECT {})", items)

    def _listed_rows(self, names: Sequence[str], types: Sequence[Sql], rows: Sequence[Row]) -> Sql:
        """A row on each line, for people and their diffs."""
        lines = ",\n    ".join(with_escapes(json.dumps(row, ensure_ascii=False)) for row in rows)
        text = Sql(self.string(f"[\n    {lines}\n]"))
        typed = [
            self.format("CAST(cells[{}] AS {}) AS {}", place, type_name, Name(name))
            for place, (name, type_name) in enumerate(zip(names, types, strict=True), 1)
        ]
        query = "(SELECT {} FROM (SELECT unnest(from_json({}, {})) AS cells))"
        return self.format(query, typed, text, '[["VARCHAR"]]')
