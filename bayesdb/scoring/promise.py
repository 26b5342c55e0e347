"""--precision: the confidence from which held-out rows were right often enough."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from bayesdb.errors import DataError, quoted
from bayesdb.model.definition import Model
from bayesdb.model.wilson import wilson_bounds

_MARGIN = 1.0
"""In standard errors. With none, half of all promises would fail by the luck of the rows."""


@dataclass(frozen=True)
class Promise:
    precision: float
    min_confidence: float
    held_out_rows: int
    held_out_coverage: float
    held_out_precision: float

    def to_dict(self, accuracy: float | None) -> dict[str, Any]:
        """With the accuracy of some decided rows, if they have labels."""
        return asdict(self) | outcome(self.precision, accuracy)


def outcome(precision: float, accuracy: float | None) -> dict[str, Any]:
    return {"precision": precision, "held": None if accuracy is None else accuracy >= precision}


def make_promise(model: Model, precision: float) -> Promise:
    """The cut that decides the most held-out rows, of those that clearly reach the precision."""
    if not (held_out := model.training.held_out):
        raise DataError(
            f"The model {quoted(model.title)} has no held-out figures to take the cut of "
            "--precision from. Train it again with --precision, or give --min-confidence."
        )
    points = [
        (_assured(accuracy, share * held_out.rows), confidence, share, accuracy)
        for confidence, share, accuracy in held_out.curve
    ]
    if not (enough := [point for point in points if point[0] >= precision]):
        best, _, share, accuracy = max(points)
        raise DataError(
            f"--precision {precision:g} is out of this model's reach: of {held_out.rows:,} "
            f"held-out rows, the surest {share * held_out.rows:,.0f} were right {accuracy:.1%} of "
            f"the time, and some of that may be luck. Give {math.floor(best * 1000) / 1000:g} "
            "or less, or train on more rows or better columns."
        )
    _, confidence, share, accuracy = enough[-1]
    return Promise(precision, confidence if share < 1 else 0.0, held_out.rows, share, accuracy)


def _assured(accuracy: float, rows: float) -> float:
    """The accuracy of so many rows, less the margin."""
    return wilson_bounds(accuracy * rows, rows, _MARGIN)[0]
