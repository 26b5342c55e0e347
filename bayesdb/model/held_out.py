"""How a model did on training rows that were left out of its counts."""

import shlex
from dataclasses import dataclass

CURVE_STEPS = 200  # a cut between two steps then moves under 0.5% of the rows


@dataclass(frozen=True)
class HeldOut:
    """Rows were left out one at a time, or with their whole group or period."""

    rows: int
    accuracy: float
    log_loss: float
    roc_auc: float | None
    """Only with two classes."""
    curve: tuple[tuple[float, float, float], ...]
    """Surest first: a confidence, the share of rows that reach it, and their accuracy."""


@dataclass(frozen=True)
class Suspects:
    """Columns that nearly give the label away."""

    columns: tuple[str, ...]
    accuracy_without: float

    @property
    def advice(self) -> str:
        names, is_one = ", ".join(self.columns), len(self.columns) == 1
        gives, it, it_is = ("gives", "it", "it is") if is_one else ("give", "them", "they are")
        flags = " ".join(f"--ignore {shlex.quote(name)}" for name in self.columns)
        return (
            f"{names} nearly {gives} the label away: without {it}, accuracy is about "
            f"{self.accuracy_without:.0%}. If {it_is} not known at the time of a prediction, "
            f"train with {flags}."
        )
