"""The Python API. Each method is one command, and takes its options as keywords."""

from __future__ import annotations

import os

from bayesdb.api.keywords import takes
from bayesdb.api.measuring_methods import MeasuringMethods
from bayesdb.api.model_methods import ModelMethods
from bayesdb.api.related_methods import RelatedMethods
from bayesdb.api.scoring_methods import ScoringMethods
from bayesdb.api.table_methods import TableMethods
from bayesdb.api.validation_methods import ValidationMethods
from bayesdb.engines import open_engine
from bayesdb.options import DEFAULT_DB


@takes()
def connect(
    db: object = None,
    *,
    read_only: bool = False,
    create: bool = True,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Database:
    """Opens a DuckDB file, ":memory:" or a URL; by default $BAYESDB_DB, else bayes.duckdb.

    A DuckDB connection, a SQLAlchemy engine or a SparkSession is used, and left open.
    """
    target = db or os.environ.get("BAYESDB_DB") or DEFAULT_DB
    target = os.fspath(target) if isinstance(target, os.PathLike) else target
    return Database(open_engine(target, read_only, create, threads, memory_limit), read_only)


class Database(
    TableMethods, RelatedMethods, ScoringMethods, ValidationMethods, MeasuringMethods, ModelMethods
):
    """Wherever a method takes rows, they are a table, a view, a SELECT, a file or a data frame."""
