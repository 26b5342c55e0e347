"""Choosing the label, and finding its classes."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Name, Source
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.classes import (
    MOST_CLASSES,
    MOST_SPELLINGS,
    check_class_count,
    class_name,
    match_classes,
)
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.feature import Feature, Matching
from bayesdb.features.tags import find_separator
from bayesdb.features.values import count_values, merge_notes, merge_spellings
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.model.definition import Label
from bayesdb.model.result_columns import own_columns
from bayesdb.training.options import TrainingOptions

_USUAL_NAMES = ("label", "class", "target")
_MOST_LISTS = 30  # the combinations of up to five tags can still serve as classes
_NO_LABEL = set(MISSING_MARKERS) - {"none", "-", "."}  # which may well name a class


@dataclass(frozen=True)
class FoundLabel:
    label: Label
    spellings: dict[str, int]
    """The class of each spelling."""
    labelled_rows: int
    unlabelled_rows: int
    merged: Name | None = None
    """The label's table of merged spellings."""


def find_label(engine: Engine, source: Source, options: TrainingOptions) -> FoundLabel:
    engine.activity = "Finding the classes"
    column, guessed = _choose(source, options), options.label is None
    counted = count_values(engine, source, {0: read_column(engine, column, Kind.CATEGORY)})
    distinct = engine.value(engine.sql("SELECT count(*) FROM {}", counted))
    if not distinct:
        raise DataError(f"{quoted(source.title)} has no rows. Load some rows to train on.")
    if distinct > _MOST_LISTS and column.family in (Family.TEXT, Family.OTHER):
        _refuse_tags(engine, source, column, counted)
    if distinct > MOST_SPELLINGS:
        raise _refusal(engine, source, column, guessed, _too_many(distinct))

    merged = merge_spellings(engine, counted, options.case_sensitive)
    rows = engine.rows(
        engine.sql(
            "SELECT value, shown, row_count, keep_case, keep_zeros, keep_forms FROM {}", merged
        )
    )
    shown = {value: class_name(name, column.family) for value, name, *_ in rows}
    sizes: Counter[str] = Counter()
    for value, _, count, *_ in rows:
        sizes[shown[value]] += count
    unlabelled = sizes.pop("", 0)
    if problem := _problem(column, guessed, sizes, unlabelled):
        raise _refusal(engine, source, column, guessed, problem)

    classes = in_order(sizes, column.family)
    position = {name: k for k, name in enumerate(classes)}
    label = Label(column.name, guessed, column.type, column.family, Matching(*rows[0][3:]), classes)
    spellings = {value: position[name] for value, name in shown.items() if name}
    return FoundLabel(label, spellings, sizes.total(), unlabelled, merged)


def label_notes(engine: Engine, found: FoundLabel) -> Iterator[str]:
    """Sentences on what was made of the label's values."""
    column = found.label.column
    if found.merged:
        yield from merge_notes(engine, found.merged, {0: column})
    for name in found.label.classes:
        if name.strip().lower() in _NO_LABEL:
            yield (
                f"{quoted(name)} in {column} is taken as a class. If it means that a row has no "
                f"label, read the file with --missing {shlex.quote(name)}, or make it NULL."
            )


def match_label(engine: Engine, source: Source, label: Label) -> FoundLabel:
    """A model's label in further rows. Classes that are new to it come last."""
    column = Feature(label.column, Kind.CATEGORY).find(source)
    counted = count_values(engine, source, {0: read_column(engine, column, Kind.CATEGORY)})
    query = "SELECT value, row_count FROM {} ORDER BY row_count DESC, value LIMIT {}"
    rows = engine.rows(engine.sql(query, counted, MOST_SPELLINGS + 1))
    check_class_count(len(rows), source.title)
    matched = match_classes(engine, (value for value, _ in rows), label.classes, label.matching)
    shown = {value: class_name(matched[value], column.family) for value, _ in rows}
    shown = {v: matched[v] if matched[v] in label.classes else name for v, name in shown.items()}
    classes = tuple(dict.fromkeys([*label.classes, *filter(None, shown.values())]))
    labelled = sum(count for value, count in rows if shown[value])
    if not labelled or len(classes) > MOST_CLASSES:
        problem = _too_many(len(classes)) if labelled else "has no value in any row"
        raise _refusal(engine, source, column, False, problem)
    new = classes[len(label.classes) :]
    if new and label.family not in (Family.TEXT, column.family):
        label = replace(label, family=Family.TEXT, type=engine.dialect.type_of(Family.TEXT))
    elif new and label.family == Family.TEXT:  # an enum would not have them
        label = replace(label, type=engine.dialect.type_of(Family.TEXT))
    spellings = {value: classes.index(name) for value, name in shown.items() if name}
    unlabelled = sum(count for _, count in rows) - labelled
    return FoundLabel(replace(label, classes=classes), spellings, labelled, unlabelled)


