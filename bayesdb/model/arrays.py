"""The counts of cell terms and joint terms as arrays. Their keys are stored as #0, #1, ..."""

import math
from collections.abc import Mapping

import numpy as np

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.model.joint import key_count
from bayesdb.model.lifts import Array
from bayesdb.model.terms import CellTerm, JointTerm


def count_arrays(
    engine: Engine, counts: Name | Sql, terms: Mapping[int, CellTerm | JointTerm], classes: int
) -> dict[int, Array]:
    """For each term, its counts by class and key."""
    if not terms:
        return {}
    query = engine.render("model/numbered_counts", counts=counts, terms=list(terms))
    *places, amounts = engine.arrays(query, 4)
    owners, keys, labels = (column.astype(np.intp) for column in places)
    arrays = {}
    for i, term in terms.items():
        size = math.prod(term.shape) if isinstance(term, CellTerm) else key_count(term)
        own = owners == i
        flat = np.bincount(labels[own] * size + keys[own], amounts[own], classes * size)
        arrays[i] = flat.reshape(classes, size).astype(np.float64)
    return arrays
