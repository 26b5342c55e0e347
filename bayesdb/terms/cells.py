"""A number's bins, or a conjunction of several features: a row's key is its cell in a table."""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import Any, ClassVar, Self

import numpy as np

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Name, Row, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.feature import Feature
from bayesdb.features.values import listed_cells, listed_chunks, lists_columns
from bayesdb.terms.axes import AxesTerm, Axis, AxisCodes
from bayesdb.terms.base import (
    Drift,
    Estimate,
    Form,
    TermWeights,
    TopValue,
    Weights,
)
from bayesdb.terms.counts import MOST_KEYS, Counts
from bayesdb.terms.expressions import (
    KeySum,
    ScoredRows,
    ScoreExpression,
    listed_keys,
    looked_up,
    merged,
)
from bayesdb.terms.log_ratios import CellCounts, Smoothing
from bayesdb.terms.sample import Array, Sample, count_arrays, mean_deviation
from bayesdb.terms.tally import Tally

_AT_ONCE = 120  # terms in one statement; a wider one plans slowly


@dataclass(frozen=True, kw_only=True)
class CellTerm(AxesTerm):
    tag: ClassVar[str] = "cells"
    has_one_key: ClassVar[bool] = True

    smoothings: tuple[Smoothing, ...] = (Smoothing(),)
    """For the first axis, the first two, and so on: each is what the next is compared with."""
    estimates: tuple[Estimate, ...] = (Estimate(Form.LOG_RATIO),)

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        lists = _key_lists(engine, rows.source, terms, tally.categories, tally.spellings, rows.size)
        count = partial(engine.render, "terms/cells/count", weighted=rows.weight, most=MOST_KEYS)
        queries = [count(keys=keys(rows.source, rows.carried)) for keys in lists]
        is_short = rows.size <= engine.dialect.capabilities.short_rows
        tally.put(*(engine.in_unions(queries) if is_short else queries))

    @classmethod
    def fetch(cls, terms: Mapping[int, Self], tally: Tally, drawn: Source) -> list[Array]:
        return list(_arrays(terms, tally.rows.engine, tally.counts()).values())

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        codes, own = [axis.codes(sample) for axis in self.axes], sample.own
        shape, before = (sample.class_count, *self.shape), self.smoothings[:-1]
        if counts is None:
            places = np.ravel_multi_index((sample.classes, *codes), shape)
            counts, own = (
                np.bincount(places, sample.rows.weight, math.prod(shape)),
                sample.own_drawn,
            )
        cells = CellCounts(self.axes, counts.reshape(shape), codes, own)
        smoothing, evidence = cells.best_smoothing(sample, before)
        return replace(self, smoothings=(*before, smoothing)), [evidence]

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        """One table of (value, w<class>...), without the cells that weigh nothing."""
        used = {i: term for i, term in terms.items() if term.estimates}
        keys, weights, figures = [], [], {}
        for i, array in _arrays(used, engine, counts).items():
            table = used[i]._cell_weights(array)
            cells = np.union1d(np.flatnonzero(table.any(axis=0)), [0])
            keys.append(i * MOST_KEYS + cells.astype(np.int32))
            weights.append(table[:, cells])
            figures[i] = table, array.sum(axis=0)
        if not used:
            return {}
        joined = np.ascontiguousarray(np.concatenate(weights, axis=1))
        columns = {"value": np.concatenate(keys)} | {f"w{k}": joined[k] for k in classes}
        shared = engine.summary_of_arrays("cells", columns)
        return {i: TermWeights(shared, figures[i]) for i in used}

    def _cell_weights(self, counts: Array) -> Array:
        grid = np.unravel_index(np.arange(counts.shape[1]), self.shape)
        cells = CellCounts(self.axes, counts.reshape(-1, *self.shape), grid)
        return self.estimates[0].weight * cells.log_ratios(self.smoothings).astype(np.float64)

    @classmethod
    def score(
        cls, terms: Mapping[int, Self], rows: ScoredRows
    ) -> Iterator[ScoreExpression | KeySum]:
        writer, table = rows.writer, rows.weights.terms[min(terms)].table
        assert table
        if rows.apart or not rows.joins_each:
            lists = _key_lists(writer, rows.source, terms, rows.categories, rows.matched, rows.size)
            yield from (KeySum(keys, table) for keys in lists)
            return
        axes = [axis for term in terms.values() for axis in term.axes]
        codes = AxisCodes(writer, rows.source, axes, rows.categories, rows.matched)
        part = "(SELECT * FROM {} WHERE value >= {} AND value < {})"
        for i, term in terms.items():
            yield looked_up(
                writer,
                writer.sql(part, table, i * MOST_KEYS, (i + 1) * MOST_KEYS),
                f"t{i}",
                {"value": term.key(writer, i, codes)},
                rows.weights.columns,
                always_matches=False,
                after=merged(map(codes.stages, term.axes)),
            )

    def labels(self) -> list[str]:
        axes = [[axis.describe(code, code) for code in range(axis.size)] for axis in self.axes]
        return [*map(" & ".join, product(*axes))]

    @classmethod
    def importance(
        cls, terms: Mapping[int, Self], engine: Engine, weights: Weights
    ) -> Iterator[tuple[Feature, float]]:
        """A conjunction's is split evenly among its features."""
        shares = np.array(weights.counts.shares)
        for i, term in terms.items():
            table, rows = weights.terms[i].parameters
            deviation = float(mean_deviation(table, shares) @ rows / max(rows.sum(), 1e-30))
            yield from ((feature, deviation / len(term.axes)) for feature in term.features)

    @classmethod
    def top_values(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, common: Sql, most: int
    ) -> Iterator[tuple[int, TopValue]]:
        """Conjunctions repeat what their features say alone, so each class gets only its best."""
        conjunctions = defaultdict(list)
        for i, array in _arrays(terms, engine, counts).items():
            for k, top in terms[i]._best_cells(array):
                if terms[i].axes[1:]:
                    conjunctions[k].append(top)
                else:
                    yield k, top
        for k, tops in conjunctions.items():
            yield k, min(tops, key=lambda top: (-top.strength, top.description))

    def _best_cells(self, counts: Array) -> Iterator[tuple[int, TopValue]]:
        """For each class the best cell, or for a number alone the best run of bins."""
        if self.axes[1:]:
            labels, observed = self.labels(), counts
        else:
            [axis] = self.axes
            runs = [(a, b) for a in range(axis.proper_size) for b in range(a, axis.proper_size)]
            runs += [(axis.proper_size, axis.proper_size)] * axis.spare
            labels = [axis.describe(*run) for run in runs]
            observed = np.column_stack([counts[:, a : b + 1].sum(axis=1) for a, b in runs])
        totals = observed.sum(axis=0)
        expected = np.outer(counts.sum(axis=1) / max(counts.sum(), 1e-30), totals) + 1e-30
        ratios = np.maximum(observed / expected, 1)
        strengths = expected * (ratios * np.log(ratios) - ratios + 1)
        for k, j in enumerate(strengths.argmax(axis=1).tolist()):
            if ratios[k, j] > 1.05:
                figures = observed[k, j] / totals[j], totals[j], strengths[k, j]
                yield k, TopValue(labels[j], *map(float, figures))

    @classmethod
    def drift(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, source: Source, noise: float
    ) -> Iterator[Drift]:
        """By the largest gap between the cumulative shares, as in the Kolmogorov-Smirnov test."""
        singles = {i: term for i, term in terms.items() if not term.axes[1:]}
        scored: dict[int, int] = {}
        for keys in _key_lists(engine, source, singles, {}, None):
            query = "SELECT value, count(*) FROM {} AS cells GROUP BY value"
            scored |= engine.pairs(engine.sql(query, keys(source, {})))
        for i, trained in _arrays(singles, engine, counts).items():
            [axis] = terms[i].axes
            before = trained.sum(axis=0)[: axis.proper_size].cumsum()
            now = np.cumsum([scored.get(i * MOST_KEYS + j, 0) for j in range(axis.proper_size)])
            if before[-1] and now[-1]:
                before, now = before / before[-1], now / now[-1]
                j = int(np.abs(now - before).argmax())
                if (gap := abs(now[j] - before[j])) > 2 * noise:
                    shares = f"{now[j]:.0%} of the rows, against {before[j]:.0%}"
                    text = f"{axis.describe(0, j)} in {shares}."
                    yield Drift(terms[i].name, float(gap), text)


