"""Scoring each fold of a table with a model that never saw it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bayesdb.api.training_set import TrainingSet
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source, Sql
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.model.result_columns import ColumnNamer
from bayesdb.scoring.layout import Layout, make_layout
from bayesdb.scoring.numbering import numbered
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.ranking import with_ranks
from bayesdb.scoring.rule import make_rule
from bayesdb.scoring.runner import prepare, result_queries
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.counts import Counts
from bayesdb.training.folds import PART, FoldOptions, Folds, Split, deal
from bayesdb.training.label_expression import with_expression
from bayesdb.training.periods import Period
from bayesdb.training.rows import LabelledRows
from bayesdb.training.trainer import (
    Setup,
    auto_model,
    checked_features,
    count_terms,
    labelled_rows,
    naive_model,
    set_up,
)

if TYPE_CHECKING:
    from bayesdb.related.extending import Links


@dataclass(frozen=True)
class OutOfFold:
    rows: Source
    """Results, as `layout` has them, with the number of their fold in the column `fold`."""
    layout: Layout
    fold: str
    periods: Sequence[Period]
    model: Model
    """What every fold's model has in common. It has no terms."""
    labelled: LabelledRows
    """The rows that were dealt into folds."""


def out_of_fold(
    engine: Engine,
    training_set: TrainingSet,
    folding: FoldOptions,
    deciding: Deciding = Deciding(),  # noqa: B008 - frozen
    keeps_columns: bool = False,
) -> OutOfFold:
    source, options = training_set.source, training_set.options
    fold_name = ColumnNamer(source.columns, engine.dialect.name_bytes).take("fold")
    lined, queries, profiled = numbered(engine, source)[0], list[Sql](), None
    if links := replace(training_set, source=lined).links(engine):
        labelled, hold_out = labelled_rows(engine, lined, links.options)
        folds = deal(labelled, (), hold_out, folding)
        setups = _related_setups(labelled, links, folds)
    else:
        whole = set_up(engine, lined, options)
        labelled = whole.rows
        folds = deal(labelled, whole.model.features, whole.hold_out, folding)
        setups = iter([(_of_rows(whole, folds.source), folds.splits)])
    for split, setup, (model, counts) in _models(folds, setups, bool(deciding.reasons)):
        tested = folds.rows_in(engine, setup.rows.source, [split.tested])
        if model.method == "auto":  # each has categories of its own
            profile = take_profile(engine, model, tested)
        elif setup is not profiled:
            profiled, profile = setup, take_profile(engine, model, setup.rows.source)
        if deciding.precision:
            from bayesdb.api.curve import with_curve

            learnt = folds.rows_in(engine, folds.source, split.trained)
            learnt = replace(learnt, columns=source.columns, line=None)
            model = with_curve(engine, model, replace(training_set, source=learnt))
        rule = make_rule(engine, model, counts, deciding)
        keep = () if keeps_columns else [model.label.column]
        layout = make_layout(engine, model.label, source, keep, rule)
        weights = derive_weights(engine, model, counts)
        plan = prepare(engine, model, weights, profile, tested, lined=bool(rule.reasons))
        queries += result_queries(engine, plan, layout, rule, extra={fold_name: split.fold})
    pooled = engine.scratch("out_of_fold", *with_ranks(engine, queries, layout, rule, [fold_name]))
    training = replace(setup.model.training, suspects=model.training.suspects)
    common = with_expression(replace(setup.model, training=training), training_set.expression)
    rows = Source(pooled, engine.columns(pooled), source.title)
    return OutOfFold(rows, layout, fold_name, folds.periods, common, labelled)


_Setups = Iterator[tuple[Setup, Sequence[Split]]]
"""Each has all rows with their parts, and serves some splits."""


def _related_setups(rows: LabelledRows, links: "Links", folds: Folds) -> _Setups:
    """Features are chosen by the classes of rows that are not tested."""
    engine = rows.engine
    is_once = folds.periods or all(table.is_look_up for table, _ in links.opened)
    for splits in [folds.splits] if is_once else [[split] for split in folds.splits]:
        untested = folds.rows_in(engine, folds.source, splits[0].trained)
        extended = links.extend(folds.source, choose_on=untested)
        columns = [column for column in extended.source.columns if column.name != PART.name]
        setup = set_up(engine, replace(extended.source, columns=columns), extended.options)
        # The rows have their features already, so scoring must not look them up again.
        model = replace(extended.remembered_by(setup.model), related=())
        training = replace(model.training, unlabelled_rows=rows.found.unlabelled_rows)
        setup = replace(setup, model=replace(model, training=training))
        yield _of_rows(setup, extended.source), splits


def _models(
    folds: Folds, setups: _Setups, are_shown: bool
) -> Iterator[tuple[Split, Setup, tuple[Model, Counts]]]:
    """One count serves all folds of `naive`, unless reasons need how many texts have each word."""
    for setup, splits in setups:
        engine, source = setup.rows.engine, setup.rows.source
        if setup.model.method == "naive" and not (folds.periods or are_shown):
            tally = count_terms(setup, engine.sql("source.{}", PART))
            yield from ((s, setup, naive_model(setup, tally, without=s.tested)) for s in splits)
            continue
        for split in splits:
            size = sum(folds.sizes[part] for part in split.trained)
            own = _of_rows(setup, folds.rows_in(engine, source, split.trained), size)
            if folds.periods:  # the past must not know how far later numbers reach
                features = checked_features(own.rows, own.model.features)
                own = replace(own, model=replace(own.model, features=tuple(features)))
            if setup.model.method == "naive":
                yield split, setup, naive_model(own, count_terms(own))
            else:
                yield split, setup, auto_model(own)


def _of_rows(setup: Setup, source: Source, size: int | None = None) -> Setup:
    """The same setup for other rows, which are as many unless `size` says otherwise."""
    rows = replace(setup.rows, source=source, size=size or setup.rows.size)
    training = replace(setup.model.training, rows=rows.size)
    return replace(setup, rows=rows, model=replace(setup.model, training=training))
