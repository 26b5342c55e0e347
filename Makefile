PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Tests run in one process for each core, so threads of the matrix library would only wait.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q

.PHONY: demo test test-postgres test-mariadb test-dbt test-spark test-spark-all lint docs bench bench-engines accuracy clean

demo: $(VENV)/.core  ## Load data/ and classify its test table
	$(BIN)/bayesdb load --replace --db demo.duckdb
	$(BIN)/bayesdb classify --table test --db demo.duckdb

test: $(VENV)/.test  ## Run the tests on DuckDB
	$(PYTEST) -n auto

test-postgres: $(VENV)/.test $(VENV)/.postgres  ## The same on two servers that they start
	$(PYTEST) -n 2 --engine postgres

test-spark: $(VENV)/.test $(VENV)/.spark  ## Those that can differ on Spark, on a cluster that they start
	$(PYTEST) --engine spark

test-mariadb: $(VENV)/.test  ## Loading from a MariaDB server that they start
	$(PYTEST) --engine mariadb

test-dbt: $(VENV)/.test $(VENV)/dbt/bin/dbt  ## Exported models in a real dbt project
	DBT=$(abspath $(VENV))/dbt/bin/dbt $(PYTEST) tests/in_dbt/builds.py

test-spark-all: $(VENV)/.test $(VENV)/.spark  ## Not only those that can differ on Spark; slow
	$(PYTEST) --engine spark tests

lint: $(VENV)/.lint  ## ruff on all code, mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.core  ## Write the command reference from --help, and the types of the API's keywords
	$(BIN)/python docs/write_keyword_types.py > bayesdb/api/keyword_types.pyi
	$(BIN)/python docs/write_commands.py > docs/commands.md

bench: $(VENV)/.bench  ## Time bayesdb beside its peers; ONLY="small text" picks groups, DATA adds sets
	$(BIN)/python benchmarks/run.py $(ONLY)

bench-engines: $(VENV)/.bench $(VENV)/.postgres $(VENV)/.spark  ## The same on each server
	$(BIN)/python benchmarks/engines.py $(ONLY)

accuracy: $(VENV)/.bench  ## Accuracy on each train and test pair in the folder DATA; PEERS="" skips the peers
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/accuracy.py $(DATA)

clean:
	rm -rf $(VENV) build demo.duckdb

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# dbt pins its own libraries, so it gets its own environment. From 1.12 its install downloads from GitHub.
$(VENV)/dbt/bin/dbt: | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/dbt
	$(VENV)/dbt/bin/pip install -q --disable-pip-version-check --no-compile --only-binary :all: 'dbt-core<1.12' dbt-duckdb

# A stamp for each extra of pyproject.toml, and .core for none.
.PRECIOUS: $(VENV)/.%
$(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e ".$(if $(filter core,$*),,[$*])"
	$(BIN)/python -m compileall -q bayesdb
	touch $@
