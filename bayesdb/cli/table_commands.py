"""The commands about tables. Each calls the API and prints what it returns."""

import sys
from typing import Annotated

from typer import Argument, Option

from bayesdb.cli import show_tables
from bayesdb.cli.app import command
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.terminal import count, safe

_ROWS_ON_A_TERMINAL = 200


@command("bayesdb load train.csv test.csv")
def load(
    reading: Values,
    session: Values,
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...", help="Files, folders, globs, a URL; - is stdin.  [default: data]"
        ),
    ] = None,
    rows: Annotated[
        str | None, Option("--from", metavar="T", help="With a URL: the table or SELECT to copy.")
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
    """Load files, or another database's rows, into tables."""
    sources = [*(files or ()), *([documents] if documents else ())]
    with database(session, progress="-" not in sources) as db:
        tables = db.load(
            *sources,
            from_=rows,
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


@command('bayesdb query "SELECT predicted, count(*) FROM test_predictions GROUP BY 1"')
def query(
    session: Values,
    sql: Annotated[str, Argument(metavar="SQL", help="One SELECT.")],
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="Write a .csv, .tsv, .xlsx, .parquet or .jsonl file."),
    ] = None,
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
