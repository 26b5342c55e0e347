"""Choosing among the candidate features of event tables, on a bounded sample of the rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import ROW, Column, Family, Name, Source, Sql
from bayesdb.model.related import Aggregate
from bayesdb.related.attaching import Opened, count_times, extended_rows
from bayesdb.terms.sample import Array
from bayesdb.terms.tally import CLASS
from bayesdb.training.rows import LabelledRows
from bayesdb.tuning.selection import category_codes, number_codes, select

MOST_KEPT = 16  # more gain nothing that can be measured, and each is computed for all rows
_MOST_ROWS = 16_000  # tells apart features that differ by a thousandth of the log loss
_MOST_CLASSES = 8  # the commonest; the rest count as one, since time grows with their number
_AT_ONCE = 400  # features in one query. A row of PostgreSQL holds about 1,000 numbers

_CLASS = Column("bayesdb_class", "INTEGER", Family.INTEGER)
_DRAW = Column("bayesdb_draw", "BIGINT", Family.INTEGER)


def choose(rows: LabelledRows, opened: Sequence[Opened]) -> set[str]:
    """The names of the features of these tables that are worth computing for all rows."""
    engine, features = rows.engine, [f for table, _ in opened for f in table.features]
    if len(features) <= MOST_KEPT:
        return {feature.name for feature in features}
    engine.activity = "Choosing features of the events"
    sample = _draw(rows)
    query = engine.sql("SELECT {} FROM {} ORDER BY {}", _CLASS, sample, _DRAW)
    classes = category_codes(engine.arrays(query, 1)[0]).clip(max=_MOST_CLASSES)
    codes = [own for each in opened for own in _codes(engine, sample, each)]
    return {features[j].name for j in select(codes, classes, MOST_KEPT)}


def _draw(rows: LabelledRows) -> Source:
    """Rare classes get more than their share of the sample."""
    engine, labelled = rows.engine, rows.relation()
    sizes = engine.pairs(engine.sql("SELECT {0}, count(*) FROM {1} GROUP BY {0}", CLASS, labelled))
    total, fewest = sum(sizes.values()), _MOST_ROWS / max(8, 2 * len(sizes))
    shares = [(k, max(_MOST_ROWS / total, fewest / size)) for k, size in sorted(sizes.items())]
    join = engine.sql(
        "{} JOIN {} AS shares ON shares.bayesdb_drawn_class = {}",
        labelled.joined,
        engine.literal_rows(["bayesdb_drawn_class", "bayesdb_share"], shares),
        CLASS,
    )
    own = [c for c in labelled.columns if c.name != ROW and c.family != Family.OTHER]
    drawn = engine.subquery(
        "related/drawn",
        source=replace(labelled, joined=join),
        identity=[engine.sql("source.{}", column) for column in own],
        share=Sql("shares.bayesdb_share"),
        most=2 * _MOST_ROWS,
        kept=[engine.sql("{} AS {}", CLASS, _CLASS)],
    )
    query = engine.sql(
        "SELECT *, {} AS {} FROM {} AS drawn", engine.macro("position"), _DRAW, drawn
    )
    table = engine.scratch("drawn", query)
    return replace(labelled, relation=table, columns=[*own, _DRAW], joined=None, line=None)


def _codes(engine: Engine, sample: Source, opened: Opened) -> Iterator[Array]:
    """Each feature's bin in each row of the sample."""
    table, events = opened
    times = count_times(engine, [opened], sample)
    for features in chunks(table.features, _AT_ONCE):
        extended = extended_rows(
            engine, [(replace(table, features=tuple(features)), events)], sample, times
        )
        are_categories = [feature.aggregate == Aggregate.LAST_VALUE for feature in features]
        values = [
            engine.sql("{} % 1000000007", engine.macro("row_hash", Name(feature.name)))
            if is_category
            else engine.sql("coalesce({}, {})", Name(feature.name), math.nan)
            for feature, is_category in zip(features, are_categories, strict=True)
        ]
        named = [engine.sql("{} AS {}", value, Name(f"v{j}")) for j, value in enumerate(values)]
        query = engine.sql("SELECT {} FROM ({}) AS extended ORDER BY {}", named, extended, _DRAW)
        for own, is_category in zip(engine.arrays(query, len(values)), are_categories, strict=True):
            yield category_codes(own) if is_category else number_codes(own)
