"""The commands. Each calls one method of the API and prints what it returns."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bayesdb.cli import show_models, show_tables
from bayesdb.cli.options import Values, with_groups
from bayesdb.cli.session import database, report
from bayesdb.cli.show_metrics import evaluation_lines
from bayesdb.cli.terminal import count, safe, show

_ROWS_ON_A_TERMINAL = 200
_SOURCE = "a table, a view, a SELECT or a file"

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would triple the time that help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

TrainTable = Annotated[str, Option(metavar="T", help=f"The labelled rows: {_SOURCE}.")]
Train = Annotated[str | None, Option(metavar="T", help=f"Train afresh on this: {_SOURCE}.")]
StoredModel = Annotated[str | None, Option(metavar="NAME", help="A stored model, or latest.")]
Output = Annotated[
    str | None, Option(metavar="FILE", help="Write a .csv, .tsv, .xlsx, .parquet or .jsonl file.")
]


def command(example: str, name: str | None = None) -> Callable[[Callable[..., None]], object]:
    return lambda run: app.command(name, epilog=f"\b\nExample:\n  {example}")(with_groups(run))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show([f"bayesdb {version('bayesdb')}"])
        raise typer.Exit


@app.callback()
def _bayesdb(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A Bayes classifier that trains and predicts inside your database.

    \b
    With data/train.csv and data/test.csv in place:
      bayesdb load
      bayesdb classify --table test
      bayesdb query "SELECT * FROM test_predictions"
    """
    for stream in (sys.stdout, sys.stderr):  # a label that the locale lacks is no reason to fail
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@command("bayesdb load train.csv test.csv")
def load(
    reading: Values,
    session: Values,
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Files, folders or globs; - is stdin.  [default: data]"),
    ] = None,
    table: Annotated[
        str | None, Option(metavar="T", help="The table's name.  [default: the file's stem]")
    ] = None,
    append: Annotated[bool, Option("--append", help="Add to a table that exists.")] = False,
    replace: Annotated[bool, Option("--replace", help="Replace a table that exists.")] = False,
    documents: Annotated[
        str | None,
        Option(metavar="FOLDER", help="A folder with a subfolder of text files for each class."),
    ] = None,
) -> None:
    """Load files into tables."""
    sources = [*(files or ()), *([documents] if documents else ())]
    with database(session, progress="-" not in sources) as db:
        tables = db.load(
            *sources,
            table=table,
            append=append,
            replace=replace,
            documents=documents is not None,
            **reading,
        )
    summary = [
        {
            "name": loaded.name,
            "rows": loaded.rows,
            "columns": [column.name for column in loaded.columns],
            "types": [column.type for column in loaded.columns],
            "origin": loaded.origin,
            "notes": loaded.notes,
        }
        for loaded in tables
    ]
    report(session, lambda: {"tables": summary}, show_tables.loaded_lines(tables))


@command("bayesdb classify --table test --label churned")
def classify(
    training: Values,
    reading: Values,
    session: Values,
    table: Annotated[str, Option(metavar="T", help=f"The rows to classify: {_SOURCE}.")],
    train: Annotated[
        str | None, Option(metavar="T", help="The labelled rows to train on.  [default: train]")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Use a stored model instead of training.")
    ] = None,
    into: Annotated[
        str | None, Option(metavar="T", help="The results table.  [default: <table>_predictions]")
    ] = None,
    output: Output = None,
    keep: Annotated[
        list[str] | None, Option(metavar="A,B", help="Copy only these columns and the label.")
    ] = None,
    append: Annotated[bool, Option("--append", help="Add to earlier results.")] = False,
    allow_drift: Annotated[
        bool, Option("--allow-drift", help="Go on though a column is nearly all missing or unseen.")
    ] = False,
) -> None:
    """Predict a table's classes, and print the confusion matrix."""
    with database(session, create=_is_file(train)) as db:
        result = db.classify(
            table,
            train=train,
            model=model,
            into=into,
            output=output,
            keep=keep or (),
            append=append,
            allow_drift=allow_drift,
            **training,
            **reading,
        )
    report(session, result.to_dict, show_models.classification_lines(result, output))


