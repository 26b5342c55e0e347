"""A model as one SELECT that needs neither bayesdb nor its tables."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import count

from bayesdb.engines import dialect_named
from bayesdb.engines.base import Engine
from bayesdb.engines.dialect import CONTROLS, with_escapes
from bayesdb.engines.sql import PREFIX, ROW, Column, Family, Name, Source, Sql
from bayesdb.errors import DataError
from bayesdb.model.definition import Model
from bayesdb.model.portable import portable_label
from bayesdb.model.rarity import with_values
from bayesdb.scoring.decisions import Rule
from bayesdb.scoring.digests import Digests
from bayesdb.scoring.layout import make_layout
from bayesdb.scoring.planner import Planner
from bayesdb.scoring.profile import Profile, count_categories
from bayesdb.scoring.result_rows import result_query
from bayesdb.scoring.script import Script
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.base import Weights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import KeySum

_LINE = Column("bayesdb_digest", "", Family.TEXT)


def export(engine: Engine, model: Model, counts: Counts, table: str, dialect: str | None) -> str:
    serial = count(1)
    spelt = dialect_named(dialect) if dialect else copy(engine.dialect)
    spelt.escapes = True
    script = Script(spelt, lambda purpose: Name(f"{PREFIX}{purpose}_{next(serial)}"))
    source = _source(engine, model, table, same_types=type(spelt) is type(engine.dialect))
    digests, weights = (
        Digests.of(engine, model, counts, spelt),
        derive_weights(engine, model, counts),
    )
    written: dict[tuple[int, str], str] = {}

    @cache
    def written_out(table: Name) -> Name:
        names = [column.name for column in engine.columns(table)]
        rows = engine.rows(engine.sql("SELECT * FROM {}", table))
        if names[0] == "term":  # else the keys are numbers
            written.update({row[:2]: digests.shown(*row[:2]) for row in rows})
            rows = [(i, written[i, value], *rest) for i, value, *rest in rows]
        rows.sort()  # only now, since the order would give digested values away
        blank = [(0, "", *[0.0] * (len(names) - 2))]  # for a text that has no words
        given = script.literal_rows(names, rows or blank)
        return script.summary("weights", script.sql("SELECT * FROM {} AS weights", given))

    terms = {
        i: replace(t, table=t.table and written_out(t.table)) for i, t in weights.terms.items()
    }
    # A term may keep a value whose rows were all forgotten. Nothing matches it any more.
    model = with_values(model, lambda i, value: value and written.get((i, value), digests.salt))
    planner = _InlinePlanner(script, model, replace(weights, terms=terms), source, digests)
    layout = make_layout(script, portable_label(model.label, engine.dialect, spelt), source)
    chances = {k: with_escapes(p) if _steers(p) else p for k, p in layout.probabilities.items()}
    layout = replace(layout, probabilities=chances, p_actual=None)
    query = result_query(planner.plan(planner.lined(source)), layout, Rule())
    return script.render("scoring/export", steps=script.steps, union=script.union, query=query).text


def _source(engine: Engine, model: Model, name: str, same_types: bool) -> Source:
    """A table that is not here is taken to have the columns of training, but for the label."""
    if table := engine.find_table(name):
        relation, columns = table.name, engine.columns(table.name)
    else:
        schema, _, own = name.rpartition(".")
        skipped = (model.label.column, model.training.weight)
        relation, same_types = Name(own, schema or None), False
        columns = [Column(c, "", Family.TEXT) for c in model.training.columns if c not in skipped]
    # Any type can be read through its text.
    columns = [c if same_types else Column(c.name, "", Family.TEXT) for c in columns]
    source = Source(relation, [column for column in columns if column.name != ROW], name)
    for own in (str(relation), *(column.name for column in columns)):
        if _steers(own):
            raise DataError(
                f"The name {own!r} holds a control character, which SQL cannot spell out. "
                "Rename it, then export again."
            )
    for feature in model.features:
        feature.columns(source)
    return source


def _steers(name: str) -> bool:
    """Whether a name has a control character other than a tab or a line break."""
    return bool(CONTROLS.search(re.sub("\t|\r?\n", "", name)))


class _InlinePlanner(Planner):
    """A query cannot number rows the same way twice, so a row's own values stand for its line."""

    def __init__(
        self, script: Script, model: Model, weights: Weights, source: Source, digests: Digests
    ) -> None:
        self._digests = digests
        self._inputs = list(dict.fromkeys(c for f in model.features for c in f.columns(source)))
        profile = Profile(source, counted=count_categories(script, model, source))
        super().__init__(script, model, weights, profile)

    def lined(self, source: Source) -> Source:
        if not self.needs_lines:
            return source
        digest = self.script.macro("row_digest", self._inputs)
        lined = self.script.sql("(SELECT source.*, {} AS {} FROM {})", digest, _LINE, source)
        return replace(source, relation=lined, line=_LINE)

    def _match(self, key: Sql | None = None) -> Name:
        has_rare = self._digests.terms & set(self.model.categories)
        return super()._match(self._digests.value_key(self.script) if has_rare else None)

    def _by_line(self, source: Source, sums: Callable[[Source], Sql]) -> Name:
        # Equal values can differ in their digest: -0.0 and 0.0, or a and A under a collation.
        distinct = self.script.sql("(SELECT DISTINCT {} FROM {})", [_LINE, *self._inputs], source)
        return super()._by_line(replace(source, relation=distinct), sums)

    def _sum_keys(self, keys: KeySum, line: Sql, source: Source) -> Sql:
        def digested(rows: Source, carried: Mapping[str, Sql]) -> Sql:
            return self._digests.word_keys(self.script, keys.keys(rows, carried), keys.table)

        has_rare = keys.term in self._digests.terms
        return super()._sum_keys(replace(keys, keys=digested) if has_rare else keys, line, source)
