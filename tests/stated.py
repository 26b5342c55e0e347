"""Reads a reason as a person would, and checks it against the training rows."""

import re
from functools import cache

import pandas as pd
import pytest

RATES = re.compile(r"(.*): ([\d.]+)% are (?:class )?(.*), against ([\d.]+)% overall")
MEANS = re.compile(r"(.*) = (.*): the mean is (.*) for (?:class )?(.*), against (.*) overall")

_NUMBER = r"(-?[\d.]+(?:e[-+]\d+)?)"
_CONDITIONS = {
    "is missing": lambda cells: cells.isna(),
    f"is under {_NUMBER}": lambda cells, end: cells < float(end),
    f"is {_NUMBER} or more": lambda cells, start: cells >= float(start),
    f"is {_NUMBER} to under {_NUMBER}": lambda cells, a, b: cells.between(
        float(a), float(b), "left"
    ),
    f"is {_NUMBER} to {_NUMBER}": lambda cells, a, b: cells.between(float(a), float(b)),
    'has "(.*)"': lambda cells, words: (" " + cells + " ").str.contains(f" {words} ", regex=False),
    'starts with "(.*)"': lambda cells, words: (cells + " ").str.startswith(f"{words} "),
    'ends with "(.*)"': lambda cells, words: (" " + cells).str.endswith(f" {words}"),
    "= (.*)": lambda cells, value: (
        cells == (float(value) if pd.api.types.is_numeric_dtype(cells) else value)
    ),
}


def described(frame, conditions):
    """Which rows meet all of some conditions in words."""
    rows = pd.Series(True, frame.index)
    for condition in conditions.split(" & "):
        name = max((name for name in frame if condition.startswith(f"{name} ")), key=len)
        rest = condition[len(name) + 1 :]
        pattern = next(pattern for pattern in _CONDITIONS if re.fullmatch(pattern, rest))
        rows &= _CONDITIONS[pattern](frame[name], *re.fullmatch(pattern, rest).groups())
    return rows.fillna(False).astype(bool)


def check_reasons(train, label, results, argued, weight=None):
    """Each reason holds of its row, has training's figures and argues for the row's `argued`.

    Returns the different reasons.
    """
    weights = train[weight] if weight else pd.Series(1.0, train.index)

    def mean(cells, rows=True):
        own = weights * (cells.notna() & rows)
        return (cells * own).sum() / own.sum()

    @cache
    def check(reason):
        """The class that it argues for, and the scored rows that it is true of."""
        if stated := MEANS.fullmatch(reason):
            column, value, own, name, overall = stated.groups()
            means = mean(train[column], train[label].astype(str) == name), mean(train[column])
            assert (float(own), float(overall)) == pytest.approx(means, rel=1e-3), reason
            assert (float(value) - means[1]) * (means[0] - means[1]) > 0, reason
            return name, described(results, f"{column} = {value}")
        conditions, rate, name, overall = RATES.fullmatch(reason).groups()
        is_member = train[label].astype(str) == name
        rates = 100 * mean(is_member, described(train, conditions)), 100 * mean(is_member)
        assert (float(rate), float(overall)) == pytest.approx(rates, abs=0.0501), reason
        assert float(rate) > float(overall), reason
        return name, described(results, conditions)

    given = results.filter(regex=r"^reason_\d+$").stack().dropna()
    for (row, _), reason in given.items():
        name, is_true = check(reason)
        assert (name, is_true[row]) == (str(argued[row]), True), reason
    return set(given)
