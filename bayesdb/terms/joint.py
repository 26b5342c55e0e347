"""Several numbers as one Gaussian for each class, so that their correlation counts.

The keys are the products of each two of 1 and the numbers' z-scores, and a key's count is its sum.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from bayesdb.constants import DEEPEST, IMPORTANCE_DRAWS
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.feature import Feature
from bayesdb.terms.base import Term, TermWeights, Weights
from bayesdb.terms.class_gaussians import ClassGaussians
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import ScoredRows, ScoreExpression, Stage
from bayesdb.terms.sample import Array, Sample, count_arrays, mean_deviation
from bayesdb.terms.tally import Tally


@dataclass(frozen=True)
class Scale:
    """A number, kept within the bounds of nearly all its values, as a z-score."""

    feature: Feature
    low: float
    high: float
    centre: float
    spread: float


@dataclass(frozen=True, kw_only=True)
class JointTerm(Term):
    tag: ClassVar[str] = "joint"
    has_signed_counts: ClassVar[bool] = True
    is_shared_out: ClassVar[bool] = True

    scales: tuple[Scale, ...]

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(scale.feature for scale in self.scales)

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        for i, term in terms.items():
            scores = term._z_scores(engine, i, rows.source)
            query = engine.render(
                "terms/joint/count",
                source=rows.source,
                scores=scores,
                products=_products(engine, list(scores)),
                weight=rows.weight,
            )
            found = engine.rows(query)
            tally.put_rows(
                [(0, i, f"#{j}", k, s, 0) for k, *sums in found for j, s in enumerate(sums)]
            )

    @classmethod
    def fetch(cls, terms: Mapping[int, Self], tally: Tally, drawn: Source) -> list[Array]:
        return list(_sums(terms, tally.rows.engine, tally.counts()).values())

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        rows, numbers = sample.rows, sample.numbers
        scores = np.column_stack(
            [(numbers[s.feature].clip(s.low, s.high) - s.centre) / s.spread for s in self.scales]
        )
        complete = ~np.isnan(scores).any(axis=1)
        scores, own = np.nan_to_num(scores), rows.own
        if counts is None:
            padded, own = np.column_stack([np.ones(len(scores)), scores]), rows.own_drawn
            members = (complete & (sample.classes == k) for k in range(sample.class_count))
            upper = np.triu_indices(padded.shape[1])
            counts = np.array(
                [((padded[m].T * rows.weight[m]) @ padded[m])[upper] for m in members]
            )
        return self, [g.held_out(scores, sample.classes, own) * complete for g in self._fit(counts)]

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        sums = _sums({i: term for i, term in terms.items() if term.estimates}, engine, counts)
        return {i: TermWeights(parameters=terms[i]._fit(own)) for i, own in sums.items()}

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> list[ScoreExpression]:
        return [term._log_densities(i, rows) for i, term in terms.items()]

    def _log_densities(self, i: int, rows: ScoredRows) -> ScoreExpression:
        """The formula of sql/terms/joint/score.sql."""
        writer, formulas = rows.writer, rows.writer.formulas("terms/joint/score")
        scores, complete = self._z_scores(writer, i, rows.source), Name(f"bayesdb_complete{i}")
        filled = {Name(f"{score}_filled"): writer.sql("coalesce({}, 0)", score) for score in scores}
        products = _named(f"bayesdb_f{i}", _products(writer, list(filled)))
        factors = [row for g in rows.weights.terms[i].parameters for row in g.factors().tolist()]
        shared, sums = writer.dialect.inner_products(list(products), factors)
        densities = _named(f"bayesdb_g{i}", sums)
        size = len(densities) // len(self.estimates)
        each = [list(densities)[start : start + size] for start in range(0, len(densities), size)]
        peaks = _named(f"bayesdb_peak{i}", [writer.sql("greatest({})", own) for own in each])
        weighed = list(zip(each, peaks, self.estimates, strict=True))
        filled[complete] = formulas("is_complete", list(scores))
        return ScoreExpression(
            {
                f"w{k}": formulas("score", k, weighed, complete, DEEPEST)
                for k in rows.weights.classes
            },
            stages=[*map(Stage, (scores, filled, products, shared, densities, peaks))],
            term=i,
        )

    def reliance(self, weights: Weights, place: int) -> list[float]:
        """On rows drawn from the Gaussians, and split by what shuffling each number changes."""
        random, shares = np.random.default_rng(0), np.array(weights.counts.shares)
        gaussians = weights.terms[place].parameters
        points = gaussians[0].draw(random.choice(len(shares), IMPORTANCE_DRAWS, p=shares), random)
        scores = partial(self._scores, gaussians)
        whole, changes = scores(points), []
        for j in range(len(self.scales)):
            shuffled = points.copy()
            random.shuffle(shuffled[:, j])
            changes.append(float(mean_deviation(scores(shuffled) - whole, shares).mean()))
        scale = float(mean_deviation(whole, shares).mean()) / max(sum(changes), 1e-30)
        return [scale * change for change in changes]

    def _scores(self, gaussians: Sequence[ClassGaussians], points: Array) -> Array:
        nothing = np.zeros(len(points))
        each = [g.held_out(points, nothing, nothing) for g in gaussians]
        return np.tensordot([estimate.weight for estimate in self.estimates], each, 1)

    def _fit(self, sums: Array) -> list[ClassGaussians]:
        return [ClassGaussians.of(len(self.scales), sums, e.m) for e in self.estimates]

    def _z_scores(self, writer: Writer, i: int, source: Source) -> dict[Name, Sql]:
        formulas = writer.formulas("terms/joint/score")
        scores = [formulas("z_score", s.feature.read(writer, source), s) for s in self.scales]
        return _named(f"bayesdb_z{i}", scores)


def _sums(terms: Mapping[int, JointTerm], engine: Engine, counts: Counts) -> dict[int, Array]:
    sizes = {i: ((len(t.scales) + 1) * (len(t.scales) + 2) // 2,) for i, t in terms.items()}
    return count_arrays(engine, counts, sizes)


def _products(writer: Writer, scores: list[Name]) -> list[Sql]:
    """The upper triangle of the outer product of (1, *scores)."""
    singles = [writer.sql("{}", value) for value in (1.0, *scores)]
    return singles + [writer.sql("{} * {}", a, b) for j, a in enumerate(scores) for b in scores[j:]]


def _named(prefix: str, values: Sequence[Sql]) -> dict[Name, Sql]:
    return {Name(f"{prefix}_{j}"): value for j, value in enumerate(values)}
