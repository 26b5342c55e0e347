"""Dealing labelled rows into folds: shuffled, by group, or period by period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Name, Source, Sql
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.training.holding_out import HoldOut, group_of, time_of
from bayesdb.training.periods import Period, periods_to_test
from bayesdb.training.repeats import repeats_are_copies
from bayesdb.training.rows import LabelledRows

PART = Column("bayesdb_fold", "INTEGER", Family.INTEGER)
"""The number of the part that a row was dealt to."""

_MOST_FOLDS = 1_000
_GROUP_PARTS = 3  # in each period. More would train on more groups, but each is one more model
_UNITS = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class FoldOptions:
    count: int = 10
    seed: int = 0
    every: str | None = None
    shuffle: bool = False
    """Whether folds are plain, though the rows have a time."""

    def __post_init__(self) -> None:
        if not 2 <= self.count <= _MOST_FOLDS:
            raise UsageError(f"--folds is {self.count}. Give 2 to {_MOST_FOLDS:,}.")
        if self.every not in (None, *_UNITS):
            raise UsageError(f"--every is {quoted(self.every)}. Give one of {', '.join(_UNITS)}.")


@dataclass(frozen=True)
class Split:
    """The part that one model is tested on, and those that it is trained on."""

    fold: int
    tested: int
    trained: Sequence[int]


@dataclass(frozen=True)
class Folds:
    source: Source
    """The labelled rows, with PART."""
    splits: Sequence[Split]
    sizes: dict[int, int]
    """Of each part."""
    periods: Sequence[Period] = ()
    """That of each fold, if they go by time."""

    @staticmethod
    def rows_in(engine: Engine, source: Source, parts: Sequence[int]) -> Source:
        rows = engine.sql("(SELECT * FROM {} WHERE {} IN ({}))", source, PART, list(parts))
        return replace(source, relation=rows)


def deal(
    rows: LabelledRows, features: Sequence[Feature], hold_out: HoldOut, options: FoldOptions
) -> Folds:
    """The rows' source has a line. Rows that are copies in the `features` stay together."""
    engine, source = rows.engine, rows.source
    engine.activity = "Dealing the rows into folds"
    if options.shuffle or not hold_out.time:
        dealt = _shuffled(rows, features, hold_out.group, options.count, options.seed)
        folded, sizes = _with_parts(engine, source, dealt)
        parts = sorted(sizes)
        return Folds(folded, [Split(p, p, [q for q in parts if q != p]) for p in parts], sizes)

    periods = periods_to_test(rows, hold_out.time, options.every, options.count)
    width = _GROUP_PARTS if hold_out.group else 1
    query = engine.render(
        "training/assign_periods",
        source=rows.relation(),
        line=source.line,
        time=time_of(engine, source, hold_out.time),
        period=engine.dialect.bin(Name("moment"), [period.begins for period in periods]),
        width=width,
        groups=hold_out.group and _shuffled(rows, (), hold_out.group, width, options.seed),
    )
    folded, sizes = _with_parts(engine, source, engine.scratch("periods", query))

    def learnt_from(part: int) -> list[int]:
        earlier = [other for other in sorted(sizes) if other // width < part // width]
        return [other for other in earlier if width == 1 or other % width != part % width]

    splits = [Split(p // width, p, learnt_from(p)) for p in sorted(sizes) if learnt_from(p)]
    if not splits:
        raise DataError(
            f"No period of {quoted(source.title)} follows rows of other groups, so there is "
            "nothing to test. Leave out --group or --time."
        )
    return Folds(folded, splits, sizes, periods)


def _shuffled(
    rows: LabelledRows, features: Sequence[Feature], group: str | None, count: int, seed: int
) -> Name:
    """The table of sql/training/assign_folds.sql."""
    engine, source = rows.engine, rows.source
    columns = list(dict.fromkeys([*source.columns, *filter(None, [source.line])]))
    shuffled = replace(rows, source=replace(source, columns=columns)).relation(seed)
    texts = [f.read(engine, source) for f in features if f.kind == Kind.TEXT]
    together: list[Column | Sql] = []
    if group:
        key = group_of(engine, source, group)
        together += [key, engine.sql("CASE WHEN {} = '' THEN bayesdb_shuffle END", key)]
    elif texts or (features and repeats_are_copies(rows, features)):
        # A row that is on both sides would be recognised, not classified.
        together += dict.fromkeys(feature.find(source) for feature in features)
        if texts:  # rows that lack the text are alike by chance
            blank = "CASE WHEN coalesce({}, NULL) IS NULL THEN bayesdb_shuffle END"
            together.append(engine.sql(blank, texts))
    query = engine.render(
        "training/assign_folds", source=shuffled, line=source.line, folds=count, copies=together
    )
    dealt = engine.scratch("folds", query)
    if (filled := engine.value(engine.sql("SELECT max({}) FROM {}", PART, dealt))) < count:
        units = "groups" if group else "different labelled rows" if together else "labelled rows"
        raise DataError(
            f"{quoted(source.title)} has only {filled:,} {units}, too few for {count:,} folds. "
            "Give a lower --folds."
        )
    return dealt


def _with_parts(engine: Engine, source: Source, dealt: Name) -> tuple[Source, dict[int, int]]:
    joined = "(SELECT source.*, dealt.{0} FROM {1} JOIN {2} AS dealt ON dealt.line = source.{3})"
    relation = engine.sql(joined, PART, source, dealt, source.line)
    sizes = engine.pairs(engine.sql("SELECT {0}, count(*) FROM {1} GROUP BY {0}", PART, dealt))
    return replace(source, relation=relation, columns=[*source.columns, PART]), sizes
