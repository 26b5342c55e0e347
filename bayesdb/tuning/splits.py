"""The best split of each node of some trees, from histograms of its errors."""

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array
from bayesdb.tuning.packing import unpack


def best_splits(
    sums: Array, unit: float, values: Array, damping: float
) -> tuple[Array, Array, Array, Array]:
    """For each node: the gain, the input, which codes go right, and whether those are fewer.

    `sums` are packed, by input, node and code. `values` is how many each input has: numbers come
    first, with 0.
    """
    damping /= unit
    numbers, (nodes, width) = np.count_nonzero(values == 0), sums.shape[1:]
    each, found = np.arange(nodes), []
    if numbers:
        found.append(_best_cuts(sums[:numbers], damping))
    if numbers < len(values):
        # A category's values are put in the order of their errors, and then cut like a number.
        categories = sums[numbers:, :, : values.max()]
        gradient, hessian = unpack(categories)
        order = np.argsort(gradient / (hessian + constants.VALUE_DAMPING * damping), axis=2)
        gains, cuts = _best_cuts(np.take_along_axis(categories, order, 2), damping)
        # That order gains something by luck for each value.
        filled = (hessian / (hessian + damping)).sum(axis=2)
        found.append((gains - constants.VALUE_COST / unit * np.maximum(filled - 2, 0), cuts))
    gains, cuts = map(np.concatenate, zip(*found, strict=True))
    chosen, ranks = gains.argmax(axis=0), np.tile(np.arange(width), (nodes, 1))
    if len(by_value := np.flatnonzero(chosen >= numbers)):
        ranks[by_value, : order.shape[2]] = np.argsort(order[chosen[by_value] - numbers, by_value])
    goes_right, own = ranks > cuts[chosen, each][:, None], sums[chosen, each]
    missing, right = own[:, -1], (own * goes_right)[:, :-1].sum(axis=1)
    left = own[:, :-1].sum(axis=1) - right
    # Missing numbers go where they fit, or if there are none, with most of the rows.
    gradient, hessian = unpack(np.array([left, right, left + missing, right + missing, missing]))
    gain, is_some = gradient**2 / (hessian + damping), hessian > 1e-3 * damping
    fits_right = gain[3] - gain[1] >= gain[2] - gain[0]
    goes_right[:, -1] = np.where(is_some[4], fits_right, hessian[1] > hessian[0]) | ~is_some[1]
    return gains[chosen, each] * unit, chosen, goes_right, hessian[1] < hessian[0]


def _best_cuts(sums: Array, damping: float) -> tuple[Array, Array]:
    """By input and node: twice the fall in loss from a damped step, and the last code left."""
    gradient, hessian = unpack(sums.cumsum(axis=2))
    # Every input has all of a node's errors.
    all_gradient, all_hessian = gradient[0, :, -1:].copy(), hessian[0, :, -1:].copy()
    other_gradient, other_hessian = all_gradient - gradient, all_hessian - hessian
    is_allowed = np.minimum(hessian, other_hessian) >= constants.LEAF_VARIANCE * damping
    for top, bottom in ((gradient, hessian), (other_gradient, other_hessian)):
        top *= top
        bottom += damping
        top /= bottom
    gains = gradient + other_gradient
    gains *= is_allowed
    cuts = gains.argmax(axis=2)
    best = gains.take(np.arange(0, gains.size, gains.shape[2]) + cuts.ravel()).reshape(cuts.shape)
    return best - (all_gradient**2 / (all_hessian + damping)).T, cuts
