"""The commands that list, change, export and drop stored models."""

import sys
from typing import Annotated

from typer import Argument, Option

from bayesdb.cli import (
    show_models,
    show_tables,
)
from bayesdb.cli.app import SOURCE, Latest, command
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.terminal import safe

Batch = Annotated[str, Option(metavar="T", help=f"The labelled rows: {SOURCE}.")]
Again = Annotated[bool, Option("--again", help="Count the same batch once more.")]


@command("bayesdb export --table customers --dialect postgresql > scores.sql")
def export(
    session: Values,
    table: Annotated[str, Option(metavar="T", help="The table that the query will read.")] = "test",
    model: Latest = "latest",
    dialect: Annotated[
        str | None,
        Option(metavar="NAME", help="duckdb, postgresql or spark.  [default: that of --db]"),
    ] = None,
) -> None:
    """Print a model as one SELECT that runs without bayesdb."""
    with database(session, read_only=True) as db:
        sql = db.export(table, model=model, dialect=dialect)
    shown = safe(sql, keep_lines=True) if sys.stdout.isatty() else sql
    report(session, lambda: {"sql": sql}, [shown])


@command("bayesdb update --table new_rows --model churn")
def update(
    reading: Values, session: Values, table: Batch, model: Latest = "latest", again: Again = False
) -> None:
    """Add labelled rows to a model."""
    with database(session, create=False) as db:
        changed, rows = db.update(table, model=model, again=again, **reading)
    report(session, changed.to_dict, show_models.changed_lines(changed, "learnt", rows))


@command("bayesdb forget --table wrong_rows --model churn")
def forget(
    reading: Values, session: Values, table: Batch, model: Latest = "latest", again: Again = False
) -> None:
    """Take rows that it has learnt out of a model."""
    with database(session, create=False) as db:
        changed, rows = db.forget(table, model=model, again=again, **reading)
    report(session, changed.to_dict, show_models.changed_lines(changed, "forgot", rows))


@command("bayesdb list", name="list")
def list_contents(session: Values) -> None:
    """List the tables and models."""
    with database(session, read_only=True) as db:
        listing = db.list()
    report(session, listing.to_dict, show_tables.listing_lines(listing))


@command("bayesdb drop test_predictions")
def drop(
    session: Values,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="A table or a model.")] = None,
    table: Annotated[str | None, Option(metavar="T", help="The table of this name.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model of this name.")] = None,
) -> None:
    """Drop a table or a model."""
    with database(session, create=False) as db:
        kind, dropped = db.drop(name, table=table, model=model)
    report(session, lambda: {kind: dropped}, [safe(f"Dropped the {kind} {dropped}.")])
