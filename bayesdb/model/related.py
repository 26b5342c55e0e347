"""The other tables that a model takes features from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bayesdb.files.rules import ParseRule


class KeyType(StrEnum):
    """What two columns are compared as."""

    WHOLE = "whole numbers"
    NUMBER = "numbers"
    TEXT = "text"
    DAY = "dates"
    TIME = "times"

    @property
    def is_temporal(self) -> bool:
        return self in (KeyType.DAY, KeyType.TIME)


@dataclass(frozen=True)
class Key:
    """A column of the rows, and the one of a related table that it is compared with."""

    ours: str
    theirs: str
    type: KeyType
    rule: ParseRule = ParseRule()  # noqa: RUF009 - frozen
    """How ours was written in training."""
    keep_case: bool = False

    def __str__(self) -> str:
        return self.ours if self.ours == self.theirs else f"{self.ours}={self.theirs}"


class Aggregate(StrEnum):
    """What is made of a row's earlier events. related/aggregates.py has the formulas."""

    COUNT = "count"
    SHARE = "share"
    PACE = "pace"
    SUM = "sum"
    DAILY = "daily"
    MEAN = "mean"
    TREND = "trend"
    LEAST = "least"
    GREATEST = "greatest"
    DAYS_SINCE_LAST = "days_since_last"
    DAYS_SINCE_FIRST = "days_since_first"
    DAYS_BETWEEN = "days_between"
    LAST_NUMBER = "last_number"
    LAST_VALUE = "last_value"


@dataclass(frozen=True)
class RelatedFeature:
    """A column that the rows gain."""

    name: str
    column: str | None = None
    """Of the related table."""
    aggregate: Aggregate | None = None
    """None if the column is joined as it is."""
    span: int | None = None
    """Only the events of so many seconds before a row's time count."""
    value: str | None = None
    """Only the events with this value in the column count. An empty one stands for none."""
    decimals: int = 0
    """The column's numbers are rounded to so many, which makes their sums exact."""

    @property
    def reads_numbers(self) -> bool:
        is_other = self.aggregate in (None, Aggregate.LAST_VALUE) or self.value is not None
        return self.column is not None and not is_other


@dataclass(frozen=True)
class RelatedTable:
    name: str
    """That of a table or view, or the whole path of a file."""
    title: str
    """What the names of its features start with."""
    keys: tuple[Key, ...]
    is_look_up: bool
    """Whether it has one row for each key, and is joined. Else its rows are events."""
    time: Key | None = None
    """An event counts for a row if its time is earlier."""
    is_file: bool = False
    features: tuple[RelatedFeature, ...] = ()
    matched: float = 1.0
    """The share of the training rows that it had something for."""

    @property
    def compared(self) -> tuple[Key, ...]:
        return (*self.keys, self.time) if self.time else self.keys


def narrowed(tables: Sequence[RelatedTable], names: Collection[str]) -> tuple[RelatedTable, ...]:
    """With only the features of these names, and without the tables that then have none."""
    cut = (replace(t, features=tuple(f for f in t.features if f.name in names)) for t in tables)
    return tuple(table for table in cut if table.features)


def own_inputs(tables: Sequence[RelatedTable], names: Collection[str]) -> list[str]:
    """The columns that rows must have to give these: keys and times stand for related features."""
    added = {feature.name for table in tables for feature in table.features}
    keys = [key.ours for table in narrowed(tables, names) for key in table.compared]
    return list(dict.fromkeys([*(name for name in names if name not in added), *keys]))
