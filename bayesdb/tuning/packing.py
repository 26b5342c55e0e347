"""Two numbers as the halves of one integer, so that a single sum adds up both."""

import numpy as np

from bayesdb.terms.sample import Array

_HALF = 32  # bits


def pack(first: Array, second: Array) -> tuple[Array, float]:
    """The packed pairs, and what 1 stands for in them. No `second` may be negative."""
    largest = max(float(np.abs(first).sum()), float(second.sum()), 1e-6)
    unit = largest / 2 ** (_HALF - 2)  # no sum then overflows its half
    high, low = (np.rint(each * (1 / unit)).astype(np.int64) for each in (first, second))
    return (high << _HALF) + low, unit


def unpack(packed: Array) -> tuple[Array, Array]:
    high, low = (packed >> _HALF).astype(np.int32), packed.astype(np.int32)
    return high.astype(np.float32), low.astype(np.float32)