@command("bayesdb train --table customers --label churned --model churn")
def train(
    training: Values,
    reading: Values,
    session: Values,
    table: TrainTable = "train",
    model: Annotated[str | None, Option(metavar="NAME", help="A name to keep it under.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a model of that name.")] = False,
) -> None:
    """Train a model and keep it."""
    with database(session, create=_is_file(table)) as db:
        result = db.train(table, model=model, replace=replace, **training, **reading)
    report(session, result.to_dict, show_models.trained_lines(result))


@command("bayesdb cross-validate --table train --folds 5")
def cross_validate(
    training: Values,
    reading: Values,
    session: Values,
    table: TrainTable = "train",
    folds: Annotated[int, Option(metavar="N", help="How many folds.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="Picks the folds.")] = 0,
    into: Annotated[
        str | None, Option(metavar="T", help="A table for the out-of-fold predictions.")
    ] = None,
) -> None:
    """Measure accuracy on rows held out from training."""
    if _is_file(table) and not into:
        session["db"] = ":memory:"
    with database(session, read_only=not into, create=_is_file(table)) as db:
        result = db.cross_validate(table, folds=folds, seed=seed, into=into, **training, **reading)
    report(session, result.to_dict, show_models.cross_validation_lines(result))


@command("bayesdb evaluate --actual truth.txt --predicted guesses.txt")
def evaluate(
    reading: Values,
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help=f"Results, or {_SOURCE}.  [default: newest results]")
    ] = None,
    actual: Annotated[
        str | None, Option(metavar="X", help="The true labels: a column of T, else a file.")
    ] = None,
    predicted: Annotated[
        str | None, Option(metavar="Y", help="The predictions: a column of T, else a file.")
    ] = None,
) -> None:
    """Print the matrix and metrics of results, two columns or two files."""
    if _is_file(table) or (actual and not table):
        session["db"] = ":memory:"
    with database(session, read_only=True) as db:
        result = db.evaluate(table, actual=actual, predicted=predicted, **reading)
    report(session, result.to_dict, evaluation_lines(result))


@command('echo "youth medium yes fair" | bayesdb predict')
def predict(
    training: Values,
    reading: Values,
    session: Values,
    model: StoredModel = None,
    train: Train = None,
) -> None:
    """Print the class of each row that is typed or piped in."""
    from bayesdb.cli.predict_loop import answer_lines

    with (
        database(session, progress=False, read_only=not train, create=_is_file(train)) as db,
        db.predictor(model=model, train=train, **training, **reading) as predictor,
    ):
        answers = answer_lines(predictor, reading.get("encoding"), echo=not session.get("json"))
    report(session, lambda: [{"predicted": name, "confidence": p} for name, p in answers], ())


@command('bayesdb query "SELECT predicted, count(*) FROM test_predictions GROUP BY 1"')
def query(
    session: Values,
    sql: Annotated[str, Argument(metavar="SQL", help="One SELECT.")],
    output: Output = None,
) -> None:
    """Run read-only SQL."""
    if output:
        with database(session, read_only=True) as db:
            size = db.save_query(sql, output)
        line = safe(f"Wrote {count(size, 'row')} to {output}.")
        report(session, lambda: {"output": output, "rows": size}, [line])
        return
    for_eyes = sys.stdout.isatty() and not session.get("json")
    with database(session, read_only=True) as db:
        rows = db.query(sql, limit=_ROWS_ON_A_TERMINAL if for_eyes else None)
    report(session, rows.to_dicts, show_tables.rows_lines(rows))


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


def _is_file(source: str | None) -> bool:
    """Whether some rows need no database to be there already."""
    from bayesdb.files.options import is_file

    return source is not None and (source == "-" or (is_file(source) and bool(Path(source).suffix)))
