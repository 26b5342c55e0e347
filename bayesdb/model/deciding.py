"""The deciding options that are kept with a model."""

from dataclasses import dataclass

from bayesdb.options import flag_of


@dataclass(frozen=True)
class Deciding:
    """The fields of `DecisionOptions`, with classes spelt as the user gave them."""

    cost: tuple[tuple[str, str, float], ...] | None = None
    """Rows of actual class, predicted class and cost."""
    threshold: tuple[str, float] | None = None
    min_confidence: float | None = None
    precision: float | None = None
    rank: str | None = None
    budget: str | None = None
    top: int | None = None
    reasons: int | None = None

    def flags(self) -> list[str]:
        """As the command line would give them, but for the rows of the costs."""
        shown = vars(self) | {
            "cost": self.cost and f"({len(self.cost)} given)",
            "threshold": self.threshold and "{}={:g}".format(*self.threshold),
        }
        return [f"{flag_of(name)} {value}" for name, value in shown.items() if value]
