"""From probabilities to decisions and their reasons."""

import math
from dataclasses import replace
from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from support import DATA, chances, column, mixed, put, rows_of

from bayesdb import DataError, UsageError

PENGUINS = ["Adelie", "Chinstrap", "Gentoo"]


def test_costs_pick_the_class_of_least_expected_cost(db, tmp_path):
    db.load(DATA / "penguins")
    costs = tmp_path / "costs.csv"
    costs.write_text("Cost;Predicted;Actual\n500;Adelie;chinstrap\n-2,5;Gentoo;Gentoo\n")
    result = db.classify("test", cost=costs, method="naive", top=2)
    matrix = np.array([[0, 1, 1], [500, 0, 1], [1, 1, -2.5]])
    p = np.array(chances(db, result))
    best = (p @ matrix).argmin(axis=1)
    assert (best != p.argmax(axis=1)).any()
    assert column(db, "predicted") == [PENGUINS[k] for k in best]
    assert column(db, "confidence") == pytest.approx(p[np.arange(len(p)), best])
    assert result.total_cost == (np.array(result.confusion_matrix) * matrix).sum()
    assert all(row["choice_2"] != row["predicted"] for row in rows_of(db))


@pytest.mark.parametrize("between", ["\r\n", "\n   \n"])
def test_an_untidy_cost_file_counts_and_an_empty_one_is_refused(db, tmp_path, between):
    db.load(DATA)
    costs = tmp_path / "costs.csv"
    costs.write_bytes(f"actual,predicted,cost\nno,yes,99{between}yes,no,2\n".encode())
    assert db.classify("test", cost=costs).total_cost == 18
    costs.write_text("actual,predicted,cost\n")
    with pytest.raises(DataError, match="no rows"):
        db.classify("test", cost=costs)


def test_costs_given_as_rows_are_checked_too(db):
    db.load(DATA)
    with pytest.raises(DataError, match="and a number"):
        db.classify("test", cost=[("no", "yes", math.nan)])


def test_a_threshold_moves_the_line(db):
    db.load(DATA)
    db.classify("test", threshold="NO=0.25")
    assert column(db, "predicted") == ["no" if p >= 0.25 else "yes" for p in column(db, "p_no")]
    assert column(db, "predicted").count("no") > 4


def test_doubtful_rows_stay_undecided(db):
    db.load(DATA)
    result = db.classify("test", min_confidence=0.75)
    rows = rows_of(db)
    sure = [row for row in rows if row["confidence"] >= 0.75]
    assert [row["predicted"] for row in rows] == [
        r["best_guess"] if r in sure else None for r in rows
    ]
    assert 0 < result.coverage == len(sure) / 14 < 1
    assert result.accuracy == sum(r["predicted"] == r["buys_computer"] for r in sure) / len(sure)
    assert sum(result.undecided) == 14 - len(sure)


def test_runners_up_come_in_order_and_ties_are_not_repeated(db):
    put(db, "train", "x label", [("p", "A"), ("p", "A"), ("q", "B"), ("q", "C"), ("r", "D")])
    put(db, "test", "x", [("q",)])
    db.classify("test", top=9)
    [row] = rows_of(db)
    assert [row[name] for name in ("predicted", "choice_2", "choice_3", "choice_4")] == [*"BCAD"]
    assert row["choice_3_confidence"] == row["p_A"]
    assert "choice_5" not in row


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"threshold": "maybe=0.2"}, DataError, 'names "maybe"'),
        ({"threshold": "0.2"}, UsageError, "yes=0.2"),
        ({"cost": {("yes", "no"): math.nan}}, DataError, "a number"),
        ({"min_confidence": 80}, UsageError, "0 to 1"),
    ],
)
def test_bad_rules_are_refused(db, options, error, message):
    db.load(DATA)
    with pytest.raises(error, match=message):
        db.classify("test", **options)


@pytest.fixture(params=["naive", "auto"])
def trained(db, request):
    put(db, "train", "x y c note label", mixed(600, 0))
    put(
        db,
        "test",
        "x y c note label",
        [*mixed(20, 1), (None, 0.0, " P", None, None), (9.0, 9.0, "new", "?", "k0")],
    )
    return db.classify("test", method=request.param, text="note", reasons=2)


def test_batches_change_no_result(db, trained, monkeypatch):
    expected = rows_of(db)
    usual = db.engine.dialect.capabilities
    small = replace(usual, batch_rows=usual.batch_rows and 8)
    monkeypatch.setattr(db.engine.dialect, "capabilities", small)
    db.classify("test", model="latest", reasons=2)
    assert rows_of(db) == [pytest.approx(row, abs=1e-9) for row in expected]


