"""The `bayesdb` application, and what its commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bayesdb.cli.options import with_groups
from bayesdb.cli.parsing import Command, Commands
from bayesdb.cli.terminal import show

SOURCE = "a table, a view, a SELECT or a file"
LabelledTable = Annotated[str, Option(metavar="T", help=f"The labelled rows: {SOURCE}.")]
StoredModel = Annotated[str, Option(metavar="NAME", help="A stored model.")]


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would triple the time that help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def command(example: str, name: str | None = None) -> Callable[[Callable[..., None]], object]:
    def register(run: Callable[..., None]) -> object:
        epilog = f"\b\nExample:\n  {example}"
        # Without a short help of its own, the list of commands cuts a summary off.
        add = app.command(name, cls=Command, short_help=run.__doc__, epilog=epilog)
        return add(with_groups(run))

    return register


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


def is_file(source: str | None) -> bool:
    """Whether some rows need no database to be there already."""
    from bayesdb.files import options

    return source is not None and (
        source == "-" or (options.is_file(source) and bool(Path(source).suffix))
    )
