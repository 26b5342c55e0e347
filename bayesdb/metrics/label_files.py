"""A file of true labels beside a file of predicted ones.

Each has one label on a line, or lines of `name label` that are matched by name.
"""

import csv
from collections import Counter
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.header import LABEL_HEADINGS, USUAL_NAMES
from bayesdb.files.options import DELIMITERS, ReadOptions
from bayesdb.files.rows import is_blank_line, is_number

File = str | PathLike[str]

_MOST_TITLES = 10  # lines above the labels; any later line is a label
_UNLIKELY = 0.1  # the chance that a label occurs just once, under which a lone value is no label
_NAMES_DIFFER = 0.8  # in so many of their lines; the first words of labels recur more
_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # the csv module needs one, and from Python 3.13 refuses a line feed


@dataclass(frozen=True)
class _LabelFile:
    title: str
    rows: list[list[str]]
    """The cells of each line. A blank line has none."""
    above: list[str]
    """The lines that were taken for titles, or for a heading with an unusual name."""

    @property
    def labels(self) -> list[str]:
        return [row[-1] if row else "" for row in self.rows]

    @property
    def is_named(self) -> bool:
        return any(len(row) > 1 for row in self.rows)

    def without(self, count: int) -> "_LabelFile":
        """With its first lines taken for titles."""
        above = [" ".join(row) for row in self.rows[:count] if row]
        return replace(self, rows=self.rows[count:], above=[*self.above, *above])


def pair_labels(
    actual: File, predicted: File, options: ReadOptions
) -> tuple[list[tuple[str, str]], list[str]]:
    """Each label with its prediction, and notes on the lines that were passed over."""
    files = [_read(path, options) for path in (actual, predicted)]
    if files[0].is_named != files[1].is_named:
        named, plain = files if files[0].is_named else files[::-1]
        if len(named.rows) > 2:  # fewer may be labels of two words
            raise DataError(
                f"{named.title} has lines of `name label`, but {plain.title} has labels alone. "
                "Write both the same way."
            )
        files = [replace(f, rows=[[" ".join(row)] for row in f.rows]) for f in files]
    if options.header is None:
        files = _without_lone_lines(files)
    pairs = _by_name(*files) if files[0].is_named else _by_place(*files)
    notes = [
        f"Passed over the top of {file.title}: {listed(file.above, 3)}. If that is a label, "
        "give --no-header."
        for file in files
        if file.above
    ]
    return pairs, notes


def _by_place(truths: _LabelFile, guesses: _LabelFile) -> list[tuple[str, str]]:
    ours, theirs = truths.labels, guesses.labels
    if len(ours) != len(theirs):  # then blank lines are spacing, not missing labels
        ours, theirs = ([label for label in labels if label] for labels in (ours, theirs))
    if len(ours) != len(theirs):
        longer = truths if len(ours) > len(theirs) else guesses
        first = next(filter(None, longer.labels))
        is_lone = [*ours, *theirs].count(first) == 1
        title = f", and remove the line {quoted(first)} if it is a title" if is_lone else ""
        raise DataError(
            f"{truths.title} has {len(ours):,} labels, but {guesses.title} has {len(theirs):,}. "
            f"Give one prediction for each label{title}."
        )
    return [pair for pair in zip(ours, theirs, strict=True) if any(pair)]


def _by_name(truths: _LabelFile, guesses: _LabelFile) -> list[tuple[str, str]]:
    ours, theirs = _labels_by_name(truths), _labels_by_name(guesses)
    for names, file, others, other in (
        (ours, truths, theirs, guesses),
        (theirs, guesses, ours, truths),
    ):
        if unmatched := [name for name in names if name not in others]:
            raise DataError(
                f"{file.title} names {listed(unmatched)}, which {other.title} lacks. "
                "Give both files the same names."
            )
    return [(label, theirs[name]) for name, label in ours.items()]


def _labels_by_name(file: _LabelFile) -> dict[str, str]:
    rows = [row for row in file.rows if row]
    if any(len(row) > 2 for row in rows):
        raise DataError(
            f"{file.title} has more columns than a name and a label. "
            "Name it with --table, and its columns with --actual and --predicted."
        )
    if repeated := [name for name, count in Counter(row[0] for row in rows).items() if count > 1]:
        raise DataError(f"{file.title} names {listed(repeated)} twice. Keep one line each.")
    return {row[0]: "".join(row[1:]) for row in rows}


