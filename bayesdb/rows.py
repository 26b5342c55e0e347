"""The rows of a query, for Python and for notebooks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bayesdb.evaluation.metrics import html_table

_ROWS_IN_A_NOTEBOOK = 50


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    complete: bool = True
    """False if a limit left rows out."""

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        return self.rows[index]

    def to_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self.rows, self.columns, orient="row", infer_schema_length=None)

    def to_arrow(self) -> Any:
        import pyarrow

        columns = [[row[i] for row in self.rows] for i in range(len(self.columns))]
        return pyarrow.table(columns, names=self.columns)

    def _repr_html_(self) -> str:
        shown = self.rows[:_ROWS_IN_A_NOTEBOOK]
        return html_table(self.columns, shown, f"{len(shown):,} of {len(self):,} rows")
