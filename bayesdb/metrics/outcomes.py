"""Joining labels that came after the scores. Every scored row stays, and none is repeated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Name, Source, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.classes import label_text
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.parsing import SPACES
from bayesdb.features.values import without_zero_fraction

_OUTCOME = "bayesdb_outcome"


@dataclass(frozen=True)
class Outcomes:
    """How the outcomes and the scored rows met."""

    table: str
    keys: list[str]
    matched_rows: int
    rows_without_outcome: int
    unused_outcomes: int
    """Those whose key no scored row has."""
    shared_outcomes: int
    """Those whose key several scored rows have."""

    def notes(self) -> Iterator[str]:
        rows = self.matched_rows + self.rows_without_outcome
        unused = f" Outcomes of rows that were not scored: {self.unused_outcomes:,}."
        yield (
            f"Joined on {', '.join(self.keys)}: {self.matched_rows:,} of {rows:,} rows have an "
            f"outcome in {self.table}.{unused if self.unused_outcomes else ''}"
        )
        if self.shared_outcomes:
            yield (
                f"Outcomes that each stand for several scored rows: {self.shared_outcomes:,}. "
                "If those rows are of different dates, add the date to --on."
            )


def key_pairs(on: str | Sequence[str], scored: Source) -> list[tuple[Column, str]]:
    """Each key's column in the scored rows and its name in the outcomes: KEY, or ours=theirs."""
    pairs = [[key] if scored.find(key) else key.split("=", 1) for key in scored.split(on)]
    return [(scored.require(pair[0], "--on"), pair[-1]) for pair in pairs]


def join_outcomes(
    engine: Engine,
    scored: Source,
    outcomes: Source,
    keys: Sequence[tuple[Column, str]],
    label: Column,
) -> tuple[Source, Column, Outcomes]:
    """The scored rows with one more column, which holds the outcome or NULL."""
    engine.activity = f"Joining {outcomes.title}"
    pairs = [(ours, outcomes.require(theirs, "--on")) for ours, theirs in keys]
    ours = [_key(engine, own, other) for own, other in pairs]
    theirs = [_key(engine, other, own) for own, other in pairs]
    names = [Name(f"key{k}") for k in range(len(keys))]
    text = engine.macro("trim", label_text(engine, label), SPACES)
    values = {"names": names, "ours": ours, "theirs": theirs, "scored": scored}
    labels = engine.scratch(
        "outcomes", engine.render("metrics/outcomes", outcomes=outcomes, label=text, **values)
    )
    query = (
        "SELECT label, rival, {0} FROM {1} WHERE label <> rival AND scored_rows > 0 "
        "ORDER BY {0} LIMIT 1"
    )
    for first, second, *key in engine.rows(engine.sql(query, names, labels)):
        raise DataError(
            f"{quoted(outcomes.title)} gives the key {listed(key)} both the label {quoted(first)} "
            f"and {quoted(second)}. Add the column that tells them apart to --on, or keep one "
            "row for each key."
        )
    [counts] = engine.rows(engine.render("metrics/outcome_counts", labels=labels, scored=scored))
    found = Outcomes(outcomes.title, [c.name for c, _ in keys], *(int(n or 0) for n in counts))
    if not found.matched_rows:
        raise _no_match(engine, scored, outcomes, labels, names)
    # A float's own spelling, 1.0, is not that of its class.
    family = Family.FLOAT if label.family == Family.FLOAT else Family.TEXT
    outcome = Column(_OUTCOME, engine.dialect.type_of(family), family)
    kept = [column for column in scored.columns if column.name != _OUTCOME]
    relation = engine.subquery(
        "metrics/with_outcomes", labels=labels, kept=kept, outcome=outcome, **values
    )
    return Source(relation, [*kept, outcome], scored.title), outcome, found


def label_of(outcomes: Source, keys: Sequence[tuple[Column, str]], usual: str | None) -> Column:
    """The column that is named as the model's label, or else the only one that is no key."""
    taken = [outcomes.require(name, "--on") for _, name in keys]
    others = [column for column in outcomes.columns if column not in taken and column.name != ROW]
    if usual and (column := outcomes.find(usual)):
        return column
    if len(others) != 1:
        fix = f"Give --actual one of {listed(c.name for c in others)}" if others else "Add one"
        raise DataError(
            f"{quoted(outcomes.title)} has no column {quoted(usual or 'label')} of labels. {fix}."
        )
    return others[0]


def _key(engine: Engine, own: Column, other: Column) -> Sql:
    """A key in a form that the other table's can equal: 7 and "7", a day and its midnight."""
    if own.family.temporal or other.family.temporal:
        return read_column(engine, own, Kind.DATE)
    if own.family.numeric and other.family.numeric:  # as doubles, long decimals would merge
        return engine.sql("source.{}", own)
    text = label_text(engine, own)
    if own.family == Family.FLOAT:
        return without_zero_fraction(engine, text)
    return engine.sql("nullif({}, '')", engine.macro("trim", text, SPACES))


def _no_match(
    engine: Engine, scored: Source, outcomes: Source, labels: Name, names: list[Name]
) -> DataError:
    def example(condition: str) -> str:
        query = engine.sql(
            "SELECT {0} FROM {1} WHERE {2} ORDER BY {0} LIMIT 1", names, labels, Sql(condition)
        )
        return next((f"keys such as {listed(row)}" for row in engine.rows(query)), "")

    ours, theirs = example("scored_rows > 0"), example("label IS NOT NULL")
    return DataError(
        f"No row of {quoted(scored.title)} has an outcome in {quoted(outcomes.title)}: the first "
        f"has {ours or 'no rows'}, and the second {theirs or 'no labels'}. Check --on."
    )
