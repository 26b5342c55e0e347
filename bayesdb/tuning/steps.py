"""The steps of tuning, in order. See docs/method.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesdb import constants
from bayesdb.model.held_out import HeldOut, Suspects
from bayesdb.terms.base import Term
from bayesdb.terms.sample import Array, Sample
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.tuning.blocks import BlockKeys, clocks
from bayesdb.tuning.cores import side_by_side
from bayesdb.tuning.correcting import find_corrections
from bayesdb.tuning.figures import held_out_figures
from bayesdb.tuning.fitting import softmax_loss
from bayesdb.tuning.levels import forecast, level_step
from bayesdb.tuning.stacking import flatters, stack
from bayesdb.tuning.suspects import find_suspects
from bayesdb.tuning.tuner import Entry, Tuner, WholeTable


@dataclass(frozen=True)
class Tuning:
    terms: tuple[Term, ...]
    """The table's, with their weights, once it has counted more."""
    offsets: tuple[float, ...]
    held_out: HeldOut
    suspects: Suspects | None


def tune(sample: Sample, table: WholeTable, prior: Array) -> Tuning:
    """`prior` has the class shares that the model will score with."""
    sample = sample.ignoring(clocks(sample))
    places = [i for i, term in enumerate(table.terms) if not term.category]
    fetched = {}
    for i in places:
        table.tell(f"Weighing {table.terms[i].name}")
        [fetched[i]] = table.fetch([i])

    def weighed(i: int) -> Entry:
        by_block = sample.blocks and isinstance(fetched[i], SampleKeys)
        counts = BlockKeys(**vars(fetched[i])) if by_block else fetched[i]
        return Entry(*table.terms[i].held_out(sample, counts), i)

    keys = (len(own.keys) for own in fetched.values() if isinstance(own, SampleKeys))
    given = side_by_side(weighed, places, max(keys, default=0))
    excesses = _correct_texts(sample, given, fetched)
    tuner = Tuner(sample, table, given)
    fit = tuner.prune()
    if sample.whole and flatters(sample, fit, len(tuner.entries)):
        fit = stack(sample, tuner, lambda part: Tuner(part, table, given))
    table.tell("Looking for corrections")
    scores = tuner.scores(fit)
    emphasis = sample.rows.emphasis
    if found := find_corrections(sample, scores, tuner.rule_features()):
        fit = replace(fit, weights=fit.weights * found.trust, offsets=fit.offsets * found.trust)
        scores, emphasis = found.scores, found.emphasis
    terms = tuner.terms(fit)
    for i, excess in excesses.items():
        if terms[i].is_corrected:
            table.add_excess(i, fetched[i], excess)
    if found:
        table.add_correction(found.term, found.leaves)
        terms += (found.term,)
    offsets = fit.offsets
    if sample.periods is not None:
        scores = scores - tuner.fitter.hindsight(fit.weights)[:, sample.periods]
        levels = _levels(sample, scores, sample.periods)
        scores, offsets = scores + levels.mean(axis=1, keepdims=True), offsets + forecast(levels)
    shift = np.log((prior + 1e-30) / (sample.class_sizes / sample.class_sizes.sum() + 1e-30))

    def scores_of(part: Sample) -> Array:
        other = Tuner(part, table, given)
        return other.scores(other.fitter.best)

    return Tuning(
        terms,
        tuple(offsets.round(4).tolist()),
        held_out_figures(sample, scores + shift[:, None], emphasis),
        find_suspects(sample, tuner.errors, bool(given), scores_of),
    )


def _levels(sample: Sample, scores: Array, periods: Array) -> Array:
    """By class and period, what the scores lack."""
    levels = np.zeros((sample.class_count, periods.max() + 1))
    for _ in range(constants.LEVEL_STEPS):
        probabilities = softmax_loss(scores + levels[:, periods], sample.classes)[0]
        levels += level_step(probabilities, sample.classes, sample.rows.emphasis, periods)
    return levels


def _correct_texts(
    sample: Sample, given: Sequence[Entry], fetched: Mapping[int, Any]
) -> dict[int, Array]:
    """Gives each term of a text one more estimate, a correction. Returns their keys' excesses."""
    texts = {e.place or 0: e for e in given if e.term.is_correctable}
    if not texts:
        return {}
    from bayesdb.tuning.key_corrections import correct_keys

    corrections = dict(zip(texts, correct_keys(sample, [fetched[i] for i in texts]), strict=True))
    for i, entry in texts.items():
        entry.term = replace(entry.term, estimates=(*entry.term.estimates, corrections[i].estimate))
        entry.evidence = [*entry.evidence, corrections[i].evidence]
    return {i: correction.excess for i, correction in corrections.items()}
