"""A model as one SELECT that needs neither bayesdb nor its tables."""

import json
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from bayesdb.engines import dialect_named
from bayesdb.engines.base import Engine
from bayesdb.engines.dialect import with_escapes
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Row, Source, Sql
from bayesdb.features.values import count_values
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.model.portable import portable_label
from bayesdb.model.rarity import with_values
from bayesdb.scoring import dbt
from bayesdb.scoring.digests import Digests
from bayesdb.scoring.export_source import (
    ExportedRows,
    Target,
    exported_rows,
    steers,
    weighed_features,
)
from bayesdb.scoring.layout import Layout, make_layout
from bayesdb.scoring.planner import Planner
from bayesdb.scoring.profile import Profile
from bayesdb.scoring.ranking import with_ranks
from bayesdb.scoring.result_rows import result_query
from bayesdb.scoring.rule import Rule, make_rule, overruled
from bayesdb.scoring.script import Script
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.base import Weights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import KeySum

_LINE = Column("bayesdb_digest", "", Family.TEXT)

_DECIMALS = 11
"""Of a weight. Those beyond vary with the order in which a database sums, and would fill diffs."""


def export(engine: Engine, model: Model, counts: Counts, target: Target, given: Deciding) -> str:
    serial = count(1)
    spelt = dialect_named(target.dialect) if target.dialect else copy(engine.dialect)
    spelt.escapes = True
    script = Script(spelt, lambda purpose: Name(f"{PREFIX}{purpose}_{next(serial)}"))
    rows = exported_rows(engine, script, model, target)
    rule = make_rule(engine, model, counts, given)
    planner = _planner(engine, script, model, counts, rows.source)
    if rule.facts:
        rule = replace(rule, facts=_written(script, "facts", *_read(engine, rule.facts)))
    layout = _layout(engine, script, model, rows, rule)
    source = planner.lined(rows.source) if planner.needs_lines or rule.reasons else rows.source
    [query] = with_ranks(script, [result_query(planner.plan(source), layout, rule)], layout, rule)
    if layout.rank:  # it has a WITH of its own
        query = script.sql("SELECT * FROM ({}\n) AS ranked", query)
    select = script.render("scoring/export", steps=script.steps, union=script.union, query=query)
    text = "\n".join([*_comment(model, overruled(model.deciding, given)), select.text])
    return text if target.dbt is None else dbt.as_template(text)


def _comment(model: Model, deciding: Deciding) -> Iterator[str]:
    """It has no date or path, so that the same model always gives the same text."""
    yield f"-- The bayesdb model {_in_comment(f'{model.name}@{model.version}')}."
    yield (
        f"-- It predicts {_in_comment(model.label.column)}, and has learnt from "
        f"{model.training.rows:,} rows by the method {_in_comment(model.method)}."
    )
    if flags := deciding.flags():
        yield f"-- It decides by {_in_comment(' '.join(flags))}."
    yield "-- `bayesdb export` wrote this query. To change it, export again."


def _in_comment(text: str) -> str:
    """Quoted, and with nothing that could end the line, or that Spark would replace."""
    return with_escapes(json.dumps(text, ensure_ascii=False)).replace("${", "$\\u007b")


def _layout(engine: Engine, script: Script, model: Model, rows: ExportedRows, rule: Rule) -> Layout:
    label = portable_label(model.label, engine.dialect, script.dialect)
    layout = make_layout(script, label, replace(rows.source, columns=rows.shown), (), rule)

    def spelt_out(name: str) -> str:
        return with_escapes(name) if steers(name) else name

    return replace(
        layout,
        probabilities={k: spelt_out(name) for k, name in layout.probabilities.items()},
        p_ranked=layout.p_ranked and spelt_out(layout.p_ranked),
        p_actual=None,
    )


def _planner(
    engine: Engine, script: Script, model: Model, counts: Counts, source: Source
) -> "_InlinePlanner":
    """One whose look-up tables are written into the script, with digests for rare values."""
    digests = Digests.of(engine, model, counts, script.dialect)
    weights, features = derive_weights(engine, model, counts), weighed_features(model)
    idle = {i for i, feature in model.categories.items() if feature not in features}
    written: dict[tuple[int, str], str] = {}

    @cache
    def written_out(table: Name | Sql) -> Name:
        columns, rows = _read(engine, table)
        if columns[0].name == "term":  # else the keys are numbers
            rows = [row for row in rows if row[0] not in idle]
            written.update({row[:2]: digests.shown(*row[:2]) for row in rows})
            rows = [(i, written[i, value], *rest) for i, value, *rest in rows]
        return _written(script, "weights", columns, rows)

    terms = {
        i: replace(t, table=t.table and written_out(t.table)) for i, t in weights.terms.items()
    }
    constants = {k: _rounded(constant) for k, constant in weights.constants.items()}
    # A term may keep a value whose rows were all forgotten. Nothing matches it any more.
    model = with_values(model, lambda i, value: value and written.get((i, value), digests.salt))
    weights = replace(weights, terms=terms, constants=constants)
    return _InlinePlanner(script, model, weights, source, digests)


def _read(engine: Engine, table: Name | Sql) -> tuple[list[Column], list[Row]]:
    query = engine.sql("SELECT * FROM {} AS weights", table)
    return engine.columns(query), engine.rows(query)


def _written(script: Script, purpose: str, columns: list[Column], rows: list[Row]) -> Name:
    """The rows are sorted as they are shown, since another order would give digests away."""
    shown = sorted(tuple(map(_rounded, row)) for row in rows)
    types = tuple({Family.INTEGER: 0, Family.FLOAT: 0.0}.get(c.family, "") for c in columns)
    given = script.literal_rows([column.name for column in columns], shown or [types])
    query = "SELECT * FROM {} AS {}" + " WHERE FALSE" * (not shown)
    return script.summary(purpose, script.sql(query, given, Sql(purpose)))


def _rounded(value: Any) -> Any:
    """Adding 0 turns -0.0 into 0.0."""
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value


class _InlinePlanner(Planner):
    """A query cannot number rows the same way twice, so a row's own values stand for its line."""

    def __init__(
        self, script: Script, model: Model, weights: Weights, source: Source, digests: Digests
    ) -> None:
        self._digests = digests
        features = weighed_features(model)
        self._inputs = list(dict.fromkeys(c for f in features for c in f.columns(source)))
        values = {i: f.read(script, source) for i, f in model.categories.items() if f in features}
        profile = Profile(source, counted=count_values(script, source, values) if values else None)
        super().__init__(script, model, weights, profile)

    def lined(self, source: Source) -> Source:
        digest = self.script.macro("row_digest", self._inputs or "")
        lined = self.script.sql(
            "(SELECT {}, {} AS {} FROM {})", source.columns, digest, _LINE, source
        )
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
