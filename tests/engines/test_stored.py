"""Models and results as tables."""

import csv
from datetime import datetime

import pytest
from support import DATA, chances, column, execute, put, rows_of

from bayesdb import DatabaseError, DataError, UsageError
from bayesdb.engines.sql import Name


def test_a_stored_model_scores_as_a_fresh_one(db):
    db.load(DATA / "penguins")
    for method in ("naive", "auto"):
        fresh = chances(db, db.classify("test", method=method))
        stored = chances(db, db.classify("test", model="latest"))
        assert stored == [pytest.approx(row, abs=1e-12) for row in fresh]


def test_counts_can_be_queried(db):
    db.load(DATA)
    db.train(model="shop")
    classes = db.query("SELECT class, count FROM bayesdb_class_counts WHERE model = 'shop'")
    assert sorted(classes) == [("no", 5), ("yes", 9)]
    youth = db.query(
        "SELECT class, count FROM bayesdb_value_counts WHERE attribute = 'age' AND value = 'youth'"
    )
    assert sorted(youth) == [("no", 3), ("yes", 2)]


def test_a_name_is_taken_once_and_its_options_are_fixed(db):
    db.load(DATA)
    db.train(model="shop")
    with pytest.raises(DataError, match="replace=True"):
        db.train(model="shop")
    db.train(model="shop", replace=True, m="rows")
    assert db.classify("test", model="shop").correct_rows == 11
    for option in ({"alpha": 0}, {"train": "train"}):
        with pytest.raises(UsageError, match="trained already"):
            db.classify("test", model="shop", **option)


def test_unnamed_models_last_as_long_as_something_uses_them(db):
    db.load(DATA)
    db.train(model="kept")
    db.classify("test")
    db.train()
    db.train()
    assert [model.name for model in db.list().models] == ["kept", "model_2", "model_4"]
    db.drop("test_predictions")
    db.drop("kept")
    assert list(db.query("SELECT DISTINCT model FROM bayesdb_value_counts")) == [("model_4",)]


def test_a_newer_format_is_refused_by_name(db):
    db.load(DATA)
    db.train(model="shop")
    future = ("future", 99, 2, True, datetime(2030, 1, 1), "train", "label", "auto", "unreadable")
    db.engine.insert(Name("bayesdb_models"), [(*future, 1, 1, "train")])
    for options in ({"model": "future"}, {}):
        with pytest.raises(DataError, match=r'"future" is stored in format 99.*Upgrade'):
            db.classify("test", **options)


def test_results_keep_some_columns_and_append(db):
    db.load(DATA)
    db.classify("test", keep="age")
    names = "age buys_computer bayesdb_row predicted confidence p_no p_yes"
    assert " ".join(rows_of(db)[0]) == names
    assert db.classify("test", keep="age", m="rows", append=True).correct_rows == 11
    db.classify("test", keep="age", model="latest", append=True)
    assert sorted(column(db, "model")) == ["model_1"] * 14 + ["model_2"] * 28
    assert len(set(column(db, "scored_at"))) == 3
    assert db.evaluate().correct_rows == 13 + 11 + 11


def test_appending_widens_a_column_rather_than_rounding(db):
    put(db, "train", "x label", [(1, "A"), (2, "A"), (8, "B"), (9, "B")])
    for value in (1, 2.6):
        put(db, "test", "x", [(value,)])
        db.classify("test", append=True)
    assert sorted(column(db, "x")) == [1, 2.6]


def test_a_view_a_select_and_a_file_are_sources(db, tmp_path):
    db.load(DATA)
    execute(db, "CREATE VIEW young AS SELECT * FROM test WHERE age = 'youth'")
    assert db.classify("young").rows == 5
    query = "select * from test where age = 'senior'; -- the old"
    assert db.classify(query, into="old").rows == 5
    with pytest.raises(UsageError, match="`into`"):
        db.classify(query)
    output = tmp_path / "out.csv"
    result = db.classify(
        DATA / "penguins/test.csv", train=DATA / "penguins/train.csv", output=output
    )
    written = list(csv.DictReader(output.open(encoding="utf-8-sig")))
    given = list(csv.DictReader((DATA / "penguins/test.csv").open()))
    assert [row["body_mass_g"] for row in written] == [row["body_mass_g"] for row in given]
    assert "bayesdb_row" not in written[0]
    assert result.table == "test_predictions"


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE train",
        "DELETE FROM train",
        "SELECT 1; DROP TABLE train",
        "SELECT 1) AS a; DROP TABLE train; SELECT * FROM (SELECT 1",
        "WITH x AS (SELECT * FROM train) INSERT INTO train SELECT * FROM x",
        "WITH gone AS (DELETE FROM train RETURNING *) SELECT * FROM gone",
    ],
)
def test_a_query_cannot_write(db, sql):
    db.load(DATA)
    with pytest.raises((UsageError, DatabaseError)):
        db.query(sql)
    assert len(rows_of(db, "train")) == 14
