"""Copying a model to another database, or to another name."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.model.definition import Model
from bayesdb.model.portable import portable_label
from bayesdb.store.entries import ModelEntry
from bayesdb.store.models import ModelStore
from bayesdb.terms.counts import Counts


@dataclass(frozen=True)
class Copy:
    source: str
    """The version that was copied."""
    model: str
    version: int
    previous_version: int | None
    """The one that was live under that name before."""
    missing_tables: list[str]
    """The related tables that the model reads, and its new database lacks."""
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Fetched:
    """A model whose counts are in the DuckDB that is local to the target."""

    entry: ModelEntry
    model: Model
    counts: Counts


def fetch(source: Engine, name: str, target: Engine) -> Fetched:
    """Ends its transaction, so that no lock on the source can hold up the target."""
    store = ModelStore(source)
    with source.transaction():
        entry = store.entry(name)
        source.activity = f"Reading {entry.full_name}"
        model, counts = store.read(entry)
        rows = source.send(source.sql("SELECT * FROM {} AS counts", counts.values))
        values = _pass_on(source, rows, target)
    if target is not source:
        model = replace(model, label=portable_label(model.label, source.dialect, target.dialect))
    return Fetched(entry, model, replace(counts, values=values))


def store_copy(target: Engine, fetched: Fetched, new_name: str | None, replaces: bool) -> Copy:
    """It becomes the live version of its name, and keeps its number if that is still to come."""
    store, entry, name = ModelStore(target), fetched.entry, new_name or fetched.entry.name
    with target.transaction():
        store.check_name(name, replace=True, option="--as")
        live = next((other for other in store.entries() if other.name == name), None)
        if live and live.label.casefold() != entry.label.casefold() and not replaces:
            raise DataError(
                f"The model {quoted(name)} there predicts {quoted(live.label)}, not "
                f"{quoted(entry.label)}. Give --as another name, or add --replace."
            )
        assert isinstance(fetched.counts.values, Name)
        values = target.receive(fetched.counts.values)
        if target.local is not target:  # a cluster stores only counts that it knows to be such
            values = target.summary("counts", target.sql("SELECT * FROM {}", values))
        model = store.save(
            fetched.model,
            replace(fetched.counts, values=values),
            name,
            f"copy of {entry.full_name}",
            entry.trained_at,
            entry.version if name == entry.name else 1,
        )
        missing = [t.name for t in model.related if not (t.is_file or target.find_table(t.name))]
    previous = live.version if live else None
    return Copy(entry.full_name, name, model.version, previous, missing, [*_notes(missing)])


def _pass_on(source: Engine, rows: Sql, target: Engine) -> Name:
    if source.local.driver is target.local.driver:
        return target.local.scratch("copied", rows)
    table = target.local.scratch_name("copied")
    target.local.register(table, source.local.driver.sql(rows.text).__arrow_c_stream__())
    return table


def _notes(missing: list[str]) -> Iterator[str]:
    if missing:
        them = "it" if len(missing) == 1 else "them"
        yield (
            f"The model takes features from {listed(missing)}, which that database lacks. It "
            f"cannot score there until you add {them}, as with `bayesdb load`."
        )
