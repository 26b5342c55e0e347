"""What `cross-validate` prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.show_metrics import evaluation_lines
from bayesdb.cli.show_models import label_name, model_lines, title
from bayesdb.cli.terminal import paragraph
from bayesdb.metrics.evaluation import percent

if TYPE_CHECKING:
    from bayesdb.api.cross_validate import CrossValidation


def cross_validation_lines(result: CrossValidation) -> Iterator[str]:
    folds = len(result.fold_accuracies)
    yield from title(
        f"Cross-validated {label_name(result.model)} in {folds} folds, seed {result.seed}."
    )
    yield from model_lines(result.model, "Models")
    yield ""
    yield from paragraph(f"Accuracy by fold: {' '.join(map(percent, result.fold_accuracies))}")
    yield from title(
        f"Mean {percent(result.mean_accuracy)}, "
        f"standard deviation {100 * result.std_accuracy:.1f} points. All folds together:"
    )
    yield ""
    yield from evaluation_lines(result)
    yield ""
    ending = "To keep the predictions, for SQL or for `bayesdb report`, add --into and a name."
    if result.table:
        ending = f"Out-of-fold predictions are in the table {result.table}."
    for line in (*result.notes, ending):
        yield from paragraph(line)
