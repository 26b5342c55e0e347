"""What the database finds when the keys of rows meet those of a related table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source, Sql
from bayesdb.errors import quoted
from bayesdb.features.columns import Kind, read_column
from bayesdb.model.related import Key
from bayesdb.related.keys import key_names, keyed, our_keys, their_keys

HARDLY = 0.05
"""Keys that match a smaller share both ways match by chance."""

_FIRST_ROWS = 20_000  # a table of events nearly always repeats a key among so many


@dataclass(frozen=True)
class Overlap:
    ours: float
    """The share of the rows with a key whose key the related table has."""
    theirs: float
    """The share of its keys that some row has."""

    @property
    def is_real(self) -> bool:
        """A table of rare events has few of our keys, but we have most of its."""
        return max(self.ours, self.theirs) >= HARDLY


def overlap(engine: Engine, rows: Source, related: Source, keys: Sequence[Key]) -> Overlap:
    query = engine.render(
        "related/overlap",
        ours=keyed(engine, rows, our_keys(engine, rows, keys)),
        theirs=keyed(engine, related, their_keys(engine, related, keys)),
        keys=key_names(keys),
    )
    size, found, distinct, used = map(float, engine.rows(query)[0])
    return Overlap(found / max(size, 1), used / max(distinct, 1))


def repeated_key(engine: Engine, related: Source, keys: Sequence[Key]) -> str | None:
    """One that several rows of the table have."""
    first = engine.sql("(SELECT * FROM {} LIMIT {})", related, _FIRST_ROWS)
    for part in (replace(related, relation=first), related):
        written = {"written": _written(engine, part, [key.theirs for key in keys])}
        rows = keyed(engine, part, their_keys(engine, part, keys), written)
        query = engine.render("related/repeated_key", keyed=rows, keys=key_names(keys))
        if (found := engine.value(query)) is not None:
            return str(found)
    return None


def differs_by_case(engine: Engine, source: Source, column: str, key: Key) -> bool:
    """Whether a column of text has keys that only their letter case tells apart."""
    distinct = engine.sql("(SELECT DISTINCT {} FROM {})", source.require(column, "--with"), source)
    values = replace(source, relation=distinct, joined=None)
    both = [replace(key, theirs=column, keep_case=keep) for keep in (True, False)]
    query = "SELECT count(DISTINCT {}) > count(DISTINCT {}) FROM {}"
    return bool(engine.value(engine.sql(query, *their_keys(engine, values, both), values)))


def examples(engine: Engine, rows: Source, related: Source, keys: Sequence[Key]) -> str:
    """A key of each table, for an error."""
    found = []
    for source, names in ((rows, [k.ours for k in keys]), (related, [k.theirs for k in keys])):
        query = engine.sql("SELECT min({}) FROM {}", _written(engine, source, names), source)
        value = engine.value(query)
        found.append(f"{quoted(source.title)} has {'none' if value is None else quoted(value)}")
    return ", and ".join(found)


def _written(engine: Engine, source: Source, names: Sequence[str]) -> Sql:
    texts = (read_column(engine, source.require(name, "--with"), Kind.TEXT) for name in names)
    return engine.dialect.join(" || ', ' || ", texts)
