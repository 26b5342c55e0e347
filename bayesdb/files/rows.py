"""Rows of text as the layout of a file is judged from them."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bayesdb.files.notations import LIKE_NUMBER_OR_DATE
from bayesdb.files.options import MISSING_MARKERS

Row = Sequence[str]

ROWS_JUDGED = 300
"""Enough to show what a column usually holds."""

_STARTS_WITH_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+[, T]+\d+:\d\d")


def name_key(name: str) -> str:
    """What the ways to write a column's name in a header share."""
    return " ".join(name.split()).casefold()


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def is_blank_line(line: str) -> bool:
    """Whether a line has only spaces and separators, as a spreadsheet writes an empty row."""
    return not line.strip(" \t,;")


def stripped(row: Row) -> list[str]:
    return [cell.strip() for cell in row]


def present(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in MISSING_MARKERS]


def is_number(cell: str) -> bool:
    """Whether a cell is like a number or a date, and so unlike a name."""
    return bool(LIKE_NUMBER_OR_DATE.fullmatch(cell) or _STARTS_WITH_TIME.match(cell))


def are_numbers(cells: Iterable[str]) -> bool:
    values = present(cells)
    return bool(values) and all(map(is_number, values))


def beside_columns(row: Row, others: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """Each cell of a row, with what the other rows have in its column."""
    return [(cell, values) for cell, *values in zip_longest(row, *others, fillvalue="")]
