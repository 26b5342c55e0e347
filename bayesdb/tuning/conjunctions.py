"""Finding features that tell more together than the model knows so far."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, product

import numpy as np

from bayesdb import constants
from bayesdb.terms.axes import Axis
from bayesdb.terms.cells import CellTerm
from bayesdb.terms.counts import MOST_KEYS
from bayesdb.terms.log_ratios import Smoothing
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.agreement import Agreement
from bayesdb.tuning.cores import side_by_side

Candidate = tuple[int, ...]
"""Places in the list of axes. All but the last are a single axis or a conjunction taken before."""


class Search:
    def __init__(self, sample: Sample, columns: Sequence[Sequence[Axis]]) -> None:
        """`columns` has the axes of each column, coarsest first; the most telling column first."""
        self._sample = sample
        self._axes = [axis for axes in columns for axis in axes]
        self._column = [j for j, axes in enumerate(columns) for _ in axes]
        self._codes = np.array([axis.codes(sample) for axis in self._axes], np.uint8)
        self._sizes = [axis.size for axis in self._axes]
        self._most_cells = min(MOST_KEYS, constants.MOST_CELL_WEIGHTS // self._sample.class_count)
        self._taken: dict[Candidate, CellTerm] = {}
        self._promising: list[Candidate] = []
        self._random = np.random.default_rng(0)

    def next_terms(self, probabilities: Array) -> list[tuple[CellTerm, list[Array]]]:
        """A few unlike conjunctions in whose cells the model's errors agree most, with evidence."""
        if not self._taken:
            self._promising = self._first_pairs(probabilities)
        ranked = self._screened(self._candidates(), probabilities)
        self._promising = [candidate for candidate, _ in ranked[: constants.CANDIDATES // 5]]
        chosen: list[set[int]] = []
        new: dict[Candidate, CellTerm] = {}
        for candidate, significant in ranked:
            columns = {self._column[j] for j in candidate}
            alike = any(len(columns & other) >= max(2, len(columns) - 1) for other in chosen)
            if significant and not alike and len(chosen) < constants.TAKEN_AT_ONCE:
                chosen.append(columns)
                parent = self._taken.get(candidate[:-1])
                before = parent.smoothings if parent else (Smoothing(),)
                axes = tuple(self._axes[j] for j in candidate)
                new[candidate] = CellTerm(axes=axes, smoothings=(*before, Smoothing()))
        sample = self._sample
        found = side_by_side(lambda term: term.held_out(sample), new.values(), sample.scores)
        self._taken |= zip(new, (term for term, _ in found), strict=True)
        return found

    def _first_pairs(self, probabilities: Array) -> list[Candidate]:
        """Screens all pairs coarsely: two columns that say nothing alone may say all together."""
        columns = [
            list(axes) for _, axes in groupby(range(len(self._axes)), self._column.__getitem__)
        ]
        pairs = sorted(combinations(range(len(columns)), 2), key=sum)[: constants.FIRST_PAIRS]
        coarse = [(columns[a][0], columns[b][0]) for a, b in pairs]
        agreement = Agreement(self._sample, probabilities, constants.MOST_ERRORS // 3)
        best = self._ranked(coarse, agreement)[: constants.CANDIDATES // 8]
        return [
            refined
            for (a, b), _ in best
            for refined in product(columns[self._column[a]], columns[self._column[b]])
        ]

    def _candidates(self) -> list[Candidate]:
        every = range(len(self._axes))
        longer = [(*t, j) for t in self._taken if len(t) < constants.MOST_AXES for j in every]
        drawn = [
            longer[j]
            for j in self._random.permutation(len(longer))[: constants.CANDIDATES * 2 // 3]
        ]
        pairs = np.sort(self._random.integers(len(every), size=(constants.CANDIDATES // 3, 2)))
        taken = {frozenset(candidate) for candidate in self._taken}
        found = [*self._promising, *drawn, *map(tuple, pairs.tolist())]
        return [candidate for candidate in found if frozenset(candidate) not in taken]

    def _screened(
        self, candidates: Sequence[Candidate], probabilities: Array
    ) -> list[tuple[Candidate, bool]]:
        """Of many errors, a part is enough to pick the candidates that all must rank."""
        few = constants.MOST_ERRORS // constants.SCREENING
        agreement = Agreement(self._sample, probabilities, constants.MOST_ERRORS)
        if len(agreement.rows) > 2 * few:
            rough = self._ranked(candidates, Agreement(self._sample, probabilities, few))
            candidates = [c for c, _ in rough[: constants.CANDIDATES // constants.SCREENING]]
        return self._ranked(candidates, agreement)

    def _ranked(
        self, candidates: Sequence[Candidate], agreement: Agreement
    ) -> list[tuple[Candidate, bool]]:
        """By what a step in each cell would gain, with whether that is more than luck."""
        codes, sizes = self._codes.take(agreement.rows, axis=1), self._sizes
        fitting = sorted(filter(self._fits, set(candidates)))

        def cells() -> Iterator[Array]:
            for (first, *rest), group in groupby(fitting, lambda candidate: candidate[:-1]):
                parent = agreement.by_class(codes[first].astype(np.intp))
                for j in rest:
                    parent = parent * sizes[j] + codes[j]
                yield from (parent * sizes[j] + codes[j] for *_, j in group)

        ranked = sorted(zip(agreement.of(cells()), fitting, strict=True), reverse=True)
        return [(candidate, gain.is_clear) for gain, candidate in ranked]

    def _fits(self, candidate: Candidate) -> bool:
        different = len({self._column[j] for j in candidate}) == len(candidate)
        return different and math.prod(self._sizes[j] for j in candidate) <= self._most_cells
