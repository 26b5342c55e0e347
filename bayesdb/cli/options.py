"""The options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

Group = dict[str, Any]
"""The annotation of each option, by its keyword in the API."""

Values = dict[str, Any]
"""The options of a group that were given."""


def option(kind: Any, help: str, *flags: str, metavar: str | None = None, **more: Any) -> Any:
    return Annotated[kind | None, Option(*flags, help=help, metavar=metavar, **more)]


def flag(name: str, help: str) -> Any:
    return Annotated[bool | None, Option(name, help=help)]


def _columns(help: str) -> Any:
    return option(list[str], help, metavar="A,B")


TRAINING: Group = {
    "label": option(
        str,
        "The column to predict.  [default: the one named label, class or target, else the last]",
        metavar="COLUMN",
    ),
    "ignore": _columns("Columns not to learn from."),
    "categorical": _columns("Columns to take as categories."),
    "numeric": _columns("Columns to take as numbers."),
    "text": _columns("Columns to take as text."),
    "weight": option(str, "A column of row weights.", metavar="COLUMN"),
    "method": option(
        str, "auto tunes the model; naive is the textbook's.  [default: auto]", metavar="auto|naive"
    ),
    "alpha": option(
        float, "Add A to every count; 0 is allowed. Selects naive.  [default: 1]", metavar="A"
    ),
    "m": option(str, "Smooth with the m-estimate instead. Selects naive.", "--m", metavar="M|rows"),
    "prior": option(
        str,
        "Class shares: rows, words, uniform, or as in yes=0.3,no=0.7.  [default: rows]",
        metavar="SHARES",
    ),
    "text_model": option(
        str, "multinomial, bernoulli or complement. Selects naive.", metavar="NAME"
    ),
    "tokens": option(
        str,
        "spaces takes text as cut into words already.  [default: words]",
        metavar="words|spaces",
    ),
    "ngrams": option(
        int, "Count runs of up to N words.  [default: 1 for naive, 2 for auto]", metavar="N"
    ),
    "stop_words": option(str, "A file of words to leave out of text.", metavar="FILE"),
    "case_sensitive": flag("--case-sensitive", "Keep values and words apart by letter case."),
}

READING: Group = {
    "delimiter": option(str, "What separates values: a character, tab or space.", metavar="CHAR"),
    "header": flag("--header/--no-header", "Whether the first row names the columns."),
    "columns": _columns("Names for the columns."),
    "skip": option(int, "Skip the first N lines.", metavar="N"),
    "missing": option(list[str], "A value that means missing; may be repeated.", metavar="VALUE"),
    "decimal": option(str, "The decimal mark.", metavar=".|,"),
    "date_order": option(str, "How to read 01/02/03.", metavar="dmy|mdy|ymd"),
    "sheet": option(str, "The sheet of a workbook.", metavar="NAME"),
    "encoding": option(str, "Such as gbk, cp1252 or utf-16.  [default: utf-8]", metavar="NAME"),
}

DECIDING: Group = {
    "cost": option(
        str, "Pick the class of least expected cost; rows of actual,predicted,cost.", metavar="FILE"
    ),
    "threshold": option(
        str, "Of two classes, pick this one from this probability.", metavar="CLASS=P"
    ),
    "min_confidence": option(float, "Leave rows under this confidence undecided.", metavar="P"),
    "top": option(int, "Give the N likeliest classes of each row.", metavar="N"),
    "reasons": option(int, "Give each row's N strongest reasons.", metavar="N"),
}

SESSION: Group = {
    "db": option(
        str,
        "A DuckDB file or a URL.  [default: bayes.duckdb]",
        metavar="PATH",
        envvar="BAYESDB_DB",
    ),
    "json": flag("--json", "Print the result as JSON."),
    "show_sql": flag("--show-sql", "Print each SQL statement as it runs."),
    "quiet": flag("--quiet", "Show no progress."),
    "threads": option(int, "How many threads DuckDB may use.", metavar="N"),
    "memory_limit": option(str, "How much memory DuckDB may use, such as 2GB.", metavar="SIZE"),
}

GROUPS = {"deciding": DECIDING, "training": TRAINING, "reading": READING, "session": SESSION}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Turns each parameter that is named after a group into that group's options."""
    own = list(inspect.signature(command).parameters.values())
    groups = {p.name: GROUPS[p.name] for p in own if p.name in GROUPS}
    parameters = [p for p in own if p.name not in groups] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for group in groups.values()
        for name, kind in group.items()
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for parameter, group in groups.items():
            taken = {name: values.pop(name) for name in group}
            values[parameter] = {name: value for name, value in taken.items() if value is not None}
        command(**values)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
