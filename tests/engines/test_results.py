"""A results table belongs to one source, and outlasts what should not replace it."""

import pytest
from support import DATA, execute, put

import bayesdb
from bayesdb.engines.sql import Name
from bayesdb.metrics.evaluation import Evaluation, percent


@pytest.fixture
def trained(db):
    db.load(DATA)
    db.train(model="m", method="naive")
    return db


def test_files_with_one_stem_keep_their_own_results(trained, folder):
    lines = (DATA / "test.csv").read_text().splitlines(keepends=True)
    sizes = {"eu/test.csv": 3, "us/test.csv": 4, "old/us/test.csv": 5}
    for name, size in sizes.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("".join(lines[: size + 1]))
    names = ["test_predictions", "us_test_predictions", "test_predictions_2"]
    names.append("table_test_predictions")
    for start in ("", f"{folder}/"):
        results = [trained.classify(s, model="m") for s in [*(start + n for n in sizes), "test"]]
        assert [result.table for result in results] == names
    assert "another table or file" in results[1].notes[-1]
    assert [trained.evaluate(name).rows for name in names] == [3, 4, 5, 14]
    trained.classify("test", model="m", into=names[0])
    assert trained.evaluate(names[0]).rows == 14


def test_tables_with_one_name_keep_their_own_results(trained):
    schemas = [f"{place}_{trained.engine.current_schema()[-8:]}" for place in ("eu", "us")]
    for schema in schemas:
        execute(trained, "CREATE SCHEMA {}", Name(schema))
        trained.load(DATA / "test.csv", table=f"{schema}.test")
    found = [trained.classify(f"{schema}.test", model="m").table for schema in schemas * 2]
    assert found == ["test_predictions", f"{schemas[1]}_test_predictions"] * 2


def test_results_that_name_no_source_are_replaced(trained):
    if hasattr(trained.engine, "spark"):
        pytest.skip("Spark's own tables have no UPDATE")
    trained.classify("test", model="m")
    cut = ',"origin":"table test","named":false'
    execute(trained, "UPDATE bayesdb_results SET definition = replace(definition, {}, '')", cut)
    assert trained.classify(DATA / "test.csv", model="m").table == "test_predictions"


def test_a_history_is_not_replaced(trained):
    for _ in range(3):
        trained.classify("test", model="m", append=True)
    for into in (None, "test_predictions"):
        with pytest.raises(bayesdb.DataError, match=r'db.drop\("test_predictions"\)'):
            trained.classify("test", model="m", into=into)
    with pytest.raises(bayesdb.DataError, match="history"):
        trained.cross_validate(into="test_predictions")
    assert trained.evaluate().rows == 42
    trained.drop("test_predictions")
    assert trained.classify("test", model="m").table == "test_predictions"


@pytest.mark.parametrize("classes", [2, 60])
@pytest.mark.parametrize("had_column", [False, True])
def test_labels_that_come_later_are_used(db, folder, classes, had_column):
    if hasattr(db.engine, "spark"):
        pytest.skip("Spark's own tables have no UPDATE")
    rows = [(f"k{i % classes}", f"k{i % classes}") for i in range(3 * classes)]
    put(db, "train", "x label", rows)
    put(db, "test", "x label" if had_column else "x", [(x, None) for x, _ in rows])
    db.classify("test", method="naive")
    if not had_column:
        execute(db, "ALTER TABLE test_predictions ADD COLUMN label VARCHAR")
    execute(db, "UPDATE test_predictions SET label = x WHERE bayesdb_row > 1")
    result = db.evaluate()
    assert (result.accuracy, result.unlabelled_rows) == (1, 1)
    assert result.log_loss == (pytest.approx(0.2231, abs=1e-4) if classes == 2 else None)
    db.report()
    assert "100.0%" in (folder / "report.html").read_text()
    db.classify("test", model="latest", append=True)
    assert db.evaluate().correct_rows == len(rows) - 1


@pytest.mark.parametrize("table", ["bayesdb_models", "bayesdb_results"])
@pytest.mark.parametrize(
    ("old", "new"),
    [('"type":"', '"type":"VARCHAR) || CAST(1 AS '), ('"family"', '"kin"'), ("{", "[")],
)
def test_a_damaged_definition_is_refused_and_can_be_dropped(trained, table, old, new):
    if hasattr(trained.engine, "spark"):
        pytest.skip("Spark's own tables have no UPDATE")
    trained.classify("test", model="m")
    execute(
        trained, "UPDATE {} SET definition = replace(definition, {}, {})", Name(table), old, new
    )
    with pytest.raises(bayesdb.DataError, match="is damaged"):
        trained.classify("test", model="m", append=True)
    assert trained.classify("train").rows == 14
    trained.drop("m")
    trained.drop("test_predictions")
    assert trained.classify("test").rows == 14


def test_undecided_rows_count_against_recall():
    cells = {("a", "a"): 19, ("a", ""): 19, ("b", "b"): 10}
    result = Evaluation(["a", "b"], cells, None, None, {}, {})
    own = result.per_class["a"]
    assert (own.precision, own.recall, own.f1, own.support) == (1, 0.5, 2 / 3, 38)
    assert (result.accuracy, result.balanced_accuracy) == (1, 0.75)


def test_a_share_near_none_or_all_is_shown_truly():
    shares = [0, 1e-9, 6 / 70_677, 0.0005, 0.001, 0.999, 0.9999, 1 - 6 / 70_677, 1 - 1e-9, 1]
    assert " ".join(map(percent, shares)) == (
        "0.0% <0.0001% 0.0085% 0.05% 0.1% 99.9% 99.99% 99.9915% >99.9999% 100.0%"
    )


def test_results_cannot_go_into_a_schema_that_is_not_there(db):
    db.load(DATA)
    for run in (db.classify, db.cross_validate):
        with pytest.raises(bayesdb.UsageError, match="nosuch"):
            run("test", into="nosuch.out")
