"""The figures of some segments as cells of text, for the terminal and the report alike."""

import math
from collections.abc import Callable, Iterator, Mapping

from bayesdb.metrics.evaluation import Evaluation, figure, percent
from bayesdb.metrics.intervals import Interval
from bayesdb.metrics.verdict import leads_with_ranking, named

_NOTABLE = 0.1  # of the expected count
_STANDARD_ERRORS = 4  # which chance hardly reaches even in a thousand segments


def segment_table(
    heading: str, segments: Mapping[str | None, Evaluation], whole: Evaluation
) -> tuple[list[list[str]], list[str]]:
    """The rows, headings first, and sentences that explain them. The verdict's figure leads."""
    name = whole.second_class or ""
    ranks = leads_with_ranking(whole) and len(whole.labels) == 2
    accuracy: dict[str, Callable[[Evaluation], str]] = {
        "accuracy": lambda own: _text(own.accuracy, percent),
        **({} if ranks else {"95% interval": lambda own: _span(own.accuracy_interval, percent)}),
        "guessing": lambda own: _text(own.baseline_accuracy, percent),
    }
    area: dict[str, Callable[[Evaluation], str]] = {"ROC AUC": lambda o: _text(o.roc_auc, figure)}
    columns: dict[str, Callable[[Evaluation], str]] = {"rows": lambda own: f"{own.rows:,}"}
    if whole.unlabelled_rows:
        columns["labelled"] = lambda own: f"{own.rows - own.unlabelled_rows:,}"
    legend = ["Guessing is the accuracy of always giving the commonest class of those rows."]
    if ranks:
        columns[f"were {named(name)}"] = lambda own: f"{own.sizes.get(name, 0):,}"
        columns["expected"] = lambda own: _text(own.expected_counts.get(name), "{:,.0f}".format)
        columns |= area | {"95% interval": lambda own: _span(own.roc_auc_interval, figure)}
        columns |= accuracy
        legend[:0] = [
            *_furthest_off(name, segments),
            f"Expected is how many {named(name)} rows the probabilities added up to.",
        ]
    else:
        columns |= accuracy | (area if whole.roc_auc is not None else {})
    if whole.log_loss is not None:
        columns["log loss"] = lambda own: _text(own.log_loss, figure)
        legend.append("Log loss is the error of the probabilities, so lower is better.")
    if whole.coverage != 1:
        columns["decided"] = lambda own: _text(own.coverage, percent)
    rows = [
        ["(missing)" if value is None else value, *(cell(own) for cell in columns.values())]
        for value, own in segments.items()
    ]
    return [[heading, *columns], *rows], legend


def _furthest_off(name: str, segments: Mapping[str | None, Evaluation]) -> Iterator[str]:
    """The segment whose count of a class is least as expected, if it is so beyond chance."""
    misses = [
        (abs(found - expected) / math.sqrt(expected + 1), value or "(missing)", found, expected)
        for value, own in segments.items()
        for found, expected in [(own.sizes.get(name, 0), own.expected_counts.get(name, 0))]
        if abs(found - expected) > _NOTABLE * expected
    ]
    errors, value, found, expected = max(misses, default=(0, "", 0, 0))
    if errors > _STANDARD_ERRORS:
        yield f"The model was furthest off in {value}: {found:,} against {expected:,.0f} expected."


def _text(value: float | None, write: Callable[[float], str]) -> str:
    return "-" if value is None else write(value)


def _span(interval: Interval | None, write: Callable[[float], str]) -> str:
    return " to ".join(write(round(end, 3)) for end in interval) if interval else "-"
