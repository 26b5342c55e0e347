"""The methods of `Database` that list, change, copy, export and drop stored models."""

from __future__ import annotations

import dataclasses
import shlex
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Unpack, overload

from bayesdb.api import catalog
from bayesdb.api.keywords import takes
from bayesdb.api.model_source import StoredModel
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source
from bayesdb.engines.base import is_select
from bayesdb.errors import (
    BayesDBError,
    DataError,
    UsageError,
    listed,
    masked,
    quoted,
    refuse_password,
    worded,
)
from bayesdb.files.options import ReadOptions
from bayesdb.model.definition import Model
from bayesdb.options import Names
from bayesdb.scoring.options import DecisionOptions
from bayesdb.store import versions
from bayesdb.store.entries import LATEST, ModelEntry
from bayesdb.store.models import ModelStore

if TYPE_CHECKING:
    from bayesdb.api.copying import Copy
    from bayesdb.api.history import History, Promotion
    from bayesdb.api.keyword_types import Deciding, Reading


class ModelMethods(Session):
    @takes(DecisionOptions)
    def export(
        self,
        table: str | None = None,
        *,
        model: str = LATEST,
        dialect: str | None = None,
        keep: Names = (),
        dbt: Names | None = None,
        **options: Unpack[Deciding],
    ) -> str:
        """One SELECT that scores a table, for duckdb, postgresql or spark; by default this one.

        With `dbt` it is a dbt model that reads that ref, and `table` only tells the types. A list
        may add "TABLE=REF" for each related table.
        """
        from bayesdb.scoring.export import export
        from bayesdb.scoring.export_source import Target
        from bayesdb.scoring.rule import read_deciding

        refuse_password("--table", table)
        engine, target = self.engine, Target(table, dialect, keep, dbt)
        with self._job():
            given = read_deciding(engine, DecisionOptions(**options))
            with engine.transaction():
                return export(engine, *ModelStore(engine).load(model), target, given)

    @takes(ReadOptions)
    def update(
        self,
        table: object,
        *,
        model: str | None = None,
        again: bool = False,
        allow_drift: bool = False,
        keep_versions: int | None = None,
        **options: Unpack[Reading],
    ) -> tuple[Model, int]:
        """Adds labelled rows to a model. Returns its new version, and how many rows they were."""
        reading = ReadOptions(**options)
        return self._update(table, model, reading, 1, again, allow_drift, keep_versions)

    @takes(ReadOptions)
    def forget(
        self,
        table: object,
        *,
        model: str | None = None,
        again: bool = False,
        allow_drift: bool = False,
        keep_versions: int | None = None,
        **options: Unpack[Reading],
    ) -> tuple[Model, int]:
        """Takes rows that it has learnt out of a model. Returns as `update` does.

        The other versions still hold the rows' counts, unless `keep_versions=1` drops them.
        """
        reading = ReadOptions(**options)
        changed, size = self._update(table, model, reading, -1, again, allow_drift, keep_versions)
        if keep_versions == 1:
            return changed, size
        note = worded(
            "Earlier versions still hold the counts of these rows. To erase them there too, run "
            f"`bayesdb drop {shlex.quote(changed.name)} --keep-versions 1`."
        )
        training = dataclasses.replace(changed.training, notes=(*changed.training.notes, note))
        return dataclasses.replace(changed, training=training), size

    def _update(
        self,
        rows: object,
        name: str | None,
        reading: ReadOptions,
        sign: int,
        again: bool,
        allow_drift: bool,
        kept: int | None,
    ) -> tuple[Model, int]:
        from bayesdb.related.attaching import with_related
        from bayesdb.training.updating import update

        _check_kept(kept)
        engine, store = self.engine, ModelStore(self.engine)
        with self._job(writes=True):
            if sign < 0 and name is not None:
                _check_live(store.entry(name))
            stored = StoredModel(engine, _meant_model(store) if name is None else name)
            source = open_source(engine, rows, reading, stored)
            with engine.transaction():
                old, counts = stored.get()
                source = with_related(engine, old.related, source, allow_drift)
                model, counts, size = update(engine, old, counts, source, sign, again, allow_drift)
                # The query of `forget` may well name the person who is to be forgotten.
                batch = masked(str(rows)) if sign > 0 and is_select(rows) else source.title
                made_by = f"{old.name}@{old.version} {'plus' if sign > 0 else 'less'} {batch}"
                model = store.save(model, counts, model.name, made_by)
                if kept:
                    versions.prune(engine, model.name, kept)
        return model, size

    @takes()
    def promote(self, version: str) -> Promotion:
        """Makes a version, such as "churn@2", the one that its model's name means."""
        from bayesdb.api.history import Promotion

        with self._job(writes=True), self.engine.transaction():
            live, previous = versions.promote(self.engine, version)
        return Promotion(live.name, live.version, previous.version)

    @takes()
    def copy(
        self, model: str, to: object = None, *, as_: str | None = None, replace: bool = False
    ) -> Copy:
        """Copies a model `to` a `Database` or whatever `connect` opens, or `as_` another name."""
        from bayesdb.api.copying import fetch, store_copy

        if to is None and as_ is None:
            raise UsageError("Give --to another database, --as another name, or both.")
        with self._job():
            ModelStore(self.engine).entry(model)  # before a mistake leaves an empty file behind
        with _opened(self if to is None else to) as target, target._job():
            with nullcontext() if target is self else self._job():
                fetched = fetch(self.engine, model, target.engine)
            with target._writing():
                copy = store_copy(target.engine, fetched, as_, replace)
        return dataclasses.replace(copy, notes=[*map(worded, copy.notes)])

    @takes()
    def drop(
        self,
        name: str | None = None,
        *,
        table: str | None = None,
        model: str | None = None,
        keep_versions: int | None = None,
    ) -> tuple[str, str]:
        """Drops a table, a model or one version. Returns "table" or "model", and the name.

        `keep_versions` spares a model's live version and its newest others. What is returned is
        then "versions", and the names of those that went.
        """
        if [name, table, model].count(None) != 2:
            raise UsageError("Give one name to drop, alone or after --table or --model.")
        if keep_versions is not None and table is not None:
            raise UsageError("--keep-versions is for a model. Give --model in place of --table.")
        _check_kept(keep_versions)
        with self._job(writes=True):
            if keep_versions:
                with self.engine.transaction():
                    dropped = versions.prune(self.engine, name or model or "", keep_versions)
                return "versions", ", ".join(entry.full_name for entry in dropped)
            if name is not None:
                return catalog.drop_either(self.engine, name)
            if table is not None:
                return "table", catalog.drop_table(self.engine, table)
            return "model", catalog.drop_model(self.engine, str(model))

    @overload
    def list(self) -> catalog.Listing: ...

    @overload
    def list(self, model: str) -> History: ...

    def list(self, model: str | None = None) -> catalog.Listing | History:
        """The tables and models, or the versions of one `model`."""
        from bayesdb.api.history import history

        with self._job():
            if model is None:
                return catalog.list_contents(self.engine)
            with self.engine.transaction():
                return history(self.engine, model)


