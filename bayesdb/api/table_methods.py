"""The methods of `Database` that load tables and read them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api.classify import in_file_order
from bayesdb.api.keywords import takes
from bayesdb.api.rows import Rows, TableRows
from bayesdb.api.session import File, Session
from bayesdb.api.sources import open_source
from bayesdb.files.options import ReadOptions
from bayesdb.store.results import ResultStore

if TYPE_CHECKING:
    from bayesdb.api.keyword_types import Reading
    from bayesdb.files.loading import LoadedTable


class TableMethods(Session):
    @takes(ReadOptions)
    def load(
        self,
        *sources: object,
        from_: str | None = None,
        table: str | None = None,
        append: bool = False,
        replace: bool = False,
        documents: bool = False,
        **options: Unpack[Reading],
    ) -> list[LoadedTable]:
        """Makes tables of files, folders or data frames; of ./data if none is given.

        With a database's URL or SQLAlchemy engine, `from_` is the table or SELECT to copy.
        """
        from bayesdb.api.load import load

        with self._job(writes=True):
            return load(
                self.engine,
                sources,
                from_,
                table,
                append,
                replace,
                documents,
                ReadOptions(**options),
            )

    @takes()
    def query(self, sql: str, *, limit: int | None = None) -> Rows:
        """The rows of one SELECT, or the first `limit` of them."""
        select = self.engine.check_select(sql)
        with self.engine.read_only(), self.engine.cursor(select) as cursor:
            rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit + 1)
            complete = limit is None or len(rows) <= limit
            return Rows(list(cursor.keys()), [tuple(row) for row in rows[:limit]], complete)

    @takes()
    def results(self, table: str | None = None) -> Rows:
        """The rows of some results, by default the newest, in the order of the loaded file."""
        from bayesdb.api.arrow_rows import arrow_rows

        engine = self.engine
        with self._job():
            given = open_source(engine, table, ReadOptions()) if table else None
            with engine.transaction():
                source, _ = ResultStore(engine).open(given)
                if engine is engine.local and (rows := arrow_rows(engine.local, source)):
                    return rows
                return TableRows(engine.local.detached(engine.send(in_file_order(engine, source))))

    @takes()
    def save_query(self, sql: str, output: File) -> int:
        """Writes the rows of one SELECT to a file, and returns how many there were."""
        from bayesdb.files.writing import write

        engine, select = self.engine, self.engine.check_select(sql)
        with self._job(), engine.read_only():
            return write(engine.local, engine.send(select), output)
