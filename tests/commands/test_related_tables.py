"""The page on related tables runs, and so do files as related tables and the snapshots command."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, ROOT, cli, cli_json

import bayesdb
from bayesdb.model.related import Aggregate, RelatedFeature
from bayesdb.related.naming import FeatureNamer

SNAPSHOTS = ("snapshots", "--key", "customer_id", "--ahead", "90d", "--into", "churn")


def blocks(language):
    page = (ROOT / "docs/related.md").read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


@pytest.fixture
def shop(folder):
    return Path(shutil.copytree(DATA / "shop", folder / "data/shop"))


def test_the_page_runs(shop, folder, capsys):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-ec", "".join(blocks("sh"))]
    run = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert all(line in run.stdout for line in blocks("text")[0].splitlines())
    assert all((folder / name).stat().st_size for name in ("call.xlsx", "churn.sql"))
    exec(blocks("python")[0], {})
    assert "orders: count in the last" in capsys.readouterr().out


def test_last_months_list_is_checked_as_the_page_says(shop, folder):
    head, *orders = (shop / "orders.csv").read_text().splitlines(keepends=True)
    for name, is_new in (("orders.csv", False), ("new.csv", True)):
        rows = [row for row in orders if (row.split(",")[1] >= "2024-11") == is_new]
        (folder / name).write_text("".join([head, *rows]))
    cli("load", "orders.csv")
    hint = cli(*SNAPSHOTS, "--ahead", "30d", "--table", "orders").stdout.splitlines()[-1]
    cli(*hint.split()[2:], "--method", "naive", "--budget", 40)
    cli("load", "new.csv", "--append", "--table", "orders")
    result = cli_json(*shlex.split(blocks("console")[0])[2:])
    assert (result["rows"], result["per_class"]["no"]["support"]) == (295, 113)
    assert [segment["rows"] for segment in result["segments"]] == [255, 40]


def test_files_serve_as_related_tables(shop, folder, monkeypatch):
    orders = "data/shop/orders.csv"
    hint = cli(*SNAPSHOTS, "--table", orders).stdout.splitlines()[-1]
    printed = cli(*hint.split()[2:], "--method", "naive").stdout
    assert printed.startswith("Predicted label for")
    assert "Rank 1 is the row that is likeliest to be no" in printed
    cli("report")
    before = (shop / "orders.csv").read_bytes()
    for arguments in (hint.split()[2:], ["classify", "--model", "latest", "--table", "churn_now"]):
        assert "orders.csv" in cli(*arguments, "--output", orders, code=2).stderr
    assert (shop / "orders.csv").read_bytes() == before
    assert "bayesdb load" in cli("export", "--table", "churn_now", code=1).stderr
    monkeypatch.chdir(shop)
    again = (
        "classify",
        "--model",
        "latest",
        "--table",
        "churn_now",
        "--db",
        folder / "bayes.duckdb",
    )
    assert cli_json(*again)["rows"] > 100
    (shop / "orders.csv").unlink()
    assert "which is gone" in cli(*again, code=1).stderr


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ((None, Aggregate.PACE, 30 * 86400), "pace in the last 30 days (usual is 1)"),
        ((None, Aggregate.DAYS_BETWEEN), "mean gap in days"),
        ((None, Aggregate.DAYS_SINCE_LAST), "days since the last event"),
        (("store", Aggregate.DAYS_SINCE_LAST, None, "330"), "days since the last (store is 330)"),
        (("store", Aggregate.COUNT, None, ""), "count (store is missing)"),
    ],
)
def test_a_features_name_reads_well_before_a_number(parts, name):
    assert FeatureNamer([]).take("orders", RelatedFeature("", *parts)) == f"orders: {name}"


def test_snapshots_keep_tables_that_exist(shop):
    cli("load", shop)
    made = cli_json(*SNAPSHOTS, "--table", "orders")
    assert (made["now"], made["dates"][-1]) == ("2024-12-31", "2024-10-01")
    assert "exists already" in cli(*SNAPSHOTS, "--table", "orders", code=1).stderr
    assert "read by this run" in cli(*SNAPSHOTS, "--table", "churn_now", "--replace", code=1).stderr
    cli(*SNAPSHOTS, "--table", "orders", "--replace", "--where", "nothing = 1", code=1)
    assert cli_json("query", "SELECT count(*) AS n FROM churn_train") == [{"n": made["train_rows"]}]


@pytest.mark.parametrize(
    ("lines", "options", "code", "message"),
    [
        ("1,2024-01-01\n1,2024-02-01", (), 1, "no date has a whole --ahead"),
        ("1,2024-01-01\n1,2999-02-01", (), 1, "yet to come"),
        ("1,1924-01-01\n1,2024-02-01", ("--every", "1h"), 1, "the limit is 20,000"),
        ("1,5\n1,6", (), 2, "in no column of dates"),
        ("1,5\n1,6", ("--time", "at"), 1, "Give --time a date"),
        ("1,2024-01-01", ("--every", "1m"), 2, "as in 15min"),
        ("1,2024-01-01", ("--key", "at"), 2, "cannot be the time"),
    ],
)
def test_snapshots_refuse(folder, lines, options, code, message):
    (folder / "events.csv").write_text(f"customer_id,at\n{lines}\n")
    assert message in cli(*SNAPSHOTS, "--table", "events.csv", *options, code=code).stderr


def test_snapshots_take_spellings_of_a_key_as_one(folder):
    (folder / "events.csv").write_text(
        "customer_id,at\nAnn,2024-01-01\nAnn,2024-01-02\nann,2024-04-01\nBo,2024-06-29\n"
    )
    assert "taken as one" in cli(*SNAPSHOTS, "--table", "events.csv").stdout
    found = cli_json(
        "query", "SELECT customer_id, label FROM churn_train WHERE as_of = '2024-03-31'"
    )
    assert found == [{"customer_id": "Ann", "label": "yes"}]


def test_a_related_file_that_takes_several_tries_to_read(folder):
    lines = [f"{i},{'north' if i % 2 else 'south'}" for i in range(20)]
    (folder / "clean.csv").write_text("\n".join(["customer_id,region", *lines]))
    messy = "customer_id,region\r\n" + "\n".join(lines[:9]) + "\r\n   \n" + "\n".join(lines[9:])
    (folder / "messy.csv").write_bytes(messy.encode())
    rows = "".join(f"{i},{i % 2}\n" for i in range(20))
    (folder / "rows.csv").write_text(f"customer_id,label\n{rows}")
    with bayesdb.connect(":memory:") as db:
        for name in ("clean.csv", "messy.csv"):
            assert db.classify("rows.csv", train="rows.csv", with_=name).accuracy == 1
            assert db.classify("rows.csv", model="latest").accuracy == 1
