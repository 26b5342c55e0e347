"""Checking a tuned model on rows that played no part in any of its choices.

Leaving a row out of the counts does not leave it out of the choice of cuts, terms and weights. With
many choices and few rows, the best of them look good by luck. So the whole tuning is repeated on
folds, and the tuned model is mixed with simpler ones by what each gains there (Wolpert's stacking).
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.fitting import Fit, WeightFitter


class Tuned(Protocol):
    """The outcome of tuning on a sample."""

    fitter: WeightFitter

    def simpler(self) -> list[Array]: ...


def flatters(sample: Sample, fit: Fit, choices: int) -> bool:
    """Whether so many choices could have lowered a loss noticeably by luck."""
    return (
        choices > constants.NOTABLE_LUCK * fit.loss and len(sample) <= constants.MOST_STACKED_ROWS
    )


def stack(sample: Sample, tuned: Tuned, tune: Callable[[Sample], Tuned]) -> Fit:
    """The mix of the tuned model and its simpler ones that does best on held-out folds."""
    shares, scores = deal(sample, constants.STACKING_FOLDS), []
    for held_out in shares:
        evidence, means = _evidence(sample, tune(sample.without(held_out)))
        scores.append((evidence - means[..., None])[..., held_out > 0])

    rows, emphasis = np.nonzero(shares)[1], (shares * sample.rows.emphasis)[shares > 0]
    mixer = WeightFitter(sample.classes[rows], emphasis, sample.class_sizes)
    for place, folds in enumerate(zip(*scores, strict=True)):
        mixer.add(
            np.concatenate(folds, axis=1), usual=place == 0, penalty=constants.STACKING_PENALTY
        )
    mixer.fit(25)
    mixer.prune(constants.LEAST_STACKED_GAIN)
    if (mix := mixer.best).loss > mixer.prior.loss - constants.LEAST_STACKED_GAIN:
        return mixer.prior
    # Folds on which every row is right are no reason to be surer than tuning was.
    # A gain that only just beats luck is trusted only in part, as in James and Stein's estimator.
    trust = 1 - constants.LEAST_STACKED_GAIN / (mixer.prior.loss - mix.loss) / 2
    weights = trust * mix.weights / max(mix.weights[0], 1)
    offsets = trust * mix.offsets - weights @ _evidence(sample, tuned)[1]
    return replace(mix, weights=weights @ _models(tuned), offsets=offsets)


def _models(tuned: Tuned) -> Array:
    return np.array([tuned.fitter.best.weights, *tuned.simpler()])


def _evidence(sample: Sample, tuned: Tuned) -> tuple[Array, Array]:
    """Each model's evidence by class and row, and its mean over the rows.

    The mean is no evidence: it would tell which folds hold the rows of a rare class.
    """
    evidence = np.array([tuned.fitter.evidence(weights) for weights in _models(tuned)])
    return evidence, np.average(evidence, axis=2, weights=sample.rows.emphasis)


def deal(sample: Sample, count: int) -> Array:
    """By fold and group of equal rows, the share of the group that the fold holds out.

    Independent rows are dealt out in turn, class by class. The only row of a class is in no fold,
    since the others could not learn it. Groups stay whole, or else periods, the latest first.
    """
    if blocks := sample.blocks:
        is_timed = not blocks.fold.any()
        places = blocks.period.max() - blocks.period if is_timed else blocks.fold
        count = min(count, places.max() + 1)
        of_block = places * count // (places.max() + 1) if is_timed else places % count
        return np.eye(count).take(of_block[blocks.of_row], axis=1)
    sizes = np.round(sample.rows.weight / sample.rows.own_drawn)
    order = np.random.default_rng(0).permutation(sample.value_order())
    order, ends = order[np.argsort(sample.classes[order], kind="stable")], np.empty(len(sample))
    ends[order] = sizes[order].cumsum()
    folds = np.arange(count)[:, None]
    dealt = (ends + folds) // count - (ends - sizes + folds) // count
    shares: Array = dealt / sizes * (np.bincount(sample.classes, sizes)[sample.classes] > 1)
    return shares
