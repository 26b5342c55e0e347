"""A feature: one value that a model takes from each row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bayesdb.engines.sql import Column, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import Kind, keeps_type, read_column
from bayesdb.features.numbers import Spread
from bayesdb.features.times import clock_text, date_text, days, duration_text
from bayesdb.features.transforms import EXACT, TRANSFORMS, Cell
from bayesdb.files.rules import ParseRule

RARE = "\0rare"
"""Stands for a value that is too rare to show, in a model that is only put into words."""

_TEXTS = {Kind.DATE: date_text, Kind.TIME: clock_text, Kind.DURATION: duration_text}


@dataclass(frozen=True)
class Matching:
    """Which differences in spelling make two values of a column different."""

    keep_case: bool = False
    keep_zeros: bool = False
    """Whether 1.1 and 1.10 differ. They do only where training has both."""
    keep_forms: bool = True
    """Likewise for 007 and 7, true and 1, full-width letters, and the kinds of space."""


@dataclass(frozen=True)
class Feature:
    """Its identity is the columns, the kind and the transform. The rest is what training found."""

    column: str
    kind: Kind
    """What the column is read as."""
    transform: str | None = None
    """The tag of one of TRANSFORMS, if the feature is not the column's own value."""
    matching: Matching = field(default=Matching(), compare=False)
    coverage: float = field(default=1.0, compare=False)
    """The share of new rows in which training expects a value that it knows."""
    spread: Spread | None = field(default=None, compare=False)
    rule: ParseRule = field(default=ParseRule(), compare=False)
    since: "Feature | None" = None
    """Another date, if the feature is the time that passed from it to this column's."""
    separator: str = field(default=",", compare=False)
    """What stands between tags."""
    tags: tuple[str, ...] = ()
    """The one that the transform `has` looks for. For a whole list, all those counted apart."""

    def __post_init__(self) -> None:
        if self.transform and self.transform not in TRANSFORMS:
            raise ValueError(f"{quoted(self.transform)} is no transform of a column")

    @property
    def subject(self) -> str:
        """What it tells of."""
        return f"time from {self.since.column} to {self.column}" if self.since else self.column

    @property
    def name(self) -> str:
        if self.transform == "has":
            return f"{self.column} ({self.tags[0]})"
        is_named = self.transform and TRANSFORMS[self.transform].is_named and not self._is_spelt
        return f"{self.subject} ({self.transform})" if is_named else self.subject

    @property
    def title(self) -> str:
        """Its name beside one of its values."""
        return self.subject if self.transform in EXACT else self.name

    @property
    def gives(self) -> Kind:
        """The kind of its values: a number, a category, text or tags."""
        if self.transform:
            return TRANSFORMS[self.transform].gives
        return Kind.NUMBER if self.kind.is_measured else self.kind

    @property
    def scale(self) -> Kind:
        """What its numbers measure. features/times.py has the units."""
        if self.transform == "time of day":
            return Kind.TIME
        return Kind.DURATION if self.since else self.kind

    @property
    def _is_spelt(self) -> bool:
        """Whether it is an exact date, time or duration, whose keys are written as such."""
        return self.transform in EXACT and self.scale != Kind.NUMBER

    @property
    def named_values(self) -> Mapping[str, str]:
        if self.transform == "has":
            return {"1": f"has {self.tags[0]}", "0": f"lacks {self.tags[0]}"}
        return TRANSFORMS[self.transform].named_values if self.transform else {}

    def read(self, writer: Writer, source: Source) -> Sql:
        """Its value in a row of the source, NULL if missing."""
        plain = value = self._value(writer, source)
        if self.kind == Kind.DATE:
            plain = days(writer, value, self.since._value(writer, source) if self.since else None)
        if not self.transform:
            return plain
        if self._is_spelt:
            spelt = writer.formulas("features/times")
            return spelt(
                self.scale.name.lower() + "_key", value if self.scale == Kind.DATE else plain
            )
        cell = Cell(value, plain, self.written(writer, source), self.separator, self.tags)
        return TRANSFORMS[self.transform].sql(writer, cell)

    def written(self, writer: Writer, source: Source) -> Sql:
        """The column's text."""
        return read_column(writer, self.find(source), Kind.TEXT, self.rule)

    def _value(self, writer: Writer, source: Source) -> Sql:
        return read_column(writer, self.find(source), self.kind, self.rule)

    def own_type(self, writer: Writer, source: Source) -> Sql | None:
        """The type in which `read` gives a category, unless that is text."""
        if self.transform:
            name = TRANSFORMS[self.transform].type
            return Sql(name) if name and not self._is_spelt else None
        return Sql(column.type) if keeps_type(writer, column := self.find(source)) else None

    @property
    def column_names(self) -> tuple[str, ...]:
        return (self.since.column, self.column) if self.since else (self.column,)

    def columns(self, source: Source) -> list[Column]:
        """Those that `read` needs."""
        return [*(self.since.columns(source) if self.since else ()), self.find(source)]

    def find(self, source: Source) -> Column:
        if column := source.find(self.column):
            return column
        raise DataError(f"{quoted(source.title)} has no column {quoted(self.column)}.")

    def show(self, number: float, digits: int = 10) -> str:
        """One of its numbers, as a person would write it."""
        if self.scale in _TEXTS:
            return _TEXTS[self.scale](number)
        return f"{float(f'{number:.{digits}g}'):.15g}"

    def show_apart(self, first: float, second: float) -> tuple[str, str]:
        """Two of its means, with few digits, but enough to tell them apart."""
        if self.scale in (Kind.DATE, Kind.TIME) and first // 1 != second // 1:
            first, second = first // 1, second // 1
        texts = [(self.show(first, n), self.show(second, n)) for n in (4, 7, 10, 15)]
        return next((pair for pair in texts if pair[0] != pair[1]), texts[-1])

    def describe(self, value: str) -> str:
        """One of a category's values in words."""
        if value in self.named_values:
            return f"{self.subject} {self.named_values[value]}"
        if not value:
            return f"{self.subject} is missing"
        if value == RARE:
            return f"{self.title} is a rare value"
        if self.transform == "value" and not self._is_spelt and "." in value:
            value = value.rstrip("0").rstrip(".")
        return f"{self.title} = {value}"


def has_text(features: Iterable[Feature]) -> bool:
    return any(feature.gives == Kind.TEXT for feature in features)
