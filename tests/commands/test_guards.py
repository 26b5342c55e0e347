"""What a slip of the user's must not cost: a file, or a password."""

import os
import shutil
from itertools import product

import duckdb
import pytest
from support import DATA, cli, cli_json, process
from typer.testing import CliRunner

import bayesdb
from bayesdb.cli.commands import app
from bayesdb.engines.duck_select import ACTING_FUNCTIONS
from bayesdb.errors import masked, quoted


@pytest.fixture
def work(folder):
    for name, copy in (("train", "train"), ("test", "test"), ("test", "part1"), ("test", "part2")):
        shutil.copy(DATA / f"{name}.csv", f"{copy}.csv")
    (folder / "cost.csv").write_text("actual,predicted,cost\nyes,no,5\n")
    (folder / "stop.csv").write_text("the\n")
    cli("load", "train.csv", "test.csv")
    cli("classify", "--table", "test", "--method", "naive")
    with duckdb.connect("bayes.duckdb") as db:
        db.execute("CREATE VIEW seen AS FROM 'part1.csv'")
        db.execute("COPY test TO 'p1.parquet'; COPY test TO 'p2.parquet'")
    (folder / "soft.csv").symlink_to("bayes.duckdb")
    (folder / "soft.html").symlink_to("bayes.duckdb")
    (folder / "wal.csv").symlink_to("bayes.duckdb.wal")
    os.link("bayes.duckdb", "hard.csv")
    os.link("test.csv", "twin.csv")
    return folder


def contents(folder):
    files = (
        path for path in folder.iterdir() if not path.name.startswith(("bayes", "soft", "hard"))
    )
    return {path.name: path.is_file() and path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (["classify", "--table", "test", "--train", "train.csv"], "train.csv"),
        (["classify", "--table", "test.csv"], "./test.csv"),
        (["classify", "--table", "test.csv"], "twin.csv"),
        (["classify", "--table", "part*.csv"], "part2.csv"),
        (["classify", "--table", "seen"], "part1.csv"),
        (["classify", "--table", "FROM 'test.csv'", "--into", "out"], "test.csv"),
        (["classify", "--table", "test", "--cost", "cost.csv"], "cost.csv"),
        (["classify", "--table", "test", "--stop-words", "stop.csv"], "stop.csv"),
        (["classify", "--table", "test"], "soft.csv"),
        (["classify", "--table", "test"], "hard.csv"),
        (["classify", "--table", "test"], "wal.csv"),
        (["query", "FROM read_csv('te' || 'st.csv')"], "twin.csv"),
        (["query", "FROM 'p*.parquet' LIMIT 1"], "p2.parquet"),
        (["query", "FROM seen"], "part1.csv"),
        (["query", "FROM test"], "soft.csv"),
        (["report"], "soft.html"),
    ],
)
def test_an_output_never_replaces_what_the_run_reads(work, command, output):
    before = contents(work)
    assert "would overwrite" in cli(*command, "--output", output, code=2).stderr
    assert contents(work) == before
    assert [model["name"] for model in cli_json("list")["models"]] == ["model_1"]


def test_an_output_does_not_replace_standard_input(work):
    with (work / "test.csv").open() as rows:
        result = process(
            "classify", "--table", "-", "--into", "o", "--output", "test.csv", stdin=rows
        )
    assert "reads as standard input" in result.stderr


def test_an_output_replaces_a_file_that_an_earlier_run_read(work):
    with bayesdb.connect() as db:
        assert db.save_query("FROM 'part1.csv'", "part2.csv") == 14
        assert db.save_query("SELECT '*', 'part1.csv' FROM test LIMIT 3", "part1.csv") == 3
        assert db.classify("test", output="test.csv").rows == 14


