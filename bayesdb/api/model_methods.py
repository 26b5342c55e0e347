"""The methods of `Database` that list, change, export and drop stored models."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api import catalog
from bayesdb.api.keywords import takes
from bayesdb.api.model_source import StoredModel
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source
from bayesdb.errors import UsageError, refuse_password
from bayesdb.files.options import ReadOptions
from bayesdb.model.definition import Model
from bayesdb.store.models import LATEST, ModelStore

if TYPE_CHECKING:
    from bayesdb.api.keyword_types import Reading


class ModelMethods(Session):
    @takes()
    def export(self, table: str, *, model: str = LATEST, dialect: str | None = None) -> str:
        """One SELECT that scores a table, for duckdb, postgresql or spark; by default this one."""
        from bayesdb.scoring.export import export

        refuse_password("--table", table)
        with self._job(), self.engine.transaction():
            return export(self.engine, *ModelStore(self.engine).load(model), table, dialect)

    @takes(ReadOptions)
    def update(
        self, table: object, *, model: str = LATEST, again: bool = False, **options: Unpack[Reading]
    ) -> tuple[Model, int]:
        """Adds labelled rows to a model. Returns it, and how many rows they were."""
        return self._update(table, model, ReadOptions(**options), 1, again)

    @takes(ReadOptions)
    def forget(
        self, table: object, *, model: str = LATEST, again: bool = False, **options: Unpack[Reading]
    ) -> tuple[Model, int]:
        """Takes rows that it has learnt out of a model. Returns as `update` does."""
        return self._update(table, model, ReadOptions(**options), -1, again)

    def _update(
        self, rows: object, name: str, reading: ReadOptions, sign: int, again: bool
    ) -> tuple[Model, int]:
        from bayesdb.training.updating import update

        engine, store = self.engine, ModelStore(self.engine)
        with self._job(writes=True):
            stored = StoredModel(engine, name)
            source = open_source(engine, rows, reading, stored)
            with engine.transaction():
                model, counts, size = update(engine, *stored.get(), source, sign, again=again)
                return store.save(model, counts, model.name), size

    @takes()
    def drop(
        self, name: str | None = None, *, table: str | None = None, model: str | None = None
    ) -> tuple[str, str]:
        """Drops one table or model. Returns which of the two it was, and its name."""
        if [name, table, model].count(None) != 2:
            raise UsageError("Give one name to drop, alone or after --table or --model.")
        with self._job(writes=True):
            if name is not None:
                return catalog.drop_either(self.engine, name)
            if table is not None:
                return "table", catalog.drop_table(self.engine, table)
            return "model", ModelStore(self.engine).drop(str(model))

    def list(self) -> catalog.Listing:
        """The tables and models."""
        with self._job():
            return catalog.list_contents(self.engine)
