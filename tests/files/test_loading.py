"""Which tables a load makes, and that it makes all of them or none."""

import io
import subprocess
import sys
from datetime import datetime

import pytest

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import Sql
from bayesdb.errors import DataError, UsageError
from bayesdb.files.loading import load, stage
from bayesdb.files.options import ReadOptions, is_file
from bayesdb.files.sources import stem


def test_default_folder(files, monkeypatch):
    for name in ("train.csv", "test.tsv", "README.txt", ".hidden.csv", "more/other.csv"):
        files.save(f"data/{name}", "n\n1\n")
    monkeypatch.chdir(files.folder)
    assert [(table.name, table.rows) for table in files.load()] == [("test", 1), ("train", 1)]


def test_glob_is_typed_as_one_table(files):
    files.save("part10.csv", "b;a\ny;x\n")
    files.save("part2.csv", "a,b\n1.10,2\n")
    files.load(files.folder / "part*.csv", header=True)
    assert files.table("part") == [("a", "b"), ("1.10", "2"), ("x", "y")]
    files.save("part3.csv", "a,c\n1,2\n")
    with pytest.raises(DataError, match='"b", "c"'):
        files.load(files.folder / "part*.csv", replace=True, header=True)


def test_paths_are_literal(files):
    files.save("label=x/g1.csv", "label,n\nwrong,1\n")
    files.load(files.save("label=x/g[1].csv", "label,n\nright,1\n"))
    assert files.table("g[1]") == [("label", "n"), ("right", 1)]


@pytest.mark.parametrize(("is_terminal", "rows"), [(False, 2), (True, 1)])
def test_standard_input(files, monkeypatch, is_terminal, rows):
    class Input(io.TextIOWrapper):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr(sys, "stdin", Input(io.BytesIO(b"a b\n1 2\n\n3 4\n")))
    assert [(table.name, table.rows) for table in files.load("-")] == [("train", rows)]


def test_refusals(files):
    path = files.save("select.csv", "n\n1\n")
    files.load(path)
    files.engine.run(Sql("CREATE VIEW v AS SELECT 1"))
    with pytest.raises(DataError, match="replace=True"):
        files.load(path, table="SELECT")
    with pytest.raises(DataError, match="view"):
        files.load(path, table="v", replace=True)
    with pytest.raises(UsageError, match="bayesdb_"):
        files.load(path, table="BayesDB_models")
    with pytest.raises(UsageError, match="`table`"):
        files.load(path, files.save("select.tsv", "n\n2\n"), replace=True)
    with pytest.raises(DataError, match="no file"):
        files.load(files.folder / "absent.csv")


def test_several_files_load_together_or_not_at_all(files):
    files.load(files.save("a.csv", "n\n1\n"))
    late = "x,y\n" + "1,2\n" * 50_000
    with pytest.raises(DataError, match="Line 50,002"):
        files.load(files.save("a.csv", "n\n2\n"), files.save("b.csv", late + "3\n"), replace=True)
    assert (files.tables(), files.table("a")) == (["a"], [("n",), (1,)])
    files.load(files.folder / "a.csv", files.save("b.csv", late + "3,x\n"), append=True)
    assert files.table("a") == [("n",), (1,), (2,)]


def test_rows_keep_their_order_in_a_parallel_load(tmp_path):
    path, database = tmp_path / "t.csv", str(tmp_path / "t.duckdb")
    path.write_text("n,pad\n" + "".join(f"{n},{'x' * 60}\n,\n" for n in range(1, 400_001)))
    engine = DuckEngine(database, threads=4)
    load(engine, [path])
    engine.close()
    engine = DuckEngine(database, read_only=True, threads=4)
    with engine.workspace():
        for table in (Sql("t"), stage(engine, path, ReadOptions(), (), {})[0]):
            query = engine.sql("SELECT count(*) FROM {} WHERE n = bayesdb_row", table)
            assert engine.value(query) == 400_000
    engine.close()


@pytest.mark.parametrize(
    ("old", "new", "values"),
    [
        ("1", "2.5", [1.0, 2.5]),
        ("2.5", "1", [2.5, 1.0]),
        ("x", "1.10", ["x", "1.10"]),
        ("1", "NA", [1, None]),
        ("", "1", [None, 1]),
        ("2024-01-02", "2024-01-02 03:04", [datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4)]),
    ],
)
def test_append_matches_names_and_widens(files, old, new, values):
    files.read(f"id,x\n1,{old}\n")
    [loaded] = files.load(files.save("t.csv", f"X,id\n{new},2\n"), append=True)
    assert loaded.rows == 1
    assert repr(files.table("t")[1:]) == repr([(1, values[0]), (2, values[1])])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("9007199254740993", "x\n0.5", "9007199254740993"),
        ("0.5", "x\n9007199254740993", "fits only one"),
        ("1", "x\n1\nabc", "abc"),
        ("1", "y\n1", 'lacks "x" and adds "y"'),
    ],
)
def test_append_refuses_rather_than_change_a_value(files, old, new, message):
    before = files.read(f"x\n{old}\n")
    with pytest.raises(DataError, match=message):
        files.load(files.save("t.csv", new), append=True)
    assert files.table("t") == before


def test_documents(files):
    files.save("mail/spam/1.txt", 'Win,\r\n"now"')
    files.save("mail/007/old/2", "")
    files.save("mail/spam/.DS_Store", b"\xff")
    files.save("mail/README", "About")
    files.load(files.folder / "mail", documents=True)
    assert files.table("mail") == [
        ("file", "text", "label"),
        ("007/old/2", None, "007"),
        ("spam/1.txt", 'Win,\r\n"now"', "spam"),
    ]
    files.save("mail/spam/3.txt", b"caf\xe9")
    with pytest.raises(DataError, match=r"3\.txt.*`encoding"):
        files.load(files.folder / "mail", documents=True, replace=True)


def test_names_of_sources():
    assert [stem(x) for x in ("a/train.csv.gz", "-", "a/day_*.csv")] == ["train", "train", "day"]
    assert all(map(is_file, ["x.CSV", "a/*.parquet", "x.tsv.gz"]))
    assert not any(
        map(is_file, ["train", "main.test", "", ".", "SELECT " + "x, " * 900 + "a.json"])
    )


def test_plain_load_imports_nothing_heavy(files):
    script = (
        "import sys; from bayesdb.engines.duck import DuckEngine;"
        "from bayesdb.files import loading, writing; loading.load(DuckEngine(), sys.argv[1:]);"
        "print({'numpy', 'pandas', 'pyarrow', 'python_calamine', 'xlsxwriter'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", script, files.save("t.csv", "a,b\n1,x\n")]
    assert subprocess.check_output(command, cwd=files.folder, text=True) == "set()\n"
