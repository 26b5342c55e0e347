"""Puts files and frames into tables, all of them or none."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bayesdb.engines.base import Engine, Table
from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import PREFIX, ROW, Column, Name, Sql
from bayesdb.errors import DatabaseError, DataError, UsageError, listed, quoted
from bayesdb.files.appending import append_rows, filled_columns
from bayesdb.files.categories import admit_categories, is_enum
from bayesdb.files.in_place import in_place
from bayesdb.files.masks import (
    LoadRecord,
    drop_unused_masks,
    set_masks_apart,
    store_masks,
    stored_conventions,
)
from bayesdb.files.options import ReadOptions
from bayesdb.files.raw import Reader, file_errors
from bayesdb.files.reading import Reading
from bayesdb.files.rules import ParseRule
from bayesdb.files.sources import TableInputs, find_sources, stem


@dataclass(frozen=True)
class LoadedTable:
    name: str
    rows: int
    """The rows that this load added."""
    columns: list[Column]
    origin: str
    notes: list[str]
    """What was decided about the input, in short phrases."""


@dataclass(frozen=True)
class _Job:
    reading: Reading
    target: Name
    staged: Name | None = None
    """The scratch table that takes the rows first, if they are appended or go to a server."""
    append: bool = False
    existing: Table | None = None


def load(
    engine: Engine,
    sources: Sequence[object],
    *,
    table: str | None = None,
    append: bool = False,
    replace: bool = False,
    documents: bool = False,
    options: ReadOptions | None = None,
) -> list[LoadedTable]:
    """Loads each source into a table named after it, or all of them into `table`."""
    if append and replace:
        raise UsageError("--append and --replace contradict each other. Give one of them.")
    with file_errors("the files to load"):
        found = find_sources(sources, table, documents)
    existing = {source.table: _existing(engine, source, append or replace) for source in found}
    with ExitStack() as cleanup:
        reader = Reader(engine.local, options or ReadOptions(), cleanup)
        reader.stored_conventions = partial(stored_conventions, engine)
        # The largest goes first: its column names settle whether a small file has a header.
        jobs = {
            source.table: _plan(engine, reader, source, existing[source.table], append)
            for source in sorted(found, key=_size, reverse=True)
        }
        ordered = [jobs[source.table] for source in found]
        counts = _run(engine, ordered)
    drop_unused_masks(engine)
    return [_loaded(engine, job, rows) for job, rows in zip(ordered, counts, strict=True)]


def stage(
    engine: DuckEngine,
    source: object,
    options: ReadOptions,
    known: Sequence[str],
    rules: Mapping[str, ParseRule],
) -> tuple[Name, dict[str, ParseRule]]:
    """Stages a source for a model with `known` columns. Also returns how each column was read."""
    if viewed := in_place(engine, source, options, rules):
        return viewed
    with file_errors("the files to load"):
        [found] = find_sources([source], stem(source), documents=False)
    with ExitStack() as cleanup:
        reader = Reader(engine, options, cleanup)
        reader.names_seen.update(name.lower() for name in known)
        reading = Reading(reader, found, (), {n.lower(): r for n, r in rules.items()})
        table = engine.scratch_name("file")
        _run(engine, [_Job(reading, table, staged=table)])
    return table, reading.rules


def _existing(engine: Engine, source: TableInputs, may_exist: bool) -> Table | None:
    name = source.table
    if not name.strip() or "\0" in name or name.lower().split(".")[-1].startswith(PREFIX):
        raise UsageError(
            f"A table cannot be named {quoted(name)}. "
            f"Give --table a name that does not start with {PREFIX}."
        )
    table = engine.find_table(name)
    if table and table.is_view:
        raise DataError(f"{quoted(name)} is a view. Give --table another name.")
    if table and not may_exist:
        raise DataError(
            f"Table {quoted(name)} exists already. Give --replace, --append, or another --table."
        )
    return table


def _size(source: TableInputs) -> int:
    return sum(item.stat().st_size for item in source.inputs if isinstance(item, Path))


def _plan(
    engine: Engine, reader: Reader, source: TableInputs, existing: Table | None, append: bool
) -> _Job:
    target = existing.name if existing else engine.new_table_name(source.table)
    append = append and existing is not None
    reading = Reading(reader, source, filled_columns(engine, target) if append else ())
    is_direct = engine is engine.local and not append
    staged = None if is_direct else engine.local.scratch_name("file")
    return _Job(reading, target, staged, append, existing)


def _run(engine: Engine, jobs: Sequence[_Job]) -> list[int]:
    """One transaction, begun again whenever a late row corrects the way a file is read."""
    for job in jobs:
        job.reading.plan()
    while True:
        running = None
        try:
            with engine.transaction(), engine.local.transaction():
                counts = []
                for job in jobs:
                    running = job.reading
                    counts.append(_create(engine.local, job))
                    running = None
                for job in jobs:
                    if job.staged != job.target:
                        _store(engine, job)
                return counts
        except DatabaseError as error:
            if not running:
                raise
            running.recover(error)


def _store(engine: Engine, job: _Job) -> None:
    """Puts the rows into their table, with what is needed to read them again."""
    reading, record = job.reading, LoadRecord.of(job.existing)
    masks = set_masks_apart(engine.local, job.staged or job.target) if reading.has_masks else None
    if not job.append and (record or not _keeps_definition(engine, job.existing)):
        record = LoadRecord.new(reading.rules, reading.options)
    if record:
        store_masks(engine, job.target, record, masks, job.append)
    _deliver(engine, job)
    if record and not job.append:
        engine.describe(job.target, record.comment)


def _keeps_definition(engine: Engine, table: Table | None) -> bool:
    """Whether a table that is replaced may keep its comment or its columns, as a server's does."""
    if not table or engine is engine.local:
        return False
    return bool(table.comment) or all(column.name != ROW for column in engine.columns(table.name))


def _deliver(engine: Engine, job: _Job) -> None:
    if not job.staged:
        return
    rows = engine.receive(job.staged)
    is_local = engine is engine.local
    if not is_local and (enums := [c.name for c in engine.local.columns(job.staged) if is_enum(c)]):
        job.reading.notes.append(f"stored as text, so name with --categorical: {listed(enums, 3)}")
    if job.append:
        if is_local:
            admit_categories(engine.local, rows, job.target)
        append_rows(engine, rows, job.target, job.reading.source.origin)
    else:
        engine.replace_table(job.target, engine.sql("SELECT * FROM {}", rows))


def _create(engine: DuckEngine, job: _Job) -> int:
    """Numbers the rows afterwards: `row_number()` would keep the scan to one thread."""
    job.reading.announce()
    table = job.staged or job.target
    hides_rowid = any(name.lower() == "rowid" for name in job.reading.names)
    rows: int = engine.value(
        engine.render(
            "files/create",
            table=table,
            is_scratch=job.staged,
            query=job.reading.query,
            number=Sql("row_number() OVER ()" if hides_rowid else "0"),
            row=Name(ROW),
        )
    )
    if not hides_rowid:
        engine.run(engine.render("files/number_rows", table=table, row=Name(ROW)))
    return rows


def _loaded(engine: Engine, job: _Job, rows: int) -> LoadedTable:
    columns = [column for column in engine.columns(job.target) if column.name != ROW]
    return LoadedTable(str(job.target), rows, columns, job.reading.source.origin, job.reading.notes)
