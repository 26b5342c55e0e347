"""Large frames are read and handed back without a copy, which must change nothing."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bayesdb
from bayesdb.api import arrow_rows
from bayesdb.files import in_place
from bayesdb.sklearn import BayesClassifier


def frame(seed, rows=300):
    rng = np.random.default_rng(seed)
    k = rng.integers(0, 2, rows)
    values = pl.Series(["red", "Red ", "a rather long name", "", "?", None])
    return pl.DataFrame(
        {
            "colour": values.gather(rng.integers(0, 5, rows) + k),
            "kind": values.gather(rng.integers(0, 3, rows) + k).cast(pl.Categorical),
            "size": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(k)),
            "flag": rng.random(rows) < 0.3 + 0.3 * k,
            "label": pl.Series(["no", "yes"]).gather(k),
        }
    )


@pytest.mark.parametrize("given", [lambda rows: rows, pl.DataFrame.to_arrow])
def test_a_frame_in_place_gives_what_its_copy_gives(monkeypatch, given):
    train, test = frame(0), frame(1)
    train, test = (given(f.drop("kind")) if given(f) is not f else f for f in (train, test))
    with bayesdb.connect(":memory:") as db:
        db.classify(test, train=train, into="results", method="naive", reasons=1)
        copied = db.results()
        monkeypatch.setattr(in_place, "_FEWEST_ROWS", 1)
        monkeypatch.setattr(in_place, "_BATCH_ROWS", 70)
        monkeypatch.setattr(arrow_rows, "_FEWEST_ROWS", 1)
        monkeypatch.setattr(arrow_rows, "_SHORTEST_RUNS", 1)
        statements = []
        db.engine.trace = statements.append
        db.classify(test, train=train, into="results", method="naive", reasons=1)
        assert not any("bayesdb_file" in statement for statement in statements)
        assert not db.query("SELECT * FROM duckdb_views() WHERE NOT internal").rows
        moved = "SELECT * FROM results ORDER BY bayesdb_row % 100 < 50, bayesdb_row"
        db.engine.driver.execute(
            f"CREATE TEMP TABLE m AS {moved}; DELETE FROM results; INSERT INTO results FROM m"
        )
        viewed = db.results()
    assert isinstance(viewed, arrow_rows.ArrowRows)
    assert_frame_equal(viewed.to_polars(), copied.to_polars())
    assert viewed.to_arrow().schema == copied.to_arrow().schema
    assert [row[-1] for row in viewed] == [row[-1] for row in copied]


def test_a_failed_run_lets_go_of_the_frame(monkeypatch):
    monkeypatch.setattr(in_place, "_FEWEST_ROWS", 1)
    with bayesdb.connect(":memory:") as db:
        with pytest.raises(bayesdb.DataError, match="no column"):
            db.classify(frame(1).drop("size"), train=frame(0), into="results", method="naive")
        assert not db.query("SELECT * FROM duckdb_views() WHERE NOT internal").rows


@pytest.mark.parametrize("series", [pl.Series, pd.Series, lambda y: pd.Series(y, dtype="category")])
def test_a_series_of_labels_gives_what_a_list_gives(series):
    rows = frame(0).drop("label")
    labels = [["é", "Z", "a", "b"][i % 4] for i in range(len(rows))]
    fitted, listed = (BayesClassifier("naive").fit(rows, y) for y in (series(labels), labels))
    assert list(fitted.classes_) == list(listed.classes_) == ["Z", "a", "b", "é"]
    np.testing.assert_allclose(fitted.predict_proba(rows), listed.predict_proba(rows))
