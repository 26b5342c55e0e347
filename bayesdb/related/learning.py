"""Training on rows together with their related tables."""

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.model.definition import Model
from bayesdb.terms.counts import Counts
from bayesdb.training import trainer
from bayesdb.training.options import TrainingOptions


def train(
    engine: Engine, source: Source, options: TrainingOptions, scored: Source | None = None
) -> tuple[Model, Counts]:
    return trainer.train(engine, source, options, scored)
