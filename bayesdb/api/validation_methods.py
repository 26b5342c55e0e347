"""The methods of `Database` that test a way of training."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api.keywords import takes
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source
from bayesdb.files.options import ReadOptions
from bayesdb.options import pick
from bayesdb.store.results import ResultStore
from bayesdb.training.options import TrainingOptions

if TYPE_CHECKING:
    from bayesdb.api.cross_validate import CrossValidation
    from bayesdb.api.keyword_types import Training


class ValidationMethods(Session):
    @takes(ReadOptions, TrainingOptions)
    def cross_validate(
        self,
        table: object = "train",
        *,
        folds: int = 10,
        seed: int = 0,
        into: str | None = None,
        **options: Unpack[Training],
    ) -> CrossValidation:
        """Measures how well training does on rows that it has not seen."""
        from bayesdb.api.cross_validate import cross_validate

        engine, reading = self.engine, pick(ReadOptions, options)
        training = pick(TrainingOptions, options)
        with self._job(writes=bool(into)):
            target = ResultStore(engine).target(into, [table]) if into else None
            source = open_source(engine, table, reading)
            with engine.transaction():
                return cross_validate(engine, source, training, folds, seed, target)
