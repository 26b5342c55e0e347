"""What is particular to Spark: sessions, and failures without transactions."""

import pytest
import servers
from support import DATA, cli, column, execute

import bayesdb


def test_a_users_session_is_used_and_left_as_it_was(db):
    spark = db.engine.spark
    spark.conf.set("spark.sql.variable.substitute", "true")
    rows = spark.createDataFrame([("p", "${a}"), ("q", "b")] * 2, ["x", "label"])
    rows.createOrReplaceTempView("given")
    with bayesdb.connect(spark) as shared:
        assert shared.classify("given", train="given").accuracy == 1
    assert spark.conf.get("spark.sql.variable.substitute") == "true"
    assert spark.table("given_predictions").where("predicted = label").count() == 4
    assert spark.table("bayesdb_class_counts").count() == 2
    assert [model.name for model in db.list().models] == ["model_1"]


def test_a_failure_leaves_the_old_model_and_results(db, tmp_path):
    db.load(DATA)
    db.classify("test")
    before = {table.name for table in db.engine.tables()}
    too_long = "SELECT *, repeat('x', 40000) AS note FROM test"
    with pytest.raises(bayesdb.DataError, match="note"):
        db.classify(too_long, into="test_predictions", m="rows", output=tmp_path / "out.xlsx")
    assert {table.name for table in db.engine.tables()} == before
    assert [model.name for model in db.list().models] == ["model_1"]
    assert db.evaluate().correct_rows == 13


def test_a_large_table_is_sent_in_pieces(db, monkeypatch):
    monkeypatch.setattr("bayesdb.engines.spark_session._PIECE_BYTES", 500)
    db.load(DATA / "test.csv")
    assert db.engine.spark.table("test").inputFiles()[2:]
    assert column(db, "bayesdb_row", "test") == list(range(1, 15))


def test_a_switch_that_was_cut_short_is_undone(db):
    db.load(DATA / "test.csv")
    execute(db, "ALTER TABLE test RENAME TO bayesdb_old_test")
    assert [table.name for table in db.list().tables] == ["test"]
    assert len(column(db, "age", "test")) == 14


def test_a_server_that_is_down_is_one_line(folder):
    error = cli(
        "list", "--db", f"sc://127.0.0.1:{servers.free_port()}/;token=hunter2", code=1
    ).stderr
    assert error.startswith("Error: Cannot reach Spark at 127.0.0.1: Connection refused.")
    assert "hunter2" not in error
