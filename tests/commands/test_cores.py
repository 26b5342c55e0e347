"""Work that is shared out among cores gives what one core gives."""

import duckdb
import numpy as np
import pytest
from support import chances, execute, mixed, put

import bayesdb
from bayesdb.tuning import cores


@pytest.mark.parametrize("method", ["naive", "auto"])
@pytest.mark.parametrize("renumbered", ["bayesdb_row", "nullif(bayesdb_row % 7, 0) * 99 - 200"])
def test_results_do_not_depend_on_the_threads(monkeypatch, method, renumbered):
    monkeypatch.setattr(cores, "_FEWEST_ENTRIES", 0)
    found = []
    for threads in (1, 3):
        with bayesdb.connect(":memory:", threads=threads) as db:
            put(db, "train", "x y c note label", mixed(600, 0))
            put(db, "test", "x y c note label", mixed(300, 1))
            execute(db, f"UPDATE train SET bayesdb_row = {renumbered}")
            statements = []
            db.engine.trace = statements.append
            result = db.classify("test", method=method, text="note")
            assert any('"bayesdb_row" IS NULL' in s for s in statements) == (threads > 1)
            found.append(chances(db, result))
    np.testing.assert_allclose(*found, atol=1e-9)


@pytest.mark.parametrize("name", ["bayes.duckdb", "memory.duckdb", "it's a.b.duckdb"])
def test_a_short_table_gets_several_row_groups(tmp_path, name):
    with bayesdb.connect(tmp_path / name) as db, bayesdb.connect(tmp_path / name) as second:
        put(db, "t", "n", [(n,) for n in range(40_000)])
        assert second.query("SELECT count(*) FROM t").rows == [(40_000,)]
        own_name = db.query("SELECT current_database()").rows
    with duckdb.connect(tmp_path / name) as plain:
        groups = "SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('t')"
        assert plain.sql(groups).fetchall()[0][0] > 1
        assert plain.sql("SELECT current_database()").fetchall() == own_name
