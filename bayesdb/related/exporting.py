"""Related features for SQL that runs without bayesdb."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, quoted
from bayesdb.model.related import Aggregate, RelatedFeature, RelatedTable
from bayesdb.related.attaching import extended_rows
from bayesdb.related.opening import check_unchanged, gone


def with_related_sql(
    engine: Engine,
    writer: Writer,
    tables: Sequence[RelatedTable],
    rows: Source,
    stand_ins: Mapping[str, Sql],
) -> Source:
    """The rows with the features of related tables, as a step of the exported query.

    `stand_ins` has what to write in place of some tables' names.
    """
    if not tables:
        return rows
    opened = [(table, _related(engine, writer, table)) for table in tables]
    opened = [(t, replace(s, relation=stand_ins.get(t.name, s.relation))) for t, s in opened]
    added = [_column(writer, f, related) for table, related in opened for f in table.features]
    relation = writer.summary("extended", extended_rows(writer, opened, rows))
    return replace(rows, relation=relation, columns=[*added, *rows.columns])


def _related(engine: Engine, writer: Writer, table: RelatedTable) -> Source:
    if table.is_file:
        raise DataError(
            f"The model takes features from the file {quoted(table.name, 200)}, which exported SQL "
            "cannot read. Store it with `bayesdb load`, and train with that table."
        )
    if not (found := engine.find_table(table.name)):
        raise gone(table)
    source = Source(found.name, engine.columns(found.name), table.title)
    check_unchanged(table, source)
    if type(writer.dialect) is type(engine.dialect):
        return source
    # Another engine has other types. Any can be read through its text, and a number is a number.
    columns = [
        Column(c.name, "", c.family if c.family.numeric else Family.TEXT) for c in source.columns
    ]
    return replace(source, columns=columns)


def _column(writer: Writer, feature: RelatedFeature, related: Source) -> Column:
    if not feature.aggregate:
        return replace(related.require(feature.column or "", "--with"), name=feature.name)
    family = Family.TEXT if feature.aggregate == Aggregate.LAST_VALUE else Family.FLOAT
    return Column(feature.name, writer.dialect.type_of(family), family)