@pytest.mark.parametrize(
    "query",
    [
        "COPY (PIVOT train ON age) TO 'test.csv'",
        "WITH c AS (COPY train TO 'k.csv') SELECT 1",
        "WITH c AS (\u00a0COPY train TO 'k.csv') PIVOT train ON age",
        "WITH c AS MATERIALIZED (DELETE FROM train RETURNING *) PIVOT c ON age",
        "FROM enable_logging(storage='file', storage_path='logs')",
        "FROM (PIVOT main.\"Enable_Logging\"/**/(storage='file', storage_path='logs') ON success)",
        "FROM query('FROM enable_logging(storage=''file'', storage_path=''logs'')')",
        "FROM query('FROM enable_' || 'profiling(save_location=''p.json'')')",
    ],
)
def test_a_query_writes_no_file(work, query):
    before = contents(work)
    assert "SELECT" in cli("query", query, code=2).stderr
    cli("query", query, "--output", "out.csv", code=2)
    cli("explain", "--where", f"EXISTS (FROM ({query}))", code=1 if query[0] == "C" else 2)
    cli("train", "--table", query, code=1 if query[0] == "C" else 2)
    assert contents(work) == before
    assert len(cli_json("query", "FROM train")) == 14


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("PIVOT 'test.csv' ON student USING count(*) GROUP BY age; -- by age", 3),
        ("SELECT count(*) AS copy, 'enable_logging()' AS update, 1 AS checkpoint FROM test", 1),
        ("WITH query(a) AS (SELECT/**/1) FROM query", 1),
        ("FROM query('FROM read_csv(''test.csv'', header := true)')", 14),
        ("DESCRIBE test", 6),
        ("SUMMARIZE test", 6),
        ("SHOW TABLES", 9),
    ],
)
def test_a_query_may_read_in_any_way(work, query, rows):
    assert len(cli_json("query", query)) == rows


def test_every_table_function_of_duckdb_is_known_to_read_or_to_act():
    reading = (
        "(duckdb|pragma|read|parquet|json|python|arrow|test|query|histogram|repeat|pg|icu)(_.*)?"
        "|generate_series|glob|pandas_scan|range|seq_scan|sniff_csv|summary|unnest|which_secret"
    )
    query = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'table' AND NOT "
    others = duckdb.execute(f"{query} regexp_full_match(function_name, ?)", [reading]).fetchall()
    assert {name for (name,) in others} <= ACTING_FUNCTIONS


@pytest.mark.parametrize(
    "url", ["postgresql:/u:SECRET@host/db", "postgresql://u:SE@SECRET@host/db", "u:SECRET@host/db"]
)
def test_a_password_is_neither_shown_nor_kept(work, url):
    before = contents(work)
    commands = [
        [url],
        ["list", url],
        ["list", "--threads", url],
        ["load", url],
        ["load", "test.csv", "--table", url],
        ["drop", url],
        ["query", url],
        ["query", "FROM test", "--output", f"{url}.csv"],
        ["report", "--output", f"{url}.html"],
        ["export", "--table", url],
        ["evaluate", "--actual", url, "--predicted", url],
        *(["train", option, url] for option in ("--table", "--model", "--label", "--prior")),
        *(
            ["classify", "--table", "test", option, url]
            for option in ("--into", "--model", "--cost")
        ),
        *([command, "--db", url] for command in ("list", "load") if "//" not in url),
    ]
    for command in commands:
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code, command
        assert "SECRET" not in result.output, command
    assert contents(work) == before
    assert b"SECRET" not in (work / "bayes.duckdb").read_bytes()


@pytest.mark.parametrize(
    "literal",
    ["postgresql://u:SECRET@host/db", "host=h password=SECRET", "host=h password=''a SECRET''"],
)
def test_show_sql_hides_a_password_in_a_query(work, literal):
    query = f"SELECT * FROM train WHERE '{literal}' <> ''"
    printed = cli("query", query, "--show-sql").output
    assert ("SECRET" in printed, "***" in printed) == (False, True)


def test_show_sql_hides_nothing_else(work):
    assert "***" not in cli("classify", "--table", "test", "--reasons", 1, "--show-sql").output


