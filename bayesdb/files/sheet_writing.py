"""Writes a query's rows as an Excel workbook, in which text stays text."""

import math
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import Column, Family, Sql
from bayesdb.errors import DataError, quoted

# Excel's limits. The header takes one of its 2**20 rows.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767

_NATIVE = (Family.INTEGER, Family.FLOAT, Family.BOOLEAN, Family.DATE, Family.TIMESTAMP)
_FIRST_DAY = date(1900, 3, 1)  # Excel counts a 29 February 1900


def write_sheet(engine: DuckEngine, query: Sql, columns: list[Column], path: Path) -> int:
    """Working files go beside `path`. Returns the number of rows."""
    if len(columns) > MAX_COLUMNS:
        raise _too_much(f"{MAX_COLUMNS:,} columns")
    if engine.value(engine.sql("SELECT count(*) FROM ({}\n)", query)) > MAX_ROWS:
        raise _too_much(f"{MAX_ROWS:,} rows")
    values = [
        column
        if column.family in _NATIVE and not column.type.endswith(("ZONE", "_NS", "BIGNUM"))
        else engine.macro("as_text", column)
        for column in columns
    ]
    count = 0
    try:
        with (
            Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book,
            engine.cursor(engine.sql("SELECT {} FROM ({}\n)", values, query)) as rows,
        ):
            book.use_zip64()
            sheet = _Sheet(book)
            for index, column in enumerate(columns):
                sheet.put(0, index, column.name, column)
            for count, row in enumerate(rows, 1):
                for index, value in enumerate(row):
                    if value is not None:
                        sheet.put(count, index, value, columns[index])
    except FileCreateError as error:
        raise error.args[0] from error
    return count


class _Sheet:
    def __init__(self, book: Any) -> None:
        self.cells = book.add_worksheet()
        self.cells.freeze_panes(1, 0)
        self.day = book.add_format({"num_format": "yyyy-mm-dd"})
        self.moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def put(self, row: int, index: int, value: object, column: Column) -> None:
        """A number or date that Excel would change is written as text."""
        if row == 0:
            width = 19 if column.family.temporal else len(column.name) + 2
            self.cells.set_column(index, index, min(max(width, 10), 40))
        match value:
            case bool():
                self.cells.write_boolean(row, index, value)
            case float() if math.isfinite(value):
                self.cells.write_number(row, index, value)
            case int() | Decimal() if Decimal(f"{value:.15g}") == value and -1e15 < value < 1e15:
                self.cells.write_number(row, index, value)
            case datetime() if value.date() >= _FIRST_DAY and not value.microsecond % 1000:
                self.cells.write_datetime(row, index, value, self.moment)
            case date() if not isinstance(value, datetime) and value >= _FIRST_DAY:
                self.cells.write_datetime(row, index, value, self.day)
            case _:
                self._put_text(row, index, str(value), column)

    def _put_text(self, row: int, index: int, text: str, column: Column) -> None:
        if len(text) > MAX_CHARACTERS:
            raise _too_much(
                f"{MAX_CHARACTERS:,} characters in a cell (row {row:,} of {quoted(column.name)})"
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
            self.cells.write_rich_string(row, index, text[0], text[1], text[2:])
        else:
            self.cells.write_string(row, index, text)


def _too_much(limit: str) -> DataError:
    return DataError(f"An Excel sheet cannot hold over {limit}. Write .csv or .parquet instead.")
