"""The methods of `Database` that train a model, score rows with it, and explain it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from bayesdb.api.classify import Classification, classify
from bayesdb.api.keywords import takes
from bayesdb.api.model_source import FreshModel, StoredModel, choose_model
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source, origin_of, spare_related
from bayesdb.errors import worded
from bayesdb.files.options import ReadOptions
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.options import pick
from bayesdb.scoring.options import ChoiceOptions, DecisionOptions, ResultOptions
from bayesdb.scoring.rule import make_rule, overruled, read_deciding
from bayesdb.scoring.weights import derive_weights
from bayesdb.store.entries import LATEST
from bayesdb.store.models import ModelStore
from bayesdb.store.results import ResultStore
from bayesdb.training.options import TrainingOptions

if TYPE_CHECKING:
    from bayesdb.api.keyword_types import Classifying, Reading, Training
    from bayesdb.api.predict import Given, Predictor
    from bayesdb.explain.explanation import Explanation
    from bayesdb.explain.rows import RowExplanation


class ScoringMethods(Session):
    @takes(DecisionOptions, ReadOptions, TrainingOptions)
    def train(
        self,
        table: object = "train",
        *,
        model: str | None = None,
        replace: bool = False,
        **options: Unpack[Training],
    ) -> Model:
        """Trains a model and keeps it, with its deciding options, as `latest` and as `model`."""
        engine, decisions = self.engine, pick(DecisionOptions, options)
        reading, training = pick(ReadOptions, options), pick(TrainingOptions, options)
        with self._job(writes=True):
            deciding = overruled(Deciding(), read_deciding(engine, decisions))
            ModelStore(engine).check_name(model, replace)
            fresh = FreshModel(engine, table, reading, training, deciding)
            with engine.transaction():
                trained = fresh.keep(model)
                make_rule(engine, trained, None)  # a model that could not decide is not kept
        return trained

    @takes(ResultOptions, DecisionOptions, ReadOptions, TrainingOptions)
    def classify(
        self,
        table: object,
        *,
        train: object = None,
        model: str | None = None,
        into: str | None = None,
        **options: Unpack[Classifying],
    ) -> Classification:
        """Scores rows with a stored `model`, or else with one trained afresh on `train`."""
        engine, results = self.engine, pick(ResultOptions, options)
        reading, decisions = pick(ReadOptions, options), pick(DecisionOptions, options)
        training = pick(TrainingOptions, options)
        train = "train" if train is None and model is None else train
        with self._job(writes=True):
            store, origin = ResultStore(engine), origin_of(engine, table)
            name = into or store.usual_name(origin, results.append)
            target = store.target(name, [train, table], results.append, typed=bool(into))
            origin = replace(origin, stem="") if into else origin
            with self._sparing(results.output, [train, table], decisions.cost, training.stop_words):
                spare_related(engine, results.output, training.with_, model)
                deciding = read_deciding(engine, decisions)
                chosen = choose_model(engine, model, train, reading, training, deciding)
                source = open_source(engine, table, reading, chosen)
            with engine.transaction():
                result = classify(
                    engine, *chosen.get(source), source, target, results, deciding, origin
                )
        return replace(result, notes=[*map(worded, result.notes)])

    @takes(ChoiceOptions, ReadOptions, TrainingOptions)
    def predict(
        self,
        rows: Sequence[Given],
        *,
        model: str | None = None,
        train: object = None,
        **options: Unpack[Training],
    ) -> list[str | None]:
        """The class of each row: a line of text, values in column order, or a dict.

        It is None for a row that stays undecided.
        """
        with self.predictor(model=model, train=train, **options) as predictor:
            return predictor.predict([rows] if isinstance(rows, str) else rows).classes

    @takes(ChoiceOptions, ReadOptions, TrainingOptions)
    @contextmanager
    def predictor(
        self, *, model: str | None = None, train: object = None, **options: Unpack[Training]
    ) -> Iterator[Predictor]:
        """For many calls of `predict` that share the work of reading the model."""
        from bayesdb.api.predict import Predictor

        engine, reading = self.engine, pick(ReadOptions, options)
        training = pick(TrainingOptions, options)
        model = LATEST if model is None and train is None else model
        with self._job():
            deciding = read_deciding(engine, pick(ChoiceOptions, options))
            with self._writing() if model is None else nullcontext():
                chosen = choose_model(engine, model, train, reading, training, deciding)
                with engine.transaction():
                    predictor = Predictor(engine, *chosen.get(), deciding)
            yield predictor

    @takes()
    def explain(self, *, model: str = LATEST, top: int = 5) -> Explanation:
        """Which columns matter, and the `top` values and words that point to each class."""
        from bayesdb.explain.explanation import explain_model

        with self._job(), self.engine.transaction():
            stored, counts = ModelStore(self.engine).load(model)
            weights = derive_weights(self.engine, stored, counts)
            return explain_model(self.engine, stored, weights, top)

    @takes(ReadOptions)
    def explain_rows(
        self,
        table: object,
        *,
        where: str | None = None,
        model: str = LATEST,
        **options: Unpack[Reading],
    ) -> list[RowExplanation]:
        """The whole sum behind each row that an SQL condition picks."""
        from bayesdb.explain.rows import explain_rows

        with self._job():
            stored = StoredModel(self.engine, model)
            source = open_source(self.engine, table, ReadOptions(**options), stored)
            with self.engine.transaction():
                return explain_rows(self.engine, *stored.get(), source, where)
