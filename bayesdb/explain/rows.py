"""What `explain` says of single rows: the whole sum behind each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Row, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.model.definition import Model
from bayesdb.scoring.contributions import (
    amounts,
    expression_contributions,
    key_contributions,
    margin_of,
    reason_text,
)
from bayesdb.scoring.facts import find_facts, leanings
from bayesdb.scoring.key_entries import LINE, of
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.runner import prepare, run_steps
from bayesdb.scoring.sharing import SIDES, Sharing
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.base import Term
from bayesdb.terms.counts import MOST_KEYS, Counts

MOST_ROWS = 100  # their parts are fetched, and each row fills a screen
_LARGEST_PARTS = 3  # of a text's words; the others are shown as one sum

_Part = tuple[int, str, Sequence[float]]
"""A line, some words, and what they add to each class."""


@dataclass(frozen=True)
class Contribution:
    reason: str
    amounts: dict[str, float]
    """What it adds to each class's score, in natural logarithms."""


@dataclass(frozen=True)
class RowExplanation:
    row: int | None
    """Its number in the loaded file."""
    predicted: str
    probabilities: dict[str, float]
    scores: dict[str, float]
    contributions: list[Contribution]
    """They add up to the scores. The first is the prior."""


def explain_rows(
    engine: Engine, model: Model, counts: Counts, source: Source, where: str | None
) -> list[RowExplanation]:
    weights = derive_weights(engine, model, counts)
    profile = take_profile(engine, model, _chosen(engine, source, where))
    plan = prepare(engine, model, weights, profile, lined=True)
    classes, line = weights.classes, plan.source.line
    assert line
    names = {k: model.label.classes[k] for k in sorted(classes)}
    facts = find_facts(engine, model, counts)
    sharing = Sharing(plan, Rule(facts=facts))

    found: dict[int, dict[str, Sequence[float]]] = defaultdict(dict)
    parts = [*_column_parts(engine, sharing, facts), *_lone_parts(engine, sharing, facts)]
    for number, text, values in parts:  # those that are told by the same fact are merged
        found[number][text] = _added([values, *filter(None, [found[number].get(text)])])

    def contribution(text: str, values: Sequence[float]) -> Contribution:
        by_class = dict(zip(classes, values, strict=True))
        return Contribution(text, {name: float(by_class[k]) for k, name in names.items()})

    row = source.find(ROW)
    scored = plan.probabilities(list(dict.fromkeys([line, row or line])))
    odds = [Sql(f"bayesdb_e{k} / bayesdb_total") for k in names]
    query = "SELECT {0}, {1}, bayesdb_best, {2} FROM {3} AS scored ORDER BY {4}"
    explained = []
    for number, place, best, *chances in engine.rows(
        engine.sql(query, line, row, odds, scored, row or line)
    ):
        own = [contribution("prior", list(weights.constants.values()))]
        own += [contribution(*part) for part in found[number].items() if any(part[1])]
        totals = {name: sum(part.amounts[name] for part in own) for name in names.values()}
        probabilities = dict(zip(names.values(), chances, strict=True))
        explained.append(RowExplanation(place, names[best], probabilities, totals, own))
    return explained


def _column_parts(engine: Engine, sharing: Sharing, facts: Name) -> Iterator[_Part]:
    """Each column's, with the fact that points its way, or else just the row's value."""
    planner = sharing.plan.planner
    run_steps(engine, planner.script)
    classes, terms = planner.weights.classes, planner.model.terms
    decided = engine.rows(engine.sql("SELECT * FROM {} AS decided", sharing.decided))
    formulas = {line: sums or [0.0] * len(classes) for line, _, _, *sums in decided}
    for columns in sharing.groups():
        stages, places = sharing.shared(columns, both_ways=True), sharing.terms_of(columns)
        names = [name for stage in stages[-4:] for name in stage.values]
        names += [LINE, *(sharing.keys[i].name for i in places)]
        query = engine.sql("SELECT {} FROM {} AS shared", names, sharing.rows(stages))
        rows = [dict(zip(names, row, strict=True)) for row in engine.rows(query)]
        keys = [{i: row[sharing.keys[i].name] for i in places} for row in rows]
        weights = _weights(engine, sharing, {item for own in keys for item in own.items()})
        sides = [row[of(side, j)] for row in rows for side in SIDES for j in columns]
        stated = "SELECT fact, label || ': ' || rates FROM {} WHERE fact IN ({})"
        texts = engine.pairs(engine.sql(stated, facts, list(set(sides))))
        for (row, key), j in product(zip(rows, keys, strict=True), columns):
            parts = [[row.get(of("portion", j), 0) * amount for amount in formulas[row[LINE]]]]
            text = sharing.columns[j]
            for i in sharing.terms_of([j]):
                size, share = len(sharing.members[i]), sharing.members[i].count(j)
                parts.append([weights.get((i, key[i], k), 0) * share / size for k in classes])
                text = _in_words(terms[i], key[i]) if size == 1 else text
            fact, opposed = (
                row[of(side, j)] for side in SIDES[:: 1 if row[of("margin", j)] > 0 else -1]
            )
            text += ", given the other columns" * bool(opposed)
            yield row[LINE], texts.get(fact, text), _added(parts)


