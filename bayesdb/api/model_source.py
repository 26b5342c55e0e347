"""The model that a command uses: a stored one, or one that is trained afresh."""

from dataclasses import replace

from bayesdb.api.sources import open_source, rules_of
from bayesdb.api.training_set import TrainingSet
from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import Source
from bayesdb.errors import DataError, UsageError, masked, quoted
from bayesdb.files.options import ReadOptions
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.store.models import ModelStore
from bayesdb.terms.counts import Counts
from bayesdb.training.options import TrainingOptions


class StoredModel:
    """Read now for its columns. `get` gives it as the caller's transaction sees it."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._store, self._name = ModelStore(engine), name
        with engine.transaction():
            self._entry = self._store.entry(name)
            self._stored = self._store.load(name)
        self.columns = self._stored[0].training.columns
        self.rules = rules_of(self._stored[0])
        self.expression = self._stored[0].label.expression

    def get(self, scored: Source | None = None) -> tuple[Model, Counts]:
        is_same = self._store.entry(self._name) == self._entry
        return self._stored if is_same else self._store.load(self._name)


class FreshModel:
    """Reads its rows now, and is trained and stored later, in the caller's transaction."""

    def __init__(
        self,
        engine: Engine,
        rows: object,
        reading: ReadOptions,
        options: TrainingOptions,
        deciding: Deciding,
    ) -> None:
        source = open_source(engine, rows, reading)
        self._engine, self._deciding, self._given = engine, deciding, options.to_dict()
        self._query = masked(str(rows)) if is_select(rows) else None
        self.columns = tuple(column.name for column in source.columns)
        self.rules = rules_of(source)
        self._training_set = TrainingSet.of(engine, source, options)
        self.expression = self._training_set.expression

    def get(self, scored: Source | None = None) -> tuple[Model, Counts]:
        """For one run: it is stored without a name, and without the deciding options."""
        model, counts = self._train(scored)
        return ModelStore(self._engine).save(model, counts), counts

    def keep(self, name: str | None) -> Model:
        """For later runs: it is stored with the deciding options."""
        model, counts = self._train(None)
        return ModelStore(self._engine).save(replace(model, deciding=self._deciding), counts, name)

    def _train(self, scored: Source | None) -> tuple[Model, Counts]:
        model, counts = self._training_set.train(self._engine, scored)
        if self._deciding.precision:
            from bayesdb.api.curve import with_curve

            model = with_curve(self._engine, model, self._training_set)
        training = replace(model.training, query=self._query, options=self._given)
        return replace(model, training=training), counts


def choose_model(
    engine: Engine,
    name: str | None,
    rows: object,
    reading: ReadOptions,
    options: TrainingOptions,
    deciding: Deciding,
) -> StoredModel | FreshModel:
    """The stored model of that name, or without a name one that will be trained on the rows."""
    if name is None:
        return FreshModel(engine, rows, reading, options, deciding)
    if given := [*options.given(), *(["--train"] if rows is not None else [])]:
        raise UsageError(
            f"{given[0]} is for training, but a stored model is trained already. "
            f"Leave out {given[0]}, or train afresh with --train."
        )
    return StoredModel(engine, name)


def recipe_of(engine: Engine, name: str, given: TrainingOptions) -> tuple[Model, TrainingOptions]:
    """A stored model, and the options that would train another like it."""
    if flags := given.given():
        raise UsageError(f"--model brings its own training options. Leave out {flags[0]}.")
    with engine.transaction():
        model = ModelStore(engine).load(name)[0]
    training = model.training
    if training.options is None:
        raise DataError(
            f"The model {quoted(model.name)} was stored without its training options. "
            "Give those in place of --model."
        )
    found = {"label": model.label.column, "time": training.time, "group": training.group}
    return model, TrainingOptions(**{**found, **training.options})


def training_rows_of(model: Model) -> str:
    """The query, table or file that it was trained on."""
    query = model.training.query
    if query and "***" in query:  # as `masked` left it, so it would select other rows
        raise DataError(
            f"The query of the model {quoted(model.name)} was stored without what looked like a "
            "password. Name its rows with --table."
        )
    return query or model.training.source
