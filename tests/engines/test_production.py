"""docs/production.md, run as it is written."""

import os
import re
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, put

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
def shell(db, folder):
    """Runs a script, and returns its output. `url` is its database."""

    def run(script, code=0):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        settings = os.environ | {"PATH": path, "BAYESDB_DB": run.url}
        done = subprocess.run(["bash", "-ec", script], env=settings, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout

    if db.url.startswith("sc:"):
        pytest.skip("a Spark URL cannot name the test's schema")
    run.url = "shop.duckdb" if db.url == ":memory:" else db.url
    return run


def test_three_nights_a_rollback_and_monitoring(shell, folder):
    outcomes = []
    for night, is_broken in enumerate([False, False, True]):
        today = list(customers(20 + night, 1))
        outcomes += [(*row[:2], row[-1]) for row in today]
        with bayesdb.connect(shell.url) as db:
            put(db, "past", NAMES, list(customers(0, 8 + night, is_broken)))
            put(db, "recent", NAMES, list(customers(12, 4)))
            put(db, "customers", NAMES[:-1], today)
            put(db, "outcomes", "id as_of churned", outcomes)
        shell(NIGHTLY, code=3 if is_broken else 0)
    with bayesdb.connect(shell.url) as db:
        scored = "SELECT model_version, count(*) FROM scores GROUP BY 1 ORDER BY 1"
        assert list(db.query(scored)) == [(1, 60), (2, 120)]
        put(db, "past", NAMES, list(customers(0, 8)))
    assert "churn@1 is live" in shell("".join(OTHERS))
    with bayesdb.connect(shell.url) as db:
        assert [(v.version, v.rows) for v in db.list("churn").versions] == [(3, 479)]
        assert len(db.query((folder / "churn_scores.sql").read_text("utf-8"))) == 60
    assert "{{ ref('customers') }}" in (folder / "dbt_churn_scores.sql").read_text("utf-8")
