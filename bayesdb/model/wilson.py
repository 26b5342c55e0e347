"""Wilson's score interval. It is here since both --precision and the metrics need it."""

import math


def wilson_bounds(hits: float, rows: float, z: float) -> tuple[float, float]:
    """The shares from which hits / rows lies `z` standard errors."""
    centre = (hits + z * z / 2) / (rows + z * z)
    margin = z * math.sqrt(max(hits * (rows - hits), 0) / rows + z * z / 4) / (rows + z * z)
    return centre - margin, centre + margin
