"""Running a plan: making its working tables in the database."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source, Sql
from bayesdb.features.classes import MOST_SPELLINGS, check_class_count, label_text, match_classes
from bayesdb.features.feature import has_text
from bayesdb.model.definition import Model
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.numbering import numbered
from bayesdb.scoring.planner import Plan, Planner
from bayesdb.scoring.profile import Profile
from bayesdb.scoring.result_rows import result_query
from bayesdb.scoring.rule import Rule
from bayesdb.scoring.script import Script
from bayesdb.terms.base import Weights

_MANY_TEXTS = 0.05  # of training's rows; fewer may have far fewer keys than the model


def run_steps(engine: Engine, script: Script) -> None:
    while script.steps:
        step = script.steps.pop(0)
        create = engine.create_scratch if step.holds_rows else engine.create_summary
        create(step.table, list(step.queries))


def quick_joins(engine: Engine, planner: Planner) -> AbstractContextManager[None]:
    """The context in which to run a planner's queries."""
    model, rows = planner.model, planner.profile.rows
    has_many_keys = has_text(model.features) and rows > _MANY_TEXTS * model.training.rows
    return engine.joins_as_written() if has_many_keys else nullcontext()


def prepare(
    engine: Engine,
    model: Model,
    weights: Weights,
    profile: Profile,
    part: Source | None = None,
    lined: bool = False,
) -> Plan:
    """A plan for the profiled rows or a part of them, ready to query. `lined` asks for a line."""
    engine.activity = f"Scoring {profile.source.title}"
    script, source = Script(engine.dialect, engine.scratch_name), part or profile.source
    planner = Planner(
        script, model, weights, profile, part is None, _all_known(engine, model, weights, profile)
    )
    source = numbered(engine, source)[0] if lined or planner.needs_lines else source
    if not part:
        source = engine.in_parts(source, profile.rows, has_text(model.features), source.line)
    plan = planner.plan(source)
    with quick_joins(engine, planner):
        run_steps(engine, script)
    return plan


def _all_known(engine: Engine, model: Model, weights: Weights, profile: Profile) -> bool:
    if not profile.counted:
        return False
    table = weights.terms[min(model.categories)].table
    return not engine.value(
        engine.render("terms/category/has_unknown", counted=profile.counted, weights=table)
    )


def result_queries(
    engine: Engine,
    plan: Plan,
    layout: Layout,
    rule: Rule,
    extra: Mapping[str, object] | None = None,
) -> list[Sql]:
    """The queries for the rows of results, ready to run. `extra` has constant columns to add."""
    labels = _label_classes(engine, plan.source, layout) if layout.p_actual else None
    queries = [result_query(batch, layout, rule, labels, extra) for batch in plan.batches()]
    with quick_joins(engine, plan.planner):
        run_steps(engine, plan.planner.script)
    return queries


def _label_classes(engine: Engine, source: Source, layout: Layout) -> dict[str, int]:
    """The class of each spelling of the label in the rows; -1 if the model lacks it."""
    if not layout.actual:
        return {}
    label, actual = layout.label, label_text(engine, source.require(layout.actual, "--label"))
    query = "SELECT DISTINCT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT {2}"
    found = engine.rows(engine.sql(query, actual, source, MOST_SPELLINGS + 1))
    check_class_count(len(found), source.title)
    matched = match_classes(engine, (text for (text,) in found), label.classes, label.matching)
    places = {name: k for k, name in enumerate(label.classes)}
    return {text: places.get(name, -1) for text, name in matched.items() if name}