def _read(path: File, options: ReadOptions) -> _LabelFile:
    """Without a heading, if it has a usual name, nor the titles above that."""
    title = quoted(path, 200)
    lines = _lines(path, options)
    separator = options.separator if options.separator != DELIMITERS["space"] else None
    if options.separator is None:  # that of the last half, which has no title
        filled = [line for line in lines[len(lines) // 2 :] if line]
        separator = next((s for s in _SEPARATORS if all(s in line for line in filled)), None)
    rows = [_cells(line, separator) for line in lines]
    while len(rows[-1]) > 1 and not any(row[0] for row in rows if row):  # an empty first column
        rows = [row[1:] for row in rows]
    place = _find_heading(rows) if options.header is None else 0 if options.header else None
    if place is None:
        return _with_names(_LabelFile(title, rows, []), separator)
    file = replace(_LabelFile(title, rows, []).without(place), rows=rows[place + 1 :])
    if not any(file.rows):
        raise DataError(f"{title} has a heading but no labels. Give a label on each line.")
    heading = [cell.lower() for cell in rows[place]]
    if len(heading) == 1:
        return _with_names(file, separator)
    rows = [row + [""] * (len(heading) - len(row)) if row else [] for row in file.rows]
    is_label_first = heading[0] in LABEL_HEADINGS and heading[-1] not in LABEL_HEADINGS
    return replace(file, rows=[row[::-1] for row in rows] if is_label_first else rows)


def _find_heading(rows: list[list[str]]) -> int | None:
    """A usual name is a label like any other if it recurs, or stands below one that does."""
    counts = Counter(map(tuple, rows))
    for place, row in enumerate(rows[:_MOST_TITLES]):
        if row and counts[tuple(row)] > 1:
            break
        if _is_heading(row):
            return place
    return None


def _with_names(file: _LabelFile, separator: str | None) -> _LabelFile:
    """Lines of two parts that mostly differ in one are names and labels. Others are labels."""
    rows = file.rows
    if not any(len(row) > 1 for row in rows):
        rows = [row[0].split(None, 1) if row else [] for row in rows]
    filled = [row for row in rows if row]
    body = filled[min(_MOST_TITLES, len(filled) // 4) :]  # a title may be anything
    if 2 * sum(len(row) > 1 for row in body) > len(body) and separator != DELIMITERS["none"]:
        firsts, lasts = ({row[k] for row in filled} for k in (0, -1))
        if len(firsts) > _NAMES_DIFFER * len(filled):
            return replace(file, rows=rows)
        if len(lasts) == len(filled) and (separator or all(map(is_number, lasts))):
            return replace(file, rows=[row[::-1] for row in rows])
    return replace(file, rows=[[(separator or " ").join(row)] if row else [] for row in file.rows])


def _without_lone_lines(files: list[_LabelFile]) -> list[_LabelFile]:
    """Without titles and unusual headings: first lines unlike any label, where labels recur."""
    counts = Counter(label.casefold() for file in files for label in file.labels[_MOST_TITLES:])
    if not counts:
        counts = Counter(label.casefold() for file in files for label in file.labels[2:])
    tops = [_count_lone(file, counts) for file in files]
    shorter = [file.without(top) for file, top in zip(files, tops, strict=True)]
    before, after = ([sum(map(bool, f.rows)) for f in both] for both in (files, shorter))
    is_worse = before[0] == before[1] and after[0] != after[1]  # then a label was merely rare
    return files if is_worse or not all(after) else shorter


def _count_lone(file: _LabelFile, below: Counter[str]) -> int:
    labels = [label.casefold() for label in file.labels]
    are_numbers = all(is_number(label) for label in below if label)
    # Good and Turing: a new label is about as likely as one that was seen just once.
    do_recur = sum(n == 1 for n in below.values()) + 1 < _UNLIKELY * (below.total() + 1)

    def is_lone(place: int) -> bool:
        label = labels[place]
        if label in below or labels[:_MOST_TITLES].count(label) > 1 or is_number(label):
            return False
        if file.is_named and any(map(str.isdigit, file.rows[place][0])):
            return False  # a name like the others
        is_apart = labels[place + 1 : place + 2] == [""] and labels.count("") == 1
        return bool(below) and (do_recur or are_numbers or is_apart)

    count = 0
    for place in range(min(_MOST_TITLES, len(labels) - 1)):
        if labels[place] and not is_lone(place):
            break
        count = place + 1 if labels[place] or count else 0
    return count


def _is_heading(cells: list[str]) -> bool:
    """Words of a single cell must all be usual names, since "first class" is a label."""
    names = {cell.lower() for cell in cells}
    if names & LABEL_HEADINGS:
        return not any(map(is_number, names))
    words = {word for name in names for word in name.split()}
    return len(words) > 1 and words <= USUAL_NAMES


def _cells(line: str, separator: str | None) -> list[str]:
    """Without the quotes and the empty last cells that a spreadsheet writes."""
    if not line:
        return []
    cells = [
        cell.strip() for cell in next(csv.reader([line], delimiter=separator or _NO_SEPARATOR))
    ]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _lines(path: File, options: ReadOptions) -> list[str]:
    try:
        text = Path(path).read_text(options.encoding or "utf-8").removeprefix("\ufeff")
    except OSError as error:
        raise DataError(
            f"Cannot read {quoted(path, 200)}: {error.strerror}. "
            "Give two label files, or name the columns' table with --table."
        ) from error
    except UnicodeError as error:
        raise DataError(
            f"{quoted(path, 200)} is not {options.encoding or 'UTF-8'}. "
            "Name its encoding with --encoding."
        ) from error
    lines = ["" if is_blank_line(line) else line.strip() for line in text.split("\n")]
    if not (kept := "\n".join(lines[options.skip or 0 :]).strip("\n")):
        raise DataError(f"{quoted(path, 200)} is empty. Give a file with a label on each line.")
    return kept.split("\n")
