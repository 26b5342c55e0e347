"""The table that an exported query reads, and which of its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.dialect import CONTROLS
from bayesdb.engines.sql import ROW, Column, Family, Name, Source
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.model.definition import Model
from bayesdb.model.related import narrowed, own_inputs
from bayesdb.options import Names
from bayesdb.related.exporting import with_related_sql
from bayesdb.scoring import dbt


@dataclass(frozen=True)
class Target:
    """Where an exported query will run."""

    table: str | None
    dialect: str | None
    keep: Names
    dbt: Names | None


@dataclass(frozen=True)
class ExportedRows:
    source: Source
    """With the related features, and only those of the table's columns that the query reads."""
    shown: Sequence[Column]
    """Those that it gives back."""


def weighed_features(model: Model) -> list[Feature]:
    """Those that a score depends on. Tuning may have left the others no weight."""
    return list(dict.fromkeys(f for term in model.used.values() for f in term.features))


def exported_rows(engine: Engine, script: Writer, model: Model, target: Target) -> ExportedRows:
    related = [table.name for table in model.related]
    references = None if target.dbt is None else dbt.References.of(target.dbt, related)
    name = target.table or (references.rows if references else "test")
    whole = _whole(engine, model, name, target.keep, type(script.dialect) is type(engine.dialect))
    inputs = dict.fromkeys(n for feature in weighed_features(model) for n in feature.column_names)
    needed = {Feature(n, Kind.CATEGORY).find(whole) for n in own_inputs(model.related, inputs)}
    shown = _shown(model, whole, needed, target)
    source = replace(whole, columns=[c for c in whole.columns if c in needed or c in shown])
    for text in (str(whole.relation), *(column.name for column in source.columns)):
        if steers(text):
            raise DataError(
                f"The name {text!r} holds a control character, which SQL cannot spell out. "
                "Rename it, then export again."
            )
    stand_ins = {}
    if references:
        source = replace(source, relation=dbt.stand_in(references.rows))
        stand_ins = {table: dbt.stand_in(given) for table, given in references.related.items()}
    source = with_related_sql(engine, script, narrowed(model.related, inputs), source, stand_ins)
    return ExportedRows(source, [column for column in whole.columns if column in shown])


def _shown(model: Model, whole: Source, needed: set[Column], target: Target) -> set[Column]:
    """As in `classify`, all columns unless --keep narrows them. A dbt model starts narrow."""
    if target.keep:
        return set(whole.named(target.keep, "--keep"))
    if target.dbt is None:
        return {column for column in whole.columns if column.name != ROW}
    names = (name for name, why in model.training.left_out.items() if why == "an identifier")
    return needed | set(filter(None, map(whole.find, names)))


def steers(name: str) -> bool:
    """Whether a name has a control character other than a tab or a line break."""
    return bool(CONTROLS.search(re.sub("\t|\r?\n", "", name)))


def _whole(engine: Engine, model: Model, name: str, keep: Names, same_types: bool) -> Source:
    """A table that is not here is taken to have the columns of training, but for the label."""
    if table := engine.find_table(name):
        columns = engine.columns(table.name)
        return Source(
            table.name, columns if same_types else _untyped(c.name for c in columns), name
        )
    skipped = (model.label.column, model.training.weight)
    known = Source(
        Name(name), _untyped(c for c in model.training.columns if c not in skipped), name
    )
    more = _untyped(dict.fromkeys(n for n in known.split(keep) if n and not known.find(n)))
    schema, _, own = name.rpartition(".")
    return Source(Name(own, schema or None), [*known.columns, *more], name)


def _untyped(names: Iterable[str]) -> list[Column]:
    """Any type can be read through its text."""
    return [Column(name, "", Family.TEXT) for name in names]
