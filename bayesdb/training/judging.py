"""Judging each column: a category, a number, a date, text, or nothing to learn from.

A small sample settles the plain cases. Where the answer turns on every row, as for a constant or
an identifier, the column's values are counted in the database.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from bayesdb.engines.sql import ROW, Column, Family, Sql
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.files.options import MAX_COLUMNS, MISSING_MARKERS
from bayesdb.model.attributes import Kind, is_missing_marker, read_column
from bayesdb.model.result_columns import own_columns
from bayesdb.model.tokens import UNSPACED
from bayesdb.model.values import count_values
from bayesdb.training.options import TrainingOptions
from bayesdb.training.rows import LabelledRows

_SAMPLE_ROWS = 600
_LONGEST_SAMPLED = 400
_NUMBER = re.compile(r"\s*[-+]?((0|[1-9]\d{0,14})(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:[\d.]+)?(Z|[-+][\d:]+)?)?", re.ASCII)
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z]I[dD]|编号|序号")

Verdict = Kind | str
"""A kind, or the reason to leave a column out."""


@dataclass(frozen=True)
class Profile:
    """A column's values over all rows. A word is a value that is not a number."""

    present: int = 0
    distinct: int = 0
    distinct_numbers: int = 0
    words: int = 0
    distinct_words: int = 0
    whole: bool = True
    span: float = 0.0


def judge_columns(
    rows: LabelledRows, options: TrainingOptions, missing_is_value: bool
) -> tuple[dict[str, Kind], dict[str, str]]:
    """The kind of each column to learn from, and the reason for each that is left out."""
    rows.engine.activity = "Judging the columns"
    skipped = {ROW, rows.found.label.column, rows.weight_column and rows.weight_column.name}
    columns = [column for column in rows.source.columns if column.name not in skipped]
    if len(columns) > MAX_COLUMNS:
        raise DataError(
            f"{quoted(rows.source.title)} has {len(columns):,} columns, and the limit is "
            f"{MAX_COLUMNS:,}. Train on a SELECT of fewer."
        )
    own = own_columns(rows.source.columns)
    verdicts = {c: _by_type(c, c.name in own) for c in columns} | _by_option(rows, options, columns)
    samples = _samples(rows, [column for column in columns if not verdicts[column]])
    verdicts |= {column: _by_sample(column, values) for column, values in samples.items()}
    for column, profile in _profiles(rows, [c for c in columns if not verdicts[c]]).items():
        tells_by_absence = missing_is_value and profile.present < rows.size
        verdicts[column] = _by_profile(column, samples[column], profile, tells_by_absence)

    kinds = {c.name: v for c, v in verdicts.items() if isinstance(v, Kind)}
    left_out = {c.name: str(v) for c, v in verdicts.items() if c.name not in kinds}
    if not kinds:
        reasons = "; ".join(f"{quoted(name)}: {why}" for name, why in list(left_out.items())[:8])
        raise DataError(
            f"{quoted(rows.source.title)} has no column to learn from besides the label "
            f"{quoted(rows.found.label.column)}{f' ({reasons})' if reasons else ''}. "
            "Add one, or name one with --categorical, --numeric or --text."
        )
    return kinds, left_out


def _by_option(
    rows: LabelledRows, options: TrainingOptions, columns: Sequence[Column]
) -> dict[Column, Verdict]:
    verdicts: dict[Column, Verdict] = {}
    for option, names, verdict in (
        ("--ignore", options.ignore, "ignored"),
        ("--categorical", options.categorical, Kind.CATEGORY),
        ("--numeric", options.numeric, Kind.NUMBER),
        ("--text", options.text, Kind.TEXT),
    ):
        for column in rows.source.named(names, option):
            if column not in columns:
                raise UsageError(
                    f"{option} names {listed([column.name])}, which is the label, the weight or "
                    "the row number. Leave it out, or name another label with --label."
                )
            if verdicts.setdefault(column, verdict) != verdict:
                raise UsageError(f"Two options name the column {quoted(column.name)}. Keep one.")
    return verdicts


def _by_type(column: Column, is_own: bool) -> Verdict | None:
    if is_own:
        return "a result column"
    if column.family == Family.OTHER:
        return f"of type {column.type}"
    return Kind.DATE if column.family.temporal else None


