"""How a model did on training rows that were left out of its counts."""

from dataclasses import dataclass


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
