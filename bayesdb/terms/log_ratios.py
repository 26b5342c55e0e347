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
        if sample.blocks and self.blocks is None:
            shape = self.counts.shape[1:]
            seen = sample.seen_counts(np.ravel_multi_index(self.codes, shape), math.prod(shape))
            counts = seen.reshape(*seen.shape[:2], *shape)
            by_block = replace(self, counts=counts, own=0.0, blocks=sample.blocks.of_row)
            return by_block.best_smoothing(sample, before)
        blurs = SINGLE_BLURS if len(self.axes) == 1 else CONJUNCTION_BLURS
        blurs = blurs if any(map(_can_blur, self.axes)) else (0,)
        first = slice(MOST_COMPARED_SCORES // sample.class_count)
        own = self.own[:, first] if isinstance(self.own, np.ndarray) else self.own
        blocks = None if self.blocks is None else self.blocks[first]
        some = CellCounts(self.axes, self.counts, [c[first] for c in self.codes], own, blocks)
        shares = self._expected_shares(before)
        best = best_smoothing(sample, {blur: some._observed(blur) for blur in blurs}, shares)
        return best, np.log(self._ratios(shares, best))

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


def best_smoothing(sample: Sample, observed: Mapping[float, Array], shares: Array) -> Smoothing:
    """From the held-out counts under each blur and the expected shares, by class and first rows."""
    first = slice(MOST_COMPARED_SCORES // sample.class_count)
    shares, classes, emphasis = shares[:, first], sample.classes[first], sample.rows.emphasis[first]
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
