"""95% intervals. Each takes the rows for independent draws from the rows that are to come."""

import math
from typing import NamedTuple

from bayesdb.model.wilson import wilson_bounds

Z = 1.959963984540054
"""The 97.5th percentile of the normal distribution."""


class Interval(NamedTuple):
    low: float
    high: float

    def side_of(self, value: float) -> int:
        """1 if it lies wholly above the value, -1 if wholly below, else 0."""
        return (self.low > value) - (self.high < value)

    def within(self, least: float, most: float) -> "Interval":
        return Interval(max(self.low, least), min(self.high, most))


def share_interval(hits: float, rows: float, z: float = Z) -> Interval:
    """Wilson's score interval, which also holds for few rows and near 0 and 1."""
    return Interval(*wilson_bounds(hits, rows, z)).within(0.0, 1.0)


def paired_shares_interval(gained: int, lost: int, rows: int) -> Interval:
    """Of (gained - lost) / rows, by Bonett and Price: Wald's, with one more row of each kind."""
    centre = (gained - lost) / (rows + 2)
    margin = Z * math.sqrt(gained + lost + 2 - (gained - lost) * centre) / (rows + 2)
    return Interval(centre - margin, centre + margin).within(-1.0, 1.0)


def student_interval(estimate: float, variance: float, rows: int) -> Interval:
    """Student's, for an estimate whose variance was found from so many rows."""
    margin = student_quantile(rows - 1) * math.sqrt(max(variance, 0)) if rows > 1 else math.inf
    return Interval(estimate - margin, estimate + margin)


def area_interval(area: float, variance: float, fewest: int) -> Interval:
    """Wilson's, for as many rows as would give a share the variance of this ROC AUC.

    Where no variance shows, as at 1, the `fewest` rows of either class give its upper bound.
    """
    spread = area * (1 - area)
    if fewest < 2 or min(variance, spread) < 1e-15:
        return share_interval(area * fewest, fewest)
    rows = spread / variance
    return share_interval(area * rows, rows, student_quantile(fewest - 1))


def student_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t within 0.2%, without the time to import SciPy.

    From 3 degrees of freedom it is the Cornish-Fisher series.
    """
    if freedom < 3:
        return 12.706 if freedom < 2 else 4.303
    return Z + sum(term / freedom**n for n, term in enumerate((2.3723, 2.8225, 2.5558, 1.5895), 1))
