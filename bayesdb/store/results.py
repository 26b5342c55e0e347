"""Results as tables: writing them, knowing them again, and never touching a user's own."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import count

from bayesdb.engines.base import Engine, Table
from bayesdb.engines.sql import PREFIX, Name, Row, Source, Sql
from bayesdb.errors import DataError, UsageError, listed, quoted, refuse_password
from bayesdb.features.classes import label_text
from bayesdb.model.definition import Model
from bayesdb.scoring.layout import Layout
from bayesdb.store.encoding import decode, encode
from bayesdb.store.entries import find_entry, read_entries, version_entries
from bayesdb.store.models import ModelStore
from bayesdb.store.tables import check_formats, drop_unused_models, now, prepare_tables
from bayesdb.terms.counts import Counts

_MARK = "bayesdb results"
"""The comment on a results table. A table that a user puts in its place does not have it."""

_REGISTRY = Name("bayesdb_results")


@dataclass(frozen=True)
class Origin:
    """The table or file that results come from. A SELECT or a frame has none of the three."""

    key: str = ""
    stem: str = ""
    qualifier: str = ""
    """A word that sets it apart from others with its stem: its schema or folder."""

    def names(self) -> Iterator[str]:
        """What its results may be called, best first."""
        yield f"{self.stem}_predictions"
        longer = re.sub(r"\W+", "_", f"{self.qualifier}_", flags=re.ASCII).lstrip("_") + self.stem
        if not longer.lower().startswith(PREFIX):
            yield f"{longer}_predictions"
        yield from (f"{self.stem}_predictions_{n}" for n in count(2))


@dataclass(frozen=True)
class Written:
    layout: Layout
    columns: tuple[str, ...]
    """All columns of the table, as bayesdb left it."""
    origin: str | None = None
    """The key of an `Origin`. Results of the first release have none, and may be any source's."""
    named: bool = False
    """Whether the user chose the table."""


@dataclass(frozen=True)
class Run:
    """A row of bayesdb_results."""

    table: str
    model: str | None
    model_serial: int
    model_version: int | None
    """None without a model, and before format 3."""
    scored_at: datetime
    written: Written


