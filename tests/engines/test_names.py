"""Users' names and values stay text, and their tables and columns stay theirs."""

import pytest
from support import DATA, column, execute, put, rows_of

from bayesdb import DataError

NAMES = ["order", "a.b", "my col", 'x"y', "50%", ":id", "{{x}}", "年龄", "count", "class", "value"]
NAMES += ["source", "labels", "term", "weight", "fold", "line", "a`b", "{0}", "${y}"]
LABELS = ["O'Neil", "a\\b", "${x}", "[red]", "<=50K", ">50K", "'); DROP TABLE train; --", "{0}%s"]


@pytest.mark.parametrize("kind", ["categorical", "numeric", "text"])
def test_odd_column_and_table_names(db, kind):
    rows = [(*[str(k + i / 100) for _ in NAMES], "AB"[k]) for k in (0, 1) for i in (1, 2, 1, 2)]
    put(db, "select", [*NAMES, "from"], rows)
    result = db.classify("select", train="select", label="from", **{kind: NAMES})
    assert list(result.model.training.kinds) == NAMES
    assert result.accuracy == 1
    assert list(rows_of(db, "select_predictions")[0])[: len(NAMES)] == NAMES


def test_odd_labels_come_back_as_typed(db):
    put(db, "train", "x label", [(name, name) for name in LABELS] * 3)
    db.train(model="it's")
    result = db.classify("train", model="it's")
    rows = rows_of(db, result.table)[: len(LABELS)]
    assert [row["predicted"] for row in rows] == LABELS
    assert [row[f"p_{row['label']}"] for row in rows] == [pytest.approx(4 / 11)] * len(LABELS)


@pytest.mark.parametrize("labels", [["x" * 70 + "a", "x" * 70 + "b"], ["年" * 90, "年" * 91], "aA"])
def test_labels_that_would_share_a_column_name_do_not(db, labels):
    put(db, "train", "x label", [("p", labels[0]), ("q", labels[1])] * 2)
    result = db.classify("train")
    first = rows_of(db, result.table)[0]
    assert [first[result.layout.probabilities[name]] for name in labels] == pytest.approx(
        [0.75, 0.25]
    )


def test_a_users_predicted_and_confidence_survive(db):
    put(db, "train", "x label", [("p", "A"), ("q", "B")] * 2)
    put(db, "test", "x Predicted confidence p_A label", [("p", "mine", "high", 7, "A")])
    result = db.classify("test")
    [row] = rows_of(db)
    assert (row["Predicted"], row["confidence"], row["p_A"]) == ("mine", "high", 7)
    assert (row["bayesdb_predicted"], row["p_A_2"]) == ("A", pytest.approx(0.75))
    assert "bayesdb_confidence" in result.notes[1]
    assert db.evaluate().accuracy == 1


def test_a_users_table_is_never_replaced(db):
    db.load(DATA)
    put(db, "test_predictions", "mine", [(1,)])
    for into in (None, "train", "TEST"):
        with pytest.raises(DataError, match="leaves it alone"):
            db.classify("test", into=into)
    assert column(db, "mine") == [1]
    assert len(rows_of(db, "train")) == 14


def test_a_table_that_took_the_place_of_results_is_the_users(db):
    db.load(DATA)
    db.classify("test")
    execute(db, "CREATE TABLE copy AS SELECT * FROM test_predictions")
    execute(db, "DROP TABLE test_predictions")
    execute(db, "CREATE TABLE test_predictions AS SELECT * FROM copy")
    with pytest.raises(DataError, match="not a table of bayesdb's results"):
        db.classify("test")


def test_results_that_a_user_added_a_column_to_are_kept(db):
    db.load(DATA)
    db.classify("test")
    execute(db, "ALTER TABLE test_predictions ADD COLUMN called INTEGER")
    with pytest.raises(DataError, match='did not write, "called"'):
        db.classify("test")


def test_result_columns_are_not_learnt(db):
    db.load(DATA)
    db.classify("test")
    model = db.train("test_predictions")
    assert model.label.column == "buys_computer"
    assert list(model.training.left_out) == ["predicted", "confidence", "p_no", "p_yes"]
