"""What the kinds of term share whose keys are text: a look-up table of weights, made in SQL."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Row, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.feature import Feature
from bayesdb.terms.base import Form, Term, TermWeights, TopValue, Weights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import KeySum, ScoredRows
from bayesdb.terms.sparse import MOST_DENSE_CLASSES, SparseWeights, has_base
from bayesdb.terms.tally import NO_FOLDS, Tally

if TYPE_CHECKING:
    from bayesdb.terms.sample import Array, Sample
    from bayesdb.terms.sample_keys import SampleKeys


@dataclass(frozen=True, kw_only=True)
class KeyedTerm(Term):
    """A term of one feature, with a row of weights for each key."""

    has_text_keys: ClassVar[bool] = True

    feature: Feature
    scaled: bool = False
    """Whether a row's sum is divided by the square root of its number of keys."""

    @property
    def features(self) -> tuple[Feature, ...]:
        return (self.feature,)

    def describe(self, key: str) -> str:
        """A key in words, as a reason has it."""
        return key.join(self.frame())

    @classmethod
    def importance(
        cls, terms: Mapping[int, Self], engine: Engine, weights: Weights
    ) -> Iterator[tuple[Feature, float]]:
        for i, deviation, keys in mean_deviations(list(terms), engine, weights):
            # A row's several keys pull both ways, and partly cancel.
            yield terms[i].feature, deviation / max(keys, 1) ** (1 if terms[i].scaled else 0.5)

    @classmethod
    def top_values(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, common: Sql, most: int
    ) -> Iterator[tuple[int, TopValue]]:
        shown = [i for i, term in terms.items() if term.gives_reasons]
        query = engine.render(
            "terms/keyed/top_values", counts=counts.values, terms=shown, common=common, most=most
        )
        for i, key, k, count, total, strength in engine.rows(query) if shown else ():
            yield k, TopValue(terms[i].describe(key), count / total, total, strength)


@dataclass(frozen=True, kw_only=True)
class KeyListTerm(KeyedTerm):
    """A term in which a row has any number of keys. A subclass need only list them."""

    @abstractmethod
    def keys(self, writer: Writer, source: Source, carried: Mapping[str, Sql]) -> Sql:
        """A relation with a row for each key of each row: the carried values and `value`."""

    @property
    def is_correctable(self) -> bool:
        return self.scaled

    def without_repeats(self) -> Self:
        """The term that lists each of a row's keys once."""
        return self

    @property
    def words_of(self) -> Feature | None:
        """The text of which each key is a word."""
        return None

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        rows, engine = tally.rows, tally.rows.engine
        for i, term in terms.items():
            engine.activity = f"Counting {term.name}"
            keys = term.keys(engine, rows.source, rows.carried)
            single = term.without_repeats()
            # The models of a cross-validation are never shown, so rare keys need not be known.
            is_plain = single == term or rows.fold != NO_FOLDS
            once = None if is_plain else single.keys(engine, rows.source, rows.carried)
            query = engine.render(
                "terms/keyed/count", term=i, keys=keys, once=once, weighted=rows.weight
            )
            tally.put(query)

    @classmethod
    def fetch(cls, terms: Mapping[int, Self], tally: Tally, drawn: Source) -> list[Any]:
        engine, counts, found = tally.rows.engine, tally.counts(), []
        for i, term in terms.items():
            # An optional term is unlisted only in a table of about the sample's size.
            query = "(SELECT value FROM {} AS counts WHERE term = {})"
            known = engine.sql(query, counts.values, i) if term.is_optional else None
            found.append(term.listed(tally, drawn, known).counted(engine, counts, i))
        return found

    def listed(self, tally: Tally, drawn: Source, known: Sql | None = None) -> SampleKeys:
        """The keys of the sample's rows, without counts."""
        from bayesdb.terms.sample_keys import SampleKeys

        engine = tally.rows.engine
        keys = self.keys(engine, drawn, {"draw": Sql("source.bayesdb_draw")})
        if keys not in tally.listed:
            tally.listed[keys] = SampleKeys.listed(engine, keys, tally.rows.class_count, known)
        return tally.listed[keys]

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        estimates = tuple(replace(e, alpha=e.alpha * sample.rows.unit) for e in self.estimates)
        return replace(self, estimates=estimates), counts.held_out(sample, estimates, self.scaled)

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        used = {i: term for i, term in terms.items() if term.estimates}
        return {i: term._weights(i, engine, counts, classes) for i, term in used.items()}

    def _weights(
        self, i: int, engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> TermWeights:
        query = weights_query(engine, counts, classes, {i: self})
        if len(classes) > MOST_DENSE_CLASSES and has_base(self.estimates):
            # The full table is worked out only where a command asks for each key's weights.
            sparse = SparseWeights.of(engine, counts, classes, i, self.estimates)
            return TermWeights(engine.sql("({})", query), sparse, sparse.absent)
        table, absent = engine.summary("weights", query), {}
        if self.estimates[0].form == Form.BERNOULLI:
            query = engine.render("terms/keyed/absent", classes=classes, weights=table)
            absent = dict(zip(classes, engine.rows(query)[0], strict=True))
        return TermWeights(table, constants=absent)

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> Iterator[KeySum]:
        for i, term in terms.items():
            if (weights := rows.weights.terms[i]).table:
                keys = partial(term.keys, rows.writer)
                listed = KeySum(keys, weights.table, i, term.scaled, term.words_of)
                if weights.parameters and rows.size and not rows.weights.counts_zeros:
                    sums = partial(weights.parameters.sums, rows.writer, keys, term.scaled)
                    listed = replace(listed, shortcut=sums)
                yield listed


def weights_query(
    engine: Engine, counts: Counts, classes: Sequence[int], terms: Mapping[int, Term]
) -> Sql:
    """That of sql/terms/keyed/weights.sql, for terms whose estimates have the same forms."""
    forms = [estimate.form for estimate in next(iter(terms.values())).estimates]
    names = [f"{setting}{i}" for i in range(len(forms)) for setting in ("alpha", "m", "weight")]
    settings = [
        (i, *(setting for e in term.estimates for setting in (e.alpha, e.m, e.weight)))
        for i, term in terms.items()
    ]
    return engine.render(
        "terms/keyed/weights",
        counts=counts.values,
        terms=list(terms),
        classes=classes,
        sizes=counts.classes,
        forms=forms,
        settings=engine.literal_rows(["term", *names], settings),
    )


def mean_deviations(terms: Sequence[int], engine: Engine, weights: Weights) -> Iterator[Row]:
    """The rows of sql/terms/keyed/importance.sql for some terms."""
    sizes = weights.counts.classes
    live = sum(sizes[k] for k in weights.classes)
    for table in dict.fromkeys(weights.terms[i].table for i in terms):
        query = engine.render(
            "terms/keyed/importance",
            counts=weights.counts.values,
            weights=table,
            terms=terms,
            shares={k: sizes[k] / live for k in weights.classes},
            rows=sum(sizes),
        )
        yield from engine.rows(query)