def _by_sample(column: Column, values: Sequence[str]) -> Verdict | None:
    """What is plain from a sample."""
    distinct = len(set(values))
    repeats = distinct < 0.9 * len(values)
    if column.family.numeric:
        numbers = set(map(float, values))
        fractional = not all(number.is_integer() for number in numbers)
        return Kind.NUMBER if len(numbers) > 2 and (repeats or fractional) else None
    if _look_like(values, _NUMBER, 0.98):
        return None
    if _look_like(values, _DATE, 1):
        return Kind.DATE
    words = fmean(map(_word_count, values))
    if (words > 2 and distinct > len(values) / 2) or (words >= 8 and distinct > 20):
        return Kind.TEXT
    return Kind.CATEGORY if distinct > 1 and repeats else None


def _by_profile(
    column: Column, sample: Sequence[str], profile: Profile, tells_by_absence: bool
) -> Verdict:
    if not profile.present:
        return "empty"
    if profile.distinct == 1:
        return Kind.CATEGORY if tells_by_absence else "constant"
    all_distinct = profile.distinct >= 0.95 * profile.present
    if column.family.numeric or _numbers_as_text(sample, profile):
        if all_distinct and profile.whole and _is_running(column, sample, profile):
            return "a running number"
        return Kind.NUMBER if profile.distinct_numbers > 2 else Kind.CATEGORY
    if all_distinct and (profile.present >= 10 or _ID_NAME.fullmatch(column.name)):
        return "an identifier"
    return Kind.CATEGORY


def _numbers_as_text(sample: Sequence[str], profile: Profile) -> bool:
    """A stray word among many measurements is an error to report, not a reason for categories."""
    stray = profile.distinct_words <= 3 and profile.words <= 0.02 * profile.present
    clean_enough = not profile.words or (stray and profile.distinct_numbers > 50)
    return clean_enough and _look_like(sample, _NUMBER, 0.98)


def _is_running(column: Column, sample: Sequence[str], profile: Profile) -> bool:
    """Whether whole numbers that hardly repeat were handed out rather than measured."""
    count, span = profile.present, profile.span
    if _ID_NAME.fullmatch(column.name) or (span == count and count >= 6):
        return True
    chance_repeats = count + span * math.expm1(-count / span)
    if chance_repeats >= 7 and count - profile.distinct <= chance_repeats / 10:
        return True
    numbers = [float(value) for value in sample if _NUMBER.fullmatch(value)]
    return len(numbers) >= 30 and all(a < b for a, b in pairwise(numbers))


def _look_like(values: Sequence[str], pattern: re.Pattern[str], share: float) -> bool:
    misfits = {v for v in set(values) if not pattern.fullmatch(v)}
    misfits = {v for v in misfits if v.strip().lower() not in MISSING_MARKERS}
    return sum(value in misfits for value in values) <= (1 - share) * len(values)


def _word_count(text: str) -> float:
    if text.isascii():
        return len(text.split())
    spaced, characters = re.subn(f"[{UNSPACED}]", " ", text)
    return len(spaced.split()) + 0.6 * characters


def _samples(rows: LabelledRows, columns: Sequence[Column]) -> dict[Column, list[str]]:
    """Some values of each column, as text, in the order of the file if that is known."""
    if not columns:
        return {}
    engine, place = rows.engine, rows.source.find(ROW)

    def start_of(column: Column) -> Sql:
        text = engine.phrase("as_text", read_column(engine, column, Kind.CATEGORY))
        return engine.sql("substr({}, 1, {})", text, _LONGEST_SAMPLED)

    order = engine.sql("coalesce({}, 0)", place) if place else Sql("source.bayesdb_shuffle")
    drawn = sorted(rows.sample([order, *map(start_of, columns)], _SAMPLE_ROWS), key=lambda r: r[0])
    samples = {}
    for i, column in enumerate(columns, 1):
        values = [row[i] for row in drawn if row[i] and not row[i].isspace()]
        if len(values) < 30 and len(drawn) < rows.size and column.family == Family.TEXT:
            query = "SELECT {0} FROM {1} WHERE trim({0}) <> '' ORDER BY {2} LIMIT 100"
            sparse = engine.sql(query, start_of(column), rows.relation(0), order)
            values = [value for (value,) in engine.rows(sparse)]
        samples[column] = values
    return samples


def _profiles(rows: LabelledRows, columns: Sequence[Column]) -> dict[Column, Profile]:
    if not columns:
        return {}
    engine, value = rows.engine, Sql("value")
    values = {i: read_column(engine, column, Kind.CATEGORY) for i, column in enumerate(columns)}
    query = engine.render(
        "training/profile",
        counted=count_values(engine, rows.relation(), values),
        number=engine.phrase("finite", engine.phrase("try_double", value)),
        is_marker=is_missing_marker(engine, value),
    )
    found = {term: Profile(*figures) for term, *figures in engine.rows(query)}
    return {column: found.get(i, Profile()) for i, column in enumerate(columns)}
