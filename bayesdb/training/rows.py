"""The labelled rows of a source, and seeded samples of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Row, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.features.checks import check_values
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.feature import Feature, has_text
from bayesdb.terms.tally import NO_FOLDS, CountedRows
from bayesdb.training.label import FoundLabel

SHUFFLE = Sql("source.bayesdb_shuffle")
SHUFFLE_RANGE = 2**31 - 1


@dataclass(frozen=True)
class LabelledRows:
    """The rows of `source` that have a class and, if rows are weighted, some weight."""

    engine: Engine
    source: Source
    found: FoundLabel
    weight_column: Column | None
    size: int

    @classmethod
    def of(
        cls,
        engine: Engine,
        source: Source,
        found: FoundLabel,
        weight: str | None,
        fewest_classes: int = 2,
    ) -> "LabelledRows":
        column = source.require(weight, "--weight") if weight else None
        rows = cls(engine, source, found, column, found.labelled_rows)
        return rows._without_weightless(column, fewest_classes) if column else rows

    @property
    def weight(self) -> Sql | None:
        column = self.weight_column
        return read_column(self.engine, column, Kind.NUMBER) if column else None

    def relation(self, seed: int | None = None, with_class: bool = True) -> Source:
        """The rows, with CLASS unless that is not wanted; given a seed, also with SHUFFLE."""
        engine, source = self.engine, self.source
        if seed is not None:
            shuffled = engine.subquery(
                "training/shuffled",
                source=source,
                columns=source.columns,
                line=source.line,
                seed=(seed * 2654435761 + 97531) % SHUFFLE_RANGE,
                prime=SHUFFLE_RANGE,
            )
            source = replace(source, relation=shuffled)
        if not (with_class or self.weight or self.found.unlabelled_rows):
            return source
        label = read_column(
            engine, source.require(self.found.label.column, "--label"), Kind.CATEGORY
        )
        spellings = list(self.found.spellings.items())
        join = engine.sql(
            "JOIN {} AS labels ON labels.bayesdb_label = {}",
            engine.literal_rows(["bayesdb_label", "bayesdb_class"], spellings),
            engine.macro("as_text", label),
        )
        if self.weight:
            join = engine.sql("{} AND {} > 0", join, self.weight)
        return replace(source, joined=join)

    def counted(self, features: Sequence[Feature], fold: Sql | int = NO_FOLDS) -> CountedRows:
        classes = len(self.found.label.classes)
        source = self.engine.in_parts(self.relation(), self.size, has_text(features))
        return CountedRows(self.engine, source, self.size, classes, self.weight, fold)

    def sample(self, values: Sequence[Sql], size: int) -> list[Row]:
        """The values in about `size` rows from all over the source."""
        if size >= self.size:
            rows = self.relation(with_class=False)
            return self.engine.rows(self.engine.sql("SELECT {} FROM {}", values, rows))
        bound = int(SHUFFLE_RANGE * size / self.size)
        query, rows = "SELECT {} FROM {} WHERE {} <= {}", self.relation(0, with_class=False)
        return self.engine.rows(self.engine.sql(query, values, rows, SHUFFLE, bound))

    def with_loaded_lines(self) -> "LabelledRows":
        """For samples: with `load`'s row numbers if they seem intact, and save time."""
        engine, row = self.engine, self.source.find(ROW)
        is_wanted = engine.dialect.capabilities.numbers_serially and not self.source.line
        if not (is_wanted and row and row.family == Family.INTEGER):
            return self
        query = "SELECT count(*), count({0}), min({0}), max({0}), avg({0}) FROM {1}"
        [(size, *figures, mean)] = engine.rows(engine.sql(query, row, self.source))
        is_intact = figures == [size, 1, size] and abs(float(mean) - (size + 1) / 2) < 1
        return replace(self, source=replace(self.source, line=row)) if is_intact else self

    def _without_weightless(self, column: Column, fewest_classes: int) -> "LabelledRows":
        engine, labelled = self.engine, replace(self, weight_column=None).relation()
        check_values(engine, labelled, [Feature(column.name, Kind.NUMBER)])
        weight = read_column(engine, column, Kind.NUMBER)
        ((present, lowest, size, classes),) = engine.rows(
            engine.render("training/check_weights", source=labelled, weight=weight)
        )
        subject = f"The weight column {quoted(column.name)} of {quoted(self.source.title)}"
        if present < self.size:
            raise DataError(f"{subject} is empty in some rows. Give every row a weight.")
        if lowest < 0:
            raise DataError(f"{subject} holds {lowest:g}. Give weights of 0 or more.")
        if classes < fewest_classes:
            raise DataError(f"{subject} leaves too few classes. Give more rows a weight.")
        return replace(self, size=size)
