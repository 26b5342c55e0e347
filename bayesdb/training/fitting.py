"""A weight of 0 or more for each kind of evidence, and an offset per class, by least log loss.

Newton's method takes a few steps here. SciPy's L-BFGS-B would take longer to import than that.
"""

from dataclasses import dataclass

import numpy as np

from bayesdb.model.lifts import Array

_MOST_CURVATURE_SCORES = 100_000
_SETTLED = 0.999


@dataclass(frozen=True)
class _Point:
    values: Array
    """The weights, then the offsets."""
    objective: float
    probabilities: Array


class Blend:
    def __init__(self, classes: Array, emphasis: Array, class_sizes: Array) -> None:
        self._classes, self._emphasis = classes, emphasis.astype(np.float32)
        self._class_count, self._rows = len(class_sizes), np.arange(len(classes))
        self._log_prior = np.log(class_sizes / class_sizes.sum() + 1e-30)
        self._scores = np.empty((16, self._class_count, len(classes)), np.float32)
        self._size = 0
        self._usual, self._penalty = np.zeros(self._class_count), np.ones(self._class_count)
        self._point = self._at(np.zeros(self._class_count))

    def __len__(self) -> int:
        return self._size

    @property
    def weights(self) -> Array:
        return self._point.values[: self._size]

    @property
    def offsets(self) -> Array:
        return self._point.values[self._size :]

    @property
    def objective(self) -> float:
        return self._point.objective

    @property
    def probabilities(self) -> Array:
        return self._point.probabilities

    def add(self, scores: Array, usual: float, penalty: float, start: float = 0.0) -> None:
        """Evidence by class and row. Its weight costs penalty * (weight - usual)^2."""
        if self._size == len(self._scores):
            self._scores = np.concatenate([self._scores, np.empty_like(self._scores)])
        self._usual = np.insert(self._usual, self._size, usual)
        self._penalty = np.insert(self._penalty, self._size, penalty)
        values = np.insert(self._point.values, self._size, start)
        self._point = _Point(values, self.objective, self.probabilities)
        self._size += 1
        self.replace(self._size - 1, scores)

    def replace(self, place: int, scores: Array) -> None:
        self._scores[place] = scores - scores.mean(axis=0)

    def silence(self, places: Array) -> None:
        """Holds some weights at 0 from now on."""
        self._scores[places] = self._usual[places] = self._point.values[places] = 0

    def prune(self, tolerance: float) -> None:
        """Silences, one by one, evidence whose loss the rest can make up for within `tolerance`."""
        values = self._point.values
        places = np.flatnonzero(self.weights > 0)
        moving = np.concatenate([places, np.arange(self._size, len(values))])
        inverse = np.linalg.inv(self._curvature(places) + np.diag(2 * self._penalty[moving]))
        kept = np.ones(len(places), bool)
        while kept.any():
            left = np.flatnonzero(kept)
            rises = values[places[left]] ** 2 / inverse[left, left] / 2
            if rises.min() > tolerance:
                break
            j = left[rises.argmin()]
            values[moving] -= values[places[j]] * inverse[j] / inverse[j, j]
            inverse -= np.outer(inverse[j], inverse[j]) / inverse[j, j]
            kept[j] = False
        np.maximum(self.weights, 0, out=self.weights)
        self.silence(np.flatnonzero(~np.isin(np.arange(self._size), places[kept])))

    def fit(self, most_steps: int) -> None:
        self._point = self._at(self._point.values)
        for _ in range(most_steps):
            before, step = self._point, self._newton_step()
            for length in (1, 0.5, 0.2, 0.05, 0.01):
                values = before.values + length * step
                values[: self._size] = np.maximum(values[: self._size], 0)
                if (point := self._at(values)).objective < before.objective:
                    self._point = point
                    break
            if before.objective - self.objective < max(0.02, 1e-3 * self.objective):
                break

    def _at(self, values: Array) -> _Point:
        weights, offsets = np.split(values.astype(np.float32), [self._size])
        scores = np.tensordot(weights, self._scores[: self._size], 1)
        scores += (offsets + self._log_prior.astype(np.float32))[:, None]
        scores -= scores.max(axis=0)
        odds = np.exp(np.maximum(scores, -40))  # smaller ones would be slow subnormal numbers
        totals = odds.sum(axis=0)
        surprise = np.log(totals) - scores[self._classes, self._rows]
        penalty = self._penalty @ (values - self._usual) ** 2
        return _Point(values, (self._emphasis * surprise).sum(dtype=float) + penalty, odds / totals)

    def _newton_step(self) -> Array:
        values, size = self._point.values, self._size
        errors = self.probabilities * self._emphasis
        errors[self._classes, self._rows] -= self._emphasis
        slopes = np.concatenate([np.tensordot(self._scores[:size], errors, 2), errors.sum(axis=1)])
        slopes = slopes + 2 * self._penalty * (values - self._usual)
        bounded = np.arange(len(values)) < size
        moving = np.flatnonzero(~bounded | (values > 0) | (slopes < 0))
        curvature = self._curvature(moving[moving < size]) + np.diag(2 * self._penalty[moving])

        start, slopes, stopped = values[moving], slopes[moving], np.zeros(len(moving), bool)
        while True:  # weights that would go below 0 stop there, and the others make up for it
            step, free = np.where(stopped, -start, 0), ~stopped
            pull = slopes[free] + curvature[free] @ step
            step[free] = -np.linalg.solve(curvature[np.ix_(free, free)], pull)
            if not (crossing := bounded[moving] & (start + step < -1e-12)).any():
                break
            stopped |= crossing
        whole = np.zeros(len(values))
        whole[moving] = step
        return whole

    def _curvature(self, places: Array) -> Array:
        """The Hessian of the loss, from a bounded number of the rows that are still in doubt."""
        rows = np.flatnonzero(self.probabilities.max(axis=0) < _SETTLED)
        stride = 1 + len(rows) * self._class_count // _MOST_CURVATURE_SCORES
        rows = rows[::stride]
        chances = self.probabilities.take(rows, axis=1)
        weighed = chances * (self._emphasis[rows] * stride)
        roots = np.sqrt(weighed)
        scores = np.empty((len(places), *chances.shape), np.float32)
        for place, centred in zip(places, scores, strict=True):
            self._scores[place].take(rows, axis=1, out=centred, mode="clip")
            centred -= np.einsum("kn,kn->n", centred, chances)
            centred *= roots
        flat = scores.reshape(len(places), chances.size)
        mixed = np.einsum("tkn,kn->tk", scores, roots)
        offsets = np.diag(weighed.sum(axis=1)) - weighed @ chances.T
        return np.block([[flat @ flat.T, mixed], [mixed.T, offsets]]).astype(np.float64)
