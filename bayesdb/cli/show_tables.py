"""What `load`, `list` and `query` print."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate
from numbers import Number
from typing import TYPE_CHECKING

from bayesdb.cli.show_models import names
from bayesdb.cli.terminal import (
    bold_paragraph,
    count,
    grid,
    headed,
    page_width,
    paragraph,
    safe,
    shortened,
    width_of,
)

if TYPE_CHECKING:
    from bayesdb.api.catalog import Listing
    from bayesdb.api.rows import Rows
    from bayesdb.files.loading import LoadedTable

_CELL_WIDTH = 60


def loaded_lines(tables: Sequence[LoadedTable]) -> Iterator[str]:
    for table in tables:
        size = f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}"
        yield from bold_paragraph(f"Loaded {size} from {table.origin} into {table.name}.")
        if table.notes:
            yield from paragraph(f"  read as: {'; '.join(table.notes)}", " " * 11)
        columns = names(f"{column.name} ({column.family})" for column in table.columns)
        yield from paragraph(f"  columns: {columns}", " " * 11)


def listing_lines(listing: Listing) -> Iterator[str]:
    tables = [
        [t.name, t.kind, "" if t.rows is None else f"{t.rows:,}", len(t.columns) or ""]
        for t in listing.tables
    ]
    models = [
        [m.name, m.version, m.method, m.label, m.trained_on, f"{m.trained_at:%Y-%m-%d %H:%M} UTC"]
        for m in listing.models
    ]
    if tables:
        yield from headed(grid([["table", "kind", "rows", "columns"], *tables], left=(0, 1)))
    else:
        yield "No tables yet. Add some with `bayesdb load`."
    yield ""
    if models:
        models[-1][0] = f"{models[-1][0]} (latest)"
        heads = ["model", "version", "method", "label", "trained on", "at"]
        yield from headed(grid([heads, *models], left=(0, 2, 3, 4, 5)))
    else:
        yield "No models yet."


def rows_lines(rows: Rows) -> Iterator[str]:
    """On a terminal, long values and lines are cut and floats rounded. A pipe gets all."""
    for_eyes = sys.stdout.isatty()

    def cell(value: object) -> str:
        if value is None:
            return "NULL"
        if for_eyes and isinstance(value, float):
            return f"{value:.6g}" if abs(value) < 1 else str(round(value, 6))
        return shortened(safe(value), _CELL_WIDTH) if for_eyes else str(value)

    lines = [rows.columns, *([cell(value) for value in row] for row in rows)]
    shown: Sequence[int] = range(len(rows.columns))
    if for_eyes:
        shown = _fitting(lines)
        lines = [[line[i] for i in shown] for line in lines]
    left = {n for n, i in enumerate(shown) if not any(isinstance(r[i], Number) for r in rows)}
    yield from headed(grid(lines, left))
    if hidden := [name for i, name in enumerate(rows.columns) if i not in shown]:
        yield from paragraph(f"(no room for {names(hidden)}; SELECT fewer columns, or use a pipe)")
    if not rows.complete:
        yield f"(the first {len(rows):,} rows; --output, --json or a pipe gets them all)"
    elif for_eyes:
        yield f"({count(len(rows), 'row')})"


def _fitting(lines: Sequence[Sequence[str]]) -> Sequence[int]:
    """The columns that the terminal has room for: the first, then the last, where results are."""
    widths = [max(map(width_of, column)) + 2 for column in zip(*lines, strict=True)]
    order = [0, *range(len(widths) - 1, 0, -1)]
    used = accumulate(widths[i] for i in order)
    return sorted(i for i, end in zip(order, used, strict=True) if not i or end <= page_width() + 2)
