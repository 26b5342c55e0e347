"""The model that a command uses: a stored one, or one that is trained afresh."""

from dataclasses import replace

from bayesdb.api.sources import open_source, rules_of
from bayesdb.engines.base import Engine, is_select
from bayesdb.engines.sql import Source
from bayesdb.errors import DataError, UsageError, masked, quoted
from bayesdb.files.options import ReadOptions
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.related.learning import train
from bayesdb.store.models import ModelStore
from bayesdb.terms.counts import Counts
from bayesdb.training.label_expression import resolve_label, with_expression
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
    """Reads its rows now. `get` trains and stores it, in the caller's transaction."""

    def __init__(
        self,
        engine: Engine,
        rows: object,
        reading: ReadOptions,
        options: TrainingOptions,
        name: str | None = None,
        replaces: bool = False,
    ) -> None:
        ModelStore(engine).check_name(name, replaces)
        self._engine, self._name = engine, name
        source = open_source(engine, rows, reading)
        self.columns = tuple(column.name for column in source.columns)
        self.rules = rules_of(source)
        self._given = options.to_dict()
        self._query = masked(str(rows)) if is_select(rows) else None
        self._source, self._options, self.expression = resolve_label(engine, source, options)
        self.deciding = Deciding()
        self.needs_curve = False
        """Whether --precision will be asked of it, though it is not kept with the model."""

    def get(self, scored: Source | None = None) -> tuple[Model, Counts]:
        """It is tuned for the rows that will be `scored`, if those are known."""
        with self._engine.transaction():
            model, counts = train(self._engine, self._source, self._options, scored)
            if self.needs_curve or self.deciding.precision:
                from bayesdb.api.curve import with_curve

                model = with_curve(self._engine, model, self._source, self._options)
            model = with_expression(model, self.expression)
            training = replace(model.training, query=self._query, options=self._given)
            model = replace(model, training=training, deciding=self.deciding)
            return ModelStore(self._engine).save(model, counts, self._name), counts


def choose_model(
    engine: Engine, name: str | None, rows: object, reading: ReadOptions, options: TrainingOptions
) -> StoredModel | FreshModel:
    if name is None:
        return FreshModel(engine, rows, reading, options)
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
