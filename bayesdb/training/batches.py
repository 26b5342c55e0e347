"""Refusing a batch that would spoil the model which it is added to or taken from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.checks import ROWS_TO_TELL, Checked
from bayesdb.features.classes import label_text
from bayesdb.features.feature import Matching
from bayesdb.features.units import wrong_unit
from bayesdb.features.values import merge_spellings
from bayesdb.model.definition import Label, Model
from bayesdb.terms.counts import Counts
from bayesdb.terms.tally import Tally
from bayesdb.training.label import FoundLabel
from bayesdb.training.rows import LabelledRows

_YES_AND_NO = {"yes", "no", "y", "n", "true", "false", "t", "f", "1", "0"}
_PRIME = 2_147_483_647  # sums of remainders of this size cannot overflow


def note_batch(model: Model, rows: LabelledRows, sign: int, again: bool) -> Model:
    """The model with a record of the batch. A job that is retried must not count it twice."""
    fingerprint, batches = _fingerprint(model, rows), dict(model.training.batches)
    if batches.get(fingerprint, 0) * sign > 0 and not again:
        raise _repeated(rows.source, "learnt" if sign > 0 else "forgotten")
    batches[fingerprint] = batches.get(fingerprint, 0) + sign
    batches = {key: times for key, times in batches.items() if times}
    return replace(model, training=replace(model.training, batches=batches))


def check_not_training_rows(engine: Engine, counts: Counts, batch: Counts, source: Source) -> None:
    """Training leaves no fingerprint, but its rows are known by having all of a model's counts."""

    def sums(counted: Counts) -> list[float]:
        moments = (m for i in sorted(counted.numbers) for m in counted.numbers[i])
        figures = [*counted.classes, *(x for m in moments for x in (m.mean, m.squares))]
        return [float(f"{figure:.9g}") for figure in figures]

    if sums(counts) == sums(batch):
        places = [(k, k) for k in range(len(counts.classes))]
        difference = engine.subquery(
            "training/combined_counts",
            stored=counts.values,
            batch=batch.values,
            sign=-1,
            uncounted=[-1],
            places=engine.literal_rows(["class", "new_class"], places),
        )
        if not engine.value(
            engine.sql("SELECT count(*) FROM {} AS difference WHERE count < 0", difference)
        ):
            raise _repeated(source, "learnt")


def check_classes(engine: Engine, label: Label, found: FoundLabel, source: Source) -> None:
    """Refuses new classes that look like the model's own under other names."""
    known, new = label.classes, found.label.classes[len(label.classes) :]
    none_known = min(found.spellings.values()) >= len(known)
    both_yes_or_no = all(name.lower() in _YES_AND_NO for name in known) and any(
        name.lower() in _YES_AND_NO for name in new
    )
    other_sort = {*map(_is_numeral, known)}.isdisjoint(map(_is_numeral, new))
    if both_yes_or_no or (none_known and (other_sort or len(new) >= len(known))):
        raise DataError(
            f"{quoted(source.title)} has the labels {listed(new)}, but the model's classes are "
            f"{listed(known)}. Nothing was changed. Spell them as the model does, or train afresh."
        )
    if others := [text for text in found.spellings if text not in known]:
        texts = [(0, text, 1) for text in (*known, *others)]
        both = engine.literal_rows(["term", "value", "row_count"], texts)
        _check_matching(engine, both, {0: (label.column, label.matching)}, source)


def check_spellings(engine: Engine, model: Model, tally: Tally, source: Source) -> None:
    if tally.values:
        columns = {i: (feature.name, feature.matching) for i, feature in model.categories.items()}
        _check_matching(engine, tally.values, columns, source)


def with_spreads(
    model: Model, checked: Mapping[str, Checked], source: Source, check: bool
) -> Model:
    """The model with a batch's numbers in the spreads of its features, unless in another unit."""
    features = []
    for feature in model.features:
        if (old := feature.spread) and (new := checked[feature.column].spread):
            if check and new.moments.count >= ROWS_TO_TELL and (fault := wrong_unit(old, new)):
                raise DataError(
                    f"Column {quoted(feature.column)} of {quoted(source.title)} {fault}. Nothing "
                    "was changed. Check where the table came from, or add --allow-drift."
                )
            feature = replace(feature, spread=old + new)
        features.append(feature)
    return replace(model, features=tuple(features))


def _check_matching(
    engine: Engine, values: Name | Sql, columns: Mapping[int, tuple[str, Matching]], source: Source
) -> None:
    """Refuses spellings that the model would merge, though training on all rows would not."""
    query = "SELECT DISTINCT term, keep_case, keep_zeros FROM {} ORDER BY term"
    merged = merge_spellings(engine, values, case_sensitive=False)
    for i, keep_case, keep_zeros in engine.rows(engine.sql(query, merged)):
        name, matching = columns[i]
        if keep_case > matching.keep_case or keep_zeros > matching.keep_zeros:
            how = "letter case" if keep_case > matching.keep_case else "trailing zeros"
            raise DataError(
                f"Column {quoted(name)} of {quoted(source.title)} has codes that differ from the "
                f"model's only in {how}, and may mean something else. Nothing was changed. Spell "
                "them as the model does, or train afresh to keep them apart."
            )


def _fingerprint(model: Model, rows: LabelledRows) -> str:
    """The same for the same rows in any order. Identifiers count: they tell like rows apart."""
    engine = rows.engine
    columns = filter(None, map(rows.source.find, model.training.columns))
    texts: Sequence[Sql] = [label_text(engine, column) for column in columns]
    hashes = [engine.macro("row_hash", list(chunk)) for chunk in chunks(texts, 500)]
    sums = [engine.sql("sum({} % {})", each, _PRIME) for each in hashes]
    [totals] = engine.rows(engine.sql("SELECT {} FROM {}", sums, rows.relation()))
    return f"{rows.size}:{int(sum(totals)):x}"


def _repeated(source: Source, done: str) -> DataError:
    return DataError(
        f"The model has {done} the rows of {quoted(source.title)} already. Nothing was changed. "
        "If they should count once more, add --again."
    )


def _is_numeral(name: str) -> bool:
    return name.lstrip("-").replace(".", "", 1).isdecimal()
