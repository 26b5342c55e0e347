"""Reading a large Polars or Arrow table where it is, if a copy would change none of its values."""

import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import ROW, Name
from bayesdb.files.options import MAX_COLUMNS, ReadOptions
from bayesdb.files.raw import distinct_names
from bayesdb.files.rules import ParseRule

_FEWEST_ROWS = 50_000  # fewer are copied in no time, and a table is quicker to plan for
_BATCH_ROWS = 122_880  # DuckDB's row group: it gives each batch to one thread
_POLARS_TYPES = r"String|Boolean|Date|U?Int(8|16|32|64)|Float(32|64)|(Categorical|Enum)\b.*"
_ARROW_TYPES = r"(large_)?string(_view)?|bool|date32\[day\]|u?int\d+|float|double"


def in_place(
    engine: DuckEngine, frame: Any, options: ReadOptions, rules: Mapping[str, ParseRule]
) -> tuple[Name, dict[str, ParseRule]] | None:
    """A scratch view of the frame with numbered rows, and each column's rule; or else None."""
    polars, arrow = sys.modules.get("polars"), sys.modules.get("pyarrow")
    if polars and isinstance(frame, polars.DataFrame) and find_spec("pyarrow"):
        names, types, plain = frame.columns, frame.dtypes, _POLARS_TYPES
    elif arrow and isinstance(frame, arrow.Table):
        names, types, plain = frame.column_names, frame.schema.types, _ARROW_TYPES
    else:
        return None
    if (
        len(frame) < _FEWEST_ROWS
        or not 0 < len(names) <= MAX_COLUMNS
        or names != distinct_names(names)
        or not all(re.fullmatch(plain, str(each), re.DOTALL) for each in types)
        or options != ReadOptions()
        or any(rule.missing for rule in rules.values())
    ):
        return None
    view = engine.scratch_view("frame", _numbered(as_arrow(frame)))
    return view, dict.fromkeys(names, options.rule)


def as_arrow(frame: Any) -> Any:
    """A frame as a pyarrow table. Through `pyarrow.table`, Polars would copy its columns."""
    import pyarrow

    if (polars := sys.modules.get("polars")) and isinstance(frame, polars.DataFrame):
        return frame.to_arrow(compat_level=polars.CompatLevel.newest())
    return frame if isinstance(frame, pyarrow.Table) else pyarrow.table(frame)


def _numbered(table: Any) -> Any:
    import numpy as np
    import pyarrow

    numbers = pyarrow.py_buffer(np.arange(1, len(table) + 1, dtype=np.int64))
    # Unlike pyarrow.array, this does not import pandas.
    row = pyarrow.Array.from_buffers(pyarrow.int64(), len(table), [None, numbers])
    numbered = table.append_column(ROW, pyarrow.chunked_array([row]))
    return pyarrow.Table.from_batches(numbered.to_batches(_BATCH_ROWS))
