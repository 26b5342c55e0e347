"""What a user means by a table: a name, a SELECT, a file or a data frame."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Protocol

from bayesdb.engines.base import Engine, Table, is_select
from bayesdb.engines.sql import PREFIX, Family, Source
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.parsing import ParsedSource, rule_of
from bayesdb.features.rereading import reread
from bayesdb.files.masks import LoadRecord
from bayesdb.files.options import ReadOptions, is_file
from bayesdb.files.rules import ParseRule
from bayesdb.model.definition import LabelExpression, Model
from bayesdb.related.opening import parse_requests
from bayesdb.store.models import ModelStore
from bayesdb.store.results import Origin
from bayesdb.training.label_expression import with_label


class ModelColumns(Protocol):
    """What is known of a model before its rows are opened."""

    columns: tuple[str, ...]
    """A file's first row is its header if it has only these names."""
    rules: dict[str, ParseRule]
    expression: LabelExpression | None


def open_source(
    engine: Engine, given: object, options: ReadOptions, model: ModelColumns | None = None
) -> Source:
    """Rows, read by the rules of the `model` that they are for.

    Views and queries are copied: they may give other rows each time that they are read.
    """
    names, rules = (model.columns, model.rules) if model else ((), {})
    table = engine.find_table(given) if isinstance(given, str) else None
    found: dict[str, ParseRule] = {}
    if table:
        relation, title = table.name, str(table.name)
        if table.is_view:
            relation = engine.scratch("source", engine.sql("SELECT * FROM {}", table.name))
    elif is_select(given):
        query = engine.sql("SELECT * FROM ({}\n) AS given", engine.check_select(str(given)))
        relation, title = engine.scratch("source", query), "the query"
        table = _only_table(engine, str(given))
    elif isinstance(given, str) and given != "-" and not is_file(given):
        raise no_such_table(engine, given)
    else:
        from bayesdb.files.loading import stage

        staged, found = stage(engine.local, given, options, names, rules)
        relation = engine.receive(staged)
        title = str(given) if isinstance(given, str | PathLike) else "the data frame"
    columns, record = engine.columns(relation), LoadRecord.of(table)
    unknown = replace(options.rule, missing=())  # --missing is for files
    found = found or {c.name: record.rule(c.name) if record else unknown for c in columns}
    source = ParsedSource(relation, columns, title, rules=found)
    reread_source = reread(engine, source, record, rules) if record else source
    return with_label(engine, reread_source, model.expression if model else None)


def rules_of(given: Model | Source) -> dict[str, ParseRule]:
    """How a model reads each column, or one that is yet to be trained on a source."""
    if isinstance(given, Source):
        return {column.name: rule_of(given, column) for column in given.columns}
    label = ParseRule("text" if given.label.family == Family.TEXT else None)
    keys = {key.ours: key.rule for table in given.related for key in table.compared}
    return {given.label.column: label} | keys | {f.column: f.rule for f in given.features}


def names_read(query: str) -> set[str]:
    """What stands after FROM or JOIN in a query, without quotes."""
    names = re.findall(r'(?i)\b(?:from|join)\s+((?:"[^"]*"|`[^`]*`|[\w.])+)', query)
    return {re.sub('["`]', "", name) for name in names}


def _only_table(engine: Engine, query: str) -> Table | None:
    """The table that a query reads, if it names just one. A value that it changes is noticed."""
    names = names_read(query)
    return engine.find_table(names.pop()) if len(names) == 1 else None


def files_of(engine: Engine, given: object) -> Iterator[object]:
    """The files that `open_source` would read itself; "-" is standard input."""
    from bayesdb.files.sources import find_sources

    if isinstance(given, str):
        if engine.find_table(given) or is_select(given) or not (given == "-" or is_file(given)):
            return
    elif not isinstance(given, PathLike):
        return
    for source in find_sources([given], None, documents=False):
        yield from source.inputs


def spare_related(
    engine: Engine, output: str | PathLike[str] | None, with_: object, model: str | None
) -> None:
    """Refuses an output that a related table is read from. It goes inside `Session._sparing`."""
    if not output:
        return
    from bayesdb.files.overwriting import refuse_overwriting

    names = [name for name, *_ in parse_requests(engine, with_)]
    if model is not None:
        with engine.transaction():
            names += [table.name for table in ModelStore(engine).load(model)[0].related]
    for name in names:
        if not (table := engine.find_table(name)):
            refuse_overwriting(output, [name])
        elif table.is_view:  # so that its files are seen to be opened
            engine.scratch("first", engine.sql("SELECT * FROM {} LIMIT 1", table.name))


def origin_of(engine: Engine, given: object) -> Origin:
    """What tells some rows from others of the same name."""
    if isinstance(given, str) and (table := engine.find_table(given)):
        return Origin(f"table {table.name}", table.name.text, table.name.parent or "table")
    if is_select(given) or not isinstance(given, str | PathLike) or given == "-":
        return Origin()
    if isinstance(given, str) and not is_file(given):
        raise no_such_table(engine, given)

    from bayesdb.files.sources import stem

    # From the database's folder, so that the two can move together.
    path = Path(os.path.abspath(Path(given).expanduser()))  # noqa: PTH100 - a link keeps its name
    home = engine.local.folder or Path(path.anchor)
    place = os.path.relpath(path, home) if path.anchor == home.anchor else path
    mark = "file" if path.parent == Path.cwd() else path.parent.name
    return Origin(f"file {place}", stem(given), mark)


def no_such_table(engine: Engine, name: str) -> DataError:
    names = [table.name for table in engine.tables() if not table.name.text.startswith(PREFIX)]
    there = f"The database has {listed(names, 12)}" if names else "Add one with `bayesdb load`"
    return DataError(f"There is no table {quoted(name)}. {there}.")
