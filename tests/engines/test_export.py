"""Exported SQL as a file in a team's repository."""

import os
import re

import jinja2
import pytest
from exported import like_jinja
from support import execute, mixed, process, put, rows_of

import bayesdb
from bayesdb.scoring.dbt import as_template

NAMES = "x y c note label"


@pytest.fixture
def trained(db):
    rows = mixed(440, 0)
    put(db, "train", f"{NAMES} unread", [(*row, "same") for row in rows[:400]])
    twice = rows[400:] + rows[400:410]
    put(db, "test", f"id {NAMES} unread", [(i, *row, "same") for i, row in enumerate(twice)])
    db.train(model="m", label="label", text="note", min_confidence=0.6)
    return db


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


def assert_same(found, expected):
    assert [*found[0]] == [name for name in expected[0] if name not in ("label", "bayesdb_row")]
    for ours, theirs in zip(by_id(found), by_id(expected), strict=True):
        assert ours == pytest.approx({name: theirs[name] for name in ours}, abs=1e-9)


@pytest.mark.parametrize(
    "options", [{"reasons": 3, "top": 2}, {"rank": "k2", "budget": "20%", "reasons": 2}]
)
def test_it_decides_and_gives_reasons_as_classify_does(trained, options):
    trained.classify("test", model="m", keep="id", **options)
    found, expected = trained.query(trained.export(keep="id", **options)), rows_of(trained)
    found = found.to_dicts()
    assert None in [row["predicted"] for row in found]
    for rows in (found, expected):  # equal rows may swap places
        for name in {"rank", "chosen"} & set(rows[0]):
            ordered = sorted(rows, key=lambda row: (-round(row["p_k2"], 8), row["id"]))
            values = sorted((row[name] for row in rows), reverse=name == "chosen")
            assert all(abs(row["rank"] - n) <= 1 for n, row in enumerate(ordered, 1))
            for row, value in zip(ordered, values, strict=True):
                row[name] = value
    assert_same(found, expected)


def test_a_model_with_no_reason_to_give_gives_none(db):
    put(db, "train", "c label", [(f"v{i // 2}", "AB"[i // 2 % 2]) for i in range(40)])
    db.train(method="naive", categorical="c")
    rows = db.query(db.export("train", reasons=1)).to_dicts()
    assert [(row["predicted"], row["reason_1"]) for row in rows] == [
        (r["label"], None) for r in rows
    ]


def test_with_keep_it_reads_only_what_it_needs(trained):
    trained.classify("test", model="m", keep="id")
    here, elsewhere = (trained.export(table, keep="id") for table in ("test", "later"))
    assert not re.search("unread|source\\.\\* FROM .test", here)
    execute(trained, "CREATE TABLE later AS SELECT id, x, y, c, note FROM test")
    assert_same(trained.query(elsewhere).to_dicts(), rows_of(trained))
    assert "unread" in trained.query(trained.export("test")).columns
    with pytest.raises(bayesdb.DataError, match='no column "nosuch"'):
        trained.export("test", keep="nosuch")


def test_the_comment_names_the_model_and_stays_a_comment(db):
    name, label = "m\nDROP TABLE train; -- ${x} \\", "*/ \u2028label"
    put(db, "train", ["x", label], [("p", "A"), ("q", "B")])
    put(db, "test", "x", [("p",)])
    db.train(model=name, top=2)
    db.train(model=name, replace=True)
    sql = db.export(model=f"{name}@1")
    assert sql.startswith(r'-- The bayesdb model "m\nDROP TABLE train; -- $\u007bx} \\@1".' + "\n")
    assert [line[:2] for line in sql.splitlines()[:5]] == ["--"] * 4 + ["WI"]
    assert '"--top 2"' in sql
    assert db.query(sql).to_dicts()[0]["predicted"] == "A"


def test_a_dbt_model_renders_to_the_plain_query(db):
    put(db, "train", *like_jinja(200))
    db.train(model="m", text="note", method="naive")
    plain = db.export("train", keep="id")
    for given, call in (("train", ("ref", "train")), ("shop.rows", ("source", "shop", "rows"))):
        calls = set()

        def relation(kind, *names, calls=calls):
            calls.add((kind, *names))
            return db.engine.dialect.identifier("train")

        template = jinja2.Template(db.export("train", keep="id", dbt=given))
        rendered = template.render(
            ref=lambda *names: relation("ref", *names),
            source=lambda *names: relation("source", *names),
        )
        assert (rendered, calls) == (plain, {call})
    with pytest.raises(bayesdb.UsageError, match="dbt model"):
        db.export(dbt="x') }}")


def test_the_same_model_gives_the_same_text(trained, tmp_path):
    """In any process and database, and whatever order its counts are stored in."""
    options = ["--table", "later", "--dialect", "duckdb", "--reasons", 2, "--keep", "id"]
    expected = trained.export("later", dialect="duckdb", reasons=2, keep="id")
    trained.copy("m", there := tmp_path / "there.duckdb")
    with bayesdb.connect(there) as other:
        shuffled = "SELECT * FROM bayesdb_value_counts ORDER BY hash(value, class)"
        execute(other, f"CREATE OR REPLACE TABLE bayesdb_value_counts AS {shuffled}")
    for seed in "12":
        run = process("export", *options, "--db", there, env=os.environ | {"PYTHONHASHSEED": seed})
        assert run.stdout.splitlines() == expected.splitlines()


def test_a_new_version_changes_only_the_lines_of_what_it_learnt(db):
    rows = [(f"v{i % 100}", "AB"[i % 3 % 2]) for i in range(600)]
    put(db, "train", "c label", rows)
    db.train(model="m", method="naive", categorical="c")
    before = db.export("train").splitlines()
    put(db, "train", "c label", [("v1", "A"), *rows[1:]])
    db.train(model="m", method="naive", categorical="c", replace=True)
    changed = set(db.export("train").splitlines()) - set(before)
    assert sorted(re.search("m@2|v[0-9]+", line)[0] for line in changed) == ["m@2", "v0", "v1"]


def test_related_tables_are_read_updated_from_and_missed_by_a_copy(db):
    put(db, "shops", "shop_id region", [(i, "ns"[i % 2]) for i in range(400)])
    put(db, "train", "id shop_id label", [(i + 1000, i, "AB"[i % 2]) for i in range(400)])
    db.train("SELECT * FROM train WHERE shop_id < 300", model="m", with_="shops:shop_id")
    assert db.update("SELECT * FROM train WHERE shop_id >= 300")[0].training.rows == 400
    db.classify("train", model="m", keep="id", into="expected")
    assert_same(db.query(db.export("train", keep="id")).to_dicts(), rows_of(db, "expected"))
    assert "{{ ref('stg_shops') }}" in db.export(dbt=["train", "shops=stg_shops"])
    with pytest.raises(bayesdb.UsageError, match=r'"orders".*has "shops"'):
        db.export(dbt=["train", "orders=stg_orders"])
    copy = db.copy("m", ":memory:")
    assert copy.missing_tables == ["shops"]
    assert 'from "shops", which that database lacks' in copy.notes[0]


def test_a_brace_before_a_carriage_return_stays_text():
    query = 'SELECT "a{\r\nb"'
    assert jinja2.Template(as_template(query)).render() == query
