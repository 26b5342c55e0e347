"""DuckDB, the default engine."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import duckdb

from bayesdb.engines.base import Engine, Table
from bayesdb.engines.dbapi import plain_engine
from bayesdb.engines.duck_dialect import DuckDialect
from bayesdb.engines.duck_file import OpenFile
from bayesdb.engines.duck_row_groups import fit_row_groups, in_parts, useful_parts
from bayesdb.engines.duck_select import reading_select
from bayesdb.engines.sql import PREFIX, ROW, Column, Family, Name, Source, Sql, TableName
from bayesdb.errors import DatabaseError, UsageError, masked, quoted

if TYPE_CHECKING:
    from numpy.typing import NDArray

MEMORY = ":memory:"
STRING_VIEWS = {"produce_arrow_string_view": "true", "arrow_output_version": "1.4"}
"""The layout of text that DuckDB and Polars both use themselves."""

_OPENING = threading.Lock()  # nobody may join a database while it is opened again
_DISABLED_OPTIMIZERS = (
    "partial_aggregate_pushdown",  # it would add up each row by itself before a join to its fold
    "common_subexpressions",  # it takes longer to search a model's rules than they take to run
    "compressed_materialization",  # it plans a sort in the square of the number of columns
)
_FAMILIES = {
    Family.TEXT: r"VARCHAR|ENUM\(.*\)|UUID|TIME|TIME WITH TIME ZONE",
    Family.INTEGER: r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DECIMAL\(\d+,0\)",
    Family.FLOAT: r"FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)",
    Family.BOOLEAN: r"BOOLEAN",
    Family.DATE: r"DATE",
    Family.TIMESTAMP: r"TIMESTAMP[A-Z_ ]*",
}


@dataclass(frozen=True)
class _FullName(TableName):
    """A table whose schema is named like a database, as in sales.duckdb with a schema sales."""

    database: str = ""


class _FullSpelling(DuckDialect):
    def quote(self, value: object) -> str:
        text = super().quote(value)
        return f"{self.identifier(value.database)}.{text}" if isinstance(value, _FullName) else text


_FULL_SPELLING = _FullSpelling()


class DuckEngine(Engine):
    dialect = DuckDialect()

    def __init__(
        self,
        path: str = MEMORY,
        *,
        read_only: bool = False,
        create: bool = True,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        self.path = path
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "disabled_optimizers": ",".join(_DISABLED_OPTIMIZERS),
            "max_vacuum_tasks": 0,  # else closing rewrites a new table to merge its row groups
            "write_buffer_row_group_count": 1,  # compress new rows while they are in the cache
            "python_enable_replacements": False,  # else a table name can mean a local variable
            "storage_compatibility_version": "v1.4.0",  # what analysts' clients can open
        }
        if threads:
            config["threads"] = threads
        if memory_limit:
            if not re.fullmatch(r"[1-9][\d.]*\s*[kmgt]i?b|0\.\d+\s*[gt]i?b", memory_limit, re.I):
                raise UsageError(f"--memory-limit is {quoted(memory_limit)}. Give a size like 2GB.")
            config["memory_limit"] = memory_limit
        self._file = None if path == MEMORY else _database_file(path, read_only or not create)
        if self._file:  # DuckDB's own choice would start with the prefix below
            config["temp_directory"] = f"{self._file.path}.tmp"

        def connect() -> Connection:
            # Without the prefix, DuckDB opens a CSV file as a database whose writes are lost.
            target = f"duckdb:{self._file.path}" if self._file else MEMORY
            with _OPENING:
                self.driver = duckdb.connect(target, read_only and path != MEMORY, config)
                if self._file and not read_only:
                    fit_row_groups(self.driver, target)
            self.driver.execute(
                "SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
                "SET progress_bar_time = 0; SET TimeZone = 'UTC'"
            )
            self.connection = Connection(self.driver)
            return self.connection

        try:
            super().__init__(plain_engine(connect, duckdb.Error))
            if self._file:
                self._file.hold(read_only)
        except DatabaseError:
            self._file = None  # a traceback that is kept must not keep the lock
            raise
        except FileNotFoundError:  # DuckDB has handed out the database that it had open
            self.close()
            raise DatabaseError(
                f"{quoted(path, 200)} was deleted while it was open. "
                "Close the earlier connection, then connect again."
            ) from None

    def close(self) -> None:
        super().close()
        self._file = None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._file.writing if self._file else nullcontext():
            yield

    @property
    def local(self) -> "DuckEngine":
        return self

    @property
    def folder(self) -> Path | None:
        """Where the database's file is."""
        return self._file.path.parent if self._file else None

    @property
    def files(self) -> list[str]:
        """The database's file and its write-ahead log."""
        return [f"{self._file.path}{suffix}" for suffix in ("", ".wal")] if self._file else []

    @contextmanager
    def files_opened(self) -> Iterator[set[str]]:
        """A set that holds, afterwards, the files that statements opened meanwhile."""
        opened: set[str] = set()
        # The log is the whole database's. A cursor is a session that no failed statement ends.
        with self.exclusive(), self.driver.cursor() as session:
            session.execute("CALL enable_logging('FileSystem', storage = 'memory')")
            try:
                yield opened
                query = "SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem')"
                opened.update(path for (path,) in session.execute(query).fetchall())
            finally:
                session.execute("CALL disable_logging(); CALL truncate_duckdb_logs()")

    def receive(self, staged: Name) -> Name:
        return staged

    def send(self, query: Sql) -> Sql:
        return query

    def register(self, table: Name, rows: object) -> None:
        """Copies an Arrow table, or a dict of NumPy arrays, into a temporary table."""
        view = Name(f"{PREFIX}given")
        self.driver.register(view.text, rows)
        self.create_scratch(table, [self.sql("SELECT * FROM {}", view)])
        self.driver.unregister(view.text)

    def scratch_view(self, purpose: str, rows: object) -> Name:
        """An Arrow table, read where it is until the end of the workspace."""
        view = self.scratch_name(purpose)
        with self.transaction():
            self.driver.register(view.text, rows)
        self._views.add(view)
        return view

    def _drop_scratch_table(self, table: Name) -> None:
        if table in self._views:
            self._views.remove(table)
            self.driver.unregister(table.text)
        else:
            super()._drop_scratch_table(table)

    @cached_property
    def _views(self) -> set[Name]:
        return set()

    def arrow(self, query: Sql) -> Any:
        """A query's rows as a pyarrow table, with text as views."""
        with self._translated_errors(), settings(self.driver, STRING_VIEWS):
            return self.driver.sql(query.text).to_arrow_table()

    def detached(self, query: Sql) -> duckdb.DuckDBPyConnection:
        """A database in memory, which outlasts this one, with a query's rows as the table rows."""
        other = duckdb.connect(MEMORY, config={"autoinstall_known_extensions": False})
        lossless = STRING_VIEWS | {"arrow_lossless_conversion": "true"}
        with self._translated_errors(), settings(self.driver, lossless):
            other.register("given", self.driver.sql(query.text).__arrow_c_stream__())
            other.execute("CREATE TABLE rows AS FROM given; DROP VIEW given")
        return other

    @contextmanager
    def read_only(self) -> Iterator[None]:
        with self.transaction():
            self.run(Sql("ROLLBACK; BEGIN TRANSACTION READ ONLY"))
            yield

    def replace_table(self, table: Name, *queries: Sql, comment: str | None = None) -> Name:
        with self.transaction():
            self._create_table("OR REPLACE", table, queries)
            self.describe(table, comment)
            if self._file:
                self._file.start_flush()
        return table

    def arrays(self, query: Sql, width: int) -> "list[NDArray[Any]]":
        with self.cursor(query):
            return cast("list[NDArray[Any]]", list(self.driver.fetchnumpy().values()))

    def summary_of_arrays(self, purpose: str, columns: "Mapping[str, NDArray[Any]]") -> Name:
        table = self.scratch_name(purpose)
        self.register(table, dict(columns))
        return table

    def tables(self) -> list[Table]:
        return [
            Table(self._name(name, schema, database), is_view, comment)
            for database, schema, name, is_view, comment in self.rows(
                self.render("catalog/duckdb_tables")
            )
        ]

    def new_table_name(self, name: str) -> Name:
        table = super().new_table_name(name)
        return self._name(table.text, table.parent, self.value(Sql("SELECT current_database()")))

    def _name(self, table: str, schema: str | None, database: str) -> Name:
        if not schema or schema.lower() not in (database.lower(), "temp", "system"):
            return TableName(table, schema)
        self.dialect = _FULL_SPELLING
        return _FullName(table, schema, database)

    def columns(self, source: Name | Sql) -> list[Column]:
        if isinstance(source, Name):  # DESCRIBE takes time in the square of a table's width
            query = self.sql(
                "SELECT name, type FROM pragma_table_info({})", self.dialect.quote(source)
            )
        else:
            query = self.sql("DESCRIBE SELECT * FROM ({}\n)", source)
        return [
            Column(name, type_name, Family.of(type_name, _FAMILIES))
            for name, type_name, *_ in self.rows(query)
        ]

    def check_select(self, query: str) -> Sql:
        with self._translated_errors():
            return Sql.of_user(reading_select(self.driver, query))

    @cached_property
    def cores(self) -> int:
        return int(self.value(Sql("SELECT current_setting('threads')")))

    def in_parts(
        self, source: Source, rows: int, has_text: bool, line: Column | None = None
    ) -> Source:
        parts = useful_parts(rows, has_text, self.cores)
        return in_parts(self, source, rows, line or source.find(ROW), parts)

    @contextmanager
    def joins_as_written(self) -> Iterator[None]:
        """DuckDB expects one row from each list, so it would hash all words of all texts."""
        name = "disabled_optimizers"  # the whole database's, and a failed statement spares a cursor
        now = self.value(self.sql("SELECT current_setting({})", name))
        off = f"{now},join_order,build_side_probe_side"
        with self.exclusive(), self.driver.cursor() as session, settings(session, {name: off}):
            yield

    def progress(self) -> float | None:
        percent = self.driver.query_progress()
        return percent / 100 if percent >= 0 else None

    def explain_error(self, error: BaseException) -> str:
        message, name = str(error).strip(), quoted(self.path, 200)
        if "Could not set lock" in message and "Conflicting lock" in message:
            found = re.search(r"lock is held in (.*?) \(PID (\d+)\)", message)
            holder = f"{Path(found[1]).name} (process {found[2]})" if found else "another program"
            return f"The database {name} is in use by {holder}. Close it there, then try again."
        if re.search("with a different configuration|Unique file handle conflict", message):
            return (
                f"This program has {name} open already, with other settings. Close that "
                "connection, or connect with the same read_only, threads and memory_limit."
            )
        if "is not a valid DuckDB database file" in message:
            return f"{name} is not a DuckDB database. Give --db another path."
        if cause := re.search("No space left on device|File too large|quota exceeded", message):
            return f"Cannot write: {cause[0].lower()}. Free some space, then try again."
        if isinstance(error, duckdb.OutOfMemoryException):
            return f"{message.splitlines()[0]}. Raise --memory-limit, or lower --threads."
        return message.split("\n\nLINE ")[0]

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            with super()._translated_errors():
                yield
        except duckdb.Error as error:  # from the driver's own calls
            raise DatabaseError(self.explain_error(error)) from error
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # how DuckDB reports Ctrl-C
                raise
            self.driver.interrupt()  # its worker threads are still at it
            raise KeyboardInterrupt from None


