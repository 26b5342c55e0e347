"""Giving rows the features of their related tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.checks import ROWS_TO_TELL, check_conventions
from bayesdb.model.related import RelatedTable
from bayesdb.related.aggregates import event_time, row_time, summed_events
from bayesdb.related.keys import DAY_MICROS, key_names, keyed, our_keys, their_keys, time_text
from bayesdb.related.matching import HARDLY, examples, repeated_key
from bayesdb.related.opening import changed, reopen
from bayesdb.related.timing import without_time

Opened = tuple[RelatedTable, Source]
"""What a model knows of a related table, and its rows."""

_NOTABLE_DROP = 0.25  # in the share of rows that a table has something for


@dataclass(frozen=True)
class Attached:
    source: Source
    """The rows with their features. Their own columns come last, where a label is looked for."""
    matched: Sequence[float] = ()
    """For each related table, the share of the rows that it had something for."""
    faults: Sequence[str] = ()
    """Sentences on what shows that a table no longer fits the rows."""
    notes: Sequence[str] = ()


def open_related(engine: Engine, tables: Sequence[RelatedTable]) -> list[Opened]:
    """Refuses tables that have gone or changed since training."""
    opened = [(table, reopen(engine, table)) for table in tables]
    for table, source in opened:
        if table.is_look_up and (key := repeated_key(engine, source, table.keys)) is not None:
            raise changed(
                table, f"it had one row for each key, and now has several for {quoted(key)}"
            )
    return opened


def with_related(
    engine: Engine, tables: Sequence[RelatedTable], rows: Source, allow_drift: bool
) -> Source:
    """The rows with the features of a model's related tables, if it has any."""
    attached = attach(engine, open_related(engine, tables), rows)
    if not allow_drift:
        refuse_mismatch(attached.faults)
    return attached.source


def attach(engine: Engine, opened: Sequence[Opened], rows: Source) -> Attached:
    if not opened:
        return Attached(rows)
    engine.activity = f"Reading {', '.join(dict.fromkeys(source.title for _, source in opened))}"
    for table, _ in opened:
        check_rows(engine, table, rows)
    times = count_times(engine, opened, rows)
    relation = engine.scratch(
        "extended", extended_rows(engine, opened, rows, times, with_found=True)
    )
    found = [engine.sql("count({})", _found(i)) for i in range(len(opened))]
    [(size, *counts)] = engine.rows(engine.sql("SELECT count(*), {} FROM {}", found, relation))
    names = {feature.name for table, _ in opened for feature in table.features}
    added = [column for column in engine.columns(relation) if column.name in names]
    own = [column for column in rows.columns if column.name not in names]
    source = replace(rows, relation=relation, columns=[*added, *own], joined=None)
    matched, faults, notes = [count / max(size, 1) for count in counts], [], []
    for (table, related), share in zip(opened, matched, strict=True):
        sentence = (
            f"{quoted(related.title)} has {'a row' if table.is_look_up else 'earlier events'} for "
            f"{share:.0%} of the rows of {quoted(rows.title)}, "
            f"against {table.matched:.0%} in training"
        )
        if share < HARDLY * table.matched and size * table.matched >= ROWS_TO_TELL / 2:
            faults.append(f"{sentence}. As a key, {examples(engine, rows, related, table.keys)}")
        elif share < table.matched - _NOTABLE_DROP and size >= ROWS_TO_TELL:
            notes.append(f"{sentence}.")
        notes += _if_stale(engine, table, related, rows)
    return Attached(source, matched, faults, notes)


def extended_rows(
    writer: Writer,
    opened: Sequence[Opened],
    rows: Source,
    times: float = math.inf,
    with_found: bool = False,
) -> Sql:
    """The query for the rows with their features. They have so many different `times`."""
    added: dict[str, Sql] = {}
    joins = []
    for i, (table, related) in enumerate(opened):
        alias = Name(f"related{i}")
        keys = list(zip(key_names(table.keys), our_keys(writer, rows, table.keys), strict=True))
        if table.is_look_up:
            joins.append((alias, _look_up(writer, table, related), keys))
        else:
            keys.append((Name("as_of"), row_time(writer, rows, table)))
            joins.append((alias, summed_events(writer, rows, table, related, times), keys))
        added |= {f.name: writer.sql("{}.f{}", alias, j) for j, f in enumerate(table.features)}
        added |= {_found(i).text: writer.sql("{}.found", alias)} if with_found else {}
    taken = {name.casefold() for name in added}
    own = dict.fromkeys(filter(None, [*rows.columns, rows.line]))
    columns = [column for column in own if column.name.casefold() not in taken]
    return writer.render("related/extended", source=rows, columns=columns, added=added, joins=joins)


def count_times(engine: Engine, opened: Sequence[Opened], rows: Source) -> int:
    times = (row_time(engine, rows, table) for table, _ in opened)
    counts = [engine.sql("count(DISTINCT {})", time) for time in dict.fromkeys(times)]
    return int(max(engine.rows(engine.sql("SELECT {} FROM {}", counts, rows))[0]))


def refuse_mismatch(faults: Sequence[str]) -> None:
    if faults:
        raise DataError(
            f"{faults[0]}. Nothing was written. Write the keys alike, or add --allow-drift if "
            "they are all new."
        )


def check_rows(engine: Engine, table: RelatedTable, rows: Source) -> None:
    """Refuses rows that lack a key's column, or a time."""
    if missing := [key.ours for key in table.compared if not rows.find(key.ours)]:
        raise DataError(
            f"{quoted(rows.title)} has no column {listed(missing)}, which the model needs to find "
            f"each row's {'row' if table.is_look_up else 'earlier events'} in "
            f"{quoted(table.title)}. Add it."
        )
    times = {key.ours: key.rule for key in table.compared if key.type.is_temporal}
    check_conventions(engine, rows, times)
    if not table.time:
        return
    size, value = without_time(engine, rows, rows.require(table.time.ours, ""), table.time.rule)
    if size:
        raise DataError(
            f"{quoted(table.time.ours)} of {quoted(rows.title)} has no time in {size:,} "
            f"row{'s' * (size > 1)}{f', but {quoted(value)}' if value else ''}, so the earlier "
            f"events in {quoted(table.title)} cannot be told. Give every row a time."
        )


def _look_up(writer: Writer, table: RelatedTable, related: Source) -> Sql:
    columns = (related.require(feature.column or "", "--with") for feature in table.features)
    values = {f"f{j}": writer.sql("source.{}", column) for j, column in enumerate(columns)}
    return writer.subquery(
        "related/look_up",
        keyed=keyed(writer, related, their_keys(writer, related, table.keys), values),
        keys=key_names(table.keys),
        columns=[*map(Name, values)],
    )


def _if_stale(engine: Engine, table: RelatedTable, events: Source, rows: Source) -> Iterator[str]:
    """A table that is no longer loaded looks as if everybody had gone quiet."""
    if not (spans := [feature.span * 1e6 for feature in table.features if feature.span]):
        return
    newest, latest = (
        engine.value(engine.sql("SELECT max({}) FROM {}", time(engine, source, table), source))
        for time, source in ((event_time, events), (row_time, rows))
    )
    if None not in (newest, latest) and latest - newest > max(min(spans), 2 * DAY_MICROS):
        yield (
            f"The newest event in {table.title} is of {time_text(newest)}, but rows are as "
            f"late as {time_text(latest)}. If newer events exist, load them."
        )


def _found(table: int) -> Name:
    return Name(f"bayesdb_found{table}")
