"""Corrections for the keys of texts: ridge regression of the classes on TF-IDF, in its dual form.

At the optimum, a key's coefficient is proportional to the errors of the rows that have it, each
over the square root of its number of keys. That sum is the key's excess of observed over expected.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bayesdb import constants
from bayesdb.terms.base import Estimate, Form
from bayesdb.terms.sample import Array, Sample
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.tuning.cores import side_by_side
from bayesdb.tuning.stacking import deal


@dataclass(frozen=True)
class KeyCorrection:
    """One term's part."""

    estimate: Estimate
    evidence: Array
    """By class and row, from folds that lack the row."""
    excess: Array
    """By key number and class."""


def correct_keys(sample: Sample, terms: Sequence[SampleKeys]) -> list[KeyCorrection]:
    if all(keys.are_too_many for keys in terms):
        nothing = np.zeros((sample.class_count, len(sample)), np.float32)
        return [KeyCorrection(Estimate(Form.CORRECTION, 1), nothing, nothing[:0]) for _ in terms]
    rarities = [
        np.log((sample.class_sizes.sum() + 1) / (keys.counts.sum(axis=0) + 1)) + 1 for keys in terms
    ]
    shares = [keys.matrix(len(sample)) for keys in terms]
    # The terms share alike in a typical row's length of 1.
    scales = [
        float(len(sample) / len(terms) / max((share.power(2) @ rarity**2).sum(), 1e-30))
        for share, rarity in zip(shares, rarities, strict=True)
    ]
    factors = [
        (scale * rarity**2).astype(np.float32)[:, None]
        for scale, rarity in zip(scales, rarities, strict=True)
    ]
    kernel, emphasis = _Kernel.of(shares, factors), sample.rows.emphasis
    truth = sample.by_class(np.ones(len(sample))).T
    errors = truth - np.average(truth, axis=0, weights=emphasis).astype(np.float32)
    errors = errors[:, 1:] if sample.class_count == 2 else errors  # the other class mirrors it

    evidence = np.zeros((len(terms), *errors.shape), np.float32)
    folds, solutions = deal(sample, constants.RIDGE_FOLDS), np.zeros_like(errors)

    def tried(held_out: Array) -> tuple[Array, list[Array]]:
        duals = _solve(kernel, errors, emphasis * (1 - held_out), 0 * errors)
        rows, terms = np.flatnonzero(held_out), zip(shares, factors, strict=True)
        return duals, [share[rows] @ (factor * (share.T @ duals)) for share, factor in terms]

    found = side_by_side(tried, folds, kernel.shared.nnz)
    for held_out, (duals, scores) in zip(folds, found, strict=True):
        solutions += duals / (len(folds) - 1)
        rows = np.flatnonzero(held_out)
        evidence[:, rows] += held_out[rows, None] * np.array(scores)
    duals = _solve(kernel, errors, emphasis, solutions)

    def mirrored(values: Array) -> Array:
        return np.hstack([-values, values]) if sample.class_count == 2 else values

    ridge, gain = constants.RIDGE, constants.RIDGE_GAIN
    return [
        KeyCorrection(
            Estimate(Form.CORRECTION, ridge / scale / gain),
            gain * mirrored(own).T,
            ridge * mirrored(share.T @ duals),
        )
        for scale, own, share in zip(scales, evidence, shares, strict=True)
    ]


@dataclass(frozen=True)
class _Kernel:
    """The inner products of the rows' TF-IDF vectors: shared shared' + diag(own)."""

    shared: sparse.csr_array
    own: Array
    """From the keys that only one row has. Those are most keys, and need no sum."""

    @classmethod
    def of(cls, shares: Sequence[sparse.csr_array], factors: Sequence[Array]) -> "_Kernel":
        joined = sparse.hstack(shares, format="csr")
        joined.data *= np.sqrt(np.vstack(factors))[joined.indices, 0]
        rows = np.bincount(joined.indices, minlength=joined.shape[1])
        common_first = np.argsort(-rows, kind="stable")  # so that they stay in the cache
        own = joined.power(2) @ (rows == 1).astype(np.float32)
        return cls(joined[:, common_first[: np.count_nonzero(rows > 1)]], own[:, None])


def _solve(kernel: _Kernel, errors: Array, emphasis: Array, start: Array) -> Array:
    """Conjugate gradients on (kernel + RIDGE / emphasis) duals = errors.

    Each step is one sum by key and one by row. Rows without emphasis are left out.
    """
    rows = np.flatnonzero(emphasis)
    keys = kernel.shared[rows]
    diagonal = (kernel.own[rows] + constants.RIDGE / emphasis[rows, None]).astype(np.float32)

    def product(duals: Array) -> Array:
        found: Array = keys @ (keys.T @ duals) + diagonal * duals
        return found

    duals, is_warm = start[rows], start.any()
    left = errors[rows] - product(duals) if is_warm else errors[rows]
    direction, size = left.copy(), np.square(left).sum(axis=0)
    for _ in range(constants.RIDGE_PASSES // (2 if is_warm else 1)):
        change = product(direction)
        step = size / np.maximum((direction * change).sum(axis=0), 1e-30)
        duals += step * direction
        left -= step * change
        before, size = size, np.square(left).sum(axis=0)
        direction = left + size / np.maximum(before, 1e-30) * direction
    solution = np.zeros_like(errors)
    solution[rows] = duals
    return solution
