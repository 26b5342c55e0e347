"""What `classify` prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.show_decisions import budget_lines, promise_lines
from bayesdb.cli.show_metrics import drift_lines, evaluation_lines
from bayesdb.cli.show_models import label_name, model_lines, names
from bayesdb.cli.terminal import bold, bold_paragraph, count, paragraph

if TYPE_CHECKING:
    from bayesdb.api.classify import Classification


def classification_lines(result: Classification, output: str | None) -> Iterator[str]:
    rows = count(result.rows, "row")
    yield from bold_paragraph(
        f"Predicted {label_name(result.model)} for {rows} of {result.source}."
    )
    yield from model_lines(result.model, f"Model {result.model.title}")
    yield ""
    if decided := [*budget_lines(result.budget), *promise_lines(result.promise, result)]:
        yield from (*decided, "")
    yield from evaluation_lines(result)
    yield ""
    if "category" in result.model.training.kinds.values():
        unseen = result.unseen_values
        by_column = names(f"{n:,} in {column}" for column, n in unseen.items())
        where = f" ({by_column})" if unseen else ""
        yield from paragraph(f"Values unseen in training: {sum(unseen.values()):,}{where}.")
    yield from drift_lines(result.drift)
    for note in result.notes:
        yield from paragraph(note)
    if result.total_cost is not None and result.compared_rows:
        each = result.total_cost / result.compared_rows
        yield bold(f"Total cost {result.total_cost:,.10g}, or {each:,.4g} a row.")
    also = f" and in the file {output}" if output else ""
    yield from paragraph(f"Results are in the table {result.table}{also}.")
