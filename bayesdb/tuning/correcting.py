"""Finding corrections: rounds of trees on the errors of the held-out scores (gradient boosting)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bayesdb import constants
from bayesdb.engines.sql import Row
from bayesdb.features.feature import Feature
from bayesdb.terms.base import Estimate, Form
from bayesdb.terms.corrections import Contrast, CorrectionTerm
from bayesdb.terms.counts import MOST_KEYS
from bayesdb.terms.sample import Array, Sample
from bayesdb.tuning.fitting import softmax_loss
from bayesdb.tuning.rule_inputs import RuleInputs
from bayesdb.tuning.stacking import deal
from bayesdb.tuning.trees import Errors, Forest, Grower


@dataclass(frozen=True)
class _Tree:
    forest: Forest
    nodes: list[int]
    """In the order of `CorrectionTerm.trees`."""
    label: int
    leaves: list[tuple[float, float, float, float]]
    """For each: its rows of the class, all its rows, the excess over the expected, the variance."""


@dataclass(frozen=True)
class Corrections:
    term: CorrectionTerm
    leaves: list[Row]
    """Each one's (value, class, count, row_count, excess)."""
    trust: float
    """What the other terms' weights must be multiplied by."""
    scores: Array
    emphasis: Array
    """The corrected scores, and the emphasis of the rows that were held out to get them."""


def find_corrections(
    sample: Sample, scores: Array, features: Sequence[Feature]
) -> Corrections | None:
    """For the held-out `scores` of the other terms, if any help."""
    if not features or sample.class_count > constants.MOST_CORRECTED_CLASSES:
        return None
    inputs = RuleInputs(sample, features)
    booster = _Booster(sample, scores, inputs)
    folds = deal(sample, constants.CORRECTION_FOLDS)
    is_small = len(sample) * len(booster.classes) <= constants.MOST_REFITTED_SCORES
    folds = folds if is_small else folds[:1]
    unseen = folds
    if sample.blocks and sample.blocks.fold.any() and sample.periods is not None:
        # Rules are judged on other groups in later periods, so they must see neither.
        is_late = sample.periods > constants.LATE_PERIODS * sample.periods.max()
        folds, unseen = folds * is_late, np.maximum(folds, is_late)
    runs = [booster.rounds(held_out) for held_out in unseen]
    judged, by_row = sample.rows.emphasis * folds.sum(axis=0), booster.first_falls.copy()
    trees, gains, luck = list[list[_Tree]](), [float(judged @ by_row)], 0.0
    best = [booster.scores] * len(folds)
    for rounds in zip(*runs, strict=False):
        trees.append(rounds[0][0])
        # Leaves must earn the time that scoring them takes.
        cost = constants.LEAF_COST * sum(len(tree.leaves) for tree in trees[-1]) * booster.loss
        falls = sum(fall * held_out for (_, fall, _), held_out in zip(rounds, folds, strict=True))
        by_row += falls / np.maximum(folds.sum(axis=0), 1e-30)
        gains.append(gains[-1] + falls @ sample.rows.emphasis - cost * folds.sum() / len(sample))
        if gains[-1] == max(gains):
            luck = np.sqrt(judged @ by_row**2)  # the standard error of that gain
            best = [own.copy() for *_, own in rounds]
        if len(gains) - np.argmax(gains) > round(constants.PATIENCE / booster.step):
            break
    # Where nothing else has been found, a gain is more likely to be luck.
    is_doubtful = booster.loss > (1 - constants.LEAST_EXPLAINED) * _prior_loss(sample)
    least = max(constants.LEAST_CORRECTION_GAIN, constants.CLEAR_CORRECTION * luck * is_doubtful)
    if max(gains) <= least:
        return None
    count = int(np.argmax(gains))
    if is_small:  # every row counts, so the trees are grown again on all
        trees = [own for own, *_ in islice(booster.rounds(np.zeros(len(sample))), count)]
    kept = [tree for own in trees[:count] for tree in own]
    if not kept:
        return None
    scores = np.choose(folds.argmax(axis=0), best)
    return Corrections(*_as_term(sample, inputs, kept, booster), booster.trust, scores, judged)


def _prior_loss(sample: Sample) -> float:
    return -sample.log_likelihood(np.zeros((1, len(sample))))


