"""Adding rows to a stored model's counts, and taking them away again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.checks import Checked, check_values
from bayesdb.features.feature import Feature
from bayesdb.features.numbers import VARIANCE_FLOOR, Moments
from bayesdb.model.definition import Model
from bayesdb.terms.counts import Counts
from bayesdb.terms.tally import Tally
from bayesdb.training.batches import (
    check_classes,
    check_not_training_rows,
    check_spellings,
    note_batch,
    with_spreads,
)
from bayesdb.training.date_ranges import with_dates
from bayesdb.training.label import in_order, match_label
from bayesdb.training.rows import LabelledRows

T = TypeVar("T")
_ROUNDING = 1e-12  # a sum of weights that is so small beside its parts is 0
_TOLERATED = 1e-5  # of a variance; the bound on the error is some hundred times the usual one


def update(
    engine: Engine,
    model: Model,
    counts: Counts,
    source: Source,
    sign: int,
    again: bool = False,
    allow_drift: bool = False,
) -> tuple[Model, Counts, int]:
    """The model with the source's rows added (1) or taken away (-1), and how many they were."""
    found = match_label(engine, source, model.label)
    if sign > 0:
        check_classes(engine, model.label, found, source)
    rows = LabelledRows.of(engine, source, found, model.training.weight, fewest_classes=1)
    checked = check_values(engine, rows.relation(), model.features)
    model, tally = note_batch(model, rows, sign, again), _count(rows, model, counts)
    if sign > 0:
        check_spellings(engine, model, tally, source)
        if not again:
            check_not_training_rows(engine, counts, tally.counts(), source)
        # A new class may well lie far from the others.
        has_new_class = found.label.classes != model.label.classes
        model = with_spreads(model, checked, source, check=not (has_new_class or allow_drift))
    else:
        features = (_less_spread(feature, checked) for feature in model.features)
        model = replace(model, features=tuple(features))
    model = model.with_features(with_dates(feature, rows, sign) for feature in model.features)
    return *_add_counts(rows, model, counts, tally.counts(), sign), rows.size


def extend(engine: Engine, model: Model, counts: Counts, source: Source) -> tuple[Model, Counts]:
    """Adds rows for a caller that answers for their being new, and spelt as the model's."""
    found = match_label(engine, source, model.label)
    rows = LabelledRows.of(engine, source, found, model.training.weight, fewest_classes=1)
    checked = check_values(engine, rows.relation(), model.features)
    model = with_spreads(model, checked, source, check=False)
    model = model.with_features(with_dates(feature, rows, 1) for feature in model.features)
    return _add_counts(rows, model, counts, _count(rows, model, counts).counts(), 1)


def _count(rows: LabelledRows, model: Model, counts: Counts) -> Tally:
    tally = Tally(rows.counted(model.features), known=counts)
    tally.add(model.terms)
    return tally


def _add_counts(
    rows: LabelledRows, model: Model, counts: Counts, batch: Counts, sign: int
) -> tuple[Model, Counts]:
    """The model and its counts, with those of some rows added or taken away."""
    engine, source, found, classes = rows.engine, rows.source, rows.found, rows.found.label.classes
    sizes = [
        _sum(old, sign * new)
        for old, new in zip(_padded(counts.classes, classes, 0.0), batch.classes, strict=True)
    ]
    if short := [name for name, size in zip(classes, sizes, strict=True) if size < 0]:
        raise _never_learnt(source, f"rows of the class {listed(short)}")
    kept = in_order(
        [name for name, size in zip(classes, sizes, strict=True) if size], found.label.family
    )
    places = [classes.index(name) for name in kept]
    if len(kept) < 2:
        raise DataError("That would leave the model fewer than two classes. Drop it instead.")

    query = engine.render(
        "training/combined_counts",
        stored=counts.values,
        batch=batch.values,
        sign=sign,
        uncounted=[-1, *(i for i, term in enumerate(model.terms) if not term.is_counted)],
        places=engine.literal_rows(
            ["class", "new_class"],
            [(k, places.index(k) if k in places else -1) for k in range(len(classes))],
        ),
    )
    values = engine.summary("counts", query)
    _check_counts(engine, model, source, values)
    numbers, rounding = {}, dict(model.training.rounding)
    for i, added in batch.numbers.items():
        name, before = model.terms[i].name, _padded(counts.numbers[i], classes, Moments())
        pairs = list(zip(before, added, strict=True))
        moments = [old + new if sign > 0 else _without(old, new) for old, new in pairs]
        if any(m.count < 0 or m.squares < 0 for m in moments):
            raise _never_learnt(source, f"numbers in {quoted(name)}")
        if sign < 0:
            rounding[name] = max(rounding.get(name, 0), *(_rounding(*pair) for pair in pairs))
            _check_precision(source, name, rounding[name], moments)
        numbers[i] = [moments[k] for k in places]

    offsets = _padded(model.offsets, classes, 0.0)
    updated = replace(
        model,
        label=replace(found.label, classes=kept),
        prior=_prior(model, kept),
        offsets=tuple(offsets[k] for k in places if model.offsets),
        training=replace(
            model.training, rows=model.training.rows + sign * rows.size, rounding=rounding
        ),
    )
    return updated.with_rows(sum(sizes)), Counts([sizes[k] for k in places], values, numbers)


