"""The query that gives the rows of results: the decision, probabilities, runners-up and reasons."""

from collections.abc import Mapping

from bayesdb.engines.sql import ROW, Name, Sql
from bayesdb.features.classes import label_text
from bayesdb.features.feature import has_text
from bayesdb.scoring.decisions import confidence, if_sure, ranked
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.planner import Plan
from bayesdb.scoring.ranking import DOUBT
from bayesdb.scoring.reasons import strongest_reasons
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.sums import pick
from bayesdb.terms.expressions import Join

_MOST_SORTED_CELLS = 5_000_000  # results up to this size are stored in the file's order
_CELLS_IN_A_TEXT = 100  # one thread stores what is sorted, and a text takes as long as so many
_MOST_CARRIED = 200  # columns; beyond, planning them takes longer than joining as many rows


def result_query(
    plan: Plan,
    layout: Layout,
    rule: Rule,
    labels: Mapping[str, int] | None = None,
    extra: Mapping[str, object] | None = None,
) -> Sql:
    """For `p_actual`, `labels` has the class of each spelling of the label.

    Under --rank the rows must still go through `with_ranks`.
    """
    writer, live, label = plan.planner.script, plan.planner.weights.classes, layout.label
    copied = [plan.source.require(name, "--keep") for name in layout.copied]
    line = [plan.source.line] if layout.reasons and plan.source.line else []
    carried = list(dict.fromkeys([*copied, *line])) or plan.source.columns[:1]
    copied_on = plan.source.line if _joins_copies(plan, len(copied)) else None
    if copied_on:
        actual_column = plan.source.find(layout.actual) if layout.actual else None
        carried = [copied_on, *filter(None, [actual_column])]
    chances: dict[int, object] = {
        k: Sql(f"bayesdb_e{k} / bayesdb_total") if k in live else 0.0
        for k in range(len(label.classes))
    }
    probabilities, ranks = plan.probabilities(carried), 1 + len(layout.choices)
    scored, chosen = ranked(writer, probabilities, carried, label, live, rule, ranks)
    names = {k: writer.sql("CAST({} AS {})", label.classes[k], Sql(label.type)) for k in live}
    picks = [(pick(writer, c, names), pick(writer, c, chances)) for c in chosen]
    guess, sureness = picks[0][0], confidence(writer, live, rule, chosen[0])

    joins, no_number = [], writer.macro("as_double", None)
    added: dict[str, object] = {layout.predicted: guess, layout.confidence: sureness}
    added |= zip(layout.probabilities.values(), chances.values(), strict=False)
    if layout.p_actual and labels and layout.actual:
        actual = label_text(writer, plan.source.require(layout.actual, "--label"))
        classes = writer.literal_rows(["bayesdb_spelling", "bayesdb_class"], list(labels.items()))
        joins.append(Join(classes, Name("actual"), writer.sql("bayesdb_spelling = {}", actual)))
        added[layout.p_actual] = pick(writer, Sql("actual.bayesdb_class"), {**chances, -1: 0.0})
    elif layout.p_actual:
        added[layout.p_actual] = no_number
    if layout.p_ranked and rule.rank is not None:
        others = [Name(f"bayesdb_e{k}") for k in live if k != rule.rank]
        added |= {layout.p_ranked: chances[rule.rank], DOUBT: writer.dialect.total([0.0, *others])}
    if layout.best_guess:
        added[layout.predicted] = if_sure(writer, rule, sureness, guess)
        added[layout.best_guess] = guess
    nothing = writer.sql("CAST(NULL AS {})", Sql(label.type)), no_number
    for rank, columns in enumerate(layout.choices, 1):
        added |= zip(columns, picks[rank] if rank < len(picks) else nothing, strict=True)
    if layout.reasons and (table := strongest_reasons(plan, rule)):
        joins.append(Join(table, Name("reasons"), writer.sql("reasons.line = {}", plan.line)))
        added |= {name: Name(f"reason{n}", "reasons") for n, name in enumerate(layout.reasons, 1)}
    else:
        added |= dict.fromkeys(layout.reasons, writer.macro("as_text", None))
    added |= extra or {}
    width = len(copied) + len(added) + _CELLS_IN_A_TEXT * has_text(plan.planner.model.features)
    is_small = plan.planner.profile.rows * width <= _MOST_SORTED_CELLS
    return writer.render(
        "scoring/results",
        probabilities=scored,
        copied=copied,
        copies=copied_on and plan.source.relation,
        line=copied_on,
        added=added.items(),
        joins=joins,
        order=Name(ROW) if is_small and not layout.rank and plan.source.find(ROW) else None,
    )


def _joins_copies(plan: Plan, width: int) -> bool:
    """Whether to score rows apart from their many columns, which every step would plan anew."""
    return width > _MOST_CARRIED and 0 < plan.planner.profile.rows <= width
