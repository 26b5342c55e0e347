"""The query that scores rows.

It has two shapes over the same look-up tables. A join per term is fastest for a few dozen terms,
and streams. Text and wide tables list each row's keys, join once, and add up by row.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Name, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.model.attributes import Attribute, Kind, check_values
from bayesdb.model.terms import CategoryTerm, WordTerm
from bayesdb.model.values import count_values, value_key
from bayesdb.scoring.survey import Finding, check_columns
from bayesdb.scoring.weights import Weights

_MOST_JOINS = 40
_BATCH_ROWS = 1_000_000  # beyond it, adding up by row spills to disk
_LINE = Sql("source.bayesdb_line")


@dataclass(frozen=True)
class Join:
    table: Name | Sql
    alias: Name
    condition: Sql


class Scores:
    """Surveys a source, and prepares in scratch tables what its scores need."""

    def __init__(self, engine: Engine, weights: Weights, source: Source) -> None:
        engine.activity = f"Checking {source.title}"
        self.engine, self.weights, self.source = engine, weights, source
        self.rows: int = engine.value(engine.sql("SELECT count(*) FROM {}", source))
        if not self.rows:
            raise DataError(f"{quoted(source.title)} has no rows. Load some rows to classify.")
        check_columns(weights.model, source)
        self._findings: dict[str, Finding] = {}
        self._inputs: list[tuple[Name, Sql]] = []
        self._joins: list[Join] = []
        self._parts: dict[str, list[object]] = defaultdict(list)
        self._constants = dict(weights.constants)

        attributes = weights.model.attributes
        present = check_values(engine, source, attributes)
        for attribute in attributes:
            if attribute.column in present:
                self._note(Finding(attribute, self.rows, self.rows - present[attribute.column]))
        categories = weights.model.terms_of(CategoryTerm)
        if weights.words or len(categories) > _MOST_JOINS:
            self._number_rows()
        if weights.categories:
            self._add_categories(categories, weights.categories)
        for i, term in weights.model.terms_of(WordTerm).items():
            self._add_words(term, weights.words[i])
        for i in weights.curves:
            self._add_curves(i)

    @property
    def findings(self) -> list[Finding]:
        return list(self._findings.values())

    def probabilities(self, carried: Sequence[Column]) -> Sql:
        """The relation of sql/scoring/probabilities.sql. At least one column is carried."""
        constants = {f"w{k}": constant for k, constant in self._constants.items()}
        return self.engine.subquery(
            "scoring/probabilities",
            source=self.source,
            carried=carried,
            inputs=self._inputs,
            joins=self._joins,
            sums=[(c, [constants.get(c, 0), *self._parts[c]]) for c in self.weights.channels],
            classes=self.weights.classes,
            counts_zeros=self.weights.counts_zeros,
            impossible=-math.inf,
        )

    def _note(self, finding: Finding) -> None:
        self._findings[finding.attribute.name] = finding

    def _number_rows(self) -> None:
        engine, source = self.engine, self.source
        query = "SELECT {}, {} AS bayesdb_line FROM {}"
        numbered = engine.sql(query, source.columns, engine.phrase("position"), source)
        self.source = replace(source, relation=engine.scratch("numbered", numbered))

    def _join(self, table: Name | Sql, column: str, key: Sql, always_matches: bool) -> None:
        engine, alias = self.engine, f"t{len(self._joins)}"
        self._joins.append(
            Join(table, Name(alias), engine.sql("{} = {}", Name(column, alias), key))
        )
        for channel in self.weights.channels:
            weight = Name(channel, alias)
            self._parts[channel].append(
                weight if always_matches else engine.sql("coalesce({}, 0)", weight)
            )

    def _add_categories(self, terms: dict[int, CategoryTerm], weights: Name) -> None:
        engine, source = self.engine, self.source
        values = {i: term.attribute.read(engine, source) for i, term in terms.items()}
        matched = self._match(terms, values, weights)

        def as_key(value: Sql) -> Sql:
            return engine.sql("coalesce({}, '')", engine.phrase("as_text", value))

        if len(terms) > _MOST_JOINS:
            attributes = [term.attribute for term in terms.values()]
            sums = self._sum_keys(
                lambda batch: engine.subquery(
                    "scoring/category_keys",
                    source=batch,
                    terms=list(terms),
                    values=[as_key(attribute.read(engine, batch)) for attribute in attributes],
                ),
                matched,
                by_term=True,
            )
            self._join(sums, "line", _LINE, always_matches=True)
            return
        channels = [Name(channel) for channel in self.weights.channels]
        for i, term in terms.items():
            complete = not self._findings[term.name].missing
            key_type = self._key_type(term.attribute) if complete else None
            table = engine.subquery(
                "scoring/term_weights", weights=matched, term=i, type=key_type, channels=channels
            )
            self._join(table, "value", values[i] if complete else as_key(values[i]), True)

    def _key_type(self, attribute: Attribute) -> Sql | None:
        column = attribute.find(self.source)
        if attribute.part:
            return Sql("INTEGER")
        return None if column.family in (Family.TEXT, Family.OTHER) else Sql(column.type)

    def _match(self, terms: dict[int, CategoryTerm], values: dict[int, Sql], weights: Name) -> Name:
        engine = self.engine
        matching = [
            (i, term.attribute.matching.keep_case, term.attribute.matching.keep_zeros)
            for i, term in terms.items()
        ]
        query = engine.render(
            "scoring/match_values",
            counted=count_values(engine, self.source, values),
            weights=weights,
            matching=engine.literal_rows(["term", "keep_case", "keep_zeros"], matching),
            key=value_key(engine, Sql("value")),
            channels=self.weights.channels,
        )
        matched = engine.scratch("matched", query)
        survey = engine.rows(engine.render("scoring/survey_values", matched=matched))
        for i, missing, unseen, example, respelt in sorted(survey):
            attribute, rows = terms[i].attribute, self.rows
            if attribute.kind == Kind.CATEGORY:  # a month that training lacks is no surprise
                respelt = respelt if attribute.find(self.source).family == Family.TEXT else None
                self._note(
                    Finding(attribute, rows, missing, rows - missing, unseen, example, respelt)
                )
        return matched

    def _add_words(self, term: WordTerm, weights: Name) -> None:
        engine = self.engine
        engine.activity = f"Scoring the words of {term.name}"
        sums = self._sum_keys(
            lambda batch: term.keys(engine, batch, {"line": _LINE}), weights, scaled=term.scaled
        )
        self._join(sums, "line", _LINE, always_matches=False)
        if term.sizes[0] == 1:
            query = engine.sql("SELECT count(*), sum(key_count), sum(known_count) FROM {}", sums)
            texts, words, known = (int(figure or 0) for figure in engine.rows(query)[0])
            self._note(Finding(term.attribute, self.rows, self.rows - texts, words, words - known))

    def _sum_keys(
        self,
        keys: Callable[[Source], Sql],
        weights: Name,
        by_term: bool = False,
        scaled: bool = False,
    ) -> Name:
        engine = self.engine

        def sums(start: int) -> Sql:
            query = "(SELECT * FROM {0} WHERE {1} > {2} AND {1} <= {3})"
            batch = engine.sql(query, self.source, _LINE, start, start + _BATCH_ROWS)
            return engine.render(
                "scoring/sum_keys",
                keys=keys(replace(self.source, relation=batch)),
                weights=weights,
                channels=self.weights.channels,
                by_term=by_term,
                scaled=scaled,
            )

        return engine.scratch_union("sums", map(sums, range(0, self.rows, _BATCH_ROWS)))

    def _add_curves(self, i: int) -> None:
        engine, attribute = self.engine, self.weights.model.terms[i].attribute
        value = Name(f"bayesdb_x{i}")
        self._inputs.append((value, attribute.read(engine, self.source)))
        complete = not self._findings[attribute.name].missing
        for k, curve in self.weights.curves[i].items():
            fall = engine.sql(
                "({0} - {1}) * ({0} - {1}) * {2}", value, curve.mean, -curve.steepness
            )
            if complete:
                self._constants[k] += curve.peak
            else:
                fall = engine.sql("coalesce({} + {}, 0)", fall, curve.peak)
            self._parts[f"w{k}"].append(fall)
