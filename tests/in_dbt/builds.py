"""Exported models build in a real dbt project: `make test-dbt`.

dbt has an environment of its own, and DBT names its program. So pytest collects this file only
when it is named.
"""

import os
import subprocess

import pytest
from exported import like_jinja
from support import cli, put, rows_of

import bayesdb

PROJECT = {
    "dbt_project.yml": "{name: shop, profile: shop, flags: {send_anonymous_usage_stats: false}}",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: bayes.duckdb}}}",
    "models/sources.yml": "sources: [{name: raw, schema: main, tables: [{name: train}]}]",
    "models/customers.sql": "SELECT * EXCLUDE (unread) FROM {{ source('raw', 'train') }}",
}
EXPORTS = {
    "from_ref": ["--dbt", "customers", "--keep", "id", "--reasons", 2],
    "from_source": ["--dbt", "raw.train", "--table", "train"],
}


def test_exported_models_build_and_equal_classify(folder):
    with bayesdb.connect() as db:
        put(db, "train", *like_jinja(400))
        db.train(model="m", text="note")
        db.classify("train", model="m", reasons=2)
        expected = {row["id"]: row for row in rows_of(db, "train_predictions")}
    (folder / "models").mkdir()
    models = {f"models/{n}.sql": cli("export", *options).stdout for n, options in EXPORTS.items()}
    for name, text in (PROJECT | models).items():
        (folder / name).write_text(text, "utf-8")
    with bayesdb.connect() as db:
        db.drop("m")
    run = subprocess.run(
        [os.environ["DBT"], "build", "--profiles-dir", "."],
        env=os.environ | {"DO_NOT_TRACK": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    with bayesdb.connect() as db:
        for name in EXPORTS:
            rows = rows_of(db, name)
            assert len(rows) == len(expected)
            assert {"predicted", "p_{{ k0 }}"} < set(rows[0])
            for row in rows:
                assert row == pytest.approx({c: expected[row["id"]][c] for c in row}, abs=1e-9)
