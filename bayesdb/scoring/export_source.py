"""The table that an exported query reads, and which of its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bayesdb.engines.base import Engine
from bayesdb.engines.dialect import CONTROLS
from bayesdb.engines.sql import ROW, Column, Family, Name, Source
from bayesdb.errors import DataError
from bayesdb.features.feature import Feature
from bayesdb.model.definition import Model
from bayesdb.options import Names
from bayesdb.scoring import dbt


@dataclass(frozen=True)
class ExportedRows:
    source: Source
    """With only the columns that the query reads."""
    shown: Sequence[str]
    """Those that it gives back."""


def weighed_features(model: Model) -> list[Feature]:
    """Those that a score depends on. Tuning may have left the others no weight."""
    return list(dict.fromkeys(f for term in model.used.values() for f in term.features))


def exported_rows(
    engine: Engine, model: Model, table: str, keep: Names, same_types: bool, in_dbt: bool
) -> ExportedRows:
    """Without `keep` all columns are given back, but in dbt only the inputs and identifiers."""
    whole = _whole(engine, model, table, keep, same_types)
    needed = {column for feature in weighed_features(model) for column in feature.columns(whole)}
    if keep:
        shown = set(whole.named(keep, "--keep"))
    elif in_dbt:
        names = [name for name, why in model.training.left_out.items() if why == "an identifier"]
        shown = needed | set(filter(None, map(whole.find, names)))
    else:
        shown = set(whole.columns)
    read = [c for c in whole.columns if c in needed or (c in shown and (keep or c.name != ROW))]
    for name in (str(whole.relation), *(column.name for column in read)):
        if steers(name):
            raise DataError(
                f"The name {name!r} holds a control character, which SQL cannot spell out. "
                "Rename it, then export again."
            )
    source = Source(dbt.RELATION if in_dbt else whole.relation, read, table)
    return ExportedRows(source, [column.name for column in read if column in shown])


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
    items = [keep] if isinstance(keep, str) else keep
    kept = (n.strip() for item in items if not known.find(item) for n in item.split(","))
    more = _untyped(dict.fromkeys(n for n in kept if n and not known.find(n)))
    schema, _, own = name.rpartition(".")
    return Source(Name(own, schema or None), [*known.columns, *more], name)


def _untyped(names: Iterable[str]) -> list[Column]:
    """Any type can be read through its text."""
    return [Column(name, "", Family.TEXT) for name in names]
