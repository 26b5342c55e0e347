"""What it means to leave one row out, when rows repeat.

A copy of a row would vote for it after it has been left out, and tuning would learn to memorise.
So copies leave together. But where few rows are possible they repeat by chance, each repeat is
evidence of its own, and only one leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesdb.constants import FEWEST_DIFFERENT_ROWS, LIKELY_REPEATS
from bayesdb.terms.sample import Array, RowWeights, ranks_of
from bayesdb.tuning.cores import side_by_side


@dataclass(frozen=True)
class Groups:
    """Sets of equal rows of one class: their size in the sample and in the whole table."""

    drawn_rows: Array
    all_rows: Array
    all_weight: Array
    classes: Array
    """How many classes have such a row."""
    drawn_share: Array
    """Of the rows of its class."""


def weigh_groups(groups: Groups, columns: Sequence[Array], rows: int, has_text: bool) -> RowWeights:
    def log_shares(column: Array) -> Array:
        places = ranks_of(column)[1]
        shares = np.bincount(places, groups.drawn_rows) / groups.drawn_rows.sum()
        logs: Array = np.log(shares).take(places)
        return logs

    # -ln of a row's chance if the columns were independent
    rarity = np.zeros(len(groups.classes))
    if (groups.all_rows > 1).any() or (groups.all_weight != 1).any():  # else no row has a copy
        rarity -= sum(side_by_side(log_shares, columns, len(rarity)))
    unlikely = has_text | (rarity > np.log(rows / LIKELY_REPEATS))
    varied = len(rarity) >= FEWEST_DIFFERENT_ROWS
    copies = unlikely & (groups.classes == 1) & varied

    weights, repeats = groups.all_weight, groups.all_rows
    if (repeats == 1).all() and (weights % 1 == 0).all() and weights.max() < 2**53:
        repeats = weights.astype(np.int64)  # a table of counts
    # If the whole table was doubled, two rows are one.
    one = weights / repeats * (np.gcd.reduce(repeats) if varied else 1)
    own = np.where(copies, weights, one)
    drawn = weights * groups.drawn_rows / groups.all_rows
    # Each class gets the emphasis that it has in the whole table; the sum is Kish's effective size.
    weighed = RowWeights(drawn, np.minimum(own, drawn), own, drawn / groups.drawn_share)
    scale = weighed.emphasis.sum() / (weighed.emphasis * weighed.single_emphasis).sum()
    return replace(weighed, emphasis=weighed.emphasis * scale)
