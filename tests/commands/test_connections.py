"""Connections and engines that the caller made, to work in or to load from."""

import sys

import duckdb
import pandas as pd
import pytest
import sqlalchemy
from support import DATA, cli

import bayesdb


def test_a_duckdb_connection_lends_its_frames_and_keeps_its_settings(folder):
    connection = duckdb.connect("own.duckdb")
    connection.execute(
        "SET TimeZone = 'Asia/Tokyo'; SET default_order = 'DESC'; SET integer_division = true;"
        "SET pandas_analyze_sample = 7; SET arrow_output_version = '1.2'"
    )
    connection.execute(f"CREATE TEMP TABLE train AS FROM '{DATA}/penguins/train.csv'")
    connection.register("test", frame := pd.read_csv(DATA / "penguins/test.csv"))
    state = "SELECT name, value FROM duckdb_settings() UNION SELECT name, '' FROM (SHOW TABLES)"
    before = set(connection.execute(state).fetchall())
    with bayesdb.connect(connection) as db, bayesdb.connect(":memory:") as own:
        result = db.classify("test", label="species", output="out.csv")
        expected = own.classify(frame, train=DATA / "penguins/train.csv", label="species", into="t")
        assert result.log_loss == pytest.approx(expected.log_loss)
        assert len(db.results().to_polars()) == db.load(frame, table="copy")[0].rows
        with pytest.raises(bayesdb.DataError, match="another name"):
            db.load(frame, table="train", replace=True)
        with pytest.raises(bayesdb.DatabaseError):
            db.query("SELECT error('no')")
    assert before <= set(connection.execute(state).fetchall())
    assert connection.execute("SELECT count(*) FROM test_predictions").fetchone() == (len(frame),)


@pytest.mark.parametrize("disabled", ["", "top_n"])
def test_scoring_texts_leaves_the_callers_optimizers_as_they_were(disabled):
    connection = duckdb.connect(config={"disabled_optimizers": disabled})
    connection.execute(
        "CREATE TABLE notes AS SELECT ['late', 'fine'][range % 2 + 1] || ' parcel' AS note, "
        "range % 2 AS label FROM range(20)"
    )
    with bayesdb.connect(connection) as db:
        assert db.classify("notes", train="notes", text="note", reasons=1).accuracy == 1
        engine = db.engine
        with pytest.raises(bayesdb.DatabaseError), engine.transaction(), engine.joins_as_written():
            engine.run(engine.sql("SELECT error('spoils the transaction')"))
    setting = "SELECT current_setting('disabled_optimizers')"
    assert connection.execute(setting).fetchall() == [(disabled,)]


def test_the_callers_transaction_is_unharmed():
    connection = duckdb.connect()
    connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    with bayesdb.connect(connection) as db:
        with pytest.raises(bayesdb.DatabaseError, match="in a transaction"):
            db.load(DATA)
        connection.commit()
        assert [table.name for table in db.list().tables] == ["mine"]
        connection.execute("BEGIN; INSERT INTO mine VALUES (2)")
    assert connection.execute("COMMIT; SELECT count(*) FROM mine").fetchone() == (2,)


@pytest.mark.parametrize("place", [":memory:", "own.duckdb"])
def test_a_duckdb_engine_sees_the_results_and_can_be_loaded_from(folder, place):
    engine = sqlalchemy.create_engine(f"duckdb:///{place}")
    with bayesdb.connect(engine) as db:
        db.load(DATA)
        db.classify("test")
    assert len(pd.read_sql("SELECT * FROM test_predictions", engine)) == 14
    with bayesdb.connect(":memory:") as db:
        assert db.load(engine, from_="test")[0].rows == 14


def test_another_duckdb_file_keeps_its_types(folder):
    duckdb.connect("other.duckdb").close()
    query = (
        "SELECT '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS a, 2::HUGEINT << 100 b, "
        "'\\x00'::BLOB c, ['x,', NULL] d"
    )
    with bayesdb.connect(":memory:") as db:
        db.load("duckdb:///other.duckdb", from_=query, table="t")
        assert len(db.query(f"SELECT a, b, c, d FROM t INTERSECT {query}")) == 1


def test_an_sqlite_engine_is_only_read():
    engine = sqlalchemy.create_engine("sqlite://")
    with pytest.raises(bayesdb.UsageError, match=r"db.load\(url_or_engine, from_=...\)"):
        bayesdb.connect(engine)
    pd.DataFrame({"x": [1]}).to_sql("t", engine, index=False)
    with bayesdb.connect(":memory:") as db, engine.connect() as own:
        with pytest.raises(bayesdb.DatabaseError, match="readonly"):
            db.load(engine, from_="WITH a AS (SELECT 1) DELETE FROM t RETURNING x", table="t")
        own.exec_driver_sql("INSERT INTO t VALUES (2)")
        with pytest.raises(bayesdb.DatabaseError, match="in a transaction"):
            db.load(engine, from_="t")
        own.commit()
        assert db.load(engine, from_="t")[0].rows == 2
        [empty] = db.load(engine, from_="SELECT x FROM t WHERE 0", table="empty")
        assert (empty.rows, empty.columns[0].name) == (0, "x")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["sqlite:///absent.db", "--from", "t"], 1, "There is no file"),
        (["sqlite:///absent.db"], 2, "--from a table"),
        (["train.csv", "--from", "t"], 2, "one database's URL"),
        (["sqlite:///absent.db", "--from", "SELECT 1"], 2, "--table"),
        (["mysql://me:hunter2@/shop", "--from", "t"], 2, 'pip install "pymysql"'),
        (["mysql://me:a@hunter2@/shop", "--from", "t"], 2, "%40"),
        (["nosuch://me:hunter2@/shop", "--from", "t"], 2, 'no dialect for "nosuch"'),
    ],
)
def test_a_source_that_cannot_be_read(folder, monkeypatch, arguments, code, message):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    error = cli("load", *arguments, code=code).stderr
    assert message in error
    assert "hunter2" not in error
    assert not (folder / "absent.db").exists()


def test_work_beyond_the_memory_limit_spills_beside_the_file(folder):
    with bayesdb.connect("small.duckdb", memory_limit="30MB", threads=1) as db:
        db.train(
            "SELECT i % 7 AS x, i % 2 AS label, i FROM range(3000000) t(i)",
            method="naive",
            ignore="i",
        )
        assert db.query("SELECT current_setting('temp_directory')")[0] == (
            str(folder / "small.duckdb.tmp"),
        )
