"""DuckDB, the default engine."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import duckdb

from bayesdb.engines.base import ONLY_SELECT, Engine, Table
from bayesdb.engines.dbapi import plain_engine
from bayesdb.engines.duck_spelling import DuckSpelling
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Sql
from bayesdb.errors import DatabaseError, UsageError, quoted

if TYPE_CHECKING:
    from numpy.typing import NDArray

MEMORY = ":memory:"
STRING_VIEWS = "produce_arrow_string_view"
"""The layout of text that DuckDB and Polars both use themselves."""

_FAMILIES = {
    Family.TEXT: r"VARCHAR|ENUM\(.*\)|UUID|TIME|TIME WITH TIME ZONE",
    Family.INTEGER: r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DECIMAL\(\d+,0\)",
    Family.FLOAT: r"FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)",
    Family.BOOLEAN: r"BOOLEAN",
    Family.DATE: r"DATE",
    Family.TIMESTAMP: r"TIMESTAMP[A-Z_ ]*",
}


class DuckEngine(Engine):
    spelling = DuckSpelling()
    writes_in_batches = True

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
            # It would add up each row by itself before a join to the rows' folds or sums.
            "disabled_optimizers": "partial_aggregate_pushdown",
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
        if path != MEMORY:
            _check_database_file(Path(path), must_exist=read_only or not create)
            path = str(Path(path).absolute())  # a relative "md:x" would name an extension

        def connect() -> _Connection:
            self.driver = duckdb.connect(path, read_only and path != MEMORY, config)
            self.driver.execute(
                "SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
                "SET progress_bar_time = 0"
            )
            self.connection = _Connection(self.driver)
            return self.connection

        super().__init__(plain_engine(connect, duckdb.Error))

    @property
    def local(self) -> "DuckEngine":
        return self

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

    def detached(self, query: Sql) -> duckdb.DuckDBPyConnection:
        """A database in memory, which outlasts this one, with a query's rows as the table rows."""
        other = duckdb.connect(MEMORY, config={"autoinstall_known_extensions": False})
        try:
            with arrow_settings(self.driver, "arrow_lossless_conversion", STRING_VIEWS):
                other.register("given", self.driver.sql(query.text).__arrow_c_stream__())
                other.execute("CREATE TABLE rows AS FROM given; DROP VIEW given")
        except duckdb.Error as error:
            raise DatabaseError(self.explain_error(error)) from error
        return other

    @contextmanager
    def read_only(self) -> Iterator[None]:
        with self.transaction():
            self.run(Sql("ROLLBACK; BEGIN TRANSACTION READ ONLY"))
            yield

    def replace_table(self, table: Name, *queries: Sql, comment: str | None = None) -> Name:
        with self.transaction():
            self._create_table("OR REPLACE", table, queries)
            self._describe(table, comment)
        return table

    def arrays(self, query: Sql, width: int) -> "list[NDArray[Any]]":
        with self.cursor(query):
            return cast("list[NDArray[Any]]", list(self.driver.fetchnumpy().values()))

    def summary_of_arrays(self, purpose: str, columns: "Mapping[str, NDArray[Any]]") -> Name:
        table = self.scratch_name(purpose)
        self.register(table, dict(columns))
        return table

    def tables(self) -> list[Table]:
        return self._tables("catalog/duckdb_tables")

    def columns(self, source: Name | Sql) -> list[Column]:
        pattern = "DESCRIBE {}" if isinstance(source, Name) else "DESCRIBE SELECT * FROM ({}\n)"
        return [
            Column(name, type_name, Family.of(type_name, _FAMILIES))
            for name, type_name, *_ in self.rows(self.sql(pattern, source))
        ]

    def check_select(self, query: str) -> Sql:
        try:
            statements = self.driver.extract_statements(query)
        except duckdb.Error as error:
            raise DatabaseError(self.explain_error(error)) from error
        text = query.encode()
        tokens = duckdb.tokenize(query)  # each with its start in bytes
        starts = [start for start, kind in tokens if kind.name != "comment"]
        while starts and text[starts[-1]] == ord(";"):
            text = text[: starts.pop()]
        if len(statements) != 1 or statements[0].type.name not in ("SELECT", "MULTI"):  # a PIVOT
            raise UsageError(ONLY_SELECT)
        return Sql(text.decode())

    def progress(self) -> float | None:
        percent = self.driver.query_progress()
        return percent / 100 if percent >= 0 else None

    def explain_error(self, error: BaseException) -> str:
        message = str(error).strip()
        if holder := re.search(r"Conflicting lock is held in (.*?) \(PID (\d+)\)", message):
            return (
                f"The database {quoted(self.path, 200)} is in use by {Path(holder[1]).name} "
                f"(process {holder[2]}). Close it there, then try again."
            )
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
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # how DuckDB reports Ctrl-C
                raise
            self.driver.interrupt()  # its worker threads are still at it
            raise KeyboardInterrupt from None


@contextmanager
def arrow_settings(driver: duckdb.DuckDBPyConnection, *names: str) -> Iterator[None]:
    """Switches on, for a while, some settings of the rows that leave as Arrow."""
    settings = dict.fromkeys(names, "true") | {"arrow_output_version": "'1.4'"}
    driver.execute(";".join(f"SET {name} = {value}" for name, value in settings.items()))
    try:
        yield
    finally:
        driver.execute(";".join(f"RESET {name}" for name in settings))


def _check_database_file(path: Path, must_exist: bool) -> None:
    """DuckDB itself opens a CSV file as a database in memory, whose writes are then lost."""
    name = quoted(path, 200)
    if not path.exists():
        if must_exist:
            raise DatabaseError(
                f"There is no database {name}. Check --db, or make one with `bayesdb load`."
            )
        return
    try:
        with path.open("rb") as file:
            magic = file.read(12)[8:]
    except OSError as error:
        raise DatabaseError(f"Cannot open {name}: {error.strerror}. Check --db.") from error
    if magic != b"DUCK":
        raise DatabaseError(f"{name} is not a DuckDB database. Give --db another path.")


class _Connection:
    """A DB-API connection that is its own cursor: DuckDB's `cursor()` starts another session."""

    def __init__(self, driver: duckdb.DuckDBPyConnection) -> None:
        self.driver = driver

    def __getattr__(self, name: str) -> Any:
        return getattr(self.driver, name)

    def cursor(self) -> "_Connection":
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
