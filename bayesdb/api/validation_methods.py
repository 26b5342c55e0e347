"""The methods of `Database` that test a way of training."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api.keywords import takes
from bayesdb.api.model_source import recipe_of, training_rows_of
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source
from bayesdb.files.options import ReadOptions
from bayesdb.model.deciding import Deciding
from bayesdb.options import pick
from bayesdb.scoring.options import DecisionOptions
from bayesdb.scoring.rule import overruled, read_deciding
from bayesdb.store.results import ResultStore
from bayesdb.training.options import TrainingOptions

if TYPE_CHECKING:
    from bayesdb.api.cross_validate import CrossValidation
    from bayesdb.api.keyword_types import Training


class ValidationMethods(Session):
    @takes(DecisionOptions, ReadOptions, TrainingOptions)
    def cross_validate(
        self,
        table: object = None,
        *,
        model: str | None = None,
        folds: int = 10,
        seed: int = 0,
        every: str | None = None,
        shuffle: bool = False,
        into: str | None = None,
        **options: Unpack[Training],
    ) -> CrossValidation:
        """Measures how well training does on rows that it has not seen.

        With `model`, that is training and deciding as it does, by default on the table that it had.
        """
        from bayesdb.api.cross_validate import cross_validate
        from bayesdb.training.folds import FoldOptions

        engine, reading = self.engine, pick(ReadOptions, options)
        training = pick(TrainingOptions, options)
        folding = FoldOptions(folds, seed, every, shuffle)
        with self._job(writes=bool(into)):
            kept = Deciding()
            if model is not None:
                stored, training = recipe_of(engine, model, training)
                kept, table = stored.deciding, training_rows_of(stored) if table is None else table
            table = "train" if table is None else table
            target = ResultStore(engine).target(into, [table]) if into else None
            given = read_deciding(engine, pick(DecisionOptions, options))
            deciding = overruled(kept, given)
            source = open_source(engine, table, reading)
            with engine.transaction():
                return cross_validate(engine, source, training, folding, deciding, target)
