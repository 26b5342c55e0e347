"""A Bayes classifier that trains and predicts inside your database."""

from typing import TYPE_CHECKING, Any

from bayesdb.errors import BayesDBError, DatabaseError, DataError, GateError, UsageError

if TYPE_CHECKING:
    from bayesdb.api.database import Database, connect

__all__ = [
    "BayesDBError",
    "DataError",
    "Database",
    "DatabaseError",
    "GateError",
    "UsageError",
    "connect",
]


def __getattr__(name: str) -> Any:
    """Imports the engines on first use, so that `bayesdb --help` does not pay for them."""
    if name in ("Database", "connect"):
        from bayesdb.api import database

        return getattr(database, name)
    raise AttributeError(f"module 'bayesdb' has no attribute {name!r}")
