"""What each term adds to each row's scores, and how to put that into words.

A relation of contributions is called `parts`: (line, term, value, number, weight columns...).
"""

from collections.abc import Mapping

from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.scoring.planner import LINE, Plan
from bayesdb.scoring.sums import pick, summands, sums_query
from bayesdb.terms.base import Term, by_kind
from bayesdb.terms.expressions import KeySum, ScoreExpression, Stage

ZERO_COUNT = -1000
"""Under --alpha 0, what stands for the ln 0 of a value that a class never had."""


def key_contributions(plan: Plan, keys: KeySum) -> Sql:
    return plan.planner.script.render(
        "scoring/key_contributions",
        keys=keys.keys(plan.source, {"line": plan.line}),
        weights=keys.table,
        term=keys.term,
        scaled=keys.scaled,
        columns=plan.planner.weights.columns,
    )


def expression_contributions(plan: Plan, expression: ScoreExpression) -> Sql:
    writer, columns = plan.planner.script, plan.planner.weights.columns
    value, number = key_of(writer, expression)
    shown = {Name("line"): LINE, Name("value"): value, Name("number"): number}
    lined = [expression, ScoreExpression({}, stages=[Stage({LINE: plan.line})])]
    sums = sums_query(writer, plan.source, [], lined, columns, shown)
    renamed = [writer.sql("{} AS {}", Name(f"bayesdb_{c}"), Name(c)) for c in columns]
    query = "SELECT line, {} AS term, value, number, {} FROM ({}) AS sums"
    return writer.sql(query, expression.term, renamed, sums)


def key_of(writer: Writer, expression: ScoreExpression) -> tuple[object, object]:
    """A row's `value` and `number` in one term's expression."""
    no_text, no_number = writer.macro("as_text", None), writer.macro("as_double", None)
    return expression.value or no_text, expression.number or no_number


def amounts(plan: Plan, expression: ScoreExpression | None = None) -> dict[int, Sql]:
    """For each class, what an expression, or else a row of `parts`, adds to its score."""
    writer, weights = plan.planner.script, plan.planner.weights

    def part(name: str) -> object:
        own = expression and writer.dialect.total(summands([expression], name))
        return own or Name(name, "parts")

    pattern = "({0} + ({1}) * {2})" if weights.counts_zeros else "({0})"
    return {
        k: writer.sql(pattern, part(f"w{k}"), part(f"z{k}"), ZERO_COUNT) for k in weights.classes
    }


def margin_of(writer: Writer, by_class: Mapping[int, object], alias: str) -> Sql:
    """The amount of the class in a relation's `toward`, less that of the one in its `against`."""
    toward, against = (pick(writer, Name(k, alias), by_class) for k in ("toward", "against"))
    return writer.sql("{} - {}", toward, against)


def reason_text(writer: Writer, terms: Mapping[int, Term]) -> tuple[Sql, Sql]:
    """A row of `parts`, whose key is no numbered one, in words; and the joins that this needs."""
    frames, key_texts = [], list[Sql]()
    named = [(-1, "", "")]
    for kind, own in by_kind(terms):
        for i, term in own.items():
            frames.append((i, len(key_texts), *term.frame()))
            if isinstance(labels := term.labels(), Mapping):
                named += [(i, *label) for label in labels.items()]
        key_texts.append(kind.key_text(writer))
    formulas = writer.formulas("scoring/reason_text")
    return formulas("text", key_texts), formulas(
        "joins",
        writer.literal_rows(["term", "kind", "opening", "closing"], frames),
        writer.literal_rows(["term", "value", "label"], named),
    )
