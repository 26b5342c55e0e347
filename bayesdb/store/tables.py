"""The bayesdb_ tables together: making and upgrading them, and what ties models to results."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Sql
from bayesdb.errors import DataError
from bayesdb.store.encoding import decode_model, encode_model
from bayesdb.store.entries import (
    ModelEntry,
    free_version,
    live_entries,
    read_definition,
    read_entries,
    table_of,
)
from bayesdb.store.formats import FORMAT_VERSION, check_format

COUNT_PARTS = ("class_counts", "value_counts", "number_stats")
PARTS = ("models", *COUNT_PARTS)
"""The tables that hold a model, without their prefix."""


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def checked_entries(engine: Engine) -> list[ModelEntry]:
    return check_formats(live_entries(engine))


def check_formats(entries: list[ModelEntry]) -> list[ModelEntry]:
    for entry in entries:
        check_format(entry.name, entry.format_version)
    return entries


def prepare_tables(engine: Engine) -> list[ModelEntry]:
    """Makes or upgrades the tables, in the caller's transaction. Returns the live models."""
    if not engine.find_table("bayesdb_models"):
        run_script(engine, engine.render("store/create_tables"))
        return []
    entries = check_formats(read_entries(engine))
    old = [entry for entry in entries if entry.format_version < FORMAT_VERSION]
    if old == entries and _lacks(engine, "value_counts", "row_count"):
        run_script(engine, engine.render("store/upgrade_1"))
    if old == entries and _lacks(engine, "models", "version"):
        run_script(engine, engine.render("store/upgrade_2"))
        for entry in entries:
            _number(engine, entry, free_version(entry.name, 1, (e.name for e in entries)))
    for entry in old:
        _upgrade(engine, entry)
    return read_entries(engine) if old else entries


def insert_entry(engine: Engine, entry: ModelEntry, definition: str) -> None:
    """As the row of a live version."""
    about = entry.trained_at, entry.trained_on, entry.label, entry.method, definition
    place = entry.version, entry.last_version, entry.made_by
    row = entry.name, entry.format_version, entry.serial, entry.named, *about, *place
    engine.insert(table_of("models"), [row])


def delete_live(engine: Engine, names: Sequence[str]) -> None:
    for part in PARTS:
        engine.run(engine.sql("DELETE FROM {} WHERE model IN ({})", table_of(part), list(names)))


def drop_unused_models(engine: Engine, entries: Sequence[ModelEntry]) -> None:
    """`entries` are the live models, oldest first. One without a name has no other version."""
    if all(entry.named for entry in entries[:-1]):
        return
    if unused := [name for (name,) in engine.rows(engine.render("store/unused_models"))]:
        delete_live(engine, unused)


def next_numbers(
    engine: Engine, entries: Collection[ModelEntry], name: str | None
) -> tuple[int, int]:
    """The next serial, and a model's next version. Neither is one that some results record."""
    [(serial, version)] = engine.rows(engine.render("store/used_numbers", model=name or ""))
    serial = max([serial, *(entry.serial for entry in entries)]) + 1
    while any(entry.name == f"model_{serial}" for entry in entries):
        serial += 1
    return serial, max([version, *(e.last_version for e in entries if e.name == name)]) + 1


def run_script(engine: Engine, script: Sql) -> None:
    for statement in script.text.split(";"):
        engine.run(Sql(statement.strip()))


def _lacks(engine: Engine, part: str, column: str) -> bool:
    """Tables whose models were all dropped tell their format only by their columns."""
    return all(found.name != column for found in engine.columns(table_of(part)))


def _number(engine: Engine, entry: ModelEntry, version: int) -> None:
    """Gives a model of an older format, and the runs that it scored, its first version."""
    for statement in (
        "UPDATE bayesdb_models SET version = {0}, last_version = {0} WHERE model = {1}",
        "UPDATE bayesdb_results SET model_version = {0} WHERE model = {1} AND model_serial = {2}",
    ):
        engine.run(engine.sql(statement, version, entry.name, entry.serial))


def _upgrade(engine: Engine, entry: ModelEntry) -> None:
    """A damaged definition stays as it is, so that the other models can still be used."""
    try:
        model = decode_model(read_definition(engine, entry), entry.format_version, entry.name, "")
    except DataError:
        return
    statement = "UPDATE bayesdb_models SET definition = {}, format_version = {} WHERE model = {}"
    engine.run(engine.sql(statement, encode_model(model), FORMAT_VERSION, entry.name))
