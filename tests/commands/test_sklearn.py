import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import DATA

import bayesdb
from bayesdb.sklearn import BayesClassifier


@parametrize_with_checks([BayesClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def penguins(part):
    frame = pd.read_csv(DATA / f"penguins/{part}.csv")
    return frame.drop(columns="species"), frame.species


def test_raw_frames_in_a_pipeline_and_a_search():
    pipeline = make_pipeline(FunctionTransformer(), BayesClassifier())
    search = GridSearchCV(pipeline, {"bayesclassifier__method": ["naive", "auto"]}, cv=2)
    assert search.fit(*penguins("train")).score(*penguins("test")) > 0.95


def test_it_agrees_with_the_database_in_batches_and_after_pickling(db):
    db.load(DATA / "penguins")
    db.classify("test", method="naive")
    expected = db.results().to_pandas().filter(like="p_").to_numpy()
    (rows, labels), estimator = penguins("train"), BayesClassifier(method="naive")
    for part in (slice(0, 150), slice(150, None)):  # the third class is only in the second
        estimator.partial_fit(rows[part], labels[part])
    estimator = pickle.loads(pickle.dumps(estimator))
    test = pl.from_pandas(penguins("test")[0])
    np.testing.assert_allclose(estimator.predict_proba(test), expected, rtol=0, atol=1e-9)


def test_classes_are_not_merged_by_spelling():
    rows, labels = pd.DataFrame({"x": [*"ppqq"]}), ["yes", "yes", "Yes ", "Yes "]
    assert list(BayesClassifier().fit(rows, labels).predict(rows)) == labels


def test_results_convert_and_show_as_text():
    frame = pd.DataFrame({"x": [*"ppqq"], "y": ["<b>", "<b>", "i", "i"]})
    with bayesdb.connect(":memory:") as db:
        result = db.classify(frame, train=frame, into="scored")
        rows = db.results()
    assert rows.to_polars()["predicted"].to_list() == rows.to_arrow()["y"].to_pylist()
    assert rows.to_pandas().confidence[0] == pytest.approx(0.75)
    for page in (result._repr_html_(), rows._repr_html_()):
        assert "&lt;b&gt;" in page
        assert "<b>" not in page


def test_later_batches_widen_the_range_of_dates():
    rows = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=90)})
    labels = np.array([n % 9 < n / 10 for n in range(90)])
    batches = BayesClassifier(method="naive").fit(rows[:30], labels[:30])
    batches.partial_fit(rows[30:], labels[30:])
    whole = BayesClassifier(method="naive").fit(rows, labels)
    np.testing.assert_allclose(batches.predict_proba(rows), whole.predict_proba(rows), atol=1e-9)


def test_only_some_batches_may_have_weights():
    X, y = np.array([[0.0], [1.0], [3.0], [5.0]]), np.array([0, 0, 1, 1])
    batches = BayesClassifier(method="naive").fit(X, y)
    batches.partial_fit(X + 1, y, sample_weight=[3, 1, 1, 2]).partial_fit(X + 2, y)
    whole = BayesClassifier(method="naive").fit(
        np.vstack([X, X + 1, X + 2]), [*y] * 3, sample_weight=[1] * 4 + [3, 1, 1, 2] + [1] * 4
    )
    np.testing.assert_allclose(batches.predict_proba(X), whole.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("prior", ["yes=0.3,no=0.7", {"no": 0.7, "yes": 0.3}])
def test_a_prior_names_the_classes(prior):
    rows, labels = pd.DataFrame({"x": [*"abab"]}), ["yes", "yes", "no", "no"]
    fitted = BayesClassifier(method="naive", prior=prior).fit(rows, labels)
    assert fitted.predict_proba(rows)[0] == pytest.approx([0.7, 0.3])
    with pytest.raises(ValueError, match='the classes are "p", "q"'):
        fitted.fit(rows, [*"ppqq"])


@pytest.mark.parametrize("prior", [None, "a=0.2,b=0.3,c=0.5"])
def test_batches_of_one_class_add_up_to_one_fit(prior):
    rows, labels = pd.DataFrame({"x": [*"ppqqqrrrp"]}), [*"bbbaaaccc"]
    stream = BayesClassifier(method="naive", prior=prior)
    stream.partial_fit(rows[:3], labels[:3], classes=[*"abc"])
    assert stream.predict_proba(rows[:1]).tolist() == [[0, 1, 0]]
    stream.partial_fit(rows[3:6], labels[3:6], sample_weight=[1, 1, 1])
    stream.partial_fit(rows[6:], labels[6:])
    whole = BayesClassifier(method="naive", prior=prior).fit(rows, labels)
    assert stream.predict_proba(rows) == pytest.approx(whole.predict_proba(rows))
