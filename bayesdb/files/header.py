"""Where the data starts and ends in a file or sheet, and whether a row names its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_high

from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.cells import Reader, check_width
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.spellings import LIKE_NUMBER_OR_DATE

Row = Sequence[str]

USUAL_NAMES = {
    *("actual", "category", "class", "label", "predicted", "prediction", "sentiment", "target"),
    *("comment", "content", "description", "message", "review", "sentence", "text", "title"),
    *("id", "name", "type", "value", "标签", "类别", "文本"),
}
_COMMENT = ("#", "%", "//", "|")
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|totale|合计|总计|合計):?")
_UNIT = re.compile(
    r"(?i)[(\[]\D.*[)\]]|[%$€£¥]|(([kcmµ]?(m|g|l|s|w|hz|pa)[²³23]?|h|min|(year|day|hour)s?|lbs?"
    r"|°[cf]|usd|eur|gbp|pcs|元|岁)(/|$))+"
)
_MOST_TITLES = 30
_ROWS_JUDGED = 300


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty strings if the table has no header."""
    first_data_row: int
    ends_in_total: bool
    notes: list[str]

    def without_total(self, rows: Iterable[Row]) -> Iterable[Row]:
        return (row for row, _ in pairwise(rows)) if self.ends_in_total else rows


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def find_header(rows: Sequence[Row], last: Row, reader: Reader, origin: str) -> Header:
    """Judges the first rows that are left after --skip, and the last row."""
    filled = [index for index, row in enumerate(rows) if not is_blank(row)]
    if not filled:
        raise DataError(f"{origin} has no rows. Check the file, and --skip if you gave it.")
    check_width(max(map(len, rows)), origin)
    table = [[cell.strip() for cell in rows[index]] for index in filled[:_ROWS_JUDGED]]
    may_skip = reader.options.skip is None
    titles = _count_titles(table, filled, reader) if may_skip else 0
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
    if not present:
        return Header([""] * len(first), filled[titles], False, notes)
    last = [cell.strip() for cell in last]
    if has_units := may_skip and len(body) > 2 and _is_units(body[0], body[1:]):
        notes.append(f"skipped the row of units ({listed(filter(None, body.pop(0)), 3)})")
    if has_total := may_skip and _is_total(last, body[:-1]):
        notes.append(f"skipped the last row, {quoted(next(filter(None, last)))}")
    return Header(first, filled[titles + has_units] + 1, has_total, notes)


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row holds nothing but such words as kg, above numbers."""
    columns = zip_longest(row, *below, fillvalue="")
    filled = [(cell, values) for cell, *values in columns if cell.lower() not in MISSING_MARKERS]
    return bool(filled) and all(
        _UNIT.fullmatch(cell) and _are_numbers(values) for cell, values in filled
    )


def _is_total(row: Row, above: Sequence[Row]) -> bool:
    """Whether a row is "Total" and sums, with gaps or a word where the other rows have none."""
    word, *sums = [*filter(None, row)] or [""]
    if not (_TOTAL.fullmatch(word) and sums and _are_numbers(sums) and above):
        return False
    columns = list(zip_longest(row, *above, fillvalue=""))
    return all(word not in values for _, *values in columns) and any(
        _are_numbers(values) if cell == word else not cell and all(values)
        for cell, *values in columns
    )


def _are_numbers(cells: Sequence[str]) -> bool:
    values = [cell for cell in cells if cell.lower() not in MISSING_MARKERS]
    return bool(values) and all(map(LIKE_NUMBER_OR_DATE.fullmatch, values))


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
            if found is None:  # a header may leave its first column unnamed; a title starts there
                found = bool(reader.options.header and table[comments][0])
            return index if found else comments
    return comments


def _is_header(first: Row, body: Sequence[Row], reader: Reader) -> bool | None:
    """Whether the first row is unlike those below it. None if there is no telling."""
    missing = {*MISSING_MARKERS, *(marker.lower() for marker in reader.options.missing or ())}
    names = [cell.lower() for cell in first if cell]
    if names == [name.lower() for name in reader.options.columns or ()][: len(names)]:
        return True
    start = _start_of_run(first)
    is_numbered = start is not None and (start <= 1 or 1900 <= start <= 2100)
    is_numbered &= all(_start_of_run(row) is None for row in body[:1])
    words_over_numbers = like_data = recurring_words = unlike_data = 0
    chance_if_data, copies = 1.0, min(body.count(first), len(body) // 4)
    for cell, *below in zip_longest(first, *body, fillvalue=""):
        values = Counter(value.lower() for value in below if value.lower() not in missing)
        if cell.lower() in missing:
            continue
        is_number = bool(LIKE_NUMBER_OR_DATE.fullmatch(cell))
        numbers = sum(n for value, n in values.items() if LIKE_NUMBER_OR_DATE.fullmatch(value))
        over_numbers = numbers > 0.7 * values.total()
        if over_numbers and not is_number and values[cell.lower()] <= copies:
            words_over_numbers += 1
        elif cell.lower() in values or (is_number and not is_numbered and (numbers or not values)):
            like_data += 1
            recurring_words += not is_number
        elif not over_numbers:
            # Good and Turing: a new value is about as likely as one that was seen just once.
            chance = (sum(n == 1 for n in values.values()) + 1) / (values.total() + 1)
            chance_if_data *= chance
            unlike_data += chance < 0.5
    if words_over_numbers:
        return words_over_numbers + unlike_data >= like_data or is_numbered or copies > 0 or None
    is_unlikely = chance_if_data < 0.1 and len(body) > 3
    if like_data and like_data >= unlike_data and not is_numbered:
        if recurring_words or not is_unlikely:
            return False
        # Numbers such as wavelengths can be names too.
        return True if USUAL_NAMES.intersection(names) else None if chance_if_data < 0.02 else False
    if is_unlikely or USUAL_NAMES.intersection(names) or reader.is_known(names):
        return True
    return False if like_data == len(names) else None


def _start_of_run(row: Row) -> int | None:
    """The first of a row's numbers, if they run on as names do: 0, 1, 2 or 2019, 2020."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,4}", cell)]
    is_run = all(after == before + 1 for before, after in pairwise(numbers))
    return numbers[0] if numbers and is_run and len(numbers) > 1 + (numbers[0] < 1900) else None
