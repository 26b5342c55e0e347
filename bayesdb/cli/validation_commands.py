"""The command that tests a way of training."""

from typing import Annotated

from typer import Option

from bayesdb.cli import show_validation
from bayesdb.cli.app import SOURCE, command, is_file
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report


@command("bayesdb cross-validate --table train --folds 5")
def cross_validate(
    deciding: Values,
    training: Values,
    reading: Values,
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help=f"The labelled rows: {SOURCE}.  [default: train]")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Take the table and options of a stored model.")
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="How many folds; with --time, the most.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="Picks the folds.")] = 0,
    every: Annotated[
        str | None,
        Option(metavar="UNIT", help="With --time, test by day, week, month, quarter or year."),
    ] = None,
    shuffle: Annotated[
        bool, Option("--shuffle", help="Use plain folds, and look for no groups or time.")
    ] = False,
    into: Annotated[
        str | None, Option(metavar="T", help="A table for the out-of-fold predictions.")
    ] = None,
) -> None:
    """Measure accuracy on rows held out from training."""
    sources = [table, *(given.split(":")[0] for given in training.get("with_", ()))]
    if all(map(is_file, sources)) and not (into or model):
        session["db"] = ":memory:"
    with database(session, read_only=not into, create=is_file(table)) as db:
        result = db.cross_validate(
            table,
            model=model,
            folds=folds,
            seed=seed,
            every=every,
            shuffle=shuffle,
            into=into,
            **deciding,
            **training,
            **reading,
        )
    report(session, result.to_dict, show_validation.cross_validation_lines(result))
