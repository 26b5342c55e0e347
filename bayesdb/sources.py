"""What a user means by a table: a name, a SELECT, a file or a data frame."""

from collections.abc import Sequence
from os import PathLike

from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import PREFIX, Source
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.files.options import ReadOptions, is_file


def open_source(
    engine: Engine, given: object, options: ReadOptions, known: Sequence[str] = ()
) -> Source:
    """Views and queries are copied: they may give other rows each time that they are read.

    A file's first row is its header if it has only `known` names.
    """
    if isinstance(given, str):
        if table := engine.find_table(given):
            relation = table.name
            if table.is_view:
                relation = engine.scratch("source", engine.sql("SELECT * FROM {}", table.name))
            return Source(relation, engine.columns(relation), str(table.name))
        if is_select(given):
            query = engine.sql("SELECT * FROM ({}\n) AS given", engine.check_select(given))
            relation = engine.scratch("source", query)
            return Source(relation, engine.columns(relation), "the query")
        if given != "-" and not is_file(given):
            raise no_such_table(engine, given)

    from bayesdb.files.loading import stage

    relation = engine.receive(stage(engine.local, given, options, known))
    title = str(given) if isinstance(given, str | PathLike) else "the data frame"
    return Source(relation, engine.columns(relation), title)


def results_name(engine: Engine, given: object) -> str:
    """Where a source's results go by default."""
    if isinstance(given, str) and (table := engine.find_table(given)):
        return f"{table.name.text}_predictions"
    if is_select(given) or not isinstance(given, str | PathLike) or given == "-":
        raise UsageError("These rows have no name to give their results. Give one with --into.")
    if isinstance(given, str) and not is_file(given):
        raise no_such_table(engine, given)

    from bayesdb.files.loading import stem

    return f"{stem(given)}_predictions"


def no_such_table(engine: Engine, name: str) -> DataError:
    names = [table.name for table in engine.tables() if not table.name.text.startswith(PREFIX)]
    there = f"The database has {listed(names, 12)}" if names else "Add one with `bayesdb load`"
    return DataError(f"There is no table {quoted(name)}. {there}.")
