"""Results as tables: writing them, knowing them again, and never touching a user's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bayesdb.engines.base import Engine, Table
from bayesdb.engines.sql import PREFIX, Name, Source, Sql
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.model.encoding import decode, encode
from bayesdb.model.store import ModelStore, now
from bayesdb.scoring.layout import Layout

_MARK = "bayesdb results"
"""The comment on a results table. A table that a user puts in its place does not have it."""

_REGISTRY = Name("bayesdb_results")


@dataclass(frozen=True)
class Written:
    layout: Layout
    columns: tuple[str, ...]
    """All columns of the table, as bayesdb left it."""


@dataclass(frozen=True)
class Run:
    """A row of bayesdb_results."""

    table: str
    model: str | None
    model_serial: int
    scored_at: datetime
    written: Written


class ResultStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @staticmethod
    def owns(table: Table) -> bool:
        return table.comment == _MARK

    def runs(self) -> list[Run]:
        """The runs whose results still stand, oldest first."""
        if not ModelStore(self._engine).check_format() and not self._engine.find_table(
            str(_REGISTRY)
        ):
            return []
        query = Sql(
            "SELECT results, model, model_serial, scored_at, definition "
            "FROM bayesdb_results ORDER BY scored_at"
        )
        rows = self._engine.rows(query)
        tables = {name: self._engine.find_table(name) for name in {row[0] for row in rows}}
        return [
            Run(name, model, serial, time, decode(Written, text))
            for name, model, serial, time, text in rows
            if (table := tables[name]) and self.owns(table)
        ]

    def last_run(self, table: Name) -> Run | None:
        return next((run for run in reversed(self.runs()) if run.table == str(table)), None)

    def open(self, source: Source | None) -> tuple[Source, Run]:
        """Some results, by default the newest, with the run that last wrote them."""
        runs = [run for run in self.runs() if not source or run.table == str(source.relation)]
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
        return Source(table.name, self._engine.columns(table.name), runs[-1].table), runs[-1]

    def target(self, name: str, reads: Sequence[object]) -> Name:
        """The table to write to, if writing there would lose nothing of the user's."""
        if not name.strip() or name.lower().startswith(PREFIX):
            raise UsageError(f"Results cannot be called {quoted(name)}. Give --into another name.")
        table = self._engine.find_table(name)
        if table is None:
            return self._engine.new_table_name(name)
        if problem := self._why_not_replace(table, reads):
            raise DataError(
                f"{quoted(table.name)} {problem}, so bayesdb leaves it alone. "
                "Give --into another name."
            )
        return table.name

    def write(
        self, table: Name, layout: Layout, queries: Sequence[Sql], model: str | None, append: bool
    ) -> Source:
        """Stores the rows of some like queries, and returns them."""
        engine, scored_at = self._engine, now()
        engine.activity = f"Writing {table}"
        models = ModelStore(engine)
        with engine.transaction():
            models.create_tables()
            earlier = self.last_run(table) if append else None
            if append:
                stamped = "SELECT scored.*, {} AS {}, {} AS {} FROM ({}) AS scored"
                stamps = (model, Name(layout.model), scored_at, Name(layout.scored_at))
                queries = [engine.sql(stamped, *stamps, query) for query in queries]
            if earlier:
                rows = engine.scratch("appended", *queries)
                stored, merged = self._append(table, earlier, layout, rows)
            else:
                stored = rows = engine.replace_table(table, *queries, comment=_MARK)
                merged = layout
                self.forget(table)
            written = Written(merged, tuple(column.name for column in engine.columns(stored)))
            serial = models.entry(model).serial if model else 0
            engine.insert(_REGISTRY, [(str(table), model, serial, scored_at, encode(written))])
            models.drop_unused()
        return Source(rows, engine.columns(rows), str(table))

    def forget(self, table: Name) -> None:
        self._engine.run(
            self._engine.sql("DELETE FROM {} WHERE results = {}", _REGISTRY, str(table))
        )

    def _why_not_replace(self, table: Table, reads: Sequence[object]) -> str | None:
        if any(isinstance(read, str) and self._engine.find_table(read) == table for read in reads):
            return "is read by this run"
        if (run := self.last_run(table.name)) is None:
            return "exists and is not a table of bayesdb's results"
        names = [column.name for column in self._engine.columns(table.name)]
        if added := [name for name in names if name not in run.written.columns]:
            return f"has a column that bayesdb did not write, {listed(added)}"
        return None

    def _append(self, table: Name, earlier: Run, layout: Layout, rows: Name) -> tuple[Name, Layout]:
        """Adds rows to a table, and to it any column that it lacks. Returns it, and its layout."""
        engine, before = self._engine, earlier.written.layout
        old, new = (Source(name, engine.columns(name), str(table)) for name in (table, rows))
        shared = before.probabilities.keys() & layout.probabilities.keys()
        if _roles(before, shared) != _roles(layout, shared):
            raise DataError(
                f"{quoted(table)} holds results of another label or with other columns. "
                "Give --into another name, or leave out --append to replace them."
            )
        if set(old.columns) == set(new.columns):
            engine.change(engine.sql("INSERT INTO {} SELECT {} FROM {}", table, old.columns, rows))
        else:
            names = [column.name for column in old.columns]
            names += [column.name for column in new.columns if not old.find(column.name)]
            stamps = {layout.model: earlier.model, layout.scored_at: earlier.scored_at}
            parts = [
                (table, [old.find(name) or stamps.get(name) for name in names]),
                (rows, [new.find(name) for name in names]),
            ]
            query = engine.render("scoring/union_by_name", parts=parts, columns=[*map(Name, names)])
            table = engine.replace_table(table, query, comment=_MARK)
        return table, replace(
            layout,
            actual=layout.actual or before.actual,
            probabilities={**before.probabilities, **layout.probabilities},
        )


def _roles(layout: Layout, classes: set[str]) -> tuple[object, ...]:
    """What must agree between two runs for their columns to mean the same."""
    return (
        layout.label.column.casefold(),
        (layout.predicted, layout.confidence, layout.p_actual, layout.model, layout.scored_at),
        {name: layout.probabilities[name] for name in classes},
    )
