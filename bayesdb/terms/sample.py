"""The sample of training rows on which terms are tuned, as arrays."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesdb.engines.base import Engine
from bayesdb.features.feature import Feature
from bayesdb.terms.counts import Counts

Array = NDArray[Any]

_WIDEST_RANGE = 8  # times the count of some numbers; a wider one is slower to scan than they sort


@dataclass(frozen=True)
class Category:
    """A category in the sample, with the counts of the whole table."""

    values: list[str]
    codes: Array
    counts: Array
    """By class and value. The last value stands for all that the sample lacks."""


@dataclass(frozen=True)
class RowWeights:
    """Equal rows of one class are one row of the sample. These say what each stands for."""

    weight: Array
    """What it adds to the sample's counts."""
    own_drawn: Array
    own: Array
    """What to leave out of the sample's counts, and of the whole table's, to hold it out."""
    emphasis: Array
    """Its weight in the loss. The sum is the number of independent rows that they are worth."""

    @cached_property
    def unit(self) -> float:
        """What a typical independent row adds to a count."""
        return float(np.median(self.own[self.own > 0]))

    @property
    def single_emphasis(self) -> Array:
        """The emphasis of one of the independent rows that it stands for."""
        single: Array = self.emphasis * self.own_drawn / np.maximum(self.weight, 1e-300)
        return single


@dataclass(frozen=True)
class Blocks:
    """Sets of rows that are held out together: a period, a fold of groups, or both at once."""

    of_row: Array
    sees: Array
    """By block and block, whether the first one's evidence may come from the second."""
    period: Array
    fold: Array
    """Each block's. They are all 0 where there is no time, or no group."""

    def each(self) -> Iterator[tuple[Array, Array]]:
        """For each block that sees any: whether a row is in it, and whether it sees that row."""
        return (
            (self.of_row == b, own[self.of_row]) for b, own in enumerate(self.sees) if own.any()
        )


