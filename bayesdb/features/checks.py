"""Checking that a column holds the numbers or dates that a model takes it for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Any

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Family, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import NO_ANSWER, Kind, is_missing_marker, read_column, says
from bayesdb.features.feature import Feature
from bayesdb.features.numbers import Spread
from bayesdb.features.parsing import RIVALS, fits_both, fits_only_rival
from bayesdb.features.values import listed_cells, listed_chunks, lists_columns
from bayesdb.files.rules import ParseRule

ROWS_TO_TELL = 100
"""So many rows must be unlike training's to be refused. Fewer may all be of one new sort."""

LARGEST_NUMBER = 1e100
"""Squared deviations of numbers up to this size cannot overflow."""


@dataclass(frozen=True)
class Checked:
    present: int
    """How many rows have a value."""
    spread: Spread | None = None
    word: str | None = None
    """One that stands in place of a value, in a column that had none in training."""


def check_values(
    engine: Engine, source: Source, features: Sequence[Feature], allow_words: bool = False
) -> dict[str, Checked]:
    """Refuses numbers and dates that are none. Returns figures for all but categories."""
    own = (f for f in features if f.kind != Kind.CATEGORY and not f.since)
    typed = {f.column: replace(f, transform=None) for f in own}
    with_words = {f.column for f in features if f.transform == "word"}
    rules = {f.column: replace(f.rule, type=f.kind) for f in typed.values()}
    checks = {
        f: _check(engine, source, f, f.column in with_words, allow_words) for f in typed.values()
    }
    checked, found = {}, dict(_figures(engine, source, checks))
    for feature, check in checks.items():
        count, *figures = found[feature]
        texts, numbers = figures[: len(check.conditions)], figures[len(check.conditions) :]
        bad, word = [*texts, None, None][:2]
        if too_large := [end for end in numbers[:2] if count and abs(end) > LARGEST_NUMBER]:
            bad = repr(too_large[0])
        if bad is not None:
            raise DataError(_bad_value(source, feature, bad))
        spread = Spread.of(count, *numbers) if count and numbers else None
        spread = spread and replace(spread, of_dates=feature.kind == Kind.DATE)
        checked[feature.column] = Checked(count, spread, word)
    check_conventions(engine, source, rules)
    return checked


def _figures(
    engine: Engine, source: Source, checks: Mapping[Feature, "_Check"]
) -> Iterator[tuple[Feature, Sequence[Any]]]:
    """Each feature's part of the row of sql/features/check_values.sql."""
    plain = [f for f, check in checks.items() if check.has_spread and not check.conditions]
    rows = engine.size_if_short(source) if plain else 0
    if not lists_columns(engine.dialect, rows, len(plain)):
        plain = []
    for chunk in listed_chunks(plain, rows):
        cells = listed_cells(engine, {j: checks[f].value for j, f in enumerate(chunk)}, source, {})
        query = engine.render("features/check_listed", cells=cells, largest=LARGEST_NUMBER)
        found = {j: figures for j, *figures in engine.rows(query)}
        yield from ((feature, found.get(j, [0])) for j, feature in enumerate(chunk))
    listed = set(plain)
    for chunk in chunks([feature for feature in checks if feature not in listed], 100):
        own = [checks[feature] for feature in chunk]
        query = engine.render(
            "features/check_values", source=source, checks=own, largest=LARGEST_NUMBER
        )
        row = iter(engine.rows(query)[0])
        for feature, check in zip(chunk, own, strict=True):
            yield feature, list(islice(row, 1 + len(check.conditions) + 4 * check.has_spread))


def check_conventions(engine: Engine, source: Source, rules: Mapping[str, ParseRule]) -> None:
    """Refuses text that the rule would misread, since other cells show another convention."""
    texts = []
    for name, rule in rules.items():
        column = source.require(name, "")
        own = rule.decimal or "." if rule.type == Kind.NUMBER else rule.date_order
        if column.family == Family.TEXT and rule.type in (Kind.NUMBER, Kind.DATE) and own:
            texts.append((name, read_column(engine, column, Kind.TEXT), own))

    def least(condition: Callable[[Engine, Sql, str], Sql], text: Sql, own: str) -> Sql:
        return engine.sql("min(CASE WHEN {} THEN {} END)", condition(engine, text, own), text)

    foreign: dict[str, dict[str, str]] = defaultdict(dict)  # by convention and column
    for chunk in chunks(texts, 100):
        others = [least(fits_only_rival, text, own) for _, text, own in chunk]
        [found] = engine.rows(engine.sql("SELECT {} FROM {}", others, source))
        for (name, _, own), other in compress(zip(chunk, found, strict=True), found):
            foreign[own][name] = other
    for name, text, own in (each for each in texts if each[2] in foreign):
        tests = [least(fits_both, text, own), least(fits_only_rival, text, RIVALS[own])]
        [(both, only_own)] = engine.rows(engine.sql("SELECT {} FROM {}", tests, source))
        # Beside 39,2 in one column, 4.675 in another may be thousands, unless 4.6 is there too.
        if both and (name in foreign[own] or not only_own):
            shown = name if name in foreign[own] else next(iter(foreign[own]))
            where = "" if shown == name else f" in {quoted(name)}"
            raise DataError(
                f"Column {quoted(shown)} of {quoted(source.title)} holds "
                f"{quoted(foreign[own][shown])}, which is not written as in training, so "
                f"{quoted(both)}{where} can be read in two ways. Write them alike, or read the "
                f"file with {'--decimal' if own in '.,' else '--date-order'}."
            )


@dataclass(frozen=True)
class _Check:
    """What sql/features/check_values.sql needs of a column."""

    value: Sql
    text: Sql | None
    has_spread: bool = False
    conditions: Sequence[Sql] = ()
    """That its text is unusable, if it can be; then that it is a word, if one may pass."""


def _check(
    engine: Engine, source: Source, feature: Feature, has_words: bool, allow_words: bool
) -> _Check:
    family, kind = feature.find(source).family, feature.kind
    value = feature.read(engine, source)
    is_typed = {Kind.NUMBER: family.numeric, Kind.DATE: family.temporal}.get(kind)
    has_spread = kind in (Kind.NUMBER, Kind.DATE)
    if kind.is_measured and (is_typed or has_words):
        return _Check(value, None, has_spread)
    text = feature.written(engine, source)
    if not kind.is_measured:
        return _Check(engine.sql("nullif({}, '')", text), text)
    endless = ("infinity", "-infinity") if kind == Kind.DATE else ()
    fault = engine.sql("{} IS NULL AND NOT {}", value, is_missing_marker(engine, text, *endless))
    conditions = [fault]
    if allow_words and family == Family.TEXT:
        no_answer = says(engine, text, NO_ANSWER)
        conditions = [engine.sql(f"{{}} AND {no}{{}}", fault, no_answer) for no in ("NOT ", "")]
    return _Check(value, text, has_spread, conditions)


def _bad_value(source: Source, feature: Feature, value: str) -> str:
    limit = f" between -{LARGEST_NUMBER:g} and {LARGEST_NUMBER:g}" if _is_float(value) else ""
    return (
        f"Column {quoted(feature.column)} of {quoted(source.title)} holds {quoted(value)}, which "
        f"is not a {feature.kind}{limit if feature.kind == Kind.NUMBER else ''}. Correct it, "
        f"load it as missing with --missing, or train with --categorical or --ignore."
    )


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
