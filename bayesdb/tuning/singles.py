"""What each number and category tells by itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bayesdb import constants
from bayesdb.engines.base import chunks
from bayesdb.terms.axes import Axis
from bayesdb.terms.base import Estimate, Form, Term
from bayesdb.terms.cells import CellTerm
from bayesdb.terms.log_ratios import CellCounts, Smoothing
from bayesdb.terms.sample import Array, Sample

_AT_ONCE = 500_000  # features times classes times rows or cells: arrays that stay in the cache


def screen(
    sample: Sample, terms: Sequence[Term], counts: Sequence[Any]
) -> tuple[list[Term], Array, Array]:
    """The terms under one plain smoothing, the log likelihood of each, and their summed evidence.

    Those of one shape are weighed together, which in a wide table takes a fraction of the time.
    `counts` are a number's in the whole table, or None for the sample's own.
    """
    alpha = constants.PLAIN_ALPHA * sample.rows.unit
    smoothing, shapes, plain = Smoothing(alpha, constants.PLAIN_BLUR), defaultdict(list), []
    for j, term in enumerate(terms):
        if term.category:
            plain.append(replace(term, estimates=(Estimate(Form.LOG_RATIO, alpha),)))
            shapes[sample.categories[term.category].counts.shape[1], 0].append(j)
        else:
            assert isinstance(term, CellTerm)
            plain.append(replace(term, smoothings=(smoothing,)))
            shapes[term.axes[0].size, term.axes[0].proper_size].append(j)
    likelihoods, total = np.zeros(len(terms)), np.zeros((sample.class_count, len(sample)))
    for (size, _), alike in shapes.items():
        for chunk in chunks(alike, 1 + _AT_ONCE // (sample.class_count * max(len(sample), size))):
            cells = _side_by_side(sample, [(terms[j], counts[j]) for j in chunk], size)
            evidence = cells.log_ratios([smoothing]).reshape(sample.class_count, len(chunk), -1)
            odds = np.exp(evidence) * sample.class_sizes[:, None, None]
            right = odds[sample.classes, :, np.arange(len(sample))].T / odds.sum(axis=0)
            likelihoods[chunk] = np.log(right) @ sample.rows.emphasis
            total += evidence.sum(axis=1)
    return plain, likelihoods, total


def _side_by_side(sample: Sample, terms: Sequence[tuple[Term, Any]], size: int) -> CellCounts:
    """Several terms of one shape as a single table, in which each is a block."""
    axes, codes, counts = zip(*_parts(sample, terms), strict=True)
    own, blocks = sample.own, np.repeat(np.arange(len(terms)), len(sample))
    if sample.blocks:
        seen = np.stack([sample.seen_counts(each, size) for each in codes], axis=1)
        blocks = blocks * len(sample.blocks.sees) + np.tile(sample.blocks.of_row, len(terms))
        by_block = seen.reshape(sample.class_count, -1, size)
        return CellCounts(axes[:1], by_block, [np.concatenate(codes)], 0.0, blocks)
    if counts[0] is None:
        shape, own = (sample.class_count, size), sample.own_drawn
        places = (sample.classes * size + each for each in codes)
        counts = tuple(np.bincount(p, sample.rows.weight, np.prod(shape)) for p in places)
    table = np.stack([each.reshape(-1, size) for each in counts], axis=1)
    return CellCounts(axes[:1], table, [np.concatenate(codes)], np.tile(own, len(terms)), blocks)


def _parts(sample: Sample, terms: Sequence[tuple[Term, Any]]) -> Iterator[tuple[Axis, Array, Any]]:
    for term, counts in terms:
        if term.category:
            category = sample.categories[term.category]
            yield Axis(term.category), category.codes, category.counts
        else:
            assert isinstance(term, CellTerm)
            yield term.axes[0], term.axes[0].codes(sample), counts
