"""Naive Bayes against figures that were worked out without bayesdb."""

import sys
from fractions import Fraction
from math import prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder, StandardScaler
from support import DATA, chances, column, put

EXPECTED = "no no yes yes yes yes yes no yes yes yes yes yes no"


@pytest.mark.parametrize("options", [{}, {"alpha": 0}])
def test_the_14_rows(db, options):
    db.load(DATA)
    result = db.classify("test", **options)
    assert " ".join(column(db, "predicted")) == EXPECTED
    assert result.confusion_matrix == [[4, 1], [0, 9]]


def test_the_14_rows_with_the_m_estimate(db):
    db.load(DATA)
    assert db.classify("test", m="rows").correct_rows == 11


def oracle(train, row, alpha, m, uniform):
    """Exact probabilities. An alpha of 0 is one so small that only the limit shows."""
    alpha = Fraction(alpha) or Fraction(1, 10**40)
    train = [r for r in train if r[-2]]

    def likelihood(i, label):
        values = {r[i] for r in train} - {None}
        if row[i] not in values:
            return 1
        extra = Fraction(m, len(values)) if m else alpha
        present = [r for r in train if r[-1] == label and r[i] is not None]
        count = sum(r[-2] for r in present if r[i] == row[i])
        return (count + extra) / (sum(r[-2] for r in present) + extra * len(values))

    scores = [
        (1 if uniform else sum(r[-2] for r in train if r[-1] == label))
        * prod(likelihood(i, label) for i in range(len(row)))
        for label in "ABC"
    ]
    return [float(score / sum(scores)) for score in scores]


cells = st.tuples(*[st.sampled_from(["p", "q", "r", None])] * 3)


@settings(max_examples=5 if "spark" in sys.argv else 25)
@given(
    train=st.lists(st.tuples(cells, st.integers(0, 4), st.sampled_from("ABC")), max_size=12),
    test=st.lists(st.tuples(*[st.sampled_from(["p", "q", "new", None])] * 3), min_size=1),
    smoothing=st.sampled_from([(0, 0), (0, 0), (1, 0), (0.25, 0), (1, 3)]),
    uniform=st.booleans(),
)
def test_probabilities_equal_exact_fractions(db, train, test, smoothing, uniform):
    alpha, m = smoothing
    train = [(*values, weight, label) for values, weight, label in train]
    train += [("p", None, "q", 1, "A"), ("q", "p", None, 2, "B"), (None, "r", "r", 1, "C")]
    put(db, "train", "a b c w label", train)
    put(db, "test", "a b c", test)
    options = {"m": m} if m else {"alpha": alpha}
    prior = "uniform" if uniform else "rows"
    result = db.classify("test", weight="w", categorical="a,b,c", prior=prior, **options)
    expected = [oracle(train, row, alpha, m, uniform) for row in test]
    np.testing.assert_allclose(chances(db, result), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("alpha", [1, 0.3])
def test_categories_agree_with_scikit_learn(db, alpha):
    frame = pd.read_csv(DATA / "penguins/train.csv").dropna()[["island", "sex", "year", "species"]]
    db.load(frame, table="train")
    result = db.classify("train", alpha=alpha, categorical="year")
    codes = OrdinalEncoder().fit_transform(frame.iloc[:, :-1])
    expected = CategoricalNB(alpha=alpha).fit(codes, frame.species).predict_proba(codes)
    np.testing.assert_allclose(chances(db, result), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer])
def test_numbers_agree_with_scikit_learn(db, load, weighted):
    frame = load(as_frame=True).frame
    numbers = StandardScaler().fit_transform(frame.iloc[:, :-1])
    weights = np.arange(len(frame)) % 3 + 1 if weighted else np.ones(len(frame), int)
    db.load(frame.assign(w=weights), table="train")
    result = db.classify("train", method="naive", weight="w")
    if weighted:  # GaussianNB takes its variance floor from the unweighted rows
        repeated = np.repeat(frame.to_numpy(), weights, axis=0)
        scaler = StandardScaler().fit(repeated[:, :-1])
        peer = GaussianNB().fit(scaler.transform(repeated[:, :-1]), repeated[:, -1])
        numbers = scaler.transform(frame.to_numpy()[:, :-1])
    else:
        peer = GaussianNB().fit(numbers, frame.target)
    np.testing.assert_allclose(chances(db, result), peer.predict_proba(numbers), rtol=0, atol=1e-9)


def test_a_wide_table_agrees_with_scikit_learn(db):
    """Wide tables are added up some columns at a time, which must change nothing."""
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 60)
    codes = rng.integers(0, 3, (60, 90))
    numbers = StandardScaler().fit_transform(rng.normal(labels[:, None] * 0.1, 1, (60, 110)))
    frame = pd.concat(
        [
            pd.DataFrame(codes).map("v{}".format).add_prefix("c"),
            pd.DataFrame(numbers).add_prefix("x"),
        ],
        axis=1,
    )
    db.load(frame.assign(label=labels), table="train")
    result = db.classify("train", method="naive")
    categorical = CategoricalNB().fit(codes, labels)
    scores = categorical.predict_joint_log_proba(codes) - categorical.class_log_prior_
    scores += GaussianNB().fit(numbers, labels).predict_joint_log_proba(numbers)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    np.testing.assert_allclose(chances(db, result), odds / odds.sum(1, keepdims=True), atol=1e-9)


def test_a_given_prior_replaces_the_class_shares(db):
    put(db, "train", "x label", [("a", "<=50K"), ("b", "<=50K"), ("b", ">50K")])
    put(db, "test", "x", [("new",)])
    result = db.classify("test", prior="<=50k=0.3, >50K=0.7")
    assert chances(db, result) == [pytest.approx([0.3, 0.7])]
