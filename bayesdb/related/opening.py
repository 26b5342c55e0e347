"""Finding the table, view or file that `--with` names, and that a model remembers."""

import glob
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import PREFIX, Family, Source
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.files.options import ReadOptions, is_file
from bayesdb.files.rules import ParseRule
from bayesdb.model.related import KeyType, RelatedTable

_OPENED: WeakKeyDictionary[Engine, dict[str, Source]] = WeakKeyDictionary()
"""So that a job which trains and scores copies a file or view only once."""


@dataclass(frozen=True)
class Request:
    """One `--with TABLE[:KEYS[:TIME]]`, with its table opened."""

    name: str
    is_file: bool
    source: Source
    keys: str = ""
    time: str = ""


def open_requests(engine: Engine, given: object) -> list[Request]:
    parsed = parse_requests(engine, given)
    return [Request(name, file, _open(engine, name, file), *rest) for name, file, rest in parsed]


def parse_requests(engine: Engine, given: object) -> list[tuple[str, bool, list[str]]]:
    """For each, the table's name or the file's path, whether it is a file, and the other parts."""
    return [
        _parse(engine, each) for each in (given if isinstance(given, list | tuple) else [given])
    ]


def _parse(engine: Engine, given: object) -> tuple[str, bool, list[str]]:
    if not isinstance(given, str | os.PathLike) or is_select(given):
        raise UsageError(
            "--with takes the name of a table, view or file, by which the model finds it again. "
            "Store the rows with `bayesdb load`, or make a view of them."
        )
    parts = str(given).split(":")
    # A name may have colons of its own, as C:\orders.csv does.
    for size in range(max(1, len(parts) - 2), len(parts) + 1):
        name, rest = ":".join(parts[:size]), [part.strip() for part in parts[size:]]
        if table := engine.find_table(name):
            return str(table.name), False, rest
        if is_file(name):
            path = os.path.abspath(Path(name).expanduser())  # noqa: PTH100 - a link keeps its name
            return path, True, rest
    names = [table.name for table in engine.tables() if not table.name.text.startswith(PREFIX)]
    there = f"The database has {listed(names, 12)}" if names else "Add one with `bayesdb load`"
    raise DataError(f"There is no table for --with {quoted(given)}. {there}.")


def reopen(engine: Engine, table: RelatedTable) -> Source:
    """Refuses a table that has gone, or lacks what the model reads."""
    if table.is_file:
        is_there = Path(table.name).exists() or bool(glob.glob(table.name, recursive=True))  # noqa: PTH207
    else:
        is_there = engine.find_table(table.name) is not None
    if not is_there:
        raise gone(table)
    texts = {key.theirs: ParseRule("text") for key in table.keys if key.type == KeyType.TEXT}
    source = _open(engine, table.name, table.is_file, texts)
    check_unchanged(table, source)
    return source


def check_unchanged(table: RelatedTable, source: Source) -> None:
    wanted: dict[str, KeyType | None] = {f.column: None for f in table.features if f.column}
    wanted |= {f.column: KeyType.NUMBER for f in table.features if f.column and f.reads_numbers}
    wanted |= {key.theirs: key.type for key in table.compared}
    for name, held in wanted.items():
        if not (column := source.find(name)):
            raise changed(table, f"it has no column {quoted(name)}")
        family = column.family
        fits = {
            KeyType.TEXT: not (family.numeric or family.temporal),
            KeyType.WHOLE: family.numeric,
            KeyType.NUMBER: family.numeric,
            KeyType.TIME: family in (Family.TIMESTAMP, Family.TEXT),
        }
        if held and not fits.get(held, family.temporal or family == Family.TEXT):
            raise changed(table, f"{quoted(name)} held {held}, and is now of type {column.type}")


def gone(table: RelatedTable) -> DataError:
    return DataError(
        f"The model takes features from the {'file' if table.is_file else 'table'} "
        f"{quoted(table.name, 200)}, which is gone. Put it back, or train afresh."
    )


def changed(table: RelatedTable, how: str) -> DataError:
    return DataError(
        f"The model takes features from {quoted(table.name, 200)}, which has changed since "
        f"training: {how}. Correct it, or train afresh."
    )


def _open(
    engine: Engine, name: str, in_file: bool, rules: Mapping[str, ParseRule] | None = None
) -> Source:
    opened = _OPENED.setdefault(engine, {})
    if name not in opened or not engine.has_scratch(opened[name].relation):
        opened[name] = (
            _open_file(engine, name, rules or {}) if in_file else _open_table(engine, name)
        )
    return opened[name]


def _open_table(engine: Engine, name: str) -> Source:
    """A view is copied: it may give other rows each time that it is read."""
    table = engine.find_table(name)
    assert table
    relation = table.name
    if table.is_view:
        relation = engine.scratch("related", engine.sql("SELECT * FROM {}", relation))
    return Source(relation, engine.columns(relation), table.name.text)


def _open_file(engine: Engine, path: str, rules: Mapping[str, ParseRule]) -> Source:
    """Reading may take several tries, and a failed one would end the caller's transaction.

    So a database of its own reads the file, and hands the rows over as Parquet.
    """
    from tempfile import TemporaryDirectory

    from bayesdb.engines.duck import DuckEngine
    from bayesdb.files.loading import stage
    from bayesdb.files.sources import stem

    local = engine.local
    with TemporaryDirectory() as folder, closing(DuckEngine()) as reader:
        staged, _ = stage(reader, path, ReadOptions(), list(rules), rules)
        copy = str(Path(folder) / "related.parquet")
        reader.run(reader.sql("COPY {} TO {} (FORMAT parquet)", staged, copy))
        rows = local.scratch("related", local.sql("SELECT * FROM read_parquet({})", copy))
    relation = engine.receive(rows)
    return Source(relation, engine.columns(relation), stem(path))
