"""A Spark session as a DB-API connection with transactions, which Spark does not have.

Rows stay in the cluster. Counts come to a DuckDB on the driver, and statements that read only
counts run there: on Spark each would be a job of a second. That DuckDB also holds a copy of the
bayesdb_ tables. New tables are written aside, and a commit renames them into place.
"""

import json
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any
from uuid import uuid4

import duckdb

from bayesdb.engines.base import Table
from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.spark_spelling import DUCKDB_MACROS, SparkSpelling, for_duckdb, named_tables
from bayesdb.engines.sql import PREFIX, Name, Row

ON_SPARK = "/* on Spark */ "
"""Starts SQL that is not ours, or that is about rows even though it may name no table."""

_STORE = Name(f"{PREFIX}store")
_OLD = f"{PREFIX}old_"
_PIECE_BYTES = 48 * 2**20  # a task may have 128 MB
_quote = SparkSpelling().quote


class SparkError(Exception):
    pass


class Session:
    def __init__(self, spark: Any) -> None:
        self.spark = spark
        self.description: Sequence[Sequence[Any]] | None = None
        self.rowcount = -1
        self.schemas: set[str | None] = {None}
        self.near = DuckEngine()
        self.summaries: set[str] = set()
        """The scratch tables that are in `near`."""
        self._sent: set[str] = set()
        self._rows: list[Row] = []
        self._tables: list[Table] | None = None
        self._store_version: str | None = None
        self._store_changed = False
        self._asides: dict[Name, Name] = {}
        self._deferred: list[str] = []
        for signature, body in DUCKDB_MACROS.items():
            self.near.driver.execute(f"CREATE MACRO {signature} AS {body}")

    def cursor(self) -> "Session":
        return self

    def close(self) -> None:
        """Ends the cursor."""

    def disconnect(self) -> None:
        self.near.close()

    def execute(self, statement: str) -> None:
        try:
            if self.is_near(statement):
                self._store_changed |= statement.startswith(("INSERT", "DELETE", "CREATE TABLE"))
                result = self.near.driver.execute(for_duckdb(statement))
                self.description, self._rows = result.description, result.fetchall()
            else:
                frame = self.frame(statement)
                self.description = [(name, None) for name in frame.columns] or None
                self._rows = [tuple(row) for row in frame.collect()]
        except duckdb.Error as error:
            raise SparkError(error) from error

    def fetchall(self) -> list[Row]:
        return self.fetchmany(len(self._rows))

    def fetchmany(self, size: int) -> list[Row]:
        rows, self._rows = self._rows[:size], self._rows[size:]
        return rows

    def is_near(self, statement: str) -> bool:
        names = named_tables(statement) - self.summaries
        return ON_SPARK not in statement and (not names or names <= self._stored())

    def frame(self, statement: str) -> Any:
        """A statement on Spark, after the summaries that it reads have been sent there."""
        for name in named_tables(statement) & self.summaries - self._sent:
            self.upload(name, self.near.driver.table(name).to_arrow_table())
            self._sent.add(name)
        return self.spark.sql(statement)

    def upload(self, view: str, rows: Any) -> None:
        """An Arrow table as a temporary view. It goes in pieces, since tasks carry their rows."""
        from pyspark.sql.pandas.types import from_arrow_schema

        # Else Spark would shift times that have no zone by that of the session.
        schema = from_arrow_schema(rows.schema, prefer_timestamp_ntz=True)
        spark_bytes = rows.nbytes + 16 * rows.num_rows * rows.num_columns
        size = max(1, rows.num_rows * _PIECE_BYTES // max(1, spark_bytes))
        pieces = [
            self.spark.createDataFrame(rows.slice(start, size), schema)
            for start in range(0, max(1, rows.num_rows), size)
        ]
        reduce(lambda left, right: left.union(right), pieces).createOrReplaceTempView(view)

    def drop_scratch(self, name: str) -> None:
        if name in self.summaries:
            self.near.driver.execute(f"DROP TABLE IF EXISTS {name}")
        if name in self._sent or name not in self.summaries:
            self.spark.catalog.dropTempView(name)

    def write_aside(self, table: Name, query: str, comment: str | None) -> Name:
        """Returns the name under which the rows can be read until the commit."""
        aside = self._asides[table] = Name(f"{PREFIX}new_{uuid4().hex}", table.parent)
        described = f"COMMENT {_quote(comment)}" if comment else ""
        self.frame(f"CREATE TABLE {_quote(aside)} USING parquet {described} AS\n{query}")
        return aside

    def defer(self, statement: str) -> None:
        self._deferred.append(statement)

    def begin(self) -> None:
        self.near.driver.begin()

    def commit(self) -> None:
        try:
            changed, views = self._store_changed, self._write_store() if self._store_changed else []
            for table, aside in reversed(self._asides.items()):  # a model before its results
                self._switch(table, aside)
            for statement in (*views, *self._deferred):
                self.frame(statement)
        except BaseException:
            self.rollback()
            raise
        if changed or self._asides or self._deferred:
            self.forget_tables()
        self._store_changed, self._asides, self._deferred = False, {}, []
        self.near.driver.commit()

    def rollback(self) -> None:
        asides = self._asides.values()
        self._store_changed, self._asides, self._deferred = False, {}, []
        self._tables = self._store_version = None
        self.near.connection.rollback()
        for aside in asides:
            self.spark.sql(f"DROP TABLE IF EXISTS {_quote(aside)}")

    def forget_tables(self) -> None:
        self._tables = None

    def tables(self) -> list[Table]:
        if self._tables is None:
            self._tables = [table for schema in self.schemas for table in self._list(schema)]
            self._read_store()
        listed = {table.name for table in self._tables}
        unlisted = (Table(Name(name), False, None) for name in self._stored())
        return [*self._tables, *(table for table in unlisted if table.name not in listed)]

    def _stored(self) -> set[str]:
        query = "SELECT table_name FROM duckdb_tables() WHERE NOT temporary"
        return {name for (name,) in self.near.driver.execute(query).fetchall()}

    def _list(self, schema: str | None) -> list[Table]:
        where = f"IN {_quote(Name(schema))}" if schema else ""
        tables = {}
        for row in self.spark.sql(f"SHOW TABLE EXTENDED {where} LIKE '*'").collect():
            facts = dict(re.findall(r"^(Type|Comment): (.*)$", row.information, re.MULTILINE))
            if not (row.isTemporary and schema):
                is_view = row.isTemporary or facts.get("Type") == "VIEW"
                name = Name(row.tableName, schema)
                tables[row.tableName] = Table(name, is_view, facts.get("Comment"))
        for name, old in tables.items():  # a run was killed between its two renames
            if name.startswith(_OLD) and name.removeprefix(_OLD) not in tables:
                self._rename(old.name, Name(name.removeprefix(_OLD), schema))
                return self._list(schema)
        return list(tables.values())

    def _version_in(self, tables: Sequence[Table]) -> str:
        return next((table.comment or "" for table in tables if table.name == _STORE), "")

    def _read_store(self) -> None:
        """All bayesdb_ tables are views of one, so that they change together."""
        version, near = self._version_in(self._tables or ()), self.near.driver
        if version == self._store_version or self._store_changed:
            return
        for name in self._stored():
            near.execute(f"DROP TABLE {name}")
        if version:
            self.spark.catalog.refreshTable(_STORE.text)
            stored = near.from_arrow(self.spark.table(_STORE.text).toArrow())
            for name, columns in json.loads(version)["tables"].items():
                part = stored.filter(
                    duckdb.ColumnExpression("part") == duckdb.ConstantExpression(name)
                )
                part.select(*map(duckdb.ColumnExpression, columns)).create(name)
        self._store_version = version

    def _write_store(self) -> list[str]:
        """Writes the bayesdb_ tables aside. Returns the statements that make missing views."""
        near, names = self.near.driver, sorted(self._stored())
        parts = " UNION ALL BY NAME ".join(f"SELECT '{n}' AS part, * FROM {n}" for n in names)
        columns = {name: near.table(name).columns for name in names}
        version, view = json.dumps({"version": uuid4().hex, "tables": columns}), f"{PREFIX}parts"
        self.upload(view, near.sql(parts).to_arrow_table())
        self.write_aside(_STORE, f"SELECT /*+ COALESCE(1) */ * FROM {view}", version)
        self.spark.catalog.dropTempView(view)
        tables = self._list(None)
        if self._version_in(tables) != self._store_version:
            raise SparkError("Another run changed the models meanwhile. Try again")
        self._store_version = version
        return [
            f"CREATE VIEW {name} AS SELECT {_quote([*map(Name, columns[name])])} "
            f"FROM {_STORE.text} WHERE part = '{name}'"
            for name in set(names) - {table.name.text for table in tables}
        ]

    def _switch(self, table: Name, aside: Name) -> None:
        old = Name(_OLD + table.text, table.parent)
        known = {str(found.name).lower() for found in self._tables or self.tables()}
        if str(old).lower() in known:
            self.spark.sql(f"DROP TABLE {_quote(old)}")
        if replacing := str(table).lower() in known:
            self._rename(table, old)
        self._rename(aside, table)
        if replacing:
            self.spark.sql(f"DROP TABLE {_quote(old)}")

    def _rename(self, table: Name, name: Name) -> None:
        self.spark.sql(f"ALTER TABLE {_quote(table)} RENAME TO {_quote(name)}")
