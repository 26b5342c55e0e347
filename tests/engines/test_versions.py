"""A model's versions: making, promoting, listing, dropping and copying them."""

from datetime import UTC, datetime

import numpy as np
import pytest
from support import DATA, chances, column, execute, mixed, put

import bayesdb
from bayesdb import DataError, UsageError

YOUNG = "SELECT * FROM train WHERE age <> 'senior'"
PARTS = ("models", "class_counts", "value_counts", "number_stats")


@pytest.fixture
def shop(db):
    """The model `shop` has 14 rows in version 1, and 9 in version 2."""
    db.load(DATA)
    db.train(model="shop")
    db.train(YOUNG, model="shop", replace=True)
    return db


def numbers(db, model="shop"):
    history = db.list(model)
    return [version.version for version in history.versions], history.live_version


def scores(db, model):
    return chances(db, db.classify("test", model=model))


def test_a_name_means_the_live_version(shop):
    first, second = scores(shop, "shop@1"), scores(shop, "shop@2")
    assert first != second == scores(shop, "shop")
    shop.train(model="other")
    promotion = shop.promote("shop@1")
    assert (promotion.version, promotion.previous_version) == (1, 2)
    assert scores(shop, "shop") == scores(shop, "latest") == first
    assert scores(shop, "shop@2") == second
    assert shop.promote("shop@1").previous_version == 1
    assert shop.update(YOUNG, model="shop")[0].training.rows == 14 + 9
    assert numbers(shop) == ([1, 2, 3], 3)


def test_the_tables_of_models_hold_only_live_versions(shop):
    for version, rows in (("shop@2", 9), ("shop@1", 14)):
        shop.promote(version)
        assert list(shop.query("SELECT model FROM bayesdb_models")) == [("shop",)]
        for table in ("class_counts", "value_counts WHERE attribute = 'age'"):
            assert list(shop.query(f"SELECT sum(count) FROM bayesdb_{table}")) == [(rows,)]
    archived = "SELECT version, sum(count) FROM bayesdb_archived_class_counts GROUP BY version"
    assert list(shop.query(archived)) == [(2, 9)]


def test_the_list_gives_each_versions_source_rows_and_figures(db):
    put(db, "train", "x y c note label", mixed(300, 0))
    query = "SELECT x, y, c, label FROM train"
    held_out = db.train(query, model="m").training.held_out
    db.update(f"{query} WHERE bayesdb_row <= 20", model="m")
    db.train(model="m", replace=True, method="naive")
    first, second, third = db.list("m@1").versions
    assert (first.query, first.rows, first.held_out["accuracy"]) == (query, 300, held_out.accuracy)
    assert (second.made_by, second.rows) == (f"m@1 plus {query} WHERE bayesdb_row <= 20", 320)
    assert (third.trained_on, third.query, third.held_out, third.live) == (
        "train",
        None,
        None,
        True,
    )
    assert first.trained_at < second.trained_at < third.trained_at


def test_results_record_the_version(shop):
    for model in ("shop", "shop@1"):
        shop.classify("test", model=model, append=True)
    assert set(column(shop, "model")) == {"shop"}
    assert sorted(column(shop, "model_version")) == [1] * 14 + [2] * 14
    runs = shop.query("SELECT model, model_version FROM bayesdb_results ORDER BY scored_at")
    assert list(runs) == [("shop", 2), ("shop", 1)]


def test_a_number_that_may_be_on_record_is_not_given_again(shop):
    shop.promote("shop@1")
    shop.drop("shop@2")
    assert shop.train(model="shop", replace=True).version == 3
    shop.classify("test", model="shop")
    shop.drop("shop")
    assert shop.train(model="shop").version == 4


def test_dropping_versions_spares_the_live_one(shop):
    for _ in range(3):
        shop.train(model="shop", replace=True)
    shop.promote("shop@2")
    with pytest.raises(DataError, match=r'live version.*db.promote\("shop@5"\)'):
        shop.drop("shop@2")
    assert shop.drop("shop@4") == ("model", "shop@4")
    assert shop.drop("shop", keep_versions=9) == ("versions", "")
    assert shop.drop(model="shop", keep_versions=2) == ("versions", "shop@1, shop@3")
    assert numbers(shop) == ([2, 5], 2)
    shop.drop("shop")
    for table in (*PARTS, *(f"archived_{part}" for part in PARTS)):
        assert list(shop.query(f"SELECT * FROM bayesdb_{table}")) == []


def test_forget_says_what_is_left_and_can_erase_it(db):
    rows = [("ann", "A"), ("ann", "A"), ("bob", "B"), ("bob", "B"), ("zoe", "A")]
    put(db, "train", "who label", rows)
    zoe = "SELECT * FROM train WHERE who = 'zoe'"

    def mentions():
        tables = (f"bayesdb_{kind}{part}" for kind in ("", "archived_") for part in PARTS)
        return str([list(db.query(f"SELECT * FROM {table}")) for table in tables]).count("zoe")

    db.train(model="m", categorical="who")
    assert 'db.drop("m", keep_versions=' in db.forget(zoe)[0].training.notes[-1]
    assert mentions() == 1
    db.promote("m@1")
    assert db.forget(zoe, keep_versions=1)[0].training.notes == ()
    assert (mentions(), numbers(db, "m")) == (0, ([3], 3))


