"""--rank, --budget and --precision, and the deciding options that a model keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import DATA, column, put, rows_of

from bayesdb import DataError, UsageError
from bayesdb.cli.show_measuring import assessment_lines


def prospects(count, seed):
    rng = np.random.default_rng(seed)
    score, region = rng.normal(size=count), rng.choice([*"nsw"], count)
    odds = -1.5 + 2 * score + (region == "n")
    bought = np.where(rng.logistic(size=count) < odds, "yes", "no")
    return pd.DataFrame({"score": score, "region": region, "bought": bought})


@pytest.fixture
def loaded(db):
    db.load(prospects(2000, 0), table="train")
    db.load(prospects(2000, 1), table="test")


def test_a_budget_chooses_the_top_of_the_ranking(db, loaded, tmp_path):
    result = db.classify("test", rank="YES", budget=300, output=tmp_path / "calls.csv")
    calls, budget = pd.read_csv(tmp_path / "calls.csv"), result.to_dict()["budget"]
    assert list(calls["rank"]) == list(range(1, 2001))
    assert calls.p_yes.is_monotonic_decreasing
    assert list(calls.chosen) == [True] * 300 + [False] * 1700
    assert (budget["rows"], budget["found"]) == (300, (calls.bought[:300] == "yes").sum())
    assert budget["expected"] == pytest.approx(calls.p_yes[:300].sum())
    assert budget["expected"] == pytest.approx(budget["found"], rel=0.1)
    assert budget["by_chance"] == pytest.approx(300 * (calls.bought == "yes").mean())

    unlabelled = "SELECT score, region FROM test"
    budget = db.classify(unlabelled, model="latest", into="t", rank="yes", budget="15%").budget
    assert (budget.rows, budget.found) == (300, None)
    assert budget.by_chance == pytest.approx(300 * calls.p_yes.mean())


@pytest.mark.parametrize(("budget", "rows"), [(99, 14), ("1%", 1), ("50%", 7), ("1,000", 14)])
def test_budgets_at_the_ends(db, budget, rows):
    db.load(DATA)
    assert db.classify("test", rank="yes", budget=budget).budget.rows == rows


def test_ranks_run_through_batches_and_past_rounding(db, monkeypatch):
    """Each probability rounds to 1, yet more evidence ranks higher."""
    put(db, "train", "note label", [("good " * 9, "a"), ("bad " * 9, "b")])
    put(db, "test", "note rank", [("good " * n, 0) for n in (30, 50, 20, 40, 50)])
    usual = db.engine.dialect.capabilities
    small = replace(usual, batch_rows=usual.batch_rows and 2)
    monkeypatch.setattr(db.engine.dialect, "capabilities", small)
    db.classify("test", text="note", rank="a", reasons=1)
    assert set(column(db, "p_a")) == {1}
    assert column(db, "bayesdb_rank") == [4, 1, 5, 3, 2]
    assert all(column(db, "reason_1"))


def test_one_of_many_classes_is_ranked(db):
    put(db, "train", "x label", [(f"v{i}", f"k{i}") for i in range(60)])
    result = db.classify("train", categorical="x", label="label", rank="k7", budget=1, into="t")
    assert [row["x"] for row in rows_of(db, "t") if row["chosen"]] == ["v7"]
    assert (result.budget.found, result.budget.expected) == (1, max(column(db, "p_k7", "t")))


@pytest.mark.parametrize("method", ["auto", "naive"])
def test_precision_is_kept_with_few_rows_undecided(db, loaded, method):
    result = db.classify("test", method=method, precision=0.92)
    assert 0.91 < result.accuracy < 0.945
    assert result.coverage == pytest.approx(result.promise.held_out_coverage, abs=0.05)
    assert result.to_dict()["promise"]["held"] == (result.accuracy >= 0.92)
    cut = result.promise.min_confidence
    assert all((row["predicted"] is None) == (row["confidence"] < cut) for row in rows_of(db))
    assert db.classify("test", model="latest", precision=0.6).coverage == 1


def test_a_precision_out_of_reach_is_refused_with_one_in_reach(db, loaded):
    db.train(model="kept")
    with pytest.raises(
        DataError, match=r"out of this model's reach.* Give 0\.9\d* or less"
    ) as error:
        db.train(model="kept", replace=True, precision=0.9999)
    reachable = float(str(error.value).split("Give ")[1].split()[0])
    result = db.classify("test", model="kept", precision=reachable)
    assert (result.model.version, result.model.deciding.precision) == (1, None)
    assert result.coverage > 0


def test_kept_options_hold_until_others_overrule_them(db, loaded):
    db.train(precision=0.92, rank="yes", budget=10, reasons=1, top=2)
    kept = db.classify("test", model="latest")
    assert (kept.budget.rows, kept.promise.precision) == (10, 0.92)
    assert {"reason_1", "choice_2"} < set(rows_of(db)[0])
    rows = [[row["score"], row["region"]] for row in rows_of(db)[:30]]
    assert db.predict(rows) == column(db, "predicted")[:30]
    assert None in db.predict(rows)
    assert db.predict(rows, threshold="yes=0") == ["yes"] * 30

    other = db.classify("test", model="latest", threshold="yes=0.2", budget=20, reasons=0)
    assert (other.budget.rows, other.promise, other.coverage) == (20, None, 1)
    assert "reason_1" not in rows_of(db)[0]
    assert db.classify("test", model="latest", rank="").budget is None

    db.update(prospects(500, 2))
    updated = db.classify("test", model="latest")
    assert updated.accuracy > 0.91
    assert any("before the model was last updated" in note for note in updated.notes)


def test_costs_are_kept_without_their_file(db, tmp_path):
    db.load(DATA)
    (tmp_path / "costs.csv").write_text("actual,predicted,cost\nno,yes,99\nyes,no,2\n")
    db.train(cost=tmp_path / "costs.csv")
    (tmp_path / "costs.csv").unlink()
    assert db.classify("test", model="latest").total_cost == 18
    assert db.classify("test", model="latest", threshold="yes=0.5").total_cost is None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rank": "maybe"}, DataError, 'names "maybe"'),
        ({"budget": 5}, UsageError, "Name its class"),
        ({"rank": "yes", "budget": 0.1}, UsageError, "as in 10%"),
        ({"rank": "yes", "budget": "0"}, UsageError, "as in 10%"),
        ({"rank": "yes", "budget": "101%"}, UsageError, "as in 10%"),
        ({"precision": 95}, UsageError, "such as 0.95"),
        ({"precision": 0.9, "min_confidence": 0.9}, UsageError, "two ways"),
    ],
)
def test_bad_options_are_refused_and_no_model_is_kept(db, options, error, message):
    db.load(DATA)
    with pytest.raises(error, match=message):
        db.train(**options)
    with pytest.raises(DataError, match="no model yet"):
        db.explain()


def test_labels_that_come_later_tell_whether_a_promise_held(db, loaded):
    rows = prospects(2000, 1).assign(id=range(2000))
    db.train(precision=0.92, model="m")
    db.classify(rows.drop(columns="bought"), model="m", into="routed", append=True)
    truth = rows[["id", "bought"]]

    def promise(outcomes, table="routed", **options):
        result = db.evaluate(table, outcomes=outcomes, on="id", **options)
        return result.to_dict()["promise"], " ".join(assessment_lines(result))

    decided = [row for row in rows_of(db, "routed") if row["predicted"]]
    right = pd.DataFrame({"id": row["id"], "bought": row["predicted"]} for row in decided)
    for table in ("routed", "SELECT * FROM routed WHERE id < 500"):
        found, text = promise(right, table)
        assert (found, "the promise held" in text) == ({"precision": 0.92, "held": True}, True)
    found, text = promise(truth.assign(bought=truth.bought[::-1].to_numpy()))
    assert (found["held"], "the promise was broken" in text) == (False, True)
    assert promise(truth, predicted="best_guess")[0] is None

    db.classify(rows.drop(columns="bought"), model="m", into="routed", append=True, precision=0.9)
    found, text = promise(truth)
    assert (found, "no promise is checked" in text) == (None, True)
