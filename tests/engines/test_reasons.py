"""Reasons say what a plain query of the training rows would show."""

import re

import numpy as np
import pandas as pd
import pytest
from stated import MEANS, check_reasons
from support import DATA, chances, column, mixed, put, rows_of


def customers(count, seed):
    """Few orders and little spend overlap, so their combination corrects them downwards."""
    rng = np.random.default_rng(seed)
    is_idle = rng.random(count) < 0.25
    orders = rng.poisson(np.where(is_idle, 1.5, 8))
    spend = (orders * rng.gamma(9, 2, count)).round(2)
    plan, channel = rng.choice(["basic", "gold"], count), rng.choice(["web", "shop"], count)
    age = np.where(rng.random(count) < 0.05, np.nan, rng.normal(45, 12, count).round(1))
    odds = -2.5 + 2 * is_idle + 2 * ((plan == "gold") == (channel == "web")) - (age > 55)
    left = np.where(rng.logistic(size=count) < odds, "yes", "no")
    given = {"orders": orders, "spend": spend, "plan": plan, "channel": channel, "age": age}
    return pd.DataFrame(given | {"times": rng.integers(1, 4, count), "left": left})


def results(db):
    return pd.DataFrame(rows_of(db))


@pytest.mark.parametrize(
    "options",
    [{}, {"rank": "yes"}, {"weight": "times", "rank": "no"}, {"method": "naive", "rank": "yes"}],
    ids=str,
)
def test_every_reason_equals_a_query_of_the_training_rows(db, options):
    train = customers(3000, 0)
    db.load(train, table="train")
    db.load(customers(200, 1), table="test")
    db.classify("test", reasons=3, **options)
    scored = results(db)
    argued = [options["rank"]] * len(scored) if "rank" in options else scored.predicted
    reasons = check_reasons(train, "left", scored, argued, options.get("weight"))
    assert scored.reason_1.notna().mean() > 0.3
    if "method" in options:
        assert any(map(MEANS.fullmatch, reasons))
        return
    # Neither column tells anything alone, so they must come as one reason.
    assert any(re.match(r"(plan|channel) = \w+ & (plan|channel) = \w+:", r) for r in reasons)
    assert any(reason.startswith("orders") for reason in reasons)
    assert not any(re.search(r"orders \d+ to under|together|×", reason) for reason in reasons)


def test_so_it_does_with_three_classes_and_words_and_after_an_update(db):
    names = ["x", "y", "c", "note", "label"]
    put(db, "train", names, mixed(600, 0))
    put(db, "more", names, mixed(300, 2))
    put(db, "test", names, mixed(100, 1))
    db.train(text="note", reasons=3)
    db.update("more")
    db.classify("test", model="latest")
    train, scored = pd.DataFrame([*mixed(600, 0), *mixed(300, 2)], columns=names), results(db)
    for frame in (train, scored):
        frame["note"] = frame.note.str.replace("'", " ' ")
    reasons = check_reasons(train, "label", scored, scored.predicted)
    assert any(reason.startswith('note has "refund": 100.0% are k2') for reason in reasons)


def test_the_textbooks_reasons(db):
    db.load(DATA)
    db.classify("test", reasons=4, keep="age")
    # They are against "yes" by ln(22/10), ln(11/6) and ln(3/2); fair credit is for it.
    assert [rows_of(db)[0][f"reason_{n}"] for n in (1, 2, 3, 4)] == [
        "age = youth: 60.0% are no, against 35.7% overall",
        "student = no: 57.1% are no, against 35.7% overall",
        "income = high: 50.0% are no, against 35.7% overall",
        None,
    ]
    db.classify("test", reasons=2, rank="yes")
    assert [rows_of(db)[0][f"reason_{n}"] for n in (1, 2)] == [
        "credit_rating = fair: 75.0% are yes, against 64.3% overall",
        None,
    ]


def test_reasons_say_where_in_a_text_its_words_stand(db):
    middles = [f"w{i % 7} w{i % 11}" for i in range(100)]
    rows = [(f"go {m} stop", "a") for m in middles] + [(f"stop {m} go", "b") for m in middles]
    put(db, "train", "note label", rows)
    put(db, "test", "note", [("go new stop",)])
    db.classify("test", text="note", reasons=2)
    [row], expected = rows_of(db), {'note starts with "go"', 'note ends with "stop"'}
    rates = ": 100.0% are a, against 50.0% overall"
    assert {row["reason_1"], row["reason_2"]} == {text + rates for text in expected}
    assert {pointer.description for pointer in db.explain(top=2).pointers["a"]} == expected


def test_a_word_counts_once_in_a_row(db):
    rows = [("win win win", "spam")] * 12 + [("win lunch", "ham")] * 3 + [("lunch", "ham")] * 15
    put(db, "train", "note label", rows)
    db.classify("train", text="note", reasons=1, into="t")
    expected = 'note has "win": 80.0% are spam, against 40.0% overall'
    assert column(db, "reason_1", "t")[0] == expected


def test_a_rare_value_is_no_reason_and_a_rare_class_gets_more_digits(db):
    rows = [("four", 1)] * 4 + [("many", 1)] * 3 + [("many", 0)] * 57 + [("other", 0)] * 3436
    put(db, "train", "x label", rows)
    put(db, "test", "x", [("four",), ("many",)])
    db.classify("test", method="naive", rank=1, reasons=1)
    assert column(db, "reason_1") == [None, "x = many: 5.00% are class 1, against 0.20% overall"]


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_a_rows_contributions_add_up_to_its_score_and_give_its_reasons(db, method):
    put(db, "train", "x y c note label", mixed(600, 0))
    odd = [(None, 0.0, " P", None, None), (9.0, 9.0, "new", "?", "k0"), (None,) * 5]
    put(db, "test", "x y c note label", [*mixed(20, 1), *odd])
    result = db.classify("test", method=method, text="note", reasons=2)
    explained = db.explain_rows("test")
    for row, stored, expected in zip(explained, rows_of(db), chances(db, result), strict=True):
        sums = np.sum([list(part.amounts.values()) for part in row.contributions], axis=0)
        odds = np.exp(sums - sums.max())
        np.testing.assert_allclose(odds / odds.sum(), expected, rtol=0, atol=1e-9)
        assert list(row.scores.values()) == pytest.approx(sums, abs=1e-9)
        first, second = sorted(row.scores, key=row.scores.get, reverse=True)[:2]
        margins = {p.reason: p.amounts[first] - p.amounts[second] for p in row.contributions[1:]}
        stated = {text: m for text, m in margins.items() if f" {first}, against" in text}
        assert all(margin > 0 for margin in stated.values())
        reasons = filter(None, (stored["reason_1"], stored["reason_2"]))
        best = sorted(stated.values(), reverse=True)[:2]
        assert [margins[reason] for reason in reasons] == pytest.approx(best)
    [one] = db.explain_rows("test", where="c = 'new'")
    assert one.row == 22


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_exported_sql_gives_the_same_reasons_also_to_equal_rows(db, method):
    put(db, "train", "x y c note label", mixed(600, 0))
    put(db, "test", "x y c note label", mixed(20, 1) * 2)
    db.train(method=method, text="note", reasons=2, rank="k1")
    db.classify("test", model="latest")

    def told(rows):
        return sorted(
            (round(row["p_k1"], 9), row["reason_1"] or "", row["reason_2"] or "") for row in rows
        )

    assert told(db.query(db.export("test")).to_dicts()) == told(rows_of(db))
    assert any(column(db, "reason_2"))
