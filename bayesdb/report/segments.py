"""The report's periods and segments: which columns to split by, and their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family
from bayesdb.errors import DataError, quoted
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.intervals import share_interval
from bayesdb.metrics.segment_table import segment_table
from bayesdb.metrics.segments import Segments, count_segments, measure_segments
from bayesdb.metrics.verdict import leads_with_ranking, named
from bayesdb.model.rarity import FEWEST_ROWS
from bayesdb.report import plots

_MOST_PERIODS = 36  # a month by days, or three years by months
_MOST_VALUES = 12  # of a column that nobody asked for
_COLUMNS_TRIED, _COLUMNS_SHOWN = 8, 2
_SLIVER = 0.02  # of the largest period; the interval of a smaller one would dwarf a plot
_TELLING_ROWS = 30  # the figures of fewer are mostly luck


@dataclass(frozen=True)
class Split:
    column: str
    rows: list[list[str]]
    """Headings first."""
    legend: list[str]
    plots: dict[str, str] = field(default_factory=dict)
    """By caption."""


def periods(
    engine: Engine, comparison: Comparison, whole: Evaluation, times: Sequence[Column]
) -> Split | None:
    """By the first of the columns that has a few periods, in the shortest that gives few."""
    source = comparison.predictions.source
    for column in times[:_COLUMNS_TRIED]:
        for period in ("day", "month", "year") if column.family.temporal else ("",):
            count = count_segments(engine, source, column, _MOST_PERIODS, period)
            if count <= _MOST_PERIODS:
                break
        if 1 < count <= _MOST_PERIODS:
            found = measure_segments(engine, comparison, column, period)
            if split := _split(column, found, whole, _TELLING_ROWS, column.family.temporal):
                return split
    return None


def segments(
    engine: Engine,
    comparison: Comparison,
    whole: Evaluation,
    asked: Column | None,
    telling: Sequence[Column],
) -> list[Split]:
    """By the column that was asked for, or else by the first `telling` ones with few values."""
    if asked:
        found = measure_segments(engine, comparison, asked)
        if split := _split(asked, found, whole, FEWEST_ROWS, asked.family.temporal):
            return [split]
        raise DataError(
            f"Column {quoted(asked.name)} does not split the rows into segments of {FEWEST_ROWS} "
            "or more. Give --by another."
        )

    def splits() -> Iterator[Split]:
        categories = [c for c in telling if c.family in (Family.TEXT, Family.BOOLEAN)]
        for column in categories[:_COLUMNS_TRIED]:
            count = count_segments(engine, comparison.predictions.source, column, _MOST_VALUES)
            if 1 < count <= _MOST_VALUES:
                measured = measure_segments(engine, comparison, column)
                found = dict(sorted(measured.items(), key=lambda item: -item[1].rows))
                if split := _split(column, found, whole, _TELLING_ROWS, is_time=False):
                    yield split

    return list(islice(splits(), _COLUMNS_SHOWN))


def _split(
    column: Column, found: Segments, whole: Evaluation, fewest: int, is_time: bool
) -> Split | None:
    """A value that few rows have is left out, also since it may name a person."""
    shown = {name: own for name, own in found.items() if own.rows >= fewest}
    if len(shown) < 2:
        return None
    rows, legend = segment_table(column.name, shown, whole)
    if hidden := len(found) - len(shown):
        legend.append(f"Left out, with under {fewest} rows each: {hidden:,} of {len(found):,}.")
    least = _SLIVER * max(own.rows for own in shown.values())
    dated = {name: own for name, own in shown.items() if name and own.sizes and own.rows > least}
    return Split(
        column.name, rows, legend, _over_time(dated, whole) if is_time and len(dated) > 2 else {}
    )


def _over_time(found: dict[str, Evaluation], whole: Evaluation) -> dict[str, str]:
    names, each, rare = list(found), found.values(), whole.second_class or ""
    if not (leads_with_ranking(whole) and rare in whole.expected_counts):
        right = [o.accuracy_interval and (o.accuracy or 0, o.accuracy_interval) for o in each]
        plot = plots.over_time(names, right, [own.baseline_accuracy for own in each], "Right")
        return {"How often the model is right. The dashed line is guessing.": plot}
    areas = [own.roc_auc_interval and (own.roc_auc or 0, own.roc_auc_interval) for own in each]
    counts = [(own.sizes.get(rare, 0), sum(own.sizes.values())) for own in each]
    shares = [(hits / rows, share_interval(hits, rows)) for hits, rows in counts]
    expected = [own.expected_counts[rare] / sum(own.sizes.values()) for own in each]
    return {
        "How well the rows are ranked. The dashed line is chance.": plots.over_time(
            names, areas, [0.5] * len(names), "ROC AUC", are_shares=False
        ),
        f"How many rows were {named(rare)}. The dashed line is what was expected.": plots.over_time(
            names, shares, expected, "Share of rows"
        ),
    }
