"""Each row's reasons: the contributions that most favour its decision over the runner-up."""

from collections.abc import Mapping, Sequence

from bayesdb.engines.base import chunks
from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.scoring.addends import Addend, looked_up, pick, sums_query
from bayesdb.scoring.contributions import Contributions, Single
from bayesdb.scoring.decisions import choose
from bayesdb.scoring.scores import MOST_JOINS
from bayesdb.scoring.table_scores import TableScores


def strongest_reasons(scores: TableScores, decided: Sql, count: int) -> Name | None:
    """The table of sql/scoring/reasons.sql. `decided` has (line, toward, against)."""
    engine, contributions = scores.engine, Contributions(scores)
    table = engine.scratch("decided", decided)
    margins = [
        _strongest_singles(scores, contributions, singles, table, count)
        for singles in chunks(contributions.singles(), MOST_JOINS)
    ]
    margin = _margin(engine, contributions.amounts())
    margins += [
        engine.render("scoring/reason_margins", contributions=query, decided=table, margin=margin)
        for query in contributions.of_keys(stems=False)
    ]
    if not margins:
        return None
    wording, phrasebook = contributions.wording()
    query = engine.render(
        "scoring/reasons",
        margins=engine.union(margins),
        count=count,
        wording=wording,
        phrasebook=phrasebook,
    )
    return engine.scratch("reasons", query)


def _margin(engine: Writer, amounts: Mapping[int, Sql]) -> Sql:
    toward, against = (pick(engine, Name(k, "decided"), amounts) for k in ("toward", "against"))
    return engine.sql("{} - {}", toward, against)


def _strongest_singles(
    scores: TableScores,
    contributions: Contributions,
    singles: Sequence[Single],
    decided: Name,
    count: int,
) -> Sql:
    """Ranks terms within each row, so that only `count` of them need a row of their own."""
    engine = scores.engine
    columns = {
        kind: {single.term: Name(f"{kind}{single.term}") for single in singles}
        for kind in ("value", "number", "margin")
    }
    shown: dict[Name, object] = {Name("line"): Name("line", "decided")}
    for single in singles:
        amounts = contributions.amounts(single.addend)
        cells = (single.value, single.number, _margin(engine, amounts))
        shown |= zip((names[single.term] for names in columns.values()), cells, strict=True)
    addends: list[Addend] = [single.addend for single in singles]
    addends.append(looked_up(engine, decided, "decided", {"line": scores.line()}, {}))
    ranked = engine.sql("({})", sums_query(engine, scores.source, [], addends, [], shown))
    chosen: list[Name] = []
    for _ in singles[:count]:
        ranked, chosen = choose(engine, ranked, list(shown), columns["margin"], chosen)
    picked = {kind: pick(engine, Sql("term"), names) for kind, names in columns.items()}
    return engine.render("scoring/strongest_terms", ranked=ranked, chosen=chosen, **picked)
