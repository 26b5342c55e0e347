"""--precision: the confidence from which held-out rows were right often enough."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from bayesdb.errors import DataError, quoted
from bayesdb.model.definition import Model

_MARGIN = 1.0
"""In standard errors. With none, half of all promises would fail by the luck of the rows."""


@dataclass(frozen=True)
class Promise:
    precision: float
    min_confidence: float
    held_out_rows: int
    held_out_coverage: float
    held_out_precision: float

    def is_broken(self, accuracy: float, rows: int) -> bool:
        """Whether the 95% interval of some decided rows' accuracy lies below the precision."""
        return wilson_bound(accuracy, rows, 1.96) < self.precision

    def to_dict(self, accuracy: float | None) -> dict[str, Any]:
        """With the accuracy of some decided rows, if they have labels."""
        return asdict(self) | {"held": None if accuracy is None else accuracy >= self.precision}


def make_promise(model: Model, precision: float) -> Promise:
    """The cut that decides the most held-out rows, of those that clearly reach the precision."""
    if not (held_out := model.training.held_out):
        raise DataError(
            f"The model {quoted(model.name)} has no held-out figures to take the cut of "
            "--precision from. Train it again with --precision, or give --min-confidence."
        )
    points = [
        (wilson_bound(accuracy, share * held_out.rows, -_MARGIN), confidence, share, accuracy)
        for confidence, share, accuracy in held_out.curve
    ]
    if not (enough := [point for point in points if point[0] >= precision]):
        best, _, share, accuracy = max(points)
        raise DataError(
            f"--precision {precision:g} is out of this model's reach: of {held_out.rows:,} "
            f"held-out rows, the surest {share * held_out.rows:,.0f} were right {accuracy:.1%} of "
            f"the time. Give {math.floor(best * 1000) / 1000:g} or less, or train on more rows."
        )
    _, confidence, share, accuracy = enough[-1]
    return Promise(precision, confidence if share < 1 else 0.0, held_out.rows, share, accuracy)


def wilson_bound(share: float, rows: float, errors: float) -> float:
    """The end of Wilson's score interval that lies so many standard errors above a share."""
    spread = math.sqrt(rows * share * max(1 - share, 0) + errors**2 / 4)
    return (rows * share + errors**2 / 2 + errors * spread) / (rows + errors**2)
