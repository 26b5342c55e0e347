"""The verdict, segments, late outcomes, gates, drift and columns of probabilities."""

import re
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import put, rows_of

from bayesdb import DataError, GateError, UsageError


def customers(count, seed, share=0.1, signal=1.5):
    rng = np.random.default_rng(seed)
    buys = rng.random(count) < share
    return pd.DataFrame(
        {
            "id": np.arange(count),
            "day": [date(2024, 1 + k % 3, 1 + k % 28) for k in range(count)],
            "region": rng.choice(["north", "south", None], count),
            "x": rng.normal(signal * buys).round(1),
            "label": np.where(buys, "buys", "stays"),
        }
    )


def scored(db, rows, into="scored", **options):
    train = customers(600, 0, **{k: options.pop(k) for k in ("share", "signal") if k in options})
    return db.classify(rows, train=train, into=into, method="naive", ignore="id,day", **options)


def results(db):
    return pd.DataFrame(rows_of(db, "scored")).sort_values("id")


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_rare_class_is_judged_by_its_ranking(db, share):
    result = scored(db, customers(500, 1, share), share=share)
    rare, rows = "buys" if share < 0.5 else "stays", results(db)
    chance, member = rows[f"p_{rare}"].round(12), rows["label"] == rare
    cut = chance.nlargest(50).min()
    found = member[chance > cut].sum() + member[chance == cut].mean() * (50 - sum(chance > cut))
    assert result.to_dict()["top_tenth"] == pytest.approx(
        {"class": rare, "rows": 50, "found": found, "by_chance": member.sum() / 10}
    )
    assert re.match(
        f'The model ranks the rows .*well: the 10% likeliest to be "{rare}"', result.verdict
    )
    assert result.expected_counts[rare] == pytest.approx(chance.sum())

    gaps = np.subtract.outer(chance[member].to_numpy(), chance[~member].to_numpy())
    won = (np.sign(gaps) + 1) / 2
    delong = sum(won.mean(axis).var(ddof=1) / len(won.mean(axis)) for axis in (0, 1))
    assert result.rankings[rare].variance == pytest.approx(delong)
    assert result.roc_auc_interval.low < won.mean() < result.roc_auc_interval.high


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"aa": 90, "ab": 10, "bb": 90, "ba": 10}, "is far better than guessing"),
        ({"aa": 560, "ab": 440, "bb": 560, "ba": 440}, "is a little better than guessing"),
        ({"aa": 500, "ab": 500, "bb": 500, "ba": 500}, "is not clearly better than guessing"),
        ({"aa": 20, "ab": 80, "bb": 20, "ba": 70}, "is right less often than guessing"),
        ({"aa": 3, "bb": 2}, "too few to tell"),
        ({"aa": 9, "ab": 1}, 'Every row with a label is "a"'),
        ({"aa": 95, "ba": 5}, 'never predicts "b"'),
        ({"aa": 170, "ab": 10, "bb": 10, "ba": 10}, 'picks out "b" better than chance'),
    ],
)
def test_the_verdict_follows_the_evidence(db, cells, words):
    put(db, "t", "truth guess", [tuple(cell) for cell, rows in cells.items() for _ in range(rows)])
    assert words in db.evaluate("t", actual="truth", predicted="guess").verdict


def test_a_model_of_noise_is_not_praised(db):
    verdict = scored(db, customers(3000, 1, signal=0), signal=0).verdict
    assert verdict.startswith("The model ranks the rows no better than chance")


@pytest.mark.parametrize("histogram", [False, True])
def test_each_segment_has_the_figures_of_its_rows(db, monkeypatch, histogram):
    if histogram:
        monkeypatch.setattr("bayesdb.metrics.roc._MOST_SORTED_ROWS", 0)
    scored(db, customers(400, 1))
    rows = results(db)
    months = rows["day"].map(lambda day: f"{day:%Y-%m}")
    for by, values in (("region", rows["region"].fillna("")), ("DAY", months)):
        segments = db.evaluate(by=by).segments
        assert [name or "" for name in segments] == sorted(set(values), key=lambda v: (not v, v))
        for name, found in segments.items():
            own = rows[values == (name or "")]
            assert (found.rows, found.accuracy, found.log_loss) == pytest.approx(
                (
                    len(own),
                    (own["label"] == own["predicted"]).mean(),
                    metrics.log_loss(own["label"], own[["p_buys", "p_stays"]]),
                )
            )
            area = metrics.roc_auc_score(own["label"], own["p_stays"])
            assert found.roc_auc == pytest.approx(area, abs=1e-3 if histogram else 1e-9)


def test_numbers_are_segments_in_their_order_up_to_a_limit(db):
    put(db, "t", "id size truth guess", [(k, k % 3 * 5.0, "a", "a") for k in range(1001)])
    columns = {"actual": "truth", "predicted": "guess"}
    assert list(db.evaluate("t", by="size", **columns).segments) == ["0", "5", "10"]
    with pytest.raises(DataError, match="more than 1,000 values"):
        db.evaluate("t", by="id", **columns)


