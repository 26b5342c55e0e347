"""Each column's part of a row's score, with the terms of several columns shared out among them.

Such a term only corrects what its columns say alone, so by itself it may point against the data.
The formulas are in sql/scoring/sharing.sql. A row's columns stand side by side, since a row for
each of them, to group and rank, takes several times as long.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Name, Sql
from bayesdb.scoring.decisions import ranked
from bayesdb.scoring.facts import stating_terms
from bayesdb.scoring.key_entries import LINE, of, row_keys
from bayesdb.scoring.key_figures import AT_ONCE, KeyFigures
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sums import sums_query
from bayesdb.terms.expressions import ScoreExpression, Stage, staged

SIDES = ("fact", "opposed")
LEAST_BID = 1e-9  # a margin under it is rounding, and no reason


class Sharing:
    """Writes the queries behind reasons and `explain`. Columns go by their place in `columns`."""

    def __init__(self, plan: Plan, rule: Rule) -> None:
        assert rule.facts
        self.plan, planner = plan, plan.planner
        self._writer, used = planner.script, planner.terms
        self._formula = self._writer.formulas("scoring/sharing")
        expressions, key_sums = planner.parts(apart=True)
        formulas = [e for e in expressions if used[e.term or 0].is_shared_out]
        terms = {
            i: term
            for i, term in stating_terms(planner.model).items()
            if not term.is_shared_out and (term.category or term.bins or term.features[1:])
        }
        self.keys = row_keys(plan, terms, key_sums, rule.facts)
        self.expressions = [e for e in expressions if e.term not in terms and e not in formulas]
        self.key_sums = [k for k in key_sums if k.term is not None and k.term not in terms]
        """With `expressions`, the parts that stand alone: words, and the textbook's numbers."""
        self.decided = _decide(plan, rule, formulas)
        """The table of sql/scoring/decided.sql."""

        reliance = _reliance(plan, formulas)
        titles = {i: [feature.title for feature in terms[i].features] for i in self.keys}
        self.columns = list(
            dict.fromkeys([*(t for own in titles.values() for t in own), *reliance])
        )
        places = {title: j for j, title in enumerate(self.columns)}
        self.members = {i: [places[title] for title in own] for i, own in titles.items()}
        """The columns of each term."""
        self._reliance = {places[title]: share for title, share in reliance.items()}
        self._terms: dict[int, list[int]] = {j: [] for j in places.values()}
        for i, own in self.members.items():
            for j in own:
                self._terms[j].append(i)

    def groups(self) -> Iterator[Sequence[int]]:
        """The columns that share some term, and the others a few at a time."""
        tied = {j for own in self.members.values() if own[1:] for j in own} | set(self._reliance)
        free = [j for j in self._terms if j not in tied]
        if tied:
            yield sorted(tied) + free[:AT_ONCE]
        yield from chunks(free[AT_ONCE if tied else 0 :], AT_ONCE)

    def terms_of(self, columns: Sequence[int]) -> list[int]:
        return list(dict.fromkeys(i for j in columns for i in self._terms[j]))

    def shared(self, columns: Sequence[int], both_ways: bool = False) -> list[Stage]:
        """Stages that give each of a group's columns its `margin`, `portion` and `fact`.

        If `both_ways`, also its `opposed` fact, which is for the rival class.
        """
        writer, formula, terms = self._writer, self._formula, self.terms_of(columns)
        reliance = {j: self._reliance[j] for j in columns if j in self._reliance}
        sides = SIDES if both_ways else SIDES[:1]
        stages = KeyFigures(self.plan, self.keys, self.decided, bool(reliance), sides).stages(terms)
        sums = {}
        for j in columns:
            own = self._terms[j]
            parts = (writer.sql("{} / {}", of("adds", i), len(self.members[i])) for i in own)
            sums[of("keyed", j)] = writer.dialect.total([0.0, *parts])
            for side in sides:
                best = formula("highest", [of(f"{side}_bid", i) for i in own], None)
                sums[of(side, j)] = formula("fact_of", best)
            if j in reliance:
                plain = [of("pointing", i) for i in own if not self.members[i][1:]]
                sums[of("claim", j)] = writer.sql(
                    "{} * {}", reliance[j], formula("highest", plain, None)
                )
        claims = writer.dialect.total([0.0, *(of("claim", j) for j in reliance)])
        portions = {
            of("portion", j): formula("portion", of("claim", j), r) for j, r in reliance.items()
        }
        margins = {
            of("margin", j): writer.sql(
                "{} + bayesdb_remainder * {}" if j in reliance else "{}",
                of("keyed", j),
                of("portion", j),
            )
            for j in columns
        }
        return [*stages, *map(Stage, (sums, {Name("bayesdb_claims"): claims}, portions, margins))]

    def bids(self, columns: Sequence[int]) -> list[Stage]:
        """Stages that follow `shared`. The last has each column's bid to be a reason."""
        totals, bids = {}, {}
        for j in columns:
            fellows = sorted({j, *(other for i in self._terms[j] for other in self.members[i])})
            alike = [(of("fact", other), of("margin", other)) for other in fellows]
            margin = of("margin", j)
            if fellows[1:]:
                margin = of("merged", j)
                totals[margin] = self._formula("merged", of("fact", j), alike)
            bids[of("bid", j)] = self._formula("bid", margin, of("fact", j), LEAST_BID)
        return [Stage(totals), Stage(bids)]

    def rows(self, stages: Sequence[Stage]) -> Sql:
        return staged(self._writer, self.plan.source, [], stages, fenced=True)


def _decide(plan: Plan, rule: Rule, formulas: Sequence[ScoreExpression]) -> Name:
    writer, line, sums = plan.planner.script, plan.source.line, None
    label, live = plan.planner.model.label, plan.planner.weights.classes
    assert line
    scored, chosen = ranked(writer, plan.probabilities([line]), [line], label, live, rule, 2)
    if formulas:
        lined = [*formulas, ScoreExpression({}, stages=[Stage({LINE: plan.line})])]
        columns = [f"w{k}" for k in live]
        sums = sums_query(writer, plan.source, [], lined, columns, {Name("line"): LINE})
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


def _reliance(plan: Plan, formulas: Sequence[ScoreExpression]) -> dict[str, float]:
    """Each column's share of what the formulas draw on."""
    planner, sums = plan.planner, defaultdict[str, float](float)
    for i in (expression.term or 0 for expression in formulas):
        term = planner.terms[i]
        for feature, part in zip(term.features, term.reliance(planner.weights, i), strict=True):
            sums[feature.title] += part + 1e-12  # so that they never sum to 0
    return {title: part / sum(sums.values()) for title, part in sums.items()}
