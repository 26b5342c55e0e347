"""The query that scores rows.

Up to a few dozen terms, it is one join per term, and streams. Text and cell terms list each row's
keys, join once and add up by row. Wider tables are added up a few dozen terms at a time.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import count

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Column, Name, Source, Sql
from bayesdb.model.cells import CellKeys
from bayesdb.model.numbering import numbered
from bayesdb.model.terms import CellTerm, GaussianTerm, JointTerm, WordTerm
from bayesdb.scoring.addends import Addend, looked_up, sums_query
from bayesdb.scoring.categories import match_categories
from bayesdb.scoring.curves import Number, curves_addend
from bayesdb.scoring.survey import Finding, Survey
from bayesdb.scoring.weights import Weights

_MOST_JOINS = 40
_NUMBERS_AT_ONCE = 100


class Scores:
    """Prepares in scratch tables what the scores of some rows need."""

    def __init__(self, weights: Weights, survey: Survey, part: Source | None = None) -> None:
        """Scores the surveyed rows, or only a `part` of them."""
        self.engine, self.weights, self.rows = survey.engine, weights, survey.rows
        self.source = part or survey.source
        model = weights.model
        self._findings = {
            a.name: Finding(a, self.rows, self.rows - survey.present[a.column])
            for a in model.attributes
            if a.column in survey.present
        }
        self._aliases = count()
        self._categories: dict[int, Addend] = {}
        matched = None
        if weights.categories:
            matched, self._categories, found = match_categories(survey, weights)
            self._findings |= {finding.attribute.name: finding for finding in found}
        self._summed = [self._sum_words(i, term) for i, term in model.weighed(WordTerm).items()]
        if weights.cells:
            self.engine.activity = "Scoring bins and combinations"
            cells = list(model.weighed(CellTerm))
            for keys in CellKeys.in_chunks(self.engine, model.terms, cells, matched):
                self._summed.append(self._by_keys(self._sum_keys(keys.relation, weights.cells)))

    @property
    def findings(self) -> list[Finding]:
        return list(self._findings.values())

    def probabilities(self, carried: Sequence[Column]) -> Sql:
        """The relation of sql/scoring/probabilities.sql. At least one column is carried."""
        engine, weights = self.engine, self.weights
        addends = [*self._categories.values(), *self._curves()]
        if len(addends) > _MOST_JOINS:
            engine.activity = "Adding up the columns"
            addends = [self._sum_ahead(chunk) for chunk in chunks(addends, _MOST_JOINS)]
        constants = Addend({}, constants={f"w{k}": c for k, c in weights.constants.items()})
        addends = [constants, *addends, *self._joint_curves(), *self._summed]
        return engine.subquery(
            "scoring/probabilities",
            sums=sums_query(engine, self.source, carried, addends, weights.channels),
            carried=carried,
            classes=weights.classes,
            counts_zeros=weights.counts_zeros,
            impossible=-math.inf,
        )

    @cached_property
    def _line(self) -> Column:
        self.source, line = numbered(self.engine, self.source)
        return line

    def _by_line(self, sums: Name, column: str, prefix: str, always_matches: bool) -> Addend:
        on = (column, self.engine.sql("source.{}", self._line))
        channels = {channel: prefix + channel for channel in self.weights.channels}
        return looked_up(self.engine, sums, f"s{next(self._aliases)}", on, channels, always_matches)

    def _sum_ahead(self, addends: Sequence[Addend]) -> Addend:
        line = self._line
        query = sums_query(self.engine, self.source, [line], addends, self.weights.channels)
        return self._by_line(self.engine.scratch("sums", query), line.name, "bayesdb_", True)

    def _curves(self) -> Iterator[Addend]:
        numbers, terms = [], self.weights.model.terms_of(GaussianTerm)
        for i, curves in self.weights.curves.items():
            attribute = terms[i].attribute
            complete = not self._findings[attribute.name].missing
            numbers.append(Number(i, attribute.read(self.engine, self.source), complete, curves))
        for chunk in chunks(numbers, _NUMBERS_AT_ONCE):
            addend = curves_addend(self.engine, chunk)
            yield addend if len(chunk) == len(numbers) else self._sum_ahead([addend])

    def _joint_curves(self) -> Iterator[Addend]:
        weights = self.weights
        for i, term in weights.model.weighed(JointTerm).items():
            from bayesdb.scoring.joint_curves import joint_addend

            yield joint_addend(
                self.engine, i, term, weights.joint_sums[i], weights.classes, self.source
            )

    def _sum_words(self, i: int, term: WordTerm) -> Addend:
        engine = self.engine
        engine.activity = f"Scoring the words of {term.name}"
        sums = self._sum_keys(partial(term.keys, engine), self.weights.words[i], term.scaled)
        if not self._findings[term.attribute.name].values:  # its first term: the words, if weighed
            query = engine.sql("SELECT count(*), sum(key_count), sum(known_count) FROM {}", sums)
            texts, words, known = (int(figure or 0) for figure in engine.rows(query)[0])
            if term.sizes[0] == 1:
                self._findings[term.attribute.name] = Finding(
                    term.attribute, self.rows, self.rows - texts, words, words - known
                )
        return self._by_keys(sums)

    def _by_keys(self, sums: Name) -> Addend:
        return self._by_line(sums, "line", "", always_matches=False)

    def _sum_keys(
        self, keys: Callable[[Source, Mapping[str, Sql]], Sql], weights: Name, scaled: bool = False
    ) -> Name:
        engine = self.engine
        line = engine.sql("source.{}", self._line)

        def batch_sums(start: int, end: int) -> Sql:
            query = "(SELECT * FROM {0} WHERE {1} > {2} AND {1} <= {3})"
            batch = engine.sql(query, self.source, line, start, end)
            return engine.render(
                "scoring/sum_keys",
                keys=keys(replace(self.source, relation=batch), {"line": line}),
                weights=weights,
                channels=self.weights.channels,
                scaled=scaled,
            )

        last = engine.value(engine.sql("SELECT max({}) FROM {}", line, self.source))
        size = engine.batch_rows or last
        return engine.scratch("sums", *(batch_sums(i, i + size) for i in range(0, last, size)))
