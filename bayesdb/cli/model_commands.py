"""The commands that list, change, copy, export and drop stored models."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bayesdb.cli import show_tables, show_versions
from bayesdb.cli.app import LabelledTable, StoredModel, command
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.terminal import safe, use_utf8
from bayesdb.errors import masked
from bayesdb.options import DEFAULT_DB

Again = Annotated[bool, Option("--again", help="Count the same batch once more.")]
AllowDrift = Annotated[
    bool,
    Option("--allow-drift", help="Go on though keys match nothing, or numbers have another unit."),
]
ModelToChange = Annotated[
    str | None, Option(metavar="NAME", help="A stored model.  [default: latest]")
]
KeepVersions = Annotated[
    int | None,
    Option(
        metavar="N", help="Drop all but N of the model's versions: the live one and the newest."
    ),
]


@command("bayesdb export --model churn --table customers --keep id > scores.sql")
def export(
    deciding: Values,
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help="The table that the query will read.  [default: test]")
    ] = None,
    model: StoredModel = "latest",
    dialect: Annotated[
        str | None,
        Option(metavar="NAME", help="duckdb, postgresql or spark.  [default: that of --db]"),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Give back only these columns, and read no needless one."),
    ] = None,
    dbt: Annotated[
        list[str] | None,
        Option(
            metavar="REF",
            help="Write a dbt model that reads this model or source.table. "
            "Repeat it as TABLE=REF for a related table.",
        ),
    ] = None,
) -> None:
    """Print a model as one SELECT that runs without bayesdb."""
    with database(session, read_only=True) as db:
        sql = db.export(
            table, model=model, dialect=dialect, keep=keep or (), dbt=dbt or None, **deciding
        )
    use_utf8()
    shown = safe(sql, keep_lines=True) if sys.stdout.isatty() else sql
    report(session, lambda: {"sql": sql}, [shown])


@command("bayesdb update --table new_rows --model churn")
def update(
    reading: Values,
    session: Values,
    table: LabelledTable,
    model: ModelToChange = None,
    again: Again = False,
    allow_drift: AllowDrift = False,
    keep_versions: KeepVersions = None,
) -> None:
    """Add labelled rows to a model, as its next version."""
    with database(session, create=False) as db:
        changed, rows = db.update(
            table,
            model=model,
            again=again,
            allow_drift=allow_drift,
            keep_versions=keep_versions,
            **reading,
        )
    report(session, changed.to_dict, show_versions.changed_lines(changed, "learnt", rows))


@command("bayesdb forget --table wrong_rows --model churn")
def forget(
    reading: Values,
    session: Values,
    table: LabelledTable,
    model: ModelToChange = None,
    again: Again = False,
    allow_drift: AllowDrift = False,
    keep_versions: KeepVersions = None,
) -> None:
    """Take rows that it has learnt out of a model, as its next version."""
    with database(session, create=False) as db:
        changed, rows = db.forget(
            table,
            model=model,
            again=again,
            allow_drift=allow_drift,
            keep_versions=keep_versions,
            **reading,
        )
    on_erasing = () if keep_versions == 1 else changed.training.notes[-1:]
    lines = show_versions.changed_lines(changed, "forgot", rows, on_erasing)
    report(session, changed.to_dict, lines)


@command("bayesdb promote churn@2")
def promote(
    session: Values,
    version: Annotated[str, Argument(metavar="NAME@N", help="A version of a model.")],
) -> None:
    """Make a version the live one, which its model's name means."""
    with database(session, create=False) as db:
        promotion = db.promote(version)
    report(session, promotion.to_dict, show_versions.promotion_lines(promotion))


@command("bayesdb copy --model churn --to postgresql://analyst@db.example.com/shop")
def copy(
    session: Values,
    model: Annotated[str, Option(metavar="NAME", help="A stored model, or a version of one.")],
    to: Annotated[
        str | None, Option(metavar="DB", help="A DuckDB file or a URL.  [default: that of --db]")
    ] = None,
    as_: Annotated[str | None, Option("--as", metavar="NAME", help="The copy's name.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Even if a model of that name predicts another label.")
    ] = False,
) -> None:
    """Copy a model to another database or name, as the live version there."""
    to = None if to and _is_same_file(to, session.get("db") or DEFAULT_DB) else to
    with database(session, read_only=to is not None, create=False) as db:
        copied = db.copy(model, to, as_=as_, replace=replace)
    report(session, copied.to_dict, show_versions.copy_lines(copied, to and masked(to)))


def _is_same_file(one: str, other: str) -> bool:
    with suppress(OSError):
        return Path(one).samefile(other)
    return False


@command("bayesdb list --model churn", name="list")
def list_contents(
    session: Values,
    model: Annotated[str | None, Option(metavar="NAME", help="List this model's versions.")] = None,
) -> None:
    """List the tables and models, or a model's versions."""
    with database(session, read_only=True) as db:
        if model is None:
            listing = db.list()
            document, lines = listing.to_dict, show_tables.listing_lines(listing)
        else:
            history = db.list(model)
            document, lines = history.to_dict, show_versions.history_lines(history)
    report(session, document, lines)


@command("bayesdb drop test_predictions")
def drop(
    session: Values,
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A table, a model, or a version as in churn@2.")
    ] = None,
    table: Annotated[str | None, Option(metavar="T", help="The table of this name.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model of this name.")] = None,
    keep_versions: KeepVersions = None,
) -> None:
    """Drop a table, a model or some of its versions."""
    with database(session, create=False) as db:
        kind, dropped = db.drop(name, table=table, model=model, keep_versions=keep_versions)
    said = f"Dropped the {kind} {dropped}."
    if keep_versions:
        said = f"Dropped {dropped}." if dropped else "No version needed dropping."
    report(session, lambda: {kind: dropped}, [safe(said)])