class ResultStore:
    """Serves one job: it reads the list of runs once, and again after writing."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @staticmethod
    def owns(table: Table) -> bool:
        return table.comment == _MARK

    def runs(self, table: object = None) -> list[Run]:
        """The runs whose results still stand, oldest first: of one table, or else the newest."""
        recorded = dict.fromkeys(row[0] for row in reversed(self._registry))
        names = [name for name in recorded if not table or name == str(table)]
        tables = filter(None, map(self._engine.find_table, names))
        return next(filter(None, map(self._runs_of, tables)), [])

    def last_run(self, table: Name) -> Run | None:
        return next(reversed(self.runs(table)), None)

    def model_of(self, run: Run) -> tuple[Model, Counts] | None:
        """The version that scored a run's rows, unless it is gone or there was none."""
        store = ModelStore(self._engine)
        if not (live := next((e for e in store.entries() if e.name == run.model), None)):
            return None
        if live.serial == run.model_serial or live.version == run.model_version:
            return store.read(live)
        found = [e for e in version_entries(self._engine, live) if e.version == run.model_version]
        return store.read(found[0]) if found else None

    def open(self, source: Source | None) -> tuple[Source, Run]:
        """Some results, by default the newest, with the run that last wrote them."""
        runs = self.runs(source and source.relation)
        if not runs and source:
            raise DataError(
                f"{quoted(source.title)} is not a table of bayesdb's results. Give one that is, "
                "or name two of its columns with `evaluate --actual --predicted`."
            )
        if not runs:
            raise DataError(
                "The database has no results yet. Make some with `bayesdb classify`, or with "
                "`bayesdb cross-validate --into NAME`."
            )
        table = self._engine.find_table(runs[-1].table)
        assert table
        run = runs[-1]
        source = Source(table.name, self._engine.columns(table.name), run.table)
        layout = self._layout_now(source, run.written)
        return source, replace(run, written=replace(run.written, layout=layout))

    def usual_name(self, origin: Origin, append: bool) -> str:
        """Where results go by default: never over those of another source with the same stem."""
        if not origin.key:
            raise UsageError("These rows have no name to give their results. Give one with --into.")
        first = next(origin.names())
        if not self._registry:
            return first
        for alike in (t for t in self._engine.tables() if first.lower() in t.name.text.lower()):
            written = (run.written for run in self._runs_of(alike))
            if any(w.origin == origin.key and not w.named for w in written):
                return str(alike.name)
        table = self._engine.find_table(first)
        runs = self._runs_of(table) if table else []
        if append or not runs or runs[-1].written.origin in (None, origin.key):
            return first
        return next(name for name in origin.names() if not self._engine.find_table(name))

    def target(
        self, name: str, reads: Sequence[object], append: bool = False, typed: bool = True
    ) -> Name:
        """The table to write to, if writing there would lose nothing of the user's.

        In a name that the user `typed`, a dot must set off a schema.
        """
        refuse_password("--into", name)
        if not name.strip() or name.lower().startswith(PREFIX):
            raise UsageError(f"Results cannot be called {quoted(name)}. Give --into another name.")
        table = self._engine.find_table(name)
        if table is None:
            if typed:
                self._engine.check_schema(name)
            return self._engine.new_table_name(name)
        runs, fix = self._runs_of(table), "Give --into another name."
        alike = (r for r in reads if isinstance(r, str) and table.name.text.lower() in r.lower())
        if any(self._engine.find_table(read) == table for read in alike):
            problem = "is read by this run"
        elif not runs:
            problem = "exists and is not a table of bayesdb's results"
        elif added := self._added_columns(table.name, runs[-1].written, append):
            problem = f"has a column that bayesdb did not write, {listed(added)}"
        elif not append and runs[-1].written.layout.scored_at in runs[-1].written.columns:
            problem = "holds the history of runs with --append"
            fix = (
                "Add to it with `classify --append`, give --into another name, "
                f"or start afresh with `bayesdb drop {shlex.quote(str(table.name))}`."
            )
        else:
            return table.name
        raise DataError(f"{quoted(table.name)} {problem}, so bayesdb leaves it alone. {fix}")

    def write(
        self,
        table: Name,
        layout: Layout,
        queries: Sequence[Sql],
        model: Model | None,
        append: bool,
        origin: Origin = Origin(),
    ) -> Source:
        """Stores the rows of some like queries, and returns them."""
        engine, scored_at = self._engine, now()
        engine.activity = f"Writing {table}"
        with engine.transaction():
            entries = prepare_tables(engine)
            scorer = model and find_entry(engine, entries, f"{model.name}@{model.version}")
            name, serial, version = (
                (scorer.name, scorer.serial, scorer.version) if scorer else (None, 0, None)
            )
            earlier = self.last_run(table) if append else None
            if append:
                stamps = _stamps(layout, name, version, scored_at)
                added = [engine.sql("{} AS {}", value, Name(c)) for c, value in stamps.items()]
                stamped = "SELECT scored.*, {} FROM ({}) AS scored"
                queries = [engine.sql(stamped, added, query) for query in queries]
            if earlier:
                rows = engine.scratch("appended", *queries)
                stored, merged = self._append(table, earlier, layout, rows)
            else:
                stored = rows = engine.replace_table(table, *queries, comment=_MARK)
                merged = layout
                self.forget(table)
            columns = engine.columns(stored)
            names = tuple(column.name for column in columns)
            written = encode(Written(merged, names, origin.key, named=not origin.stem))
            number = engine.sql("CAST({} AS INTEGER)", version)  # a bare NULL may be taken for text
            engine.insert(_REGISTRY, [(str(table), name, serial, scored_at, written, number)])
            vars(self).pop("_registry", None)
            drop_unused_models(engine, entries)
        return Source(rows, columns if rows == stored else engine.columns(rows), str(table))

    def forget(self, table: Name) -> None:
        self._engine.run(
            self._engine.sql("DELETE FROM {} WHERE results = {}", _REGISTRY, str(table))
        )

    @cached_property
    def _registry(self) -> list[Row]:
        """The rows of sql/store/runs.sql. A newer bayesdb may mean something else by them."""
        engine = self._engine
        if not engine.find_table("bayesdb_models"):
            return []
        check_formats(read_entries(engine))
        return engine.rows(engine.render("store/runs"))

    def _runs_of(self, table: Table) -> list[Run]:
        name = str(table.name)
        owner, fix = f"the results {quoted(name)}", "Drop them with `bayesdb drop`, and run again."
        return [
            Run(results, model, serial, version, time, decode(Written, text, owner, fix))
            for results, model, serial, version, time, text in self._registry
            if results == name and self.owns(table)
        ]

    def _added_columns(self, table: Name, written: Written, append: bool) -> list[str]:
        """The user's own columns. Appending keeps labels, so it does not mind those."""
        source = Source(table, self._engine.columns(table), str(table))
        kept = {*written.columns, _label_column(source, written) if append else None}
        return [column.name for column in source.columns if column.name not in kept]

    def _layout_now(self, source: Source, written: Written) -> Layout:
        """With any labels that came after the run, for which `p_actual` cannot stand."""
        engine, layout = (
            self._engine,
            replace(written.layout, actual=_label_column(source, written)),
        )
        if layout.p_actual and layout.actual:
            label = label_text(engine, source.require(layout.actual, "--actual"))
            query = "SELECT 1 FROM {} WHERE {} <> '' AND {} IS NULL LIMIT 1"
            if engine.value(engine.sql(query, source, label, Name(layout.p_actual))):
                return replace(layout, p_actual=None)
        return layout

    def _append(self, table: Name, earlier: Run, layout: Layout, rows: Name) -> tuple[Name, Layout]:
        """Adds rows to a table, and to it any column that it lacks. Returns it, and its layout."""
        engine, before = self._engine, earlier.written.layout
        old, new = (Source(name, engine.columns(name), str(table)) for name in (table, rows))
        shared = before.probabilities.keys() & layout.probabilities.keys()
        if _roles(before, shared) != _roles(layout, shared):
            raise DataError(
                f"{quoted(table)} holds results of another label or with other columns. "
                "Give --into another name, or start afresh with `bayesdb drop`."
            )
        if set(old.columns) == set(new.columns):
            engine.change(engine.sql("INSERT INTO {} SELECT {} FROM {}", table, old.columns, rows))
        else:
            names = [column.name for column in old.columns]
            names += [column.name for column in new.columns if not old.find(column.name)]
            stamps = _stamps(layout, earlier.model, earlier.model_version, earlier.scored_at)
            if old.find(layout.scored_at):  # a history from before there were versions
                stamps = {}
            parts = [
                (table, [old.find(name) or stamps.get(name) for name in names]),
                (rows, [new.find(name) for name in names]),
            ]
            query = engine.render("store/union_by_name", parts=parts, columns=[*map(Name, names)])
            table = engine.replace_table(table, query, comment=_MARK)
        return table, replace(
            layout,
            actual=layout.actual or _label_column(old, earlier.written),
            probabilities={**before.probabilities, **layout.probabilities},
        )


def _stamps(
    layout: Layout, model: str | None, version: int | None, scored_at: datetime
) -> dict[str, object]:
    """The columns that tell the runs in appended results apart."""
    return {layout.model: model, layout.scored_at: scored_at, layout.model_version: version}


def _label_column(results: Source, written: Written) -> str | None:
    """The one that was scored, or one of the label's name that the user has added since."""
    column = results.find(written.layout.label.column)
    is_added = column is not None and column.name not in written.columns
    return written.layout.actual or (column.name if column and is_added else None)


def _roles(layout: Layout, classes: set[str]) -> tuple[object, ...]:
    """What must agree between two runs for their columns to mean the same."""
    return (
        layout.label.column.casefold(),
        (layout.predicted, layout.confidence, layout.p_actual, layout.model, layout.scored_at),
        {name: layout.probabilities[name] for name in classes},
    )
