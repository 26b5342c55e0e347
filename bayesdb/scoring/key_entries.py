"""For terms that give a row one key: the key, and a table of its weight and fact by class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesdb.engines.sql import Name, Sql
from bayesdb.features.feature import Feature
from bayesdb.scoring.contributions import amounts
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.sums import pick
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.counts import MOST_KEYS
from bayesdb.terms.expressions import Join, KeySum, Stage

LINE = Name("bayesdb_reason_line")


def of(kind: str, number: int) -> Name:
    """A staged value of a term or a column."""
    return Name(f"bayesdb_{kind}{number}")


@dataclass(frozen=True)
class RowKey:
    name: Name
    stages: Sequence[Stage]
    """They give each row its key under that name. The first one is taken to have LINE."""
    entries: Name
    """The table of sql/scoring/key_entries.sql."""
    is_plain: bool
    """Whether it is of one feature."""


def row_keys(
    plan: Plan, terms: Mapping[int, Term], key_sums: Sequence[KeySum], facts: Name
) -> dict[int, RowKey]:
    """Of categories, of terms whose keys `key_sums` list by themselves, and of numbered keys."""
    categories = {i: term.category for i, term in terms.items() if term.category}
    listed = {keys.term: keys for keys in key_sums if keys.term is not None and keys.term in terms}
    numbered = {i: term for i, term in terms.items() if i not in categories and i not in listed}
    weights = next((keys.table for keys in key_sums if keys.term is None), None)
    return {
        **_category_keys(plan, categories, facts),
        **{i: _listed_key(plan, i, keys, facts) for i, keys in listed.items()},
        **_numbered_keys(plan, numbered, weights, facts),
    }


def _category_keys(plan: Plan, features: Mapping[int, Feature], facts: Name) -> dict[int, RowKey]:
    """A key is a value as the row spells it."""
    writer, matched, keys = plan.planner.script, plan.planner.matched, {}
    if not (features and matched):
        return {}
    spelt = writer.subquery("scoring/spelt_facts", facts=facts, matched=matched)
    entries = _entries(plan, matched, spelt)
    for i, feature in features.items():
        text = writer.macro("as_text", feature.read(writer, plan.source))
        stage = Stage({of("key", i): writer.sql("coalesce({}, '')", text)})
        keys[i] = RowKey(of("key", i), [stage], entries, is_plain=True)
    return keys


def _listed_key(plan: Plan, i: int, keys: KeySum, facts: Name) -> RowKey:
    writer, alias = plan.planner.script, Name(f"keys{i}")
    on = writer.sql("{}.line = source.{}", alias, LINE)
    join = Join(keys.keys(plan.source, {"line": plan.line}), alias, on)
    stages = [Stage({}), Stage({of("key", i): writer.sql("{}.value", alias)}, [join])]
    own = writer.sql("(SELECT * FROM {} WHERE term = {})", facts, i)
    return RowKey(of("key", i), stages, _entries(plan, keys.table, own), is_plain=False)


def _numbered_keys(
    plan: Plan, terms: Mapping[int, Term], weights: Name | Sql | None, facts: Name
) -> dict[int, RowKey]:
    if not terms:
        return {}
    planner, writer = plan.planner, plan.planner.script
    owned = "(SELECT CAST(floor(value / {}) AS INTEGER) AS term, weights.* FROM {} AS weights)"
    own = "(SELECT term, number AS value, class, fact, evidence FROM {} WHERE number >= 0)"
    weights = weights and writer.sql(owned, MOST_KEYS, weights)
    entries = _entries(plan, weights, writer.sql(own, facts))
    places = {feature: i for i, feature in planner.model.categories.items()}
    return {
        i: RowKey(
            of("key", i), [*stages, Stage({of("key", i): key})], entries, not terms[i].features[1:]
        )
        for kind, alike in by_kind(terms)
        for i, stages, key in kind.numbered_keys(
            alike, writer, plan.source, places, planner.matched
        )
    }


def _entries(plan: Plan, weights: Name | Sql | None, facts: Sql) -> Name:
    writer, by_class = plan.planner.script, amounts(plan)
    query = writer.render(
        "scoring/key_entries",
        weights=weights,
        facts=facts,
        classes=writer.literal_rows(["class"], [(k,) for k in by_class]),
        weight=pick(writer, Sql("classes.class"), by_class),
    )
    return writer.summary("entries", query)
