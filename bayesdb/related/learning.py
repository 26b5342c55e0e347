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
    if isinstance(options.with_, list | tuple) and not options.with_:
        return trainer.train(engine, source, options, scored)
    from bayesdb.related.extending import Links

    extended = Links(engine, source, options).extend(source)
    model, counts = trainer.train(engine, extended.source, extended.options, scored)
    return extended.remembered_by(model), counts
