"""A category's value. Counting it also settles which spellings are one value."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature, Matching
from bayesdb.features.values import (
    count_values,
    listed_cells,
    listed_chunks,
    lists_columns,
    matching_rows,
    merge_notes,
    merge_spellings,
)
from bayesdb.terms.base import Estimate, Form, TermOptions, TermWeights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import KeySum, ScoredRows, ScoreExpression, looked_up
from bayesdb.terms.keyed import KeyedTerm, weights_query
from bayesdb.terms.tally import CLASS, Tally

if TYPE_CHECKING:
    from bayesdb.terms.sample import Array, Sample

_UNUSED = (Estimate(Form.LOG_RATIO, 1.0, weight=0.0),)


@dataclass(frozen=True, kw_only=True)
class CategoryTerm(KeyedTerm):
    tag: ClassVar[str] = "category"
    has_one_key: ClassVar[bool] = True

    missing_is_value: bool = False

    @property
    def category(self) -> Feature:
        return self.feature

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterator[Self]:
        if feature.gives == Kind.CATEGORY:
            textbook = cls(feature=feature, estimates=(options.smoothing,))
            yield cls.tuned(feature) if options.tuned else textbook

    @classmethod
    def tuned(cls, feature: Feature) -> Self:
        return cls(feature=feature, estimates=(Estimate(Form.LOG_RATIO),), missing_is_value=True)

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        features = {i: term.feature for i, term in terms.items()}
        values = {i: feature.read(engine, rows.source) for i, feature in features.items()}
        by = {"fold": rows.fold, "class": CLASS}
        tally.values = counted = count_values(engine, rows.source, values, by, rows.weight)
        sizes = "SELECT fold, class, sum(count) FROM {} WHERE term = {} GROUP BY 1, 2"
        for fold, k, size in engine.rows(engine.sql(sizes, counted, min(terms))):
            tally.class_sizes[fold][k] = size
        matching = None
        if known := tally.known:
            matching = matching_rows(engine, features)
            tally.values = engine.subquery(
                "terms/category/with_known", counted=counted, counts=known.values, terms=list(terms)
            )
        spellings = merge_spellings(engine, tally.values, tally.case_sensitive, matching)
        earlier = [engine.sql("SELECT * FROM {}", table) for table in (tally.spellings, spellings)]
        tally.spellings = engine.summary("spellings", *earlier) if tally.spellings else spellings
        tally.put(
            engine.render(
                "terms/category/count",
                counted=counted,
                spellings=spellings,
                missing_is_value=any(term.missing_is_value for term in terms.values()),
            )
        )
        facts = engine.render("terms/category/facts", spellings=spellings)
        for i, *flags, repeated in engine.rows(facts):
            matches, coverage = Matching(*flags), repeated / rows.size
            feature = replace(features[i], matching=matches, coverage=coverage)
            tally.terms[i] = replace(terms[i], feature=feature)
        tally.notes += merge_notes(engine, spellings, {i: t.name for i, t in terms.items()})

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        from bayesdb.terms.axes import Axis
        from bayesdb.terms.log_ratios import CellCounts

        category = sample.categories[self.feature]
        cells = CellCounts([Axis(self.feature)], category.counts, [category.codes], sample.own)
        smoothing, evidence = cells.best_smoothing(sample, ())
        return replace(self, estimates=(Estimate(Form.LOG_RATIO, smoothing.alpha),)), [evidence]

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        """Those that weigh nothing are in the table too, which also lists the known values."""
        listed = {i: replace(t, estimates=t.estimates or _UNUSED) for i, t in terms.items()}
        table = engine.summary("weights", weights_query(engine, counts, classes, listed))
        return dict.fromkeys(terms, TermWeights(table))

    @classmethod
    def score(
        cls, terms: Mapping[int, Self], rows: ScoredRows
    ) -> Iterator[ScoreExpression | KeySum]:
        """A look-up among the matched values. Small categories share one of all combinations."""
        writer, columns = rows.writer, rows.weights.columns
        if lists_columns(writer.dialect, rows.size, len(terms)) and rows.matched and not rows.apart:
            for chunk in listed_chunks(list(terms), rows.size):
                cells = {i: _text_key(terms[i].feature, rows) for i in chunk}
                yield KeySum(partial(listed_cells, writer, cells), rows.matched, by_term=True)
            return
        sizes = {i: rows.distinct.get(term.feature, math.inf) for i, term in terms.items()}
        for group in _small_groups(sizes, 0 if rows.apart else rows.most_combinations):
            keys = {i: _key(terms[i].feature, rows) for i in group}
            query = writer.render(
                "terms/category/look_up",
                matched=rows.matched,
                types={i: type_name for i, (_, type_name) in keys.items()},
                columns=[*map(Name, columns)],
            )
            table = writer.summary("combined", query) if group[1:] else writer.sql("({})", query)
            alias, on = f"t{min(group)}", {f"value{i}": key for i, (key, _) in keys.items()}
            expression = looked_up(writer, table, alias, on, columns)
            yield replace(expression, term=group[0], value=Name("shown", alias))

    def frame(self) -> tuple[str, str]:
        return f"{self.feature.title} = ", ""

    @classmethod
    def key_text(cls, writer: Writer) -> Sql:
        return writer.formulas("terms/key_text")("value", Sql("parts.value"))

    def labels(self) -> dict[str, str]:
        return {key: self.describe(key) for key in ("", *self.feature.named_values)}

    def describe(self, key: str) -> str:
        return self.feature.describe(key)


def _key(feature: Feature, rows: ScoredRows) -> tuple[Sql, Sql | None]:
    """A row's key, and its type unless that is text. Casting a few values beats casting cells."""
    if feature not in rows.complete:
        return _text_key(feature, rows), None
    return feature.read(rows.writer, rows.source), feature.own_type(rows.writer, rows.source)


def _text_key(feature: Feature, rows: ScoredRows) -> Sql:
    text = rows.writer.macro("as_text", feature.read(rows.writer, rows.source))
    return text if feature in rows.complete else rows.writer.sql("coalesce({}, '')", text)


def _small_groups(sizes: Mapping[int, float], most: float) -> list[list[int]]:
    """Terms in few groups, each with at most so many combinations of values, or a single term."""
    if not most:
        return [[i] for i in sizes]
    groups: list[list[int]] = []
    for i in sorted(sizes, key=lambda i: -sizes[i]):
        fitting = (g for g in groups if math.prod(sizes[j] for j in g) * sizes[i] <= most)
        if group := next(fitting, None):
            group.append(i)
        else:
            groups.append([i])
    return groups