def _arrays(terms: Mapping[int, CellTerm], engine: Engine, counts: Counts) -> dict[int, Array]:
    return count_arrays(engine, counts, {i: term.shape for i, term in terms.items()})


def _key_lists(
    writer: Writer,
    source: Source,
    terms: Mapping[int, CellTerm],
    categories: Mapping[Feature, int],
    spellings: Name | None,
    rows: int = 0,
) -> Iterator[Callable[[Source, Mapping[str, Sql]], Sql]]:
    """For each chunk of terms, what lists a row's keys in them, as a `KeySum` wants it."""
    singles = {i: t.axes[0] for i, t in terms.items() if not t.axes[1:] and t.axes[0].is_ordered}
    singles = singles if lists_columns(writer.dialect, rows, len(singles)) else {}
    for chunk in listed_chunks(list(singles), rows):
        yield partial(_listed_bins, writer, {i: singles[i] for i in chunk}, source)
    for chunk in chunks([i for i in terms if i not in singles], _AT_ONCE):
        axes = [axis for i in chunk for axis in terms[i].axes]
        codes = AxisCodes(writer, source, axes, categories, spellings)
        stages = merged(map(codes.stages, codes.names))
        yield partial(listed_keys, writer, stages, [terms[i].key(writer, i, codes) for i in chunk])


def _listed_bins(
    writer: Writer,
    axes: Mapping[int, Axis],
    typed: Source,
    source: Source,
    carried: Mapping[str, Sql],
) -> Sql:
    """The keys of some terms that each have one number. `typed` has the columns of `source`."""
    bins: list[Row] = []
    for i, axis in axes.items():
        edges = pairwise([-sys.float_info.max, *map(float, axis.cuts), sys.float_info.max])
        bounds = enumerate([*edges, *[(None, None)] * axis.spare], i * MOST_KEYS)
        bins += [(i, *own, key) for key, own in bounds]
    numbers = {i: axis.feature.read(writer, typed) for i, axis in axes.items()}
    return writer.subquery(
        "terms/cells/listed_bins",
        cells=listed_cells(writer, numbers, source, carried),
        bins=writer.literal_rows(["term", "low", "high", "cell_key"], bins),
        carried=carried,
    )
