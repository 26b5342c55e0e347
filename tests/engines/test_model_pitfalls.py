"""Small inputs that trip up other classifiers."""

import math
import random
from datetime import datetime, timedelta

import numpy as np
import pytest
from support import chances, column, execute, put, rows_of

from bayesdb import DataError

SHOP = [
    ("red", "S", "A"),
    ("red", "S", "A"),
    ("blue", "M", "A"),
    ("blue", "XL", "B"),
    ("red", "M", "B"),
]


def score(db, names, train, test, **options):
    put(db, "train", f"{names} label", train)
    put(db, "test", names, test)
    return chances(db, db.classify("test", method="naive", **options))


def test_an_unseen_value_leaves_the_decision_to_other_columns(db):
    teal, missing = score(db, "colour size", SHOP, [("teal", "S"), (None, "S")])
    assert teal == missing == pytest.approx([15 / 19, 4 / 19])
    assert db.classify("test").unseen_values == {"colour": 1}


def test_a_row_with_nothing_known_gets_the_priors(db):
    rows = score(db, "colour size", SHOP, [("teal", None), (None, "XXS"), (" ", "")])
    assert rows == [pytest.approx([0.6, 0.4])] * 3


def test_a_missing_value_pulls_toward_no_class(db):
    assert score(db, "size", [row[1:] for row in SHOP], [(None,)]) == [pytest.approx([0.6, 0.4])]


def test_alpha_0_answers_a_row_that_every_class_rules_out(db):
    train = [("p", "x", "A"), ("p", "x", "A"), ("q", "y", "B")]
    assert score(db, "a b", train, [("p", "y")], alpha=0) == [pytest.approx([0.5, 0.5])]


def test_alpha_0_rules_a_class_out_whatever_its_numbers_say(db):
    train = [("p", 1.0, "A"), ("p", 1.0, "A"), ("q", 5.0, "B"), ("q", 9.0, "B")]
    assert score(db, "a x", train, [("p", 7.0)], alpha=0) == [[1, 0]]


def test_degenerate_numbers_give_no_class_everything(db):
    train = [(5.0, "A"), (5.0, "A"), (1.0, "B"), (2.0, "B"), (3.0, "B"), (9.0, "C"), (None, "D")]
    rows = score(db, "x", train, [(5.0,), (2.0,), (9.0,), (20.0,), (None,)])
    assert np.sum(rows, axis=1) == pytest.approx(1)
    assert column(db, "predicted") == ["A", "B", "C", "D", "B"]


def test_a_narrow_class_far_from_the_others_keeps_its_digits(db):
    train = [(x, "A") for x in (0.0, 1.0)] + [(x, "B") for x in (1e3, 1e3 + 0.02)]
    train += [(x, "C") for x in (1e3 + 0.01, 1e3 + 0.03)] + [
        (x, k) for x in (0.5, 2.0) for k in "DE"
    ]
    [row] = score(db, "x", train, [(1e3 + 0.012,)])
    variance = 1e-4 + 1e-9 * np.var([x for x, _ in train])
    odds = math.exp((0.008**2 - 0.002**2) / (2 * variance))
    assert row[1] == pytest.approx(odds / (1 + odds), abs=1e-9)


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_units_and_offsets_do_not_matter(db, method):
    rng = random.Random(0)
    rows = [(rng.gauss(k, 1), rng.gauss(k, 1), rng.random() / 2 + k / 3, k) for k in [0, 1] * 100]

    def predictions(names, rows):
        put(db, "train", names, rows)
        result = db.classify("train", method=method)
        return column(db, "predicted", result.table), result.accuracy

    plain, accuracy = predictions("a b c label", rows)
    moved = [(a * 1e-8, b + 1e9, c, k) for a, b, c, k in rows]
    assert predictions("a b c label", moved)[0] == plain
    noisy = [(rng.gauss(0, 5e9), *row) for row in moved]
    assert predictions("noise a b c label", noisy)[1] >= accuracy - 0.03


def test_a_tie_goes_to_the_larger_prior_and_then_the_first_label(db):
    mirrored = [("p", 0.1, "b"), ("q", 0.3, "b"), ("q", -0.1, "Z"), ("p", -0.3, "Z")]
    assert score(db, "a x", mirrored, [("p", 0.0)]) == [pytest.approx([0.5, 0.5])]
    assert column(db, "predicted") == ["Z"]
    score(db, "a", [("p", "A"), ("p", "B"), ("q", "B")], [("p",)], alpha=0)
    assert column(db, "predicted") == ["B"]


