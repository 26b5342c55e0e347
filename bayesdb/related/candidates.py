"""The features that a table of events could give.

Only events before the last training row are looked at, so that later ones change no model.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import DataError, quoted
from bayesdb.model.related import Aggregate, KeyType, RelatedFeature, RelatedTable
from bayesdb.related.aggregates import event_time, event_value, row_time
from bayesdb.related.keys import key_names, keyed, their_keys
from bayesdb.related.spans import DAY, HOUR
from bayesdb.training.verdicts import CODE_NAME

_SPANS = (60, 600, HOUR, 6 * HOUR, *(n * DAY for n in (1, 7, 30, 90, 365, 3 * 365, 10 * 365)))
"""Round spans, each some times the last: nearer ones would tell the same."""
_MOST_SPANS = 5  # each adds a mark for every row to the sort
_LOOKED_AT = 4_000  # events; gives a value's share to within 1%
_MOST_VALUES = 8  # of a category that are counted apart; each is a dozen candidates
_FEWEST_EVENTS = 10  # with a value, among those looked at. A rarer one could name a person
_LARGE = 0.02  # of the events, for one value among many
_DIGITS = 8  # that a usual number keeps. Totals of 90 million such numbers are still exact


@dataclass(frozen=True)
class _History:
    events: int
    length: float
    """From the first event to the last, in seconds."""
    gap: float
    """The mean time between two events of one key."""


def candidates(
    engine: Engine, rows: Source, table: RelatedTable, events: Source, columns: Sequence[Column]
) -> list[RelatedFeature]:
    """Those of some `columns`, and of the events' number and times. They have no names yet."""
    time = event_time(engine, events, table)
    end = engine.value(engine.sql("SELECT max({}) FROM {}", row_time(engine, rows, table), rows))
    earlier = engine.sql("(SELECT * FROM {} WHERE {} < {})", events, time, end)
    events = replace(events, relation=earlier)
    history = _history(engine, table, events)
    spans = _spans(history, table) if table.time else []
    found = [RelatedFeature("", None, Aggregate.COUNT, span) for span in (*spans, None)]
    found += [RelatedFeature("", None, Aggregate.PACE, span) for span in spans]
    if table.time:
        timing = (Aggregate.DAYS_SINCE_LAST, Aggregate.DAYS_SINCE_FIRST, Aggregate.DAYS_BETWEEN)
        found += [RelatedFeature("", None, aggregate) for aggregate in timing]
    for column, values in _look_at(engine, table, events, columns, history.events).items():
        found += _of_column(column, values, spans, bool(table.time))
    return found


def _history(engine: Engine, table: RelatedTable, events: Source) -> _History:
    times = {"happened": event_time(engine, events, table)}
    query = engine.render(
        "related/history",
        events=keyed(engine, events, their_keys(engine, events, table.keys), times),
        keys=key_names(table.keys),
    )
    [(size, keys, length, active)] = engine.rows(query)
    if not keys:
        raise DataError(
            f"No event in {quoted(events.title)} is earlier than a row, so none can be used. "
            "Check --time, and the time that --with names."
        )
    return _History(int(size), length / 1e6, active / 1e6 / max(int(size) - keys, 1))


def _spans(history: _History, table: RelatedTable) -> list[int]:
    """From about the gap between two events to the length of the history, evenly spread."""
    shortest = DAY if table.time and table.time.type == KeyType.DAY else 0
    usable = [span for span in _SPANS if shortest <= span < history.length]
    usable = [span for span in usable[:-2] if span > history.gap / 4] + usable[-2:]
    if len(usable) <= _MOST_SPANS:
        return usable
    step = (len(usable) - 1) / (_MOST_SPANS - 1)
    return [usable[round(i * step)] for i in range(_MOST_SPANS)]


def _look_at(
    engine: Engine, table: RelatedTable, events: Source, columns: Sequence[Column], size: int
) -> dict[Column, list[str | None]]:
    """Each column's values in some events, which are drawn by their hash."""
    if not columns:
        return {}
    identity = [events.require(key.theirs, "--with") for key in table.compared]
    drawn = engine.subquery(
        "related/drawn",
        source=events,
        identity=identity if table.time else [*identity, *columns],
        share=min(1.0, _LOOKED_AT / size),
        most=2 * _LOOKED_AT,
        kept=[],
    )
    sample = replace(events, relation=drawn)
    values = [event_value(engine, sample, column.name) for column in columns]
    found = engine.rows(engine.sql("SELECT {} FROM {}", values, sample))
    return {column: [row[i] for row in found] for i, column in enumerate(columns)}


def _of_column(
    column: Column, values: Sequence[str | None], spans: Sequence[int], is_dated: bool
) -> Iterator[RelatedFeature]:
    counts, every = Counter(value or "" for value in values), (*spans, None)
    given = [value for value in counts if value]
    if not given:
        return
    is_code = CODE_NAME.fullmatch(column.name) and all(v.lstrip("-").isdecimal() for v in given)
    if column.family.numeric and not is_code:
        own = RelatedFeature("", column.name, decimals=_decimals(column, values))
        yield from (replace(own, aggregate=Aggregate.MEAN, span=span) for span in every)
        yield from (replace(own, aggregate=Aggregate.SUM, span=span) for span in spans)
        # A sum over all time only grows, so later rows would all look like the best of training.
        yield replace(own, aggregate=Aggregate.DAILY if is_dated else Aggregate.SUM)
        yield from (replace(own, aggregate=Aggregate.TREND, span=span) for span in spans[:2])
        ends = [Aggregate.LEAST, Aggregate.GREATEST, *[Aggregate.LAST_NUMBER] * is_dated]
        yield from (replace(own, aggregate=aggregate) for aggregate in ends)
        counts = Counter({"": counts[""]})
    elif is_dated and 1 < len(counts) < len(values) / 2:
        yield RelatedFeature("", column.name, Aggregate.LAST_VALUE)
    common = sorted(counts, key=lambda value: (-counts[value], value))
    # Of many values, such as shops, only the few largest are worth their features.
    is_many = len(common) > 3 * _MOST_VALUES
    for value in common[: 3 if is_many else _MOST_VALUES]:
        if max(_FEWEST_EVENTS, is_many * _LARGE * len(values)) <= counts[value] < len(values):
            own = RelatedFeature("", column.name, value=value)
            for aggregate in (Aggregate.COUNT, Aggregate.SHARE):
                yield from (replace(own, aggregate=aggregate, span=span) for span in every)
            yield from [replace(own, aggregate=Aggregate.DAYS_SINCE_LAST)] * is_dated


def _decimals(column: Column, values: Sequence[str | None]) -> int:
    sizes = sorted(size for value in values if value and (size := abs(float(value))))
    usual = sizes[int(0.9 * len(sizes))] if sizes else 1
    decimals = max(-100, min(_DIGITS - math.ceil(math.log10(usual)), 100))
    return min(decimals, 0) if column.family == Family.INTEGER else decimals