class _Booster:
    def __init__(self, sample: Sample, scores: Array, inputs: RuleInputs) -> None:
        probabilities, given = softmax_loss(scores, sample.classes)
        # Terms that were chosen on these rows fit their noise a little, so rules start from less.
        errors = 1 - np.average(probabilities.max(axis=0), weights=sample.rows.emphasis)
        self.trust = float(1 - constants.DISTRUST * min(1, errors / constants.NOISY))
        prior = np.log(sample.class_sizes / sample.class_sizes.sum() + 1e-30)[:, None]
        self._sample, self.scores = (
            sample,
            (prior + self.trust * (scores - prior)).astype(np.float32),
        )
        is_long = len(sample) >= constants.LONG_STEP_ROWS
        self.step = constants.LONG_STEP if is_long else constants.STEP
        self._truth = sample.by_class(np.ones(len(sample)))
        self.classes = [1] if sample.class_count == 2 else list(range(sample.class_count))
        probabilities, losses = softmax_loss(self.scores, sample.classes)
        self.first_falls = (given - losses).astype(float)
        self.loss = float(losses @ sample.rows.emphasis)
        doubt = (probabilities * (1 - probabilities))[self.classes].sum(axis=0)
        mean_variance = float(np.average(doubt, weights=sample.rows.emphasis))
        damping = constants.LEAST_DAMPING + constants.DAMPING_ROWS * mean_variance
        self.grower = Grower(inputs.codes, inputs.width, inputs.values, damping)

    def rounds(self, held_out: Array) -> Iterator[tuple[list[_Tree], Array, Array]]:
        """Each round's trees, grown without the held-out shares; the falls in loss; the scores."""
        sample, grower, random = self._sample, self.grower, np.random.default_rng(0)
        scores, inputs, leaves = self.scores.copy(), len(grower.codes), 0
        emphasis = (sample.rows.emphasis * (1 - held_out)).astype(np.float32)
        probabilities, losses = softmax_loss(scores, sample.classes)
        truth, weights = self._truth[self.classes], emphasis.astype(float)
        is_member = truth.astype(np.intp)
        for _ in range(round(constants.MOST_STEPS / self.step)):
            chances = probabilities[self.classes]
            gradient = (truth - chances) * emphasis
            hessian = chances * (1 - chances) * emphasis
            tried = np.sort(
                random.permutation(inputs)[: max(2, round(constants.INPUT_SHARE * inputs))]
            )
            forest = grower.grow(_some_errors(gradient, hessian, random), len(self.classes), tried)
            trees = []
            for root, k in enumerate(self.classes):
                if forest.input[root] >= 0:
                    nodes, ends, leaf = forest.leaves(root, grower.codes)
                    parts = np.bincount(2 * leaf + is_member[root], weights, 2 * ends)
                    excess = np.bincount(leaf, gradient[root], ends)
                    variance = np.bincount(leaf, hessian[root], ends)
                    steps = self.step * excess / (variance + grower.damping)
                    scores[k] += steps.astype(np.float32).take(leaf)
                    own, size = parts[1::2], parts[1::2] + parts[::2]
                    sums = np.column_stack([own, size, excess, variance]).tolist()
                    trees.append(_Tree(forest, nodes, k, [*map(tuple, sums)]))
            if (leaves := leaves + sum(len(tree.leaves) for tree in trees)) > MOST_KEYS:
                return
            before, (probabilities, losses) = losses, softmax_loss(scores, sample.classes)
            yield trees, before - losses, scores


def _some_errors(gradient: Array, hessian: Array, random: np.random.Generator) -> Errors:
    """A random part, which favours the large ones and weighs the small ones up to match."""
    sizes = np.sqrt(gradient**2 + hessian / 4)
    scale = min(constants.MOST_TREE_ERRORS / max(sizes.sum(), 1e-30), 1 / constants.SMALL_ERROR)
    chances = np.minimum(sizes * scale, constants.ERROR_SHARE)
    drawn = np.flatnonzero(random.random(chances.shape, np.float32) < chances)
    trees, weights = drawn // chances.shape[1], constants.ERROR_SHARE / chances.take(drawn)
    rows = drawn - trees * chances.shape[1]
    return Errors.of(trees, rows, gradient.take(drawn) * weights, hessian.take(drawn) * weights)


def _as_term(
    sample: Sample, inputs: RuleInputs, trees: Sequence[_Tree], booster: _Booster
) -> tuple[CorrectionTerm, list[Row]]:
    """With only the inputs that some split uses."""
    used = {int(tree.forest.input[node]) for tree in trees for node in tree.nodes} - {-1}
    contrasts = {j: c for j, c in enumerate(inputs.contrasts, len(inputs.axes)) if j in used}
    used |= {j for c in contrasts.values() for j in (c.first, c.second)}
    places = {j: place for place, j in enumerate(sorted(used))}
    # Emphasis is in independent rows, of which one may stand for several of the table's.
    unit = float(sample.rows.weight.sum() / sample.rows.emphasis.sum())
    splits = [
        tuple(
            None
            if (j := int(tree.forest.input[n])) < 0
            else inputs.split(j, tree.forest.goes_right[n], places[j])
            for n in tree.nodes
        )
        for tree in trees
    ]
    leaves = [(tree.label, *(unit * x for x in leaf)) for tree in trees for leaf in tree.leaves]
    term = CorrectionTerm(
        axes=tuple(axis for j, axis in enumerate(inputs.axes) if j in used),
        contrasts=tuple(
            Contrast(places[c.first], places[c.second], c.slope) for c in contrasts.values()
        ),
        trees=tuple(splits),
        variances=tuple(float(f"{variance:.6g}") for *_, variance in leaves),
        estimates=(Estimate(Form.CORRECTION, booster.grower.damping * unit, weight=booster.step),),
    )
    counts: list[Row] = [
        (f"#{n}: {rule}", k, float(f"{own:.7g}"), round(size), excess)
        for n, (rule, (k, own, size, excess, _)) in enumerate(
            zip(term.labels(), leaves, strict=True)
        )
    ]
    return term, counts
