"""Where a table starts among the first rows of a file or sheet, and whether it names columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_high

from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.cells import Reader, check_width
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.spellings import LIKE_NUMBER_OR_DATE

Row = Sequence[str]

USUAL_NAMES = frozenset(
    "actual category class comment content description id label message name predicted "
    "prediction review sentence sentiment target text title type value 标签 类别 文本".split()
)
_COMMENT = ("#", "%", "//", "|")
_MOST_TITLES = 30
_ROWS_JUDGED = 300


@dataclass(frozen=True)
class Header:
    start: int
    """How many rows lie above the table."""
    present: bool
    names: list[str]
    notes: list[str]

    @property
    def first_data_row(self) -> int:
        return self.start + self.present


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def find_header(rows: Sequence[Row], reader: Reader, origin: str) -> Header:
    """Judges the rows that are left after --skip."""
    filled = [index for index, row in enumerate(rows) if not is_blank(row)]
    if not filled:
        raise DataError(f"{origin} has no rows. Check the file, and --skip if you gave it.")
    check_width(max(map(len, rows)), origin)
    table = [[cell.strip() for cell in rows[index]] for index in filled[:_ROWS_JUDGED]]
    titles = _count_titles(table, filled, reader) if reader.options.skip is None else 0
    first, *body = table[titles:]
    present = reader.options.header
    if present is None:
        present = _is_header(first, body, reader)
    if present is None and reader.options.columns:
        present = False
    if present is None:
        raise DataError(
            f"Cannot tell whether the first row of {origin} ({listed(first, 4)}) names the "
            "columns or is data. Give --header or --no-header."
        )
    notes = [f"skipped title row {quoted(next(filter(None, row)), 30)}" for row in table[:titles]]
    if titles > 2:
        notes = [f"skipped {titles} title rows"]
    notes.append("header" if present else "no header")
    return Header(filled[titles], present, first if present else [""] * len(first), notes)


def _count_titles(table: list[list[str]], positions: list[int], reader: Reader) -> int:
    """Comments are passed over. Other short rows are titles only above a clear header."""
    width = median_high(map(len, table))
    comments = 0
    while len(table[comments]) != width and table[comments][0].startswith(_COMMENT):
        comments += 1
    sizes = [sum(map(bool, row)) for row in table]
    usual = median_high(sizes[len(sizes) // 2 :])
    for index in range(comments, min(len(table) - 1, _MOST_TITLES)):
        is_set_apart = positions[index + 1] > positions[index] + 1 and sizes[index] < usual
        if sizes[index] > usual / 2 and not is_set_apart:
            if index == comments or reader.options.header is False:
                break
            found = _is_header(table[index], table[index + 1 :], reader)
            return index if found or (found is None and reader.options.header) else comments
    return comments


def _is_header(first: Row, body: Sequence[Row], reader: Reader) -> bool | None:
    """Whether the first row is unlike those below it. None if there is no telling."""
    missing = {*MISSING_MARKERS, *(marker.lower() for marker in reader.options.missing or ())}
    names = [cell.lower() for cell in first if cell]
    if names == [name.lower() for name in reader.options.columns or ()][: len(names)]:
        return True
    is_numbered = _is_numbering(first) and not any(map(_is_numbering, body[:3]))
    words_over_numbers = like_data = unlike_data = 0
    chance_if_data = 1.0
    for cell, *below in zip_longest(first, *body, fillvalue=""):
        values = Counter(value.lower() for value in below if value.lower() not in missing)
        if cell.lower() in missing:
            continue
        is_number = bool(LIKE_NUMBER_OR_DATE.fullmatch(cell))
        numbers = sum(n for value, n in values.items() if LIKE_NUMBER_OR_DATE.fullmatch(value))
        over_numbers = numbers > 0.8 * values.total()
        if over_numbers and not is_number:
            words_over_numbers += 1
        elif cell.lower() in values or (is_number and not is_numbered and (numbers or not values)):
            like_data += 1
        elif not over_numbers:
            # Good and Turing: a new value is about as likely as one that was seen just once.
            chance = (sum(n == 1 for n in values.values()) + 1) / (values.total() + 1)
            chance_if_data *= chance
            unlike_data += chance < 0.5
    if words_over_numbers:
        return True if words_over_numbers + unlike_data >= like_data or is_numbered else None
    is_unlikely = chance_if_data < 0.1 and len(body) > 3
    if like_data and like_data >= unlike_data and not is_numbered:
        has_names = is_unlikely and chance_if_data < 0.01 and USUAL_NAMES.intersection(names)
        return None if has_names else False
    if is_unlikely or USUAL_NAMES.intersection(names) or reader.is_known(names):
        return True
    return False if like_data == len(names) else None


def _is_numbering(row: Row) -> bool:
    """Whether a row's numbers run on as column names do: 0, 1, 2 or 2019, 2020."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,4}", cell)]
    if len(numbers) < 2 or any(after != before + 1 for before, after in pairwise(numbers)):
        return False
    return 1900 <= numbers[0] <= 2100 or (numbers[0] <= 1 and len(numbers) > 2)