def test_a_row_scores_the_same_alone_in_a_batch_and_reordered(db):
    [alone] = score(db, "colour size", SHOP, [("blue", "S")])
    put(db, "test", "SIZE extra Colour", [("S", 1, "blue"), ("M", 2, "red"), ("S", 1, "blue")])
    first, _, copy = chances(db, db.classify("test"))
    assert first == copy == pytest.approx(alone)


def test_numbers_match_their_spelling_as_text(db):
    put(db, "train", "x label", [("1", 1), ("2", 2), ("x", 2), ("1", 1), ("1.50", 1)])
    for values in ([1, 2], [1.0, 2.0], ["1.0", " 2"], [1.5, 2.0]):
        put(db, "test", "x label", list(zip(values, [1.0, 2.0], strict=True)))
        result = db.classify("test")
        assert (result.accuracy, result.unseen_values, result.labels) == (1, {}, ["1", "2"])


def test_negative_zero_is_zero(db):
    put(db, "train", "x label", [(0.0, 0.0), (-0.0, -0.0), (1.0, 1.0), (1.0, 1.0), (None, 1.0)])
    result = db.classify("train")
    assert result.confusion_matrix == [[2, 0], [0, 3]]


def test_versions_that_differ_in_a_last_zero_stay_apart(db):
    score(db, "v", [("1.1", "A"), ("1.10", "B"), ("1.2.3", "A")] * 2, [("1.1",), ("1.10",)])
    assert column(db, "predicted") == ["A", "B"]


def test_spellings_merge_and_are_named(db):
    put(db, "train", "x label", [("Red", "yes"), ("red ", "Yes"), ("Red", "yes"), ("blue", "no")])
    put(db, "test", "x label", [("RED", "YES")])
    result = db.classify("test")
    assert (result.labels, result.accuracy) == (["no", "yes"], 1)
    assert result.model.training.notes == (
        'In label, read "Yes" as "yes".',
        'In x, read "red " as "Red".',
    )
    assert db.classify("test", case_sensitive=True).unseen_values == {"x": 1}


def test_short_codes_keep_their_case(db):
    score(db, "gene", [("AA", "x"), ("aa", "y"), ("Aa", "x")] * 2, [("AA",), ("aa",)])
    assert column(db, "predicted") == ["x", "y"]