def _opened(target: object) -> AbstractContextManager[Session]:
    """The database of --to. One that is open already stays so."""
    from bayesdb.api.database import connect

    if isinstance(target, Session):
        return nullcontext(target)
    if target == "":  # as from a variable that is not set; `connect` would open the default
        raise UsageError("--to is empty. Give a DuckDB file or a URL.")
    try:
        return connect(target)
    except BayesDBError as error:
        raise type(error)(error.args[0].replace("--db", "--to")) from error.__cause__


def _check_live(entry: ModelEntry) -> None:
    """Forgetting would leave such a version as it is, and put a variant of it into use."""
    if not entry.live:
        raise DataError(
            f"{quoted(entry.full_name)} is not live, and versions never change. To erase what it "
            f"holds, run `bayesdb drop {shlex.quote(entry.full_name)}`."
        )


def _meant_model(store: ModelStore) -> str:
    """The latest, unless a `classify` has since trained one that is hardly meant."""
    entries = store.entries()
    if (named := [entry.name for entry in entries if entry.named]) and not entries[-1].named:
        raise UsageError(
            f"The latest model, {quoted(entries[-1].name)}, was trained without a name, and the "
            f"database also has {listed(named)}. Say with --model which one to change."
        )
    return LATEST


def _check_kept(kept: int | None) -> None:
    if kept is not None and kept < 1:
        raise UsageError(f"--keep-versions is {kept}. Give 1 or more: the live version stays.")
