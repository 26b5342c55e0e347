"""The commands that measure results."""

from typing import Annotated

from typer import Option

from bayesdb.cli.app import SOURCE, command, is_file
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.show_metrics import evaluation_lines
from bayesdb.cli.terminal import safe


@command("bayesdb evaluate --actual truth.txt --predicted guesses.txt")
def evaluate(
    reading: Values,
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help=f"Results, or {SOURCE}.  [default: newest results]")
    ] = None,
    actual: Annotated[
        str | None, Option(metavar="X", help="The true labels: a column of T, else a file.")
    ] = None,
    predicted: Annotated[
        str | None, Option(metavar="Y", help="The predictions: a column of T, else a file.")
    ] = None,
) -> None:
    """Measure results, two columns or two label files."""
    if is_file(table) or (actual and not table):
        session["db"] = ":memory:"
    with database(session, read_only=True) as db:
        result = db.evaluate(table, actual=actual, predicted=predicted, **reading)
    report(session, result.to_dict, evaluation_lines(result))


@command("bayesdb report --output report.html", name="report")
def write_report(
    session: Values,
    table: Annotated[
        str | None, Option(metavar="T", help="A table of results.  [default: the newest]")
    ] = None,
    output: Annotated[str, Option(metavar="FILE", help="The page to write.")] = "report.html",
) -> None:
    """Write a web page about some results."""
    with database(session, read_only=True) as db:
        about = db.report(output, table=table)
    line = safe(f"Wrote a report on {about} to {output}.")
    report(session, lambda: {"table": about, "output": output}, [line])
