import pytest
from hypothesis import HealthCheck, settings

import bayesdb

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def db():
    """An empty database."""
    with bayesdb.connect(":memory:") as database:
        yield database


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory, for commands."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BAYESDB_DB", raising=False)
    return tmp_path
