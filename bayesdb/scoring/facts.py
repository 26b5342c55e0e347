"""Facts: what the training rows show of a value, a range or a word, in words for a reason."""

import math
from collections.abc import Iterator, Mapping, Sequence

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Family, Name, Row
from bayesdb.features.numbers import Moments
from bayesdb.model.definition import Model
from bayesdb.model.rarity import FEWEST_ROWS, is_tiny
from bayesdb.scoring.contributions import reason_text
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.counts import MOST_KEYS, Counts

_LEAST_ERRORS = 1.5
"""A rate must lie so many standard errors above that of all rows. Less is no argument."""

_LEAST_EVIDENCE = 0.2  # in log odds; "15% against 13%" convinces nobody, however many rows show it
_FEWEST_FOUND = 3  # rows of the class; one or two are many standard errors if it is rare
_LEAST_GAP = 0.1  # in standard deviations; a class's mean that is nearer tells nothing


def stating_terms(model: Model) -> dict[int, Term]:
    """The terms whose keys may be stated: those in use, and the plain ones of their features."""
    features = {feature for term in model.used.values() for feature in term.features}
    return {
        i: term
        for i, term in enumerate(model.terms)
        if term.gives_reasons
        and (term.estimates or ((term.category or term.bins) and term.features[0] in features))
    }


def find_facts(engine: Engine, model: Model, counts: Counts) -> Name:
    """The table of sql/scoring/facts.sql. It holds no value that is too rare to show."""
    engine.activity = "Finding the rates behind reasons"
    terms, shares = stating_terms(model), counts.shares
    least = 0.0 if is_tiny(model) else _LEAST_ERRORS
    unit = sum(counts.classes) / model.training.rows  # the mean weight of a row
    counted = [
        (i, i * MOST_KEYS + rate.key, rate.of_class, rate.count, rate.total, rate.label)
        for kind, own in by_kind(terms)
        for i, rate in kind.rates(own, engine, counts, least * math.sqrt(unit))
    ]
    keyed = {i: term for i, term in terms.items() if term.has_text_keys}
    text, joins = reason_text(engine, keyed) if keyed else (None, None)
    rarest = min(share for share in shares if share)
    decimals = max(1, math.ceil(-math.log10(rarest * 100)) + 1) if rarest < 0.005 else 1
    classes = [
        (k, share, _class_text(model, k), f"{100 * share:.{decimals}f}")
        for k, share in enumerate(shares)
        if 0 < share < 1
    ]
    means = [(-1, -1, -1, ""), *_means(model, terms, counts)]  # so the table is never empty
    query = engine.render(
        "scoring/facts",
        counts=counts.values,
        keyed=list(keyed),
        amount=Name("count" if model.training.weight else "row_count"),
        text=text,
        joins=joins,
        counted=engine.literal_rows(
            ["term", "number", "class", "found", "total", "label"],
            counted or [(-1, -1, -1, 0.0, 0.0, "")],
        ),
        means=engine.literal_rows(["fact", "term", "class", "rates"], means),
        first_fact=mean_fact(model, len(model.terms)),
        classes=engine.literal_rows(
            ["class", "share", "name", "overall"], classes or [(-1, 0.5, "", "")]
        ),
        fewest=1 if is_tiny(model) else FEWEST_ROWS,
        fewest_found=0 if is_tiny(model) else _FEWEST_FOUND,
        least=least,
        least_evidence=0.0 if is_tiny(model) else _LEAST_EVIDENCE,
        unit=unit,
        decimals=decimals,
    )
    return engine.summary("facts", query)


def leanings(moments: Sequence[Moments]) -> tuple[float, dict[int, int]]:
    """A number's mean, and 1 or -1 for each class whose own mean lies above or below it."""
    column = sum(moments, Moments())
    gaps = {k: column.deviations(own.mean) for k, own in enumerate(moments) if own.count}
    return column.mean, {k: 1 if g > 0 else -1 for k, g in gaps.items() if abs(g) >= _LEAST_GAP}


def mean_fact(model: Model, term: int) -> int:
    """The number of the fact about a term's mean in the first class. The other classes' follow."""
    return 1 + term * len(model.label.classes)


def _means(model: Model, terms: Mapping[int, Term], counts: Counts) -> Iterator[Row]:
    """A number that is not counted in ranges has no rates, so its facts are its means."""
    for i in sorted(terms.keys() & counts.numbers.keys()):
        [feature], (mean, sides) = terms[i].features, leanings(counts.numbers[i])
        for k in sides:
            own, overall = feature.show_apart(counts.numbers[i][k].mean, mean)
            text = f"the mean is {own} for {_class_text(model, k)}, against {overall} overall"
            yield mean_fact(model, i) + k, i, k, text


def _class_text(model: Model, k: int) -> str:
    """So that nobody reads "40% are 1" as a value of the column."""
    name = model.label.classes[k]
    is_word = model.label.family == Family.TEXT and any(map(str.isalpha, name))
    return name if is_word else f"class {name}"
