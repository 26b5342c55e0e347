"""Where to cut a number into bins."""

import math

import numpy as np

from bayesdb.constants import CANDIDATE_CUTS, MOST_SUPERVISED_CUTS
from bayesdb.terms.sample import Array


def even_cuts(numbers: Array, bins: int) -> list[float]:
    """For bins of about equal size."""
    return _even_cuts(np.sort(numbers[~np.isnan(numbers)]), bins)


def supervised_cuts(numbers: Array, classes: Array) -> list[float]:
    """Cuts where the classes change, as long as each pays for itself (Fayyad and Irani's MDL)."""
    if not (present := ~np.isnan(numbers)).any():
        return []
    numbers, classes = numbers[present], classes[present]
    ordered, classes = np.sort(numbers), (np.cumsum(np.bincount(classes) > 0) - 1)[classes]
    # Among the different values too, or a column of mostly zeros would have few cuts to offer.
    # And ever nearer the ends, where a rare class may sit.
    tails = [ordered[: 2**n] for n in range(2, 9)] + [ordered[-(2**n) :] for n in range(2, 9)]
    ranges = [(ordered, CANDIDATE_CUTS), (_different(ordered), CANDIDATE_CUTS)]
    ranges += [(tail, 4) for tail in tails if len(tail) < len(ordered) / 16]
    offered = sorted({cut for values, bins in ranges for cut in _even_cuts(values, bins)})
    if not offered:
        return []
    # By class, how many numbers lie under each cut.
    edges = [-np.inf, *offered, np.inf]
    owns = (np.sort(numbers[classes == k]) for k in range(classes.max() + 1))
    running = np.column_stack([np.searchsorted(own, edges) for own in owns]).astype(float)
    splits, cuts = _best_split(running, 0, len(offered) + 1), list[float]()
    while splits and len(cuts) < MOST_SUPERVISED_CUTS:
        splits.sort()
        _, start, middle, end = splits.pop()
        cuts.append(offered[middle - 1])
        splits += _best_split(running, start, middle) + _best_split(running, middle, end)
    return sorted(cuts)


def _different(ordered: Array) -> Array:
    return ordered.compress(
        np.concatenate([np.ones(len(ordered[:1]), bool), ordered[1:] != ordered[:-1]])
    )


def _even_cuts(ordered: Array, bins: int) -> list[float]:
    different = _different(ordered)
    if len(different) > bins:
        ends = ordered[np.arange(1, bins) * len(ordered) // bins - 1]
        starts = _different(np.minimum(np.searchsorted(different, ends) + 1, len(different) - 1))
    else:
        starts = np.arange(1, len(different))
    return list(map(_between, different[starts - 1].tolist(), different[starts].tolist()))


def _between(low: float, high: float) -> float:
    """A number of few digits in the middle half of a gap; for whole numbers, the next one."""
    if high - low == 1 and high.is_integer():
        return high
    middle = round((low + high) / 2, -math.floor(math.log10((high - low) / 2 or 5e-324)))
    return middle if low < middle <= high else high


def _best_split(running: Array, start: int, end: int) -> list[tuple[float, int, int, int]]:
    """The (gain, start, middle, end) of the best cut of a range, if it is worth its cost."""
    if end - start < 2:
        return []
    whole, lefts = running[end] - running[start], running[start + 1 : end] - running[start]
    remaining = _information(lefts) + _information(whole - lefts)
    best = int(remaining.argmin())
    parts = np.array([whole, lefts[best], whole - lefts[best]])
    entropies = (parts > 0).sum(axis=1) * _information(parts) / np.maximum(parts.sum(axis=1), 1)
    cost = math.log(end - start) + 1 + (whole > 0).sum() * math.log(3) + entropies @ [-1, 1, 1]
    gain = float(_information(whole) - remaining[best])
    return [(gain, start, start + 1 + best, end)] if gain > cost else []


def _information(counts: Array) -> Array:
    """The entropy of the class, times the number of rows."""
    rows = counts.sum(axis=-1)
    information: Array = rows * np.log(np.maximum(rows, 1)) - (
        counts * np.log(np.maximum(counts, 1))
    ).sum(axis=-1)
    return information
