"""Each row's reasons: the facts behind the parts of its score that most favour one class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Family, Name, Source, Sql
from bayesdb.scoring.contributions import (
    amounts,
    key_contributions,
    key_of,
    margin_of,
)
from bayesdb.scoring.facts import leanings, mean_fact
from bayesdb.scoring.key_entries import LINE, of
from bayesdb.scoring.key_figures import AGAINST, AT_ONCE, TOWARD
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sharing import LEAST_BID, Sharing
from bayesdb.scoring.sums import pick
from bayesdb.terms.expressions import ScoreExpression, Stage, merged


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
            c for term in planner.terms.values() for f in term.features for c in f.columns(source)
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
    writer, places = planner.script, list(range(1, rule.reasons + 1))
    numbers = [e for e in sharing.expressions if e.term in planner.weights.counts.numbers]
    groups = [
        _highest(sharing, columns or (), expressions or (), rule)
        for columns, expressions in zip_longest(sharing.groups(), chunks(numbers, AT_ONCE))
    ]
    words = [
        writer.render(
            "scoring/word_bids",
            contributions=key_contributions(plan, keys),
            decided=sharing.decided,
            facts=rule.facts,
            margin=margin_of(writer, amounts(plan), "decided"),
            least=LEAST_BID,
        )
        for keys in sharing.key_sums
        if planner.terms[keys.term or 0].gives_reasons
    ]
    if words or groups[1:]:
        listed = [writer.render("scoring/listed_bids", bids=own, places=places) for own in groups]
        bids = writer.union(listed + words)
        if groups[1:]:  # a statement for each, since one for all takes far longer to plan
            bids = writer.sql("SELECT * FROM {}", writer.scratch("bids", *listed, *words))
        groups = [writer.render("scoring/highest_bids", bids=bids, places=places)]
    if not groups:
        return None
    return writer.render("scoring/reasons", bids=groups[0], facts=rule.facts, places=places)


def _highest(
    sharing: Sharing, columns: Sequence[int], numbers: Sequence[ScoreExpression], rule: Rule
) -> Sql:
    """Each row's highest bids among some columns and Gaussians: (line, bid1, shown1, ...)."""
    planner = sharing.plan.planner
    writer, formula = planner.script, planner.script.formulas("scoring/sharing")
    stages = merged([sharing.shared(columns), *(expression.stages for expression in numbers)])
    stages += sharing.bids(columns)
    bids, texts = list(stages[-1].values), {}
    for expression in numbers:
        i = expression.term or 0
        opening, closing = planner.terms[i].frame()
        value = writer.formulas("terms/key_text")("value_or_number", *key_of(writer, expression))
        texts[of("mean_bid", i)] = writer.sql("{} || {} || {}", opening, value, closing)
    stages += _mean_bids(sharing.plan, numbers)
    selected, above = [writer.sql("{} AS line", LINE)], None
    for n in range(1, rule.reasons + 1):
        stages.append(Stage({of("place", n): formula("highest", [*bids, *texts], above)}))
        above = of("place", n)
        shown = pick(writer, above, {0: writer.macro("as_text", None), **texts})
        selected.append(writer.sql("{0} AS bid{2}, {1} AS shown{2}", above, shown, n))
    return writer.sql("SELECT {} FROM {} AS placed", selected, sharing.rows(stages))


def _mean_bids(plan: Plan, numbers: Sequence[ScoreExpression]) -> list[Stage]:
    """A Gaussian bids if the row's number lies on its class's side of the overall mean."""
    writer, margins, bids = plan.planner.script, {}, {}
    for expression in numbers:
        i, by_class = expression.term or 0, amounts(plan, expression)
        mean, sides = leanings(plan.planner.weights.counts.numbers[i])
        side = pick(writer, TOWARD, {**sides, -1: 0})
        own, rival = (pick(writer, k, by_class) for k in (TOWARD, AGAINST))
        margins[of("adds", i)] = writer.sql(
            "CASE WHEN ({} - {}) * {} > 0 THEN {} - {} END",
            expression.number,
            mean,
            side,
            own,
            rival,
        )
        fact = writer.sql("({} + {})", mean_fact(plan.planner.model, i), TOWARD)
        bids[of("mean_bid", i)] = writer.formulas("scoring/sharing")(
            "bid", of("adds", i), fact, LEAST_BID
        )
    return [Stage(margins), Stage(bids)]
