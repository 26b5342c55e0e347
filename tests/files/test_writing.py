"""Written files hold the query's values, in its order, and are safe in a spreadsheet."""

import csv
import json
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import Sql
from bayesdb.errors import DatabaseError, DataError, UsageError
from bayesdb.files.writing import check_output, write

FORMULAS = ["=1+1", "@SUM(A1)", "+cmd|x", "-1+A1", "\t=A1"]
HARMLESS = ["-5", "+4420", "<=50K", "-", "-1.5e3", "007", "<r>x</r>", "http://a.b"]


def texts(files, values):
    return files.engine.sql('SELECT unnest([{}]) AS "=x"', values)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl", "json"])
def test_round_trip(files, suffix):
    table = files.read(
        "code,n,x,day,at,text\n"
        '007,9007199254740993,0.1,2024-02-01,2024-02-01 10:30:00,"a, ""b""\n\tc"\n'
        "8,-2,,1850-01-01,2024-02-01 10:30:00.000001,年龄\n"
    )
    path = files.folder / f"out.{suffix}"
    assert write(files.engine, Sql("FROM t ORDER BY n -- least first"), path) == 2
    files.load(path)
    assert files.table("out") == [table[0], table[2], table[1]]


def test_csv_guards_formulas_only(files):
    write(files.engine, texts(files, FORMULAS + HARMLESS), files.folder / "out.csv")
    with (files.folder / "out.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == [f"'{text}" for text in ["=x", *FORMULAS]] + HARMLESS


def test_excel_stores_text_as_text(files):
    write(files.engine, texts(files, FORMULAS + HARMLESS), files.folder / "out.xlsx")
    book = CalamineWorkbook.from_path(files.folder / "out.xlsx")
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [cell for (cell,) in rows] == ["=x", *FORMULAS, *HARMLESS]


def test_json_and_parquet_are_exact(files):
    big, fraction = 2**70 + 1, "0.12345678901234567890123"
    query = Sql(f"SELECT '=1' AS a, {big}::HUGEINT AS b, {fraction} AS c")
    write(files.engine, query, files.folder / "out.jsonl")
    write(files.engine, query, files.folder / "out.parquet")
    record = json.loads((files.folder / "out.jsonl").read_text(), parse_float=Decimal)
    files.load(files.folder / "out.parquet")
    assert tuple(record.values()) == files.table("out")[1] == ("=1", big, Decimal(fraction))


@pytest.mark.parametrize(
    ("name", "query", "error"),
    [
        ("out.xlsx", "SELECT repeat('x', 40000)", DataError),
        ("out.xlsx", "FROM range(1048576)", DataError),
        ("out.csv", "SELECT if(range < 9999, 1, error('late')) FROM range(10000)", DatabaseError),
    ],
)
def test_failure_leaves_the_old_file(files, name, query, error):
    path = files.save(name, "old")
    with pytest.raises(error):
        write(files.engine, Sql(query), path)
    assert [file.read_text() for file in files.folder.iterdir()] == ["old"]


def test_read_only_database(tmp_path):
    DuckEngine(str(tmp_path / "db")).close()
    engine = DuckEngine(str(tmp_path / "db"), read_only=True)
    write(engine, Sql("SELECT 1 AS n"), tmp_path / "out.csv")
    engine.close()
    assert (tmp_path / "out.csv").read_text() == "n\n1\n"


@pytest.mark.parametrize("name", ["out.doc", "absent/out.csv"])
def test_check_output(tmp_path, name):
    with pytest.raises(UsageError, match="out"):
        check_output(tmp_path / name)