@pytest.mark.parametrize("options", [{"alpha": 0}, {}])
def test_the_plan_for_many_rows_changes_no_result(db, monkeypatch, options):
    def table(seed):
        return [
            (x, y, c, i % 2 == 0, k == "k1" and i % 3 > 0, date(2024, 1 + i % 2, 1), k)
            for i, (x, y, c, _, k) in enumerate(mixed(2000, seed))
        ]

    put(db, "train", "x y c even sign day label", table(0))
    put(db, "test", "x y c even sign day label", [*table(1), (None, 0.0, "new", *table(1)[0][3:])])
    db.classify("test", reasons=1, **options)
    expected, statements = rows_of(db), []
    monkeypatch.setattr("bayesdb.scoring.planner._MANY_SCORES", 0)
    monkeypatch.setattr("bayesdb.scoring.key_figures._MANY_ROWS", 0)
    db.engine.trace = statements.append
    db.classify("test", model="latest", reasons=1)
    assert rows_of(db) == [pytest.approx(row, abs=1e-9) for row in expected]
    assert any("_combined_" in statement for statement in statements)
    assert not any("_sums_" in statement for statement in statements)


def test_exported_sql_gives_the_same_predictions(db, trained):
    expected, sql = rows_of(db), db.export("test")
    assert "bayesdb_value_counts" not in sql
    db.drop("latest")
    found = {(row["y"], row["c"]): row for row in db.query(sql).to_dicts()}
    for row in expected:
        own = found[row["y"], row["c"]]
        assert (own["predicted"], own["p_k1"]) == (
            row["predicted"],
            pytest.approx(row["p_k1"], abs=1e-9),
        )


def test_explain_speaks_the_users_terms(db):
    rng = np.random.default_rng(0)
    rows = [
        (int(age), str(rng.choice([*"pq"])), "mid" if 30 <= age < 45 else "other")
        for age in rng.integers(18, 70, 900)
    ]
    put(db, "train", "age noise label", rows)
    db.train()
    explanation = db.explain()
    assert explanation.columns["age"] > 0.95
    assert (explanation.pointers["mid"][0].description, explanation.pointers["mid"][0].share) == (
        "age is 30 to 44",
        1,
    )
    db.train(method="naive")
    assert db.explain().pointers["mid"][0].description.startswith("low age (mean 37")


def test_costs_and_thresholds_from_python(db):
    put(db, "train", "c label", [("a", "yes"), ("b", "no")])
    for cost in ((("yes", "no", np.int64(5)),), {("yes", "no"): Decimal(5)}):
        assert db.train(cost=cost).deciding.cost == (("yes", "no", 5.0),)
    for cost in ({"yes": 5}, {1: 5}, [5]):
        with pytest.raises(DataError, match="Give rows of actual class"):
            db.train(cost=cost)
    for threshold in (0.2, {"yes": None}):
        with pytest.raises(UsageError, match="Give a class and a share"):
            db.train(threshold=threshold)


@pytest.mark.parametrize("header", ["actual,predicted,cost\n", "truth,guess,loss\n"])
@pytest.mark.parametrize(
    "classes", [("10%", "20%"), ("1.10", "1.1"), ("01/02/2024", "02/01/2024"), ("$5", "$7")]
)
def test_a_cost_file_names_text_classes_as_they_are_spelt(db, tmp_path, header, classes):
    first, second = classes
    put(db, "train", "c label", [("a", first), ("b", second)])
    (costs := tmp_path / "costs.csv").write_text(f"{header}{first},{second},5\n")
    assert db.train(cost=costs).deciding.cost == ((first, second, 5.0),)


@pytest.mark.parametrize(
    "classes", [("10%", "20%"), ("1,5", "2,5"), ("31/12/2024", "01/02/2024"), ("$5", "$7")]
)
def test_a_cost_file_names_typed_classes_as_the_file_of_training_did(db, tmp_path, classes):
    first, second = classes
    (rows := tmp_path / "rows.csv").write_text("c;label\n" + f"a;{first}\nb;{second}\n" * 3)
    (costs := tmp_path / "costs.csv").write_text(f"actual;predicted;cost\n{first};{second};-99\n")
    db.load(rows, table="train")
    assert db.classify("train", label="label", cost=costs).total_cost == -297


def test_a_cost_without_a_class_is_refused(db, tmp_path):
    put(db, "train", "c label", [("a", "None"), ("b", "Some")])
    (costs := tmp_path / "costs.csv").write_text("actual,predicted,cost\nSome,None,2\n,Some,5\n")
    with pytest.raises(DataError, match='has the row "", "Some", "5"'):
        db.train(cost=costs)


@pytest.mark.parametrize("header", ["predicted,actual,loss", "Predicted class,Truth,Cost in EUR"])
def test_the_names_in_a_cost_file_count_before_their_order(db, tmp_path, header):
    put(db, "train", "c label", [("a", "yes"), ("b", "no")])
    (costs := tmp_path / "costs.csv").write_text(f"{header}\nno,yes,5\n")
    assert db.train(cost=costs).deciding.cost == (("yes", "no", 5.0),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actual,no,yes\nno,0,5\nyes,1,0\n", "is a matrix"),
        ("actual,0,1\n0,0,5\n1,1,0\n", "names the columns or is data. Write"),
        (",0,1\n0,0,5\n1,1,0\n", "Give rows of actual class"),
        ("actual;predicted;cost\n0;1;1.500\n", '"1.500".* takes no options'),
    ],
)
def test_a_cost_file_that_could_be_misread_is_refused(db, tmp_path, text, message):
    put(db, "train", "c label", [("a", 0), ("b", 1)])
    (costs := tmp_path / "costs.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        db.train(cost=costs)
