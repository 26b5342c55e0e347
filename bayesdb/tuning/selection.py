"""Choosing a few of many overlapping features, by boosting on one feature at a time."""

import math
from collections.abc import Sequence

import numpy as np

from bayesdb.constants import CLEAR_GAIN
from bayesdb.terms.sample import Array

_BINS = 12  # enough to follow a curve, and few enough that noise gains little
_ROUNDS = 40  # the strongest features are taken several times before a weaker one is
_FEWEST = 6  # are taken even if luck could explain them, as it can all in a small table
_STEP = 0.4  # of a Newton step. A whole one would leave nothing for a feature's near twins
_DAMPING = 5.0  # in variance: some twenty uncertain rows
_CONTENDERS = 12  # whose gain is worked out afresh in each round,
_REFRESH = 8  # and everybody's once in so many


def number_codes(numbers: Array) -> Array:
    """Bins of about equal size, and one for missing numbers."""
    given = np.sort(numbers[~np.isnan(numbers)])
    cuts = given[np.arange(1, _BINS) * len(given) // _BINS] if len(given) else given
    # A bin ends at its cut, so that a commonest value such as 0 is apart from those above it.
    codes = (numbers > np.unique(cuts)[:, None]).sum(axis=0, dtype=np.uint8)
    return np.where(np.isnan(numbers), np.uint8(_BINS), codes)


def category_codes(values: Array) -> Array:
    """The commonest values, and one code for all others."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks, _BINS).astype(np.uint8)[codes]


def select(features: Sequence[Array], classes: Array, most: int) -> list[int]:
    """The places of the features that lower the log loss most, given those taken before them."""
    truth = classes == np.unique(classes)[:, None]
    scores = np.log(truth.mean(axis=1, keepdims=True)) + np.zeros(truth.shape)
    free = slice(1, None) if len(truth) == 2 else slice(None)  # two classes have one odds
    gains, taken = np.zeros(len(features)), dict[int, None]()
    by_luck = 2 * (CLEAR_GAIN + math.log(len(features)))  # the best of many gains their logarithm
    for done in range(_ROUNDS):
        odds = np.exp(scores - scores.max(axis=0))
        chances = (odds / odds.sum(axis=0))[free]
        errors, variances = truth[free] - chances, chances * (1 - chances)
        tried = np.argsort(-gains, kind="stable")[: _CONTENDERS if done % _REFRESH else None]
        steps = {}
        for j in tried.tolist():
            gains[j], steps[j] = _newton_step(features[j], errors, variances)
        best = int(tried[gains[tried].argmax()])
        if gains[best] < by_luck and len(taken) >= _FEWEST:
            break
        taken[best] = None
        if len(taken) == most:
            break
        scores[free] += _STEP * steps[best][:, features[best]]
    return list(taken)


def _newton_step(codes: Array, errors: Array, variances: Array) -> tuple[float, Array]:
    """Twice the gain in log likelihood beyond that of noise, and the step by class and bin."""
    codes = codes.astype(np.intp)
    error, variance = (
        np.array([np.bincount(codes, row) for row in rows]) for rows in (errors, variances)
    )
    step = error / (variance + _DAMPING)
    return float((error * step - variance / (variance + _DAMPING)).sum()), step
