"""Counts that are added and taken away."""

import sys
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, chances, put

from bayesdb import DataError

NAMES = "c x text w label"
KINDS = {"categorical": "c", "numeric": "x", "text": "text", "weight": "w", "label": "label"}
START = [("red", 1.5, "a b", 1.0, "A"), ("red", 2.0, "", 1.0, "A"), ("blue", 7.0, "b c", 2.5, "C")]
TEST = [("red", 2.5, "a d", 1.0, "A"), ("TEAL", 6.0, "c c", 1.0, "B"), (None, None, "b", 1.0, "C")]

rows = st.lists(
    st.tuples(
        st.sampled_from(["red", "Red", "blue", "teal", None]),
        st.none() | st.integers(-50, 50).map(lambda n: n / 7),
        st.sampled_from(["a", "a d d", "c e", None]),
        st.sampled_from([0.1, 1.0, 3.0]),
        st.sampled_from("ABC"),
    ),
    min_size=1,
    max_size=6,
)


def stored(db):
    tables = ("bayesdb_class_counts", "bayesdb_value_counts", "bayesdb_number_stats")
    found = [row[1:] for t in tables for row in db.query(f"SELECT * FROM {t} WHERE model = 'm'")]
    return sorted(
        tuple(
            f"{v:.9f}".replace("-0.000000000", "0.000000000") if isinstance(v, float) else str(v)
            for v in row
        )
        for row in found
    )


@settings(max_examples=1 if "spark" in sys.argv else 10)
@given(
    first=rows,
    batch=rows,
    options=st.sampled_from([{"alpha": 1}, {"m": "rows"}, {"text_model": "bernoulli"}]),
)
def test_update_equals_retraining_and_forget_undoes_it(db, first, batch, options):
    for name, table in (
        ("old", START + first),
        ("new", batch),
        ("both", START + first + batch),
        ("test", TEST),
    ):
        put(db, name, NAMES, table)
    db.train("old", model="m", replace=True, **KINDS, **options)
    before = stored(db)
    retrained = chances(db, db.classify("test", train="both", **KINDS, **options))
    db.update("new", model="m", again=True)
    np.testing.assert_allclose(
        chances(db, db.classify("test", model="m")), retrained, rtol=0, atol=1e-9
    )
    db.forget("new", model="m")
    assert stored(db) == before


@pytest.mark.parametrize("days", [300, 3000])
def test_forgetting_a_period_narrows_the_range_of_dates(db, days):
    def dated(numbers):
        start = date(2020, 1, 1)
        return [(start + timedelta(n), "ab"[n % 7 < 7 * n / days]) for n in numbers]

    third = days // 3
    put(db, "old", "day label", dated(range(third)))
    put(db, "kept", "day label", dated(range(third, days)))
    put(db, "both", "day label", dated(range(days)))
    put(db, "test", "day label", dated([0, third // 2, third, days - 1, int(days * 1.08)]))
    afresh = chances(db, db.classify("test", train="kept", method="naive"))
    db.train("both", model="m", method="naive")
    db.forget("old", model="m")
    np.testing.assert_allclose(chances(db, db.classify("test", model="m")), afresh, atol=1e-9)
    db.update("old", model="m")
    np.testing.assert_allclose(
        chances(db, db.classify("test", model="m")),
        chances(db, db.classify("test", train="both", method="naive")),
        atol=1e-9,
    )


def test_auto_keeps_its_bins_and_learns_a_new_class(db):
    db.load(DATA / "penguins")
    db.train("SELECT * FROM train WHERE species <> 'Gentoo'", model="m")
    before, terms = stored(db), db.classify("test", model="m").model.terms
    model, rows = db.update("SELECT * FROM train WHERE species = 'Gentoo'")
    assert (rows, model.training.rows, model.terms) == (93, 258, terms)
    assert db.classify("test", model="m").per_class["Gentoo"].recall > 0.9
    db.forget("SELECT * FROM train WHERE species = 'Gentoo'")
    assert stored(db) == before


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("red", 1.5, "a b", 1.0, "B"), 'class "B"'),
        (("blue", 1.5, "a b", 1.0, "A"), 'values in "c"'),
        (("red", 40.0, "a b", 0.5, "A"), 'numbers in "x"'),
    ],
)
def test_forgetting_what_was_never_learnt_changes_nothing(db, row, message):
    put(db, "train", NAMES, START)
    put(db, "wrong", NAMES, [row])
    db.train(model="m", **KINDS)
    before = stored(db)
    with pytest.raises(DataError, match=message):
        db.forget("wrong")
    assert stored(db) == before


def test_forgetting_a_huge_number_is_refused_since_it_would_leave_only_rounding(db):
    put(db, "train", "x label", [(1 + i / 50 + i % 2 / 5, "AB"[i % 2]) for i in range(40)])
    put(db, "odd", "x label", [(9999999999.0, "A")])
    db.train(model="m")
    db.update("odd")
    before = stored(db)
    with pytest.raises(DataError, match="Train afresh"):
        db.forget("odd")
    assert stored(db) == before


def test_a_batch_counts_once_unless_it_is_meant_again(db):
    put(db, "train", NAMES, START)
    put(db, "batch", NAMES, TEST)
    put(db, "reordered", NAMES, TEST[::-1])
    db.train(model="m", **KINDS)
    with pytest.raises(DataError, match="again=True"):
        db.update("train")
    db.update("batch")
    with pytest.raises(DataError, match="again=True"):
        db.update("reordered")
    assert db.update("batch", again=True)[0].training.rows == 9
    db.forget("batch")
    db.forget("batch")
    assert db.update("batch")[0].training.rows == 6


def test_rows_that_differ_only_in_their_identifier_are_another_batch(db):
    put(db, "train", "id c label", [(i, "pq"[i % 2], "AB"[i % 2]) for i in range(10)])
    db.train(model="m")
    for number in (10, 11):
        put(db, "batch", "id c label", [(number, "p", "A")])
        assert db.update("batch")[0].training.rows == number + 1


@pytest.mark.parametrize(
    ("classes", "batch", "message"),
    [
        (["yes", "no"], [("AA", 1), ("AA", 0)], "classes are"),
        (["yes", "no"], [("AA", "Y"), ("AA", "no")], "classes are"),
        (["cat", "dog"], [("AA", 1)], "classes are"),
        (["cat", "dog"], [("AA", "chat"), ("AA", "chien")], "classes are"),
        (["A", "B"], [("AA", "a")], "letter case"),
        (["A", "B"], [("aa", "A")], "letter case"),
    ],
)
def test_a_batch_that_spells_things_otherwise_is_refused(db, classes, batch, message):
    put(db, "train", "c label", list(zip(["AA", "BB"] * 2, classes * 2, strict=True)))
    put(db, "batch", "c label", batch)
    db.train(model="m")
    with pytest.raises(DataError, match=message):
        db.update("batch")


def test_numbers_in_another_unit_can_be_allowed(db):
    rows = [(50.5 + i % 7, "ab"[i % 2]) for i in range(120)]
    put(db, "train", "x label", rows)
    put(db, "cents", "x label", [(x * 100, label) for x, label in rows])
    db.train(method="naive", model="m")
    with pytest.raises(DataError, match=r"another unit.*allow_drift"):
        db.update("cents", model="m")
    assert db.update("cents", model="m", allow_drift=True)[1] == 120
