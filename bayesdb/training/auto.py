"""`--method auto`: the database's side of tuning."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesdb import constants
from bayesdb.engines.sql import Row, Source
from bayesdb.features.columns import Kind
from bayesdb.model.definition import Model
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.category import CategoryTerm
from bayesdb.terms.sample import Array, Sample
from bayesdb.terms.sample_keys import SampleKeys
from bayesdb.terms.tally import Tally
from bayesdb.training.holding_out import HoldOut
from bayesdb.training.lookahead import look_ahead
from bayesdb.training.sampling import draw_sample, fetch_categories, with_blocks
from bayesdb.training.screening import worth_counting
from bayesdb.tuning.proposals import telling_values
from bayesdb.tuning.steps import tune

_MOST_NAMED = 8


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


def tuned(
    model: Model, tally: Tally, given: HoldOut, scored: Source | None, numeric: Collection[str]
) -> Model:
    """The model with the terms that tuning makes of the tally's, which counts any that it adds.

    The `numeric` columns were declared so, and are never counted by their exact value.
    """
    tally.rows.engine.activity = "Drawing a sample"
    drawn, sample = draw_sample(tally, model.features, given)
    tally.add(list(worth_counting(tally, drawn, sample)))
    # Days do not come again. A date that seems to, such as one of birth, only names a customer.
    days = [f.column for f in sample.numbers if given.time and f.kind == Kind.DATE]
    if exact := list(telling_values(sample, {*numeric, *days})):
        places = tally.add([CategoryTerm.tuned(feature) for feature in exact])
        categories = {**sample.categories, **fetch_categories(tally, places, drawn, sample.whole)}
        sample = replace(sample, categories=categories)
        model = replace(model, features=(*model.features, *tally.features(exact)))
    engine, source = tally.rows.engine, tally.rows.source
    hold_out = look_ahead(engine, source, scored, sample, given) if scored else given
    if hold_out:
        sample = with_blocks(engine, sample, drawn, hold_out)
    named = {"rows": sample.class_sizes, "uniform": np.ones(sample.class_count)}
    prior = named[model.prior] if isinstance(model.prior, str) else np.array(model.prior)
    tuning = tune(sample, _WholeTable(tally, drawn), prior / prior.sum())
    model = replace(model, terms=tuning.terms, offsets=tuning.offsets)
    training = replace(
        model.training,
        notes=(*model.training.notes, *_notes(given, hold_out, sample, scored)),
        choices=_choices(model),
        time=hold_out.time.column if hold_out.time else None,
        group=hold_out.group,
        held_out=tuning.held_out,
        suspects=tuning.suspects,
    )
    return replace(model, training=training)


def _notes(given: HoldOut, used: HoldOut, sample: Sample, scored: Source | None) -> Iterator[str]:
    """What the model was tuned for, and why."""
    title = scored.title if scored else ""
    if used.time and sample.periods is None:
        yield f"All rows have the same {used.time.column}, so it could not be tuned for later ones."
    elif used.time:
        why = "" if given.time else f", since the rows of {title} come after those of training"
        yield f"Tuned to predict later rows, by {used.time.column}{why}."
    if used.group:
        share = "the" if used.new_share == 1 else f"about {used.new_share:.0%} of the"
        why = "" if given.group else f", since {share} rows of {title} have one"
        yield f"Tuned to predict rows with a new {used.group}{why}."


def _choices(model: Model) -> str:
    """Which columns the model uses, in a sentence."""
    terms = model.used.values()
    used = {name for term in terms for feature in term.features for name in feature.column_names}
    columns = list(model.training.kinds)
    if not used:
        return "No column helped to predict rows that were held back, so all rows score alike."
    unused = [name for name in columns if name not in used]
    if not unused:
        return ""
    rest = (
        f"Of no use: {', '.join(unused)}."
        if len(unused) <= _MOST_NAMED
        else "The others added nothing."
    )
    return f"It uses {len(used):,} of these {len(columns):,} columns. {rest}"
