"""How results of the same rows differ, row by row, with 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bayesdb.metrics.evaluation import Evaluation, figure, percent
from bayesdb.metrics.intervals import Interval

TITLES = {"roc_auc": "ROC AUC", "accuracy": "accuracy", "log_loss": "log loss"}

_ROUNDING = 1e-9  # by which two runs of one model can differ
_CLAIMS = {
    "roc_auc": ("ranks the rows better", "ranks the rows worse"),
    "accuracy": ("is right more often", "is right less often"),
    "log_loss": ("gives better probabilities", "gives worse probabilities"),
}


@dataclass(frozen=True)
class Difference:
    """One metric of some results, less that of the first results."""

    metric: str
    first: float
    other: float
    interval: Interval

    @property
    def difference(self) -> float:
        return self.other - self.first

    @property
    def finding(self) -> str:
        """What the other results are: "better", "worse" or "no clear difference"."""
        side = self.interval.side_of(0) * (abs(self.difference) > _ROUNDING)
        return ("no clear difference", "better", "worse")[
            -side if self.metric == "log_loss" else side
        ]

    def shown(self, value: float) -> str:
        return percent(value) if self.metric == "accuracy" else figure(value)

    def signed(self) -> tuple[str, str]:
        """The difference and its interval, with enough digits to show the sign of each end."""
        scale, digits, unit = (100, 1, " points") if self.metric == "accuracy" else (1, 3, "")
        least = min((scale * abs(end) for end in self.interval if abs(end) > _ROUNDING), default=1)
        digits = min(max(digits, -math.floor(math.log10(min(least, 1)))), digits + 3)
        size, low, high = (f"{scale * n:+z.{digits}f}" for n in (self.difference, *self.interval))
        return size + unit, f"{low} to {high}"


@dataclass(frozen=True)
class Contrast:
    """Some results against the first."""

    table: str
    against: str
    differences: dict[str, Difference]
    """By metric. The first one decides, so that the verdict is one test and not three."""

    @property
    def deciding(self) -> Difference:
        return next(iter(self.differences.values()))

    @property
    def finding(self) -> str:
        return self.deciding.finding

    @property
    def verdict(self) -> str:
        own = self.deciding
        claim = f"These rows show no clear difference between {self.table} and {self.against}"
        if own.finding in ("better", "worse"):
            does = _CLAIMS[own.metric][own.finding == "worse"]
            claim = f"{self.table} {does} than {self.against}"
        size, interval = own.signed()
        return f"{claim}: {TITLES[own.metric]} {size} (95% interval {interval})."

    def to_dict(self) -> dict[str, Any]:
        names = ("first", "other", "difference", "interval", "finding")
        return {
            "table": self.table,
            "against": self.against,
            "verdict": self.verdict,
            "finding": self.finding,
            "decided_by": self.deciding.metric,
            "differences": {
                metric: {name: getattr(own, name) for name in names}
                for metric, own in self.differences.items()
            },
        }


@dataclass(frozen=True)
class Contest:
    """What `compare` found."""

    rows: int
    """Those with a label, which all the results have."""
    results: dict[str, Evaluation]
    contrasts: Sequence[Contrast]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "results": [{"table": name, **own.figures()} for name, own in self.results.items()],
            "contrasts": [contrast.to_dict() for contrast in self.contrasts],
            "notes": self.notes,
        }
