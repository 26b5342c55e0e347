"""What the rules of corrections may test, as codes for growing trees."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from bayesdb import constants
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.terms.axes import Axis, are_whole, bins_of
from bayesdb.terms.corrections import Contrast, Split
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.cores import side_by_side
from bayesdb.tuning.cuts import even_cuts
from bayesdb.tuning.proposals import category_axis


class RuleInputs:
    """Some features, and the contrasts of numbers that go together."""

    def __init__(self, sample: Sample, features: Sequence[Feature]) -> None:
        self.axes = [
            Axis(f, whole=are_whole(sample.numbers[f]))
            if f in sample.numbers
            else replace(
                category_axis(f, sample.categories[f], constants.MOST_AXIS_VALUES), spare=True
            )
            for f in features
        ]
        numbers = {j: sample.numbers[f] for j, f in enumerate(features) if f in sample.numbers}
        self.contrasts = _contrasts(
            {j: x for j, x in numbers.items() if features[j].scale == Kind.NUMBER}
        )
        for j, c in enumerate(self.contrasts, len(features)):
            numbers[j] = numbers[c.first] - c.slope * numbers[c.second]
        cut = partial(even_cuts, bins=constants.RULE_BINS)
        cuts = side_by_side(cut, numbers.values(), len(sample))
        self.cuts = dict(zip(numbers, cuts, strict=True))
        inputs = range(len(features) + len(self.contrasts))
        self.values = np.array([0 if j in numbers else self.axes[j].size for j in inputs])
        """How many each input has, or 0 for a number."""
        self.width = 1 + max([int(self.values.max()), *(len(own) + 1 for own in cuts)])
        self.codes = np.empty((len(inputs), len(sample)), np.uint8)
        for j, codes in enumerate(self.codes):
            if j in numbers:
                codes[:] = bins_of(numbers[j], self.cuts[j], self.width - 1)
            else:
                codes[:] = self.axes[j].codes(sample)

    def split(self, j: int, goes_right: Array, place: int) -> Split:
        """On the input `j`, which has another place among those that a model keeps."""
        if j not in self.cuts:
            return Split(
                place, codes=tuple(np.flatnonzero(goes_right[: self.axes[j].size]).tolist())
            )
        first = int(np.argmax(np.append(goes_right[:-1], True)))
        cut = self.cuts[j][first - 1] if first <= len(self.cuts[j]) else None
        return Split(place, cut, missing_right=bool(goes_right[-1]))


def _contrasts(numbers: dict[int, Array]) -> list[Contrast]:
    """For the most correlated pairs, what a straight line through them leaves over."""
    usual = {}
    for j, all_numbers in numbers.items():
        x = all_numbers[: constants.MOST_CORRELATED_ROWS]
        low, high = np.nanquantile(x, [0.01, 0.99]) if np.isfinite(x).any() else (0, 0)
        usual[j] = x, (low <= x) & (x <= high)
    found = []
    for a, b in combinations(usual, 2):
        both = np.flatnonzero(usual[a][1] & usual[b][1])
        x, y = (usual[j][0][both] - usual[j][0][both].sum() / max(len(both), 1) for j in (a, b))
        correlation = abs(x @ y) / max(np.linalg.norm(x) * np.linalg.norm(y), 1e-300)
        if constants.LEAST_CORRELATION < correlation < 1 - 1e-9:
            found.append((-correlation, a, b, float(f"{x @ y / (y @ y):.4g}")))
    return [Contrast(a, b, slope) for _, a, b, slope in sorted(found)[: constants.MOST_CONTRASTS]]