def _padded(known: Sequence[T], classes: Sequence[str], nothing: T) -> list[T]:
    return [*known, *[nothing] * (len(classes) - len(known))]


def _sum(old: float, change: float) -> float:
    return old + change if abs(old + change) > _ROUNDING * (abs(old) + abs(change)) else 0.0


def _without(whole: Moments, part: Moments) -> Moments:
    """The inverse of adding. Its count or squares are negative if the part was never added."""
    if not part.count:
        return whole
    count = _sum(whole.count, -part.count)
    if count <= 0:
        return Moments(count)
    mean = whole.mean + (whole.mean - part.mean) * part.count / count
    between = (part.mean - mean) ** 2 * count * part.count / whole.count
    squares = whole.squares - part.squares - between
    return Moments(count, mean, squares if abs(squares) > _rounding(whole, part) else 0.0)


def _rounding(whole: Moments, part: Moments) -> float:
    """A bound on the error in the squares of `_without`. Means far from 0 add to it."""
    if not 0 < part.count < whole.count * (1 - _ROUNDING):
        return 0.0
    gap = (part.mean - whole.mean) * whole.count / (whole.count - part.count)
    return 1e-13 * (whole.squares + abs(whole.mean * gap) * part.count)


def _less_spread(feature: Feature, checked: Mapping[str, Checked]) -> Feature:
    """The feature without a batch's numbers. Only `with_dates` can narrow a range."""
    if not (feature.spread and (batch := checked[feature.column].spread)):
        return feature
    whole = feature.spread.moments
    left = _without(whole, batch.moments)
    if left.count > 0 and _rounding(whole, batch.moments) <= _TOLERATED * left.squares:
        return replace(feature, spread=replace(feature.spread, moments=left))
    # Better no check of later numbers than one against rounding error. Scoring needs dates' range.
    return feature if feature.spread.of_dates else replace(feature, spread=None)


def _check_precision(source: Source, name: str, error: float, left: Sequence[Moments]) -> None:
    """An error must be small beside each class's squares, or beside the floor of a variance."""
    floor = VARIANCE_FLOOR * sum(left, Moments()).variance
    if any(error > max(_TOLERATED * m.squares, floor * m.count) for m in left if m.count):
        raise DataError(
            f"{quoted(source.title)} has numbers in {quoted(name)} so far from the others that "
            "rounding would spoil what is left without them. Nothing was changed. Train afresh."
        )


def _check_counts(engine: Engine, model: Model, source: Source, values: Name) -> None:
    signed = [-1, *(i for i, term in enumerate(model.terms) if term.has_signed_counts)]
    query = "SELECT min(term) FROM {} WHERE (count < 0 OR class < 0) AND term NOT IN ({})"
    if (i := engine.value(engine.sql(query, values, signed))) is not None:
        raise _never_learnt(source, f"values in {quoted(model.terms[i].name)}")


def _never_learnt(source: Source, what: str) -> DataError:
    return DataError(
        f"{quoted(source.title)} has {what} that the model has not learnt, so a count would go "
        "below 0. Nothing was changed. Give only rows that it was trained or updated with."
    )


def _prior(model: Model, classes: Sequence[str]) -> str | tuple[float, ...]:
    if isinstance(model.prior, str):
        return model.prior
    shares = dict(zip(model.label.classes, model.prior, strict=True))
    if new := [name for name in classes if name not in shares]:
        raise DataError(
            f"The model's --prior has no share for the class {listed(new)}. Train afresh."
        )
    return tuple(shares[name] for name in classes)
