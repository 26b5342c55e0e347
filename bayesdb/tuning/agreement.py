"""The score test for a new term: whether a model's errors agree within the term's cells."""

import math

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array, Sample

_SMALLEST_ERROR = 0.01  # smaller ones add nearly nothing, and are most of them with many classes


class Agreement:
    def __init__(
        self, sample: Sample, probabilities: Array, most_errors: int | None = None
    ) -> None:
        errors = sample.by_class(np.ones(len(sample))) - probabilities
        errors = errors[1:] if len(errors) == 2 else errors  # the other class mirrors it
        self.rows, self._classes = (
            found[:most_errors] for found in np.nonzero(np.abs(errors.T) > _SMALLEST_ERROR)
        )
        """The row of each error."""
        self._class_count, emphasis = len(errors), sample.rows.emphasis[self.rows]
        error = errors[self._classes, self.rows].astype(float)
        self._gradient = emphasis * error
        self._own = self._gradient * sample.rows.single_emphasis[self.rows] * error
        self._hessian = emphasis * np.abs(error) * (1 - np.abs(error))
        self._blocks = sample.blocks

    def of(self, cells: Array) -> tuple[float, bool]:
        """Twice the fall in loss from a Newton step in each cell, each row's own part aside.

        `cells` has a number for each of `rows`. Also returns whether that is more than luck.
        """
        cells = cells * self._class_count + self._classes
        if blocks := self._blocks:  # a block's errors are then as one row's
            count = len(blocks.sees)
            places, size = cells * count + blocks.of_row[self.rows], cells.max(initial=0) + 1
            parts = np.bincount(places, self._gradient, size * count).reshape(size, count)
            by_cell = np.einsum("cb,cb->c", parts, parts)
        else:
            by_cell = np.bincount(cells, self._own)
        filled = np.flatnonzero(by_cell)
        scale = 1 / (np.bincount(cells, self._hessian)[filled] + 2)
        sums, selves = np.bincount(cells, self._gradient)[filled], by_cell[filled]
        gain = float((sums**2 - selves) @ scale)
        # A cell of one row can gain nothing, and so has no luck either.
        by_luck = math.sqrt(
            2 * np.square(selves * scale) @ (np.abs(sums**2 - selves) > 1e-9 * selves)
        )
        return gain, gain > max(2, constants.SIGNIFICANT * by_luck)
