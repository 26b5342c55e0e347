"""Planning the query that scores rows. Nothing here runs a statement.

Up to a few dozen look-ups, the query has a join for each, and streams. More are added up ahead, a
few dozen at a time, and so are sums over keys. Those sums are joined back on each row's line.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Column, Name, Source, Sql
from bayesdb.engines.writer import QUERIES_AT_ONCE
from bayesdb.features.feature import Feature
from bayesdb.features.values import matching_rows, value_key
from bayesdb.model.definition import Model
from bayesdb.scoring.profile import Profile
from bayesdb.scoring.script import Script
from bayesdb.scoring.sums import sums_query
from bayesdb.terms.base import Weights, by_kind
from bayesdb.terms.expressions import KeySum, ScoredRows, ScoreExpression, Stage, looked_up

MOST_JOINS = 40  # in one query; planning more takes longer than running them
_MOST_JOINED_BACK = 6  # tables of sums; each join passes on all the columns that results copy
_MOST_INPUTS = 100  # of the formulas in one query, for the same reason
_MANY_SCORES = 1_000_000  # rows times classes: from here on, a longer plan repays its cost
_ROWS_PER_COMBINATION = 200  # a shared look-up must be far smaller than the rows that it serves
_MOST_COMBINATIONS = 3_000  # and stay in the processor's cache,
_MOST_COMBINED_WEIGHTS = 200_000  # also with many classes
_BATCH_WIDTH = 20  # weight columns; with more, a batch has fewer rows

LINE = Name("bayesdb_sum_line")


@dataclass(frozen=True)
class Plan:
    """How to score a source, once the steps of the planner's script have been made."""

    planner: "Planner"
    source: Source
    expressions: Sequence[ScoreExpression]
    ahead: Sequence[Name | Sql]
    """The tables of sums by line, which are joined back."""
    word_sums: Mapping[Feature, Name]
    """For each text, the table of sql/scoring/sum_keys.sql for its words."""

    @property
    def line(self) -> Sql:
        return self.planner.script.sql("source.{}", self.source.line)

    def probabilities(self, carried: Sequence[Column]) -> Sql:
        """The relation of sql/scoring/probabilities.sql. At least one column is carried."""
        planner, weights = self.planner, self.planner.weights
        joined = [planner.joined_back(table, self.line, j) for j, table in enumerate(self.ahead)]
        return planner.script.subquery(
            "scoring/probabilities",
            sums=planner.sums(self.source, carried, [*self.expressions, *joined]),
            carried=carried,
            classes=weights.classes,
            counts_zeros=weights.counts_zeros,
            impossible=-math.inf,
        )

    def batches(self) -> "list[Plan]":
        """The same plan in runs of lines, if that keeps the join to their sums in memory."""
        planner = self.planner
        if not (self.ahead and planner.capabilities.writes_in_batches):
            return [self]
        return [
            replace(
                self,
                source=replace(self.source, relation=cut(self.source, self.source.line)),
                ahead=[cut(table, LINE) for table in self.ahead],
            )
            for cut in planner.cuts()
        ] or [self]


