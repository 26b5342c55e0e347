"""Whether a model is any good, in words for a reader without statistics."""

from bisect import bisect

from bayesdb.errors import quoted
from bayesdb.metrics.evaluation import Evaluation, percent
from bayesdb.metrics.intervals import Interval, share_interval
from bayesdb.metrics.ranking import TOP_SHARE, Ranking, top_rows

_FEWEST_RANKED_ROWS = 50  # a tenth of fewer is a handful
_NAME_WIDTH = 44
_WIDE = 0.1  # an interval that spans more leaves room for a model worth having

# A word for each tenth of the ROC AUC, as is usual.
_RANKING_CUTS = (0.6, 0.7, 0.8, 0.9)
_RANKING_WORDS = (
    "only a little better than chance",
    "modestly",
    "fairly well",
    "well",
    "very well",
)

# By the share of the baseline's mistakes that the model avoids.
_ACCURACY_CUTS = (0.2, 2 / 3)
_ACCURACY_WORDS = ("a little better", "clearly better", "far better")


def verdict(result: Evaluation) -> list[str]:
    """The judgement with its figure, then that figure's interval. Empty if no row has a label."""
    if not result.sizes:
        return []
    if len(result.sizes) == 1:
        [name] = result.sizes
        return [
            f"Every row with a label is {named(name)}, so they cannot show how good the model is."
        ]
    if leads_with_ranking(result) and result.ranking:
        return _of_ranking(named(result.second_class), result.ranking)
    if not result.compared_rows:
        return [
            "The model decided none of the rows with a label, so they cannot show how good it is."
        ]
    if result.rare_class and not result.rankings:
        return _of_rare_predictions(result, result.rare_class)
    return _of_accuracy(result)


def leads_with_ranking(result: Evaluation) -> bool:
    """For a rare class, and where the ranking shows a worth that the accuracy hides."""
    ranking, gain = result.ranking, result.gain_interval
    if not ranking or ranking.rows < _FEWEST_RANKED_ROWS:
        return False
    beats_guessing = gain is not None and gain.low > 0
    return bool(result.rare_class) or (ranking.interval.low > 0.5 and not beats_guessing)


def named(label: str | None) -> str:
    """A class within a sentence, in quotes so that "no" rows are not read as none."""
    return quoted(label, _NAME_WIDTH)


def _of_ranking(name: str, ranking: Ranking) -> list[str]:
    interval, members = ranking.interval, ranking.members
    if interval.low > 0.5:
        grade = _RANKING_WORDS[bisect(_RANKING_CUTS, ranking.roc_auc)]
        lead = f"The model ranks the rows {grade}"
    elif interval.high < 0.5:
        lead = "The model ranks the rows worse than chance"
    elif interval.high > 0.5 + _WIDE:
        lead = "The rows are too few to tell whether the model ranks them better than chance"
    else:
        lead = "The model ranks the rows no better than chance"
    hits, rows = ranking.hits[TOP_SHARE], top_rows(TOP_SHARE, ranking.rows)
    best = f", and the most possible is {rows:,}" if rows < members else ""
    return [
        f"{lead}: the {TOP_SHARE:.0%} likeliest to be {name} hold {percent(hits / members)} of "
        f"all {name} rows ({hits:,.0f} of {members:,}; chance gives "
        f"{_about(rows * members / ranking.rows)}{best}).",
        _outlook(share_interval(hits, members)),
    ]


def _of_accuracy(result: Evaluation) -> list[str]:
    gain, interval = result.gain_interval, result.accuracy_interval
    accuracy, baseline = result.accuracy or 0.0, result.baseline_accuracy or 0.0
    assert gain and interval
    if gain.low > 0:
        grade = _ACCURACY_WORDS[bisect(_ACCURACY_CUTS, (accuracy - baseline) / (1 - baseline))]
        lead = f"The model is {grade} than guessing"
    elif gain.high < 0:
        lead = "The model is right less often than guessing"
    elif gain.high > _WIDE:
        lead = "The rows are too few to tell whether the model beats guessing"
    else:
        lead = "The model is not clearly better than guessing"
    decided = " that it decides" if any(result.undecided) else ""
    return [
        f"{lead}: it is right in {percent(accuracy)} of the rows{decided}, and guessing in "
        f"{percent(baseline)}.",
        _outlook(interval),
    ]


def _of_rare_predictions(result: Evaluation, rare: str) -> list[str]:
    """Without probabilities nothing is ranked, so the rows that were picked have to tell."""
    own, name, rows = result.per_class[rare], named(rare), sum(result.sizes.values())
    picked = sum(result.cells.get((actual, rare), 0) for actual in result.sizes)
    if not picked:
        return [f"The model never predicts {name}, so it finds none of the {own.support:,}."]
    interval = share_interval(result.cells.get((rare, rare), 0), picked)
    grade = ("not clearly better", "better", "worse")[interval.side_of(own.support / rows)]
    return [
        f"The model picks out {name} {grade} than chance: it finds {percent(own.recall)} of them, "
        f"and {percent(own.precision)} of its picks are right, against "
        f"{percent(own.support / rows)} of random ones.",
        _outlook(interval),
    ]


def _outlook(interval: Interval) -> str:
    low, high = (f"{end:.1%}" if 0.0005 < end < 0.9995 else percent(end) for end in interval)
    return f"On more rows like these, expect {low} to {high} (95% interval)."


def _about(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else f"{count:.2g}"
