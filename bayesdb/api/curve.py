"""Held-out figures from folds, for a model that has none from tuning but must keep a precision."""

from dataclasses import replace

from bayesdb.api.out_of_fold import out_of_fold
from bayesdb.api.training_set import TrainingSet
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.predictions import Predictions
from bayesdb.model.definition import Model
from bayesdb.model.held_out import CURVE_STEPS, HeldOut
from bayesdb.training.folds import FoldOptions

_FOLDS = 10  # their models have most of the rows, so they are about as sure as the last
_FEWEST_TESTED = 5  # rows in a fold, so a small table gets fewer folds


def with_curve(engine: Engine, model: Model, training_set: TrainingSet) -> Model:
    """The model with `Training.held_out`. It was trained on that set."""
    training = model.training
    if training.held_out:
        return model
    count = max(2, min(_FOLDS, training.rows // _FEWEST_TESTED))
    folds = out_of_fold(engine, training_set, FoldOptions(count))
    comparison = Comparison(engine, Predictions.of_results(folds.rows, folds.layout))
    query = engine.render(
        "scoring/confidence_curve",
        judged=comparison.judged(),
        confidence=Name(folds.layout.confidence),
        steps=CURVE_STEPS,
    )
    found = comparison.measure(exact=False)
    held_out = HeldOut(
        found.compared_rows,
        found.accuracy or 0.0,
        found.log_loss or 0.0,
        found.roc_auc if len(model.label.classes) == 2 else None,
        tuple(engine.rows(query)),
    )
    return replace(model, training=replace(training, held_out=held_out))
