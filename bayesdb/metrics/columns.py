"""Any two columns as labels and predictions. The predictions may be probabilities."""

from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Name, Source, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.classes import check_class_count, class_name, label_text, match_classes
from bayesdb.features.columns import Kind, is_missing_marker, read_column
from bayesdb.features.feature import Matching
from bayesdb.features.values import count_values, merge_spellings
from bayesdb.metrics.predictions import Predictions

_POSITIVE_NAMES = ("1", "true", "yes", "y", "t", "positive")
_ADDED = ("bayesdb_label", "bayesdb_call", "bayesdb_p_negative", "bayesdb_p_positive")


def predictions_in(
    engine: Engine, source: Source, actual: Column, predicted: Column, positive: str | None = None
) -> Predictions:
    """`positive` is the class whose probability `predicted` holds, if it holds one."""
    if positive is not None or _has_fractions(engine, source, actual, predicted):
        return _of_probabilities(engine, source, actual, predicted, positive)
    classes, matching = _classes(engine, source, actual, predicted)
    found = Predictions(source, actual, predicted, classes, matching)
    if predicted.name.casefold() != "predicted":
        return found
    # Results that went through a file or a query have a column for each class.
    named = {name: column for name in classes if (column := source.find(f"p_{name}"))}
    chances = {name: column for name, column in named.items() if column.family.numeric}
    return replace(
        found,
        probabilities=chances if len(chances) == len(classes) else {},
        best_guess=source.find("best_guess"),
    )


def _classes(engine: Engine, source: Source, *columns: Column) -> tuple[list[str], Matching]:
    """Spellings are merged as they would be in a label that held all the columns' values."""
    values = [read_column(engine, column, Kind.CATEGORY) for column in columns]
    counted = count_values(engine, source, dict(enumerate(values)))
    distinct = engine.value(engine.sql("SELECT count(DISTINCT value) FROM {}", counted))
    check_class_count(distinct, source.title)
    both = engine.sql("(SELECT 0 AS term, value, row_count FROM {})", counted)
    query = "SELECT DISTINCT shown, keep_case, keep_zeros FROM {} WHERE shown <> ''"
    found = engine.rows(engine.sql(query, merge_spellings(engine, both, case_sensitive=False)))
    names = {name for name, *_ in found}
    for column in columns:
        names = {class_name(name, column.family) for name in names}
    classes = sorted(names, key=float if all(c.family.numeric for c in columns) else str)
    return classes, Matching(*found[0][1:]) if found else Matching()


def _has_fractions(engine: Engine, source: Source, actual: Column, predicted: Column) -> bool:
    """Whether the predictions are all numbers, and some have a fraction while no label has."""
    if predicted.family not in (Family.FLOAT, Family.TEXT):
        return False
    text, number = (read_column(engine, predicted, kind) for kind in (Kind.TEXT, Kind.NUMBER))
    is_word = engine.sql("{} IS NULL AND NOT {}", number, is_missing_marker(engine, text))

    def some_row(condition: Sql) -> bool:
        return bool(engine.rows(engine.sql("SELECT 1 FROM {} WHERE {} LIMIT 1", source, condition)))

    def is_fraction(value: Sql) -> Sql:
        return engine.sql("{0} <> floor({0})", value)

    return (
        not (predicted.family == Family.TEXT and some_row(is_word))
        and some_row(is_fraction(number))
        and not some_row(is_fraction(read_column(engine, actual, Kind.NUMBER)))
    )


def _of_probabilities(
    engine: Engine, source: Source, actual: Column, column: Column, positive: str | None
) -> Predictions:
    """One class against the rest, predicted where it is the likelier."""
    chance = read_column(engine, column, Kind.NUMBER)
    query = "SELECT min({0}), max({0}), count(*) - count({0}) FROM {1}"
    [(low, high, lacking)] = engine.rows(engine.sql(query, chance, source))
    if low is None or low < 0 or high > 1:
        held = "no numbers" if low is None else f"numbers from {low:g} to {high:g}"
        raise DataError(
            f"Column {quoted(column.name)} of {quoted(source.title)} holds {held}. "
            "Give --predicted a column of classes, or of probabilities from 0 to 1."
        )
    classes, matching = _classes(engine, source, actual)
    label = label_text(engine, actual)
    query = "SELECT DISTINCT {0} FROM {1} WHERE {0} IS NOT NULL"
    spellings = [text for (text,) in engine.rows(engine.sql(query, label, source))]
    asked = [] if positive is None else [positive]
    matched = match_classes(engine, [*spellings, *asked], classes, matching)
    name = _positive_class(classes, column) if positive is None else matched[positive]
    if classes and name not in classes:
        cause = (
            f"{quoted(column.name)} holds probabilities, but not plainly of which class"
            if positive is None
            else f"No row of {quoted(source.title)} has the label {quoted(positive)}"
        )
        raise DataError(f"{cause}. Give --positive one of {listed(classes)}.")
    name = name or "positive"
    others = [other for other in classes if other != name]
    rest = others[0] if len(others) == 1 else f"not {name}"
    relation = engine.subquery(
        "metrics/one_against_rest",
        source=source,
        kept=[c for c in source.columns if c.name not in _ADDED],
        label=label,
        chance=chance,
        members=[text for text in spellings if matched[text] == name] or [None],
        others=[text for text in spellings if matched[text] not in (name, "")] or [None],
        positive=name,
        negative=rest,
        added=[*map(Name, _ADDED)],
    )
    rows = Source(
        relation, engine.columns(engine.sql("SELECT * FROM {} AS s", relation)), source.title
    )
    truth, call, *chances = rows.columns[-len(_ADDED) :]
    notes = [f"{column.name} is read as the probability of {name}, which is predicted above 0.5."]
    if lacking:
        notes.append(f"Left out, since {column.name} is missing: {lacking:,} of the rows.")
    probabilities = dict(zip((rest, name), chances, strict=True))
    return Predictions(rows, truth, call, [rest, name], matching, probabilities, notes=tuple(notes))


def _positive_class(classes: list[str], column: Column) -> str | None:
    """The class in a name such as p_spam, or else the one that says yes."""
    folded = {name.casefold(): name for name in classes}
    start, _, end = column.name.casefold().partition("_")
    if start in ("p", "prob", "proba", "probability") and end in folded:
        return folded[end]
    usual = [folded[name] for name in _POSITIVE_NAMES if name in folded]
    return usual[0] if len(usual) == 1 and len(classes) <= 2 else None
