"""What `auto` learns beyond single columns: exact values, pairs of values, and corrections."""

import numpy as np
import pandas as pd
import pytest
from support import chances, column


def stripes(rows, seed):
    """The class turns on the small difference of two large numbers, and on the region."""
    rng = np.random.default_rng(seed)
    cost, margin, region = (
        rng.uniform(0, 100, rows),
        rng.normal(size=rows),
        rng.choice([*"nsew"], rows),
    )
    is_good = (np.abs(margin) < 0.7) == np.isin(region, ["n", "s"])
    price = np.where(rng.random(rows) < 0.03, np.nan, cost + margin)
    return pd.DataFrame(
        {"cost": cost, "price": price, "region": region, "label": np.where(is_good, "good", "bad")}
    )


@pytest.fixture
def corrected(db):
    db.load(stripes(1500, 0), table="train")
    db.load(stripes(300, 1), table="test")
    return db.classify("test", reasons=1)


def test_corrections_learn_what_no_table_of_bins_can(db, corrected):
    assert corrected.accuracy > 0.9
    assert any("×" in rule for term in corrected.model.terms[-1:] for rule in term.labels())


def test_a_leaf_is_a_rule_with_its_observed_and_expected_counts(db, corrected):
    query = "SELECT value, class, count, expected, row_count FROM bayesdb_value_counts"
    query += " WHERE attribute = 'corrections'"
    leaves = {int(value[1:].partition(":")[0]): (value, *rest) for value, *rest in db.query(query)}
    [term] = [term for term in corrected.model.terms if term.tag == "corrections"]
    first_tree = [leaves[n] for n in range(term.trees[0].count(None))]
    train = stripes(1500, 0)
    assert sum(rows for *_, rows in first_tree) == len(train)
    assert sum(count for _, _, count, _, _ in first_tree) == (train.label == "good").sum()
    assert all(0 <= expected <= rows + 1e-3 for *_, expected, rows in leaves.values() if expected)


def test_a_rows_parts_add_up_with_corrections_shared_among_the_columns(db, corrected):
    [row] = db.explain_rows("test", where="bayesdb_row = 1")
    odds = np.exp(list(row.scores.values()))
    assert odds / odds.sum() == pytest.approx(chances(db, corrected)[0])
    assert len(row.contributions) <= 4  # the prior, and one for each column
    assert db.explain().columns["price"] > 0.1


def test_update_and_forget_keep_the_corrections(db, corrected):
    before = chances(db, corrected)
    batch = stripes(300, 2)
    batch.loc[:20, "label"] = "awful"
    db.update(batch)
    assert db.classify("test", model="latest").accuracy > 0.88
    db.forget(batch)
    np.testing.assert_allclose(chances(db, db.classify("test", model="latest")), before, atol=1e-9)


def test_a_number_that_is_a_code_counts_by_its_value(db):
    rng = np.random.default_rng(0)
    codes, classes = rng.choice(90_000, 300, replace=False) + 10_000, rng.integers(2, size=300)
    drawn = rng.integers(300, size=3500)
    frame = pd.DataFrame({"place": codes[drawn] / 4, "label": classes[drawn]})
    assert db.classify(frame[3000:], train=frame[:3000], into="t", reasons=1).accuracy == 1
    assert column(db, "reason_1", "t")[0].startswith(f"place = {frame.place[3000]:.10g}: 100.0%")


def test_a_customers_taste_in_one_category_is_learnt(db):
    rng = np.random.default_rng(0)
    taste, who, what = (
        rng.integers(2, size=(300, 5)),
        rng.integers(300, size=9000),
        rng.integers(5, size=9000),
    )
    frame = pd.DataFrame(
        {
            "customer": who.astype(str) + "c",
            "aisle": what.astype(str) + "a",
            "label": taste[who, what],
        }
    )
    assert db.classify(frame[8000:], train=frame[:8000], into="t", reasons=1).accuracy > 0.98
    pairs = "customer & aisle = " + frame.customer[8000:] + " & " + frame.aisle[8000:]
    reasons = [
        (reason or "").partition(": 100.0% are")[0] for reason in column(db, "reason_1", "t")
    ]
    assert (pairs == reasons).mean() > 0.5


def test_corrections_of_words_follow_update_and_forget(db):
    rng = np.random.default_rng(0)

    def texts(rows):
        """Five words always come together, which counting alone takes for five witnesses."""
        label, echo = rng.integers(2, size=rows), rng.random(rows) < 0.7
        chorus = np.where(label == echo, "one two three four five", "six seven eight nine ten")
        hint = np.where(label == (rng.random(rows) < 0.95), "yes", "nay")
        filler = ["".join(rng.choice([*"abcdefgh"], 3)) for _ in range(rows)]
        return pd.DataFrame({"text": chorus + " " + filler + " " + hint, "label": label})

    train, test, batch = texts(600), texts(300), texts(50)
    result = db.classify(test, train=train, text="text", into="t")
    assert result.accuracy > 0.92
    assert db.query("SELECT count(expected) FROM bayesdb_value_counts")[0][0] > 0
    before = chances(db, result)
    db.update(batch)
    db.forget(batch)
    after = chances(db, db.classify(test, model="latest", into="t"))
    np.testing.assert_allclose(after, before, atol=1e-9)
