"""Holding out whole periods or groups, where rows that are near each other share their luck.

Leaving out one row rewards a term that remembers a day's weather or a patient. So the sample is cut
into blocks, and a row's evidence comes only from the blocks that its own may see: those of other
groups, and of the periods on one side of it. Later rows too will have known ones on one side only.
The early periods see those after them, since there are too few before.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesdb import constants
from bayesdb.features.feature import Feature
from bayesdb.terms.base import Estimate, Term
from bayesdb.terms.sample import Array, Blocks, Sample
from bayesdb.terms.sample_keys import SampleKeys


def in_blocks(sample: Sample, times: Array | None, groups: Array | None, new: float) -> Sample:
    """The sample with its blocks, and with counts of its own rows only.

    `groups` has each row's number, from 0, or -1 for none. A share `new` of them stays together.
    """
    periods = np.zeros(len(sample), np.intp) if times is None else _periods(times, sample)
    is_timed = bool(periods.any())
    count = constants.GROUP_FOLDS_OF_A_PERIOD if is_timed else constants.GROUP_FOLDS
    folds = np.zeros_like(periods) if groups is None else _folds(sample, groups, new, count)
    if not (is_timed or folds.any()):
        return sample
    used, of_row = np.unique(periods * count + folds, return_inverse=True)
    period, fold = np.divmod(used, count)
    is_late, gaps = (2 * period > period.max())[:, None], period[:, None] - period
    sees: Array = np.where(is_late, gaps > 0, gaps < 0) | (not is_timed)
    sees &= (fold != fold[:, None]) | (not folds.any())
    blocks = Blocks(of_row, sees, period, fold)
    weights = sample.by_class(sample.rows.weight)
    categories = {
        feature: replace(
            own, counts=np.array([np.bincount(own.codes, w, own.counts.shape[1]) for w in weights])
        )
        for feature, own in sample.categories.items()
    }
    return replace(sample, categories=categories, blocks=blocks, whole=True)


def clocks(sample: Sample) -> list[Feature]:
    """The features that do little but tell the period, such as the month in under a year's rows.

    Later rows lie beyond all their values, and would be taken for the last few of training.
    """
    if (period := sample.periods) is None:
        return []
    period = (period - period.mean()) / period.std()
    found = []
    for feature, numbers in sample.numbers.items():
        places, sizes = np.unique(numbers, return_inverse=True, return_counts=True)[1:]
        ranks = (sizes.cumsum() - sizes / 2)[places]
        if (ranks @ period / len(sample)) ** 2 > constants.CLOCK_SHARE * ranks.var() > 0:
            found.append(feature)
    for feature, category in sample.categories.items():
        sums, sizes = np.bincount(category.codes, period), np.bincount(category.codes)
        explained = sums @ (sums / np.maximum(sizes, 1)) / len(sample)
        if explained > constants.CLOCK_SHARE and np.count_nonzero(sizes) ** 2 < len(sample):
            found.append(feature)
    return found


def _periods(times: Array, sample: Sample) -> Array:
    """Runs of about equal size. Rows of one time stay together."""
    places = np.unique(times, return_inverse=True)[1]
    sizes = np.bincount(places, sample.rows.emphasis)
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    periods: Array = np.unique((middles * constants.PERIODS).astype(int), return_inverse=True)[1]
    return periods[places]


def _folds(sample: Sample, groups: Array, new: float, count: int) -> Array:
    """Groups are dealt out in turn by their mean class, so that the folds have like shares."""
    turns = _turns(groups + 1, sample.classes)
    is_apart = (groups < 0) | ((turns + 1) * new // 1 == turns * new // 1)
    alone = groups.max() + 1 + np.argsort(sample.value_order())
    return _turns(np.where(is_apart, alone, groups), sample.classes) % count


def _turns(units: Array, classes: Array) -> Array:
    """For each row, its unit's place among all, by mean class and else at random."""
    units = np.unique(units, return_inverse=True)[1]
    means = np.bincount(units, classes) / np.bincount(units)
    order = np.random.default_rng(0).permutation(len(means))
    return np.argsort(order[np.argsort(means[order], kind="stable")]).take(units)


def evidence_by_block(term: Term, sample: Sample, blocks: Blocks) -> tuple[Term, list[Array]]:
    """For a term that can only leave out single rows: it is fitted anew for each block."""
    evidence = np.zeros((len(term.estimates), sample.class_count, len(sample)), np.float32)
    for rows, seen in blocks.each():
        rest = sample.without(1.0 - seen)
        if np.count_nonzero(rest.class_sizes > 1e-6 * sample.class_sizes) == sample.class_count:
            evidence[..., rows] = np.array(term.held_out(rest)[1])[..., rows]
    return term, list(evidence)


@dataclass(frozen=True)
class BlockKeys(SampleKeys):
    """Keys whose evidence comes from the sample's rows in other blocks."""

    def held_out(self, sample: Sample, estimates: Sequence[Estimate], scaled: bool) -> list[Array]:
        assert sample.blocks
        evidence = np.zeros((len(estimates), sample.class_count, len(sample)), np.float32)
        matrix, weights = self.matrix(len(sample), False), sample.by_class(sample.rows.weight)
        outside = replace(sample, rows=replace(sample.rows, own=np.zeros(len(sample))))
        vars(outside.rows)["unit"] = 0.0
        for rows, seen in sample.blocks.each():
            counts, own = (weights * seen.astype(np.float32)) @ matrix, rows[self.rows]
            keys = SampleKeys(
                self.rows[own],
                self.keys[own],
                counts,
                counts.sum(axis=1, keepdims=True),
                int(counts.any(axis=0).sum()) or 1,
                self.table,
            )
            evidence += keys.held_out(outside, estimates, scaled)
        return list(evidence)