def test_a_class_that_training_lacks_counts_as_wrong(db):
    put(db, "train", "colour size label", SHOP)
    put(db, "test", "colour size label", [("red", "S", "A"), ("red", "S", "C"), ("red", "S", None)])
    result = db.classify("test")
    assert result.labels == ["A", "B", "C"]
    assert result.confusion_matrix == [[1, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert (result.accuracy, result.rows, result.unlabelled_rows) == (0.5, 3, 1)


@pytest.mark.parametrize("step", [1, 7, 1013])
def test_a_running_number_in_a_sorted_file_is_left_out(db, step):
    rows = [(100 + i * step, f"C{i:04}", "k", "pq"[i % 2], "AB"[i // 30]) for i in range(60)]
    put(db, "train", "n code same x label", rows)
    left_out = db.train().training.left_out
    assert left_out == {"n": "a running number", "code": "an identifier", "same": "constant"}


def test_kinds_are_found_and_can_be_overruled(db):
    rng, start = random.Random(0), datetime(2024, 1, 1)
    rows = [
        (
            rng.randrange(10**6),
            i % 2,
            str(rng.random()),
            f"0{i % 7}",
            start + timedelta(hours=31 * i),
            rng.choice(["Bank transfer by post", "青绿"]),
            f"note number {i} says hello",
            "AB"[i % 2],
        )
        for i in range(60)
    ]
    put(db, "train", "amount flag ratio zip at way note label", rows)
    kinds = "number category number category date category text"
    assert " ".join(db.train().training.kinds.values()) == kinds
    model = db.train(numeric="flag", text=["way"], ignore="note,at", categorical="AMOUNT")
    assert " ".join(model.training.kinds.values()) == "category number number category text"


def test_one_odd_row_among_many_changes_the_kind(db):
    rows = [(i % 2 if i != 4321 else 7, "k" if i != 77 else "j", "AB"[i % 2]) for i in range(5000)]
    put(db, "train", "x rare label", rows)
    assert db.train(method="naive").training.kinds == {"x": "number", "rare": "category"}


def test_a_date_counts_as_its_weekday(db):
    days = [datetime(2024, 1, 1).date() + timedelta(days=i) for i in range(70)]
    train = [(day, "off" if day.weekday() > 4 else "work") for day in days]
    score(db, "day", train, [("2025-06-07",), ("2025-06-09",)])
    assert column(db, "predicted") == ["off", "work"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("p", "A"), ("q", "A")], "only one class"),
        ([("p", None), ("q", None)], "empty in every row"),
        ([("p", "A"), ("p", "B")], r'no column to learn from .*"x": constant'),
        ([("pq"[i % 2], i / 8) for i in [1, 2] * 9], r'fractions.*Likely columns: "x"'),
        ([("pq"[i % 2], f"id{i}") for i in range(20)], "20 different values"),
        ([("p", "A"), ("q", "B"), *[("p", None)] * 3], "empty in most rows"),
    ],
)
def test_training_that_cannot_work_says_why(db, rows, message):
    put(db, "train", "x y", rows)
    with pytest.raises(DataError, match=message):
        db.train()


@pytest.mark.parametrize(
    ("names", "test", "message"),
    [
        ("colour x", None, '"test" has no rows'),
        ("colour", [("red",)], 'has no column "x"'),
        ("colour x", [("red", "12o")], 'Column "x" of "test" holds "12o", which is not a number'),
        ("colour x", [("red", 1e200)], r"not a number between -1e\+100"),
        ("colour x", [("red", None)] * 100, 'Column "x" of "test" is missing in 100 of 100 rows'),
        ("colour x", [("rot", 1)] * 100, 'Column "colour" .* training never saw .*"rot"'),
    ],
)
def test_a_bad_test_table_leaves_earlier_results(db, names, test, message):
    train = [(colour, i % 3, label) for i, (colour, _, label) in enumerate(SHOP)]
    before = score(db, "colour x", train, [("red", 1)]), rows_of(db)
    put(db, "test", names, test or [("red", 1)])
    if test is None:
        put(db, "full", names, [("red", 1)])
        execute(db, "DROP TABLE test")
        execute(
            db,
            "CREATE TABLE test AS SELECT * FROM {} WHERE x > 1",
            db.engine.find_table("full").name,
        )
    with pytest.raises(DataError, match=message):
        db.classify("test")
    assert rows_of(db) == before[1]
    assert len(db.list().models) == 1


def test_drift_can_be_allowed_and_is_reported(db):
    put(db, "train", "colour size label", SHOP)
    put(db, "test", "colour size", [(None, "S")] * 100)
    notes = db.classify("test", allow_drift=True).notes
    assert notes == ["Missing more often than in training: colour (100% of rows)."]


def test_nan_and_infinity_are_missing(db):
    train = [(1.0, "A"), (2.0, "A"), (math.nan, "A"), (7.0, "B"), (9.0, "B"), (math.inf, "B")]
    rows = score(db, "x", train, [(math.nan,), (-math.inf,), (1.5,)])
    assert rows[:2] == [pytest.approx([0.5, 0.5])] * 2
    assert rows[2][0] > 0.999


def test_markers_in_a_number_column_of_text_are_missing(db):
    train = [(1.0, "A"), (2.0, "A"), (7.0, "B"), (9.0, "B")]
    assert score(db, "x", train, [("NA",), ("?",)]) == [pytest.approx([0.5, 0.5])] * 2


def test_each_run_trains_on_the_rows_as_they_are(db):
    score(db, "size", [row[1:] for row in SHOP], [("S",)])
    execute(db, "INSERT INTO train VALUES {}", [db.engine.sql("('S', 'B', 1)")] * 9)
    db.classify("test")
    assert column(db, "predicted") == ["B"]


@pytest.mark.parametrize(("weight", "message"), [(-1, "holds -1"), (None, "is empty")])
def test_bad_weights_are_refused(db, weight, message):
    put(db, "train", "x w label", [("p", 1, "A"), ("q", 1, "B"), ("q", weight, "B")])
    with pytest.raises(DataError, match=message):
        db.train(weight="w")


def test_many_classes_get_one_probability_column(db):
    put(db, "train", "x label", [(f"v{k}", f"c{k}") for k in range(60)] * 2)
    put(db, "test", "x label", [("v3", "C3"), ("v3", "c4"), ("v3", "other"), ("v3", None)])
    result = db.classify("test", method="naive")
    assert column(db, "p_actual") == [pytest.approx(3 / 62), pytest.approx(1 / 62), 0, None]
    assert result.log_loss == pytest.approx(-math.log(3 / 62 / 62 * 1e-15) / 3)
    assert result.roc_auc is None
