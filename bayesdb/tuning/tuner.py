"""Choosing terms, their smoothing and their weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from bayesdb import constants
from bayesdb.engines.sql import Row
from bayesdb.features.feature import Feature
from bayesdb.features.transforms import EXACT
from bayesdb.terms.axes import Axis
from bayesdb.terms.base import Term, categories_of
from bayesdb.terms.sample import Array, Sample
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.tuning.blocks import evidence_by_block
from bayesdb.tuning.conjunctions import Search
from bayesdb.tuning.cores import side_by_side
from bayesdb.tuning.fitting import Fit, WeightFitter
from bayesdb.tuning.proposals import best_bins, coarse_axes, joint_terms, telling_pairs
from bayesdb.tuning.singles import screen

_MOST_FURTHER = constants.ROUNDS * constants.TAKEN_AT_ONCE + 16  # conjunctions, Gaussians and pairs


class WholeTable(Protocol):
    """The training rows, of which tuning has only a sample."""

    @property
    def terms(self) -> Sequence[Term]:
        """Those that have been counted."""

    def count(self, terms: Sequence[Term]) -> Sequence[int]:
        """Counts more terms, and returns their places."""

    def fetch(self, places: Sequence[int]) -> Sequence[Any]:
        """What `Term.held_out` needs of the counts of these terms."""

    def add_correction(self, term: Term, leaves: Sequence[Row]) -> None:
        """Takes a term that is not counted, with its (value, class, count, row_count, excess)."""

    def add_excess(self, place: int, keys: SampleKeys, excess: Array) -> None:
        """Takes the corrections of a term's keys, by key number and class."""

    def tell(self, activity: str) -> None:
        """Says what is being done, for a progress display."""


@dataclass
class Entry:
    """A term while it is tuned."""

    term: Term
    evidence: Sequence[Array] = ()
    place: int | None = None
    """Among the counted terms, once it is counted."""
    slot: int = 0
    """Of its first estimate's weight in the fitter."""


