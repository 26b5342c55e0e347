"""`--method auto`: the database's side of tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesdb import constants
from bayesdb.engines.sql import Row, Source
from bayesdb.model.definition import Model
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.category import CategoryTerm
from bayesdb.terms.sample import Array
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.terms.tally import Tally
from bayesdb.training.holding_out import HoldOut
from bayesdb.training.sampling import draw_sample, fetch_categories, with_blocks
from bayesdb.tuning.proposals import telling_values
from bayesdb.tuning.tuner import tune


@dataclass(frozen=True)
class _WholeTable:
    tally: Tally
    drawn: Source

    @property
    def terms(self) -> Sequence[Term]:
        return self.tally.terms

    def count(self, terms: Sequence[Term]) -> Sequence[int]:
        return self.tally.add(terms)

    def fetch(self, places: Sequence[int]) -> list[Any]:
        found: dict[int, Any] = {}
        for kind, terms in by_kind({i: self.terms[i] for i in places}):
            fetched = kind.fetch(terms, self.tally, self.drawn)
            found |= zip(terms, fetched, strict=True)
        return [found[i] for i in places]

    def add_correction(self, term: Term, leaves: Sequence[Row]) -> None:
        [place], engine = self.tally.add([term]), self.tally.rows.engine
        names = ["term", "value", "class", "count", "row_count", "excess"]
        given = engine.literal_rows(names, [(place, *leaf) for leaf in leaves])
        self.tally.corrections.append(
            engine.summary("leaves", engine.sql("SELECT * FROM {} AS given", given))
        )

    def add_excess(self, place: int, keys: SampleKeys, excess: Array) -> None:
        """Where a class lacks a key, only the largest are kept, to bound the model's size."""
        engine, sizes = self.tally.rows.engine, np.where(keys.counts.T > 0, np.inf, np.abs(excess))
        most = min(constants.EXCESSES_PER_COUNT * int(np.count_nonzero(keys.counts)), sizes.size)
        numbers, classes = np.nonzero(
            (sizes >= np.partition(sizes, -most, axis=None)[-most]) & (excess != 0)
        )
        if len(numbers):
            columns = {
                "number": numbers,
                "class": classes,
                "excess": excess[numbers, classes].astype(float),
            }
            given = engine.summary_of_arrays("excess", columns)
            query = engine.render("terms/keyed/excess", term=place, keys=keys.table, excess=given)
            self.tally.corrections.append(engine.summary("corrections", query))

    def tell(self, activity: str) -> None:
        self.tally.rows.engine.activity = activity


def tuned(model: Model, tally: Tally, hold_out: HoldOut) -> Model:
    """The model with the terms that tuning makes of the tally's, which counts any that it adds."""
    tally.rows.engine.activity = "Drawing a sample"
    drawn, sample = draw_sample(tally, model.features, hold_out)
    if exact := list(telling_values(sample)):
        places = tally.add([CategoryTerm.tuned(feature) for feature in exact])
        categories = {**sample.categories, **fetch_categories(tally, places, drawn, sample.whole)}
        sample = replace(sample, categories=categories)
        model = replace(model, features=(*model.features, *tally.features(exact)))
    if hold_out:
        sample = with_blocks(tally.rows.engine, sample, drawn, hold_out)
    tuning = tune(sample, _WholeTable(tally, drawn))
    model = replace(model, terms=tuning.terms, offsets=tuning.offsets)
    choices = [text for kind, own in by_kind(model.used) for text in kind.summarise(own)]
    sentence = (
        f"Chosen and weighed on held-out rows: {'; '.join(choices)}."
        if model.used
        else "No column helped on held-out rows, so every row gets the class shares."
    )
    return replace(
        model, training=replace(model.training, choices=sentence, held_out=tuning.held_out)
    )
