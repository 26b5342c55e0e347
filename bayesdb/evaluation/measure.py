"""Counting, in SQL, how a table's predictions compare with its labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Name, Source, Sql
from bayesdb.evaluation.metrics import Evaluation
from bayesdb.model.attributes import Kind, Matching, read_column
from bayesdb.model.definition import MOST_CLASSES
from bayesdb.model.values import (
    check_class_count,
    class_name,
    count_values,
    label_text,
    match_classes,
    merge_spellings,
)
from bayesdb.scoring.addends import pick
from bayesdb.scoring.layout import Layout

_MOST_SORTED_ROWS = 100_000
_AUC_TOLERANCE = 1e-4
_STEPS_PER_LOG_ODDS = (512, 16_384)  # the finer ones only if the coarse leave too much in doubt


def measure_results(
    engine: Engine, source: Source, layout: Layout, exact: bool = False
) -> Evaluation:
    """Unless `exact`, the ROC AUC of many rows comes from a histogram, within _AUC_TOLERANCE.

    Sorting each class's probabilities would take a quarter of the time of a whole run.
    """
    comparison = Comparison.of_results(engine, source, layout)
    return comparison.measure(layout.probabilities, layout.p_actual, exact)


def measure_columns(
    engine: Engine, source: Source, actual: Column, predicted: Column
) -> Evaluation:
    """Spellings are merged as they would be in a label that held both columns' values."""
    values = [read_column(engine, column, Kind.CATEGORY) for column in (actual, predicted)]
    counted = count_values(engine, source, dict(enumerate(values)))
    distinct = engine.value(engine.sql("SELECT count(DISTINCT value) FROM {}", counted))
    check_class_count(distinct, source.title)
    both = engine.sql("(SELECT 0 AS term, value, row_count FROM {})", counted)
    query = "SELECT DISTINCT shown, keep_case, keep_zeros FROM {} WHERE shown <> ''"
    found = engine.rows(engine.sql(query, merge_spellings(engine, both, case_sensitive=False)))
    numeric = actual.family.numeric and predicted.family.numeric
    names = {class_name(class_name(name, actual.family), predicted.family) for name, *_ in found}
    classes = sorted(names, key=float if numeric else str)
    matching = Matching(*found[0][1:]) if found else Matching()
    return Comparison(engine, source, actual, predicted, classes, matching).measure(
        {}, None, exact=True
    )


class Comparison:
    def __init__(
        self,
        engine: Engine,
        source: Source,
        actual: Column | None,
        predicted: Column,
        classes: Sequence[str],
        matching: Matching,
    ) -> None:
        engine.activity = "Comparing with the labels"
        self._engine, self._source, self._actual = engine, source, actual
        query = engine.render(
            "evaluation/confusion",
            source=source,
            actual=read_column(engine, actual, Kind.CATEGORY) if actual else "",
            predicted=read_column(engine, predicted, Kind.CATEGORY),
        )
        cells = engine.rows(engine.sql("{}\nLIMIT {}", query, 4 * MOST_CLASSES**2))
        spellings = sorted({text for cell in cells for text in cell[:2] if text})
        check_class_count(len(spellings), source.title)
        matched = match_classes(engine, spellings, classes, matching) | {"": ""}
        if actual:
            matched = {
                text: name if name in classes else class_name(name, actual.family)
                for text, name in matched.items()
            }
        self._labels = list(dict.fromkeys([*classes, *filter(None, matched.values())]))
        self._matched = matched
        self._cells: Counter[tuple[str, str]] = Counter()
        for truth, guess, count in cells:
            self._cells[matched[truth], matched[guess]] += count

    @classmethod
    def of_results(cls, engine: Engine, source: Source, layout: Layout) -> "Comparison":
        actual = source.require(layout.actual, "--actual") if layout.actual else None
        predicted = source.require(layout.predicted, "--predicted")
        classes = list(dict.fromkeys([*layout.label.classes, *layout.probabilities]))
        return cls(engine, source, actual, predicted, classes, layout.label.matching)

    def judged(self, guess: Column) -> Sql:
        """The relation of sql/evaluation/judged.sql."""
        query = self._with_classes("evaluation/judged", guess=label_text(self._engine, guess))
        return self._engine.sql("({})", query)

    def measure(
        self, probabilities: Mapping[str, str], p_actual: str | None, exact: bool
    ) -> Evaluation:
        labels, cells = self._labels, self._cells
        sizes: Counter[str] = Counter()
        guesses: Counter[str] = Counter()
        for (truth, guess), count in cells.items():
            sizes[truth] += count
            guesses[guess] += count
        sizes.pop("", None)
        columns = {
            k: Name(probabilities[c], "source") for k, c in enumerate(labels) if c in probabilities
        }
        return Evaluation(
            rows=cells.total(),
            labels=labels,
            confusion_matrix=[[cells[a, p] for p in labels] for a in labels] if sizes else None,
            undecided=[cells[name, ""] for name in labels],
            predicted_counts={name: guesses[name] for name in labels},
            log_loss=self._log_loss(columns, p_actual) if sizes else None,
            roc_auc=self._roc_auc(columns, [sizes[name] for name in labels], exact),
        )

    def _with_classes(self, template: str, **values: object) -> Sql:
        assert self._actual
        position = {name: k for k, name in enumerate(self._labels)}
        classes = [(text, position[name]) for text, name in self._matched.items() if name]
        return self._engine.render(
            template,
            source=self._source,
            classes=self._engine.literal_rows(["spelling", "class"], classes),
            actual=label_text(self._engine, self._actual),
            **values,
        )

    def _log_loss(self, columns: Mapping[int, Name], p_actual: str | None) -> float | None:
        if not (p_actual or columns):
            return None
        engine = self._engine
        chance = (
            Name(p_actual, "source") if p_actual else pick(engine, Sql("actual.class"), columns)
        )
        query = self._with_classes("evaluation/log_loss", chance=chance)
        return float(engine.value(query)) + 0.0  # never -0.0

    def _spellings(self, name: str) -> list[str]:
        return [text for text, meant in self._matched.items() if meant == name]

    def _roc_auc(
        self, columns: Mapping[int, Name], sizes: Sequence[int], exact: bool
    ) -> float | None:
        rows = sum(sizes)
        present = [k for k, size in enumerate(sizes) if 0 < size < rows]
        if not (columns and present and self._actual):
            return None
        if len(sizes) == 2:  # the other class has the same curve
            present = [1]
        areas = dict.fromkeys(present, 0.5)  # as for a class whose probability is always 0
        ranked = [
            (k, self._engine.sql("coalesce({}, 0)", columns[k]), self._spellings(self._labels[k]))
            for k in present
            if k in columns
        ]
        histograms = () if exact or rows <= _MOST_SORTED_ROWS else _STEPS_PER_LOG_ODDS
        for fineness in (*histograms, None) if ranked else ():
            query = self._engine.render(
                "evaluation/roc_areas",
                source=self._source,
                actual=label_text(self._engine, self._actual),
                blanks=self._spellings(""),
                classes=ranked,
                fineness=fineness,
            )
            worst_error = 0.0
            for k, won, level in self._engine.rows(query):
                pairs = sizes[k] * (rows - sizes[k])
                areas[k] = won / pairs
                worst_error += level / pairs / 2 / len(areas)
            if worst_error <= _AUC_TOLERANCE:
                break
        return fmean(areas.values())
