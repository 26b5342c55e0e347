"""Moving a model's versions between the live tables and the archive, and dropping them.

All of it happens in the caller's transaction.
"""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Sql
from bayesdb.errors import DataError, quoted
from bayesdb.store.entries import (
    LATEST,
    ModelEntry,
    find_entry,
    read_definition,
    rows_of,
    table_of,
    version_entries,
)
from bayesdb.store.tables import (
    COUNT_PARTS,
    PARTS,
    delete_live,
    drop_unused_models,
    insert_entry,
    next_numbers,
    prepare_tables,
    run_script,
)


def prepare_archive(engine: Engine) -> None:
    if not engine.find_table(table_of("models", live=False).text):
        twins = [(table_of(part), table_of(part, live=False)) for part in COUNT_PARTS]
        run_script(engine, engine.render("store/create_archive", counts=twins))


def archive(engine: Engine, live: ModelEntry) -> None:
    """Moves a live version out of the way of the next."""
    for part in PARTS:
        columns = [Sql("*"), live.version] if part in COUNT_PARTS else [Sql("*")]
        values = table_of(part, live=False), columns, rows_of(engine, live, part)
        engine.run(engine.sql("INSERT INTO {} SELECT {} FROM {}", *values))
    delete_live(engine, [live.name])


def promote(engine: Engine, name: str) -> tuple[ModelEntry, ModelEntry]:
    """Makes a version live, and its model the latest. Returns it, and the one that was live."""
    entries = prepare_tables(engine)
    chosen = find_entry(engine, entries, name)
    live = find_entry(engine, entries, chosen.name)
    if name in (LATEST, live.name):
        raise DataError(
            f"{quoted(name)} names no version. Give one such as {quoted(live.full_name)}; "
            f"`bayesdb list --model {shlex.quote(live.name)}` shows them."
        )
    if chosen.live:
        return live, live
    engine.activity = f"Promoting {name}"
    serial, _ = next_numbers(engine, entries, None)
    promoted = replace(chosen, serial=serial, named=True, last_version=live.last_version, live=True)
    archive(engine, live)
    insert_entry(engine, promoted, read_definition(engine, chosen))
    for part in COUNT_PARTS:
        values = table_of(part), engine.columns(table_of(part)), rows_of(engine, chosen, part)
        engine.run(engine.sql("INSERT INTO {} SELECT {} FROM {}", *values))
    _delete_archived(engine, [chosen])
    drop_unused_models(engine, [*entries, promoted])
    return promoted, live


def drop(engine: Engine, name: str) -> str:
    """Drops a model with all its versions, or one version. Returns its name."""
    entries = prepare_tables(engine)
    chosen = find_entry(engine, entries, name)
    if not chosen.live:
        _delete_archived(engine, [chosen])
        return name
    others = [entry for entry in version_entries(engine, chosen) if not entry.live]
    if others and name == chosen.full_name:
        raise DataError(
            f"{quoted(name)} is the live version. First make another one live, as with "
            f"`bayesdb promote {shlex.quote(others[-1].full_name)}`, or drop all versions with "
            f"`bayesdb drop {shlex.quote(chosen.name)}`."
        )
    _delete_archived(engine, others)
    delete_live(engine, [chosen.name])
    return chosen.name


def prune(engine: Engine, name: str, kept: int) -> list[ModelEntry]:
    """Drops all but so many versions: the live one, and the newest others. Returns the dropped."""
    entries = prepare_tables(engine)
    live = find_entry(engine, entries, name)
    if name not in (LATEST, live.name):
        raise DataError(
            f"--keep-versions is for a whole model. Give {quoted(live.name)}, not {quoted(name)}."
        )
    others = [entry for entry in version_entries(engine, live) if not entry.live]
    dropped = others[: max(0, len(others) + 1 - kept)]
    _delete_archived(engine, dropped)
    return dropped


def _delete_archived(engine: Engine, entries: Sequence[ModelEntry]) -> None:
    """They are versions of one model."""
    statement = "DELETE FROM {} WHERE model = {} AND version IN ({})"
    for part in PARTS if entries else ():
        numbers = [entry.version for entry in entries]
        engine.run(engine.sql(statement, table_of(part, live=False), entries[0].name, numbers))
