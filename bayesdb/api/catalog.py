"""What a database holds, and dropping it."""

from dataclasses import asdict, dataclass
from typing import Any

from bayesdb.api.sources import no_such_table
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import PREFIX, ROW, Name, Sql
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.files.masks import drop_unused_masks
from bayesdb.store import versions
from bayesdb.store.entries import LATEST, ModelEntry, live_entry
from bayesdb.store.models import ModelStore
from bayesdb.store.results import ResultStore
from bayesdb.store.tables import drop_unused_models, prepare_tables


@dataclass(frozen=True)
class TableEntry:
    name: str
    kind: str
    """table, view or results."""
    rows: int | None
    """None for a view, which may take long to count."""
    columns: list[str]


@dataclass(frozen=True)
class Listing:
    tables: list[TableEntry]
    models: list[ModelEntry]
    """The live version of each, oldest first: the last one is `latest`."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def list_contents(engine: Engine) -> Listing:
    """Leaves out what the user may not read."""
    entries = []
    tables = [table for table in engine.tables() if table.is_readable]
    for table in sorted(tables, key=lambda table: str(table.name)):
        if table.name.text.startswith(PREFIX):
            continue
        if table.is_view:
            entries.append(TableEntry(str(table.name), "view", None, []))
            continue
        kind = "results" if ResultStore.owns(table) else "table"
        rows = engine.value(engine.sql("SELECT count(*) FROM {}", table.name))
        columns = [column.name for column in engine.columns(table.name) if column.name != ROW]
        entries.append(TableEntry(str(table.name), kind, rows, columns))
    has_models = any(table.name == Name("bayesdb_models") for table in tables)
    return Listing(entries, ModelStore(engine).entries() if has_models else [])


def drop_table(engine: Engine, name: str) -> str:
    table = engine.find_table(name)
    if table is None:
        raise no_such_table(engine, name)
    if table.name.text.startswith(PREFIX):
        raise UsageError(f"{quoted(table.name)} holds the models. Drop one with --model.")
    with engine.transaction():
        kind = table.kind or ("VIEW" if table.is_view else "TABLE")
        engine.change(engine.sql("DROP {} {}", Sql(kind), table.name))
        if ResultStore.owns(table) and engine.find_table("bayesdb_results"):
            entries = prepare_tables(engine)
            ResultStore(engine).forget(table.name)
            drop_unused_models(engine, entries)
    drop_unused_masks(engine)
    return str(table.name)


def drop_either(engine: Engine, name: str) -> tuple[str, str]:
    """Drops the table or model of a name. Returns which it was, and its full name."""
    is_model = name == LATEST or live_entry(ModelStore(engine).entries(), name) is not None
    if is_model and engine.find_table(name):
        raise DataError(f"{quoted(name)} is a table and a model. Say which: --table or --model.")
    return ("model", drop_model(engine, name)) if is_model else ("table", drop_table(engine, name))


def drop_model(engine: Engine, name: str) -> str:
    with engine.transaction():
        return versions.drop(engine, name)