class Tuner:
    """Adds terms in stages, and fits their weights after each."""

    def __init__(self, sample: Sample, table: WholeTable, given: Sequence[Entry]) -> None:
        """The `given` terms have their evidence already, and need only a weight."""
        self._sample, self._table = sample, table
        singles = min(len(sample.numbers) + len(sample.categories), constants.OWN_WEIGHTS)
        room = sum(len(entry.evidence) for entry in given) + singles + _MOST_FURTHER * (singles > 1)
        self.fitter = WeightFitter(
            sample.classes, sample.rows.emphasis, sample.class_sizes, sample.periods, room
        )
        self.entries: list[Entry] = []
        self._axes: list[list[Axis]] = []
        """For conjunctions: the axes of each feature, the most telling feature first."""
        self._gains: dict[int, float] = {}
        """What each feature tells by itself, by its slot."""
        self._features: dict[int, Feature] = {}
        self.errors: dict[Feature, float] = {}
        """The share of mistakes that each of the most telling features makes by itself."""
        for entry in given:
            self._add([replace(entry)], entry.evidence, 0, constants.KEY_PENALTY)
        self._given = len(self.fitter)
        self._add_features()
        self._add_conjunctions()
        self._add_pairs()

    @property
    def telling(self) -> list[Feature]:
        """The numbers and categories, the most telling first."""
        return [axes[0].feature for axes in self._axes]

    def rule_features(self) -> list[Feature]:
        """Those that clearly tell, then others by their place.

        The luckiest of many would look good also on the rows that are held out to judge the rules.
        """
        clear = [f for slot, f in self._features.items() if self._gains[slot] > self._by_luck]
        others = (*self._sample.numbers, *self._sample.categories)
        usable = [f for f in dict.fromkeys([*clear, *others]) if f.transform not in EXACT]
        return usable[: constants.MOST_RULE_FEATURES]

    @property
    def _by_luck(self) -> float:
        """A gain that no feature of noise reaches. The best of many gains about their logarithm."""
        return constants.CLEAR_GAIN + math.log(max(len(self._gains), 1))

    def simpler(self) -> list[Array]:
        """The weights of simpler models: all features alike, and only those that clearly tell."""
        alike, clear = np.zeros((2, len(self.fitter)))
        for weights in (alike, clear):
            weights[: self._given] = self.fitter.best.weights[: self._given]
        for slot, gain in self._gains.items():
            alike[slot], clear[slot] = constants.USUAL_WEIGHT * np.array([1, gain > self._by_luck])
        return [alike, clear]

    def prune(self) -> Fit:
        fitter = self.fitter
        fitter.prune(constants.NEGLIGIBLE * fitter.best.objective)
        return fitter.best if fitter.best.loss < fitter.prior.loss else fitter.prior

    def scores(self, fit: Fit) -> Array:
        return self.fitter.scores(fit.weights, fit.offsets)

    def terms(self, fit: Fit) -> tuple[Term, ...]:
        """The terms with these weights, all counted."""
        weights = dict(enumerate(fit.weights.round(4).tolist()))
        for entry in self.entries:
            own = enumerate(entry.term.estimates, entry.slot)
            estimates = tuple(replace(e, weight=w) for slot, e in own if (w := weights.get(slot)))
            entry.term = replace(entry.term, estimates=estimates)
        # A number's own bins are counted even if they weigh nothing, for `explain` and `report`.
        wanted = [e for e in self.entries if e.term.estimates or e.slot in self._gains]
        self._count([entry for entry in wanted if entry.place is None])
        tuned = {entry.place: entry.term for entry in self.entries}
        return tuple(
            tuned.get(i) or replace(t, estimates=()) for i, t in enumerate(self._table.terms)
        )

    def _add_features(self) -> None:
        self._table.tell("Weighing the columns")
        sample = self._sample
        no_evidence = sample.log_likelihood(np.zeros((1, len(sample))))
        singles, rest, summed = self._singles()
        prior = np.log(sample.class_sizes + 1e-30)[:, None]
        for likelihood, entry in singles:
            gain = likelihood - no_evidence
            if gain > -no_evidence * constants.TELLTALE:
                self.errors[entry.term.features[0]] = sample.error(entry.evidence[0] + prior)
            self._gains[len(self.fitter)] = gain
            self._features[len(self.fitter)] = entry.term.features[0]
            self._add([entry], entry.evidence, constants.USUAL_WEIGHT, constants.PENALTY)
        each = side_by_side(lambda f: coarse_axes(f, sample), self._features.values(), len(sample))
        self._axes += filter(None, each)
        start = np.zeros(len(self.fitter))
        start[self._given :] = constants.USUAL_WEIGHT * min(
            1, 10 / max(len(singles) + len(rest), 1)
        )
        if rest:
            self._gains[len(self.fitter)] = 0
            self._add(rest, [summed], constants.USUAL_WEIGHT, constants.PENALTY)
        telling = [feature for feature in self.telling if feature in sample.numbers]
        joint = list(joint_terms(sample, telling))
        for entry in (
            [Entry(*evidence_by_block(term, sample, sample.blocks)) for term in joint]
            if sample.blocks
            else self._held_out([*map(Entry, joint)])
        ):
            self._add([entry], entry.evidence, 0, constants.PENALTY)
        self.fitter.fit(25, start)

    def _add_conjunctions(self) -> None:
        if len(self._axes) < 2:
            return
        fitter, search = self.fitter, Search(self._sample, self._axes)
        first, without = len(self.entries), fitter.best
        for _ in range(constants.ROUNDS):
            self._table.tell("Looking for columns that interact")
            before, size = fitter.best.objective, len(fitter)
            for term, evidence in search.next_terms(fitter.best.probabilities):
                self._add([Entry(term)], evidence, 0, constants.PENALTY)
            if (
                len(fitter) == size
                or fitter.fit(3).objective > (1 - constants.USEFUL_ROUND) * before
            ):
                break
        if not self._sample.whole:  # they were chosen and weighed under the sample's counts
            slots = np.array([entry.slot for entry in self.entries[first:]], int)
            fitter.exclude(slots[fitter.best.weights[slots] == 0])
            for entry in self._held_out(
                [e for e in self.entries[first:] if fitter.best.weights[e.slot]]
            ):
                fitter.replace(entry.slot, entry.evidence[0])
        if fitter.fit(10).objective > without.objective:
            fitter.best = without
            fitter.fit(10)

    def _add_pairs(self) -> None:
        pairs = telling_pairs(self._sample, self.telling, self.fitter.best.probabilities)
        for entry in self._held_out([*map(Entry, pairs)]):
            self._add([entry], entry.evidence, 0, constants.PENALTY)
        self.fitter.fit(5 if pairs else 0)

    def _add(
        self, entries: Sequence[Entry], evidence: Sequence[Array], usual: float, penalty: float
    ) -> None:
        for entry in entries:
            entry.slot, entry.evidence = len(self.fitter), ()
        self.entries += entries
        for each in evidence:
            self.fitter.add(each, usual, penalty)

    def _singles(self) -> tuple[list[tuple[float, Entry]], list[Entry], Array]:
        """The most telling features with their log likelihood, then the rest and its evidence."""
        sample, most = self._sample, constants.OWN_WEIGHTS
        entries = [
            Entry(self._table.terms[i], place=i)
            for i, feature in categories_of(self._table.terms).items()
            if feature in sample.categories
        ]
        bins = side_by_side(lambda feature: best_bins(feature, sample), sample.numbers, len(sample))
        numbers = [*map(Entry, bins)]
        counts = [*[None] * len(entries), *self._whole_counts(numbers)]
        entries, rest = entries + numbers, list[Entry]()
        places, summed = list(range(len(entries))), np.zeros((sample.class_count, len(sample)))
        if len(entries) > constants.MOST_SMOOTHED_FEATURES:
            plain, likelihoods, summed = screen(sample, [e.term for e in entries], counts)
            order = np.argsort(-likelihoods, kind="stable").tolist()
            places, rest = order[:most], [replace(entries[j], term=plain[j]) for j in order[most:]]
            summed -= screen(sample, [plain[j] for j in places], [counts[j] for j in places])[2]

        def weighed(j: int) -> tuple[float, Entry]:
            term, evidence = entries[j].term.held_out(sample, counts[j])
            entry = replace(entries[j], term=term, evidence=evidence)
            return sample.log_likelihood(evidence[0]), entry

        singles = side_by_side(weighed, places, sample.scores)
        singles.sort(key=lambda single: -single[0])
        for _, entry in singles[most:]:
            rest.append(entry)
            summed += entry.evidence[0]
        return singles[:most], rest, summed

    def _whole_counts(self, entries: Sequence[Entry]) -> Sequence[Any]:
        """What `Term.held_out` needs of all rows: nothing, if the sample's own counts are used."""
        is_own = self._sample.whole
        return [None] * len(entries) if is_own else self._table.fetch(self._count(entries))

    def _held_out(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Gives new terms their evidence under the counts of all rows."""
        sample, counts = self._sample, self._whole_counts(entries)

        def weigh(j: int) -> None:
            entries[j].term, entries[j].evidence = entries[j].term.held_out(sample, counts[j])

        side_by_side(weigh, range(len(entries)), sample.scores)
        return entries

    def _count(self, entries: Sequence[Entry]) -> Sequence[int]:
        places = self._table.count([entry.term for entry in entries])
        for entry, place in zip(entries, places, strict=True):
            entry.place = place
        return places
