"""From counts to what scoring adds up: a constant per class, look-up tables and bell curves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import DataError
from bayesdb.model.counts import Counts
from bayesdb.model.definition import Model
from bayesdb.model.terms import (
    CategoryTerm,
    CellTerm,
    Estimate,
    Form,
    GaussianTerm,
    JointTerm,
    WordTerm,
)
from bayesdb.scoring.curves import Curve, fit_curves

if TYPE_CHECKING:
    from bayesdb.model.lifts import Array


@dataclass(frozen=True)
class Weights:
    model: Model
    constants: Mapping[int, float]
    """For each class that can be predicted: it has rows, and a prior above 0."""
    counts_zeros: bool
    """Whether tables have a z<class> beside each w<class>; see sql/scoring/weights.sql."""
    categories: Name | None
    words: Mapping[int, Name]
    curves: Mapping[int, Mapping[int, Curve]]
    cells: Name | None = None
    joint_sums: "Mapping[int, Array]" = field(default_factory=dict)

    @property
    def classes(self) -> list[int]:
        return list(self.constants)

    @property
    def channels(self) -> list[str]:
        """The columns of a look-up table that are summed over a row's keys."""
        return [f"{kind}{k}" for kind in ("wz" if self.counts_zeros else "w") for k in self.classes]


def derive_weights(engine: Engine, model: Model, counts: Counts) -> Weights:
    engine.activity = "Weighing the counts"
    shares = _prior_shares(engine, model, counts)
    # Ties go to the larger prior, then to the first label, so that is the order of classes here.
    order = sorted(
        range(len(shares)), key=lambda k: (-round(shares[k], 12), model.label.classes[k])
    )
    constants = {k: math.log(shares[k]) for k in order if shares[k] and counts.classes[k]}
    if not constants:
        raise DataError("The prior rules out every class that has rows. Give another --prior.")
    classes = list(constants)
    if model.offsets:
        constants = {k: constants[k] + model.offsets[k] for k in classes}

    categories, texts = model.weighed(CategoryTerm), model.weighed(WordTerm)
    words = {i: _table(engine, counts, classes, {i: term}) for i, term in texts.items()}
    for i, term in texts.items():
        if term.estimates[0].form == Form.BERNOULLI:
            query = engine.render("scoring/absent_words", classes=classes, weights=words[i])
            for k, absent in zip(classes, engine.rows(query)[0], strict=True):
                constants[k] += absent
    keyed: list[CategoryTerm | WordTerm] = [*categories.values(), *texts.values()]
    curves = {i: fit_curves(counts.numbers[i], classes) for i in model.terms_of(GaussianTerm)}
    # Categories that weigh nothing are matched all the same, for conjunctions and for the survey.
    categories = {
        i: categories.get(i) or replace(term, estimates=(Estimate(Form.LIFT, 1.0, weight=0.0),))
        for i, term in model.terms_of(CategoryTerm).items()
    }
    weights = Weights(
        model,
        constants,
        any(term.estimates[0].form == Form.LIMIT for term in keyed),
        _table(engine, counts, classes, categories) if categories else None,
        words,
        {i: curve for i, curve in curves.items() if curve},
    )
    cells, joints = model.weighed(CellTerm), model.weighed(JointTerm)
    if not cells and not joints:
        return weights

    from bayesdb.model.arrays import count_arrays
    from bayesdb.scoring.cell_weights import cell_table

    arrays = count_arrays(engine, counts.values, {**cells, **joints}, len(shares))
    return replace(
        weights,
        cells=cell_table(engine, cells, arrays, classes) if cells else None,
        joint_sums={i: arrays[i] for i in joints},
    )


def _prior_shares(engine: Engine, model: Model, counts: Counts) -> list[float]:
    sizes: Sequence[float] = counts.classes
    if not isinstance(model.prior, str):
        sizes = model.prior
    elif model.prior == "uniform":
        sizes = [1.0] * len(sizes)
    elif model.prior == "words":
        query = "SELECT class, sum(count) FROM {} AS counts WHERE term IN ({}) GROUP BY class"
        words = engine.pairs(engine.sql(query, counts.values, list(model.terms_of(WordTerm))))
        sizes = [words.get(k, 0.0) for k in range(len(sizes))]
    total = sum(sizes) or 1.0
    return [size / total for size in sizes]


def _table(
    engine: Engine,
    counts: Counts,
    classes: Sequence[int],
    terms: Mapping[int, CategoryTerm | WordTerm],
) -> Name:
    """The look-up table of terms whose estimates have the same forms."""
    forms = [estimate.form for estimate in next(iter(terms.values())).estimates]
    names = [f"{setting}{i}" for i in range(len(forms)) for setting in ("alpha", "m", "weight")]
    settings = [
        (i, *(setting for e in term.estimates for setting in (e.alpha, e.m, e.weight)))
        for i, term in terms.items()
    ]
    query: Sql = engine.render(
        "scoring/weights",
        counts=counts.values,
        terms=list(terms),
        classes=classes,
        sizes=counts.classes,
        forms=forms,
        settings=engine.literal_rows(["term", *names], settings),
    )
    return engine.summary("weights", query)
