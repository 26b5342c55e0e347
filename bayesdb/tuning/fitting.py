"""A weight of 0 or more for each kind of evidence, and an offset per class, by least log loss.

This is logistic regression on the evidence, solved by Newton's method with Levenberg's damping.
It takes a few steps. SciPy's L-BFGS-B would take longer to import than that.
"""

from dataclasses import dataclass

import numpy as np

from bayesdb.terms.sample import Array
from bayesdb.tuning.levels import level_step, period_sums

# The Hessian only steers the steps, so so many scores (rows times classes) are enough for it.
_MOST_HESSIAN_SCORES = 100_000
_SETTLED = 0.999  # a row that is this sure adds nearly nothing to the Hessian
_CONVERGED = 1e-3  # of the objective: a step that gains less would move no prediction
# Tried in turn until a step lowers the objective, as multiples of the Hessian's mean diagonal.
# The last ones give short steps down the gradient.
_DAMPINGS = (0, 0.003, 0.03, 0.3, 3, 30, 1000)


@dataclass(frozen=True)
class Fit:
    """Some weights and offsets, and how well they do."""

    weights: Array
    offsets: Array
    loss: float
    objective: float
    """The loss plus the penalty."""
    probabilities: Array


class WeightFitter:
    """Evidence is an array by class and row. No method but `replace` raises the objective much."""

    def __init__(
        self,
        classes: Array,
        emphasis: Array,
        class_sizes: Array,
        periods: Array | None = None,
        room: int = 16,
    ) -> None:
        """Given each row's period, evidence is centred in it, and it gets a level of its own.

        With `room` for all kinds of evidence, none is copied. What stays empty takes no memory.
        """
        self._periods = periods
        self._levels = np.zeros((len(class_sizes), 1 if periods is None else periods.max() + 1))
        self._centres: dict[int, Array] = {}
        self._classes, self._emphasis = classes, emphasis.astype(np.float32)
        self._rows = np.arange(len(classes))
        self._log_prior = np.log(class_sizes / class_sizes.sum() + 1e-30).astype(np.float32)
        self._evidence = np.empty((max(room, 1), len(class_sizes), len(classes)), np.float32)
        self._usual, self._penalty, self._allowed = np.zeros(0), np.zeros(0), np.zeros(0, bool)
        self.best = self.prior = self.at(np.zeros(0), np.zeros(len(class_sizes)))

    def __len__(self) -> int:
        return len(self._usual)

    def add(self, evidence: Array, usual: float, penalty: float) -> None:
        """Its weight starts at 0, and costs penalty * (weight - usual)^2."""
        if len(self) == len(self._evidence):
            self._evidence = np.concatenate([self._evidence, np.empty_like(self._evidence)])
        self.replace(len(self), evidence)
        self._usual, self._penalty = (
            np.append(self._usual, usual),
            np.append(self._penalty, penalty),
        )
        self._allowed = np.append(self._allowed, True)

    def replace(self, place: int, evidence: Array) -> None:
        self._evidence[place] = evidence - evidence.mean(axis=0)
        if (periods := self._periods) is not None:
            means = period_sums(self._evidence[place], periods) / np.bincount(periods)
            self._centres[place] = means - self._evidence[place].mean(axis=1, keepdims=True)
            self._evidence[place] -= self._centres[place].take(periods, axis=1)

    def evidence(self, weights: Array) -> Array:
        """The weighted sum of the first kinds of evidence."""
        return np.tensordot(weights.astype(np.float32), self._evidence[: len(weights)], 1)

    def scores(self, weights: Array, offsets: Array) -> Array:
        scores: Array = self.evidence(weights)
        scores += (offsets.astype(np.float32) + self._log_prior)[:, None]
        if self._periods is not None:
            scores += self._levels.astype(np.float32).take(self._periods, axis=1)
        return scores

    def hindsight(self, weights: Array) -> Array:
        """By class and period: what `scores` has from knowing the period, and a model lacks."""
        return self._levels - sum(w * self._centres[j] for j, w in enumerate(weights) if w)

    def at(self, weights: Array, offsets: Array) -> Fit:
        """Evidence that was added after these weights were found gets 0."""
        weights = np.pad(weights, (0, len(self) - len(weights))) * self._allowed
        probabilities, losses = softmax_loss(self.scores(weights, offsets), self._classes)
        loss = float((self._emphasis * losses).sum(dtype=float))
        penalty = self._penalty @ ((weights - self._usual) * self._allowed) ** 2 + offsets @ offsets
        return Fit(weights, offsets, loss, loss + penalty, probabilities)

    def exclude(self, places: Array) -> None:
        """Holds some weights at 0 from the next `fit` on."""
        self._allowed[places] = False

    def fit(self, most_steps: int, *starts: Array) -> Fit:
        """Goes downhill from the best of the last fit and some other weights."""
        offsets = self.best.offsets
        fits = (self.at(weights, offsets) for weights in (self.best.weights, *starts))
        self.best = min(fits, key=lambda fit: fit.objective)
        for _ in range(most_steps):
            before = self.best.objective
            if self._periods is not None:
                self._fit_levels(self._periods)
            was_damped = self._step()
            enough = max(0.02, _CONVERGED * before) / (10 if was_damped else 1)
            if before - self.best.objective < enough:
                break
        return self.best

    def prune(self, tolerance: float) -> None:
        """Excludes evidence for which the rest can make up, within `tolerance` of loss for each.

        The Hessian only proposes what to drop, since it knows nothing of rows that are certain.
        Proposals are refitted, and halved until they keep their promise.
        """
        before, allowed = self.best, self._allowed
        proposals = self._removals(tolerance)
        count = len(proposals)
        while count:
            weights = proposals[count - 1]
            self._allowed = allowed & (weights > 0)
            self.best = before
            if self.fit(4, weights).loss <= before.loss + tolerance * count:
                return
            count //= 2
        self.best, self._allowed = before, allowed
        self.fit(4)

    def _removals(self, tolerance: float) -> list[Array]:
        """The weights after each removal, the cheapest first (Hassibi and Stork's method)."""
        weights = self.best.weights.copy()
        places = np.flatnonzero(weights > 0)
        inverse = np.linalg.inv(self._hessian(places))[: len(places), : len(places)]
        left, proposals = np.arange(len(places)), []
        while len(left):
            rises = weights[places[left]] ** 2 / inverse[left, left] / 2
            if rises.min() > tolerance:
                break
            j = left[rises.argmin()]
            weights[places] -= weights[places[j]] * inverse[j] / inverse[j, j]
            inverse -= np.outer(inverse[j], inverse[j]) / inverse[j, j]
            left = left[left != j]
            proposals.append(np.zeros(len(weights)))
            proposals[-1][places[left]] = np.maximum(weights[places[left]], 1e-6)
        return proposals

    def _fit_levels(self, periods: Array) -> None:
        self._levels += level_step(self.best.probabilities, self._classes, self._emphasis, periods)
        self.best = self.at(self.best.weights, self.best.offsets)

    def _step(self) -> bool:
        """Lowers the objective if it can. Returns whether Newton's own step would not."""
        start = self.best
        errors = start.probabilities * self._emphasis
        errors[self._classes, self._rows] -= self._emphasis
        slopes = 2 * self._penalty * (start.weights - self._usual)
        slopes += np.tensordot(self._evidence[: len(self)], errors, 2)
        places = np.flatnonzero(self._allowed & ((start.weights > 0) | (slopes < 0)))
        gradient = np.concatenate([slopes[places], errors.sum(axis=1) + 2 * start.offsets])
        hessian = self._hessian(places)
        for damping in _DAMPINGS:
            damped = hessian + damping * hessian.diagonal().mean() * np.eye(len(hessian))
            step = _bounded_step(damped, gradient, start.weights[places])
            for length in (1, 0.4):
                weights = start.weights.copy()
                weights[places] = np.maximum(weights[places] + length * step[: len(places)], 0)
                fit = self.at(weights, start.offsets + length * step[len(places) :])
                if fit.objective < start.objective:
                    self.best = fit
                    return bool(damping) or length < 1
            if -gradient @ step < 0.01 and damping:  # too little for 32-bit sums to show
                break
        return False

    def _hessian(self, places: Array) -> Array:
        """Of the objective in some weights and the offsets, from a bounded number of rows."""
        doubt = 1 - self.best.probabilities.max(axis=0)
        rows = np.flatnonzero((doubt > 1 - _SETTLED) & (self._emphasis > 0))
        stride = 1 + len(rows) * len(self._log_prior) // _MOST_HESSIAN_SCORES
        rows = rows[::stride]
        chances = self.best.probabilities.take(rows, axis=1)
        weighed = chances * (self._emphasis[rows] * stride)
        roots = np.sqrt(weighed)
        evidence = np.empty((len(places), *chances.shape), np.float32)
        for place, centred in zip(places, evidence, strict=True):
            self._evidence[place].take(rows, axis=1, out=centred, mode="clip")
            centred -= np.einsum("kn,kn->n", centred, chances)
            centred *= roots
        flat = evidence.reshape(len(places), chances.size)
        mixed = np.einsum("tkn,kn->tk", evidence, roots)
        offsets = np.diag(weighed.sum(axis=1)) - weighed @ chances.T
        penalties = np.concatenate([self._penalty[places], np.ones(len(chances))])
        hessian: Array = np.block([[flat @ flat.T, mixed], [mixed.T, offsets]]).astype(np.float64)
        hessian += np.diag(2 * penalties)
        return hessian


def softmax_loss(scores: Array, classes: Array) -> tuple[Array, Array]:
    """From scores by class and row: the probabilities, and each row's log loss."""
    scores = scores - scores.max(axis=0)
    odds = np.exp(np.maximum(scores, -40))  # smaller ones would be slow subnormal numbers
    totals = odds.sum(axis=0)
    return odds / totals, np.log(totals) - scores[classes, np.arange(len(classes))]


def _bounded_step(hessian: Array, gradient: Array, weights: Array) -> Array:
    """Newton's step, in which a weight that would go below 0 stops there."""
    floors = np.concatenate([-weights, np.full(len(gradient) - len(weights), -np.inf)])
    stopped = np.zeros(len(gradient), bool)
    while True:
        step: Array = np.where(stopped, floors, 0)
        free = ~stopped
        slopes = gradient[free] + hessian[free] @ step
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], slopes)
        if not (crossing := step < floors - 1e-12).any():
            return step
        stopped |= crossing
