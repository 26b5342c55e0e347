"""Metrics and cross-validation."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import DATA, chances, column, put, rows_of

from bayesdb import DataError


def noisy_rows(count, classes, seed=0):
    rng = random.Random(seed)
    labels = [min(rng.randrange(classes + 1), classes - 1) for _ in range(count)]
    return [
        (
            f"v{(k + rng.randrange(3)) % 5}",
            round(rng.gauss(k, 2)),
            " ".join(f"w{rng.randrange(k, 30)}" for _ in range(5)),
            f"c{k}",
        )
        for k in labels
    ]


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_agree_with_scikit_learn(db, classes):
    put(db, "train", "c x text label", noisy_rows(200, classes))
    put(db, "test", "c x text label", noisy_rows(150, classes, seed=1))
    result = db.classify("test", method="naive", ignore="text")  # so that probabilities tie
    actual, predicted, p = (
        column(db, "label"),
        column(db, "predicted"),
        np.array(chances(db, result)),
    )
    expected = {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
        "macro_f1": metrics.f1_score(actual, predicted, average="macro"),
        "kappa": metrics.cohen_kappa_score(actual, predicted),
        "log_loss": metrics.log_loss(actual, p),
        "roc_auc": metrics.roc_auc_score(actual, p[:, 1] if classes == 2 else p, multi_class="ovr"),
    }
    for found in (result, db.evaluate()):
        assert {name: getattr(found, name) for name in expected} == pytest.approx(
            expected, abs=1e-9
        )
        assert found.confusion_matrix == metrics.confusion_matrix(actual, predicted).tolist()
    per_class = [[m.precision, m.recall, m.f1, m.support] for m in result.per_class.values()]
    peer = metrics.precision_recall_fscore_support(actual, predicted)
    np.testing.assert_allclose(per_class, np.transpose(peer), atol=1e-9)


@pytest.mark.parametrize("signal", [1, 1e-5])
def test_the_roc_auc_of_many_rows_keeps_its_tolerance(db, signal):
    """With a faint signal all probabilities fall into one step of the histogram."""
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 110_000)
    train = [(x + k * signal, k) for k in (0, 1) for x in (-1.0, 0.0, 1.0)]
    put(db, "train", "x label", train)
    db.load(pd.DataFrame({"x": rng.normal(labels), "label": labels}), table="test")
    result = db.classify("test")
    actual, p = zip(*db.query("SELECT label, p_1 FROM test_predictions"), strict=True)
    assert result.roc_auc == pytest.approx(metrics.roc_auc_score(actual, p), abs=1e-6)
    assert db.evaluate().roc_auc == pytest.approx(metrics.roc_auc_score(actual, p), abs=1e-9)


def test_metrics_from_a_histogram_follow_respelt_and_missing_labels(db, monkeypatch):
    monkeypatch.setattr("bayesdb.metrics.roc._MOST_SORTED_ROWS", 0)
    rows = noisy_rows(600, 4, seed=1)
    spellings = [str, str.upper, lambda _: None, str, lambda _: " "]
    put(db, "train", "c x text label", noisy_rows(200, 4))
    put(
        db, "test", "c x text label", [(*r[:3], spellings[i % 5](r[3])) for i, r in enumerate(rows)]
    )
    result = db.classify("test", method="naive", text="text")
    labelled = [i for i in range(600) if i % 5 in (0, 1, 3)]
    actual, p = [rows[i][3] for i in labelled], np.array(chances(db, result))[labelled]
    assert result.log_loss == pytest.approx(metrics.log_loss(actual, p), abs=1e-9)
    expected = metrics.roc_auc_score(actual, p, multi_class="ovr")
    assert result.roc_auc == pytest.approx(expected, abs=1e-4)


def test_undefined_metrics_are_none(db):
    put(db, "train", "x label", [("p", "A"), ("q", "B")] * 2)
    put(db, "test", "x label", [("p", "A")])
    result = db.classify("test")
    assert (result.kappa, result.roc_auc, result.per_class["B"].precision) == (None, None, None)


def test_any_two_columns_can_be_compared(db):
    put(db, "t", "truth guess", [(1, "1.0"), (2, "2"), (2, "x"), (None, "2"), (1, None)])
    result = db.evaluate("t", actual="truth", predicted="GUESS")
    assert result.confusion_matrix == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]
    assert (result.unlabelled_rows, result.undecided, result.log_loss) == (1, [1, 0, 0], None)


def test_leave_one_out_on_the_14_rows(db):
    db.load(DATA)
    assert db.cross_validate(folds=14).correct_rows == 7
    with pytest.raises(DataError, match="only 14 labelled rows"):
        db.cross_validate(folds=15)


@pytest.mark.parametrize(
    "options", [{"method": "naive"}, {"m": "rows", "text_model": "bernoulli"}, {"alpha": 0}, {}]
)
def test_each_fold_equals_a_model_trained_without_it(db, options):
    put(db, "train", "c x text label", [*noisy_rows(180, 3), ("only", 9, "once in all", "rare")])
    result = db.cross_validate(folds=3, into="folds", **options)
    for fold, accuracy in enumerate(result.fold_accuracies, 1):
        rest, own = (f"SELECT * FROM folds WHERE fold {sign} {fold}" for sign in ("<>", "="))
        alone = db.classify(own, train=rest, into="alone", keep="c", **options)
        pooled = [row for row in rows_of(db, "folds") if row["fold"] == fold]
        expected = [[row[f"p_{name}"] for name in alone.model.label.classes] for row in pooled]
        tolerance = 1e-9 if options else 1e-3  # auto fits its weights in single precision
        np.testing.assert_allclose(chances(db, alone), expected, rtol=0, atol=tolerance)
        assert accuracy == alone.accuracy


def test_folds_are_stratified_and_follow_the_seed(db):
    put(db, "train", "c x text label", sorted(noisy_rows(103, 3), key=lambda row: row[-1]))

    def folds(seed):
        db.cross_validate(folds=4, seed=seed, into="folds", ignore="text", method="naive")
        return column(db, "fold", "folds")

    first = folds(0)
    assert first == folds(0) != folds(1)
    sizes = Counter(zip(column(db, "label", "train"), first, strict=True))
    for label in ("c0", "c1", "c2"):
        assert np.ptp([sizes[label, fold] for fold in range(1, 5)]) <= 1


def test_shuffled_labels_give_chance_even_when_texts_repeat(db):
    rng = random.Random(0)
    rows = [(" ".join(f"w{rng.randrange(5000)}" for _ in range(9)), i % 2) for i in range(400)]
    put(db, "train", "text label", rows * 2)
    assert db.cross_validate(folds=4).mean_accuracy == pytest.approx(0.5, abs=0.07)


def test_a_fold_has_the_reasons_of_a_model_trained_without_it(db):
    put(db, "train", "c x text label", noisy_rows(90, 3))
    options = {"method": "naive", "reasons": 2, "text": "text"}
    db.cross_validate(folds=2, into="folds", **options)
    rest, own = (f"SELECT c, x, text, label FROM folds WHERE fold = {fold}" for fold in (2, 1))
    db.classify(own, train=rest, into="alone", **options)
    pooled = [row for row in rows_of(db, "folds") if row["fold"] == 1]
    for name in ("reason_1", "reason_2"):
        assert Counter(row[name] for row in pooled) == Counter(column(db, name, "alone"))
