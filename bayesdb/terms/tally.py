"""Counting labelled rows for a growing list of terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Row, Source, Sql
from bayesdb.features.feature import Feature
from bayesdb.features.numbers import Moments
from bayesdb.terms.base import Term, by_kind, categories_of
from bayesdb.terms.counts import Counts

if TYPE_CHECKING:
    from bayesdb.terms.sample_keys import SampleKeys

CLASS = Sql("labels.bayesdb_class")
NO_FOLDS = 0

_COLUMNS = ("fold", "term", "value", "class", "count", "row_count")


@dataclass(frozen=True)
class CountedRows:
    """Rows to count. In their `source`, CLASS is the place of a row's class."""

    engine: Engine
    source: Source
    size: int
    class_count: int
    weight: Sql | None = None
    fold: Sql | int = NO_FOLDS
    """The textbook's terms keep their counts apart by it, so one pass serves a cross-validation."""

    @property
    def carried(self) -> dict[str, Sql]:
        """What must stay beside a row's keys."""
        return {"class": CLASS, "fold": self.engine.sql("{}", self.fold)} | (
            {"weight": self.weight} if self.weight else {}
        )


class Tally:
    def __init__(
        self, rows: CountedRows, case_sensitive: bool = False, known: Counts | None = None
    ) -> None:
        """With the `known` counts of the same terms, values take the spelling that those have."""
        self.rows, self.case_sensitive, self.known = rows, case_sensitive, known
        self.terms: list[Term] = []
        """The counted terms, with what counting found out about their features."""
        self.optional: list[Term] = []
        """Those that were offered, and wait for tuning to want them."""
        self.listed: dict[Sql, SampleKeys] = {}
        """The keys of the sample's rows, by the query that gave them."""
        self.notes: list[str] = []
        self.values: Name | Sql | None = None
        """The categories' values, with any known ones: (term, value, row_count)."""
        self.spellings: Name | None = None
        """The table of sql/features/merge_spellings.sql for those."""
        self.class_sizes: dict[int, list[float]] = defaultdict(lambda: [0.0] * rows.class_count)
        """By fold. A kind of term that finds them in passing spares a scan."""
        self.moments: dict[int, list[dict[int, Moments]]] = {}
        """By term, class and fold."""
        self._tables: list[Name | Sql] = []
        self.corrections: list[Name | Sql] = []
        """Relations like `Counts.values`, which tuning adds."""

    def offer(self, terms: Sequence[Term]) -> None:
        """Counts those that are not optional."""
        self.optional += [term for term in terms if term.is_optional]
        self.add([term for term in terms if not term.is_optional])

    def add(self, terms: Sequence[Term]) -> range:
        """Counts more terms, and returns their places."""
        places = range(len(self.terms), len(self.terms) + len(terms))
        self.terms += terms
        for kind, own in by_kind(dict(zip(places, terms, strict=True))):
            self.rows.engine.activity = "Counting"
            kind.count(own, self)
        return places

    @property
    def categories(self) -> dict[Feature, int]:
        """The place of the term that counts each category."""
        return {feature: i for i, feature in categories_of(self.terms).items()}

    def put(self, *queries: Sql) -> None:
        """Takes counts, as queries of (fold, term, value, class, count, row_count)."""
        self._tables.append(self.rows.engine.summary("counts", *queries))

    def put_rows(self, rows: Sequence[Row]) -> None:
        if rows:
            engine = self.rows.engine
            self.put(engine.sql("SELECT * FROM {} AS given", engine.literal_rows(_COLUMNS, rows)))

    def features(self, planned: Sequence[Feature]) -> tuple[Feature, ...]:
        """The planned features, with what counting found out."""
        found = {feature: feature for feature in self.categories}
        return tuple(found.get(feature, feature) for feature in planned)

    def counts(self, without: int | None = None) -> Counts:
        """The counts of all folds, or of all but one."""
        rows, engine = self.rows, self.rows.engine
        if not self.class_sizes:
            query = engine.render("terms/count_classes", source=rows.source, carried=rows.carried)
            for fold, k, size in engine.rows(query):
                self.class_sizes[fold][k] = float(size)
        tables = self._tables or [engine.literal_rows(_COLUMNS, [(0, -1, "", 0, 0.0, 0)])]
        sizes = [sizes for fold, sizes in sorted(self.class_sizes.items()) if fold != without]
        return Counts(
            [sum(column) for column in zip(*sizes, strict=True)],
            engine.subquery(
                "terms/all_counts", tables=tables, corrections=self.corrections, without=without
            ),
            {
                term: [
                    sum((m for fold, m in folds.items() if fold != without), Moments())
                    for folds in classes
                ]
                for term, classes in self.moments.items()
            },
        )
