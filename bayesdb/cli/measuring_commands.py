"""The commands that measure results."""

from typing import Annotated

import typer
from typer import Argument, Option

from bayesdb.cli.app import SOURCE, command, is_file
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.show_measuring import assessment_lines, contest_lines
from bayesdb.cli.terminal import safe, warn
from bayesdb.errors import GateError

_GATE_FAILED = 3

Actual = Annotated[str | None, Option(metavar="COLUMN", help="The column of the true labels.")]
Positive = Annotated[
    str | None, Option(metavar="CLASS", help="The class whose probability --predicted holds.")
]
Outcomes = Annotated[str | None, Option(metavar="T", help=f"Labels that came later: {SOURCE}.")]
On = Annotated[
    list[str] | None,
    Option(metavar="KEY,...", help="The columns that identify a row; each may be ours=theirs."),
]
By = Annotated[
    str | None, Option(metavar="COLUMN", help="Give the figures for each value; a date by month.")
]


@command("bayesdb evaluate --outcomes sales --on id --by region --fail-under roc_auc=0.62")
def evaluate(
    reading: Values,
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help=f"Results, or {SOURCE}.  [default: newest results]")
    ] = None,
    actual: Annotated[
        str | None, Option(metavar="X", help="The true labels: a column, or without T a file.")
    ] = None,
    predicted: Annotated[
        str | None,
        Option(metavar="Y", help="Predictions or probabilities: a column, or without T a file."),
    ] = None,
    positive: Positive = None,
    outcomes: Outcomes = None,
    on: On = None,
    by: By = None,
    fail_under: Annotated[
        list[str] | None,
        Option(
            metavar="METRIC=N",
            help="Exit with 3 if a metric is worse: lower, or for log_loss and drift higher.",
        ),
    ] = None,
    drift: Annotated[
        bool | None,
        Option(
            "--drift/--no-drift",
            help="Name the columns that have changed since training.  [default: with --json]",
        ),
    ] = None,
) -> None:
    """Measure results, two columns or two label files."""
    if _are_files([table], outcomes) or (actual and predicted and not table and not outcomes):
        session["db"] = ":memory:"
    failure = None
    with database(session, read_only=True) as db:
        try:
            result = db.evaluate(
                table,
                actual=actual,
                predicted=predicted,
                positive=positive,
                outcomes=outcomes,
                on=on or (),
                by=by,
                fail_under=fail_under or (),
                drift=bool(session.get("json") and not predicted) if drift is None else drift,
                **reading,
            )
        except GateError as error:
            result, failure = error.result, error
    report(session, result.to_dict, assessment_lines(result))
    if failure:
        warn(f"Failed: {failure}")
        raise typer.Exit(_GATE_FAILED)


@command("bayesdb compare old_scores new_scores")
def compare(
    reading: Values,
    session: Values,
    tables: Annotated[
        list[str],
        Argument(metavar="A B [C...]", help="Results of the same rows. Each is set against A."),
    ],
    actual: Actual = None,
    predicted: Annotated[
        str | None, Option(metavar="COLUMN", help="Another tool's predictions or probabilities.")
    ] = None,
    positive: Positive = None,
    outcomes: Outcomes = None,
    on: On = None,
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Count rows that share it, such as a day's, as one draw."),
    ] = None,
) -> None:
    """Tell whether some results are better than others of the same rows."""
    if _are_files([*tables], outcomes):
        session["db"] = ":memory:"
    with database(session, read_only=True) as db:
        result = db.compare(
            *tables,
            actual=actual,
            predicted=predicted,
            positive=positive,
            outcomes=outcomes,
            on=on or (),
            group=group,
            **reading,
        )
    report(session, result.to_dict, contest_lines(result))


@command("bayesdb report --output report.html", name="report")
def write_report(
    reading: Values,
    session: Values,
    table: Annotated[
        str | None,
        Option(metavar="T", help="Results, or a SELECT over them.  [default: the newest]"),
    ] = None,
    output: Annotated[str, Option(metavar="FILE", help="The page to write.")] = "report.html",
    actual: Actual = None,
    outcomes: Outcomes = None,
    on: On = None,
    by: By = None,
) -> None:
    """Write a web page about some results."""
    with database(session, read_only=True) as db:
        about = db.report(
            output, table=table, actual=actual, outcomes=outcomes, on=on or (), by=by, **reading
        )
    line = safe(f"Wrote a report on {about} to {output}.")
    report(session, lambda: {"table": about, "output": output}, [line])


def _are_files(tables: list[str | None], outcomes: str | None) -> bool:
    """Then no database is needed."""
    return all(map(is_file, tables)) and (outcomes is None or is_file(outcomes))
