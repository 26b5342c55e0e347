"""--with: what is inferred, what is refused, and that every command finds the features again."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from exported import exported_equals_classify
from support import chances, column, execute, put, rows_of

from bayesdb import DataError, UsageError, connect
from bayesdb.engines.sql import Name

START, DAY = datetime(2024, 1, 1), timedelta(days=1)
END = date(2024, 5, 10)
BOTH = {"time": "as_of", "with_": ["orders", "people"], "ignore": "id,as_of"}


def make_shop(db, key=lambda n: n, size=60):
    """The label says whether a key had over one order in the last week."""
    draw = random.Random(0)
    orders = [
        (key(n), START + timedelta(minutes=draw.randrange(200_000)), draw.randrange(900) / 10, kind)
        for n in range(size)
        for kind in draw.choices(["web", "shop"], k=10 + n % 30)
    ]
    rows = [
        (f"r{day}-{n}", key(n), (START + day * DAY).date(), "yes" if recent > 1 else "no")
        for day in range(40, 131, 15)
        for n in range(size)
        for recent in [
            sum(k == key(n) and 0 < (START + day * DAY - t) / DAY <= 7 for k, t, *_ in orders)
        ]
    ]
    put(db, "orders", "who at spend kind", orders)
    put(db, "people", "who region", [(key(n), "nesw"[n % 4]) for n in range(size - 5)])
    put(db, "train", "id who as_of label", rows[:-size])
    put(db, "test", "id who as_of label", rows[-size:])
    return orders


def linked(db, *tables, **options):
    """The first related table of a quick model, and what was said of it."""
    model = db.train(with_=list(tables), method="naive", **options)
    return model.related[0], " ".join(model.training.notes)


def few_rows(db, keys, names="who label"):
    put(
        db,
        "train",
        names,
        [(*(k if isinstance(k, tuple) else [k]), "ab"[i % 2]) for i, k in enumerate(keys)],
    )


def test_a_model_finds_its_features_in_every_command(db):
    make_shop(db, key=lambda n: f"C-{n}")
    result = db.classify("test", reasons=1, **BOTH)
    assert result.accuracy == 1
    assert [*rows_of(db)[0]][:5] == ["id", "who", "as_of", "label", "bayesdb_row"]
    assert not any(":" in name for name in rows_of(db)[0])
    assert all("orders: count in the last 7 days" in text for text in column(db, "reason_1"))
    assert result.model.training.columns == ("id", "who", "as_of", "label")
    assert next(iter(db.explain().columns)) == "orders: count in the last 7 days"
    typed = [{"who": f" {row['who'].lower()}", "as_of": row["as_of"]} for row in rows_of(db)]
    assert db.predict(typed) == column(db, "predicted")
    [explained] = db.explain_rows("test", where="bayesdb_row = 3")
    assert list(explained.probabilities.values()) == pytest.approx(chances(db, result)[2])
    exported_equals_classify(db, "test")


def test_later_events_change_neither_a_score_nor_a_model(db):
    orders = make_shop(db)
    options = BOTH | {"method": "naive"}
    before = chances(db, db.classify("test", **options))
    midnight = datetime.combine(END, datetime.min.time())
    later = [(n % 70, midnight + n % 3 * DAY, 1e6, "new") for n in range(3000)]
    put(db, "orders", "who at spend kind", later + [o for o in orders if o[1] < midnight])
    for again in (db.classify("test", model="latest"), db.classify("test", **options)):
        assert chances(db, again) == [pytest.approx(row, abs=1e-12) for row in before]


def test_update_and_forget_look_the_features_up(db):
    make_shop(db)
    db.train(model="m", method="naive", **BOTH)
    before = chances(db, db.classify("test", model="m"))
    assert db.update("test", model="m")[1] == 60
    assert chances(db, db.classify("test", model="m")) != before
    db.forget("test", model="m")
    after = chances(db, db.classify("test", model="m"))
    assert after == [pytest.approx(row, abs=1e-6) for row in before]


def test_cross_validation_keeps_only_the_users_columns(db):
    make_shop(db)
    result = db.cross_validate(into="folds", method="naive", **BOTH)
    assert result.roc_auc > 0.9
    assert not any(":" in name for name in rows_of(db, "folds")[0])


def test_a_join_neither_adds_nor_drops_a_row(db):
    few_rows(db, ["a", "B ", "c", None, "", "a"])
    put(db, "people", "who age", [("A", 1.5), ("b", 2.5), (None, 3.5), (None, 4.5), ("", 5.5)])
    result = db.classify("train", with_="people", into="scored")
    assert (result.rows, result.model.related[0].matched) == (6, 0.5)
    sql = db.export("train")
    execute(db, "INSERT INTO {} SELECT * FROM {}", Name("people"), Name("people"))
    assert len(list(db.query(sql))) == 6
    with pytest.raises(DataError, match=r'"people", which has changed.* several for "A"'):
        db.classify("train", model="latest", into="scored")


def test_keys_that_only_their_case_tells_apart_stay_apart(db):
    few_rows(db, ["aB3", "Ab3", "AB3", "x"])
    put(db, "people", "who age", [("aB3", 1.5), ("Ab3", 2.5)])
    table, said = linked(db, "people")
    assert (table.is_look_up, table.matched) == (True, 0.5)
    assert "exact letter case" in said


def test_whole_numbers_match_exactly_whatever_their_type(db):
    few_rows(db, [1.0, 2.5, None, 3.0])
    put(db, "people", "who age", [(1, 1.5), (2, 2.5), (3, 3.5)])
    assert linked(db, "people")[0].matched == 0.5
    few_rows(db, [2**60, 2**60 + 1, 2**60 + 2, 5])
    put(db, "people", "who age", [(2**60, 1.5), (2**60 + 1, 2.5)])
    assert linked(db, "people")[0].matched == 0.5


def test_keys_are_inferred(db):
    hours = [(origin, START + h * DAY / 24) for origin in ("EWR", "JFK") for h in range(1, 4)]
    rows = [(i, i % 3, f"N{i % 2}", 2024, *hour) for i, hour in enumerate(hours)]
    few_rows(db, rows, "id pilot_id tail year origin at label")
    put(db, "planes", "id tail year", [(0, "N0", 1999), (0, "N1", 2001), (1, "N2", 2004)])
    put(db, "pilots", "id age", [(n, 30.5 + n) for n in range(3)])
    put(db, "weather", "origin at wind", [(*hour, i / 2) for i, hour in enumerate(hours)])
    put(db, "days", "at holiday", [(START.date(), "new year"), (END, "none")])
    for name, keys in {
        "planes": "tail",
        "pilots": "pilot_id=id",
        "weather": "origin,at",
    }.items():
        table = linked(db, name)[0]
        assert (",".join(map(str, table.keys)), table.is_look_up, table.matched) == (keys, True, 1)
    assert "Joined days on at; 100%" in " ".join(db.train(with_="days").training.notes)
    assert not linked(db, "weather:origin:at", time="at")[0].is_look_up


def test_a_table_can_serve_twice_and_long_names_fit(db):
    long = "数" * 20
    few_rows(
        db,
        [("a", "b", 1.5), ("b", "c", 2.5), ("c", "a", 3.5)],
        ["src", "dst", "ports by src: x", "label"],
    )
    put(
        db,
        "ports",
        ["code", "x", f"{long}1", f"{long}2"],
        [(c, i / 2, i / 3, i / 4) for i, c in enumerate("abc")],
    )
    result = db.classify("train", with_=["ports:src=code", "ports:dst=code"], into="scored")
    names = [feature.name for table in result.model.related for feature in table.features]
    assert len(set(names)) == 6
    assert max(len(name.encode()) for name in names) <= 63
    assert {"ports by src: x (2)", "ports by dst: x"} < set(names)
    assert column(db, "ports by src: x", "scored") == [1.5, 2.5, 3.5]


def test_what_a_look_up_table_knows_of_the_future_is_not_learnt(db):
    few_rows(db, [(n, END) for n in range(8)], "who as_of label")
    people = [(n, (START + n * DAY).date(), END + DAY if n % 2 else None, "x") for n in range(8)]
    put(db, "people", "who joined left_on label", people)
    assert db.train(with_="people", time="as_of").training.left_out.items() >= {
        ("people: left_on", "still to come for some rows"),
        ("people: label", "named like the label"),
    }
    put(db, "notices", "who given why", [(n, END + (n - 2) * DAY, "price") for n in (1, 3, 5)])
    table = linked(db, "notices", time="as_of")[0]
    assert (table.is_look_up, table.matched) == (False, 1 / 8)


def test_undated_rows_take_all_events(db):
    few_rows(db, [1, 2, 3, 4])
    put(db, "items", "who price", [(1, 2.5), (1, 3.5), (3, 1.5), (3, 1.5), (3, 0.5)])
    model = db.train(with_="items", ignore="items: price")
    assert [feature.name for feature in model.related[0].features] == ["items: count"]
    assert model.training.left_out["items: price"] == "ignored"


def test_times_with_zones_are_compared_as_instants(db):
    noon = datetime(2024, 3, 10, 12, tzinfo=UTC)
    few_rows(db, [(n, noon) for n in range(4)], "who as_of label")
    texts = ["2024-03-10 13:30+02:00", "2024-03-10 11:30-02:00", "2024-03-10 14:00+02:00"]
    put(db, "calls", "who at", [(n, datetime.fromisoformat(t)) for n, t in enumerate(texts)] * 2)
    assert linked(db, "calls", time="as_of")[0].matched == 0.25
    put(db, "calls", "who at", [(1, noon.replace(tzinfo=None))] * 2)
    with pytest.raises(DataError, match="only one has a time zone"):
        linked(db, "calls", time="as_of")


EVENTS = [(n % 4, n % 2, START + n * DAY) for n in range(8)]


@pytest.mark.parametrize(
    ("names", "rows", "options", "error", "message"),
    [
        ("who n at", EVENTS, {"time": None}, UsageError, "dated events.* give its label away"),
        ("who shop at", EVENTS, {}, UsageError, 'key of "other" could be "who", "shop"'),
        ("a b at", EVENTS, {}, UsageError, "share no column"),
        ("who at paid", [(e[0], e[2], e[2]) for e in EVENTS], {}, UsageError, 'be "at", "paid"'),
        ("who ts", [e[:2] for e in EVENTS], {}, DataError, "need a date or a timestamp"),
        ("who n", [("C1", 1), ("C2", 2)], {}, DataError, 'key "who" .* is of type'),
        ("who n", [(101, 1), (102, 2)], {}, DataError, r'finds 0.0% .* "other" has "101"'),
        ("who at", [(1, END + DAY)] * 2, {}, DataError, "No event .* is earlier"),
        ("who n at", EVENTS, {"with_": "other:who:when"}, DataError, 'no column "when"'),
        ("who n at", EVENTS, {"with_": "other:label=n"}, UsageError, "new rows will lack"),
        ("who n at", EVENTS, {"with_": ["other", "other"]}, UsageError, "twice"),
        ("who n at", EVENTS, {"with_": "others"}, DataError, 'no table .* has "other"'),
        ("who n at", EVENTS, {"with_": "SELECT 1"}, UsageError, "name of a table, view or file"),
        ("who n at", EVENTS, {"ignore": "other: m"}, DataError, 'no column "other: m"'),
    ],
)
def test_refusals_in_training(db, names, rows, options, error, message):
    few_rows(db, [(n, n % 2, END) for n in range(4)], "who shop as_of label")
    put(db, "other", names, rows)
    with pytest.raises(error, match=message):
        db.train(**{"with_": "other", "time": "as_of"} | options)


def test_refusals_in_scoring(db):
    orders = make_shop(db)
    db.train(method="naive", **BOTH)

    def refused(table, message):
        with pytest.raises(DataError, match=message):
            db.classify(table, model="latest", into="scored")

    refused("SELECT who FROM test", 'no column "as_of", which the model needs')
    put(db, "new", "who as_of", [(1, END), (2, None)])
    refused("new", '"as_of" of "new" has no time in 1 row,')
    put(db, "new", "who as_of", [(1000 + n, END) for n in range(100)])
    refused("new", 'earlier events for 0% .* "new" has "1000"')
    assert db.classify("new", model="latest", allow_drift=True).rows == 100
    put(db, "new", "who as_of", [(1, END + 100 * DAY)])
    assert "newest event in orders" in " ".join(db.classify("new", model="latest").notes)
    put(db, "orders", "who at spend kind", [(f"C{o[0]}", *o[1:]) for o in orders])
    refused("test", '"who" held whole numbers, and is now')
    put(db, "orders", "who when spend kind", orders)
    refused("test", 'has changed since training: it has no column "at"')
    execute(db, "DROP TABLE {}", Name("orders"))
    refused("test", 'table "orders", which is gone')


def test_sql_for_another_engine_computes_the_same_features(db):
    dialect = {"p": "postgresql", "s": "spark"}.get(db.url[0], "duckdb")
    with connect(":memory:") as local:
        make_shop(local)
        local.classify("test", method="naive", **BOTH)
        expected = {row["id"]: row["confidence"] for row in rows_of(local)}
        sql = local.export("test", dialect=dialect)
    make_shop(db)
    found = {row["id"]: row["confidence"] for row in db.query(sql).to_dicts()}
    assert found == pytest.approx(expected, abs=1e-9)


def test_a_view_serves_as_a_table(db):
    make_shop(db)
    execute(db, "CREATE VIEW sales AS SELECT * FROM orders WHERE spend >= 0")
    assert db.classify("test", time="as_of", with_="sales", method="naive").roc_auc > 0.9
    exported_equals_classify(db, "test")


@pytest.mark.parametrize("command", ["train", "cross_validate"])
def test_only_the_columns_that_a_label_reads_count_as_its_own(db, command):
    def trained(**options):
        result = getattr(db, command)("train", with_="people:who", method="naive", **options)
        return getattr(result, "model", result).training

    put(db, "people", "who paid region", [(n, n % 7, "nesw"[n % 4]) for n in range(40)])
    put(db, "train", "who kind paid", [(n, "ab"[n % 2], n % 7) for n in range(40)])
    long = f"CASE WHEN kind = '{'x' * 70}' THEN FALSE ELSE paid > 3 END"
    assert trained(label=long).left_out["people: paid"] == "named like the label"
    put(db, "train", ["who", "who left"], [(n, "ab"[n % 2]) for n in range(40)])
    assert "people: region" in trained(label="who left", ignore="who").kinds


def test_dates_in_text_that_are_still_to_come_are_not_learnt(db):
    for ours, theirs in (("%d/%m/%Y", "%Y-%m-%d"), ("%Y-%m-%d", "%m/%d/%Y")):
        now, then = f"{END + 10 * DAY:{ours}}", f"{END + 15 * DAY:{theirs}}"
        few_rows(db, [(n, now) for n in range(8)], "who as_of label")
        put(db, "people", "who region left_on", [(n, "ns"[n % 2], then) for n in range(8)])
        left_out = db.train(with_="people", time="as_of").training.left_out
        assert left_out["people: left_on"] == "still to come for some rows"


def test_the_date_of_a_rare_outcome_is_not_learnt(db):
    few_rows(db, [(n, END) for n in range(4000)], "who as_of label")
    people = [(n, "ns"[n % 2], END + DAY if n < 3 else None) for n in range(4000)]
    put(db, "people", "who region left_on", people)
    assert [f.name for f in linked(db, "people", time="as_of")[0].features] == ["people: region"]


def test_dates_that_a_time_cannot_be_compared_with_are_named(db):
    few_rows(db, [(n, 2020 + n % 4) for n in range(8)], "who season label")
    put(db, "people", "who left_on", [(n, END + n * DAY) for n in range(8)])
    assert '"people: left_on" may lie after' in linked(db, "people", time="season")[1]


def test_a_dash_does_not_hide_times_that_cannot_be_read(db):
    times = ["-", "31/01/2024", *(str(END - n * DAY) for n in range(9))]
    put(db, "orders", "who at", [(1, time) for time in times])
    with pytest.raises(DataError, match='"31/01/2024", which is not a time'):
        db.snapshots("orders", key="who", time="at", ahead="2d", into="churn")


def test_long_decimal_keys_stay_apart(db):
    events = [(n, START + day * DAY) for n in range(6) for day in range(n, 20)]
    put(db, "short", "n happened", events)
    long = "CAST('10000000000000000000' AS DECIMAL(25, 0)) + n AS who"
    execute(db, f"CREATE TABLE orders AS SELECT {long}, happened FROM short")
    assert db.snapshots("orders", key="who", ahead="2d", into="churn").now_rows == 6
    execute(db, "CREATE TABLE people AS SELECT who, count(*) AS size FROM orders GROUP BY who")
    label = "CASE WHEN size > 17 THEN 'a' ELSE 'b' END AS label"
    execute(db, f"CREATE TABLE train AS SELECT who, {label} FROM people")
    table = linked(db, "people:who", ignore="who", numeric="people: size")[0]
    assert (table.is_look_up, table.matched) == (True, 1)
    assert db.predict([{"who": str(10**19 + n)} for n in (0, 5)]) == ["a", "b"]


def test_a_batch_whose_keys_match_nothing_is_refused(db):
    make_shop(db)
    label = db.train(method="naive", model="m", **BOTH).label
    rows = [(1000 + n, END, label.classes[n % 2]) for n in range(100)]
    put(db, "new", ["who", "as_of", label.column], rows)
    for change in (db.update, db.forget):
        with pytest.raises(DataError, match=r'earlier events for 0% .* "1000".*allow_drift'):
            change("new", model="m")
        assert change("new", model="m", allow_drift=True)[1] == 100
