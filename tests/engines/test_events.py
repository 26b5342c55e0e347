"""Features of events equal a plain oracle, and nothing at or after a row's time changes them."""

from datetime import date, datetime, timedelta
from statistics import fmean

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import rows_of

from bayesdb.api.sources import open_source
from bayesdb.files.options import ReadOptions
from bayesdb.model.related import Aggregate, Key, KeyType, RelatedFeature, RelatedTable
from bayesdb.related.aggregates import FEW_TIMES
from bayesdb.related.attaching import extended_rows, open_related

START, HOUR, DAY = datetime(2024, 2, 20), timedelta(hours=1), timedelta(days=1)
SPANS = (6 * 3600, 86_400, 7 * 86_400, None)
FEATURES = [
    *(("count", None, span, None) for span in SPANS),
    *(("pace", None, span, None) for span in SPANS[:3]),
    *((how, "x", span, None) for how in ("sum", "mean") for span in SPANS),
    *((how, "kind", span, "a") for how in ("count", "share") for span in SPANS[2:]),
    *((how, "x", None, None) for how in ("least", "greatest", "last_number")),
    *((f"days_{how}", None, None, None) for how in ("since_last", "since_first", "between")),
    ("daily", "x", None, None),
    ("trend", "x", 86_400, None),
    ("share", "x", None, ""),
    ("days_since_last", "kind", None, "b"),
    ("last_value", "kind", None, None),
]

# Few keys and round times, so that events often fall on a row's time or on a span's start.
keys = st.sampled_from([1, 1, 2, 3, None])
times = st.builds(
    lambda d, h: START + d * DAY + h * HOUR, st.integers(0, 9), st.sampled_from([0, 0, 6, 18])
)
numbers = st.none() | st.integers(-500, 500).map(lambda cents: cents / 100)
events = st.lists(
    st.tuples(keys, times, numbers, st.sampled_from(["a", " A", "b", None])),
    min_size=1,
    max_size=30,
)
rows = st.lists(st.tuples(keys, times), min_size=1, max_size=8)


def store(db, table, rows, **types):
    columns = [pa.array([row[i] for row in rows], kind) for i, kind in enumerate(types.values())]
    db.load(pa.table(columns, names=list(types)), table=table, replace=True)


def computed(db, asked, happened, times, by_day=False):
    """Each row's features, in the order of the rows."""
    at = pa.date32() if by_day else pa.timestamp("us")
    store(db, "asked", asked, who=pa.int64(), at=pa.timestamp("us"))
    store(db, "events", happened, who=pa.int64(), at=at, x=pa.float64(), kind=pa.string())
    features = tuple(
        RelatedFeature(f"f{j}", column, Aggregate(how), span, value, decimals=7)
        for j, (how, column, span, value) in enumerate(FEATURES)
    )
    time = Key("at", "at", KeyType.DAY if by_day else KeyType.TIME)
    who = Key("who", "who", KeyType.WHOLE)
    table, engine = (
        RelatedTable("events", "events", (who,), False, time, False, features),
        db.engine,
    )
    with engine.workspace():
        source = open_source(engine, "asked", ReadOptions())
        query = extended_rows(engine, open_related(engine, [table]), source, times)
        found = engine.rows(engine.sql("SELECT * FROM ({}) AS e ORDER BY bayesdb_row", query))
    return [row[-len(FEATURES) :] for row in found]


def oracle(who, at, happened, how, column, span, value):
    if who is None:
        return None
    ever = [(t, x, k and k.strip().lower()) for w, t, x, k in happened if w == who and t < at]
    within = [e for e in ever if not span or e[0] >= at - timedelta(seconds=span)]
    cells = [e[1] if column == "x" else e[2] for e in within]
    chosen = [
        e[0]
        for e, cell in zip(within, cells, strict=True)
        if value in (None, "" if cell is None else cell)
    ]
    cells = [cell for cell in cells if cell is not None]
    last = [e[1] if column == "x" else e[2] for e in ever if e[0] == max(t for t, *_ in ever)]
    formulas = {
        "count": lambda: len(chosen),
        "share": lambda: len(chosen) / len(within),
        "pace": lambda: (
            len(within) / span * (at - min(e[0] for e in ever)).total_seconds() / len(ever)
        ),
        "daily": lambda: sum(cells) / ((at - min(chosen)) / DAY),
        "sum": lambda: sum(cells),
        "mean": lambda: fmean(cells),
        "trend": lambda: fmean(cells) - fmean(x for _, x, _ in ever if x is not None),
        "least": lambda: min(cells),
        "greatest": lambda: max(cells),
        "days_since_last": lambda: (at - max(chosen)) / DAY,
        "days_since_first": lambda: (at - min(chosen)) / DAY,
        "days_between": lambda: (max(chosen) - min(chosen)) / DAY / (len(chosen) - 1),
    }
    try:
        return formulas.get(how, lambda: max(cell for cell in last if cell is not None))()
    except (ValueError, ZeroDivisionError):  # of no events
        return None


