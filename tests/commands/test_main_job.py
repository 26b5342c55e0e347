"""What an analyst types, and reads."""

import shutil

import pytest
from rich.cells import cell_len
from support import DATA, cli, cli_json, process

from bayesdb.api.rows import Rows
from bayesdb.cli.show_tables import rows_lines

OUTPUT = """\
        predicted
actual  no  yes
no       4    1
yes      0    9

Accuracy 92.9% (13 of 14); always guessing yes gives 64.3%.
"""


@pytest.fixture
def loaded(folder):
    shutil.copytree(DATA, folder / "data")
    cli("load")


def test_load_classify_query(loaded):
    printed = cli("classify", "--table", "test").stdout
    assert printed.startswith(
        "Predicted buys_computer (guessed to be the label) for 14 rows of test"
    )
    assert OUTPUT in printed
    assert "Results are in the table test_predictions." in printed
    wrong = cli_json("query", "SELECT * FROM test_predictions WHERE predicted <> buys_computer;")
    assert [row["bayesdb_row"] for row in wrong] == [6]
    assert OUTPUT in cli("evaluate").stdout


def test_json_has_the_promised_keys(loaded):
    keys = {"rows", "labels", "confusion_matrix", "accuracy", "log_loss", "macro_f1", "per_class"}
    for command in (
        ["classify", "--table", "test"],
        ["evaluate"],
        ["cross-validate", "--folds", 2],
    ):
        assert keys <= cli_json(*command, "--show-sql").keys()
    [table] = cli_json("load", "data/test.csv", "--table", "again")["tables"]
    assert (table["name"], table["rows"], len(table["columns"])) == ("again", 14, 5)
    values = "SELECT 'nan'::DOUBLE AS a, 1.50 AS b, DATE '2024-01-02' AS c, [1] AS d"
    assert cli_json("query", values) == [{"a": None, "b": 1.5, "c": "2024-01-02", "d": [1]}]


def test_show_sql_prints_the_counting(loaded):
    statements = cli("train", "--show-sql").stdout.split(";\n")
    parts = ('"credit_rating"', '"buys_computer"', "count(*)", "GROUP BY")
    assert any(all(part in statement for part in parts) for statement in statements)


def test_list_and_drop(loaded):
    cli("train", "--model", "test")
    assert "test (latest)" in cli("list").stdout
    assert "--table or --model" in cli("drop", "test", code=1).stderr
    cli("drop", "--model", "test")
    cli("drop", "TEST")
    assert cli_json("list")["tables"][0]["name"] == "train"
    assert cli_json("list")["models"] == []


def test_a_pivot_is_one_query(loaded):
    pivot = "PIVOT (SELECT age, student FROM train) ON student USING count(*) ORDER BY age"
    assert cli_json("query", pivot)[0] == {"age": "middle_aged", "no": 2, "yes": 2}


def test_a_table_without_labels_gets_counts(loaded):
    query = "SELECT * EXCLUDE (buys_computer) FROM test"
    printed = cli("classify", "--table", query, "--into", "scored").stdout
    assert "yes          10  71.4%" in printed
    assert "has a label" in cli("evaluate", code=1).stderr


def test_a_missing_column_suggests_that_it_is_the_label(loaded):
    query = "SELECT * EXCLUDE (student) FROM test"
    assert '--label "student"' in cli("classify", "--table", query, "--into", "x", code=1).stderr


def test_a_one_row_file_takes_its_header_from_training(folder):
    (folder / "old.csv").write_text("colour,size,kind\nred,S,a\nblue,M,b\nred,M,a\nblue,S,b\n")
    (folder / "new.csv").write_text("colour,size\nred,S\n")
    for way in (["--train", "old.csv"], ["--model", "latest"]):
        assert cli_json("classify", "--table", "new.csv", *way)["predicted_counts"] == {
            "a": 1,
            "b": 0,
        }


