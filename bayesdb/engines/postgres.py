"""PostgreSQL, through psycopg 3."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError

from bayesdb.engines.base import Engine, Table
from bayesdb.engines.postgres_copy import copy_in, copy_out
from bayesdb.engines.postgres_spelling import PostgresSpelling
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Sql
from bayesdb.errors import DatabaseError, UsageError, missing_extra, quoted

_SETTINGS = {
    "jit": "off",  # compiling a wide scoring query takes longer than running it
    "join_collapse_limit": "1",
    "work_mem": "64MB",
    "standard_conforming_strings": "on",
    "extra_float_digits": "3",
    "DateStyle": "ISO",
}


class PostgresEngine(Engine):
    spelling = PostgresSpelling()

    def __init__(self, url: str) -> None:
        try:
            address = sqlalchemy.make_url(url).set(drivername="postgresql+psycopg")
        except (ArgumentError, ValueError):
            address = None
        if address is None or "@" in (address.host or ""):  # which would show a password's end
            raise UsageError(
                "--db is not a URL like postgresql://user:password@host:5432/database. "
                "Write an @ in a password as %40."
            )
        try:
            database = sqlalchemy.create_engine(
                address,
                isolation_level="REPEATABLE READ",  # each pass over a table sees the same rows
                poolclass=sqlalchemy.NullPool,
                connect_args={"prepare_threshold": None, "client_encoding": "utf8"}
                | ({} if "connect_timeout" in address.query else {"connect_timeout": 10}),
            )
        except ImportError as error:
            raise missing_extra("PostgreSQL", "postgres") from error
        super().__init__(database)
        self.driver: Any = self._connection.connection.driver_connection
        settings = [self.sql("set_config({}, {}, FALSE)", *item) for item in _SETTINGS.items()]
        query = "SELECT pg_backend_pid(), has_schema_privilege(current_schema(), 'CREATE'), {}"
        self._session, self._may_create, *_ = self.rows(self.sql(query, settings))[0]

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Taken before the transaction, whose snapshot must include the previous run's work."""
        self.activity = "Waiting for another run"
        key = Sql("hashtext('bayesdb'), hashtext(coalesce(current_schema(), ''))")
        self.run(self.sql("SELECT pg_advisory_lock({})", key))
        try:
            for (name,) in self.rows(self.render("catalog/postgres_leftovers")):
                self.run(self.sql("DROP TABLE IF EXISTS {}", Name(name)))
            yield
        finally:
            if not self._connection.invalidated:
                self.run(self.sql("SELECT pg_advisory_unlock({})", key))

    @contextmanager
    def read_only(self) -> Iterator[None]:
        with self.transaction():
            self.run(Sql("SET TRANSACTION READ ONLY"))
            yield
            self._connection.rollback()  # of settings too

    def scratch_name(self, purpose: str) -> Name:
        return super().scratch_name(f"scratch_{self._session}_{purpose}")

    def create_scratch(self, table: Name, queries: list[Sql], kind: str = "TEMPORARY") -> None:
        """Not TEMPORARY if avoidable: a query that reads such a table cannot run in parallel."""
        super().create_scratch(table, queries, "UNLOGGED" if self._may_create else kind)
        self.run(self.sql("ANALYZE {}", table))

    def replace_table(self, table: Name, *queries: Sql, comment: str | None = None) -> Name:
        whole = Name(table.text, table.parent or self.current_schema())  # not by the search path
        spelt = self.spelling.quote(whole)
        with self.transaction():
            if self.value(self.render("catalog/postgres_is_customised", table=spelt)):
                self._refill(whole, self.scratch("refill", *queries))
            else:
                aside = Name(f"{PREFIX}new_{self._session}", table.parent)
                self.run(self.sql("CREATE TABLE {} AS\n{}", aside, self.union(queries)))
                self.run(self.sql("DROP TABLE IF EXISTS {}", whole))
                self.run(self.sql("ALTER TABLE {} RENAME TO {}", aside, Name(table.text)))
            self._describe(whole, comment)
        return table

    def receive(self, staged: Name) -> Name:
        with self.transaction(), self._translated_errors():
            return copy_in(self, self.driver, staged)

    def send(self, query: Sql) -> Sql:
        with self.transaction(), self._translated_errors():
            return copy_out(self, self.driver, query)

    def new_table_name(self, name: str) -> Name:
        table = super().new_table_name(name)
        if len(table.text.encode()) > self.spelling.name_bytes:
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
        select = self._plain_select(query)
        probe = self.sql("EXPLAIN SELECT * FROM ({}\n) AS given", select)
        with self.read_only(), self._translated_errors():
            self.driver.execute(probe.text, binary=True)  # binary allows only one statement
        return select

    def explain_error(self, error: BaseException) -> str:
        state = getattr(error, "sqlstate", None)
        if state is None or state.startswith(("08", "28")):
            cause = str(error).strip().splitlines()[0].split("failed: ")[-1]
            cause = cause.removeprefix("FATAL:").strip().rstrip(".")
            return f"Cannot reach PostgreSQL: {cause}. Check the server and --db."
        details = error.diag  # type: ignore[attr-defined]
        fixes = {
            "42501": "Ask the database's owner for that right.",
            "3F000": "Ask for a schema in which you may create tables, first on your search_path.",
            "2BP01": f"{details.message_detail}. Change that, or give --into another name.",
            "54011": "Use fewer columns, with --keep or --ignore.",
            "54000": "Use fewer columns, with --keep or --ignore.",
        }
        return f"PostgreSQL says: {details.message_primary}. {fixes.get(state, '')}".strip()

    def _refill(self, table: Name, rows: Name) -> None:
        """Replaces a table's rows and columns but not the table, so grants and views survive."""
        old, new = self.columns(table), self.columns(rows)
        self.run(self.sql("TRUNCATE {}", table))
        changes = [self.sql("DROP COLUMN {}", column) for column in old if column not in new]
        changes += [self.sql("ADD COLUMN {} {}", c, Sql(c.type)) for c in new if c not in old]
        if changes:
            self.run(self.sql("ALTER TABLE {} {}", table, changes))
        self.run(self.sql("INSERT INTO {0} ({1}) SELECT {1} FROM {2}", table, new, rows))

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        import psycopg

        try:
            with super()._translated_errors():
                yield
        except psycopg.Error as error:  # from the driver's own calls
            raise DatabaseError(self.explain_error(error)) from error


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
