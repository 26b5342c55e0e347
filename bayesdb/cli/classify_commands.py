"""The commands that train, predict and explain."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from bayesdb.cli import show_classification, show_explanations, show_models
from bayesdb.cli.app import SOURCE, LabelledTable, StoredModel, command, is_file
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report


@command("bayesdb classify --table test --label churned")
def classify(
    results: Values,
    deciding: Values,
    training: Values,
    reading: Values,
    session: Values,
    table: Annotated[str, Option(metavar="T", help=f"The rows to classify: {SOURCE}.")],
    train: Annotated[
        str | None, Option(metavar="T", help="The labelled rows to train on.  [default: train]")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Use a stored model instead of training.")
    ] = None,
    into: Annotated[
        str | None, Option(metavar="T", help="The results table.  [default: <table>_predictions]")
    ] = None,
) -> None:
    """Predict a table's classes, and print the confusion matrix."""
    with database(session, create=is_file(train)) as db:
        options = results | deciding | training | reading
        result = db.classify(table, train=train, model=model, into=into, **options)
    report(
        session,
        result.to_dict,
        show_classification.classification_lines(result, results.get("output")),
    )


@command("bayesdb train --table customers --label churned --model churn")
def train(
    deciding: Values,
    training: Values,
    reading: Values,
    session: Values,
    table: LabelledTable = "train",
    model: Annotated[str | None, Option(metavar="NAME", help="A name to keep it under.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a model of that name.")] = False,
) -> None:
    """Train a model and keep it, with any deciding options."""
    with database(session, create=is_file(table)) as db:
        result = db.train(table, model=model, replace=replace, **deciding, **training, **reading)
    report(session, result.to_dict, show_models.trained_lines(result))


@command('echo "youth medium yes fair" | bayesdb predict')
def predict(
    choosing: Values,
    training: Values,
    reading: Values,
    session: Values,
    model: Annotated[str | None, Option(metavar="NAME", help="A stored model, or latest.")] = None,
    train: Annotated[
        str | None, Option(metavar="T", help=f"Train afresh on this: {SOURCE}.")
    ] = None,
) -> None:
    """Print the class of each row that is typed or piped in."""
    from bayesdb.cli.predict_loop import answer_lines

    with (
        database(session, progress=False, read_only=not train, create=is_file(train)) as db,
        db.predictor(model=model, train=train, **choosing, **training, **reading) as predictor,
    ):
        answers = answer_lines(
            predictor,
            reading.get("encoding"),
            echo=not session.get("json"),
            keeps_footer=reading.get("skip") == 0,
        )
    report(session, lambda: [{"predicted": name, "confidence": p} for name, p in answers], ())


@command('bayesdb explain --table test --where "bayesdb_row = 6"')
def explain(
    reading: Values,
    session: Values,
    model: StoredModel = "latest",
    table: Annotated[
        str | None, Option(metavar="T", help=f"Show the whole sum of some rows of {SOURCE}.")
    ] = None,
    where: Annotated[str | None, Option(metavar="SQL", help="Which rows of T.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many values for each class.")] = 5,
) -> None:
    """Show what matters to a model, or to one row."""
    if table is None and where is None:
        with database(session, read_only=True) as db:
            explanation = db.explain(model=model, top=top)
        report(session, explanation.to_dict, show_explanations.explanation_lines(explanation))
    else:
        with database(session, read_only=True) as db:
            rows = db.explain_rows(table or "test", where=where, model=model, **reading)
        report(session, lambda: [*map(asdict, rows)], show_explanations.row_lines(rows))