@dataclass(frozen=True)
class Sample:
    classes: Array
    """Each row's."""
    class_sizes: Array
    """In the whole table."""
    rows: RowWeights
    whole: bool
    """Whether its counts are those of its own rows. If not, they are the whole table's."""
    numbers: Mapping[Feature, Array]
    categories: Mapping[Feature, Category]
    codes: dict[object, Array] = field(default_factory=dict)
    """Each row's code on the axes that have been used so far."""
    axes: dict[Feature, Any] = field(default_factory=dict)
    """Each number's even bins, once they are known."""
    blocks: Blocks | None = None
    """Without them, rows are held out one at a time."""

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def class_count(self) -> int:
        return len(self.class_sizes)

    @property
    def scores(self) -> int:
        """How many there are: one for each row and class."""
        return len(self) * self.class_count

    @cached_property
    def own(self) -> Array:
        return self.by_class(self.rows.own)

    @cached_property
    def own_drawn(self) -> Array:
        return self.by_class(self.rows.own_drawn)

    def by_class(self, amounts: Array) -> Array:
        """By class and row: each row's amount under its own class, else 0."""
        spread = np.zeros((self.class_count, len(self)), np.float32)
        spread[self.classes, np.arange(len(self))] = amounts
        return spread

    @cached_property
    def periods(self) -> Array | None:
        """Each row's, if whole periods are held out."""
        blocks = self.blocks
        return blocks.period[blocks.of_row] if blocks and blocks.period.any() else None

    def ignoring(self, features: Collection[Feature]) -> "Sample":
        return replace(
            self,
            numbers={f: own for f, own in self.numbers.items() if f not in features},
            categories={f: own for f, own in self.categories.items() if f not in features},
        )

    @cached_property
    def kinds(self) -> Array:
        """For each row, a number that it shares with those that are held out alike."""
        if self.blocks:
            alike = self.blocks.of_row
        else:
            alike = np.unique(self.rows.own + 1j * self.rows.own_drawn, return_inverse=True)[1]
        kinds: Array = alike * self.class_count + self.classes
        return kinds

    def value_order(self) -> Array:
        """The rows by their values. Their own order is that of the engine's hash."""
        values = [*(c.codes for c in self.categories.values()), *self.numbers.values()][:8]
        return np.lexsort([*values, self.classes])

    def seen_counts(self, keys: Array, size: int) -> Array:
        """By class, block and key: the counts in the blocks that a block sees."""
        assert self.blocks
        shape = (self.class_count, len(self.blocks.sees), size)
        places = np.ravel_multi_index((self.classes, self.blocks.of_row, keys), shape)
        counts = np.bincount(places, self.rows.weight, math.prod(shape)).reshape(shape)
        seen: Array = self.blocks.sees.astype(np.float32) @ counts.astype(np.float32)
        return seen

    def held_out_counts(self, keys: Array) -> Array:
        """By class and row: how often the row's key is in the sample, once it is held out."""
        if self.blocks:
            return self.seen_counts(keys, keys.max() + 1)[:, self.blocks.of_row, keys]
        by_key = [np.bincount(keys, weights) for weights in self.by_class(self.rows.weight)]
        return np.maximum(np.take(by_key, keys, axis=1) - self.own_drawn, 0).astype(np.float32)

    def log_likelihood(self, evidence: Array) -> float:
        """Of the rows' classes, under the prior and this evidence alone."""
        odds = np.exp(evidence) * self.class_sizes[:, None]
        right = odds[self.classes, np.arange(len(self))] / odds.sum(axis=0)
        return float(self.rows.emphasis @ np.log(right))

    def error(self, scores: Array) -> float:
        """The share of rows whose class does not have the highest score."""
        return float(np.average(scores.argmax(axis=0) != self.classes, weights=self.rows.emphasis))

    def without(self, held_out: Array) -> "Sample":
        """The sample less a share of each row. A row of which nothing is left is only scored."""
        rows, left = self.rows, 1 - held_out
        gone, own = self.by_class(rows.weight * held_out), rows.own * (left > 0)
        amounts = gone.sum(axis=0)
        categories = {}
        for feature, category in self.categories.items():
            shape = category.counts.shape
            places = self.classes * shape[1] + category.codes
            counts = np.bincount(places, amounts, category.counts.size).reshape(shape)
            categories[feature] = replace(category, counts=np.maximum(category.counts - counts, 0))
        return replace(
            self,
            class_sizes=self.class_sizes - gone.sum(axis=1, dtype=float),
            rows=RowWeights(rows.weight * left, own, own, rows.emphasis * left),
            categories=categories,
        )


def count_arrays(
    engine: Engine, counts: Counts, shapes: Mapping[int, tuple[int, ...]]
) -> dict[int, Array]:
    """By class and key, the counts of terms whose keys are stored as #0, #1, ..."""
    if not shapes:
        return {}
    query = engine.render("terms/numbered_counts", counts=counts.values, terms=list(shapes))
    *places, amounts = engine.arrays(query, 4)
    owners, keys, labels = (column.astype(np.intp) for column in places)
    arrays, classes = {}, len(counts.classes)
    order = np.argsort(owners, kind="stable")
    starts, ends = np.searchsorted(owners[order], [list(shapes), [i + 1 for i in shapes]])
    for (i, shape), start, end in zip(shapes.items(), starts, ends, strict=True):
        own, size = order[start:end], math.prod(shape)
        flat = np.bincount(labels[own] * size + keys[own], amounts[own], classes * size)
        arrays[i] = flat.reshape(classes, size).astype(np.float64)
    return arrays


def mean_deviation(scores: Array, shares: Array) -> Array:
    """For each row of scores by class, how far a class's lies from their mean."""
    deviation: Array = shares @ np.abs(scores - shares @ scores)
    return deviation


def ranks_of(numbers: Array) -> tuple[Array, Array]:
    """The different numbers in order, and each one's place among them.

    Whole numbers of a narrow range, which most columns hold, need no sorting.
    """
    if len(numbers) and numbers.max() - (low := numbers.min()) < _WIDEST_RANGE * len(numbers):
        steps = (numbers - low).astype(np.intp)
        if (steps + low == numbers).all():
            is_there = np.zeros(steps.max() + 1, bool)
            is_there[steps] = True
            found, places = np.flatnonzero(is_there), np.empty(len(is_there), np.intp)
            places[found] = np.arange(len(found))
            return found + low, places.take(steps)
    return np.unique(numbers, return_inverse=True)