def test_outcomes_neither_repeat_nor_drop_rows(db):
    rows = customers(200, 1)
    expected = scored(db, rows[:150], into="labelled")
    scored(db, rows.drop(columns="label"))
    known = rows[:150].rename(columns={"id": "customer"}).replace({"buys": "BUYS "})
    strangers = known[:7].assign(customer=range(1000, 1007))
    later = pd.concat([known, known[:30], strangers])
    later = later.assign(
        customer=later["customer"].map(" {} ".format), day=pd.to_datetime(later["day"])
    )
    result = db.evaluate("scored", outcomes=later, on="id=customer,day")
    assert (result.rows, result.unlabelled_rows) == (200, 50)
    assert result.confusion_matrix == expected.confusion_matrix
    assert (result.roc_auc, result.log_loss) == pytest.approx((expected.roc_auc, expected.log_loss))
    joined = result.outcomes
    assert (joined.matched_rows, joined.rows_without_outcome, joined.unused_outcomes) == (
        150,
        50,
        7,
    )


def test_one_outcome_for_several_scored_rows_is_said(db):
    rows = customers(60, 1)
    scored(db, rows.drop(columns="label"))
    db.classify(rows.drop(columns="label"), model="latest", into="scored", append=True)
    result = db.evaluate(outcomes=rows[["id", "label"]].set_axis(["id", "bought"], axis=1), on="id")
    assert (result.compared_rows, result.outcomes.shared_outcomes) == (120, 60)
    assert "add the date to `on`" in result.notes[-1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, "buys"), (1, "stays")], 'key "1" both the label "buys" and "stays"'),
        ([(900, "buys")], 'keys such as "0", and the second keys such as "900"'),
        ([(None, "buys"), (1, None)], "has an outcome"),
        ([(1, "1"), (2, "0")], 'the classes are "buys", "stays"'),
    ],
)
def test_outcomes_that_do_not_fit_are_refused(db, rows, message):
    scored(db, customers(20, 1).drop(columns="label"))
    put(db, "later", "id label", rows)
    with pytest.raises(DataError, match=message):
        db.evaluate(outcomes="later", on="id")


def test_keys_in_a_file_keep_their_zeros_and_numbers_their_class(db, tmp_path):
    put(db, "train", "code x label", [("a", "p", 1), ("b", "q", 0)] * 3)
    put(db, "test", "code x", [("007", "p"), ("7", "q"), ("12", "q")])
    db.classify("test", ignore="code")
    (tmp_path / "later.csv").write_text("code,label\n7,0.0\n007,1.0\n12,\n")
    result = db.evaluate(outcomes=tmp_path / "later.csv", on="code")
    assert (result.labels, result.confusion_matrix) == (["0", "1"], [[1, 0], [0, 1]])


def test_a_select_over_results_keeps_its_probabilities(db):
    scored(db, customers(300, 1))
    own = results(db).query("region == 'north'")
    area = metrics.roc_auc_score(own["label"], own["p_stays"])
    north = "FROM scored WHERE region = 'north'"
    for result in (
        db.evaluate(f"SELECT * {north}"),
        db.evaluate(f"SELECT label AS y, predicted, p_buys, p_stays {north}", actual="y"),
        db.evaluate(f"SELECT label, p_buys {north}", actual="label", predicted="p_buys"),
        db.evaluate(own, actual="label"),
    ):
        assert (result.rows, result.roc_auc) == pytest.approx((len(own), area))
    bare = db.evaluate(f"SELECT label, predicted, p_buys {north}")
    assert (bare.roc_auc, bare.log_loss) == (None, None)
    assert "p_ column of every class" in bare.notes[0]


def test_a_column_of_probabilities(db):
    rows = [("ant", 1, 0.9), ("bee", 0, 0.6), ("ANT ", 1, 0.4), ("cat", 0, 0.1), (None, None, 0.3)]
    put(db, "t", "kind y score", [*rows, ("ant", 1, None)])
    for labels in ({"actual": "y"}, {"actual": "kind", "positive": "ant"}):
        result = db.evaluate("t", predicted="score", **labels)
        assert (result.confusion_matrix, result.roc_auc) == ([[1, 1], [1, 1]], 0.75)
        assert result.log_loss == pytest.approx(-np.log([0.9, 0.4, 0.4, 0.9]).mean())
        assert "score is missing: 1 of the rows" in result.notes[1]
    assert db.evaluate("t", actual="y", predicted="score", positive=0).roc_auc == 0.25
    with pytest.raises(DataError, match="not plainly of which class"):
        db.evaluate("t", actual="kind", predicted="score")
    with pytest.raises(DataError, match="probabilities from 0 to 1"):
        db.evaluate("SELECT y, score * 3 AS s FROM t", actual="y", predicted="s")


