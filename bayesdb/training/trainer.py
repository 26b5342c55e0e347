"""The steps of training, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.constants import FEWEST_ROWS_TO_TUNE
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Source, Sql
from bayesdb.errors import DataError
from bayesdb.features.checks import check_values
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.tokens import Tokens
from bayesdb.model.definition import Model, Training
from bayesdb.terms.base import KINDS, Estimate, Form, TermOptions
from bayesdb.terms.counts import Counts
from bayesdb.terms.tally import NO_FOLDS, Tally
from bayesdb.training.date_ranges import with_first_dates
from bayesdb.training.holding_out import HoldOut, given_hold_out
from bayesdb.training.judging import judge_columns
from bayesdb.training.label import find_label, label_notes
from bayesdb.training.options import TrainingOptions
from bayesdb.training.readings import distances, features_of
from bayesdb.training.rows import LabelledRows


@dataclass(frozen=True)
class Setup:
    """What will be learnt from which rows. Nothing in it was fitted to the classes."""

    rows: LabelledRows
    options: TrainingOptions
    model: Model
    """The model so far: it has no terms."""
    hold_out: HoldOut


def train(
    engine: Engine, source: Source, options: TrainingOptions, scored: Source | None = None
) -> tuple[Model, Counts]:
    setup = set_up(engine, source, options)
    return (
        auto_model(setup, scored)
        if setup.model.method == "auto"
        else naive_model(setup, count_terms(setup))
    )


def set_up(engine: Engine, source: Source, options: TrainingOptions) -> Setup:
    rows, hold_out = labelled_rows(engine, source, options)
    found, group = rows.found, [hold_out.group] if hold_out.group else []
    prior = options.prior_of(found.label.classes)
    tuned = not options.naive and rows.size >= FEWEST_ROWS_TO_TUNE
    readings, left_out = judge_columns(rows, options.ignoring(group), tuned)
    left_out |= dict.fromkeys(group, "the group")
    kinds = {name: reading.kind for name, reading in readings.items()}
    if prior == "words" and Kind.TEXT not in kinds.values():
        raise DataError("--prior words needs a text column. Name one with --text.")
    features = checked_features(rows, list(features_of(source, readings, tuned)))
    features = features if tuned else [with_first_dates(feature, rows) for feature in features]
    features += distances(features)
    too_few = (
        f"With under {FEWEST_ROWS_TO_TUNE} rows there is nothing to tune on, so auto is naive."
    )
    training = Training(
        source.title,
        tuple(column.name for column in source.columns if column.name != ROW),
        rows.size,
        found.unlabelled_rows,
        rows.weight_column.name if rows.weight_column else None,
        kinds,
        left_out,
        tuple(label_notes(engine, found)),
        "" if tuned or options.naive else too_few,
        options.m == "rows",
        time=hold_out.time.column if hold_out.time else None,
        group=hold_out.group,
    )
    method = "auto" if tuned else "naive"
    model = Model(found.label, tuple(features), (), method, prior, training)
    return Setup(rows, options, model, hold_out)


def checked_features(rows: LabelledRows, features: Sequence[Feature]) -> list[Feature]:
    """With how often each has a value in these rows, and where its numbers lie."""
    checked = check_values(rows.engine, rows.relation(with_class=False), features)
    return [
        replace(f, coverage=own.present / rows.size, spread=None if f.transform else own.spread)
        if (own := checked.get(f.column)) and not f.since
        else f
        for f in features
    ]


def labelled_rows(
    engine: Engine, source: Source, options: TrainingOptions
) -> tuple[LabelledRows, HoldOut]:
    rows = LabelledRows.of(engine, source, find_label(engine, source, options), options.weight)
    return rows, given_hold_out(rows, options)


def auto_model(setup: Setup, scored: Source | None = None) -> tuple[Model, Counts]:
    from bayesdb.training.auto import tuned
    from bayesdb.tuning.cores import using_cores

    tally = count_terms(setup)
    numeric = {c.name for c in setup.rows.source.named(setup.options.numeric, "--numeric")}
    with using_cores(setup.rows.engine.cores):
        model = tuned(_counted_model(setup, tally), tally, setup.hold_out, scored, numeric)
    return model, tally.counts()


def count_terms(setup: Setup, fold: Sql | int = NO_FOLDS) -> Tally:
    """Counts the terms that each kind proposes for each feature."""
    given, features = setup.options, setup.model.features
    tally = Tally(setup.rows.counted(features, fold), given.case_sensitive)
    form = Form.LIMIT if given.alpha == 0 else Form.LIKELIHOOD
    m, alpha = given.m_value(setup.rows.size), 1.0 if given.alpha is None else float(given.alpha)
    options = TermOptions(
        setup.model.method == "auto",
        Estimate(form, m=m) if m else Estimate(form, alpha),
        Form(given.text_model) if given.text_model in (Form.BERNOULLI, Form.COMPLEMENT) else None,
        Tokens(given.tokens == "spaces", False, given.case_sensitive, given.stop_word_list()),
        given.ngrams,
    )
    tally.offer(
        [t for f in features for kind in list(KINDS.values()) for t in kind.propose(f, options)]
    )
    return tally


def naive_model(setup: Setup, tally: Tally, without: int | None = None) -> tuple[Model, Counts]:
    """The model of all folds of a tally, or of all but one."""
    counts = tally.counts(without)
    return _counted_model(setup, tally).with_rows(sum(counts.classes)), counts


def _counted_model(setup: Setup, tally: Tally) -> Model:
    model = setup.model
    training = replace(model.training, notes=(*model.training.notes, *tally.notes))
    features = tally.features(model.features)
    return replace(model, features=features, terms=tuple(tally.terms), training=training)
