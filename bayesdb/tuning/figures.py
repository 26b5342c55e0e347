"""What the held-out scores say of the tuned model."""

import numpy as np

from bayesdb.model.held_out import CURVE_STEPS, HeldOut
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.fitting import softmax_loss


def held_out_figures(sample: Sample, scores: Array, emphasis: Array) -> HeldOut:
    """Of the rows that have some `emphasis`."""
    rows = np.flatnonzero(emphasis)
    classes, weights = sample.classes[rows], emphasis[rows] / emphasis.sum()
    probabilities, losses = softmax_loss(scores[:, rows].astype(float), classes)
    is_right = probabilities.argmax(axis=0) == classes
    doubts, places = np.unique(-probabilities.max(axis=0), return_inverse=True)
    shares, right = (np.bincount(places, w).cumsum() for w in (weights, weights * is_right))
    ends = np.searchsorted(shares, np.arange(1, CURVE_STEPS + 1) / CURVE_STEPS - 1e-9)
    curve = np.array([-doubts, shares, right / shares]).T[np.unique(ends)]
    return HeldOut(
        round(float(emphasis.sum())),
        round(float(right[-1]), 6),
        round(float(losses @ weights), 6),
        _roc_auc(probabilities[1], classes, weights) if sample.class_count == 2 else None,
        tuple(map(tuple, curve.round(6).tolist())),
    )


def _roc_auc(chances: Array, classes: Array, weights: Array) -> float | None:
    places = np.unique(chances, return_inverse=True)[1]
    others, members = (np.bincount(places, weights * (classes == k)) for k in (0, 1))
    pairs = others.sum() * members.sum()
    return round(float(members @ (others.cumsum() - others / 2) / pairs), 6) if pairs else None
