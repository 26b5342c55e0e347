"""The figures that follow from a confusion matrix. One that is undefined is None."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from bayesdb.metrics.intervals import Interval, paired_shares_interval, share_interval
from bayesdb.metrics.ranking import TOP_SHARE, Ranking, top_rows

MANY_CLASSES = 10
"""A reader takes in so many at a glance. Of more, the worst are shown first."""

_DOMINANT_SHARE = 0.75
"""Where one class has so many rows, a useful model may seldom predict another."""


@dataclass(frozen=True)
class ClassMetrics:
    precision: float | None
    recall: float | None
    f1: float | None
    support: int
    """How many rows are of this class, decided or not."""


@dataclass(frozen=True)
class Evaluation:
    """Predictions beside the truth. Rows without a label count only in `predicted_counts`."""

    labels: list[str]
    cells: Mapping[tuple[str, str], int]
    """The rows of each actual and predicted class. No label, or no prediction, is ""."""
    log_loss: float | None
    roc_auc: float | None
    """With more than two classes, the mean of each against the rest."""
    rankings: Mapping[str, Ranking]
    """By class; of two, only for the rarer."""
    expected_counts: Mapping[str, float]
    """With two classes, the sum of each one's probabilities in the rows that have a label."""

    @cached_property
    def rows(self) -> int:
        return sum(self.cells.values())

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The rows of each class that has any, commonest first."""
        sizes = {name: m.support for name, m in self.per_class.items() if m.support}
        return dict(sorted(sizes.items(), key=lambda item: -item[1]))

    @cached_property
    def confusion_matrix(self) -> list[list[int]] | None:
        """A row for each actual class and a column for each predicted one, as in `labels`."""
        labels = self.labels
        return [[self.cells.get((a, p), 0) for p in labels] for a in labels] if self.sizes else None

    @cached_property
    def undecided(self) -> list[int]:
        """For each actual class, the rows that have no prediction. They count against recall."""
        return [self.cells.get((name, ""), 0) for name in self.labels]

    @cached_property
    def predicted_counts(self) -> dict[str, int]:
        return self._totals(self.cells, 1)

    @cached_property
    def compared_rows(self) -> int:
        return sum(self._compared.values())

    @property
    def unlabelled_rows(self) -> int:
        return self.rows - sum(self.sizes.values())

    @property
    def correct_rows(self) -> int:
        return sum(self._hits.values())

    @property
    def coverage(self) -> float | None:
        """The share of rows that have a prediction."""
        return _ratio(sum(self.predicted_counts.values()), self.rows)

    @property
    def accuracy(self) -> float | None:
        return _ratio(self.correct_rows, self.compared_rows)

    @property
    def accuracy_interval(self) -> Interval | None:
        return share_interval(self.correct_rows, self.compared_rows) if self.compared_rows else None

    @property
    def roc_auc_interval(self) -> Interval | None:
        """Only with two classes."""
        rankings = list(self.rankings.values())
        return rankings[0].interval if rankings and len(self.labels) == 2 else None

    @property
    def baseline_label(self) -> str | None:
        """The commonest actual class."""
        return max(self.labels, key=self._actual_totals.__getitem__) if self.compared_rows else None

    @property
    def baseline_accuracy(self) -> float | None:
        return _ratio(max(self._actual_totals.values(), default=0), self.compared_rows)

    @property
    def baseline_log_loss(self) -> float | None:
        """That of giving every row the classes' shares: their entropy."""
        total = sum(self.sizes.values())
        return _ratio(sum(size * math.log(total / size) for size in self.sizes.values()), total)

    @property
    def gain_interval(self) -> Interval | None:
        """Of the accuracy less the baseline's, row by row."""
        if (usual := self.baseline_label) is None:
            return None
        gained = self.correct_rows - self._hits[usual]
        lost = self._actual_totals[usual] - self._hits[usual]
        return paired_shares_interval(gained, lost, self.compared_rows)

    @property
    def second_class(self) -> str | None:
        """The commonest class but one."""
        return [*self.sizes, None, None][1]

    @property
    def rare_class(self) -> str | None:
        """The second class, if the first has so many of the rows that accuracy says little."""
        sizes = self.sizes.values()
        return self.second_class if max(sizes, default=0) >= _DOMINANT_SHARE * sum(sizes) else None

    @property
    def ranking(self) -> Ranking | None:
        """That of the second class, if the hits among its likeliest rows were counted."""
        ranking = self.rankings.get(self.second_class or "")
        return ranking if ranking and TOP_SHARE in ranking.hits else None

    @property
    def lift(self) -> float | None:
        """How many times more of the second class its likeliest tenth holds than chance gives."""
        return self.ranking.lift() if self.ranking else None

    @property
    def verdict(self) -> str | None:
        """Whether the model is any good, in words."""
        from bayesdb.metrics.verdict import verdict  # which imports this module

        return " ".join(verdict(self)) or None

    @property
    def balanced_accuracy(self) -> float | None:
        return _mean(metrics.recall for metrics in self.per_class.values())

    @property
    def macro_f1(self) -> float | None:
        return _mean(metrics.f1 for metrics in self.per_class.values())

    @property
    def kappa(self) -> float | None:
        size = self.compared_rows
        chance = sum(self._actual_totals[name] * n for name, n in self._predicted_totals.items())
        return _ratio(self.correct_rows * size - chance, size * size - chance)

    @cached_property
    def per_class(self) -> dict[str, ClassMetrics]:
        """Empty if no row has a label."""
        sizes, guesses = self._totals(self.cells, 0), self._predicted_totals
        return {
            name: ClassMetrics(
                _ratio(hits, guesses[name]),
                _ratio(hits, sizes[name]),
                _ratio(2 * hits, sizes[name] + guesses[name]),
                sizes[name],
            )
            for name, hits in (self._hits.items() if any(sizes.values()) else ())
        }

    def worst_classes(self) -> list[str]:
        """All classes by rising F1. Those with neither rows nor predictions come last."""
        scores = {name: 2 if m.f1 is None else m.f1 for name, m in self.per_class.items()}
        return sorted(scores, key=lambda name: (scores[name], -self.per_class[name].support))

    def commonest_mistakes(self, most: int) -> list[tuple[str, str, int]]:
        """Each is the actual class, the predicted one, and how many rows."""
        cells = [(a, p, count) for (a, p), count in self._compared.items() if a != p]
        return sorted(cells, key=lambda cell: (-cell[2], cell[:2]))[:most]

    def _repr_html_(self) -> str:
        if self.confusion_matrix is None:
            return html_table(["predicted", "rows"], self.predicted_counts.items(), "No labels")
        rows = [[name, *row] for name, row in zip(self.labels, self.confusion_matrix, strict=True)]
        caption = f"Accuracy {percent(self.accuracy)}, log loss {figure(self.log_loss)}"
        return html_table(["actual \\ predicted", *self.labels], rows, f"{caption}. {self.verdict}")

    def figures(self) -> dict[str, Any]:
        """What --json prints of all rows and of each segment alike."""
        names = (
            "rows unlabelled_rows predicted_counts coverage accuracy accuracy_interval "
            "baseline_accuracy baseline_label balanced_accuracy macro_f1 kappa log_loss "
            "baseline_log_loss roc_auc roc_auc_interval expected_counts"
        )
        per_class = {label: asdict(metrics) for label, metrics in self.per_class.items()}
        return {name: getattr(self, name) for name in names.split()} | {"per_class": per_class}

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        top = None
        if ranking := self.ranking:
            rows, found = top_rows(TOP_SHARE, ranking.rows), ranking.hits[TOP_SHARE]
            top = {"class": self.second_class, "rows": rows, "found": found}
            top["by_chance"] = rows * ranking.members / ranking.rows
        names = ("verdict", "labels", "confusion_matrix", "undecided", "rare_class", "lift")
        return {name: getattr(self, name) for name in names} | {"top_tenth": top} | self.figures()

    @cached_property
    def _compared(self) -> dict[tuple[str, str], int]:
        return {cell: rows for cell, rows in self.cells.items() if all(cell)}

    @cached_property
    def _hits(self) -> dict[str, int]:
        return {name: self.cells.get((name, name), 0) for name in self.labels}

    @cached_property
    def _actual_totals(self) -> dict[str, int]:
        return self._totals(self._compared, 0)

    @cached_property
    def _predicted_totals(self) -> dict[str, int]:
        return self._totals(self._compared, 1)

    def _totals(self, cells: Mapping[tuple[str, str], int], side: int) -> dict[str, int]:
        """The rows of each actual class (side 0) or of each predicted one (1)."""
        totals: Counter[str] = Counter()
        for cell, rows in cells.items():
            totals[cell[side]] += rows
        return {name: totals[name] for name in self.labels}


def percent(share: float | None) -> str:
    """To one decimal, but within 0.1% of none or all to two digits of what is left."""
    if share is None:
        return "undefined"
    if not 0 < (gap := min(share, 1 - share)) < 0.001:
        return f"{share:.1%}"
    if gap < 1e-6:
        return "<0.0001%" if share < 0.5 else ">99.9999%"
    return f"{100 * share:.{1 - math.floor(math.log10(100 * gap))}f}".rstrip("0") + "%"


def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def html_table(heads: Iterable[object], rows: Iterable[Iterable[object]], caption: str) -> str:
    from html import escape

    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><caption>{escape(caption)}</caption>{line('th', heads)}{body}</table>"


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return _ratio(sum(defined), len(defined))
