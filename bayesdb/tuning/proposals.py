"""The terms and axes that can be shaped only once there is a sample."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from bayesdb import constants
from bayesdb.engines.base import chunks
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.terms.axes import Axis, are_whole, bins_of
from bayesdb.terms.base import Estimate, Form
from bayesdb.terms.cells import CellTerm
from bayesdb.terms.joint import JointTerm, Scale
from bayesdb.terms.pairs import PairTerm
from bayesdb.terms.sample import Array, Category, Sample, ranks_of
from bayesdb.tuning.agreement import Agreement
from bayesdb.tuning.cores import side_by_side
from bayesdb.tuning.cuts import even_cuts, supervised_cuts


def best_bins(feature: Feature, sample: Sample) -> CellTerm:
    """A number gets supervised bins or finer, blurred ones: whichever predicts better."""
    numbers, seen = sample.numbers[feature], sample.rows.weight > 0
    if not (even := sample.axes.get(feature)):
        cuts = even_cuts(numbers, constants.FINE_BINS)
        even = sample.axes[feature] = number_axis(feature, numbers, cuts)
    is_wide = len(sample.numbers) > constants.MOST_SUPERVISED_NUMBERS
    if is_wide or not (cuts := supervised_cuts(numbers[seen], sample.classes[seen])):
        return CellTerm(axes=(even,))
    costs = {even: 0.0}
    costs.setdefault(number_axis(feature, numbers, cuts), constants.SUPERVISED_CUT_COST * len(cuts))
    merits, no_evidence = {}, sample.log_likelihood(np.zeros((1, len(sample))))
    for axis, cost in costs.items():
        term, [evidence] = CellTerm(axes=(axis,)).held_out(sample)
        gain = sample.log_likelihood(evidence) - no_evidence
        if sample.blocks and cost:
            cost += constants.BLOCK_CUT_COST * len(cuts) * abs(gain)
        merits[term] = gain - cost
    return max(merits, key=merits.__getitem__)


def telling_values(sample: Sample, skipped: Collection[str] = ()) -> list[Feature]:
    """Numbers as categories, where equal ones agree in class more than their neighbours do."""
    truth, rows = sample.by_class(sample.rows.emphasis), sample.rows.emphasis.sum()

    def as_category(feature: Feature) -> Feature | None:
        numbers = sample.numbers[feature]
        exact = np.floor(numbers) if feature.scale == Kind.DATE else numbers  # the day
        values, codes = ranks_of(exact)
        if not constants.FINE_BINS < len(values) < rows / constants.VALUE_REPEATS:
            return None
        cuts = even_cuts(numbers, constants.FINE_BINS * 2)
        bins = bins_of(numbers, cuts, len(cuts) + 1).astype(np.intp)
        counts = np.array([np.bincount(bins, own) for own in truth])
        shares = counts / np.maximum(counts.sum(axis=0), 1e-30)
        agreement = Agreement(sample, shares.take(bins, axis=1))
        [gain] = agreement.of([agreement.by_class(codes.take(agreement.rows))])
        if not gain.is_clear or gain.size <= constants.TELLING_VALUE * rows:
            return None
        return replace(feature, transform="code" if are_whole(values) else "value", spread=None)

    plain = [f for f in sample.numbers if not f.transform and f.column not in skipped]
    return [*filter(None, side_by_side(as_category, plain, len(sample)))]


def telling_pairs(
    sample: Sample, telling: Sequence[Feature], probabilities: Array
) -> list[PairTerm]:
    """Pairs of categories, too many for a table of cells, in whose values the errors agree."""
    sizes = {f: len(sample.categories[f].values) for f in telling if f in sample.categories}
    many = [f for f, size in sizes.items() if size > constants.MOST_AXIS_VALUES]
    pairs: list[tuple[Feature, Feature]] = []
    for first, second in islice(product(many, sizes), constants.CANDIDATE_PAIRS):
        if first.column != second.column and (second, first) not in pairs:
            pairs.append((first, second))
    if not pairs:
        return []
    agreement = Agreement(sample, probabilities)

    def clear_gain(pair: tuple[Feature, Feature]) -> float:
        first, second = (sample.categories[f].codes.take(agreement.rows) for f in pair)
        keys = first * sizes[pair[1]] + second
        if sizes[pair[0]] * sizes[pair[1]] > len(keys):  # most cells would be empty
            keys = ranks_of(keys)[1]
        [gain] = agreement.of([agreement.by_class(keys)])
        return gain.size * gain.is_clear

    gains = dict(zip(pairs, side_by_side(clear_gain, pairs, len(agreement.rows)), strict=True))
    best = sorted(filter(gains.get, gains), key=lambda pair: -gains[pair])[: constants.MOST_PAIRS]
    return [PairTerm(first=Axis(first), second=Axis(second)) for first, second in best]


def number_axis(feature: Feature, numbers: Array, cuts: Sequence[float]) -> Axis:
    return Axis(
        feature,
        tuple(cuts),
        spare=feature.coverage < 1 or bool(np.isnan(numbers).any()),
        whole=are_whole(numbers),
    )


def coarse_axes(feature: Feature, sample: Sample) -> list[Axis]:
    """Those on which a feature can be in a conjunction, the coarsest first."""
    if (numbers := sample.numbers.get(feature)) is None:
        axes = [category_axis(feature, sample.categories[feature], constants.MOST_AXIS_VALUES)]
    else:
        axes = [
            number_axis(feature, numbers, even_cuts(numbers, n)) for n in constants.CONJUNCTION_BINS
        ]
    return [axis for axis in dict.fromkeys(axes) if axis.size > 1]


def category_axis(feature: Feature, category: Category, most: int) -> Axis:
    """The commonest values."""
    sizes = category.counts.sum(axis=0)
    kept = np.sort(np.argsort(-sizes[:-1], kind="stable")[:most])
    # Held-out rows add nothing to the sizes, but their values need a code too.
    is_complete = np.isin(category.codes, kept).all()
    spare = bool(not is_complete or sizes[kept].sum() < sizes.sum() * (1 - 1e-9))
    return Axis(feature, values=tuple(category.values[j] for j in kept), spare=spare)


def joint_terms(sample: Sample, telling: Sequence[Feature]) -> Iterator[JointTerm]:
    """The most telling numbers that are rarely missing, in groups of neighbouring columns."""
    width = min(
        constants.JOINT_WIDTH, int((2 * constants.MOST_JOINT_SUMS / sample.class_count) ** 0.5)
    )
    wanted = set(telling[: constants.MOST_JOINT_NUMBERS])
    scales = [
        scale
        for feature, numbers in sample.numbers.items()
        if feature in wanted
        and np.isnan(numbers).mean() <= constants.MOST_JOINT_MISSING
        and (scale := _scale(feature, numbers, sample.classes))
    ]
    groups = -(-len(scales) // width)
    for group in chunks(scales, -(-len(scales) // groups)) if scales else ():
        # A covariance that is nearly each class's own, and one that all classes share.
        own, shared = len(group) / 2 * sample.rows.unit, 1e4 * float(sample.class_sizes.sum())
        estimates = (Estimate(Form.GAUSSIAN, m=own), Estimate(Form.GAUSSIAN, m=shared))
        yield JointTerm(scales=tuple(group), estimates=estimates)


def _scale(feature: Feature, numbers: Array, classes: Array) -> Scale | None:
    """Its bounds leave out the outliers of each class, but no class that lies far out."""
    present, classes = numbers[~np.isnan(numbers)], classes[~np.isnan(numbers)]
    groups = [np.sort(present.compress(classes == k)) for k in np.flatnonzero(np.bincount(classes))]
    low = float(min(own[int(len(own) * constants.OUTLIERS)] for own in groups))
    high = float(max(own[-1 - int(len(own) * constants.OUTLIERS)] for own in groups))
    kept = present.clip(low, high)
    varies = kept.std() > max(1e-14 * abs(kept.mean()), 1e-45)
    return Scale(feature, low, high, float(kept.mean()), float(kept.std())) if varies else None
