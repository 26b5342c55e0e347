"""Each column's part of a row's score, with the terms of several columns shared out among them.

Such a term only corrects what its columns say alone, so by itself it may point against the data.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.scoring.contributions import amounts, margin_of
from bayesdb.scoring.decisions import ranked
from bayesdb.scoring.facts import stating_terms
from bayesdb.scoring.planner import MOST_JOINS, Plan
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sums import sums_query
from bayesdb.terms.counts import MOST_KEYS
from bayesdb.terms.expressions import (
    ScoreExpression,
    Stage,
    listed_keys,
    looked_up,
    merged,
)

_LEAST_MARGIN = 0.3  # in log odds; a combination that adds less is not worth its longer sentence
_PLAIN_PREFERENCE = 0.5  # of its evidence: the margin that a column's own fact is always good for


@dataclass(frozen=True)
class _Listing:
    """Some of a row's keys, as sql/scoring/keyed_parts.sql wants them."""

    keys: Callable[[Source, Mapping[str, Sql]], Sql]
    weights: Name | Sql | None
    facts: Name | Sql
    term: object
    key: object = field(default_factory=lambda: Sql("row_keys.value"))


class Sharing:
    """Writes the queries behind reasons and `explain`, for one plan's rows."""

    def __init__(self, plan: Plan, rule: Rule) -> None:
        assert plan.source.line and rule.facts
        self.plan, self._rule, self._line = plan, rule, plan.source.line
        planner = plan.planner
        self._writer, terms = planner.script, planner.terms
        expressions, key_sums = planner.parts(apart=True)
        self._formulas = [e for e in expressions if terms[e.term or 0].is_shared_out]
        self._key_sums = [k for k in key_sums if k.term is None or terms[k.term].features[1:]]
        self.expressions = [
            e for e in expressions if e not in self._formulas and not terms[e.term or 0].category
        ]
        self.key_sums = [k for k in key_sums if k not in self._key_sums]
        """With `expressions`, the parts that stand alone: words, and the textbook's numbers."""
        self._terms = {
            i: term
            for i, term in stating_terms(planner.model).items()
            if not term.is_shared_out and (term.category or term.bins or term.features[1:])
        }
        self.columns = list(
            dict.fromkeys(f.title for t in self._terms.values() for f in t.features)
        )
        self.has_combinations = any(term.features[1:] for term in self._terms.values())
        self.decided = self._decide()
        """The table of sql/scoring/decided.sql."""
        join = self._writer.sql(
            "JOIN (SELECT line AS bayesdb_decided, toward AS bayesdb_toward, against AS "
            "bayesdb_against FROM {}) AS decided ON bayesdb_decided = {}",
            self.decided,
            plan.line,
        )
        earlier = plan.source.joined
        self._joined = self._writer.sql("{}\n{}", earlier, join) if earlier else join

    def column_parts(self, in_full: bool = False) -> Sql | None:
        """The query of sql/scoring/column_parts.sql, unless no column has a part."""
        writer, plan = self._writer, self.plan
        weights = plan.planner.weights
        carried = {"line": plan.line, "toward": Sql("bayesdb_toward")}
        carried["against"] = Sql("bayesdb_against")
        source = replace(plan.source, joined=self._joined)
        has_opposed = in_full or bool(self._formulas)
        parts = [
            writer.render(
                "scoring/keyed_parts",
                keys=listing.keys(source, carried),
                listing=listing,
                columns=weights.columns,
                has_opposed=has_opposed,
            )
            for listing in self._listings()
        ]
        if not parts:
            return None
        by_class, places = amounts(plan), {name: j for j, name in enumerate(self.columns)}
        reliance = self._reliance()
        members = [
            (i, places[f.title], len(term.features), reliance[f.title])
            for i, term in self._terms.items()
            for f in term.features
        ]
        return writer.render(
            "scoring/column_parts",
            parts=writer.union(parts),
            margin=margin_of(writer, by_class, "parts"),
            amounts=by_class if in_full else {},
            members=writer.literal_rows(["term", "place", "size", "reliance"], members),
            is_plain=not in_full and not self._formulas and len(members) == len(places),
            decided=self.decided if self._formulas else None,
            remainder=margin_of(writer, {k: Name(f"w{k}") for k in by_class}, "parts"),
            least_margin=_LEAST_MARGIN,
            preference=_PLAIN_PREFERENCE,
        )

    @property
    def spellings(self) -> Name | None:
        """The matched values of the rows' categories, each with a `number` below 0."""
        if not (matched := self.plan.planner.matched):
            return None
        query = "SELECT CAST(-row_number() OVER (ORDER BY term, value) AS INTEGER) AS number, "
        query += "matched.* FROM {} AS matched"
        return self._writer.summary("spellings", self._writer.sql(query, matched))

    def _decide(self) -> Name:
        plan, writer, line, rule = self.plan, self._writer, self._line, self._rule
        label, live = plan.planner.model.label, plan.planner.weights.classes
        formulas = Name("formulas")
        scored = plan.probabilities([line])
        scored, chosen = ranked(writer, scored, [line], label, live, rule, 2)
        sums = None
        if self._formulas:
            lined = [*self._formulas, ScoreExpression({}, stages=[Stage({formulas: plan.line})])]
            columns = [f"w{k}" for k in live]
            sums = sums_query(writer, plan.source, [], lined, columns, {Name("line"): formulas})
        query = writer.render(
            "scoring/decided",
            scored=scored,
            line=line,
            first=chosen[0],
            second=chosen[-1],
            ranked=rule.rank,
            sums=sums,
            classes=live,
        )
        return writer.scratch("decided", query)

    def _reliance(self) -> Mapping[str, float]:
        """How much the formulas draw on each column."""
        planner, total = self.plan.planner, defaultdict[str, float](float)
        for i in (expression.term or 0 for expression in self._formulas):
            term = planner.terms[i]
            for feature, part in zip(term.features, term.reliance(planner.weights, i), strict=True):
                total[feature.title] += part
        return total

    def _listings(self) -> Iterator[_Listing]:
        writer, facts = self._writer, self._rule.facts
        numbered = writer.sql(
            "(SELECT number AS value, class, fact, evidence FROM {} WHERE number >= 0)", facts
        )
        owner = writer.sql("CAST(floor(row_keys.value / {}) AS INTEGER)", MOST_KEYS)
        for keys in self._key_sums:
            if keys.term is None:
                yield _Listing(keys.keys, keys.table, numbered, owner)
            else:
                own = writer.sql("(SELECT * FROM {} WHERE term = {})", facts, keys.term)
                yield _Listing(keys.keys, keys.table, own, keys.term, key=0)
        unweighted = [i for i, term in self._terms.items() if term.bins and not term.estimates]
        for chunk in chunks(unweighted, MOST_JOINS):
            yield _Listing(partial(self._bin_keys, chunk), None, numbered, owner)
        categories = [i for i, term in self._terms.items() if term.category]
        if categories and (spellings := self.spellings):
            formulas = writer.formulas("scoring/spelt")
            weights = formulas(
                "weights", spellings, [*map(Name, self.plan.planner.weights.columns)]
            )
            spelt = writer.summary("spelt_facts", formulas("facts", spellings, facts))
            for chunk in chunks(categories, MOST_JOINS):
                keys_of = partial(self._category_keys, chunk, spellings)
                yield _Listing(keys_of, weights, spelt, Sql("weights.term"))

    def _bin_keys(self, terms: Sequence[int], source: Source, carried: Mapping[str, Sql]) -> Sql:
        from bayesdb.terms.axes import AxisCodes

        writer, axes = self._writer, {i: axis for i in terms if (axis := self._terms[i].bins)}
        codes = AxisCodes(writer, source, axes.values(), {}, None)
        keys = [writer.sql("{} + {}", i * MOST_KEYS, codes.names[a]) for i, a in axes.items()]
        return listed_keys(writer, merged(map(codes.stages, codes.names)), keys, source, carried)

    def _category_keys(
        self, terms: Sequence[int], spellings: Name, source: Source, carried: Mapping[str, Sql]
    ) -> Sql:
        writer, found = self._writer, []
        for i in terms:
            value = writer.macro("as_text", self._terms[i].features[0].read(writer, source))
            own = writer.sql("(SELECT value, number FROM {} WHERE term = {})", spellings, i)
            on = {"value": writer.sql("coalesce({}, '')", value)}
            found.append(looked_up(writer, own, f"t{i}", on, ["number"]))
        names = {Name(f"bayesdb_key{i}"): e for i, e in zip(terms, found, strict=True)}
        keys = {name: writer.sql("{}", e.parts["number"]) for name, e in names.items()}
        stages = [
            *merged(e.stages for e in found),
            Stage(keys, [j for e in found for j in e.joins]),
        ]
        return listed_keys(
            writer, stages, [writer.sql("{}", name) for name in keys], source, carried
        )
