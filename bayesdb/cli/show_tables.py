"""What `load`, `list` and `query` print."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import TYPE_CHECKING

from bayesdb.cli.show_metrics import headed
from bayesdb.cli.show_models import names
from bayesdb.cli.terminal import bold, count, grid, paragraph, safe, shortened

if TYPE_CHECKING:
    from bayesdb.catalog import Listing
    from bayesdb.files.loading import LoadedTable
    from bayesdb.rows import Rows

_CELL_WIDTH = 60


def loaded_lines(tables: Sequence[LoadedTable]) -> Iterator[str]:
    for table in tables:
        size = f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}"
        yield from map(bold, paragraph(f"Loaded {size} from {table.origin} into {table.name}."))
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
        [m.name, m.method, m.label, m.trained_on, f"{m.trained_at:%Y-%m-%d %H:%M} UTC"]
        for m in listing.models
    ]
    if tables:
        yield from headed(grid([["table", "kind", "rows", "columns"], *tables], left=(0, 1)))
    else:
        yield "No tables yet. Add some with `bayesdb load`."
    yield ""
    if models:
        models[-1][0] += " (latest)"
        heads = ["model", "method", "label", "trained on", "at"]
        yield from headed(grid([heads, *models], left=range(5)))
    else:
        yield "No models yet."


def rows_lines(rows: Rows) -> Iterator[str]:
    """On a terminal, long values are cut and floats rounded. A pipe gets them whole."""
    for_eyes = sys.stdout.isatty()

    def cell(value: object) -> str:
        if value is None:
            return "NULL"
        if for_eyes and isinstance(value, float):
            return f"{value:.6g}" if abs(value) < 1 else str(round(value, 6))
        return shortened(safe(value), _CELL_WIDTH) if for_eyes else str(value)

    left = {
        i for i in range(len(rows.columns)) if not any(isinstance(r[i], Number) for r in rows.rows)
    }
    yield from headed(grid([rows.columns, *([cell(v) for v in row] for row in rows)], left))
    if not rows.complete:
        yield f"(the first {len(rows):,} rows; --output, --json or a pipe gets them all)"
    elif for_eyes:
        yield f"({count(len(rows), 'row')})"
