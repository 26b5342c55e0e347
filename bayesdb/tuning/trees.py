"""Growing a round of small trees, one for each class, whose leaves gather rows with like errors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array
from bayesdb.tuning.packing import pack
from bayesdb.tuning.splits import best_splits


@dataclass(frozen=True)
class Errors:
    """Arrays with an entry for each row and tree that a round looks at."""

    trees: Array
    rows: Array
    packed: Array
    unit: float
    """Of the gradient and the Hessian, as `pack` gives them."""

    @classmethod
    def of(cls, trees: Array, rows: Array, gradient: Array, hessian: Array) -> Self:
        return cls(trees, rows, *pack(gradient, hessian))


@dataclass(frozen=True)
class Forest:
    """Arrays by node. The first nodes are the roots."""

    input: Array
    """The one that a node splits on, or -1 for a leaf."""
    goes_right: Array
    """By node and code."""
    left: Array
    right: Array

    def leaves(self, root: int, codes: Array) -> tuple[list[int], int, Array]:
        """A tree's nodes, a split before its left and its right side; its leaves; each row's.

        Each split tests all rows: that is many times quicker than picking out its own.
        """
        nodes, count, leaf = [], 0, np.zeros(codes.shape[1], np.uint8)
        waiting = [(root, np.ones(codes.shape[1], bool))]
        while waiting:
            node, is_in = waiting.pop()
            nodes.append(node)
            if self.input[node] < 0:
                leaf += is_in.view(np.uint8) * np.uint8(count)
                count += 1
                continue
            right = self._sends_right(node, codes[self.input[node]]) & is_in
            waiting += [(self.right[node], right), (self.left[node], is_in ^ right)]
        return nodes, count, leaf.astype(np.intp)

    def _sends_right(self, node: int, codes: Array) -> Array:
        first, size = self._runs[node]
        if size:  # codes below the first wrap round to high ones
            return np.less(codes - np.uint8(first), size)
        table = self.goes_right[node].tobytes().ljust(256, b"\0")
        return np.frombuffer(codes.tobytes().translate(table), bool)

    @cached_property
    def _runs(self) -> list[list[int]]:
        """By node: the first code that goes right, and how many do, or 0 if they are no run."""
        right = self.goes_right
        first, size, after = right.argmax(axis=1), right.sum(axis=1), right[:, ::-1].argmax(axis=1)
        runs: list[list[int]] = np.column_stack(
            [first, size * (first + size + after == right.shape[1])]
        ).tolist()
        return runs


@dataclass(frozen=True)
class Grower:
    codes: Array
    """By input and row. The highest code, `width` - 1, is that of a missing number."""
    width: int
    values: Array
    """How many each input has, or 0 for a number."""
    damping: float
    """Added to the variance of every count. It also scales the other bounds on a split."""

    def grow(self, errors: Errors, trees: int, inputs: Array) -> Forest:
        """Level by level, on some of the inputs."""
        inputs, width = inputs[np.argsort(self.values[inputs] > 0, kind="stable")], self.width
        codes, values = self.codes[inputs].take(errors.rows, axis=1), self.values[inputs]
        # Where in a level's histogram each error's node starts. Those in leaves lie beyond it.
        places, columns = errors.trees * width, np.arange(len(errors.rows))
        sums = self._histograms(codes, places, errors.packed, trees)
        levels, size, first = [], trees, 0
        splits_left = min(constants.SPLITS * trees, constants.MOST_ROUND_SPLITS)
        for levels_left in range(constants.DEPTH, 0, -1):
            gains, best, goes_right, is_right_smaller = best_splits(
                sums, errors.unit, values, self.damping
            )
            worthwhile = np.count_nonzero(gains > constants.SPLIT_GAIN * self.damping)
            allowed = -(-2 * splits_left // (levels_left + 1))
            split = np.sort(np.argsort(-gains, kind="stable")[: min(worthwhile, allowed)])
            # The smaller children come first. Only they are counted: the others are what is left.
            count, smaller = len(split), np.full(size, -1)
            smaller[split] = np.arange(count)
            left, right = smaller + count * is_right_smaller, smaller + count * ~is_right_smaller
            first, splits_left = first + size, splits_left - count
            used = np.where(smaller < 0, -1, inputs[best])
            levels.append((used, goes_right, first + left, first + right))
            moves, size = np.full((size + 1, width), 2 * count * width), 2 * count
            if not count or levels_left == 1:
                break
            moves[split] = np.where(goes_right, right[:, None], left[:, None])[split] * width
            starts = np.append(best * len(columns), 0).repeat(width)
            places = moves.take(places + codes.take(starts.take(places) + columns))
            few = np.flatnonzero(places < count * width)
            counted = self._histograms(
                codes.take(few, axis=1), places.take(few), errors.packed.take(few), count
            )
            sums = np.concatenate([counted, sums.take(split, axis=1) - counted], axis=1)
        none = np.full(size, -1)
        levels.append((none, np.zeros((size, width), bool), none, none))
        return Forest(*map(np.concatenate, zip(*levels, strict=True)))

    def _histograms(self, codes: Array, places: Array, packed: Array, nodes: int) -> Array:
        """The sums of the packed errors, by input, node and code."""
        sums = np.zeros((len(codes), nodes * self.width), np.int64)
        for own, own_codes in zip(sums, codes, strict=True):
            np.add.at(own, places + own_codes, packed)
        return sums.reshape(len(codes), nodes, self.width)
