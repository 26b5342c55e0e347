"""The standards of --fail-under, and whether some results meet them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.metrics.evaluation import Evaluation

Standards = str | Sequence[str] | Mapping[str, float]
"""Such as "roc_auc=0.62,recall:yes=40%", a list of those, or a dict."""

_SHARE = (0.0, 1.0)
_RANGES = {
    **dict.fromkeys(("accuracy", "balanced_accuracy", "macro_f1", "roc_auc", "coverage"), _SHARE),
    "kappa": (-1.0, 1.0),
    **dict.fromkeys(("log_loss", "lift", "rows"), (0.0, math.inf)),
    "drift": _SHARE,
}
_OF_A_CLASS = ("precision", "recall", "f1")
_LOWER_IS_BETTER = ("log_loss", "drift")


@dataclass(frozen=True)
class Gate:
    metric: str
    """A key of the JSON, or precision, recall or f1 and a class after a colon."""
    limit: float
    value: float | None = None
    """An undefined metric fails, since nothing shows that it is good enough."""

    @property
    def passed(self) -> bool:
        if self.value is None:
            return False
        is_ceiling = self.metric in _LOWER_IS_BETTER
        is_within = self.value < self.limit if is_ceiling else self.value > self.limit
        return is_within or math.isclose(self.value, self.limit, abs_tol=1e-12)

    def __str__(self) -> str:
        bound = "at most" if self.metric in _LOWER_IS_BETTER else "at least"
        found = "undefined"
        if self.value is not None:  # with enough digits to differ from the limit
            texts = (f"{self.value:,.{digits}f}" for digits in range(3, 13))
            found = next((t for t in texts if float(t.replace(",", "")) != self.limit), "")
            found = (found or f"{self.value:g}").removesuffix(".000")
        return f"{self.metric} is {found}, and must be {bound} {self.limit:,.12g}."


def read_gates(standards: Standards) -> list[Gate]:
    if isinstance(standards, Mapping):
        return [_gate(metric, str(limit)) for metric, limit in standards.items()]
    texts = [standards] if isinstance(standards, str) else standards
    # A comma ends a standard only after its number and before a name, since a class may hold one.
    items = [item for text in texts for item in re.split(r"(?<=[\d%]),\s*(?=[A-Za-z].*=)", text)]
    return [_gate(*item.rpartition("=")[::2]) for item in items]


def measure_gates(gates: Sequence[Gate], result: Evaluation, drift: float | None) -> list[Gate]:
    """`drift` is the size of the largest."""
    values = [drift if gate.metric == "drift" else _value(gate.metric, result) for gate in gates]
    return [replace(gate, value=value) for gate, value in zip(gates, values, strict=True)]


def _gate(metric: str, limit: str) -> Gate:
    name, colon, label = metric.strip().partition(":")
    name = name.lower().replace("-", "_")
    if name not in (_OF_A_CLASS if colon else _RANGES):
        known = ", ".join([*_RANGES, *(f"{each}:CLASS" for each in _OF_A_CLASS)])
        raise UsageError(
            f"--fail-under has no metric {quoted(metric or limit)}. Give a metric and a number, "
            f"as in roc_auc=0.62. The metrics are {known}."
        )
    low, high = _RANGES.get(name, _SHARE)
    try:
        number = float(limit.removesuffix("%")) / (100 if limit.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        upto = f" to {high:g}, or a percentage with %" if high < math.inf else ""
        raise UsageError(
            f"--fail-under gives {name} the limit {quoted(limit)}. "
            f"Give a number from {low:g}{upto}."
        )
    return Gate(name + colon + label, number)


def _value(metric: str, result: Evaluation) -> float | None:
    name, colon, label = metric.partition(":")
    holder: object = result
    if colon:
        folded = {each.casefold(): metrics for each, metrics in result.per_class.items()}
        if not (holder := result.per_class.get(label) or folded.get(label.strip().casefold())):
            raise DataError(
                f"There is no class {quoted(label)}. Give --fail-under one of "
                f"{listed(result.labels)}."
            )
    value: float | None = getattr(holder, name)
    return value