@contextmanager
def settings(driver: duckdb.DuckDBPyConnection, wanted: Mapping[str, str]) -> Iterator[None]:
    """Gives some settings other values for a while."""

    def change(values: Mapping[str, str]) -> dict[str, str]:
        reading = ", ".join(f"current_setting('{name}')::VARCHAR" for name in values)
        old = dict(zip(values, driver.execute(f"SELECT {reading}").fetchall()[0], strict=True))
        for name, value in values.items() - old.items():
            driver.execute(f"SET {name} = {DuckEngine.dialect.quote(value)}")
        return old

    before = change(wanted)
    try:
        yield
    finally:
        change(before)


def _database_file(given: str, must_exist: bool) -> OpenFile:
    """Never opens it: closing it again would drop the lock of an earlier connection."""
    path, name = Path(given), quoted(given, 200)
    if not os.path.exists(path):  # noqa: PTH110 - Path raises on a name that is too long
        if masked(given) != given:
            raise UsageError(
                f"--db is {name}, which is neither a file nor a URL. "
                "Write a URL as in postgresql://user@host/database."
            )
        if must_exist:
            raise DatabaseError(
                f"There is no database {name}. Check --db, or make one with `bayesdb load`."
            )
    elif not path.is_file():
        raise DatabaseError(f"Cannot open {name}: it is not a file. Check --db.")
    return OpenFile.at(path)


class Connection:
    """A DB-API connection that is its own cursor: DuckDB's `cursor()` starts another session."""

    def __init__(self, driver: duckdb.DuckDBPyConnection) -> None:
        self.driver = driver

    def __getattr__(self, name: str) -> Any:
        return getattr(self.driver, name)

    def cursor(self) -> "Connection":
        return self

    def close(self) -> None:
        """Ends the cursor."""

    def disconnect(self) -> None:
        self.driver.close()

    def rollback(self) -> None:
        try:
            self.driver.rollback()
        except duckdb.TransactionException as error:
            if "no transaction is active" not in str(error):
                raise
