"""Later rows and new groups: tuning for them, testing on them, and noticing them."""

import numpy as np
import pandas as pd
import pytest
from support import put, rows_of

from bayesdb import DataError, UsageError


def visits(seed, first=0, patients=60, each=10):
    """Each patient has a height and a class of their own. Only `dose` tells of a new one."""
    rng = np.random.default_rng(seed)
    ill = np.repeat(rng.random(patients) < 0.5, each)
    return pd.DataFrame(
        {
            "patient_id": np.repeat([f"P{first + n:04}" for n in range(patients)], each),
            "height": np.repeat(rng.normal(170, 10, patients).round(1), each),
            "dose": (rng.normal(size=len(ill)) + 0.8 * ill).round(2),
            "label": np.where(ill, "ill", "well"),
        }
    )


def days(seed, start, count, each=30):
    """Each day has its own weather and its own luck. Only `load` tells of a later day."""
    rng = np.random.default_rng(seed)
    luck, load = np.repeat(rng.normal(0, 2, count), each), rng.normal(size=count * each)
    return pd.DataFrame(
        {
            "day": np.repeat(pd.date_range(start, periods=count).date, each),
            "pressure": np.repeat(rng.normal(1000, 10, count).round(2), each),
            "load": load.round(2),
            "label": np.where(luck + load + rng.logistic(size=len(load)) > 0, "late", "fine"),
        }
    )


@pytest.mark.parametrize("options", [{}, {"group": "patient_id"}])
def test_new_patients_get_honest_probabilities(db, options):
    result = db.classify(visits(1, 100, 200), train=visits(0), into="scored", **options)
    assert result.model.training.group == "patient_id"
    assert result.log_loss < 0.68
    assert result.accuracy > 0.6
    assert result.model.training.held_out.accuracy == pytest.approx(result.accuracy, abs=0.07)


def test_known_patients_are_recognised(db):
    rows = visits(0)
    result = db.classify(rows[::2], train=rows[1::2], into="scored")
    assert (result.accuracy, result.model.training.group) == (1, None)


def test_a_mix_of_known_and_new_patients(db):
    rows = visits(0, each=20)
    scored = pd.concat([rows[::2], visits(1, 100)])
    result = db.classify(scored, train=rows[1::2], into="scored")
    assert "about 50% of the rows" in result.model.training.notes[-1]
    assert result.accuracy > 0.75
    assert result.log_loss < 0.5


def test_new_customers_are_no_broken_feed_but_other_codes_are(db):
    db.train(visits(0))
    [note] = db.classify(visits(1, 100), model="latest", into="scored").notes
    assert "not tuned for" in note
    assert "group" in note
    recoded = visits(0).assign(patient_id=lambda rows: "pat-" + rows.patient_id.str[1:])
    with pytest.raises(DataError, match="training never saw"):
        db.classify(recoded, model="latest", into="scored")


@pytest.mark.parametrize("options", [{}, {"time": "day"}])
def test_later_days_get_honest_probabilities(db, options):
    train, test = days(0, "2024-01-01", 120), days(1, "2024-05-01", 120)
    result = db.classify(test, train=train, into="scored", **options)
    alone = db.classify(test, train=train, into="scored", ignore="day,pressure")
    assert result.model.training.time == "day"
    assert result.log_loss < alone.log_loss + 0.02


def test_a_trend_in_the_class_shares_is_followed(db):
    rng = np.random.default_rng(0)
    year, x = np.repeat(np.arange(2000, 2022), 200), rng.normal(size=4400)
    label = x + (year - 2010) / 4 + rng.logistic(size=4400) > 0
    rows = pd.DataFrame({"year": year, "x": x, "label": label})
    db.classify(rows[year >= 2020], train=rows[year < 2020], into="scored")
    expected = np.mean([row["p_true"] for row in rows_of(db, "scored")])
    assert expected == pytest.approx(label[year >= 2020].mean(), abs=0.08)


def test_texts_of_new_authors(db):
    def posts(seed, first):
        rng, rows = np.random.default_rng(seed), []
        for author in range(first, first + 40):
            side = int(rng.integers(2))
            for _ in range(8):
                hint = ("no", "yes")[side if rng.random() < 0.7 else 1 - side]
                fill = " ".join(f"w{n}" for n in rng.integers(300, size=5))
                rows.append((f"A{author}", f"{hint} {fill} signed s{author}x", side))
        return pd.DataFrame(rows, columns=["author", "text", "label"])

    result = db.classify(posts(1, 100), train=posts(0, 0), into="scored", group="author")
    assert result.log_loss < 0.68


def test_cross_validation_finds_the_groups(db):
    db.load(visits(0, patients=40, each=5), table="train")
    result = db.cross_validate(folds=3, into="folds").to_dict()
    assert (result["group"], result["shuffled"]["accuracy"] > 0.95) == ("patient_id", True)
    assert result["accuracy"] < 0.75
    assert len({(row["patient_id"], row["fold"]) for row in rows_of(db, "folds")}) == 40
    assert db.cross_validate(folds=3, shuffle=True).accuracy == result["shuffled"]["accuracy"]


