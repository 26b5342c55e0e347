"""The rows that stand for stored models and their versions, and finding one by its name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import PREFIX, Name, Sql
from bayesdb.errors import DataError, listed, quoted

LATEST = "latest"


@dataclass(frozen=True)
class ModelEntry:
    """A row of bayesdb_models, or of bayesdb_archived_models."""

    name: str
    format_version: int
    serial: int
    trained_at: datetime
    trained_on: str
    label: str
    method: str
    named: bool
    version: int
    last_version: int
    """The highest number that the model had given out when this version was last live."""
    made_by: str | None
    """The command, with what it started from. Formats before 3 do not record it."""
    live: bool

    @property
    def full_name(self) -> str:
        return f"{self.name}@{self.version}"


def table_of(part: str, live: bool = True) -> Name:
    """Only live versions are in the plain tables, so a query for a model's name finds just one."""
    return Name(PREFIX + part if live else f"{PREFIX}archived_{part}")


def live_entries(engine: Engine) -> list[ModelEntry]:
    """One for each model, oldest first."""
    return read_entries(engine) if engine.find_table("bayesdb_models") else []


def version_entries(engine: Engine, live: ModelEntry) -> list[ModelEntry]:
    """All versions of a model, lowest first."""
    has_archive = live.last_version > 1 and engine.find_table(table_of("models", live=False).text)
    archived = read_entries(engine, live.name) if has_archive else []
    return sorted([live, *archived], key=lambda entry: entry.version)


def split_version(name: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(?s)(.+)@([1-9][0-9]{0,8})", name)
    return (found[1], int(found[2])) if found else (name, None)


def live_entry(entries: Sequence[ModelEntry], name: str) -> ModelEntry | None:
    """That of the model which a name means, or means a version of. A model may be called a@2."""
    if name == LATEST:
        return entries[-1] if entries else None
    by_name = {entry.name: entry for entry in entries}
    return by_name.get(name) or by_name.get(split_version(name)[0])


def find_entry(engine: Engine, entries: Sequence[ModelEntry], name: str) -> ModelEntry:
    """The version that a user means by latest, churn or churn@2."""
    if not entries:
        raise DataError("The database has no model yet. Make one with `bayesdb train`.")
    if not (live := live_entry(entries, name)):
        names = listed(entry.name for entry in entries)
        raise DataError(f"There is no model {quoted(name)}. The database has {names}.")
    if name in (LATEST, live.name, live.full_name):
        return live
    versions = {entry.full_name: entry for entry in version_entries(engine, live)}
    if name not in versions:
        raise DataError(
            f"There is no version {quoted(name)}. The database has {listed(reversed(versions))}."
        )
    return versions[name]


def free_version(name: str, lowest: int, models: Iterable[str]) -> int:
    """The first number with which a version's full name is not that of another model."""
    taken = set(models)
    return next(number for number in count(lowest) if f"{name}@{number}" not in taken)


def read_definition(engine: Engine, entry: ModelEntry) -> str:
    query = engine.sql("SELECT definition FROM {}", rows_of(engine, entry, "models"))
    return str(engine.value(query))


def read_definitions(engine: Engine, versions: Sequence[ModelEntry]) -> dict[int, str]:
    """Those of all versions of one model, by number."""
    query = "SELECT version, definition FROM {} WHERE model = {}"
    archived = engine.sql(query, table_of("models", live=False), versions[0].name)
    live = {entry.version: read_definition(engine, entry) for entry in versions if entry.live}
    return live | (engine.pairs(archived) if len(versions) > 1 else {})


def rows_of(engine: Engine, entry: ModelEntry, part: str) -> Sql:
    """A table and the WHERE clause that picks one version's rows."""
    rows = engine.sql("{} WHERE model = {}", table_of(part, entry.live), entry.name)
    return rows if entry.live else engine.sql("{} AND version = {}", rows, entry.version)


def read_entries(engine: Engine, archived_of: str | None = None) -> list[ModelEntry]:
    live = archived_of is None
    query = engine.render("store/entries", table=table_of("models", live), model=archived_of)
    return [ModelEntry(*row) for row in engine.rows(query)]
