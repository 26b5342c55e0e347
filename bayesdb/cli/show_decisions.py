"""What is printed about a budget, and about the promise of --precision."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.terminal import bold_paragraph, count, paragraph
from bayesdb.metrics.evaluation import percent
from bayesdb.metrics.intervals import share_interval
from bayesdb.metrics.verdict import named

if TYPE_CHECKING:
    from bayesdb.metrics.evaluation import Evaluation
    from bayesdb.scoring.promise import Promise
    from bayesdb.scoring.ranking import Selection


def budget_lines(selection: Selection | None) -> Iterator[str]:
    if not selection:
        return
    name, rows, found = named(selection.ranked_class), selection.rows, selection.found
    text = (
        f"Expect {_about(selection.expected)} of the {count(rows, 'chosen row')} to be {name}, "
        f"where chance would give {_about(selection.by_chance)}."
    )
    if found is not None and selection.labelled_rows < rows:
        text += f" Of the {selection.labelled_rows:,} that have a label, {found:,} are {name}."
    elif found is not None:
        text += f" The labels show {found:,}, of the {selection.in_all_rows:,} in all rows."
    yield from bold_paragraph(text)


def cut_lines(promise: Promise) -> Iterator[str]:
    yield from paragraph(
        f"To be right {promise.precision * 100:g}% of the time, "
        + (
            f"rows under a confidence of {_cut(promise.min_confidence)} stay undecided. "
            if promise.min_confidence
            else "no row need stay undecided. "
        )
        + f"Of {count(promise.held_out_rows, 'held-out training row')}, that decided "
        f"{percent(promise.held_out_coverage)}, with {percent(promise.held_out_precision)} right."
    )


def promise_lines(promise: Promise | None, evaluation: Evaluation) -> Iterator[str]:
    if not promise:
        return
    yield from cut_lines(promise)
    decided = sum(evaluation.predicted_counts.values())
    text = f"Here it decides {percent(decided / evaluation.rows)} ({count(decided, 'row')})"
    if (accuracy := evaluation.accuracy) is not None:
        verdict = _verdict(promise.precision, accuracy, evaluation.compared_rows)
        text += f", with {percent(accuracy)} right: {verdict}"
    yield from bold_paragraph(f"{text}.")


def outcome_lines(precision: float | None, evaluation: Evaluation) -> Iterator[str]:
    """Of a promise that an earlier run made."""
    if precision is None or (accuracy := evaluation.accuracy) is None:
        return
    rows = evaluation.compared_rows
    text = (
        f"These results were to be right {precision * 100:g}% of the time. Of "
        f"{count(rows, 'decided row')} with a label, {percent(accuracy)} are right: "
        f"{_verdict(precision, accuracy, rows)}."
    )
    yield from bold_paragraph(text)


def _verdict(precision: float, accuracy: float, rows: int) -> str:
    if accuracy >= precision:
        return "the promise held"
    if share_interval(accuracy * rows, rows).high < precision:
        return "the promise was broken, by more than chance explains"
    return "short of the promise, but by no more than chance explains"


def _about(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def _cut(confidence: float) -> str:
    """With the digits that tell it from 1."""
    return next((text for n in range(3, 16) if (text := f"{confidence:.{n}f}")[0] == "0"), "1")
