"""A process that is killed at any statement leaves the models as they were, or as it meant them."""

from itertools import count

import pytest
from killed import killed_before
from support import DATA

import bayesdb


@pytest.fixture
def place(db, tmp_path):
    """A database that outlasts its connections."""
    if db.url.startswith("sc:"):
        pytest.skip("there one rename stores the models, which test_spark_store.py interrupts")
    return str(tmp_path / "place.duckdb") if db.url == ":memory:" else db.url


def train(url, *queries):
    with bayesdb.connect(url) as db:
        db.load(DATA / "penguins/train.csv")
        for query in queries:
            db.train(query, model="m", method="naive", replace=True)


def contents(url):
    """Every row of every table of models."""
    with bayesdb.connect(url) as db:
        names = [t.name for t in db.engine.tables() if t.name.text.startswith("bayesdb_")]
        return {
            name.text: sorted(db.engine.rows(db.engine.sql("SELECT * FROM {}", name)), key=repr)
            for name in names
            if not name.parent
        }


def kill_at_each_statement(watched, *job, **to):
    """Until the job's commit has come first. Returns how many statements came before that."""
    before = contents(watched)
    for statement in count(1):
        was_cut_short = killed_before(statement, *job, **to)
        if contents(watched) != before:
            return statement - 1
        assert was_cut_short, "the job ended, and its commit was lost"


def versions(url):
    """Each must score well. Returns how many rows it has learnt, and whether it is live."""
    with bayesdb.connect(url) as db:
        found = []
        for version in db.list("m").versions:
            result = db.classify("train", model=f"m@{version.version}")
            assert result.accuracy > 0.9
            found.append((result.model.training.rows, version.live))
        return found


def test_a_kill_during_promote_loses_nothing(place):
    train(place, "train", "SELECT * FROM train WHERE bayesdb_row % 2 = 0")
    assert kill_at_each_statement(place, place, "promote", "m@1") > 15
    assert versions(place) == [(258, True), (129, False)]


def test_a_kill_during_copy_loses_nothing(place, tmp_path):
    source = str(tmp_path / "source.duckdb")
    train(source, "SELECT * FROM train WHERE bayesdb_row % 2 = 0")
    train(place, "train")
    original = contents(source)
    assert kill_at_each_statement(place, source, "copy", "m", to=place) > 15
    assert versions(place) == [(258, False), (129, True)]
    assert contents(source) == original
