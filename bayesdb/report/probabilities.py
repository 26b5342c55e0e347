"""The report's sections on probabilities: gains, curves, calibration and coverage."""

from typing import Any, NamedTuple

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Sql
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.evaluation import Evaluation, percent
from bayesdb.metrics.intervals import share_interval
from bayesdb.metrics.ranking import TOP_SHARE, top_rows
from bayesdb.metrics.verdict import leads_with_ranking
from bayesdb.report import plots

GAIN_SHARES = (0.01, 0.02, 0.05, TOP_SHARE, 0.2, 0.3, 0.5)

_FEWEST_TAKEN = 10  # the hit rate of fewer rows is mostly luck
_Z_OF_TEN = 2.81  # keeps ten intervals at 95% together (Bonferroni)
_NEAR, _FAR_OFF = 0.02, 0.1  # too little to change most decisions, and enough to change many
_CONFIDENCES = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Gain(NamedTuple):
    share: float
    rows: int
    hits: float
    found: float
    """The share of the class's rows that the hits are."""
    lift: float


class Coverage(NamedTuple):
    confidence: float
    rows: int
    right: int


def gains(result: Evaluation) -> list[Gain]:
    """Of the rare class, or of the rarer of two."""
    ranking = result.ranking
    if not ranking or not (leads_with_ranking(result) or len(result.labels) == 2):
        return []
    found = [
        Gain(share, rows, hits, hits / ranking.members, ranking.lift(share))
        for share, hits in ranking.hits.items()
        if (rows := top_rows(share, ranking.rows)) >= _FEWEST_TAKEN
    ]
    return found and [*found, Gain(1.0, ranking.rows, ranking.members, 1.0, 1.0)]


def about_probabilities(
    engine: Engine, comparison: Comparison, confidence: Column, result: Evaluation
) -> dict[str, Any]:
    """Curves of the rarer of two classes, or of each of a few. Many classes get none."""
    judged, columns = comparison.judged(), comparison.predictions.probabilities

    def steps(chance: Column, hit: Sql) -> plots.Steps:
        query = engine.render("report/curve_steps", judged=judged, chance=chance, hit=hit)
        return plots.Steps(*engine.arrays(query, 3))

    names = [name for name in result.sizes if name in result.rankings][: len(plots.COLOURS)]
    curves = {
        name: steps(columns[name], engine.sql("bayesdb_actual = {}", result.labels.index(name)))
        for name in names
        if name in columns
    }
    sure, lines = steps(confidence, Sql("bayesdb_right = 1")), list(curves.values())
    is_one = leads_with_ranking(result) or len(curves) == 1
    calibrated = result.second_class if is_one and result.second_class in curves else None
    bins = (curves[calibrated] if calibrated else sure).binned()
    axes = ("Probability", "Came true") if calibrated else ("Stated confidence", "Right")
    drawn = {
        "coverage": plots.accuracy_by_coverage(sure),
        "calibration": plots.calibration(bins, *axes),
    }
    if lines:
        drawn |= {f.__name__: f(lines) for f in (plots.roc, plots.precision_recall, plots.lift)}
    return {
        "legend": list(zip(curves, plots.COLOURS, strict=False)),
        "calibrated": calibrated,
        "calibration": _calibration_in_words(bins),
        "plots": drawn,
        "coverage": _coverage(engine, judged, confidence),
    }


def _calibration_in_words(bins: plots.Steps) -> str:
    """By the bin whose stated probability lies furthest outside the interval of its outcome."""
    gaps = []
    for rows, chance, hits in zip(bins.rows, bins.chance, bins.hits, strict=True):
        low, high = share_interval(hits, rows, _Z_OF_TEN)
        gaps.append((max(low - chance / rows, chance / rows - high), chance / rows, hits / rows))
    gap, stated, found = max(gaps)
    if gap <= 0:
        return "As far as these rows can tell, yes: they come true about as often as they say."
    share = bins.hits.sum() / bins.rows.sum()
    if gap < (near := min(_NEAR, share / 5)):  # two points are much to a very rare class
        return f"Yes: nowhere are they clearly off by more than {100 * near:.2g} points."
    answer = "Mostly" if abs(stated - found) < _FAR_OFF else "Not everywhere"
    return (
        f"{answer}. The clearest gap: where they say {percent(stated)}, it came true in "
        f"{percent(found)} of the rows."
    )


def _coverage(engine: Engine, judged: Sql, confidence: Column) -> list[Coverage]:
    """Only the confidences that leave out more rows than the one before."""
    query = engine.render(
        "report/coverage", judged=judged, confidence=confidence, cuts=_CONFIDENCES
    )
    [counts] = engine.rows(query)
    found: dict[int, Coverage] = {}
    for coverage in map(Coverage, _CONFIDENCES, counts[::2], counts[1::2]):
        found.setdefault(coverage.rows, coverage)
    return [coverage for rows, coverage in found.items() if rows]
