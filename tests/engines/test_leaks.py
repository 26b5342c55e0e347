"""Columns that give the label away, and labels that are worked out from columns."""

import numpy as np
import pandas as pd
import pytest
from support import DATA, rows_of

from bayesdb import DataError


def flights(seed, rows=800):
    rng = np.random.default_rng(seed)
    wind = rng.normal(size=rows).round(2)
    delay = (10 * wind + rng.normal(5, 15, rows)).round()
    return pd.DataFrame({"wind": wind, "gate": rng.choice([*"abc"], rows), "arr delay": delay})


def late(seed):
    return flights(seed).assign(label=lambda rows: rows["arr delay"] >= 15)


def test_a_leak_is_named_with_the_accuracy_without_it(db):
    found = db.classify(late(1), train=late(0), into="scored").to_dict()
    honest = db.classify(late(1), train=late(0), into="scored", ignore="arr delay").to_dict()
    assert (found["suspect_columns"], honest["suspect_columns"]) == (["arr delay"], [])
    assert found["accuracy_without_suspects"] == pytest.approx(honest["accuracy"], abs=0.04)
    assert db.cross_validate(late(0), folds=2).to_dict()["suspect_columns"] == ["arr delay"]
    with pytest.raises(DataError, match=r"no column .* gives the label away: without it, acc"):
        db.classify(late(1).drop(columns="arr delay"), train=late(0), into="scored")


def test_columns_that_are_filled_in_afterwards_are_named_together(db):
    rows = late(0).drop(columns="arr delay")
    rows.insert(0, "reason", np.where(rows.label, "weather", None))
    rows.insert(1, "refund", np.where(rows.label, rows.wind.abs() * 10, np.nan))
    assert set(db.train(rows).training.suspects.columns) == {"reason", "refund"}


def test_an_easy_task_has_no_suspects(db):
    assert db.train(DATA / "penguins/train.csv").training.suspects is None


def test_a_label_that_is_an_expression(db):
    expression = db.engine.dialect.identifier("arr delay") + " >= 15"
    db.load(flights(0), table="train")
    db.load(flights(1), table="test")
    result = db.classify("test", label=expression)
    named = db.classify(late(1), train=late(0), into="named", ignore="arr delay")
    assert result.model.training.left_out == {"arr delay": "in the label"}
    assert result.confusion_matrix == named.confusion_matrix
    assert [row[expression] for row in rows_of(db)] == list(late(1).label)

    db.train(label=expression, model="late")
    unknown = flights(1).drop(columns="arr delay")
    assert db.classify(unknown, model="late", into="new").predicted_counts == named.predicted_counts
    assert db.predict([[3.0, "a"]], model="late") == ["true"]
    assert db.update("test", model="late")[0].training.rows == 1600
    assert 0.7 < db.cross_validate(label=expression, folds=2).accuracy < 0.85


def test_a_function_or_a_text_is_no_column(db):
    rows = flights(0, 60).assign(abs=np.arange(60) % 3)
    model = db.train(rows, label="CASE WHEN abs(wind) > 1 THEN 'gate' ELSE 'calm' END")
    assert (model.label.classes, model.label.expression.reads) == (("calm", "gate"), ("wind",))


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("wnd", 'no column "wnd". Give'),
        ("wind >", "as SQL it fails"),
        ("wind > speed", "as SQL it fails: .*speed"),
        ("wind > 0) AS a FROM train; DROP TABLE train; SELECT (1", "as SQL it fails"),
        ("wind > 100", "only one class"),
    ],
)
def test_a_bad_expression_is_refused(db, label, message):
    db.load(flights(0, 50), table="train")
    with pytest.raises(DataError, match=message):
        db.train(label=label)
    assert len(rows_of(db, "train")) == 50
