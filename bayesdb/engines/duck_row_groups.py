"""Keeping every core busy on a short table. DuckDB gives a thread one row group at a time."""

from dataclasses import replace

import duckdb

from bayesdb.engines.duck_dialect import DuckDialect
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Source
from bayesdb.engines.writer import Writer

_USUAL_SIZE = 122_880  # rows in a group, and always those of a temporary table
_SMALL_SIZE = 16_384  # half of it would make a long table a seventh larger and slower
_LONG_TABLE = 4 * _USUAL_SIZE  # rows; from here on the usual size is the quicker
_FEWEST_ROWS, _FEWEST_TEXTS = 4000, 50  # in a part; fewer do not repay a thread
_MOST_PARTS = 8  # each is planned by itself,
_WIDEST_IN_PARTS = 200  # with all of its columns


def fit_row_groups(driver: duckdb.DuckDBPyConnection, target: str) -> None:
    """Opens a file without long tables again, with small row groups. Only ATTACH takes a size."""
    [(name, longest, connections)] = driver.execute(
        "SELECT current_database(), max(estimated_size), (FROM duckdb_connection_count()) "
        "FROM duckdb_tables()"
    ).fetchall()
    if connections == 1 and (longest or 0) < _LONG_TABLE:
        again = (
            "ATTACH ':memory:' AS {0}; USE {0}; DETACH {1};"
            "ATTACH {2} AS {1} (ROW_GROUP_SIZE {3}); USE {1}; DETACH {0}"
        )
        names = Name(f"{PREFIX}{name}"), Name(name)
        try:
            driver.execute(DuckDialect().format(again, *names, target, _SMALL_SIZE).text)
        except BaseException:
            driver.close()  # else DuckDB would hand out what is left of it as that file
            raise


def useful_parts(rows: int, has_text: bool, cores: int) -> int:
    """In how many to read a table: 1 if it is tiny, or has a row group for each core."""
    parts = min(cores, _MOST_PARTS, rows // (_FEWEST_TEXTS if has_text else _FEWEST_ROWS))
    return parts if rows < _USUAL_SIZE * (parts - 0.5) else 1


def in_parts(writer: Writer, source: Source, rows: int, line: Column | None, parts: int) -> Source:
    """A table as runs of its lines, if it has a column that numbers them."""
    table = source.relation
    if not (line and line.family == Family.INTEGER and isinstance(table, Name)):
        return source
    if parts < 2 or len(source.columns) > _WIDEST_IN_PARTS:
        return source
    ends = [rows * part // parts for part in range(1, parts)]
    query = writer.subquery("catalog/duckdb_parts", table=table, line=line, ends=ends)
    return replace(source, relation=query)
