"""Counting, in SQL, how a table's predictions compare with its labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Name, Source, Sql
from bayesdb.features.classes import (
    MOST_CLASSES,
    check_class_count,
    class_name,
    label_text,
    match_classes,
)
from bayesdb.features.columns import Kind, read_column
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.predictions import Predictions
from bayesdb.metrics.ranking import TOP_SHARE, Ranking
from bayesdb.metrics.roc import Ranker, Target
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.sums import pick

LEAST_CHANCE = 1e-15
"""Keeps the log loss finite where a model ruled the actual class out."""

_MOST_CELLS = 4 * MOST_CLASSES**2


class _Cell(NamedTuple):
    """A row of sql/metrics/confusion.sql."""

    actual: str
    predicted: str
    rows: int
    loss: float
    chance: float
    segment: Any


def measure_results(
    engine: Engine, source: Source, layout: Layout, exact: bool = False
) -> Evaluation:
    """Unless `exact`, the ROC AUC of many rows is a close one; see `Ranker.rank`."""
    return Comparison(engine, Predictions.of_results(source, layout)).measure(exact)


def measure_by(
    engine: Engine, source: Source, layout: Layout, by: Name | Column | Sql
) -> dict[Any, Evaluation]:
    """The figures for each value of a column or expression, in rising order, NULL last."""
    comparison = Comparison(engine, Predictions.of_results(source, layout))
    return comparison.measure_by(engine.sql("{}", by))


class Comparison:
    """Some predictions, with the class that each spelling in them means."""

    def __init__(self, engine: Engine, predictions: Predictions) -> None:
        engine.activity = "Comparing with the labels"
        self._engine, self.predictions = engine, predictions
        classes, actual = predictions.classes, predictions.actual
        self._matched = {name: name for name in classes}
        self._cells = self._count()
        spellings = sorted({text for cell in self._cells for text in cell[:2] if text})
        check_class_count(len(spellings), predictions.source.title)
        matched = match_classes(engine, spellings, classes, predictions.matching) | {"": ""}
        if actual:
            known = set(classes)
            matched = {
                text: name if name in known else class_name(name, actual.family)
                for text, name in matched.items()
            }
        self.labels = list(dict.fromkeys([*classes, *filter(None, matched.values())]))
        self._matched = matched
        respelt = (matched[c.actual] for c in self._cells if matched[c.actual] != c.actual)
        if any(name in predictions.probabilities for name in respelt):
            self._cells = self._count()

    def measure(self, exact: bool = True, shares: Sequence[float] = (TOP_SHARE,)) -> Evaluation:
        """`shares` are those of the likeliest rows whose hits are counted."""
        rankings = self.ranker.rank(exact, shares)[0][None] if self.ranker else {}
        return self.evaluation(rankings)

    def measure_by(self, by: Sql) -> dict[Any, Evaluation]:
        """The figures for each value of an expression, in rising order, NULL last."""
        segments = defaultdict(list)
        for cell in self._count(by):
            segments[cell.segment].append(cell)
        rankings = self.ranker.rank(exact=False, by=by)[0] if self.ranker else {}
        return {
            value: self.evaluation(rankings.get(value, {}), segments[value])
            for value in sorted(segments, key=lambda value: (value is None, value))
        }

    def evaluation(
        self, rankings: Mapping[str, Ranking], counted: Sequence[_Cell] | None = None
    ) -> Evaluation:
        """The figures of all rows, or of those `counted`."""
        cells: Counter[tuple[str, str]] = Counter()
        sizes: Counter[str] = Counter()
        chances: dict[str, float] = defaultdict(float)
        losses = []
        for cell in counted or self._cells:
            truth = self._matched[cell.actual]
            cells[truth, self._matched[cell.predicted]] += cell.rows
            if truth:
                sizes[truth] += cell.rows
                chances[truth] += cell.chance
                losses.append(cell.loss)
        probabilities, expected = self.predictions.probabilities, {}
        if sizes and len(self.labels) == len(probabilities) == 2:
            pairs = (self.labels, self.labels[::-1])
            expected = {own: chances[own] + sizes[other] - chances[other] for own, other in pairs}
        areas = [ranking.roc_auc for ranking in rankings.values()]
        curves = len(sizes) if len(self.labels) > 2 else 1
        areas += [0.5] * (curves - len(areas))  # a class without a column ties in every row
        has_chances = probabilities or self.predictions.p_actual
        return Evaluation(
            labels=self.labels,
            cells=dict(cells),
            log_loss=sum(sorted(losses)) / sizes.total() if sizes and has_chances else None,
            roc_auc=fmean(sorted(areas)) if len(sizes) > 1 and probabilities else None,
            rankings=rankings,
            expected_counts=expected,
        )

    @cached_property
    def ranker(self) -> Ranker | None:
        """None without probabilities, or unless the rows are of several classes."""
        engine, source = self._engine, self.predictions.source
        whole, probabilities = self.evaluation({}), self.predictions.probabilities
        if len(whole.sizes) < 2:
            return None
        # Each class with the one whose column ranks it. Two classes have one curve between them.
        ranked = {name: name for name in whole.sizes}
        if len(self.labels) == 2:
            ranked = {str(whole.second_class): self.labels[1]}
        targets = [
            Target(
                name,
                engine.sql("coalesce(source.{}, 0)", probabilities[own]),
                engine.sql("CASE WHEN {} THEN 1 ELSE 0 END", self._is_of(name)),
                reverse=own != name,
            )
            for name, own in ranked.items()
            if own in probabilities
        ]
        if whole.unlabelled_rows:
            query = "(SELECT * FROM {} WHERE NOT {})"
            source = replace(source, relation=engine.sql(query, source, self._is_of("")))
        return Ranker(engine, source, sum(whole.sizes.values()), targets) if targets else None

    def judged(self, numbers: Mapping[str, int] | None = None) -> Sql:
        """The relation of sql/metrics/judged.sql. Classes have these numbers, or their place."""
        engine, predictions = self._engine, self.predictions
        position = numbers or {name: k for k, name in enumerate(self.labels)}
        classes = [(text, position[name]) for text, name in self._matched.items() if name]
        return engine.subquery(
            "metrics/judged",
            source=predictions.source,
            classes=engine.literal_rows(["spelling", "class"], classes),
            actual=self._actual_text(),
            guess=label_text(engine, predictions.best_guess or predictions.predicted),
        )

    @property
    def chance(self) -> Sql | None:
        """A row's probability of its actual class."""
        predictions, columns = self.predictions, self.predictions.probabilities
        if predictions.p_actual:
            return self._engine.sql("source.{}", predictions.p_actual)
        chances = {text: columns[name] for text, name in self._matched.items() if name in columns}
        if not (predictions.actual and chances):
            return None
        return pick(self._engine, self._actual_text(), chances)

    def _count(self, by: Sql | None = None) -> list[_Cell]:
        engine, predictions, actual = self._engine, self.predictions, self.predictions.actual
        query = engine.render(
            "metrics/confusion",
            source=predictions.source,
            actual=read_column(engine, actual, Kind.CATEGORY) if actual else "",
            predicted=read_column(engine, predictions.predicted, Kind.CATEGORY),
            chance=self.chance,
            least_chance=LEAST_CHANCE,
            by=by,
        )
        rows = engine.rows(engine.sql("{}\nLIMIT {}", query, _MOST_CELLS))
        if len(rows) == _MOST_CELLS:
            check_class_count(_MOST_CELLS, predictions.source.title)
        return [*map(_Cell._make, rows)]

    def _actual_text(self) -> Sql:
        assert self.predictions.actual
        return label_text(self._engine, self.predictions.actual)

    def _is_of(self, name: str) -> Sql:
        spellings = [text for text, meant in self._matched.items() if meant == name]
        return self._engine.sql("{} IN ({})", self._actual_text(), spellings)
