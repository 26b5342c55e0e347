"""Whether a row names the columns, and where the data starts and ends.

A table is judged by its first rows together, in `find_header`. Lines that are answered as they come
and lists of labels show too little for that, so their header is known by its names alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_high

from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.footer import find_footer
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.raw import Reader, check_width
from bayesdb.files.rows import (
    ROWS_JUDGED,
    Row,
    beside_columns,
    is_blank,
    is_number,
    name_key,
    stripped,
)
from bayesdb.files.subheader import count_subheaders, has_options, is_units, joined_names

_LABEL_NAMES = {
    *("actual", "category", "class", "label", "labels", "sentiment", "target", "y_true"),
    *("predicted", "prediction", "predictions", "y_pred"),
}
LABEL_HEADINGS = {*_LABEL_NAMES, "truth", "gold"}  # which in a table could well be values
USUAL_NAMES = {
    *_LABEL_NAMES,
    *("comment", "content", "description", "message", "review", "sentence", "text", "title"),
    *("id", "name", "timestamp", "type", "value", "标签", "类别", "文本"),
}
_PROSE_NAMES = {*USUAL_NAMES, "body", "email", "headline", "question", "sms", "subject", "tweet"}
_COMMENT = ("#", "%", "//", "|")
_MOST_TITLES = 30  # lines; a longer preamble is rare, and --skip passes over it
_NUMBER_COLUMN = 0.7  # the share of numbers in one, which leaves room for words such as unknown
_FIRST_NAMING_YEAR, _LAST_NAMING_YEAR = 1900, 2100  # other runs of numbers are likelier data

# How likely a row of data would be to hold as many new values as the first row does.
_DOUBTFUL = 0.2  # below it, a row with one name that is also a value is asked about
_UNLIKELY = 0.1  # below it, a row of words is a header
_ALL_BUT_IMPOSSIBLE = 0.02  # below it, even a row with numbers is asked about
_FEWEST_BELOW = 4  # rows; among fewer, nearly every value is new


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty strings if the table has no header."""
    first_data_row: int
    footer_rows: int
    """How many filled rows at the end are not data."""
    notes: list[str]
    lacking: int = 0
    """How many of the last columns every row leaves out."""


def find_header(
    rows: Sequence[Row],
    ending: Iterable[Row],
    all_rows: Callable[[], Iterable[Row]],
    reader: Reader,
    origin: str,
    holds_separator: Callable[[int], bool] = lambda row: False,
) -> Header:
    """Judges the first rows that are left after --skip, and the last ones.

    `holds_separator` says whether the separator may stand in an unquoted value of a row.
    """
    filled = [index for index, row in enumerate(rows) if not is_blank(row)]
    if not filled:
        raise DataError(f"{origin} has no rows. Check the file, and --skip if you gave it.")
    check_width(max(map(len, rows)), origin)
    sample = [stripped(rows[index]) for index in filled[:ROWS_JUDGED]]
    may_skip = reader.options.skip is None
    table = _above_notes(sample) if may_skip else sample
    titles = _count_titles(table, filled, reader) if may_skip else 0
    first, *body = table[titles:]
    present = reader.options.header
    further = count_subheaders(first, body) if may_skip and present is not False else 0
    if present is None:
        present = bool(further) or _is_header(first, body, reader)
    notes = [f"skipped title row {_shown(row)}" for row in table[:titles]]
    if titles > 2:
        notes = [f"skipped {titles} title rows"]
    if further:
        first, body = joined_names(first, body[0]), body[further:]
    notes.append(f"header of {further + 1} rows" if further else "header")
    lacking = 0
    if reader.options.header is not False and (width := _other_width(first, body, reader)):
        is_unsure = holds_separator(filled[titles + further + 1])
        if width == len(first) + 1 and _has_row_names(first, body, is_unsure):
            first, present = ["", *first], True
            notes.append("the first column has no name")
        elif present is not False and _lacks_last(rows[filled[titles]], body):
            lacking, present = len(first) - width, True
            notes.append(f"no row has a value for {listed(first[width:], 3)}")
    if present is None and not reader.options.columns:
        raise DataError(
            f"Cannot tell whether the first row of {origin} ({listed(first, 4)}) names the "
            "columns or is data. Give --header or --no-header."
        )
    if not present:
        first, notes[-1] = [""] * len(first), "no header"
    elif may_skip and len(body) > 2 and is_units(body[0], body[1:]):
        notes.append(f"skipped the row of units ({listed(filter(None, body[0]), 3)})")
        further += 1
    start = filled[titles + further] + 1 if present else filled[titles]
    data = sample[titles + further + bool(present) :]
    footer = find_footer(data, ending, lambda: islice(all_rows(), start, None)) if may_skip else []
    if footer:
        count = f"{len(footer)} rows, from" if len(footer) > 1 else "row,"
        notes.append(f"skipped the last {count} {_shown(footer[0])}")
    return Header(first, start, len(footer), notes, lacking)


def names_all(row: Row, columns: Iterable[str]) -> bool:
    """Whether a row is a header because it names each of the columns that are expected."""
    return {*map(name_key, row)}.issuperset(map(name_key, columns))


def is_title(row: Row, width: int) -> bool:
    """Whether a row above such a header is too unlike data to be refused as misplaced."""
    return len(row) != width or not all(row[:2])


def _shown(row: Row) -> str:
    return quoted(next(filter(None, row)), 30)


def _above_notes(table: list[list[str]]) -> list[list[str]]:
    """Without the last rows of one phrase each, which say nothing about the header."""
    phrases = [sum(map(bool, row)) == 1 and not is_number("".join(row)) for row in table]
    if phrases.count(False) < 3:
        return table
    return table[: len(table) - phrases[::-1].index(False)]


