"""Each row's reasons: the contributions that most favour its decision over the runner-up."""

from collections.abc import Mapping, Sequence

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.scoring.contributions import amounts, key_contributions, key_of, reason_text
from bayesdb.scoring.decisions import choose, ranked
from bayesdb.scoring.planner import MOST_JOINS, Plan
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sums import pick, sums_query
from bayesdb.terms.expressions import ScoreExpression, looked_up


def strongest_reasons(plan: Plan, rule: Rule, count: int) -> Name | None:
    """The table of sql/scoring/reasons.sql, unless the model has no term to give any."""
    planner, script, line = plan.planner, plan.planner.script, plan.source.line
    expressions, key_sums = planner.parts(apart=True)
    key_sums = [k for k in key_sums if k.term is None or planner.terms[k.term].gives_reasons]
    if not line or not (expressions or key_sums):
        return None
    label, live = planner.model.label, planner.weights.classes
    scored, chosen = ranked(script, plan.probabilities([line]), [line], label, live, rule, 2)
    query = "SELECT {} AS line, {} AS toward, {} AS against FROM {} AS scored"
    decided = script.scratch("decided", script.sql(query, line, chosen[0], chosen[-1], scored))
    margins = [_strongest(plan, chunk, decided, count) for chunk in chunks(expressions, MOST_JOINS)]
    margins += [
        script.render(
            "scoring/reason_margins",
            contributions=key_contributions(plan, keys),
            decided=decided,
            margin=_margin(script, amounts(plan)),
        )
        for keys in key_sums
    ]
    text, joins = reason_text(script, planner.terms)
    reasons = script.render(
        "scoring/reasons", margins=script.union(margins), count=count, text=text, joins=joins
    )
    return script.scratch("reasons", reasons)


def _margin(writer: Writer, by_class: Mapping[int, Sql]) -> Sql:
    toward, against = (pick(writer, Name(k, "decided"), by_class) for k in ("toward", "against"))
    return writer.sql("{} - {}", toward, against)


def _strongest(
    plan: Plan, expressions: Sequence[ScoreExpression], decided: Name, count: int
) -> Sql:
    """Ranks terms within each row, so that only `count` of them need a row of their own."""
    writer, terms = plan.planner.script, [expression.term or 0 for expression in expressions]
    columns = {
        kind: {i: Name(f"{kind}{i}") for i in terms} for kind in ("value", "number", "margin")
    }
    shown: dict[Name, object] = {Name("line"): Name("line", "decided")}
    for i, expression in zip(terms, expressions, strict=True):
        cells = (*key_of(writer, expression), _margin(writer, amounts(plan, expression)))
        shown |= zip((names[i] for names in columns.values()), cells, strict=True)
    joined = [*expressions, looked_up(writer, decided, "decided", {"line": plan.line}, [])]
    rows = writer.sql("({})", sums_query(writer, plan.source, [], joined, [], shown))
    chosen: list[Name] = []
    for _ in terms[:count]:
        rows, chosen = choose(writer, rows, list(shown), columns["margin"], chosen)
    picked = {kind: pick(writer, Sql("term"), names) for kind, names in columns.items()}
    return writer.render("scoring/strongest_terms", ranked=rows, chosen=chosen, **picked)
