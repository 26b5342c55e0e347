"""The steps of training, in order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Family, Source, Sql
from bayesdb.errors import DataError
from bayesdb.model.attributes import Attribute, Kind, check_values
from bayesdb.model.counts import Counts
from bayesdb.model.definition import Model, Training
from bayesdb.model.terms import GaussianTerm
from bayesdb.training.counting import NO_FOLDS, Tally, count_terms, merge_notes
from bayesdb.training.judging import judge_columns
from bayesdb.training.label import find_label
from bayesdb.training.naive import naive_term
from bayesdb.training.options import TrainingOptions
from bayesdb.training.rows import LabelledRows


@dataclass(frozen=True)
class Plan:
    """What will be learnt from which rows. Nothing in it was fitted to the classes."""

    rows: LabelledRows
    options: TrainingOptions
    attributes: tuple[Attribute, ...]
    model: Model
    """The model so far: it has no terms."""


def train(engine: Engine, source: Source, options: TrainingOptions) -> tuple[Model, Counts]:
    return fit(make_plan(engine, source, options))


def make_plan(engine: Engine, source: Source, options: TrainingOptions) -> Plan:
    found = find_label(engine, source, options)
    prior = options.prior_of(found.label.classes)
    rows = LabelledRows.of(engine, source, found, options.weight)
    kinds, left_out = judge_columns(rows, options, missing_is_value=False)
    if prior == "words" and Kind.TEXT not in kinds.values():
        raise DataError("--prior words needs a text column. Name one with --text.")
    attributes = list(_attributes(source, kinds))
    present = check_values(engine, rows.relation(), attributes)
    training = Training(
        source.title,
        tuple(column.name for column in source.columns if column.name != ROW),
        rows.size,
        found.unlabelled_rows,
        rows.weight_column.name if rows.weight_column else None,
        kinds,
        left_out,
        tuple(merge_notes(engine, found.merged, {0: found.label.column})),
    )
    return Plan(
        rows,
        options,
        tuple(
            replace(a, coverage=present.get(a.column, rows.size) / rows.size) for a in attributes
        ),
        Model(found.label, (), "naive", prior, training),
    )


def fit(plan: Plan) -> tuple[Model, Counts]:
    return naive_model(plan, count_naive(plan))


def count_naive(plan: Plan, fold: Sql = NO_FOLDS) -> Tally:
    terms = [naive_term(attribute, plan.options, plan.rows.size) for attribute in plan.attributes]
    return count_terms(plan.rows, terms, plan.options.case_sensitive, fold)


def naive_model(plan: Plan, tally: Tally, without: int | None = None) -> tuple[Model, Counts]:
    """The model of all folds of a tally, or of all but one."""
    counts = tally.counts(plan.rows.engine, without)
    terms = tally.terms
    if plan.options.m == "rows":  # known only now, as rows have weights and folds
        size = sum(counts.classes)
        terms = tuple(
            term
            if isinstance(term, GaussianTerm)
            else naive_term(term.attribute, plan.options, size)
            for term in terms
        )
    training = replace(plan.model.training, notes=plan.model.training.notes + tally.notes)
    return replace(plan.model, terms=terms, training=training), counts


def _attributes(source: Source, kinds: dict[str, Kind]) -> Iterator[Attribute]:
    for column in source.columns:
        if (kind := kinds.get(column.name)) == Kind.DATE:
            parts = ["month", "weekday", *(["hour"] if column.family != Family.DATE else [])]
            yield from (Attribute(column.name, kind, part) for part in parts)
        elif kind:
            yield Attribute(column.name, kind)
