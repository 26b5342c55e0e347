"""Growing a round of small trees, one for each class, whose leaves gather rows with like errors."""

from dataclasses import dataclass, replace

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array


@dataclass(frozen=True)
class Errors:
    """Arrays with an entry for each row and class that a round looks at."""

    nodes: Array
    rows: Array
    gradient: Array
    hessian: Array

    def __getitem__(self, kept: Array) -> "Errors":
        return Errors(self.nodes[kept], self.rows[kept], self.gradient[kept], self.hessian[kept])


@dataclass(frozen=True)
class Forest:
    """Arrays by node. The first nodes are the roots."""

    input: Array
    """The one that a node splits on, or -1 for a leaf."""
    goes_right: Array
    """By node and code."""
    left: Array
    """The left child. The right one is the next node."""

    def leaves(self, root: int, codes: Array) -> tuple[list[int], int, Array]:
        """A tree's nodes, a split before its left and its right side; its leaves; each row's."""
        nodes, count, leaf = [], 0, np.empty(codes.shape[1], np.intp)
        waiting = [(root, np.arange(codes.shape[1]))]
        while waiting:
            node, rows = waiting.pop()
            nodes.append(node)
            if self.input[node] < 0:
                leaf[rows], count = count, count + 1
                continue
            right = self.goes_right[node].take(codes[self.input[node]].take(rows))
            left = self.left[node]
            waiting += [(left + 1, rows.compress(right)), (left, rows.compress(~right))]
        return nodes, count, leaf


@dataclass(frozen=True)
class Grower:
    codes: Array
    """By input and row. The highest code, `width` - 1, is that of a missing number."""
    width: int
    is_ordered: Array
    damping: float
    """Added to the variance of every count. It also scales the other bounds on a split."""

    def grow(self, errors: Errors, trees: int, inputs: Array) -> Forest:
        """Level by level, on some of the inputs. An error's node starts as its tree's number."""
        levels, size, first = [], trees, 0
        sums = self._histograms(errors, inputs, trees)
        splits_left = min(constants.SPLITS * trees, constants.MOST_ROUND_SPLITS)
        for levels_left in range(constants.DEPTH, 0, -1):
            gains, best, goes_right, is_right_smaller = self._best_splits(sums, inputs)
            worthwhile = np.count_nonzero(gains > constants.SPLIT_GAIN * self.damping)
            allowed = -(-2 * splits_left // (levels_left + 1))
            split = np.sort(np.argsort(-gains, kind="stable")[: min(worthwhile, allowed)])
            children = np.full(size, -1)
            children[split] = 2 * np.arange(len(split))
            first, size, splits_left = first + size, 2 * len(split), splits_left - len(split)
            levels.append((np.where(children < 0, -1, inputs[best]), goes_right, first + children))
            if not size or levels_left == 1:
                break
            errors = errors[np.flatnonzero(children[errors.nodes] >= 0)]
            nodes = errors.nodes
            right = goes_right[nodes, self.codes[inputs[best][nodes], errors.rows]]
            # Only the smaller child is counted: the other is what it leaves of the parent.
            smaller = replace(errors, nodes=children[nodes] // 2)[
                np.flatnonzero(right == is_right_smaller[nodes])
            ]
            counted = self._histograms(smaller, inputs, len(split))
            errors, side = replace(errors, nodes=children[nodes] + right), is_right_smaller[split]
            rest, sums = sums[:, :, split] - counted, np.repeat(counted, 2, axis=2)
            sums[:, :, children[split] + ~side] = rest
        levels.append((np.full(size, -1), np.zeros((size, self.width), bool), np.zeros(size, int)))
        return Forest(*map(np.concatenate, zip(*levels, strict=True)))

    def _histograms(self, errors: Errors, inputs: Array, nodes: int) -> Array:
        """The sums of the gradient and of the Hessian, by input, node and code."""
        sums = np.empty((2, len(inputs), nodes * self.width), np.float32)
        starts = errors.nodes * self.width
        for j, codes in enumerate(self.codes[inputs]):
            places = starts + codes.take(errors.rows)
            sums[0, j] = np.bincount(places, errors.gradient, sums.shape[2])
            sums[1, j] = np.bincount(places, errors.hessian, sums.shape[2])
        return sums.reshape(2, len(inputs), nodes, self.width)

    def _best_splits(self, sums: Array, inputs: Array) -> tuple[Array, Array, Array, Array]:
        """For each node: the gain, the input, which codes go right, and whether those are fewer.

        A category's values are put in the order of their errors, and then cut like a number.
        """
        nodes, unordered = np.arange(sums.shape[2]), ~self.is_ordered[inputs]
        values = sums[:, unordered, :, : constants.MOST_AXIS_VALUES + 1]
        order = np.argsort(values[0] / (values[1] + constants.VALUE_DAMPING * self.damping), axis=2)
        left = sums.copy()
        left[:, unordered, :, : order.shape[2]] = np.take_along_axis(values, order[None], 3)
        np.cumsum(left, axis=3, out=left)
        whole = left[..., -1:]
        gains = self._gain(left) + self._gain(whole - left)
        gains[np.minimum(left[1], whole[1] - left[1]) < constants.LEAF_VARIANCE * self.damping] = 0
        cuts = gains.argmax(axis=2)
        best = np.take_along_axis(gains, cuts[..., None], 2)[..., 0] - self._gain(whole[..., 0])
        # Ordering the values by their errors gains something by luck for each of them.
        filled = (values[1] / (values[1] + self.damping)).sum(axis=2)
        best[unordered] -= constants.VALUE_COST * np.maximum(filled - 2, 0)

        chosen = best.argmax(axis=0)
        ranks = np.tile(np.arange(self.width), (len(nodes), 1))
        by_value = np.flatnonzero(unordered[chosen])
        own_order = order[np.cumsum(unordered)[chosen[by_value]] - 1, by_value]
        ranks[by_value, : order.shape[2]] = np.argsort(own_order, axis=1)
        goes_right = ranks > cuts[chosen, nodes][:, None]
        left, missing = left[:, chosen, nodes, cuts[chosen, nodes]], sums[:, chosen, nodes, -1]
        right = whole[:, chosen, nodes, 0] - left - missing
        # Missing numbers go where they fit, or if there are none, with most of the rows.
        fit = (
            self._gain(right + missing)
            - self._gain(right)
            - self._gain(left + missing)
            + self._gain(left)
        )
        goes_right[:, -1] = np.where(missing[1] > 1e-3 * self.damping, fit >= 0, right[1] > left[1])
        goes_right[:, -1] |= right[1] < 1e-3 * self.damping
        return best[chosen, nodes], chosen, goes_right, right[1] < left[1]

    def _gain(self, sums: Array) -> Array:
        """Twice the fall in loss from a damped Newton step."""
        gain: Array = sums[0] ** 2 / (sums[1] + self.damping)
        return gain
