"""docs/production.md, run as it is written."""

import os
import re
import shlex
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, cli, put

import bayesdb

PAGE = (ROOT / "docs/production.md").read_text("utf-8")
NIGHTLY, *OTHERS = re.findall(r"^```sh\n(.*?)^```", PAGE, re.M | re.S)
NAMES = ["id", "as_of", "visits", "plan", "churned"]


def customers(first_day, days, is_broken=False):
    rng = np.random.default_rng(first_day)
    for i in range(60 * days):
        visits, plan = int(rng.poisson(6)), str(rng.choice(["basic", "plus"]))
        leaves = rng.random() < (0.7 if (visits < 5) != is_broken else 0.1)
        day = date(2025, 1, 1) + timedelta(first_day + i // 60)
        yield 60 * first_day + i, day, visits, plan, "yes" if leaves else "no"


@pytest.fixture
def place(db, folder, monkeypatch):
    """The database that commands use."""
    if db.url.startswith("sc:"):
        pytest.skip("a Spark URL cannot name the test's schema")
    monkeypatch.setenv("BAYESDB_DB", "shop.duckdb" if db.url == ":memory:" else db.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run_night(night, is_broken):
    """Returns the job's exit code."""
    today = [row for day in range(night + 1) for row in customers(20 + day, 1)]
    with bayesdb.connect() as db:
        put(db, "past", NAMES, list(customers(0, 8, is_broken)))
        put(db, "recent", NAMES, list(customers(12, 4)))
        put(db, "customers", NAMES[:-1], today[-60:])
        put(db, "outcomes", "id as_of churned", [(*row[:2], row[-1]) for row in today])
    return subprocess.run(["bash", "-c", NIGHTLY], stdout=subprocess.DEVNULL).returncode


def test_two_nights_a_rollback_and_monitoring(place, folder):
    assert [run_night(0, is_broken=False), run_night(1, is_broken=True)] == [0, 3]
    with bayesdb.connect() as db:
        assert list(db.query("SELECT model_version, count(*) FROM scores GROUP BY 1")) == [(1, 120)]
        db.train("past", label="churned", model="churn", replace=True)
        put(db, "past", NAMES, list(customers(0, 8)))
    for line in "".join(OTHERS).splitlines():  # in this process, which is far quicker
        command, _, file = line.partition(" > ")
        (folder / (file or "output")).write_text(cli(*shlex.split(command)[1:]).stdout, "utf-8")
    with bayesdb.connect() as db:
        assert [(v.version, v.rows) for v in db.list("churn").versions] == [(3, 479)]
        assert db.classify("recent", model="churn").roc_auc > 0.7
        assert len(db.query((folder / "churn_scores.sql").read_text("utf-8"))) == 60
    assert "{{ ref('customers') }}" in (folder / "dbt_churn_scores.sql").read_text("utf-8")
