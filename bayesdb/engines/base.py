"""What every engine does: run rendered SQL through SQLAlchemy, in transactions."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

import sqlalchemy
from sqlalchemy.exc import DBAPIError

from bayesdb.engines.sql import PREFIX, Column, Name, Row, Source, Sql, TableName, ViewName
from bayesdb.engines.writer import Writer
from bayesdb.errors import DatabaseError, UsageError, quoted

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bayesdb.engines.duck import DuckEngine

T = TypeVar("T")

ONLY_SELECT = "Only one statement that reads can be run here. Give one SELECT."
_SELECT = re.compile(r"(?is)(?:[\s(]|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|from|values)\b[\s*(]")


def is_select(given: object) -> bool:
    return isinstance(given, str) and _SELECT.match(given) is not None


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Splits work on many columns over statements, which have limits and plan slowly if wide."""
    return [items[start : start + size] for start in range(0, len(items), size)]


@dataclass(frozen=True)
class Table:
    """A table or view, as the catalog lists it."""

    name: Name
    is_view: bool
    comment: str | None
    kind: str | None = None
    """What DROP calls it, if that is neither TABLE nor VIEW."""
    is_readable: bool = True


class Engine(Writer):
    """One connection. A statement outside `transaction()` commits by itself."""

    def __init__(self, database: sqlalchemy.Engine) -> None:
        self.trace: Callable[[str], None] | None = None
        self.activity = ""
        """What is being done now, in a few words, for a progress display to read."""
        self._database = database
        self._local: DuckEngine | None = None
        self._serial = count(1)
        self._scratch: list[Name] = []
        with self._translated_errors():
            self._connection = database.connect().execution_options(no_parameters=True)

    def close(self) -> None:
        with self._translated_errors():
            self._connection.close()
            self._database.dispose()
        if self._local:
            self._local.close()

    @property
    def local(self) -> "DuckEngine":
        """The DuckDB that reads and writes files for this engine."""
        from bayesdb.engines.duck import DuckEngine

        self._local = self._local or DuckEngine()
        return self._local

    def run(self, statement: Sql) -> None:
        with self.cursor(statement):
            pass

    def rows(self, query: Sql) -> list[Row]:
        with self.cursor(query) as cursor:
            return [tuple(row) for row in cursor.fetchall()]

    def pairs(self, query: Sql) -> dict[Any, Any]:
        """A query of two columns as a dict."""
        return {row[0]: row[1] for row in self.rows(query)}

    def arrays(self, query: Sql, width: int) -> "list[NDArray[Any]]":
        """The columns of a query whose values are all numbers."""
        import numpy as np

        rows = self.rows(query)
        return [np.array([row[i] for row in rows]) for i in range(width)]

    def summary_of_arrays(self, purpose: str, columns: "Mapping[str, NDArray[Any]]") -> Name:
        """Columns of numbers, with at least one row, as a summary."""
        rows = list(zip(*(column.tolist() for column in columns.values()), strict=True))
        given = self.literal_rows(list(columns), rows)
        return self.summary(purpose, self.sql("SELECT * FROM {} AS given", given))

    def value(self, query: Sql) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(query)
        return rows[0][0] if rows else None

    def size_if_short(self, source: Source) -> int:
        """Its rows before any join, or 0 if they are more than `Capabilities.short_rows`."""
        most = self.dialect.capabilities.short_rows
        query = "SELECT count(*) FROM (SELECT 1 FROM {} AS source LIMIT {}) AS first_rows"
        size: int = most and self.value(self.sql(query, source.relation, most + 1))
        return size if size <= most else 0

    @contextmanager
    def cursor(self, statement: Sql) -> Iterator[sqlalchemy.CursorResult[Any]]:
        """A statement's result, to fetch piece by piece before the next statement runs."""
        if self.trace:
            self.trace(statement.text)
        with (
            self.transaction(),
            self._translated_errors(),
            self._connection.exec_driver_sql(statement.text) as result,
        ):
            yield result

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A nested one joins the outer one, and a failed statement ends both."""
        if self.in_transaction():
            yield
            return
        with self._translated_errors(), self._connection.begin():
            yield

    def in_transaction(self) -> bool:
        return self._connection.in_transaction()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps other runs from writing meanwhile. A DuckDB file has one writer anyway."""
        yield

    @contextmanager
    def workspace(self) -> Iterator[None]:
        """Drops, at its end, the scratch tables made inside it."""
        start = len(self._scratch)
        try:
            yield
        except Exception:
            if not self.in_transaction():  # else the rollback is still to come
                self._drop_scratch(start)
            raise
        self._drop_scratch(start)

    def scratch_name(self, purpose: str) -> Name:
        """A new name for a temporary table that lasts until the end of the workspace."""
        self._scratch.append(TableName(f"{PREFIX}{purpose}_{next(self._serial)}"))
        return self._scratch[-1]

    def has_scratch(self, table: object) -> bool:
        """Whether a scratch table's workspace is still open."""
        return table in self._scratch

    def scratch(self, purpose: str, *queries: Sql) -> Name:
        """The rows of one or more like queries as a temporary table."""
        name = self.scratch_name(purpose)
        self.create_scratch(name, list(queries))
        return name

    def summary(self, purpose: str, *queries: Sql) -> Name:
        """A scratch table which, since it holds no rows of the user's, may leave a cluster."""
        name = self.scratch_name(purpose)
        self.create_summary(name, list(queries))
        return name

    def create_summary(self, table: Name, queries: list[Sql]) -> None:
        self.create_scratch(table, queries)

    def create_scratch(self, table: Name, queries: list[Sql]) -> None:
        self._create_table("TEMPORARY", table, queries)

    def insert(self, table: Name, rows: Sequence[Row]) -> None:
        """Adds a few rows that were made in Python."""
        if rows:
            given = self.literal_rows([f"c{i}" for i in range(len(rows[0]))], rows)
            self.run(self.sql("INSERT INTO {} SELECT * FROM {} AS given", table, given))

    def change(self, statement: Sql) -> None:
        """Inserts into or drops a user's table. It may take effect only at the commit."""
        self.run(statement)

    def describe(self, table: Name, comment: str | None) -> None:
        """Sets a table's comment, where the catalog keeps comments."""
        self.run(self.sql("COMMENT ON TABLE {} IS {}", table, comment))

    def find_table(self, name: str) -> Table | None:
        """The table or view that a user means: `name` or `schema.name`, in any letter case."""
        tables = self.tables()
        here = f"{self.current_schema()}." if "." in name else ""
        for fold in (str, str.lower):
            for table in tables:
                if fold(name) in (fold(str(table.name)), fold(f"{here}{table.name}")):
                    return table
        return None

    def new_table_name(self, name: str) -> Name:
        """What a user means by a name that no table has: a dot sets off a schema that exists."""
        schema, _, table = name.partition(".")
        query = "SELECT schema_name FROM information_schema.schemata WHERE lower(schema_name) = {}"
        if table and (found := self.value(self.sql(query, schema.lower()))):
            return TableName(table, None if found == self.current_schema() else found)
        return TableName(name)

    def check_schema(self, name: str) -> None:
        """Refuses a name that a user typed for a new table, if its schema does not exist."""
        if "." in name and not self.find_table(name) and self.new_table_name(name) == Name(name):
            raise UsageError(
                f"There is no schema {quoted(name.partition('.')[0])} for {quoted(name)}. "
                "Create it, or give a name without a dot."
            )

    def declared_types(self, table: Name) -> dict[str, str]:
        """Each column's type with any limits that `columns` leaves out, as in numeric(6,2)."""
        return {column.name: column.type for column in self.columns(table)}

    def current_schema(self) -> str:
        return str(self.value(Sql("SELECT current_schema()")))

    @property
    def cores(self) -> int:
        """How many of this machine's the work may use."""
        return os.cpu_count() or 1

    def in_parts(
        self, source: Source, rows: int, has_text: bool, line: Column | None = None
    ) -> Source:
        """The same rows, for a scan that every core should share in. `line` numbers them."""
        return source

    @contextmanager
    def joins_as_written(self) -> Iterator[None]:
        """For queries whose right tables are the smaller ones, which a planner may not see."""
        yield

    def progress(self) -> float | None:
        """How far the running statement is, from 0 to 1, if known. Any thread may ask."""
        return None

    @abstractmethod
    def read_only(self) -> AbstractContextManager[None]:
        """A transaction for a user's query, which must not write in any way."""

    @abstractmethod
    def replace_table(self, table: Name, *queries: Sql, comment: str | None = None) -> Name:
        """Makes a table hold some like queries' rows. Returns where they are until the commit.

        The first query may read the table that it replaces.
        """

    @abstractmethod
    def receive(self, staged: Name) -> Name:
        """A table of `local` as a scratch table here."""

    @abstractmethod
    def send(self, query: Sql) -> Sql:
        """A query for `local` that gives the rows of a query here, in their order."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The stored tables and views. Only those outside the current schema name theirs."""

    @abstractmethod
    def columns(self, source: Name | Sql) -> list[Column]:
        """The columns of a table or a query."""

    def check_select(self, query: str) -> Sql:
        """A user's SQL, ready to be a subquery, if it is one statement that only reads."""
        if not is_select(query):
            raise UsageError(ONLY_SELECT)
        return Sql.of_user(re.sub(r";\s*(--[^\n']*\s*)*+$", "", query))

    def explain_error(self, error: BaseException) -> str:
        """The driver's error as a cause and, where one is known, a fix."""
        return str(error).strip()

    def _create_table(self, kind: str, table: Name, queries: Sequence[Sql]) -> None:
        self.run(self.sql("CREATE {} TABLE {} AS\n{}", Sql(kind), table, queries[0]))
        for query in queries[1:]:
            self.run(self.sql("INSERT INTO {}\n{}", table, query))

    def _tables(self, template: str) -> list[Table]:
        return [
            Table((ViewName if is_view else TableName)(name, schema), is_view, *facts)
            for schema, name, is_view, *facts in self.rows(self.render(template))
        ]

    def _drop_scratch(self, start: int) -> None:
        if self._local and not start:
            self._local._drop_scratch(0)
        with self.transaction():
            while len(self._scratch) > start:
                self._drop_scratch_table(self._scratch.pop())

    def _drop_scratch_table(self, table: Name) -> None:
        self.run(self.sql("DROP TABLE IF EXISTS {}", table))

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise DatabaseError(self.explain_error(error.orig or error)) from error.orig
