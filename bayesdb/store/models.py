"""Models as tables in the user's database."""

from dataclasses import replace
from datetime import datetime

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import DataError, UsageError, quoted, refuse_password
from bayesdb.features.numbers import Moments
from bayesdb.model.definition import Model
from bayesdb.store.encoding import decode_model, encode_model
from bayesdb.store.entries import (
    LATEST,
    ModelEntry,
    find_entry,
    free_version,
    live_entries,
    live_entry,
    read_definition,
    rows_of,
    split_version,
)
from bayesdb.store.formats import FORMAT_VERSION, check_format
from bayesdb.store.tables import (
    checked_entries,
    drop_unused_models,
    insert_entry,
    next_numbers,
    now,
    prepare_tables,
)
from bayesdb.store.versions import archive, prepare_archive
from bayesdb.terms.counts import Counts

__all__ = ["LATEST", "ModelStore"]


class ModelStore:
    """Wherever a method takes a model's name, it may be `latest` or a version such as churn@2."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def entries(self) -> list[ModelEntry]:
        """The live version of each model, oldest first."""
        return live_entries(self._engine)

    def entry(self, name: str) -> ModelEntry:
        entry = find_entry(self._engine, self.entries(), name)
        check_format(entry.name, entry.format_version)
        return entry

    def check_name(self, name: str | None, replace: bool, option: str = "--model") -> None:
        """Refuses, before the work of training, what `save` could not or should not do."""
        if name is None:
            return
        refuse_password(option, name)
        if not name.strip() or name == LATEST:
            raise UsageError(f"A model cannot be called {quoted(name)}. Choose another name.")
        if not (live := live_entry(checked_entries(self._engine), name)):
            return
        if live.name == name and not replace:
            raise DataError(
                f"The model {quoted(name)} exists. Add --replace, or choose another name."
            )
        if live.name != name and (split_version(name)[1] or 0) <= live.last_version:
            raise DataError(
                f"{quoted(name)} is the name of a version, and versions never change. "
                f"Give {option} {quoted(live.name)} to make the next one."
            )

    def save(
        self,
        model: Model,
        counts: Counts,
        name: str | None = None,
        made_by: str = "train",
        trained_at: datetime | None = None,
        lowest_version: int = 1,
    ) -> Model:
        """Stores a model as the latest, and as the live version of its name."""
        engine = self._engine
        engine.activity = "Storing the model"
        with engine.transaction():
            entries = {entry.name: entry for entry in prepare_tables(engine)}
            serial, version = next_numbers(engine, entries.values(), name)
            named, name = bool(name), name or f"model_{serial}"
            version = free_version(name, max(version, lowest_version), entries)
            if named:  # before it is needed, so that a grant on all tables covers it
                prepare_archive(engine)
            if name in entries:
                archive(engine, entries.pop(name))
            model = replace(model, name=name, version=version)
            about = trained_at or now(), model.training.source, model.label.column, model.method
            entry = ModelEntry(
                name, FORMAT_VERSION, serial, *about, named, version, version, made_by, live=True
            )
            insert_entry(engine, entry, encode_model(model))
            self._save_counts(model, counts)
            drop_unused_models(engine, [*entries.values(), entry])
        return model

    def load(self, name: str) -> tuple[Model, Counts]:
        return self.read(self.entry(name))

    def read(self, entry: ModelEntry) -> tuple[Model, Counts]:
        """The value counts stay in their table, so use them within the same transaction."""
        engine = self._engine
        owner = f"the model {quoted(entry.name if entry.live else entry.full_name)}"
        fix = "Drop it with `bayesdb drop`, and train again."

        def stored(columns: str, part: str) -> Sql:
            return engine.sql("SELECT {} FROM {}", Sql(columns), rows_of(engine, entry, part))

        model = decode_model(read_definition(engine, entry), entry.format_version, owner, fix)
        model, classes = replace(model, name=entry.name, version=entry.version), model.label.classes
        sizes = engine.pairs(stored("class, count", "class_counts"))
        moments = {
            (term, label): Moments(*stats)
            for term, label, *stats in engine.rows(
                stored("term, class, count, mean, squared_deviations", "number_stats")
            )
        }
        if sizes.keys() != set(classes) or len(moments) % len(classes):
            raise DataError(f"The stored counts of {owner} do not fit its definition. {fix}")
        return model, Counts(
            [sizes[label] for label in classes],
            engine.subquery(
                "store/stored_values",
                rows=rows_of(engine, entry, "value_counts"),
                classes=self._classes(model),
                is_format_1=entry.format_version == 1,
            ),
            {term: [moments[term, label] for label in classes] for term in {t for t, _ in moments}},
        )

    def _save_counts(self, model: Model, counts: Counts) -> None:
        engine, classes = self._engine, model.label.classes
        engine.insert(
            Name("bayesdb_class_counts"),
            [(model.name, *pair) for pair in zip(classes, counts.classes, strict=True)],
        )
        engine.insert(
            Name("bayesdb_number_stats"),
            [
                (model.name, model.terms[term].name, label, m.count, m.mean, m.squares, term)
                for term, moments in counts.numbers.items()
                for label, m in zip(classes, moments, strict=True)
            ],
        )
        if names := [(i, term.name) for i, term in enumerate(model.terms)]:
            engine.run(
                engine.render(
                    "store/store_values",
                    model=model.name,
                    counts=counts.values,
                    corrected=[i for i, t in enumerate(model.terms) if t.is_corrected],
                    terms=engine.literal_rows(["term", "attribute"], names),
                    classes=self._classes(model),
                )
            )

    def _classes(self, model: Model) -> Sql:
        return self._engine.literal_rows(["class", "name"], list(enumerate(model.label.classes)))
