"""A database of each stored format opens whole, and its models predict what they did.

tests/stored/write.py made them, each with the release that wrote its format.
"""

import gzip
from pathlib import Path

import numpy as np
import pytest
from support import chances, column, execute, rows_of

import bayesdb
from bayesdb.store.formats import FORMAT_VERSION

STORED = Path(__file__).parents[1] / "stored"
NAMES = ["naive", "auto", "bernoulli", "updated"]


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, db, tmp_path):
    """Where a database of one format is, and that format."""
    is_server = db.url.startswith("postgresql")
    packed = STORED / f"format_{request.param}.{'sql' if is_server else 'duckdb'}.gz"
    if not is_server:
        (tmp_path / "old.duckdb").write_bytes(gzip.decompress(packed.read_bytes()))
        return tmp_path / "old.duckdb", request.param
    execute(db, gzip.decompress(packed.read_bytes()).decode().replace("{", "{{").replace("}", "}}"))
    return db.url, request.param


def formats(db):
    return {model.format_version for model in db.list().models}


def test_it_can_be_read_without_being_written(stored):
    with bayesdb.connect(stored[0], read_only=True) as db:
        assert [model.name for model in db.list().models][:4] == NAMES
        rows = rows_of(db, "test")
        for name in NAMES:
            assert db.predict(rows, model=name) == column(db, "predicted", f"{name}_results")
            assert db.explain(model=name).columns
            exported = db.query(db.export("test", model=name)).to_dicts()
            expected = column(db, "confidence", f"{name}_results")
            assert sorted(row["confidence"] for row in exported) == pytest.approx(sorted(expected))
        assert db.evaluate("history").rows == 60
        assert formats(db) == {stored[1]}


def test_the_first_write_upgrades_it_and_changes_no_prediction(stored):
    with bayesdb.connect(stored[0]) as db:
        query = (
            "SELECT model, term, value, class, count FROM bayesdb_value_counts WHERE model = 'auto'"
        )
        counts = sorted(db.query(query))
        for name in NAMES:
            result, table = db.classify("test", model=name, into="now"), f"{name}_results"
            expected = [[row[f"p_{k}"] for k in result.labels] for row in rows_of(db, table)]
            np.testing.assert_allclose(chances(db, result), expected, rtol=0, atol=1e-6)
            assert db.evaluate(table).accuracy == result.accuracy
            assert formats(db) == {FORMAT_VERSION}
        assert sorted(db.query(query)) == counts
        db.classify("test", model="naive", into="history", append=True)
        assert db.evaluate("history").rows == 90
        for name in NAMES:
            db.update("test", model=name)
            db.forget("test", model=name)
            assert db.predict(rows_of(db, "test"), model=name) == column(
                db, "predicted", f"{name}_results"
            )


def test_its_models_get_versions_to_go_back_to(stored):
    with bayesdb.connect(stored[0]) as db:
        rows, expected = rows_of(db, "test"), column(db, "predicted", "auto_results")
        assert [(v.version, v.rows) for v in db.list("auto").versions] == [(1, 500)]
        assert db.train("test", model="auto", label="c", replace=True).version == 2
        assert db.predict(rows, model="auto@1") == expected
        db.promote("auto@1")
        assert db.predict(rows, model="auto") == expected
        scorer = "SELECT model, model_version FROM bayesdb_results WHERE results = 'auto_results'"
        assert list(db.query(scorer)) == [("auto", 1)]
        db.classify("test", model="auto", into="history", append=True)
        unknown = 60 if stored[1] < 3 else 0
        assert column(db, "model_version", "history").count(None) == unknown


def test_its_models_can_be_copied_without_an_upgrade(stored):
    with bayesdb.connect(stored[0], read_only=True) as db, bayesdb.connect(":memory:") as other:
        for name in NAMES:
            db.copy(name, other)
            expected = column(db, "predicted", f"{name}_results")
            assert other.predict(rows_of(db, "test"), model=name) == expected
        assert formats(db) == {stored[1]}


def test_a_name_with_an_at_sign_stays_that_of_its_model(stored):
    if stored[1] >= 3:
        pytest.skip("later formats number versions around such names from the start")
    with bayesdb.connect(stored[0]) as db:
        for table in ("models", "class_counts", "value_counts", "number_stats"):
            execute(db, f"UPDATE bayesdb_{table} SET model = 'auto@1' WHERE model = 'naive'")
        for _ in range(2):
            assert db.classify("test", model="auto@1", into="now").model.method == "naive"
        assert db.train("test", model="auto", label="c", replace=True).version == 3
        db.promote("auto@2")
        assert db.predict(rows_of(db, "test")) == column(db, "predicted", "auto_results")


def test_a_version_that_was_archived_can_be_promoted(stored):
    if stored[1] < 3:
        pytest.skip("it has no versions")
    with bayesdb.connect(stored[0]) as db:
        assert [version.rows for version in db.list("updated").versions] == [500, 540]
        db.promote("updated@1")
        for name, table in (("updated", "first_results"), ("deciding", "deciding_results")):
            db.classify("test", model=name, into="now")
            for found, expected in zip(rows_of(db, "now"), rows_of(db, table), strict=True):
                assert found.pop("at") == expected.pop("at")
                assert found == pytest.approx(expected, abs=1e-6)


def test_a_run_that_fails_leaves_the_format_as_it_was(stored):
    with bayesdb.connect(stored[0]) as db:
        with pytest.raises(bayesdb.DataError, match="has no column"):
            db.classify("SELECT x FROM test", train="test", label="label", into="now")
        assert formats(db) == {stored[1]}
        assert db.drop(model="naive") == ("model", "naive")
        assert formats(db) == {FORMAT_VERSION}
