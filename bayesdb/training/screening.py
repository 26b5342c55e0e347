"""Which further readings of a text repay a pass over the whole table, judged on the sample."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from bayesdb import constants
from bayesdb.engines.sql import Source
from bayesdb.terms.base import Term
from bayesdb.terms.keyed import KeyListTerm
from bayesdb.terms.sample import Array, Sample
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.terms.tally import Tally
from bayesdb.tuning.fitting import WeightFitter

_LARGE_TABLE = 2  # times the sample; in a smaller one, counting a term is cheaper than judging it
# Of the loss, or of what the words explain if that is less. Redundant readings gain under a fifth.
_LEAST_GAIN = 0.003


def worth_counting(tally: Tally, drawn: Source, sample: Sample) -> Iterator[Term]:
    """The tally's optional terms. In a large table, only those that add to their text's words."""
    alone = replace(sample, rows=replace(sample.rows, own=sample.rows.own_drawn))
    is_large = sample.class_sizes.sum() >= _LARGE_TABLE * sample.rows.weight.sum()

    def keys(term: Term) -> SampleKeys:
        tally.rows.engine.activity = f"Weighing {term.name}"
        return cast("KeyListTerm", term).listed(tally, drawn)

    def evidence(term: Term) -> list[Array]:
        return term.held_out(alone, keys(term).counted_in(alone))[1]

    for words in [term for term in tally.terms if term.is_correctable]:
        further = [term for term in tally.optional if term.features == words.features]
        if not further or keys(words).are_too_many:
            continue
        if is_large:
            given = evidence(words)
            loss = _loss(alone, given)
            explained = _loss(alone, []) - loss
            enough = loss - max(_LEAST_GAIN * min(loss, explained), constants.CLEAR_GAIN)
            further = [t for t in further if _loss(alone, [*given, *evidence(t)]) <= enough]
        yield from further


def _loss(sample: Sample, evidence: Sequence[Array]) -> float:
    fitter = WeightFitter(sample.classes, sample.rows.emphasis, sample.class_sizes)
    for each in evidence:
        fitter.add(each, 0, constants.KEY_PENALTY)
    return fitter.fit(25).objective