def _other_width(first: Row, body: Sequence[Row], reader: Reader) -> int | None:
    """The width of every row below, if the first has another and is no title over a header."""
    widths = {len(row) for row in body}
    if len(widths) != 1 or len(first) in widths:
        return None
    return None if len(body) > 1 and _is_header(body[0], body[1:], reader) else widths.pop()


def _has_row_names(names: Row, body: Sequence[Row], holds_separator: bool) -> bool:
    """R's write.table starts each row with a name of its own, and has no header for those."""
    row_names = [row[0] for row in body]
    if len(set(row_names)) < len(body) or not all(row_names) or not any(row[-1] for row in body):
        return False
    is_counted = row_names == [str(n + 1) for n in range(len(body))] and len(body) > 1
    if re.fullmatch(r"(?i)(.*[\W_])?(id|no|nr|n|index|row)|#|.*[,;|\t].*|", names[0]):
        return False  # it names the first column, or was not split
    evidence = [not holds_separator, is_counted, len(names) > 1]
    return sum(evidence) > 1


def _lacks_last(names: Row, body: Sequence[Row]) -> bool:
    """Whether short rows have no likelier cause: a name with a comma, or another separator."""
    width = len(body[0])
    is_split = len({name.startswith(" ") for name in names[1:]}) > 1
    is_unsplit = width == 1 and all(re.search(r"[,;|\t]", row[0]) for row in body)
    return not (is_blank(names[width:]) or is_split or is_unsplit)


def _count_titles(table: list[list[str]], positions: list[int], reader: Reader) -> int:
    """Comments are passed over. Other short rows are titles only above a clear header."""
    width = median_high(map(len, table))
    comments = 0
    while len(table[comments]) != width and table[comments][0].startswith(_COMMENT):
        comments += 1
    sizes = [sum(map(bool, row)) for row in table]
    usual = median_high(sizes[len(sizes) // 2 :])
    for index in range(comments, min(len(table) - 1, _MOST_TITLES)):
        row, below, *data = table[index:]
        is_joined = positions[index + 1] == positions[index] + 1 and sizes[index] > 1
        if is_joined and row[0] and not below[0] and has_options(row, below, data):
            return index if reader.options.header is not False else comments
        is_set_apart = positions[index + 1] > positions[index] + 1 and sizes[index] < usual
        if sizes[index] > usual / 2 and not is_set_apart:
            if index == comments or reader.options.header is False:
                break
            body = [below, *data]
            found = bool(count_subheaders(row, body)) or _is_header(row, body, reader)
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
    is_numbered = start is not None and (
        start <= 1 or _FIRST_NAMING_YEAR <= start <= _LAST_NAMING_YEAR
    )
    is_numbered &= all(_start_of_run(row) is None for row in body[:1])
    words_over_numbers = like_data = recurring_words = unlike_data = 0
    chance_if_data, copies = 1.0, min(body.count(first), len(body) // 4)
    names_prose = may_be_name = False
    for cell, below in beside_columns(first, body):
        values = Counter(value.lower() for value in below if value.lower() not in missing)
        if cell.lower() in missing:
            continue
        is_word = not is_number(cell)
        numbers = sum(n for value, n in values.items() if is_number(value))
        over_numbers = numbers > _NUMBER_COLUMN * values.total()
        if over_numbers and is_word and values[cell.lower()] <= copies:
            words_over_numbers += 1
        elif cell.lower() in values or (not (is_word or is_numbered) and (numbers or not values)):
            like_data += 1
            recurring_words += is_word
        elif not over_numbers:
            # Good and Turing: a new value is about as likely as one that was seen just once.
            chance = (sum(n == 1 for n in values.values()) + 1) / (values.total() + 1)
            chance_if_data *= chance
            unlike_data += chance < 0.5
            is_usual = cell.lower() in _PROSE_NAMES
            phrases = [value for value in values if value.count(" ") > 1]
            names_prose |= is_usual and 2 * len(phrases) > len(values)
            may_be_name |= is_usual or (len(phrases) == len(values) > 2 and " " not in cell)
    if words_over_numbers:
        return words_over_numbers + unlike_data >= like_data or is_numbered or copies > 0 or None
    is_telling = len(body) >= _FEWEST_BELOW
    is_unlikely = is_telling and chance_if_data < _UNLIKELY
    if like_data == recurring_words == 1:  # a column may be named for one of its values: spam
        if len(names) > 1 and (names_prose or reader.is_known(names)):
            return True
        if unlike_data < 2 and ((is_telling and chance_if_data < _DOUBTFUL) or may_be_name):
            return None
    if like_data and like_data >= unlike_data and not is_numbered:
        if recurring_words or not is_unlikely:
            return False
        # Numbers such as wavelengths can be names too.
        if USUAL_NAMES.intersection(names):
            return True
        return None if chance_if_data < _ALL_BUT_IMPOSSIBLE else False
    if is_unlikely or USUAL_NAMES.intersection(names) or reader.is_known(names):
        return True
    if 2 * sum(name.endswith("?") for name in names) >= len(names) > 1:
        return None if any(cell.endswith("?") for row in body for cell in row) else True
    return False if like_data == len(names) else None


def _start_of_run(row: Row) -> int | None:
    """The first of a row's numbers, if they run on as names do: 0, 1, 2 or 2019, 2020."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,4}", cell)]
    is_run = all(after == before + 1 for before, after in pairwise(numbers))
    fewest = 2 if numbers and numbers[0] >= _FIRST_NAMING_YEAR else 3  # 1, 2 may well be data
    return numbers[0] if is_run and len(numbers) >= fewest else None
