"""A period's level: how much commoner each class was in it than the evidence explains.

Weights are fitted within periods, each with a level of its own. Otherwise a column would be
rewarded for being high in the one bad summer of training. The model's offsets then forecast it.
"""

import numpy as np

from bayesdb import constants
from bayesdb.terms.sample import Array


def period_sums(amounts: Array, periods: Array) -> Array:
    """From an array by class and row, one by class and period."""
    return np.array([np.bincount(periods, own) for own in amounts])


def level_step(probabilities: Array, classes: Array, emphasis: Array, periods: Array) -> Array:
    """By class and period, half a Newton step for each level alone, since all classes move."""
    truth = np.arange(len(probabilities))[:, None] == classes
    excess = period_sums((truth - probabilities) * emphasis, periods)
    variance = period_sums(probabilities * (1 - probabilities) * emphasis, periods)
    step: Array = np.clip(excess / (2 * variance + constants.LEVEL_DAMPING), -1, 1)
    return step


def forecast(levels: Array) -> Array:
    """Each class's level in the next periods, by exponential smoothing.

    A trend is followed and a passing swing is not: the memory is the one that would have done best.
    """

    def smoothed(end: int, memory: float) -> Array:
        return np.asarray(np.average(levels[:, :end], 1, memory ** np.arange(end)[::-1]))

    def error(memory: float) -> float:
        ends = range(2, levels.shape[1])
        ahead = (levels[:, end : end + constants.HORIZON].T - smoothed(end, memory) for end in ends)
        total = sum(float(np.square(errors).sum()) for errors in ahead)
        return total if memory == 1 else total * constants.CLEAR_TREND

    return smoothed(levels.shape[1], min(constants.MEMORIES, key=error))
