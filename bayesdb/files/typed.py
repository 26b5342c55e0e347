"""Reads what has types of its own: Parquet files, and pandas, Polars and Arrow tables."""

import sys
from numbers import Integral
from pathlib import Path
from typing import Any

import duckdb

from bayesdb.engines.sql import Sql
from bayesdb.errors import DatabaseError, DataError, UsageError
from bayesdb.files.cells import TEXT, Cells, Reader, check_width, literal_path, slots


def read(reader: Reader, path: Path, origin: str) -> Cells:
    pattern = "FROM read_parquet({}, hive_partitioning = false)"
    try:
        return _cells(reader, reader.engine.sql(pattern, literal_path(path)), origin)
    except DatabaseError as error:
        raise unreadable(origin, error) from error


def read_frame(reader: Reader, frame: Any) -> Cells:
    engine, origin = reader.engine, type(frame).__name__
    pandas = sys.modules.get("pandas")
    if is_pandas := pandas and isinstance(frame, pandas.DataFrame):
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)  # a named index is data
        # Else a column of Python objects is typed from a thousand of its values.
        engine.run(engine.sql("SET pandas_analyze_sample = {}", max(len(frame), 1000)))
    name = engine.scratch_name("frame")
    try:
        engine.driver.register(name.text, frame)
    except (duckdb.Error, TypeError) as error:
        raise UsageError(
            f"Cannot load this {origin}. "
            "Give a path, or a pandas, Polars or Arrow table with columns of plain types."
        ) from error
    reader.cleanup.callback(engine.driver.unregister, name.text)
    cells = _cells(reader, engine.sql("FROM {}", name), origin)
    if is_pandas and (rounded := _rounded_columns(frame, cells)):
        frame = frame.copy()
        for i in rounded:
            frame.isetitem(i, frame.iloc[:, i].map(str, na_action="ignore"))
        cells = read_frame(reader, frame)
        cells.types = [None if i in rounded else own for i, own in enumerate(cells.types)]
    return cells


def _rounded_columns(frame: Any, cells: Cells) -> list[int]:
    """Those of Python numbers that DuckDB would make doubles, though a double cannot hold one."""
    return [
        i
        for i, (own, read) in enumerate(zip(frame.dtypes, cells.types, strict=True))
        if own == "object"
        and read == "DOUBLE"
        and not all(map(_is_double, frame.iloc[:, i].dropna()))
    ]


def _is_double(number: Any) -> bool:
    exact = int(number) if isinstance(number, Integral) else number  # NumPy compares as floats
    return bool(float(number) == exact)


def unreadable(origin: str, error: Exception) -> DataError:
    cause = str(error).partition("\n")[0].split("Error: ", 1)[-1].rstrip(". ")
    return DataError(f"Cannot read {origin}: {cause}. Check that it is whole and of that format.")


def _cells(reader: Reader, query: Sql, origin: str) -> Cells:
    columns = reader.engine.columns(query)
    check_width(len(columns), origin)
    # An ENUM would refuse the new categories of rows that are appended later.
    types = [TEXT if column.type.startswith("ENUM(") else column.type for column in columns]
    values = [
        reader.engine.sql("{} AS {}" if own == column.type else "{}::VARCHAR AS {}", column, slot)
        for column, own, slot in zip(columns, types, slots(len(columns)), strict=True)
    ]
    query = reader.engine.sql("SELECT {} {}", values, query)
    return Cells(origin, query, [column.name for column in columns], [*types])
