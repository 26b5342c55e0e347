"""A server beside DuckDB, on the same files."""

import numpy as np
import pandas as pd
import pytest
from support import DATA, chances, column, mixed, put, rows_of

import bayesdb


@pytest.fixture
def duck():
    with bayesdb.connect(":memory:") as database:
        yield database


@pytest.mark.parametrize("data", ["penguins", "china"])
def test_naive_gives_the_same_results(db, duck, data):
    found = []
    for database in (db, duck):
        database.load(DATA / data)
        result = database.classify("test", method="naive")
        found.append((column(database, "predicted"), chances(database, result)))
    assert found[0][0] == found[1][0]
    np.testing.assert_allclose(found[0][1], found[1][1], rtol=0, atol=1e-9)


def test_auto_is_as_accurate(db, duck):
    ours, theirs = (
        database.classify(DATA / "penguins/test.csv", train=DATA / "penguins/train.csv")
        for database in (db, duck)
    )
    assert ours.accuracy == theirs.accuracy
    assert ours.log_loss == pytest.approx(theirs.log_loss, abs=0.005)


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_sql_exported_by_duckdb_runs_where_there_is_no_model(db, duck, method):
    put(duck, "train", "x y c note label", mixed(600, 0))
    for database in (db, duck):
        put(database, "test", "x y c note label", mixed(20, 1))
    duck.classify("test", method=method, text="note")
    sql = duck.export("test", dialect="spark" if db.url.startswith("sc:") else "postgresql")
    found = {row["y"]: row for row in db.query(sql).to_dicts()}
    for row in rows_of(duck):
        del row["bayesdb_row"]
        assert found.pop(row["y"]) == pytest.approx(row, abs=1e-9)
    assert not found


def test_values_survive_the_way_there_and_back(db, tmp_path):
    frame = pd.DataFrame(
        {
            "text": ['a,"b"\n\\.', "", None, "年"],
            "whole": [2**62, -1, 0, 7],
            "real": [0.1, 1e-300, None, 1 / 3],
            "at": pd.to_datetime(["2024-03-31 02:30:00.25"] * 4).as_unit("us"),
            "flag": [True, False, True, True],
        }
    )
    db.load(frame, table="odd")
    db.load(frame, table="odd", append=True)
    db.save_query("SELECT * FROM odd ORDER BY bayesdb_row", tmp_path / "odd.parquet")
    expected = pd.concat([frame, frame], ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "odd.parquet"), expected)


def test_appending_never_rounds(db):
    db.load(pd.DataFrame({"x": [1]}), table="t")
    try:
        db.load(pd.DataFrame({"x": [2.6]}), table="t", append=True)
        expected = [1, 2.6]
    except bayesdb.DataError:  # an engine that cannot widen a column refuses
        expected = [1]
    assert column(db, "x", "t") == expected


def test_results_come_back_in_the_order_of_the_file(db):
    db.load(DATA)
    db.classify("test")
    assert db.results().to_dicts() == [pytest.approx(row) for row in rows_of(db)]