both_plans = pytest.mark.parametrize("times", [FEW_TIMES, FEW_TIMES + 1])


def check_oracle(db, asked, happened, times):
    for row, found in zip(asked, computed(db, asked, happened, times), strict=True):
        assert found == pytest.approx([oracle(*row, happened, *f) for f in FEATURES], abs=1e-9)


@both_plans
@settings(max_examples=15)
@given(asked=rows, happened=events)
def test_each_aggregate_equals_the_oracle(db, times, asked, happened):
    check_oracle(db, asked, happened, times)


@both_plans
def test_events_on_the_edges_of_spans(db, times):
    at, tick = START + 8 * DAY + 6 * HOUR, timedelta(microseconds=1)
    edges = [at - timedelta(seconds=span or 0) for span in SPANS]
    happened = [(1, edge + n * tick, n + 0.25, "ab"[n]) for edge in edges for n in (-1, 0, 1)]
    asked = [(1, at), (1, at), (1, at + tick), (1, START), (2, at), (None, at)]
    check_oracle(db, asked, [*happened, (None, START, 1.0, "a")], times)


@both_plans
@settings(max_examples=8)
@given(asked=rows, happened=events, others=events)
def test_later_events_change_no_feature(db, times, asked, happened, others):
    """Not even in the last digit."""
    at = asked[0][1]
    changed = [e for e in happened if e[1] < at] + [(*e[:1], max(e[1], at), *e[2:]) for e in others]
    assert computed(db, asked, changed, times)[0] == computed(db, asked, happened, times)[0]


def test_an_event_with_only_a_date_counts_once_its_day_is_over(db):
    happened = [(1, date(2024, 2, 20), 1.0, "a")]
    asked = [(1, START + 23 * HOUR), (1, START + DAY)]
    assert [row[3] for row in computed(db, asked, happened, 2, by_day=True)] == [0, 1]


@both_plans
def test_a_wild_number_does_not_spoil_later_spans(db, times):
    happened = [(1, START, 1e300, "a"), (1, START + 20 * DAY, 0.1, "a")]
    [found] = computed(db, [(1, START + 21 * DAY)], happened, times)
    assert found[FEATURES.index(("sum", "x", 7 * 86_400, None))] == 0.1


@settings(max_examples=12)
@given(
    happened=events,
    ahead=st.sampled_from([6 * HOUR, DAY, 3 * DAY]),
    every=st.sampled_from([None, 2 * DAY]),
    active=st.sampled_from([None, DAY]),
)
def test_snapshots_equal_the_oracle_and_every_outcome_is_complete(
    db, happened, ahead, every, active
):
    check_snapshots(db, happened, ahead, every, active)


def test_snapshots_by_the_hour(db):
    happened = [(n % 3, START + 7 * n * HOUR, None, "ab"[n % 2]) for n in range(12)]
    check_snapshots(db, happened, 6 * HOUR, None, None)


def check_snapshots(db, happened, ahead, every, active):
    happened = [(4, START - 4 * DAY, None, "a"), (4, START + HOUR, None, "b"), *happened]
    store(
        db,
        "events",
        happened,
        who=pa.int64(),
        at=pa.timestamp("us"),
        x=pa.float64(),
        kind=pa.string(),
    )
    spans = {"ahead": ahead, "every": every, "active": active}
    made = db.snapshots("events", key="who", into="s", where="kind = 'b'", replace=True, **spans)
    happened, active = [event for event in happened if event[0] is not None], active or 3 * ahead
    newest, dates = max(e[1] for e in happened), [*map(datetime.fromisoformat, made.dates)]

    def keys_between(start, end, kinds=("a", " A", "b", None)):
        return {who for who, at, _, kind in happened if start <= at < end and kind in kinds}

    def stored(table):
        return sorted(
            (row["who"], datetime.fromisoformat(str(row["as_of"])), row.get("label"))
            for row in rows_of(db, table)
        )

    assert newest - DAY < dates[-1] + ahead <= newest
    assert stored("s_train") == sorted(
        (who, at, "yes" if who in keys_between(at, at + ahead, ["b"]) else "no")
        for at in dates
        for who in keys_between(at - active, at)
    )
    now = datetime.fromisoformat(made.now)
    assert newest < now <= newest + DAY
    assert stored("s_now") == sorted((who, now, None) for who in keys_between(now - active, now))
