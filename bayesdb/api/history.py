"""A model's versions, each with what it was made from and how well it did."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.errors import DataError, masked
from bayesdb.model.definition import Training
from bayesdb.store.encoding import decode
from bayesdb.store.entries import ModelEntry, find_entry, read_definitions, version_entries
from bayesdb.store.tables import checked_entries

_FIGURES = ("rows", "accuracy", "log_loss", "roc_auc")


@dataclass(frozen=True)
class Version:
    version: int
    live: bool
    trained_at: datetime
    made_by: str | None
    method: str
    label: str
    trained_on: str
    query: str | None
    """The SELECT that gave the training rows, if it was one."""
    rows: int | None
    """None if the definition is damaged."""
    held_out: dict[str, float | None] | None
    """As tuning measured them, so before any update. `naive` has none."""


@dataclass(frozen=True)
class History:
    model: str
    live_version: int
    versions: list[Version]
    """Oldest first."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Promotion:
    model: str
    version: int
    previous_version: int
    """The one that was live before."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class _Definition:
    """The part of one that is needed here. Decoding the terms would take far longer."""

    training: Training


def history(engine: Engine, name: str) -> History:
    entries = checked_entries(engine)
    live = find_entry(engine, entries, find_entry(engine, entries, name).name)
    versions = version_entries(engine, live)
    definitions = read_definitions(engine, versions)
    return History(live.name, live.version, [_version(e, definitions[e.version]) for e in versions])


def _version(entry: ModelEntry, definition: str) -> Version:
    query = rows = figures = None
    with suppress(DataError):  # the list is where a user finds a sound version to go back to
        training = decode(_Definition, definition, entry.name, "").training
        query, rows = training.query and masked(training.query), training.rows
        if training.held_out:
            figures = {name: getattr(training.held_out, name) for name in _FIGURES}
    made = entry.trained_at, entry.made_by, entry.method, entry.label, entry.trained_on
    return Version(entry.version, entry.live, *made, query, rows, figures)
