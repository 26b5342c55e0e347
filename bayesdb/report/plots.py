"""The report's plots, as SVG. Users' text stays out of them: legends are in the page."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayesdb.metrics.intervals import Interval, share_interval
from bayesdb.terms.sample import Array

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which stay apart for colour-blind readers."""

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "bayesdb",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.grid": True,
    "grid.color": "#eeeeee",
}
_GUIDE: dict[str, Any] = {"linestyle": "--", "color": "#777777", "linewidth": 1}
_DIAGONAL = ((0, 1), (0, 1))
_MOST_PERIOD_NAMES = 4  # that fit under a plot
_STEADY_ROWS = 30  # one more row then moves a precision by at most 3 points

_Line = tuple[Array, Array]
_Guide = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Steps:
    """Rows in falling order of a probability, as sql/report/curve_steps.sql gives them."""

    rows: Array
    chance: Array
    hits: Array

    @property
    def taken(self) -> Array:
        return _running_share(self.rows)

    @property
    def recall(self) -> Array:
        return _running_share(self.hits)

    @property
    def false_alarms(self) -> Array:
        return _running_share(self.rows - self.hits)

    @property
    def precision(self) -> Array:
        precision: Array = np.cumsum(self.hits) / np.cumsum(self.rows)
        return precision

    @property
    def is_steady(self) -> Array:
        """Whether enough rows are taken that one more does not make their precision jump."""
        steady: Array = self.taken >= np.clip(_STEADY_ROWS / self.rows.sum(), 0.005, 0.1)
        return steady

    def binned(self) -> "Steps":
        """In up to ten bins, which share out the rows and their variance alike.

        By rows alone, nearly all bins would hold rows that are almost certain.
        """
        count = int(np.clip(self.rows.sum() // 20, 2, 10))
        variance = np.cumsum(self.chance * (1 - self.chance / self.rows) + 1e-9)
        bins = np.ceil((self.taken + variance / variance[-1]) / 2 * count - 1e-9).astype(int)
        sums = [np.bincount(bins, part) for part in (self.rows, self.chance, self.hits)]
        return Steps(*(part[sums[0] > 0] for part in sums))


def _running_share(counts: Array) -> Array:
    shares: Array = np.cumsum(counts) / max(counts.sum(), 1)
    return shares


def roc(curves: Sequence[Steps]) -> str:
    lines = [(np.r_[0, c.false_alarms], np.r_[0, c.recall]) for c in curves]
    return _curves(lines, "False alarms", "Found", _DIAGONAL)


def precision_recall(curves: Sequence[Steps]) -> str:
    lines = [(c.recall[c.is_steady], c.precision[c.is_steady]) for c in curves]
    return _curves(lines, "Found", "Precision")


def lift(curves: Sequence[Steps]) -> str:
    lines = [(c.taken[c.is_steady], (c.recall / c.taken)[c.is_steady]) for c in curves]

    def draw(axes: Axes) -> None:
        _draw_lines(axes, lines, ((0, 1), (1, 1)))
        axes.set(xlim=(0, 1.01), ylim=(0, None))
        axes.yaxis.set_major_formatter("{x:g}×")

    return _plot(draw, "Rows taken, likeliest first", "")


def accuracy_by_coverage(confidence: Steps) -> str:
    shown = confidence.is_steady

    def draw(axes: Axes) -> None:
        _draw_lines(axes, [(confidence.taken[shown], confidence.precision[shown])])
        axes.set(xlim=(0, 1.01), ylim=(max(confidence.precision[shown].min() - 0.05, 0), 1.002))

    return _plot(draw, "Rows decided, surest first", "Right")


def calibration(bins: Steps, across: str, up: str) -> str:
    rows, chance, hits = bins.rows, bins.chance, bins.hits
    low, high = np.transpose([*map(share_interval, hits, rows)])
    top = min(1.1 * max(high.max(), (chance / rows).max()), 1.01)

    def draw(axes: Axes) -> None:
        axes.plot((0, top), (0, top), **_GUIDE)
        _draw_points(axes, chance / rows, hits / rows, low, high)
        axes.set(xlim=(0, top), ylim=(0, top))

    return _plot(draw, across, up)


def over_time(
    periods: Sequence[str],
    figures: Sequence[tuple[float, Interval] | None],
    guide: Sequence[float | None],
    up: str,
    are_shares: bool = True,
) -> str:
    """A figure for each period with its interval, and a dashed line to judge it by."""
    points = [(k, own[0], *own[1]) for k, own in enumerate(figures) if own]

    def draw(axes: Axes) -> None:
        axes.plot(np.array(guide, dtype=float), **_GUIDE)
        _draw_points(axes, *np.reshape(points, (-1, 4)).T)
        places = range(0, len(periods), math.ceil(len(periods) / _MOST_PERIOD_NAMES))
        axes.set_xticks(places, [periods[k] for k in places])
        axes.set_xlim(-0.5, len(periods) - 0.5)
        if not are_shares:
            axes.yaxis.set_major_formatter("{x:.2f}")

    return _plot(draw, "", up)


def _curves(lines: Sequence[_Line], across: str, up: str, guide: _Guide | None = None) -> str:
    def draw(axes: Axes) -> None:
        _draw_lines(axes, lines, guide)
        axes.set(xlim=(0, 1.01), ylim=(0, 1.01))

    return _plot(draw, across, up)


def _draw_lines(axes: Axes, lines: Sequence[_Line], guide: _Guide | None = None) -> None:
    if guide:
        axes.plot(*guide, **_GUIDE)
    for line, colour in zip(lines, COLOURS, strict=False):
        axes.plot(*line, color=colour, clip_on=False, marker="o" if len(line[0]) == 1 else "")


def _draw_points(axes: Axes, x: Array, y: Array, low: Array, high: Array) -> None:
    axes.vlines(x, low, high, color=COLOURS[0], alpha=0.35, linewidth=3)
    axes.plot(x, y, color=COLOURS[0], marker="o", markersize=4, clip_on=False)


def _plot(draw: Callable[[Axes], None], across: str, up: str) -> str:
    """Both axes show percentages unless `draw` says otherwise."""
    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(4.2, 3.0))
        axes = figure.add_axes((0.18, 0.16, 0.77, 0.81), xlabel=across, ylabel=up)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
        draw(axes)
        svg = io.StringIO()
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return svg.getvalue()[svg.getvalue().index("<svg") :]
