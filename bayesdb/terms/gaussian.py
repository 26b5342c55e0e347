"""A number as a Gaussian for each class. It has moments in place of keys."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import ClassVar, Self

from bayesdb.constants import DEEPEST, IMPORTANCE_DRAWS
from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Name, Row, Source, Sql
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.numbers import VARIANCE_FLOOR, Moments
from bayesdb.features.values import listed_cells, listed_chunks, lists_columns
from bayesdb.terms.base import (
    Drift,
    Estimate,
    Form,
    Term,
    TermOptions,
    TermWeights,
    TopValue,
    Weights,
)
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import ScoredRows, ScoreExpression, Stage
from bayesdb.terms.tally import CountedRows, Tally

_AT_ONCE = 100  # numbers in one statement; a wider one plans slowly
_MOST_CANCELLED = 1e3  # a narrow Gaussian far from the centre would lose too many digits
_REACH = 0.1  # of training's span of dates; a little beyond it, the classes are still as they were
_SIDES = {
    Kind.DATE: ("early", "late"),
    Kind.TIME: ("early", "late"),
    Kind.DURATION: ("short", "long"),
}


@dataclass(frozen=True)
class Gaussian:
    """Its log density is peak - steepness * (x - mean)^2."""

    mean: float
    steepness: float
    peak: float


@dataclass(frozen=True, kw_only=True)
class GaussianTerm(Term):
    tag: ClassVar[str] = "gaussian"

    feature: Feature
    estimates: tuple[Estimate, ...] = (Estimate(Form.GAUSSIAN),)

    @property
    def features(self) -> tuple[Feature, ...]:
        return (self.feature,)

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterator[Self]:
        if feature.gives == Kind.NUMBER and not options.tuned:
            yield cls(feature=feature)

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        values = [(i, term.feature.read(engine, rows.source)) for i, term in terms.items()]
        tally.moments |= {i: [{} for _ in range(rows.class_count)] for i in terms}
        for fold, k, i, size, count, mean, squares in sorted(_moments(rows, values)):
            tally.class_sizes[fold][k] = float(size)
            if count:
                tally.moments[i][k][fold] = Moments(float(count), mean, squares)

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        fitted = {i: _fit(counts.numbers[i], classes) for i in terms}
        return {i: TermWeights(parameters=each) for i, each in fitted.items() if each}

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> Iterator[ScoreExpression]:
        for chunk in chunks(list(terms), 1 if rows.apart else _AT_ONCE):
            expression = _log_densities({i: terms[i].feature for i in chunk}, rows)
            expression = replace(expression, term=chunk[0], number=Name(f"bayesdb_x{chunk[0]}"))
            yield _in_words(expression, terms[chunk[0]].feature, rows) if rows.apart else expression

    def frame(self) -> tuple[str, str]:
        return f"{self.name} = ", " days" if self.feature.since else ""

    @classmethod
    def importance(
        cls, terms: Mapping[int, Self], engine: Engine, weights: Weights
    ) -> Iterator[tuple[Feature, float]]:
        """On rows drawn from the Gaussians themselves. One column moves odds only so far."""
        import numpy as np

        from bayesdb.terms.sample import mean_deviation

        random, sizes = np.random.default_rng(0), np.array(weights.counts.classes)[weights.classes]
        shares = sizes / sizes.sum()
        for i, term in terms.items():
            gaussians = weights.terms[i].parameters.values()
            mean, steepness, peak = np.array([[g.mean, g.steepness, g.peak] for g in gaussians]).T
            drawn = random.choice(len(shares), IMPORTANCE_DRAWS, p=shares)
            x = random.normal(mean[drawn], (2 * steepness[drawn]) ** -0.5)
            scores = peak[:, None] - steepness[:, None] * (x - mean[:, None]) ** 2
            scores = np.maximum(scores - scores.max(axis=0), -DEEPEST)
            yield term.feature, float(mean_deviation(scores, shares).mean())

    @classmethod
    def top_values(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, common: Sql, most: int
    ) -> Iterator[tuple[int, TopValue]]:
        for i, term in terms.items():
            column = sum(counts.numbers[i], Moments())
            for k, own in enumerate(counts.numbers[i]):
                gap = column.deviations(own.mean)
                if own.count and abs(gap) >= 0.1:
                    side = _SIDES.get(term.feature.scale, ("low", "high"))[gap > 0]
                    mean, overall = (_mean_text(term.feature, m.mean) for m in (own, column))
                    text = f"{side} {term.name} (mean {mean} against {overall})"
                    yield k, TopValue(text, None, None, own.count * gap * gap / 2)

    @classmethod
    def drift(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, source: Source, noise: float
    ) -> Iterator[Drift]:
        for chunk in chunks(list(terms), _AT_ONCE):
            means = [engine.sql("avg({})", terms[i].feature.read(engine, source)) for i in chunk]
            [found] = engine.rows(engine.sql("SELECT {} FROM {}", means, source))
            for i, mean in zip(chunk, found, strict=True):
                before = sum(counts.numbers[i], Moments())
                if mean is not None and (gap := abs(before.deviations(mean))) > 4 * noise:
                    new, old = (_mean_text(terms[i].feature, m) for m in (mean, before.mean))
                    text = f"Its mean is {new}, against {old}."
                    yield Drift(terms[i].name, math.erf(gap / math.sqrt(8)), text)


def _moments(rows: CountedRows, values: Sequence[tuple[int, Sql]]) -> Iterator[Row]:
    """The rows of sql/terms/gaussian/count_listed.sql, for the values of some terms."""
    engine = rows.engine
    if not rows.weight and lists_columns(engine.dialect, rows.size, len(values)):
        for chunk in listed_chunks(values, rows.size):
            cells = listed_cells(engine, dict(chunk), rows.source, rows.carried)
            yield from engine.rows(engine.render("terms/gaussian/count_listed", cells=cells))
        return
    for chunk in chunks(values, _AT_ONCE):
        given = {"source": rows.source, "fold": rows.fold, "weight": rows.weight}
        query = engine.render("terms/gaussian/count", values=chunk, **given)
        for fold, k, size, *figures in engine.rows(query):
            for (i, _), own in zip(chunk, chunks(figures, 3), strict=True):
                yield fold, k, i, size, *own


def _mean_text(feature: Feature, mean: float) -> str:
    return feature.show(mean // 1 if feature.scale in (Kind.DATE, Kind.TIME) else mean, 4)


def _in_words(expression: ScoreExpression, feature: Feature, rows: ScoredRows) -> ScoreExpression:
    """A reason has a date or a time as it is written, and the days between dates rounded."""
    if feature.scale == Kind.NUMBER:
        return expression
    writer, name = rows.writer, Name(f"bayesdb_shown{expression.term}")
    if feature.since:
        rounded = writer.sql("round({} * 1000) / 1000", feature.read(writer, rows.source))
        expression, shown = replace(expression, number=name), rounded
    else:
        expression, shown = replace(expression, value=name), feature.written(writer, rows.source)
    first, *rest = expression.stages
    return replace(expression, stages=[Stage({**first.values, name: shown}), *rest])


def _fit(moments: Sequence[Moments], classes: Sequence[int]) -> dict[int, Gaussian]:
    """One for each class, or none if the numbers vary by no more than rounding does."""
    column = sum(moments, Moments())
    if math.sqrt(column.variance) <= max(1e-15 * abs(column.mean), 1e-45):
        return {}
    gaussians = {}
    for k in classes:
        own = moments[k] if moments[k].count else column
        variance = own.variance + VARIANCE_FLOOR * column.variance
        gaussians[k] = Gaussian(own.mean, 0.5 / variance, -0.5 * math.log(2 * math.pi * variance))
    return gaussians


def _log_densities(features: Mapping[int, Feature], rows: ScoredRows) -> ScoreExpression:
    """The formula of sql/terms/gaussian/score.sql: one inner product for each class."""
    writer, classes = rows.writer, rows.weights.classes
    formulas = writer.formulas("terms/gaussian/score")
    values: dict[Name, Sql] = {}
    powers: dict[Name, Sql] = {}
    factors: dict[int, list[float]] = {k: [] for k in classes}
    narrow: dict[int, list[Sql]] = {k: [] for k in classes}
    constants = {f"w{k}": 0.0 for k in classes}
    for i, feature in features.items():
        gaussians: Mapping[int, Gaussian] = rows.weights.terms[i].parameters
        x, centre = Name(f"bayesdb_x{i}"), median(g.mean for g in gaussians.values())
        values[x], complete = feature.read(writer, rows.source), feature in rows.complete
        if (seen := feature.spread) and seen.of_dates:
            margin = _REACH * (seen.high - seen.low)
            values[x] = formulas("within", values[x], seen.low - margin, seen.high + margin)
            complete = False
        gap = formulas("gap", x, centre, complete)
        own = [formulas("square", gap), gap, *([] if complete else [formulas("is_given", x)])]
        powers |= {Name(f"{x}_{j}"): power for j, power in enumerate(own)}
        for k, gaussian in gaussians.items():
            offset, steepness = gaussian.mean - centre, gaussian.steepness
            if steepness * offset**2 > _MOST_CANCELLED:
                narrow[k].append(formulas("fall", x, gaussian.mean, steepness))
                steepness = 0.0
            level = gaussian.peak - steepness * offset**2
            factors[k] += [-steepness, 2 * steepness * offset, level][: len(own)]
            constants[f"w{k}"] += level if complete else 0.0
    shared, products = writer.dialect.inner_products(list(powers), list(factors.values()))
    parts = {
        f"w{k}": writer.dialect.total([product, *narrow[k]])
        for k, product in zip(classes, products, strict=True)
    }
    return ScoreExpression(parts, (), [*map(Stage, (values, powers, shared))], constants)
