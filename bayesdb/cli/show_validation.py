"""What `cross-validate` prints."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.show_decisions import budget_lines
from bayesdb.cli.show_metrics import evaluation_lines
from bayesdb.cli.show_models import label_name, model_lines
from bayesdb.cli.show_segments import segment_lines
from bayesdb.cli.terminal import bold_paragraph, count, paragraph
from bayesdb.metrics.evaluation import Evaluation, figure, percent

if TYPE_CHECKING:
    from bayesdb.api.cross_validate import CrossValidation


def cross_validation_lines(result: CrossValidation) -> Iterator[str]:
    yield from bold_paragraph(f"Cross-validated {label_name(result.model)} {_folds(result)}.")
    if result.shuffled:
        yield from bold_paragraph(
            f"Rows share a {result.model.training.group}, so shuffled folds flatter: they give "
            f"{_figures(result.shuffled)}, but a new {result.model.training.group} gets "
            f"{_figures(result)}."
        )
        yield from paragraph("The figures below are for new ones; --shuffle gives the others.")
    if later := result.by_time:
        time = later.model.training.time
        yield from bold_paragraph(
            f"Shuffled folds flatter if you will predict later rows: they give {_figures(result)}, "
            f"but training on the past by {time} gives {_figures(later)}."
        )
        yield from paragraph(
            "The figures below are the shuffled ones; "
            f"--time {shlex.quote(str(time))} gives the others."
        )
    yield from model_lines(result.model, "Models")
    yield ""
    if result.periods:
        periods: dict[str | None, Evaluation] = {
            str(start): own for start, own in result.periods.items()
        }
        yield from segment_lines(f"{result.every} from", periods, result)
        yield ""
        yield from bold_paragraph("All periods together:")
    else:
        yield from paragraph(f"Accuracy by fold: {' '.join(map(percent, result.fold_accuracies))}")
        yield from bold_paragraph(
            f"Mean {percent(result.mean_accuracy)}, standard deviation "
            f"{100 * (result.std_accuracy or 0):.1f} points. All folds together:"
        )
    yield ""
    if budget := list(budget_lines(result.budget)):
        yield from (*budget, "")
    yield from evaluation_lines(result)
    yield ""
    ending = "To keep the predictions, for SQL or for `bayesdb report`, add --into and a name."
    if result.table:
        ending = f"Out-of-fold predictions are in the table {result.table}."
    for line in (*result.notes, ending):
        yield from paragraph(line)


def _folds(result: CrossValidation) -> str:
    training = result.model.training
    if result.periods:
        periods = count(len(result.periods), str(result.every))
        others = f" that have another {training.group}" if training.group else ""
        return f"on the last {periods} of {training.time}, each from the rows before it{others}"
    whole = f" that keep each {training.group} whole" if training.group else ""
    return f"in {len(result.fold_accuracies)} folds{whole}, seed {result.seed}"


def _figures(evaluation: Evaluation) -> str:
    area = "" if evaluation.roc_auc is None else f" (ROC AUC {figure(evaluation.roc_auc)})"
    return f"{percent(evaluation.accuracy)} right{area}"
