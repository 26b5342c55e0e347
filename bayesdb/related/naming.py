"""The plain names of related features."""

from collections.abc import Iterable

from bayesdb.model.related import Aggregate, RelatedFeature
from bayesdb.related.spans import span_text

_MOST_BYTES = 63  # PostgreSQL's limit, on every engine, since a model can be copied there

# In a reason, "is" and a range follow the name, so each must read as the subject of a sentence.
_PHRASES = {
    None: "{column}",
    Aggregate.COUNT: "count{chosen}{span}",
    Aggregate.SHARE: "share{chosen}{span}",
    Aggregate.PACE: "pace{span} (usual is 1)",
    Aggregate.SUM: "sum of {column}{span}",
    Aggregate.DAILY: "{column} per day",
    Aggregate.MEAN: "mean {column}{span}",
    Aggregate.TREND: "rise of mean {column}{span}",
    Aggregate.LEAST: "least {column}",
    Aggregate.GREATEST: "greatest {column}",
    Aggregate.DAYS_SINCE_LAST: "days since the last{which}",
    Aggregate.DAYS_SINCE_FIRST: "days since the first event",
    Aggregate.DAYS_BETWEEN: "mean gap in days",
    Aggregate.LAST_NUMBER: "last {column}",
    Aggregate.LAST_VALUE: "last {column}",
}


class FeatureNamer:
    """Hands out names that differ, in any letter case, from each other and from some columns'."""

    def __init__(self, columns: Iterable[str]) -> None:
        self._taken = {name.casefold() for name in columns}

    def take(self, title: str, feature: RelatedFeature) -> str:
        name, serial = _fitted(title, feature, ""), 1
        while name.casefold() in self._taken:
            serial += 1
            name = _fitted(title, feature, f" ({serial})")
        self._taken.add(name.casefold())
        return name


def _fitted(title: str, feature: RelatedFeature, suffix: str) -> str:
    """The user's names are cut, the longest first, until the whole fits."""
    span = f" in the last {span_text(feature.span)}" if feature.span else ""
    parts = [title, feature.column or "", feature.value or ""]
    parts = ["".join(c if c.isprintable() else " " for c in part[:_MOST_BYTES]) for part in parts]
    while True:
        title, column, value = parts
        chosen = f" ({column} is {value or 'missing'})"
        chosen *= feature.value is not None
        words = {"column": column, "span": span, "chosen": chosen, "which": chosen or " event"}
        name = f"{title}: {_PHRASES[feature.aggregate].format(**words)}{suffix}"
        if len(name.encode()) <= _MOST_BYTES:
            return name
        longest = max(range(3), key=lambda i: len(parts[i].encode()))
        parts[longest] = parts[longest].removesuffix("…")[:-1] + "…"
