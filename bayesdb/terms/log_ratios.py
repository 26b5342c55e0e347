"""Tables of counts by class and one or more axes, and the log ratios that are their weights.

A cell's weight for a class is ln((observed + alpha) / (expected + alpha)). What is expected
follows from the table without its last axis and from that axis alone, as if they were independent,
so a conjunction holds only what its features say together.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from bayesdb.constants import (
    CELL_ALPHAS,
    CONJUNCTION_BLURS,
    FEWEST_BLURRED_BINS,
    MOST_COMPARED_SCORES,
    SINGLE_BLURS,
)
from bayesdb.terms.axes import Axis
from bayesdb.terms.sample import Array, Sample

_LEAST_SHARE = 1e-6


@dataclass(frozen=True)
class Smoothing:
    alpha: float = 1.0
    """Added to a cell's count, and to the count that is expected."""
    blur: float = 0.0
    """The width, in bins, of the Gaussian kernel by which a row counts in neighbouring bins."""


@dataclass(frozen=True)
class CellCounts:
    """Counts by class and axis, and some cells at which to read them."""

    axes: Sequence[Axis]
    counts: Array
    codes: Sequence[Array]
    own: Array | float = 0.0
    """By class and cell, how much to leave out: a row must not vote for itself."""
    blocks: Array | None = None
    """If the counts are by class, block and axis: the block of each cell."""

    def log_ratios(self, smoothings: Sequence[Smoothing]) -> Array:
        logs: Array = np.log(self._ratios(self._expected_shares(smoothings[:-1]), smoothings[-1]))
        return logs

    def best_smoothing(
        self, sample: Sample, before: Sequence[Smoothing]
    ) -> tuple[Smoothing, Array]:
        """That of the last axis under which the sample is likeliest, and its log ratios."""
        shape = self.counts.shape[1:]
        keys, cells = np.ravel_multi_index(self.codes, shape), self
        if sample.blocks:
            seen = sample.seen_counts(keys, math.prod(shape))
            counts = seen.reshape(*seen.shape[:2], *shape)
            cells = replace(self, counts=counts, own=0.0, blocks=sample.blocks.of_row)
        rows, places, emphasis = _alike_rows(sample, keys, math.prod(shape))
        cells, blurs = cells._at(rows), SINGLE_BLURS if len(self.axes) == 1 else CONJUNCTION_BLURS
        some = cells._at(slice(len(emphasis)))
        blurs = blurs if any(map(_can_blur, self.axes)) else (0,)
        shares, observed = cells._expected_shares(before), {b: some._observed(b) for b in blurs}
        best = best_smoothing(sample, observed, shares, rows[: len(emphasis)], emphasis)
        return best, np.log(cells._ratios(shares, best)).take(places, axis=1)

    def _at(self, cells: Array | slice) -> "CellCounts":
        own = self.own[:, cells] if isinstance(self.own, np.ndarray) else self.own
        blocks = None if self.blocks is None else self.blocks[cells]
        return CellCounts(self.axes, self.counts, [c[cells] for c in self.codes], own, blocks)

    @property
    def _dimensions(self) -> range:
        """Those of the counts that are axes."""
        return range(self.counts.ndim - len(self.axes), self.counts.ndim)

    def _observed(self, blur: float) -> Array:
        counts = self.counts
        for j, axis in zip(self._dimensions, self.axes, strict=True):
            if blur and _can_blur(axis):
                counts = np.moveaxis(
                    np.tensordot(counts, _kernel(axis.size, axis.proper_size, blur), (j, 0)), -1, j
                )
        codes = (*self.codes,) if self.blocks is None else (self.blocks, *self.codes)
        found = counts.reshape(len(counts), -1).take(
            np.ravel_multi_index(codes, counts.shape[1:]), 1
        )
        return np.maximum(found - self.own, 0).astype(np.float32, copy=False)

    def _expected_shares(self, smoothings: Sequence[Smoothing]) -> Array:
        """The class shares if the last axis said nothing new. `smoothings` are the other axes'."""
        sizes = self.counts.sum(axis=tuple(self._dimensions)).reshape(len(self.counts), -1)
        prior = _shares(sizes.astype(np.float32) + np.float32(1e-30))
        if self.blocks is not None:  # a block may see no row of some class
            prior = np.maximum(prior, _LEAST_SHARE).take(self.blocks, axis=1)
        if len(self.axes) == 1:
            return prior
        rest, last = self._margin(slice(-1)), self._margin(slice(-1, None))
        before = rest._expected_shares(smoothings[:-1])
        lifted = rest._ratios(before, smoothings[-1]) * last._ratios(prior, Smoothing())
        return np.maximum(_shares(before * lifted), _LEAST_SHARE)

    def _ratios(self, shares: Array, smoothing: Smoothing) -> Array:
        return ratios(self._observed(smoothing.blur), shares, smoothing.alpha)

    def _margin(self, kept: slice) -> "CellCounts":
        every = self._dimensions
        counts = self.counts.sum(axis=tuple(j for j in every if j not in every[kept]))
        return CellCounts(self.axes[kept], counts, self.codes[kept], self.own, self.blocks)