def _weights(engine: Engine, sharing: Sharing, keys: set[Row]) -> dict[Row, float]:
    """By term, key and class, for some terms' keys."""
    wanted, weights = defaultdict(list), dict[Row, float]()
    for i, key in keys:
        if key is not None:
            wanted[sharing.keys[i].entries].append(key)
    for entries, own in wanted.items():
        query = "SELECT term, value, class, weight FROM {} WHERE value IN ({})"
        weights |= {row[:3]: row[3] for row in engine.rows(engine.sql(query, entries, own))}
    return weights


def _in_words(term: Term, key: str | int | None) -> str:
    """A category's value as the row spells it, or a number's bin."""
    if isinstance(key, int) and term.bins:
        return term.bins.describe(key % MOST_KEYS, key % MOST_KEYS)
    return term.features[0].describe(str(key or "").strip())


def _lone_parts(engine: Engine, sharing: Sharing, facts: Name) -> Iterator[_Part]:
    """Those of words, tags and the textbook's numbers."""
    plan, planner = sharing.plan, sharing.plan.planner
    queries = [expression_contributions(plan, expression) for expression in sharing.expressions]
    queries += [key_contributions(plan, keys) for keys in sharing.key_sums]
    run_steps(engine, planner.script)
    if not queries:
        return
    places = {e.term or 0 for e in sharing.expressions} | {k.term or 0 for k in sharing.key_sums}
    text, joins = reason_text(engine, {i: planner.terms[i] for i in sorted(places)})
    by_class, moments = amounts(plan), planner.weights.counts.numbers
    query = engine.render(
        "explain/lone_parts",
        parts=engine.union(queries),
        decided=sharing.decided,
        margin=margin_of(engine, by_class, "decided"),
        amounts=list(by_class.values()),
        text=text,
        joins=joins,
        facts=facts,
        of_means=[-1, *moments],
    )
    found: dict[tuple[int, int], list[tuple[str, Sequence[float]]]] = defaultdict(list)
    for line, i, number, label, k, rates, *values in engine.rows(query):
        if rates and i in moments:
            mean, sides = leanings(moments[i])
            rates = rates if number is not None and (number - mean) * sides[k] > 0 else None
        if any(values):
            found[line, i].append((f"{label}: {rates}" if rates else label, values))
    for (line, i), own in found.items():
        yield from ((line, *part) for part in _with_remainder(own, planner.terms[i].remainder))


def _with_remainder(
    parts: list[tuple[str, Sequence[float]]], remainder: str
) -> list[tuple[str, Sequence[float]]]:
    """The largest few and the sum of the others, if those have a name."""
    if not remainder or len(parts) <= _LARGEST_PARTS + 1:
        return parts
    parts = sorted(parts, key=lambda part: -max(map(abs, part[1])))
    others = [values for _, values in parts[_LARGEST_PARTS:]]
    return [*parts[:_LARGEST_PARTS], (f"{len(others)} {remainder}", _added(others))]


def _added(lists: Sequence[Sequence[float]]) -> list[float]:
    return [*map(sum, zip(*lists, strict=True))]


def _chosen(engine: Engine, source: Source, where: str | None) -> Source:
    query = engine.sql("SELECT * FROM {} WHERE ({}\n)", source, Sql(where or "TRUE"))
    limited = "SELECT * FROM ({}\n) AS chosen LIMIT {}"
    table = engine.scratch(
        "chosen", engine.sql(limited, engine.check_select(query.text), MOST_ROWS + 1)
    )
    if not 0 < (size := engine.value(engine.sql("SELECT count(*) FROM {}", table))) <= MOST_ROWS:
        matches = f"more than {MOST_ROWS} rows" if size else "no row"
        raise DataError(
            f"That picks {matches} of {quoted(source.title)}. Pick a few with --where, "
            'as in --where "bayesdb_row = 6".'
        )
    return replace(source, relation=table, line=None)
