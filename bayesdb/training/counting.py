"""Counting the labelled rows for each term, fold by fold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import quoted
from bayesdb.model.attributes import Matching
from bayesdb.model.counts import Counts, Moments
from bayesdb.model.terms import CategoryTerm, GaussianTerm, Term, WordTerm
from bayesdb.model.values import count_values, merge_spellings
from bayesdb.training.rows import CLASS, LabelledRows

NO_FOLDS = Sql("0")


@dataclass(frozen=True)
class Tally:
    """Counts that are kept apart by fold, so that one pass serves a whole cross-validation."""

    terms: tuple[Term, ...]
    """The counted terms, with what counting found out about their attributes."""
    notes: tuple[str, ...]
    classes: Mapping[int, Sequence[float]]
    values: Sql
    numbers: Mapping[int, Sequence[Mapping[int, Moments]]]

    def counts(self, engine: Engine, without: int | None = None) -> Counts:
        """The counts of all folds, or of all but one."""
        sizes = [sizes for fold, sizes in self.classes.items() if fold != without]
        kept = Sql("") if without is None else engine.sql(" WHERE fold <> {}", without)
        return Counts(
            [sum(column) for column in zip(*sizes, strict=True)],
            engine.sql("(SELECT term, value, class, count FROM {} AS tally{})", self.values, kept),
            {
                term: [
                    sum((m for fold, m in folds.items() if fold != without), Moments())
                    for folds in classes
                ]
                for term, classes in self.numbers.items()
            },
        )


def count_terms(
    rows: LabelledRows, terms: Sequence[Term], case_sensitive: bool, fold: Sql = NO_FOLDS
) -> Tally:
    engine = rows.engine
    engine.activity = "Counting"
    counter = _Counter(rows, terms, fold)
    notes = tuple(counter.count_categories(case_sensitive))
    counter.count_words()
    parts = [f"SELECT * FROM {engine.spelling.quote(table)}" for table in counter.tables]
    empty = engine.sql("SELECT 0 AS fold, 0 AS term, '' AS value, 0 AS class, {} AS count", 0.0)
    values = Sql(f"({' UNION ALL '.join(parts) or empty.text + ' WHERE FALSE'})")
    return Tally(
        tuple(counter.terms), notes, counter.count_classes(), values, counter.count_numbers()
    )


def merge_notes(engine: Engine, spellings: Name, names: Mapping[int, str]) -> Iterator[str]:
    """A sentence for each column in which several spellings became one value."""
    examples = engine.rows(engine.render("training/merged_examples", spellings=spellings))
    for term, group in groupby(examples, key=lambda row: row[0]):
        merges = list(group)
        shown = ", ".join(f"{quoted(value)} as {quoted(common)}" for _, value, common, _ in merges)
        more = merges[0][3] - len(merges)
        yield f"In {names[term]}, read {shown}{f' and {more:,} more alike' if more else ''}."


class _Counter:
    def __init__(self, rows: LabelledRows, terms: Sequence[Term], fold: Sql) -> None:
        self.terms = list(terms)
        self.tables: list[Name] = []
        self._rows, self._engine, self._source = rows, rows.engine, rows.relation()
        self._fold = fold
        self._class_count = len(rows.found.label.classes)

    def count_classes(self) -> dict[int, list[float]]:
        query = self._engine.render(
            "training/count_classes", source=self._source, fold=self._fold, weight=self._rows.weight
        )
        sizes: dict[int, list[float]] = defaultdict(lambda: [0.0] * self._class_count)
        for fold, k, size in self._engine.rows(query):
            sizes[fold][k] = float(size)
        return dict(sorted(sizes.items()))

    def count_categories(self, case_sensitive: bool) -> Iterator[str]:
        engine, source = self._engine, self._source
        terms = {i: t for i, t in enumerate(self.terms) if isinstance(t, CategoryTerm)}
        if not terms:
            return
        values = {i: term.attribute.read(engine, source) for i, term in terms.items()}
        by = {"fold": self._fold, "class": CLASS}
        counted = count_values(engine, source, values, by, self._rows.weight)
        spellings = merge_spellings(engine, counted, case_sensitive)
        merged = engine.render(
            "training/merged_counts",
            counted=counted,
            spellings=spellings,
            missing_is_value=any(term.missing_is_value for term in terms.values()),
        )
        self.tables.append(engine.scratch("counts", merged))
        facts = engine.render("training/category_facts", spellings=spellings)
        for i, keep_case, keep_zeros, known in engine.rows(facts):
            attribute = replace(
                terms[i].attribute,
                matching=Matching(keep_case, keep_zeros),
                coverage=known / self._rows.size,
            )
            self.terms[i] = replace(terms[i], attribute=attribute)
        yield from merge_notes(engine, spellings, {i: term.name for i, term in terms.items()})

    def count_words(self) -> None:
        engine, weight = self._engine, self._rows.weight
        carried = {"fold": self._fold, "class": CLASS} | ({"weight": weight} if weight else {})
        for i, term in enumerate(self.terms):
            if isinstance(term, WordTerm):
                engine.activity = f"Counting the words of {term.name}"
                keys = term.keys(engine, self._source, carried)
                query = engine.render("training/count_words", term=i, keys=keys, weighted=weight)
                self.tables.append(engine.scratch("counts", query))

    def count_numbers(self) -> dict[int, list[dict[int, Moments]]]:
        engine = self._engine
        values = [
            (i, term.attribute.read(engine, self._source))
            for i, term in enumerate(self.terms)
            if isinstance(term, GaussianTerm)
        ]
        numbers: dict[int, list[dict[int, Moments]]] = {
            i: [{} for _ in range(self._class_count)] for i, _ in values
        }
        for chunk in chunks(values, 100):
            query = engine.render(
                "training/count_numbers",
                source=self._source,
                values=chunk,
                fold=self._fold,
                weight=self._rows.weight,
            )
            for fold, k, *figures in sorted(engine.rows(query), key=lambda row: row[0]):
                for (i, _), (count, mean, squares) in zip(chunk, chunks(figures, 3), strict=True):
                    if count:
                        numbers[i][k][fold] = Moments(float(count), mean, squares)
        return numbers
