from uuid import uuid4

import pytest
import servers
from hypothesis import HealthCheck, settings

import bayesdb
from bayesdb.engines.sql import Sql

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Spark takes seconds for each test. Of tests/engines it runs those whose names start like this,
# unless the command names tests or folders.
ON_SPARK = (
    # Kinds of terms, beside those in tests/on_server
    "test_exported_sql_equals_classify[",
    "test_probabilities_agree_with_scikit_learn[bernoulli-BernoulliNB-3]",
    "test_words[Caf",
    "test_nan_and_infinity_are_missing",
    "test_each_kind_is_learnt_explained_exported_and_updated[interval-naive]",
    "test_the_time_between_two_dates_decides[naive]",
    # Scoring plans, bins and combinations, reasons, explain, report and export
    "test_the_plan_for_many_rows_changes_no_result[options1]",
    "test_a_rows_contributions_add_up_to_its_score_and_give_its_reasons[naive]",
    "test_ranks_run_through_batches_and_past_rounding",
    "test_rare_values_are_digested_and_still_match[40-",
    # Updates and cross-validation
    "test_update_equals_retraining",
    "test_each_fold_equals_a_model_trained_without_it[options0]",
    "test_each_period_equals_a_model_trained_on_its_past",
    "test_a_function_or_a_text_is_no_column",
    # Related tables
    "test_events_on_the_edges_of_spans",
    "test_snapshots_by_the_hour",
    "test_a_view_serves_as_a_table",
    # Measuring
    "test_each_segment_has_the_figures_of_its_rows[True]",
    "test_outcomes_neither_repeat_nor_drop_rows",
    # Versions
    "test_the_tables_of_models_hold_only_live_versions",
    "test_a_model_copied_from_duckdb_and_back_scores_the_same[auto]",
    "test_the_comment_names_the_model_and_stays_a_comment",
    # Names and storage
    "test_odd_column_and_table_names[categorical]",
    "test_odd_labels_come_back_as_typed",
    "test_results_keep_some_columns_and_append",
    "test_a_query_cannot_write",
)


def pytest_addoption(parser):
    parser.addoption(
        "--engine", default="duckdb", choices=["duckdb", "postgres", "spark", "mariadb"]
    )
    parser.addoption("--server", help="the URL of a throwaway server that is running already")


def pytest_collection_modifyitems(config, items):
    """tests/engines runs on every engine, tests/on_server on those that its files name."""
    engine = config.getoption("--engine")
    is_whole = config.args_source is not config.ArgsSource.ARGS and not config.option.keyword
    is_short = engine == "spark" and is_whole
    if is_short:
        lost = [name for name in ON_SPARK if not any(i.name.startswith(name) for i in items)]
        if lost:
            raise pytest.UsageError(f"No test starts with {lost}. Correct ON_SPARK in conftest.py.")

    def belongs(item):
        if engine == "mariadb":  # which is only a source of rows
            return item.path.stem == "test_mariadb"
        if item.path.parent.name == "on_server":
            prefixes = (f"test_{engine}", "test_agreement")
            return engine != "duckdb" and item.path.stem.startswith(prefixes)
        if item.path.parent.name == "engines":
            return not is_short or item.name.startswith(ON_SPARK)
        return engine == "duckdb"

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


@pytest.fixture(scope="session")
def url(request):
    engine, given = request.config.getoption("--engine"), request.config.getoption("--server")
    if engine == "duckdb" or given:
        yield given or ":memory:"
        return
    with (
        servers.postgres("fsync=off")
        if engine == "postgres"
        else servers.spark(**servers.SMALL_JOBS) as started
    ):
        yield started


@pytest.fixture
def db(url):
    """An empty database; on a server, a schema of its own."""
    schema = f"test_{uuid4().hex}"
    if url.startswith("postgresql"):
        url += f"{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}"
        with bayesdb.connect(url) as database:
            database.engine.run(Sql(f"CREATE SCHEMA {schema}"))
    with bayesdb.connect(url) as database:
        database.url = url
        if url.startswith("sc:"):
            database.engine.spark.sql(f"CREATE SCHEMA {schema}")
            database.engine.spark.sql(f"USE {schema}")
        yield database


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory, for commands."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BAYESDB_DB", raising=False)
    return tmp_path