def test_a_throwaway_is_changed_only_when_it_is_clearly_meant(db):
    db.load(DATA)
    db.train()
    assert db.update(YOUNG)[0].title == "model_1@2"
    db.classify("test")
    for change in (db.update, db.forget):
        with pytest.raises(UsageError, match=r'"model_3".*"model_1".*`model`'):
            change(YOUNG)
    assert db.forget(YOUNG, model="latest")[0].title == "model_3@2"


def test_a_model_may_have_a_name_like_a_version(shop):
    with pytest.raises(DataError, match="versions never change"):
        shop.train(model="shop@1", replace=True)
    shop.train(model="shop@3", label="student")
    assert shop.train(model="shop", replace=True).version == 4
    assert shop.classify("test", model="shop@3").model.label.column == "student"
    assert shop.train(model="shop@3", replace=True).title == "shop@3@2"
    shop.promote("shop@3@1")
    assert shop.drop("shop@3") == ("model", "shop@3")
    assert numbers(shop) == ([1, 2, 4], 4)


@pytest.mark.parametrize(
    ("method", "arguments", "keywords", "message"),
    [
        ("promote", ["shop"], {}, "names no version"),
        ("promote", ["shop@7"], {}, 'no version "shop@7".*"shop@2", "shop@1"'),
        ("promote", ["store@1"], {}, "no model"),
        ("drop", ["shop"], {"keep_versions": 0}, "1 or more"),
        ("drop", ["shop@1"], {"keep_versions": 1}, "whole model"),
        ("drop", [], {"table": "train", "keep_versions": 1}, "for a model"),
        ("forget", [YOUNG], {"model": "shop@1"}, "not live"),
        ("copy", ["shop", "mysql://db/shop"], {}, "Give `to` a DuckDB file"),
        ("copy", ["shop"], {}, "another database"),
        ("copy", ["shop", ""], {}, "empty"),
        ("copy", ["shop"], {"as_": "latest"}, "cannot be called"),
    ],
)
def test_a_mistake_changes_nothing(shop, method, arguments, keywords, message):
    with pytest.raises((DataError, UsageError), match=message):
        getattr(shop, method)(*arguments, **keywords)
    assert numbers(shop) == ([1, 2], 2)


def test_a_damaged_version_can_be_left_for_a_sound_one(shop):
    if hasattr(shop.engine, "spark"):
        pytest.skip("Spark's own tables have no UPDATE")
    execute(shop, "UPDATE bayesdb_models SET definition = 'torn'")
    assert [version.rows for version in shop.list("shop").versions] == [14, None]
    shop.promote("shop@1")
    assert shop.classify("test", model="shop").correct_rows == 13


@pytest.mark.parametrize("method", ["auto", "naive"])
def test_a_model_copied_from_duckdb_and_back_scores_the_same(db, method):
    odd = ['a "b", c', "line\nbreak", "\\N", "é", " ", "NULL"]
    rows = [(*row, odd[i % 6]) for i, row in enumerate(mixed(530, 0))]
    with bayesdb.connect(":memory:") as home:
        for database in (home, db):
            put(database, "test", "x y c note label odd", rows[500:])
        put(home, "train", "x y c note label odd", rows[:500])
        home.train(model="m", label="label", text="note", categorical="odd", method=method)
        expected = scores(home, "m")
        assert home.copy("m", db).version == 1
        np.testing.assert_allclose(scores(db, "m"), expected, rtol=0, atol=1e-9)
        assert db.copy("m", home).previous_version == 1
        np.testing.assert_allclose(scores(home, "m"), expected, rtol=0, atol=1e-12)
        original, returned = home.list("m").versions
        assert (returned.trained_at, returned.made_by) == (original.trained_at, "copy of m@1")


@pytest.mark.parametrize(
    "classes",
    [(1, 2), (0.5, 2.0), (True, False), [datetime(2024, 1, d, tzinfo=UTC) for d in (1, 2)]],
    ids=["integer", "float", "boolean", "instant"],
)
def test_a_copy_predicts_in_the_labels_type(db, classes):
    rows = [(x + 10.5 * (x % 2), classes[x % 2]) for x in range(8)]
    with bayesdb.connect(":memory:") as home:
        for database in (home, db):
            put(database, "test", "x label", rows)
        home.train("test", model="m", label="label", numeric="x")
        home.copy("m", db)
    assert db.classify("test", model="m").accuracy == 1
    assert column(db, "predicted") == column(db, "label")


def test_a_copy_keeps_its_number_and_displaces_only_its_like(shop, tmp_path):
    there = tmp_path / "there.duckdb"
    assert [shop.copy(name, there).version for name in ("shop", "shop@1")] == [2, 3]
    shop.train(model="other", label="student")
    with pytest.raises(DataError, match='predicts "buys_computer", not "student"'):
        shop.copy("other", there, as_="shop")
    assert shop.copy("other", there, as_="shop", replace=True).version == 4
    with pytest.raises(DataError, match="no model"):
        shop.copy("nosuch", tmp_path / "new.duckdb")
    assert not (tmp_path / "new.duckdb").exists()


def test_a_copy_under_another_name_becomes_its_next_version(shop):
    shop.train(model="candidate", m="rows")
    assert shop.copy("candidate", as_="shop").version == 3
    assert scores(shop, "shop") == scores(shop, "candidate")
