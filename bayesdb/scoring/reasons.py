"""Each row's reasons: the facts behind the parts of its score that most favour one class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Family, Name, Source, Sql
from bayesdb.scoring.contributions import (
    amounts,
    key_contributions,
    key_of,
    margin_of,
    reason_text,
)
from bayesdb.scoring.decisions import choose
from bayesdb.scoring.facts import leanings
from bayesdb.scoring.planner import MOST_JOINS, Plan
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sharing import Sharing
from bayesdb.scoring.sums import pick, sums_query
from bayesdb.terms.expressions import ScoreExpression, looked_up


def strongest_reasons(plan: Plan, rule: Rule) -> Name | None:
    """The table of sql/scoring/reasons.sql, unless the model has no term to give any."""
    if not (plan.source.line and rule.facts and plan.planner.terms):
        return None
    queries = [_reasons(Sharing(replace(plan, source=rows), rule), rule) for rows in _runs(plan)]
    return plan.planner.script.scratch("reasons", *filter(None, queries)) if queries[0] else None


def _runs(plan: Plan) -> Iterator[Source]:
    """The rows, with each line once, and few enough at a time that their keys fit in memory."""
    planner, source = plan.planner, plan.source
    assert source.line
    if source.line.family != Family.INTEGER:  # a digest, which equal rows share
        inputs = [
            column for feature in planner.model.features for column in feature.columns(source)
        ]
        columns = list(dict.fromkeys([source.line, *inputs]))
        distinct = planner.script.sql("(SELECT DISTINCT {} FROM {})", columns, source)
        yield replace(source, relation=distinct, joined=None)
    elif (cuts := planner.cuts()) and len(plan.batches()) == 1:  # else it is a batch already
        yield from (replace(source, relation=cut(source, source.line)) for cut in cuts)
    else:
        yield source


def _reasons(sharing: Sharing, rule: Rule) -> Sql | None:
    plan, planner = sharing.plan, sharing.plan.planner
    writer, terms, moments = planner.script, planner.terms, planner.weights.counts.numbers
    margins = [
        writer.render(
            "scoring/reason_margins",
            contributions=key_contributions(plan, keys),
            decided=sharing.decided,
            facts=rule.facts,
            margin=margin_of(writer, amounts(plan), "decided"),
        )
        for keys in sharing.key_sums
        if terms[keys.term or 0].gives_reasons
    ]
    if columns := sharing.column_parts():
        # Columns that are best told by the same combination make one reason.
        merged = "SELECT line, fact, sum(margin) AS margin FROM ({}) AS parts "
        merged += "WHERE fact IS NOT NULL AND margin > 0 GROUP BY line, fact"
        margins.append(writer.sql(merged, columns) if sharing.has_combinations else columns)
    text = joins = None
    if numbers := [e for e in sharing.expressions if e.term in moments]:
        padded = "SELECT margins.*, {} AS value, {} AS number FROM ({}) AS margins"
        margins = [writer.sql(padded, *key_of(writer, ScoreExpression({})), m) for m in margins]
        margins += [_strongest(sharing, chunk, rule) for chunk in chunks(numbers, MOST_JOINS)]
        text, joins = reason_text(writer, {i: terms[i] for i in terms if i in moments})
    if not margins:
        return None
    return writer.render(
        "scoring/reasons",
        margins=writer.union(margins),
        facts=rule.facts,
        count=rule.reasons,
        text=text,
        joins=joins,
    )


def _strongest(sharing: Sharing, expressions: Sequence[ScoreExpression], rule: Rule) -> Sql:
    """Ranks the textbook's numbers within each row, so that only a few need a row of their own."""
    plan, terms = sharing.plan, [expression.term or 0 for expression in expressions]
    writer, toward = plan.planner.script, Name("toward", "decided")
    columns = {
        kind: {i: Name(f"{kind}{i}") for i in terms} for kind in ("value", "number", "margin")
    }
    shown: dict[Name, object] = {Name("line"): Name("line", "decided"), Name("toward"): toward}
    for i, expression in zip(terms, expressions, strict=True):
        mean, sides = leanings(plan.planner.weights.counts.numbers[i])
        margin = writer.sql(
            "CASE WHEN ({} - {}) * {} > 0 THEN {} ELSE 0 END",  # on the class's side of the mean
            expression.number,
            mean,
            pick(writer, toward, {**sides, -1: 0}),
            margin_of(writer, amounts(plan, expression), "decided"),
        )
        cells = (*key_of(writer, expression), margin)
        shown |= zip((names[i] for names in columns.values()), cells, strict=True)
    joined = [*expressions, looked_up(writer, sharing.decided, "decided", {"line": plan.line}, [])]
    rows = writer.sql("({})", sums_query(writer, plan.source, [], joined, [], shown))
    chosen: list[Name] = []
    for _ in terms[: rule.reasons]:
        rows, chosen = choose(writer, rows, list(shown), columns["margin"], chosen)
    picked = {kind: pick(writer, Sql("chosen_term"), names) for kind, names in columns.items()}
    return writer.render(
        "scoring/strongest_terms", ranked=rows, chosen=chosen, facts=rule.facts, **picked
    )
