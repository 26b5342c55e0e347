"""The rows to learn from, with a label that may be an expression, and any related tables."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.model.definition import LabelExpression, Model
from bayesdb.terms.counts import Counts
from bayesdb.training.label_expression import resolve_label, with_expression
from bayesdb.training.options import TrainingOptions
from bayesdb.training.trainer import train

if TYPE_CHECKING:
    from bayesdb.related.extending import Links


@dataclass(frozen=True)
class TrainingSet:
    source: Source
    """With the value of any label expression as a column."""
    options: TrainingOptions
    expression: LabelExpression | None

    @classmethod
    def of(cls, engine: Engine, source: Source, options: TrainingOptions) -> TrainingSet:
        return cls(*resolve_label(engine, source, options))

    def held_out_by(self, *, time: str | None = None, group: str | None = None) -> TrainingSet:
        return replace(self, options=replace(self.options, time=time, group=group))

    def links(self, engine: Engine) -> Links | None:
        """The tables of --with, if there are any."""
        if isinstance(self.options.with_, list | tuple) and not self.options.with_:
            return None
        from bayesdb.related.extending import Links

        label_inputs = self.expression.reads if self.expression else ()
        return Links(engine, self.source, self.options, label_inputs)

    def train(self, engine: Engine, scored: Source | None) -> tuple[Model, Counts]:
        """The model is tuned for the rows that will be `scored`, if those are known."""
        if links := self.links(engine):
            extended = links.extend(self.source)
            model, counts = train(engine, extended.source, extended.options, scored)
            model = extended.remembered_by(model)
        else:
            model, counts = train(engine, self.source, self.options, scored)
        return with_expression(model, self.expression), counts
