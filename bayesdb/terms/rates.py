"""The ranges and cells of a table of counts in which a class is commoner than in all rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from bayesdb.terms.axes import Axis
from bayesdb.terms.base import Rate
from bayesdb.terms.sample import Array

_CHOSEN = 2  # times as many standard errors for a run, since among many some look good by luck


def telling_ranges(
    axis: Axis, counts: Array, shares: Sequence[float], least: float
) -> Iterator[Rate]:
    """For each bin that leans to a class, the run of bins around it that shows this most clearly.

    A run is the bin itself, all from it to one end, or the hump that it is part of. "200 or more"
    is easier to repeat than "200 to 210", and rests on more rows. `counts` are by class and bin.
    """
    size, totals = axis.proper_size, counts.sum(axis=0)
    all_rows = np.append(0, totals.cumsum())
    for k, share in enumerate(shares):
        own = np.append(0, counts[k].cumsum())
        leans = (counts[k] > share * totals).tolist()
        for (is_leaning, is_missing), group in groupby(
            range(axis.size),
            lambda j: (leans[j], j == size),  # noqa: B023 - used at once
        ):
            hump = list(group)
            for j in hump if is_leaning else ():
                runs = [(j, j)] if is_missing else [(j, j), (0, j), (j, size - 1)]
                if hump[0] > 0 and hump[-1] < size - 1:
                    runs.append((hump[0], hump[-1]))
                firsts, lasts = np.array(runs).T
                found, rows = (each[lasts + 1] - each[firsts] for each in (own, all_rows))
                errors = _errors_above(found, rows, share)
                if errors[best := int(errors.argmax())] > least * _CHOSEN:
                    label = axis.describe(*runs[best])
                    yield Rate(j, k, float(found[best]), float(rows[best]), label)


def telling_cells(axes: Sequence[Axis], counts: Array, least: float) -> Iterator[Rate]:
    """The cells whose every condition raises a class's rate by `least` standard errors.

    `counts` are by class and cell. "Any other value" is no condition that a reader could check.
    """
    counts = counts.reshape(-1, *(axis.size for axis in axes))
    totals, is_telling = counts.sum(axis=0), counts > 0
    for j, axis in enumerate(axes):
        without = counts.sum(axis=j + 1, keepdims=True)
        rates = without / np.maximum(without.sum(axis=0), 1e-30)
        is_telling &= _errors_above(counts, totals, rates) > least
        if axis.spare and not axis.is_ordered:
            np.moveaxis(is_telling, j + 1, 0)[-1] = False
    texts = [[axis.describe(code, code) for code in range(axis.size)] for axis in axes]
    for k, *codes in np.argwhere(is_telling).tolist():
        yield Rate(
            int(np.ravel_multi_index(codes, totals.shape)),
            k,
            float(counts[k, *codes]),
            float(totals[*codes]),
            " & ".join(own[code] for own, code in zip(texts, codes, strict=True)),
        )


def _errors_above(found: Array, rows: Array, rate: Array | float) -> Array:
    """The z-score of a binomial count."""
    errors: Array = (found - rows * rate) / np.sqrt(rows * rate * (1 - rate) + 1e-12)
    return errors
