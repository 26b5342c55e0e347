"""From probabilities to a decision: by cost, by a threshold, or only when sure enough."""

from collections.abc import Mapping, Sequence

from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.model.definition import Label
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sums import pick


def ranked(
    engine: Writer,
    scored: Sql,
    kept: Sequence[object],
    label: Label,
    live: Sequence[int],
    rule: Rule,
    ranks: int,
) -> tuple[Sql, list[Name]]:
    """Adds to a relation of probabilities the class to predict, then the likeliest others."""
    odds = {k: Name(f"bayesdb_e{k}") for k in live}
    kept = [*kept, *odds.values(), Name("bayesdb_total")]
    if rule.costs is not None:
        savings = {k: _saving(engine, label, rule, k, odds) for k in live}
        scored, chosen = choose(engine, scored, kept, savings)
    elif rule.threshold and len(live) == 2:
        k, share = rule.threshold
        merits = {k: engine.sql("{} / bayesdb_total", odds[k]), 1 - k: share}
        scored, chosen = choose(engine, scored, kept, merits)
    else:
        chosen = [Name("bayesdb_best")]
    for _ in range(1, min(ranks, len(live))):
        scored, chosen = choose(engine, scored, kept, odds, chosen)
    return scored, chosen


def choose(
    engine: Writer,
    rows: Sql,
    kept: Sequence[object],
    merits: Mapping[int, object],
    chosen: Sequence[Name] = (),
) -> tuple[Sql, list[Name]]:
    """Adds a column to `chosen`: the key of the highest merit that those columns do not hold."""
    if chosen:
        pattern = "CASE WHEN {} IN ({}) THEN {} ELSE {} END"
        merits = {k: engine.sql(pattern, k, chosen, -1e299, merit) for k, merit in merits.items()}
    name = f"bayesdb_choice{len(chosen)}"
    query = engine.subquery(
        "scoring/choose", scored=rows, kept=[*kept, *chosen], merits=merits, chosen=name
    )
    return query, [*chosen, Name(name)]


def _saving(engine: Writer, label: Label, rule: Rule, k: int, odds: Mapping[int, Name]) -> Sql:
    """What predicting a class saves against a cost of 1, times the sum of the odds."""
    savings = {j: 1 - rule.cost(label.classes[j], label.classes[k]) for j in odds}
    parts = (engine.sql("{} * {}", odds[j], saving) for j, saving in savings.items() if saving)
    return engine.dialect.total([0.0, *parts])


def confidence(writer: Writer, live: Sequence[int], rule: Rule, chosen: Name) -> Sql:
    """The probability of the class that `ranked` put first."""
    if rule.costs is None and rule.threshold is None:
        return Sql("1 / bayesdb_total")
    return pick(writer, chosen, {k: Sql(f"bayesdb_e{k} / bayesdb_total") for k in live})


def if_sure(writer: Writer, rule: Rule, confidence: Sql, value: object) -> Sql:
    """A value, or NULL in a row that stays undecided."""
    if rule.min_confidence is None:
        return writer.sql("{}", value)
    sure = "CASE WHEN {} >= {} - 1e-12 THEN {} END"
    return writer.sql(sure, confidence, rule.min_confidence, value)