def _alike_rows(sample: Sample, keys: Array, size: int) -> tuple[Array, Array, Array]:
    """One row for each set that must get the same evidence, and each row's set.

    Then the emphasis of the first sets, which are those that choose the smoothing.
    """
    most, rows = MOST_COMPARED_SCORES // sample.class_count, np.arange(len(sample))
    if (sample.kinds.max() + 1) * size > 4 * len(sample):
        return rows, rows, sample.rows.emphasis[:most]
    sets = sample.kinds * size + keys
    members = np.full(sets.max() + 1, -1)
    members[sets] = rows
    is_filled = members >= 0
    if np.count_nonzero(is_filled) > most:
        return rows, rows, sample.rows.emphasis[:most]
    places = (is_filled.cumsum() - 1).take(sets)
    return members[is_filled], places, np.bincount(places, sample.rows.emphasis)


def best_smoothing(
    sample: Sample,
    observed: Mapping[float, Array],
    shares: Array,
    rows: Array | None = None,
    emphasis: Array | None = None,
) -> Smoothing:
    """From the held-out counts under each blur and the expected shares, by class and row.

    The rows are the sample's first, or else some that stand for others with such an emphasis.
    """
    if rows is None or emphasis is None:
        rows = np.arange(min(len(sample), MOST_COMPARED_SCORES // sample.class_count))
        emphasis = sample.rows.emphasis[rows]
    first = slice(len(rows))
    shares, classes = shares[:, first], sample.classes[rows]
    own = classes * len(classes) + np.arange(len(classes))
    likelihoods: dict[tuple[float, float], float] = {}
    alphas = [alpha * sample.rows.unit for alpha in CELL_ALPHAS]
    added = np.array(alphas, np.float32)[:, None, None]
    for blur, counts in observed.items():
        odds = (counts[:, first] + added) / (counts[:, first].sum(axis=0) * shares + added) * shares
        right = odds.reshape(len(alphas), -1).take(own, axis=1) / odds.sum(axis=1)
        likelihoods |= zip(product([blur], alphas), np.log(right) @ emphasis, strict=True)
    blur, alpha = max(likelihoods, key=likelihoods.__getitem__)
    return Smoothing(alpha, blur)


def ratios(observed: Array, shares: Array, alpha: float) -> Array:
    found: Array = (observed + alpha) / (observed.sum(axis=0) * shares + alpha)
    return found


def _can_blur(axis: Axis) -> bool:
    return axis.is_ordered and axis.proper_size >= FEWEST_BLURRED_BINS


@lru_cache(maxsize=256)
def _kernel(size: int, proper_size: int, blur: float) -> Array:
    """Its diagonal is 1, so a row is left out of its cell in the same way with and without it."""
    kernel, bins = np.eye(size), np.arange(proper_size)
    kernel[: len(bins), : len(bins)] = np.exp(-0.5 * ((bins[:, None] - bins) / blur) ** 2)
    return kernel


def _shares(amounts: Array) -> Array:
    shares: Array = amounts / amounts.sum(axis=0)
    return shares
