"""A SQLAlchemy dialect that does no more than run SQL on a connection that is given to it.

The published dialect for DuckDB takes longer to start than most jobs run, and Spark Connect has
none.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import sqlalchemy
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect


def plain_engine(connect: Callable[[], Any], error: type[Exception]) -> sqlalchemy.Engine:
    """The connection is its own DB-API cursor, and has `begin` and `disconnect` as well."""
    module = SimpleNamespace(paramstyle="qmark", Error=error)
    return sqlalchemy.create_engine(
        "bayesdb_plain://", creator=connect, module=module, poolclass=sqlalchemy.StaticPool
    )


class _Dialect(DefaultDialect):
    name = "bayesdb_plain"
    driver = "given"
    supports_statement_cache = True

    def do_begin(self, dbapi_connection: Any) -> None:
        dbapi_connection.begin()

    def do_close(self, dbapi_connection: Any) -> None:
        dbapi_connection.disconnect()


registry.register("bayesdb_plain", __name__, "_Dialect")
