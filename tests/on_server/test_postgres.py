"""What is particular to PostgreSQL: its types, rights, and other sessions."""

import subprocess
from uuid import uuid4

import pytest
import servers
from support import COMMAND, DATA, cli, cli_json, execute, rows_of

import bayesdb
from bayesdb.engines.sql import Name

TYPED = """
CREATE TYPE plan AS ENUM ('free', 'paid');
CREATE DOMAIN money_amount AS numeric(9, 2);
CREATE TABLE "Customers" AS SELECT
    gen_random_uuid() AS id,
    CAST(i % 13 + 20 * (i % 2) + 0.25 AS money_amount) AS spent,
    CASE WHEN i % 3 = 0 THEN 1.0 WHEN i % 3 = 1 THEN 1.00 ELSE 2 END AS seats,
    i % 5 = 0 AS trial,
    CAST('x' || i % 3 AS char(4)) AS code,
    TIMESTAMPTZ '2024-01-01 00:00+02' + i * INTERVAL '7 hours' AS joined,
    jsonb_build_object('i', i) AS extra,
    CAST(CASE WHEN i % 2 = 0 THEN 'free' ELSE 'paid' END AS plan) AS plan
FROM generate_series(1, 200) AS i;
CREATE VIEW recent AS SELECT * FROM "Customers" WHERE NOT trial
"""


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_real_types_and_no_key(db, method, tmp_path):
    execute(db, TYPED)
    result = db.classify("recent", train="customers", method=method, output=tmp_path / "out.csv")
    assert result.accuracy == 1
    assert (
        " ".join(result.model.training.kinds.values()) == "number category category category date"
    )
    assert result.model.training.left_out == {"id": "an identifier", "extra": "of type jsonb"}
    assert list(db.query("SELECT count(*) FROM recent_predictions WHERE predicted = plan")) == [
        (160,)
    ]
    assert ",21.25," in (tmp_path / "out.csv").read_text()


@pytest.fixture
def analyst(db, url):
    """The URL of a user who may read our schema, create tables in their own, and no more."""
    name, schema = f"analyst_{uuid4().hex}", Name(db.engine.current_schema())
    db.load(DATA)
    execute(
        db,
        "CREATE ROLE {0} LOGIN PASSWORD 'hunter2'; CREATE SCHEMA {0} AUTHORIZATION {0};"
        "REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC;"
        "GRANT USAGE ON SCHEMA {1} TO {0}; GRANT SELECT ON train, test TO {0}",
        Name(name),
        schema,
    )
    return url.replace("postgres@", f"{name}:hunter2@")


def test_a_user_with_few_rights_can_do_everything(db, analyst, folder):
    theirs = db.engine.current_schema()
    sources = ("--train", f"{theirs}.train", "--table", f"{theirs}.test", "--db", analyst)
    assert cli_json("classify", *sources)["table"] == "test_predictions"
    cli("load", DATA / "china/train.csv", "--db", analyst)
    cli("cross-validate", "--table", f"{theirs}.train", "--folds", 2, "--db", analyst)
    assert cli("predict", "--db", analyst, input="youth high no fair").stdout == "no\n"
    refused = cli("classify", *sources, "--into", f"{theirs}.mine", code=1).stderr
    assert "permission denied" in refused
    assert len(refused.splitlines()) == 1
    assert "hunter2" not in cli("query", "SELECT * FROM bayesdb_models", "--db", analyst).stdout


def test_connection_errors_are_one_line_without_the_password(analyst, folder):
    down = f"postgresql://me:hunter2@127.0.0.1:{servers.free_port()}/db"
    for url, message, code in (
        (analyst.replace("hunter2", "hunter3"), "password authentication failed", 1),
        (down, "Connection refused", 1),
        (down.replace("hunter2", "x@hunter2"), "%40", 2),
    ):
        error = cli("list", "--db", url, code=code).stderr
        assert message in error
        assert "hunter" not in error
        assert len(error.splitlines()) == 1


def test_grants_and_views_survive_the_next_run(db):
    db.load(DATA)
    db.classify("test")
    execute(
        db,
        "GRANT SELECT ON test_predictions TO PUBLIC;"
        "CREATE VIEW wrong AS SELECT age FROM test_predictions WHERE predicted <> buys_computer;"
        "INSERT INTO train VALUES ('a', 'b', 'c', 'd', 'maybe')",
    )
    result = db.classify("test", m="rows")
    assert len(db.query("SELECT * FROM wrong")) == 14 - result.correct_rows > 1
    assert "p_maybe" in rows_of(db)[0]
    assert db.query("SELECT has_table_privilege('public', 'test_predictions', 'SELECT')")[0] == (
        True,
    )


def test_runs_at_once_do_not_damage_each_other(db):
    db.load(DATA / "penguins")
    command = [*COMMAND, "classify", "--table", "test", "--append", "--db", db.url]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert sorted(db.query("SELECT model, count(*) FROM test_predictions GROUP BY 1")) == [
        (f"model_{i}", 86) for i in (1, 2, 3)
    ]
    here = [t.name.text for t in db.engine.tables() if not t.name.parent]
    assert not [name for name in here if "scratch" in name]


def test_a_query_cannot_write_through_a_function(db):
    db.load(DATA)
    execute(
        db, "CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM train RETURNING 1' LANGUAGE sql"
    )
    with pytest.raises(bayesdb.DatabaseError, match="read-only"):
        db.query("SELECT wipe()")
    assert len(rows_of(db, "train")) == 14
