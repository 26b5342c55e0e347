"""Reads JSON: a list of objects, or one object to a line. Each key is a column."""

import re
from pathlib import Path

import duckdb

from bayesdb.engines.sql import Sql
from bayesdb.errors import DatabaseError, DataError, quoted
from bayesdb.files.options import MAX_COLUMNS
from bayesdb.files.raw import MAX_ROW_BYTES, RawTable, Reader, check_width, literal_path, slots

_LONG_NUMBER = r'([{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*)(-?[\d.]{17,}(?:[eE][-+]?\d+)?)'
"""A key, and its number if that has more digits than a double is sure to keep."""


def read(reader: Reader, path: Path, origin: str) -> RawTable:
    engine = reader.engine
    # DuckDB reads only UTF-8, and refuses a byte-order mark.
    source = engine.render(
        "files/read_json", path=literal_path(reader.as_utf8(path)), row_bytes=MAX_ROW_BYTES
    )
    notes = []
    try:
        keys, rows = _keys(reader, source, origin)
        if rows == 1 and (key := _wrapping_key(reader, source, keys, origin)) is not None:
            pattern = "SELECT unnest(json_extract(json, {})::JSON[]) AS json FROM ({})"
            source = engine.sql(pattern, _pointer(key), source)
            keys, _ = _keys(reader, source, origin)
            notes.append(f"rows under {quoted(key)}")
    except DatabaseError as error:
        if not isinstance(error.__cause__, duckdb.InvalidInputException):
            raise
        where = re.search(r"in (line|record/value) (\d+): ([^.]*)", str(error))
        detail = f" ({where[3].strip()}, near record {int(where[2]):,})" if where else ""
        raise DataError(
            f"{origin} is not valid JSON{detail}. Give a list of objects, or one object to a "
            f"line, each under {MAX_ROW_BYTES >> 20} MB."
        ) from error
    query = engine.render(
        "files/json_cells",
        source=source,
        paths=[*map(_pointer, keys)],
        long_number=_LONG_NUMBER,
        slots=slots(len(keys)),
    )
    return RawTable(origin, query, keys, [None] * len(keys), notes)


def _keys(reader: Reader, source: Sql, origin: str) -> tuple[list[str], int]:
    """Every key, in the order of first use, and the number of rows."""
    engine = reader.engine
    found = engine.rows(engine.render("files/json_keys", source=source, limit=MAX_COLUMNS + 1))
    check_width(len(found), origin)
    for _, _, fault in found:
        if fault:
            raise DataError(
                f"{origin} has {fault}. Give each row as one object, with a key for each column."
            )
    if not found:
        raise DataError(f"{origin} has no rows. Give a list of objects, or one object to a line.")
    return [key for key, _, _ in found], max(rows for _, rows, _ in found)


def _wrapping_key(reader: Reader, source: Sql, keys: list[str], origin: str) -> str | None:
    """The key of the rows, in a file such as {"count": 2, "rows": [{...}, {...}]}."""
    paths = [_pointer(key) + suffix for suffix in ("", "/0") for key in keys]
    types = reader.engine.value(
        reader.engine.sql("SELECT json_type(json, [{}]) FROM ({})", paths, source)
    )
    own, first = types[: len(keys)], types[len(keys) :]
    lists = [k for k, *kinds in zip(keys, own, first, strict=True) if kinds == ["ARRAY", "OBJECT"]]
    if len(lists) == 1:
        return lists[0]
    if lists or {"ARRAY", "OBJECT"}.issuperset(own):
        raise DataError(
            f"{origin} is one object that holds lists or objects, not rows. "
            'Give a list of objects (from pandas: orient="records").'
        )
    return None


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