class Planner:
    def __init__(
        self,
        script: Script,
        model: Model,
        weights: Weights,
        profile: Profile,
        whole: bool = True,
        all_known: bool = False,
    ) -> None:
        """Unless `whole`, only a part of the profiled rows will be scored.

        If their values are `all_known`, as training spelt them, no spellings need comparing.
        """
        self.script, self.model, self.weights, self.profile = script, model, weights, profile
        self.capabilities = script.dialect.capabilities
        self.terms = {i: term for i, term in model.used.items() if i in weights.terms}
        self.matched = self._match(Sql("value") if all_known else None) if profile.counted else None
        width = len(weights.columns)
        is_large = whole and profile.rows * width >= _MANY_SCORES
        most = profile.rows / _ROWS_PER_COMBINATION, _MOST_COMBINED_WEIGHTS / width
        self._rows = ScoredRows(
            script,
            profile.source,
            weights,
            {feature: i for i, feature in model.categories.items()},
            self.matched,
            profile.complete,
            profile.distinct,
            min(*most, _MOST_COMBINATIONS) if is_large else 0,
            is_large and sum(term.has_one_key for term in self.terms.values()) <= MOST_JOINS,
            profile.rows,
        )
        expressions, self._key_sums = self.parts()
        self._direct, self._ahead = _split(expressions)

    @property
    def needs_lines(self) -> bool:
        """Whether `plan` must be given a source with a `line`."""
        return bool(self._key_sums or self._ahead)

    def parts(self, apart: bool = False) -> tuple[list[ScoreExpression], list[KeySum]]:
        """What the terms add to the scores: each term by itself if `apart`."""
        rows = replace(self._rows, apart=apart)
        parts = [part for kind, terms in by_kind(self.terms) for part in kind.score(terms, rows)]
        sums = [part for part in parts if isinstance(part, KeySum)]
        return [part for part in parts if isinstance(part, ScoreExpression)], sums

    def plan(self, source: Source) -> Plan:
        script, weights = self.script, self.weights
        line, words = script.sql("source.{}", source.line), dict[Feature, Name]()
        lined = ScoreExpression({}, stages=[Stage({LINE: line})])
        parts: list[Callable[[Source], Sql]] = [
            partial(self.sums, carried=[], expressions=[*group, lined], shown={LINE: LINE})
            for group in self._ahead
        ]
        ahead = []
        for keys in self._key_sums:
            sums = partial(self._sum_keys, keys, line)
            # The words come first; stems stand in if those weigh nothing.
            if keys.words_of and keys.words_of not in words:
                ahead.append(words.setdefault(keys.words_of, self._by_line(source, sums)))
            else:
                parts.append(sums)
        most_rows = min(self.capabilities.short_rows, _MANY_SCORES / len(weights.columns))
        if len(parts) > _MOST_JOINED_BACK and 0 < self.profile.rows <= most_rows:
            ahead += self._added_at_once([sums(source) for sums in parts])
        else:
            ahead += [self._by_line(source, sums) for sums in parts]
        ahead = [self._added(ahead)] if len(ahead) > _MOST_JOINED_BACK else ahead
        prior = ScoreExpression({}, constants={f"w{k}": c for k, c in weights.constants.items()})
        return Plan(self, source, [prior, *self._direct], ahead, words)

    def sums(
        self,
        source: Source,
        carried: Sequence[Column],
        expressions: Sequence[ScoreExpression],
        shown: Mapping[Name, object] | None = None,
    ) -> Sql:
        columns, size = self.weights.columns, self.capabilities.joins_per_stage
        return sums_query(self.script, source, carried, expressions, columns, shown, size)

    def joined_back(self, table: Name | Sql, line: Sql, number: int) -> ScoreExpression:
        columns = [f"bayesdb_{column}" for column in self.weights.columns]
        found = looked_up(self.script, table, f"s{number}", {LINE.text: line}, columns, False)
        return replace(
            found, parts=dict(zip(self.weights.columns, found.parts.values(), strict=True))
        )

    def cuts(self) -> list[Callable[[object, object], Sql]]:
        """Each narrows a table, by one of its columns, to a run of lines. Few rows need none."""
        rows, size = self.profile.rows, self.capabilities.batch_rows
        size = size and size * _BATCH_WIDTH // max(len(self.weights.columns), _BATCH_WIDTH)
        if not size or rows <= size:
            return []
        query = "(SELECT * FROM {2} WHERE {3} > {0} AND {3} <= {1})"
        ends = [*range(0, rows, size), 2**62]
        return [partial(self.script.sql, query, *run) for run in pairwise(ends)]

    def _match(self, key: Sql | None = None) -> Name:
        """The table of sql/terms/category/match_values.sql."""
        script, categories = self.script, self.model.categories
        query = script.render(
            "terms/category/match_values",
            counted=self.profile.counted,
            weights=self.weights.terms[min(categories)].table,
            matching=matching_rows(script, categories),
            key=key or value_key(script, Sql("value")),
            columns=self.weights.columns,
        )
        return script.summary("matched", query)

    def _by_line(self, source: Source, sums: Callable[[Source], Sql]) -> Name:
        """A table for a query that gives a row for each line of the source that it is given."""
        runs = [replace(source, relation=cut(source, source.line)) for cut in self.cuts()]
        return self.script.scratch("sums", *map(sums, runs or [source]))

    def _added(self, tables: Sequence[Name]) -> Name:
        columns = [Name(f"bayesdb_{column}") for column in self.weights.columns]
        runs = [[cut(table, LINE) for table in tables] for cut in self.cuts()]
        add = partial(self.script.render, "scoring/add_sums", columns=columns)
        return self.script.scratch(
            "sums", *([add(tables=run) for run in runs] or [add(tables=tables)])
        )

    def _added_at_once(self, queries: Sequence[Sql]) -> list[Name]:
        """Tables that each add up some queries of a short table, which cores can share out."""
        script, columns = self.script, [Name(f"bayesdb_{c}") for c in self.weights.columns]
        add = partial(script.render, "scoring/add_sums", columns=columns)
        parts = [script.sql("({})", query) for query in queries]
        return [script.scratch("sums", add(tables=some)) for some in chunks(parts, QUERIES_AT_ONCE)]

    def _sum_keys(self, keys: KeySum, line: Sql, source: Source) -> Sql:
        if keys.shortcut:
            return keys.shortcut(source, line)
        return self.script.render(
            "scoring/sum_keys",
            by_term=keys.by_term,
            keys=keys.keys(source, {"line": line}),
            weights=keys.table,
            columns=self.weights.columns,
            scaled=keys.scaled,
        )


def _split(
    expressions: Sequence[ScoreExpression],
) -> tuple[list[ScoreExpression], list[Sequence[ScoreExpression]]]:
    """The expressions that one query can hold, and groups of the others."""
    look_ups = [e for e in expressions if e.joins]
    formulas = [e for e in expressions if not e.joins]
    ahead = chunks(look_ups, MOST_JOINS // 2) if len(look_ups) > MOST_JOINS else []
    direct = [] if ahead else look_ups
    if sum(len(e.stages[0].values) for e in formulas if e.stages) > _MOST_INPUTS:
        return direct, [*ahead, *chunks(formulas, 1)]
    return [*direct, *formulas], ahead
