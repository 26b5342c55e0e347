"""Many rows of plain types, held as an Arrow table that a frame can take over without a copy."""

import re
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from bayesdb.api.rows import Rows
from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import ROW, Row, Source

_FEWEST_ROWS = 50_000  # fewer do not repay importing pyarrow
_SHORTEST_RUNS = 1000  # rows, on average; a table of shorter pieces would be slow to use
_PLAIN_TYPES = r"VARCHAR|BOOLEAN|U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE"


class ArrowRows(Rows):
    def __init__(self, table: Any) -> None:
        self._table, self.columns, self.complete = table, table.column_names, True

    @cached_property
    def rows(self) -> list[Row]:  # type: ignore[override]
        return self._first(len(self))

    def __len__(self) -> int:
        return len(self._table)

    def to_polars(self) -> Any:
        import polars

        return polars.from_arrow(self._table, rechunk=False)

    def to_arrow(self) -> Any:
        import pyarrow as pa

        usual = [
            f.with_type(pa.string()) if f.type == pa.string_view() else f
            for f in self._table.schema
        ]
        return self._table.cast(pa.schema(usual))

    def _first(self, count: int) -> list[Row]:
        return list(zip(*(column.to_pylist() for column in self._table[:count]), strict=True))


def arrow_rows(engine: DuckEngine, source: Source) -> ArrowRows | None:
    """The rows in file order, if they are stored in long runs of it, as threads leave them."""
    is_plain = all(re.fullmatch(_PLAIN_TYPES, column.type) for column in source.columns)
    if not (is_plain and (row := source.find(ROW)) and row.family.numeric and find_spec("pyarrow")):
        return None
    query = engine.sql("SELECT count(*), count({}) FROM {}", row, source)
    [(size, numbered)] = engine.rows(query)
    if size < _FEWEST_ROWS or numbered < size:
        return None
    import numpy as np
    import pyarrow as pa

    # Without ORDER BY, DuckDB reads a table in the order in which it is stored.
    [numbers] = engine.arrays(engine.sql("SELECT {} FROM {}", row, source), 1)
    order = np.argsort(numbers, kind="stable")
    ends = [0, *(np.flatnonzero(np.diff(order) != 1) + 1), size]
    if len(ends) * _SHORTEST_RUNS > size:
        return None
    table = engine.arrow(engine.sql("SELECT * FROM {}", source))
    return ArrowRows(pa.concat_tables(table.slice(order[a], b - a) for a, b in pairwise(ends)))
