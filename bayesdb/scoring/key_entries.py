"""For terms that give a row one key: the key, and a table of its weight and fact by class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesdb.engines.sql import Name, Sql
from bayesdb.scoring.contributions import amounts
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.sums import pick
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.counts import MOST_KEYS
from bayesdb.terms.expressions import Join, KeySum, Stage

LINE = Name("bayesdb_reason_line")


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
    """Of categories, of terms with numbered keys, and of those whose keys `key_sums` list."""
    planner, writer, source = plan.planner, plan.planner.script, plan.source
    names, keys = {i: Name(f"bayesdb_key{i}") for i in terms}, {}
    if planner.matched and (categories := [i for i, term in terms.items() if term.category]):
        spelt = "(SELECT facts.term, matched.value, class, fact, evidence FROM {} AS facts JOIN {} "
        spelt += "AS matched ON matched.term = facts.term AND matched.shown = facts.value)"
        entries = _entries(plan, planner.matched, writer.sql(spelt, facts, planner.matched))
        for i in categories:
            value = writer.macro("as_text", terms[i].features[0].read(writer, source))
            stage = Stage({names[i]: writer.sql("coalesce({}, '')", value)})
            keys[i] = RowKey(names[i], [stage], entries, True)
    for listed in key_sums:
        if (i := listed.term) is not None and i in terms:
            alias, own = Name(f"keys{i}"), "(SELECT * FROM {} WHERE term = {})"
            on = writer.sql("{}.line = source.{}", alias, LINE)
            join = Join(listed.keys(source, {"line": plan.line}), alias, on)
            stages = [Stage({}), Stage({names[i]: writer.sql("{}.value", alias)}, [join])]
            entries = _entries(plan, listed.table, writer.sql(own, facts, i))
            keys[i] = RowKey(names[i], stages, entries, False)
    if numbered := {i: term for i, term in terms.items() if i not in keys and not term.category}:
        owned = "(SELECT CAST(floor(value / {}) AS INTEGER) AS term, weights.* FROM {} AS weights)"
        table = next((listed.table for listed in key_sums if listed.term is None), None)
        own = "(SELECT term, number AS value, class, fact, evidence FROM {} WHERE number >= 0)"
        entries = _entries(
            plan, table and writer.sql(owned, MOST_KEYS, table), writer.sql(own, facts)
        )
        places = {feature: i for i, feature in planner.model.categories.items()}
        for kind, alike in by_kind(numbered):
            for i, stages, key in kind.numbered_keys(
                alike, writer, source, places, planner.matched
            ):
                stages = [*stages, Stage({names[i]: key})]
                keys[i] = RowKey(names[i], stages, entries, not terms[i].features[1:])
    return keys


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
