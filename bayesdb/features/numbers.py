"""Summaries of numbers. Those of two sets of rows add up to that of both."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

VARIANCE_FLOOR = 1e-9
"""The share of a column's variance that is added to each class's, so that none is 0."""

_MOST_PERIODS = 500  # so the ends of a range are known to a few thousandths of it


@dataclass(frozen=True)
class Moments:
    """Some numbers' count, mean and summed squared deviations. Raw squares would cancel."""

    count: float = 0.0
    mean: float = 0.0
    squares: float = 0.0

    def __add__(self, other: "Moments") -> "Moments":
        if not self.count or not other.count:
            return self if self.count else other
        count, gap = self.count + other.count, other.mean - self.mean
        share = other.count / count
        squares = self.squares + other.squares + gap * gap * self.count * share
        return Moments(count, self.mean + gap * share, squares)

    @property
    def variance(self) -> float:
        return self.squares / self.count if self.count else 0.0

    def deviations(self, number: float) -> float:
        """How many standard deviations a number lies above the mean; 0 if there is no variance."""
        return (number - self.mean) / math.sqrt(self.variance or math.inf)


@dataclass(frozen=True)
class Periods:
    """How many dates lie in each period. Unlike their range, this can be taken from."""

    days: int = 1
    """In a period. The first one starts in 1970."""
    counts: tuple[tuple[int, int], ...] = ()

    def changed(self, by_day: Mapping[int, int], sign: int) -> "Periods":
        """With some dates added (1) or taken away (-1)."""
        counts = Counter(dict(self.counts))
        for day, count in by_day.items():
            counts[day // self.days] += sign * count
        if len(filled := +counts) <= _MOST_PERIODS:
            return Periods(self.days, tuple(sorted(filled.items())))
        return Periods(2 * self.days).changed({p * self.days: n for p, n in filled.items()}, 1)


@dataclass(frozen=True)
class Spread:
    """Where the numbers of a column lie."""

    moments: Moments
    low: float
    high: float
    of_dates: bool = False
    """Dates move on without end, and have no other unit."""
    periods: Periods | None = None
    """Of dates whose range scoring needs."""

    @classmethod
    def of(cls, count: int, low: float, high: float, mean: float, variance: float) -> "Spread":
        return cls(Moments(count, mean, variance * count), low, high)

    def __add__(self, other: "Spread") -> "Spread":
        low, high = min(self.low, other.low), max(self.high, other.high)
        return replace(self, moments=self.moments + other.moments, low=low, high=high)

    def with_periods(self, periods: Periods) -> "Spread":
        """With a range that reaches no further than they do."""
        if not periods.counts:
            return replace(self, periods=periods)
        start, end = (periods.days * p for p in (periods.counts[0][0], periods.counts[-1][0] + 1))
        last = end - 1 if self.high % 1 == 0 else end  # of dates without a time of day
        return replace(self, low=max(self.low, start), high=min(self.high, last), periods=periods)

    @property
    def mean(self) -> float:
        return self.moments.mean

    @property
    def deviation(self) -> float:
        return math.sqrt(self.moments.variance)
