"""The commands that prepare tables of events for training."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from bayesdb.cli.app import SOURCE, command, is_file
from bayesdb.cli.options import Values
from bayesdb.cli.session import database, report
from bayesdb.cli.terminal import count, paragraph, safe

if TYPE_CHECKING:
    from bayesdb.related.snapshots import Snapshots


@command("bayesdb snapshots --table orders --key customer_id --ahead 30d --into churn")
def snapshots(
    reading: Values,
    session: Values,
    table: Annotated[str, Option(metavar="T", help=f"The events: {SOURCE}.")],
    key: Annotated[list[str], Option(metavar="A,B", help="The columns of whose event it is.")],
    ahead: Annotated[
        str, Option(metavar="SPAN", help="How far to look for the outcome, as in 12h, 30d or 4w.")
    ],
    into: Annotated[str, Option(metavar="NAME", help="Write the tables NAME_train and NAME_now.")],
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="When it happened.  [default: the only date]")
    ] = None,
    every: Annotated[
        str | None, Option(metavar="SPAN", help="The step between dates.  [default: --ahead]")
    ] = None,
    active: Annotated[
        str | None,
        Option(
            metavar="SPAN", help="A key needs an event this recent.  [default: 3 times --ahead]"
        ),
    ] = None,
    where: Annotated[
        str | None, Option(metavar="SQL", help="Which events count as the outcome.  [default: all]")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace tables that exist.")] = False,
    case_sensitive: Annotated[
        bool, Option("--case-sensitive", help="Keep keys apart by letter case.")
    ] = False,
) -> None:
    """Make labelled rows of events: who was active, and did more follow?"""
    with database(session, create=is_file(table)) as db:
        made = db.snapshots(
            table,
            key=key,
            ahead=ahead,
            into=into,
            time=time,
            every=every,
            active=active,
            where=where,
            replace=replace,
            case_sensitive=case_sensitive,
            **reading,
        )
    report(session, made.to_dict, _lines(made, table, where))


def _lines(made: Snapshots, table: str, where: str | None) -> Iterator[str]:
    from bayesdb.engines.base import is_select

    who, outcome = " and ".join(made.keys), f"an event with {where}" if where else "an event"
    dates = f"{len(made.dates):,} dates from {made.dates[0]} to " * (len(made.dates) > 1)
    yield from paragraph(
        f"{made.train_table} has {count(made.train_rows, 'row')}: each {who} with an event in the "
        f"{made.active} before as_of, for {dates}{made.dates[-1]}. The label is yes if {outcome} "
        f"follows in the next {made.ahead}, as in {made.yes_rows / max(made.train_rows, 1):.1%}."
    )
    yield from paragraph(
        f"{made.now_table} has {count(made.now_rows, 'row')} to score, as of {made.now}."
    )
    for note in made.notes:
        yield from paragraph(note)
    if table != "-" and not is_select(table) and 0 < made.yes_rows < made.train_rows:
        events = f"{table}:{','.join(made.keys)}:{made.time}"
        words = ["--train", made.train_table, "--table", made.now_table, "--time", "as_of"]
        words += ["--with", events, "--rank", "yes" if where else "no", "--reasons", "2"]
        yield from paragraph(
            "--rank no puts first who is likeliest to stay away, and --rank yes the opposite."
        )
        yield safe(f"Next: bayesdb classify {shlex.join(words)}")
