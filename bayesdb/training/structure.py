"""Looking in one table for a column that groups its rows, or orders them in time."""

from bayesdb.constants import FEWEST_GROUPS, MOST_SINGLE
from bayesdb.engines.sql import Family
from bayesdb.features.columns import Kind
from bayesdb.features.members import (
    are_serial,
    names_goods,
    names_members,
    names_own_time,
    names_places,
)
from bayesdb.model.definition import Model
from bayesdb.training.holding_out import group_of
from bayesdb.training.profiling import samples
from bayesdb.training.rows import LabelledRows

_MOST_CANDIDATES = 3  # each costs a pass over the table


def likely_group(rows: LabelledRows, model: Model, folds: int) -> str | None:
    """A column that names customers or the like, most of whom have several rows."""
    engine, source = rows.engine, rows.relation(with_class=False)
    skipped = (model.label.column, model.training.weight)
    columns = [
        column
        for column in filter(None, map(source.find, model.training.columns))
        if column.name not in skipped
        and not (names_goods(column.name) or names_places(column.name))
    ]
    named = [column for column in columns if names_members(column.name)]
    coded = [
        column
        for column in columns
        if column.family == Family.TEXT and model.training.kinds.get(column.name) == Kind.CATEGORY
    ]
    # Short codes, such as A1, are mostly those of a fixed list.
    serial = [c for c, values in samples(rows, coded).items() if are_serial(values, digits=3)]
    for column in list(dict.fromkeys([*named, *serial]))[:_MOST_CANDIDATES]:
        key = group_of(engine, source, column.name)
        [(groups, single)] = engine.rows(
            engine.render("training/group_sizes", source=source, group=key)
        )
        is_many = groups >= max(FEWEST_GROUPS, folds, 0 if column in named else rows.size**0.5)
        if is_many and single < MOST_SINGLE * rows.size:
            return column.name
    return None


def likely_time(model: Model) -> str | None:
    """A date that every row has, and that may say when the row came about."""
    dated = (
        feature.column
        for feature in model.features
        if feature.kind == Kind.DATE or feature.column.strip().lower() == "year"
        if feature.kind.is_measured and feature.coverage == 1 and not feature.since
    )
    own = (name for name in dated if name in model.training.columns)
    return next(filter(names_own_time, own), None)
