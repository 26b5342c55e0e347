"""The score test for a new term: whether a model's errors agree within the term's cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.packing import pack, unpack

_SMALLEST_ERROR = 0.01  # smaller ones add nearly nothing, and are most of them with many classes
_CELLS_AT_ONCE = 50_000  # of several terms; more would leave the cache


class Gain(NamedTuple):
    size: float
    """Twice the fall in loss from a Newton step in each cell, each row's own part aside."""
    is_clear: bool
    """Whether that is more than luck."""


class Agreement:
    def __init__(
        self, sample: Sample, probabilities: Array, most_errors: int | None = None
    ) -> None:
        errors = sample.by_class(np.ones(len(sample))) - probabilities
        errors = errors[1:] if len(errors) == 2 else errors  # the other class mirrors it
        large = np.flatnonzero(np.abs(errors.T) > _SMALLEST_ERROR)[:most_errors]
        self.rows, self._classes = np.divmod(large, len(errors))
        """The row of each error."""
        self._class_count, emphasis = len(errors), sample.rows.emphasis[self.rows]
        error = errors[self._classes, self.rows].astype(float)
        self._gradient = emphasis * error
        own = self._gradient * sample.rows.single_emphasis[self.rows] * error
        self._packed, self._unit = pack(own, emphasis * np.abs(error) * (1 - np.abs(error)))
        blocks = sample.blocks
        self._blocks = (blocks.of_row[self.rows], len(blocks.sees)) if blocks else None

    def by_class(self, cells: Array) -> Array:
        """From the cell of each of `rows`, a number for each cell and class."""
        return cells * self._class_count + self._classes if self._class_count > 1 else cells

    def of(self, terms: Iterable[Array]) -> Iterator[Gain]:
        """For each term, from numbers that tell cells and classes apart, as `by_class` gives."""
        waiting, size = [], 0
        for cells in terms:
            waiting.append(self._sums(cells))
            if (size := size + len(waiting[-1][0])) > _CELLS_AT_ONCE:
                yield from self._gains(waiting)
                waiting, size = [], 0
        yield from self._gains(waiting) if waiting else ()

    def _sums(self, cells: Array) -> tuple[Array, ...]:
        """By cell: the gradient, the packed pairs, and with blocks, their squared gradients."""
        if self._blocks:
            of_error, count = self._blocks
            size = cells.max(initial=0) + 1
            parts = np.bincount(of_error * size + cells, self._gradient, count * size)
            parts = parts.reshape(count, size)
            gradient, squares = parts.sum(axis=0), [np.einsum("bc,bc->c", parts, parts)]
        else:
            gradient, squares = np.bincount(cells, self._gradient, 1), []
        packed = np.zeros(len(gradient), np.int64)
        np.add.at(packed, cells, self._packed)
        return gradient, packed, *squares

    def _gains(self, terms: list[tuple[Array, ...]]) -> Iterator[Gain]:
        gradient, packed, *squares = map(np.concatenate, zip(*terms, strict=True))
        filled = np.flatnonzero(packed)
        selves, hessian = (each * self._unit for each in unpack(packed.take(filled)))
        selves = squares[0].take(filled) if squares else selves  # a block's errors are as one row's
        excess, scale = gradient.take(filled) ** 2 - selves, 1 / (hessian + 2)
        # A cell of one row can gain nothing, and so has no luck either.
        scale *= np.abs(excess) > 1e-6 * selves + self._unit
        ends = np.searchsorted(filled, np.cumsum([0, *(len(own[0]) for own in terms)]))
        gains, spreads = (
            np.diff(np.append(0, parts).cumsum().take(ends))
            for parts in (excess * scale, np.square(selves * scale))
        )
        least = np.maximum(2, constants.SIGNIFICANT * np.sqrt(2 * spreads))
        return map(Gain, gains.tolist(), (gains > least).tolist())