def in_order(classes: Iterable[str], family: Family) -> tuple[str, ...]:
    return tuple(sorted(classes, key=float if family.numeric else str))


def _choose(source: Source, options: TrainingOptions) -> Column:
    if options.label is not None:
        return source.require(options.label, "--label")
    taken = own_columns(source.columns)
    taken.update(column.name for column in source.named(options.ignore, "--ignore"))
    for flag, name in (
        ("--weight", options.weight),
        ("--time", options.time),
        ("--group", options.group),
    ):
        if name:
            taken.add(source.require(name, flag).name)
    candidates = [column for column in source.columns if column.name not in taken]
    if not candidates:
        raise DataError(f"{quoted(source.title)} has no column that could be the label.")
    named = [column for column in candidates if column.name.strip().lower() in _USUAL_NAMES]
    return named[0] if len(named) == 1 else candidates[-1]


def _problem(column: Column, guessed: bool, sizes: Counter[str], unlabelled: int) -> str | None:
    if not sizes:
        return "is empty in every row"
    if len(sizes) == 1:
        return f"has only one class, {listed(sizes)}"
    if len(sizes) > MOST_CLASSES:
        return _too_many(len(sizes))
    if column.family == Family.OTHER:
        return f"is of type {column.type}"
    if not guessed:
        return None
    if unlabelled > sizes.total():
        return "is empty in most rows"
    if len(sizes) >= 5 and len(sizes) > sizes.total() / 2:
        return f"has {len(sizes):,} different values in {sizes.total():,} rows"
    if column.family == Family.FLOAT and not all(float(name).is_integer() for name in sizes):
        return "holds fractions, which look like measurements"
    return None


def _refuse_tags(engine: Engine, source: Source, column: Column, counted: Name) -> None:
    query = "SELECT value FROM {} ORDER BY row_count DESC, value LIMIT 600"
    if find_separator(value for (value,) in engine.rows(engine.sql(query, counted))):
        raise DataError(
            f"The label {quoted(column.name)} of {quoted(source.title)} holds lists of tags, but "
            "a row can have only one class. Train a model for each tag, on a SELECT that has a "
            "yes-or-no column for it, or choose another --label."
        )


def _too_many(distinct: int) -> str:
    return f"has {distinct:,} different values, and the limit is {MOST_CLASSES:,} classes"


def _refusal(
    engine: Engine, source: Source, column: Column, guessed: bool, problem: str
) -> DataError:
    subject = f"{quoted(column.name)} of {quoted(source.title)}"
    if not guessed:
        return DataError(f"The label {subject} {problem}. Choose another --label, or other rows.")
    likely = _likely_labels(engine, source, column)
    hint = f" Likely columns: {listed(likely)}." if likely else ""
    return DataError(
        f"The label was guessed to be {subject}, which {problem}. Name it with --label.{hint}"
    )


def _likely_labels(engine: Engine, source: Source, refused: Column) -> list[str]:
    """The columns with the fewest values in the first rows."""
    skipped = own_columns(source.columns) | {refused.name}
    columns = [c for c in source.columns if c.name not in skipped and c.family != Family.OTHER]
    if not columns:
        return []
    rows = engine.rows(engine.sql("SELECT {} FROM {} LIMIT 2000", columns, source))
    distinct = {c.name: len({row[i] for row in rows} - {None}) for i, c in enumerate(columns)}
    few = [name for name, count in distinct.items() if 2 <= count <= min(100, len(rows) / 2)]
    return sorted(few, key=distinct.__getitem__)