@pytest.mark.parametrize("name", ["postcode", "product_id"])
def test_a_fixed_list_is_no_group(db, name):
    rows = visits(0).rename(columns={"patient_id": name})
    assert db.cross_validate(rows, folds=3, method="naive").accuracy > 0.95


def test_cross_validation_finds_the_time(db):
    result = db.cross_validate(days(0, "2024-01-01", 70), folds=3).to_dict()
    assert result["accuracy"] > result["by_time"]["accuracy"] + 0.08
    assert [period["start"] for period in result["periods"]] == [
        "2024-02-19",
        "2024-02-26",
        "2024-03-04",
    ]


def test_each_period_equals_a_model_trained_on_its_past(db):
    db.load(days(0, "2024-01-01", 130, each=3), table="train")
    result = db.cross_validate(time="day", every="month", method="naive").to_dict()
    starts = [period["start"] for period in result["periods"]]
    assert starts == ["2024-03-01", "2024-04-01", "2024-05-01"]
    for period, end in zip(result["periods"], [*starts[1:], "2025-01-01"], strict=True):
        rows = "SELECT * FROM train WHERE day >= DATE '{}' AND day < DATE '{}'".format
        past, own = rows("2000-01-01", period["start"]), rows(period["start"], end)
        alone = db.classify(own, train=past, into="alone", method="naive", allow_drift=True)
        expected = {name: getattr(alone, name) for name in period if name != "start"}
        assert period == pytest.approx(expected | {"start": period["start"]}, abs=1e-6)


@pytest.mark.parametrize(
    ("times", "starts"),
    [
        ([2021, 2022, 2023, 2024], [2023, 2024]),
        (["2023-9", "2023-10", "2024-1", "2024-2"], ["2024-1", "2024-2"]),
        (["2023Q3", "2023Q4", "2024Q1", "2024Q2"], ["2024Q1", "2024Q2"]),
        (["30.01.2024", "31.01.2024", "01.02.2024", "02.02.2024"], ["2024-02-01", "2024-02-02"]),
        ([f"2024-01-01 {h}:00" for h in range(10, 14)], ["2024-01-01 12:00", "2024-01-01 13:00"]),
    ],
)
def test_times_of_each_kind(db, times, starts):
    rows = pd.DataFrame({"at": times * 20, "x": range(80), "label": [*"aaaabbbb"] * 10})
    result = db.cross_validate(rows, time="at", folds=2, numeric="x")
    assert list(result.periods) == starts


def test_time_and_group_together(db):
    rows = visits(0).assign(year=[*range(2015, 2025)] * 60)
    result = db.cross_validate(rows, time="year", group="patient_id", folds=2, method="naive")
    assert (list(result.periods), result.rows) == ([2023, 2024], 120)
    assert result.accuracy < 0.8
    assert 0.55 < db.train(rows, time="year", group="patient_id").training.held_out.accuracy < 0.8


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"time": "gappy"}, DataError, '"gappy" .* has no time in 1 of 40 rows'),
        ({"time": "word"}, DataError, "not a date. Correct it, or give `time`"),
        ({"time": "label", "label": "label"}, UsageError, "the label"),
        ({"time": "same"}, DataError, "nothing to test"),
        ({"time": "x", "every": "month"}, UsageError, "needs dates"),
        ({"every": "month"}, UsageError, "Name the time"),
        ({"time": "x", "every": "decade"}, UsageError, "one of day, week"),
        ({"group": "same"}, DataError, "same in every row"),
        ({"group": "word"}, DataError, "only 2 groups"),
        ({"group": "nobody"}, DataError, 'no column "nobody"'),
    ],
)
def test_what_cannot_be_held_out_is_refused(db, options, error, message):
    columns = {"gappy": [None, *range(39)], "word": [*"pq"] * 20, "same": 1, "x": np.arange(40) % 7}
    with pytest.raises(error, match=message):
        db.cross_validate(pd.DataFrame(columns | {"label": [*"aabb"] * 10}), **options)


def test_folds_that_count_different_numbers_by_value(db):
    rows = days(0, "2024-01-01", 70)
    assert db.cross_validate(rows, folds=3, shuffle=True).accuracy > 0.7


def test_the_recipe_of_a_stored_model(db):
    db.load(visits(0), table="seen")
    options = {"alpha": np.float64(2), "group": "patient_id", "prior": {"ill": 0.3, "well": 0.7}}
    db.train("seen", model="kept", min_confidence=0.7, **options)
    again = db.cross_validate(model="kept", folds=2)
    assert again.cells == db.cross_validate("seen", folds=2, min_confidence=0.7, **options).cells
    assert 0 < again.coverage < 1
    with pytest.raises(UsageError, match="its own training options"):
        db.cross_validate(model="kept", alpha=1)


def test_a_recipe_does_not_run_a_query_that_was_masked(db):
    put(db, "train", "c label", [(f"mailto:{c}@b", "yn"[n % 2]) for n in range(9) for c in "pqr"])
    db.train("SELECT * FROM train WHERE c <> 'mailto:p@b'", model="mail")
    with pytest.raises(DataError, match="Name its rows with"):
        db.cross_validate(model="mail", folds=2)
    assert db.cross_validate("train", model="mail", folds=2).rows == 27
