"""An evaluation as a person reads it: the verdict, the matrix, the figures, and each class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from bayesdb.cli.terminal import (
    bold,
    count,
    grid,
    headed,
    page_width,
    paragraph,
    safe,
    shortened,
    width_of,
)
from bayesdb.metrics.evaluation import MANY_CLASSES, Evaluation, figure, percent
from bayesdb.metrics.verdict import leads_with_ranking, named, verdict

if TYPE_CHECKING:
    from bayesdb.terms.base import Drift

_LABEL_WIDTH = 44
_MOST_CLASS_LINES = 30  # more would push the verdict off the screen
_CLASSES_SHOWN = 15
_MISTAKES_SHOWN = 10
_DRIFTS_SHOWN = 6


def evaluation_lines(result: Evaluation) -> Iterator[str]:
    names = [*map(short_label, result.labels)]
    if result.confusion_matrix is None:
        yield from _predicted_counts(result, names)
        return
    judgement, *interval = map(paragraph, verdict(result))
    yield from chain(map(bold, judgement), *interval)
    yield ""
    yield from _matrix(result, result.confusion_matrix, names)
    yield ""
    yield from _accuracy(result)
    yield from _measures(result)
    yield ""
    yield from _classes(result)
    if result.unlabelled_rows:
        yield ""
        yield f"Not counted above: {count(result.unlabelled_rows, 'row')} without a label."


def _matrix(result: Evaluation, matrix: list[list[int]], names: list[str]) -> Iterator[str]:
    extra = ["undecided"] if any(result.undecided) else []
    numbers = [str(k) for k in range(1, len(names) + 1)]
    numbered = [f"{k:>{len(numbers[-1])}} {name}" for k, name in zip(numbers, names, strict=True)]
    for heads, sides in ((names, names), (numbers, numbered)):
        if 3 * len(names) > page_width():
            break
        body = [
            [side, *(f"{cell:,}" for cell in [*row, open_rows][: len(names) + len(extra)])]
            for side, row, open_rows in zip(sides, matrix, result.undecided, strict=True)
        ]
        lines = grid([["actual", *heads, *extra], *body])
        if max(map(width_of, lines)) <= page_width():
            yield bold(" " * (max(map(width_of, ["actual", *sides])) + 2) + "predicted")
            yield from headed(lines)
            return

    worst = result.commonest_mistakes(_MISTAKES_SHOWN)
    short = dict(zip(result.labels, names, strict=True))
    yield from paragraph(
        f"The matrix of {len(names):,} classes is too wide to print; --json has it whole. "
        + ("Its commonest mistakes:" if worst else "It has no mistakes.")
    )
    if worst:
        rows = [[short[a], short[p], f"{n:,}"] for a, p, n in worst]
        yield from headed(grid([["actual", "predicted", "rows"], *rows], left=(0, 1)))


def _accuracy(result: Evaluation) -> Iterator[str]:
    if result.compared_rows:
        yield from paragraph(
            f"Accuracy {percent(result.accuracy)} ({result.correct_rows:,} of "
            f"{result.compared_rows:,}); always guessing "
            f"{short_label(result.baseline_label)} gives {percent(result.baseline_accuracy)}."
        )
    if result.rare_class and leads_with_ranking(result):
        yield from paragraph(
            f"With so few {named(result.rare_class)} rows, accuracy says less than ranking."
        )
    if result.coverage != 1:
        yield from paragraph(
            f"Coverage {percent(result.coverage)}: accuracy counts only rows with a prediction, "
            "and recall counts the others as missed."
        )
    name = result.second_class or ""
    if name in result.expected_counts and leads_with_ranking(result):
        yield from paragraph(
            f"The model expected {result.expected_counts[name]:,.0f} {named(name)} rows, "
            f"and there are {result.sizes[name]:,}."
        )


def _measures(result: Evaluation) -> list[str]:
    """Those that are defined, each with what it means."""
    guessing = figure(result.baseline_log_loss)
    measures = [
        ("ROC AUC", result.roc_auc, "how well rows are ranked: 0.5 is chance, 1 is perfect"),
        ("Log loss", result.log_loss, f"error of the probabilities: guessing gives {guessing}"),
        ("Balanced accuracy", result.balanced_accuracy, "the share found of the average class"),
        ("Macro F1", result.macro_f1, "F1 of the average class: 1 is perfect"),
        ("Kappa", result.kappa, "agreement with the labels: 0 is chance, 1 is perfect"),
    ]
    rows = [
        [name, percent(value) if name.endswith("accuracy") else figure(value), meaning]
        for name, value, meaning in measures
        if value is not None
    ]
    return grid(rows, left=(0, 2))


def _classes(result: Evaluation) -> Iterator[str]:
    names = result.labels
    if len(names) > _MOST_CLASS_LINES:
        yield (
            f"The {_CLASSES_SHOWN} worst of {len(names):,} classes; "
            "--json and the report have them all:"
        )
        names = result.worst_classes()[:_CLASSES_SHOWN]
    elif len(names) > MANY_CLASSES:
        yield "The worst class comes first:"
        names = result.worst_classes()
    rows = [
        [short_label(name), figure(m.precision), figure(m.recall), figure(m.f1), f"{m.support:,}"]
        for name in names
        for m in [result.per_class[name]]
    ]
    yield from headed(grid([["class", "precision", "recall", "F1", "rows"], *rows]))
    yield from paragraph(
        "Precision: how often that prediction is right. Recall: the share found. F1 blends them."
    )


def _predicted_counts(result: Evaluation, names: list[str]) -> Iterator[str]:
    counts = list(zip(names, result.predicted_counts.values(), strict=True))
    if len(counts) > _MOST_CLASS_LINES:
        yield (
            f"The {_CLASSES_SHOWN} classes predicted most, of {len(counts):,}; --json has them all:"
        )
        counts = sorted(counts, key=lambda item: -item[1])[:_CLASSES_SHOWN]
    if open_rows := result.rows - sum(result.predicted_counts.values()):
        counts.append(("(undecided)", open_rows))
    rows = [[name, f"{n:,}", percent(n / result.rows)] for name, n in counts]
    yield from headed(grid([["predicted", "rows", "share"], *rows]))
    yield ""
    yield "These rows have no label to compare with, so there is no confusion matrix."


def drift_lines(drift: Sequence[Drift]) -> Iterator[str]:
    """One sentence, or nothing if there is no drift."""
    if drift:
        names = ", ".join(short_label(each.column) for each in drift[:_DRIFTS_SHOWN])
        more = f" and {len(drift) - _DRIFTS_SHOWN:,} more" if drift[_DRIFTS_SHOWN:] else ""
        yield from paragraph(f"Changed since training: {names}{more}. --json says how.")


def short_label(label: object) -> str:
    return shortened(safe(label), _LABEL_WIDTH)
