"""PostgreSQL, through psycopg 3."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import sqlalchemy

from bayesdb.engines.base import Table, is_select
from bayesdb.engines.postgres_copy import copy_in, copy_out
from bayesdb.engines.postgres_refill import declared_columns, refill
from bayesdb.engines.postgres_session import PostgresSession
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Sql
from bayesdb.errors import DatabaseError, DataError, UsageError, quoted


class PostgresEngine(PostgresSession):
    def __init__(self, url: str | sqlalchemy.Engine) -> None:
        super().__init__(url)
        self._owner = ""
        """Starts a working table's name. It tells the next run whether ours is still alive."""
        self._scratch_kind: str | None = None
        self._default_readers: list[str] = []
        self._inlined: dict[Name, Sql] = {}
        """The WITH clauses that stand for working tables, where no table can be made."""
        self._repeated: set[Name] = set()
        """Those of them that run their query anew in each statement."""

    def close(self) -> None:
        if self._scratch and not self._connection.invalidated:  # as after Ctrl-C at a prompt
            self._drop_scratch(0)
        super().close()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with super().exclusive():
            for (name,) in self.rows(self.render("catalog/postgres_leftovers")):
                self.run(self.sql("DROP TABLE IF EXISTS {}", Name(name)))
            yield

    @contextmanager
    def cursor(self, statement: Sql) -> Iterator[sqlalchemy.CursorResult[Any]]:
        with self.transaction():
            if statement.text.startswith(("DELETE", "UPDATE")):
                for (name,) in self.rows(self.render("catalog/postgres_unidentified")):
                    self.run(self.sql("ALTER TABLE {} REPLICA IDENTITY FULL", Name(name)))
            if used := self._inlined_in(statement):
                if not is_select(statement.text):
                    self._need_working_tables()
                self.run(Sql("SET LOCAL enable_nestloop = off"))  # each seems to have 100 rows
                statement = self.sql("WITH {} SELECT * FROM ({}\n) AS whole", used, statement)
            with super().cursor(statement) as result:
                yield result

    def scratch_name(self, purpose: str) -> Name:
        with self.transaction():
            self._find_rights()
            return super().scratch_name(f"{self._owner}_{purpose}")

    def scratch(self, purpose: str, *queries: Sql) -> Name:
        if any(query.tables & self._repeated for query in queries):  # its rows would not hold still
            self._need_working_tables()
        return super().scratch(purpose, *queries)

    def create_summary(self, table: Name, queries: list[Sql]) -> None:
        if self._scratch_kind:
            return self.create_scratch(table, queries)
        query = self.union(queries)
        types = [
            self.sql("{} {}", c, Sql('text COLLATE "C"' if c.type == "text" else c.type))
            for c in self.columns(query)
        ]
        pattern = "SELECT CAST(json_agg(summary) AS text) FROM ({}\n) AS summary"
        rows = self.value(self.sql(pattern, query))
        pattern = "{} AS (SELECT * FROM json_to_recordset({}) AS summary({}))"
        self._inlined[table] = self.sql(pattern, table, rows or "[]", types)

    def create_scratch(self, table: Name, queries: list[Sql]) -> None:
        """No other role may read it: the grants of default privileges go before the commit."""
        is_users = any(query.holds_users_sql for query in queries)
        if not (self._scratch_kind or is_users):
            self._inlined[table] = self.sql("{} AS MATERIALIZED ({}\n)", table, self.union(queries))
            self._repeated.add(table)
            return
        kind = self._need_working_tables()
        with self._as_user() if is_users else self.transaction():
            if is_users:
                queries = [self._unable_to_write(self.union(queries))]
                self.run(Sql("SAVEPOINT guarded"))
            self._create_table(kind, table, queries)
            if is_users:  # this makes the transaction writable again
                self.run(Sql("RELEASE guarded"))
            self.run(self.sql("ANALYZE {}", table))
            if readers := [*map(Name, self._default_readers)]:
                self.run(self.sql("REVOKE ALL ON {} FROM {}", table, readers))

    def replace_table(self, table: Name, *queries: Sql, comment: str | None = None) -> Name:
        whole = Name(table.text, table.parent or self.current_schema())  # not by the search path
        with self.transaction():
            found = self.rows(
                self.render("catalog/postgres_target", table=self.dialect.quote(whole))
            )
            obstacle, is_customised, described = found[0] if found else (None, False, None)
            if obstacle:
                raise DataError(f"{quoted(table)} {obstacle}. Use another table.")
            if is_customised:
                self._need_working_tables()
                refill(self, whole, self.scratch("refill", *queries), is_users=comment is None)
            elif found:
                aside = Name(f"{PREFIX}new_{uuid4().hex}", table.parent)
                self.run(self.sql("CREATE TABLE {} AS\n{}", aside, self.union(queries)))
                self.run(self.sql("DROP TABLE {}", whole))
                self.run(self.sql("ALTER TABLE {} RENAME TO {}", aside, Name(table.text)))
            else:  # under its own name, by which a subscriber knows it
                self.run(self.sql("CREATE TABLE {} AS\n{}", table, self.union(queries)))
            if described and not described.startswith("bayesdb "):  # the owner's, not our mark
                comment = comment or described
            if comment != described or not is_customised:
                self.describe(whole, comment)
        return table

    def receive(self, staged: Name) -> Name:
        with self.transaction(), self._translated_errors():
            self._need_working_tables()
            return copy_in(self, self.driver, staged)

    def send(self, query: Sql) -> Sql:
        with self.transaction(), self._translated_errors():
            return copy_out(self, self.driver, query)

    def new_table_name(self, name: str) -> Name:
        table = super().new_table_name(name)
        if len(table.text.encode()) > self.dialect.name_bytes:
            raise UsageError(
                f"{quoted(name, 200)} is longer than PostgreSQL's 63 bytes. Give a shorter name."
            )
        return table

    def tables(self) -> list[Table]:
        return self._tables("catalog/postgres_tables")

    def columns(self, source: Name | Sql) -> list[Column]:
        relation = source if isinstance(source, Name) else self.sql("({}\n)", source)
        with self.cursor(self.sql("SELECT * FROM {} AS described LIMIT 0", relation)) as result:
            found = [column[:2] for column in result.cursor.description or ()]
        query = self.render("catalog/postgres_types", oids=[0, *{oid for _, oid in found}])
        types = {oid: (name, _family(name, category)) for oid, name, category in self.rows(query)}
        return [Column(name, *types[oid]) for name, oid in found]

    def check_select(self, query: str) -> Sql:
        """The server is the judge: in brackets, only a single SELECT can be prepared."""
        select = super().check_select(query)
        probe = self.sql("EXPLAIN SELECT * FROM ({}\n) AS given", select)
        with self.read_only(), self._translated_errors():
            self.driver.execute(probe.text, binary=True)  # binary allows only one statement
        return select

    def declared_types(self, table: Name) -> dict[str, str]:
        return {name: column.type for name, column in declared_columns(self, table).items()}

    def _find_rights(self) -> None:
        if not self._scratch:
            [rights] = self.rows(self.render("catalog/postgres_rights"))
            process, self._scratch_kind, self._default_readers = rights
            self._owner = f"scratch_{process}_{uuid4().hex[:6]}"

    def _need_working_tables(self) -> str:
        """The kind that can be made here, as CREATE calls it."""
        self._find_rights()
        if not self._scratch_kind:
            self._check_writable()
            raise DatabaseError(
                "This command has to make working tables. Ask the database's owner for the right "
                "to create tables in the current schema, or temporary ones."
            )
        return self._scratch_kind

    def _inlined_in(self, statement: Sql) -> list[Sql]:
        """The WITH clauses that a statement needs, each after those that it needs in turn."""
        needed = [statement]
        for name, clause in reversed(self._inlined.items()):
            if any(name in other.tables for other in needed):
                needed.insert(0, clause)
        return needed[:-1]

    def _unable_to_write(self, query: Sql) -> Sql:
        """A query that fails if it writes, though it runs in a transaction that may.

        Nothing can write in a parallel plan. Any other turns read-only in its OFFSET, which the
        server works out before it reads a row.
        """
        with self.read_only():
            plan = self.rows(self.sql("EXPLAIN {}", query))
        if any(line.lstrip().startswith("Workers Planned:") for (line,) in plan):
            return query
        guard = Sql("0 * length(set_config('transaction_read_only', 'on', TRUE))")
        return self.sql("SELECT * FROM ({}\n) AS given OFFSET {}", query, guard)

    def _drop_scratch_table(self, table: Name) -> None:
        if not self._inlined.pop(table, None) and self._scratch_kind:
            super()._drop_scratch_table(table)


def _family(type_name: str, category: str) -> Family:
    named = {
        **dict.fromkeys(("smallint", "integer", "bigint"), Family.INTEGER),
        **dict.fromkeys(("real", "double precision", "numeric"), Family.FLOAT),
        "date": Family.DATE,
        "uuid": Family.TEXT,
    }
    if type_name.startswith("timestamp") and category == "D":
        return Family.TIMESTAMP
    by_category = {"B": Family.BOOLEAN, **dict.fromkeys("SEID", Family.TEXT)}
    return named.get(type_name) or by_category.get(category, Family.OTHER)
