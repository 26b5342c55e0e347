"""Two categories at once, of which one has many values. Only the pairs that occur have a key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from bayesdb.constants import FEWEST_PAIRED_ROWS
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.feature import Feature
from bayesdb.terms.axes import Axis
from bayesdb.terms.base import Estimate, Form, Term, TermWeights, Weights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import KeySum, ScoredRows
from bayesdb.terms.keyed import mean_deviations
from bayesdb.terms.log_ratios import best_smoothing, ratios
from bayesdb.terms.sample import Array, Sample, ranks_of
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.terms.tally import Tally

BETWEEN = "\x1f"
"""The unit separator, which stands between the two values of a key."""


@dataclass(frozen=True, kw_only=True)
class PairTerm(Term):
    tag: ClassVar[str] = "pairs"
    has_text_keys: ClassVar[bool] = True

    first: Axis
    second: Axis
    """Only their features count."""
    estimates: tuple[Estimate, ...] = (Estimate(Form.LOG_RATIO),)

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.first.feature, self.second.feature

    def keys(
        self,
        writer: Writer,
        categories: Mapping[Feature, int],
        spellings: Name | None,
        source: Source,
        carried: Mapping[str, Sql],
    ) -> Sql:
        """The relation of sql/terms/pairs/keys.sql."""
        return writer.subquery(
            "terms/pairs/keys",
            source=source,
            carried=list(carried.items()),
            values=[(categories[f], f.read(writer, source)) for f in self.features],
            spellings=spellings,
            between=BETWEEN,
        )

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        for i, term in terms.items():
            keys = term.keys(engine, tally.categories, tally.spellings, rows.source, rows.carried)
            count = partial(engine.render, "terms/keyed/count", once=None, weighted=rows.weight)
            tally.put(count(term=i, keys=keys))

    @classmethod
    def fetch(cls, terms: Mapping[int, Self], tally: Tally, drawn: Source) -> list[Any]:
        engine, draw = tally.rows.engine, {"draw": Sql("source.bayesdb_draw")}
        keys = (
            t.keys(engine, tally.categories, tally.spellings, drawn, draw) for t in terms.values()
        )
        found = map(partial(SampleKeys.fetch, engine, tally.counts()), terms, keys)
        return [each.counts.take(each.keys, axis=1) for each in found]

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        """The formula of sql/terms/pairs/weights.sql. `counts` are those of each row's key."""
        sides = [sample.categories[feature] for feature in self.features]
        if counts is None:
            keys = sides[0].codes * len(sides[1].values) + sides[1].codes
            observed = sample.held_out_counts(ranks_of(keys)[1])
        else:
            observed = np.maximum(counts - sample.own, 0).astype(np.float32)
        prior = (sample.class_sizes / sample.class_sizes.sum() + 1e-30)[:, None].astype(np.float32)
        shares, is_common = prior, np.ones(len(sample), bool)
        for side in sides:
            if sample.blocks:
                margin = sample.held_out_counts(side.codes)
            else:
                margin = np.maximum(side.counts.take(side.codes, axis=1) - sample.own, 0)
            shares = shares * ratios(margin.astype(np.float32), prior, 1)
            is_common &= margin.sum(axis=0) >= (FEWEST_PAIRED_ROWS - 0.5) * sample.rows.unit
        observed *= is_common
        shares = shares / shares.sum(axis=0)
        alpha = best_smoothing(sample, {0: observed}, shares).alpha
        tuned = replace(self, estimates=(Estimate(Form.LOG_RATIO, alpha),))
        return tuned, [np.log(ratios(observed, shares, alpha))]

    @classmethod
    def summarise(cls, terms: Mapping[int, Self]) -> list[str]:
        return [f"pairs of values of {', '.join(term.name for term in terms.values())}"]

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        weights = partial(
            engine.render,
            "terms/pairs/weights",
            counts=counts.values,
            shares={k: counts.shares[k] for k in classes},
            between=BETWEEN,
            fewest=FEWEST_PAIRED_ROWS,
        )
        return {
            i: TermWeights(engine.summary("weights", weights(term=i, estimate=term.estimates[0])))
            for i, term in terms.items()
            if term.estimates
        }

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> list[KeySum]:
        return [
            KeySum(partial(term.keys, rows.writer, rows.categories, rows.matched), table, i)
            for i, term in terms.items()
            if (table := rows.weights.terms[i].table)
        ]

    def frame(self) -> tuple[str, str]:
        return f"{' & '.join(feature.title for feature in self.features)} = ", ""

    @classmethod
    def key_text(cls, writer: Writer) -> Sql:
        sides = (writer.sql("split_part(parts.value, {}, {})", BETWEEN, n) for n in (1, 2))
        texts = (writer.formulas("terms/key_text")("value", side) for side in sides)
        named = [writer.sql("coalesce(nullif({}, ''), 'missing')", text) for text in texts]
        return writer.sql("{} || ' & ' || {}", *named)

    @classmethod
    def importance(
        cls, terms: Mapping[int, Self], engine: Engine, weights: Weights
    ) -> Iterator[tuple[Feature, float]]:
        for i, deviation, _ in mean_deviations(list(terms), engine, weights):
            yield from ((feature, deviation / 2) for feature in terms[i].features)
