"""The look-up table of a model's cell terms."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name
from bayesdb.model.cells import MOST_CELLS
from bayesdb.model.lifts import Array, cell_weights
from bayesdb.model.terms import CellTerm


def cell_table(
    engine: Engine,
    terms: Mapping[int, CellTerm],
    counts: Mapping[int, Array],
    classes: Sequence[int],
) -> Name:
    """A scratch table of (value, w<class>...), without the cells that weigh nothing."""
    keys, weights = [], []
    for i, term in terms.items():
        table = cell_weights(term, counts[i])
        cells = np.union1d(np.flatnonzero(table.any(axis=0)), [0])
        keys.append(i * MOST_CELLS + cells.astype(np.int32))
        weights.append(table[:, cells])
    joined = np.ascontiguousarray(np.concatenate(weights, axis=1))
    columns = {"value": np.concatenate(keys)} | {f"w{k}": joined[k] for k in classes}
    return engine.summary_of_arrays("cells", columns)