def test_classes_with_fractions_are_no_probabilities(db):
    put(db, "t", "truth guess", [(0.5, 0.5), (1.0, 0.5)])
    assert db.evaluate("t", actual="truth", predicted="guess").labels == ["0.5", "1"]


def test_gates_know_which_way_is_better(db):
    result = scored(db, customers(300, 1))
    area, loss = result.roc_auc, result.log_loss
    passing = f"roc_auc={area - 0.01},log_loss={loss + 0.01}, recall:BUYS=1%,drift=0,rows=300"
    assert [gate.passed for gate in db.evaluate(fail_under=passing).gates] == [True] * 5
    with pytest.raises(
        GateError, match=r"roc_auc is .* at least .* log_loss is .* at most"
    ) as error:
        db.evaluate(fail_under={"roc_auc": area + 0.01, "accuracy": 0, "log_loss": loss - 0.01})
    assert [gate.passed for gate in error.value.result.gates] == [False, True, False]
    with pytest.raises(GateError, match="roc_auc is undefined"):
        db.evaluate("SELECT * FROM scored WHERE label = 'buys'", fail_under="roc_auc=0")
    for wrong in ("auc=0.6", "accuracy=90", "accuracy", "accuracy=nan", "recall=0.5"):
        with pytest.raises(UsageError):
            db.evaluate(fail_under=wrong)


def test_drift_is_the_same_in_classify_and_evaluate(db):
    rows = customers(400, 1).assign(day=datetime(2030, 6, 1))
    options = {"train": customers(600, 0), "into": "scored", "method": "naive", "ignore": "id"}
    assert db.classify(rows, **options).to_dict()["drift"] == db.evaluate(drift=True).drift == []
    moved = db.classify(rows.assign(x=rows["x"] + 1, region="north"), **options).to_dict()["drift"]
    for drift in (moved, db.evaluate(drift=True).to_dict()["drift"]):
        assert [each["column"] for each in drift] == ["region", "x"]
        assert [each["size"] for each in drift] == pytest.approx([2 / 3, 0.36], abs=0.07)
    db.classify(rows, keep="id", **options)
    result = db.evaluate(drift=True)
    assert (result.drift, result.notes[0][:22]) == (None, "Drift was not measured")


def test_outcomes_give_the_columns_of_a_label_expression(db):
    put(db, "train", "id x delay", [(0, "p", 30), (1, "q", 5)] * 3)
    put(db, "test", "id x", [(1, "p"), (2, "q"), (3, "q")])
    put(db, "later", "id delay", [(1, 15), (2, 14), (3, 99)])
    db.classify("test", label="delay >= 15", ignore="id")
    assert db.evaluate(outcomes="later", on="id").confusion_matrix == [[1, 0], [1, 1]]


def test_long_decimal_keys_stay_apart(db):
    put(db, "train", "id x label", [(0, "p", "a"), (1, "q", "b")] * 3)
    put(db, "test", "id x", [(10**18, "p"), (10**18 + 1, "q")])
    db.classify("test", ignore="id")
    later = "SELECT CAST(id AS DECIMAL(20, 0)) AS id, 'b' AS label FROM test WHERE x = 'q'"
    assert db.evaluate(outcomes=later, on="id").confusion_matrix == [[0, 0], [0, 1]]


def weighted_rows():
    """Half of the rows, of one kind and with large numbers, have nearly all the weight."""
    return [
        ("pq"[i % 2], i % 2 * 50 + i % 47 + 0.5, 1 + i % 2 * 19, "ab"[i % 47 > 20 + i % 2 * 9])
        for i in range(400)
    ]


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_weights_make_no_drift_and_hide_none(db, method):
    put(db, "train", "c x w label", weighted_rows())
    db.train(weight="w", method=method, model="m")
    assert db.classify("train", model="m").drift == db.evaluate(drift=True).drift == []
    put(db, "test", "c x w label", [row for row in weighted_rows() if row[0] == "p"])
    for drift in (db.classify("test", model="m").drift, db.evaluate(drift=True).drift):
        sizes = {each.column: each.size for each in drift}
        assert (sizes.keys(), sizes["c"]) == ({"c", "x"}, pytest.approx(0.5))


@pytest.mark.parametrize("method", ["naive", "auto"])
def test_rows_that_weights_stand_for_are_no_drift(db, method):
    put(db, "train", "c x w label", weighted_rows())
    put(db, "test", "c x w label", [row for row in weighted_rows() for _ in range(row[2])])
    assert db.classify("test", weight="w", method=method).drift == []
    assert db.evaluate(drift=True).drift == []


def test_forgotten_numbers_make_no_drift(db):
    good = [(i % 47 + 0.5, "ab"[i % 47 > 20]) for i in range(300)]
    wrong = [(x + 500, label) for x, label in good]
    for table, rows in {"train": good + wrong, "good": good, "wrong": wrong}.items():
        put(db, table, "x label", rows)
    db.train(method="naive", model="m")
    db.forget("wrong", model="m")
    assert db.classify("good", model="m").drift == []