def test_masking_takes_passwords_and_leaves_the_rest():
    assert masked("host=h password='a b' user=u") == "host=h password=*** user=u"
    assert masked("postgresql://u:a b/c@h:5432/d") == "postgresql://u:***@h:5432/d"
    assert quoted(f"postgresql://u:{'x' * 200}@h") == '"postgresql://u:***@h"'
    for plain in ("postgresql://u@h:5432/d", "ann@example.com", "10:30", "C:\\data\\a.csv"):
        assert masked(plain) == plain


def test_a_misspelt_keyword_is_a_usage_error(db):
    with pytest.raises(bayesdb.UsageError, match="Did you mean read_only"):
        bayesdb.connect(":memory:", readonly=True)
    with pytest.raises(bayesdb.UsageError, match=r"Did you mean .*label"):
        db.classify("test", lable="x")
    for name in ("load", "train", "cross_validate", "evaluate", "explain", "update", "predict"):
        with pytest.raises(bayesdb.UsageError, match='no keyword "colour"'):
            getattr(db, name)("test", colour="red")


def test_a_blob_stays_text_in_a_csv(db, folder):
    db.save_query(
        "SELECT CAST('=1+1' AS BLOB) AS b, union_value(t := '@x') AS u, [1] AS l", "o.csv"
    )
    assert (folder / "o.csv").read_text() == "b,u,l\n'=1+1,'@x,[1]\n"


@pytest.mark.parametrize(
    "given",
    [
        "password=''a SECRET''",
        "password=''''a SECRET''''",
        "password='it''s SECRET'",
        "password='it\\'s SECRET'",
        "password=''it\\''s SECRET''",
        'password="a SECRET"',
        "PWD={a; SECRET}",
        "passwd=SECRET",
        "password  =  SECRET",
        "password='' token='a SECRET'",
    ],
)
def test_a_password_is_masked_however_it_is_quoted(given):
    assert "SECRET" not in masked(f"host=h {given} user=u")
    assert masked(f"host=h {given} user=u").endswith("*** user=u")


def test_sql_and_json_are_utf8_in_any_locale(folder):
    (folder / "t.csv").write_text("c,label\na,é中\nb,😀\n", "utf-8")
    cli("train", "--table", "t.csv", "--method", "naive")
    locale = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "utf-8"}
    exported = process("export", **locale).stdout
    with duckdb.connect() as db:
        db.execute("CREATE TABLE test AS SELECT unnest(['a', 'b']) AS c")
        assert db.sql(exported).order("c").select("predicted").fetchall() == [("é中",), ("😀",)]
    assert process("query", "--json", "SELECT 'é😀' AS a", **locale).stdout == '[{"a": "é😀"}]\n'


def test_json_keeps_every_digit_of_a_decimal(work):
    query = f"SELECT '{'9' * 38}'::DECIMAL(38, 0) AS whole, 1.5 AS part"
    assert cli_json("query", query) == [{"whole": 10**38 - 1, "part": 1.5}]
    long = "12345678901234567.891"
    assert cli("query", f"SELECT {long} AS long", "--json").stdout == f'[{{"long": {long}}}]\n'


def test_an_update_drops_no_rows_for_having_too_many_spellings(work):
    word = "abcdefghijklm"
    cli("train", "--table", f"SELECT unnest(['x', 'y']) AS c, unnest(['{word}', 'z']) AS label")
    cases = product(*zip(word, word.upper(), strict=True))
    (work / "batch.csv").write_text("c,label\n" + "".join(f"x,{''.join(c)}\n" for c in cases))
    assert "more different labels" in cli("update", "--table", "batch.csv", code=1).stderr


def test_a_folder_is_loaded_without_its_licence_but_with_tables_of_licences(folder):
    (folder / "given").mkdir()
    for name in ("LICENSE.txt", "LICENSE-2.0.txt", "license-plates.csv"):
        shutil.copy(DATA / "train.csv", folder / "given" / name)
    assert [table["name"] for table in cli_json("load", "given")["tables"]] == ["license-plates"]