def write_classes(folder, labels):
    rows = [f"v{i},{label}" for i, label in enumerate(labels)] * 3
    (folder / "t.csv").write_text("\n".join(["x,label", *rows, f"v0,{labels[1]}"]), "utf-8")
    return cli("classify", "--table", "t.csv", "--train", "t.csv").stdout


def test_wide_characters_line_up(folder):
    lines = write_classes(folder, ["体育", "财经新闻", "it"]).splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("actual"))
    assert len({cell_len(line) for line in lines[start : start + 4]}) == 1


def test_many_classes_stay_readable(folder):
    printed = write_classes(folder, [f"a_rather_long_intent_{k}" for k in range(77)])
    assert max(map(len, printed.splitlines())) <= 120
    assert "a_rather_long_intent_1  a_rather_long_intent_0     1" in printed


def test_control_characters_do_not_reach_the_terminal(folder):
    printed = write_classes(folder, ["\x1b[2Jgone", "\x9b1m\u202e"])
    printed += cli("query", "FROM t_predictions").stdout
    printed += cli("query", "FROM t_predictions", "--json").stdout
    printed += cli("query", "SELECT CAST(label AS INTEGER) FROM t_predictions", code=1).stderr
    assert r"\x1b[2Jgone" in printed
    assert not set("\x1b\x9b\u202e") & set(printed)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("classify --table tset", 1, 'There is no table "tset". The database has "test", "train"'),
        (
            "classify --table test --label nope",
            1,
            'has no column "nope". Give --label one of "age"',
        ),
        ("classify --table test --model nope", 1, "no model yet"),
        ("classify --table test --prior yes=1", 1, "Give each class one share"),
        ("classify --table test --output no/such.csv", 2, "does not exist"),
        ("classify --table test --alpha -1", 2, "--alpha"),
        ("classify --table test --alpha nan", 2, "--alpha"),
        ("classify --table test --alpha 1 --m 2", 2, "Give one of them"),
        ("classify --table test --method auto --alpha 1", 2, "belongs to --method naive"),
        ("classify --table test --prior yes=2", 2, "add up to 1"),
        ("classify --table test --into bayesdb_models", 2, "--into"),
        ("classify --table test --memory-limit lots", 2, "--memory-limit"),
        ("train --model latest", 2, "another name"),
        ("train --numeric age", 1, "not a number"),
        ("train --stop-words none.txt --text age", 1, "none.txt"),
        ("cross-validate --folds 1", 2, "--folds"),
        ("evaluate --table train", 1, "not a table of bayesdb's results"),
        ("query SELEC", 1, "syntax error"),
        ("load", 1, "--replace"),
        ("list --db data/train.csv", 1, "not a DuckDB database"),
        ("list --db mysql://me:secret@host/db", 2, "no engine"),
    ],
)
def test_errors_give_a_cause_and_an_exit_code(loaded, arguments, code, message):
    result = cli(*arguments.split(), code=code)
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr
    assert "secret" not in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    "command", ["list", "query SELECT(1)", "evaluate", "predict", "classify --table t", "drop t"]
)
def test_a_mistyped_database_is_not_created(folder, command):
    assert "There is no database" in cli(*command.split(), "--db", "typo.duckdb", code=1).stderr
    assert not list(folder.iterdir())


def test_help_imports_no_engine(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = process("classify", "-h")
    assert "Example:" in result.stdout
    assert not any(f" {name}\n" in result.stderr for name in ("duckdb", "sqlalchemy", "rich"))


def test_naive_imports_no_array_library(loaded, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = process("classify", "--table", "test")
    assert OUTPUT in result.stdout
    assert not any(f" {name}\n" in result.stderr for name in ("numpy", "pandas", "pyarrow"))


def test_a_narrow_terminal_gets_the_first_and_last_columns(monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "16")
    monkeypatch.setenv("NO_COLOR", "1")
    lines = list(rows_lines(Rows(["id", "middle", "predicted"], [(7, "m", "yes")])))
    assert lines[:2] == ["id  predicted", " 7  yes"]
    assert "no room for middle;" in " ".join(lines)
