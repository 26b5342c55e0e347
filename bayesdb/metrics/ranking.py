"""How well probabilities rank the rows of a class. roc.py counts it."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayesdb.metrics.intervals import Interval, area_interval

TOP_SHARE = 0.1
"""The top decile, by which campaigns and fraud screens are usually judged."""


@dataclass(frozen=True)
class Ranking:
    """How well the probability of one class sorts its rows above the others."""

    rows: int
    members: int
    roc_auc: float
    variance: float
    """DeLong's, of the ROC AUC."""
    hits: Mapping[float, float]
    """For some shares of the rows, the members among the likeliest. Tied rows share theirs."""

    @property
    def interval(self) -> Interval:
        fewest = min(self.members, self.rows - self.members)
        return area_interval(self.roc_auc, self.variance, fewest)

    def lift(self, share: float = TOP_SHARE) -> float:
        """How many times more members the likeliest rows hold than as many random ones."""
        return self.hits[share] / top_rows(share, self.rows) * self.rows / self.members


def top_rows(share: float, rows: int) -> int:
    return max(round(share * rows), 1)
