"""Which column of some results is which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.sql import ROW, Source
from bayesdb.engines.writer import Writer
from bayesdb.model.definition import Label
from bayesdb.model.result_columns import ColumnNamer
from bayesdb.scoring.rule import Rule

_MOST_PROBABILITY_COLUMNS = 50


@dataclass(frozen=True)
class Layout:
    label: Label
    copied: tuple[str, ...]
    actual: str | None
    predicted: str
    confidence: str
    probabilities: Mapping[str, str]
    """The column of each class's probability. With many classes there is only `p_actual`."""
    p_actual: str | None
    best_guess: str | None
    choices: tuple[tuple[str, ...], ...]
    """For each runner-up, the columns of its class and of its probability."""
    reasons: tuple[str, ...]
    model: str
    scored_at: str
    """This column, `model` and `model_version` are there only once results were appended."""
    model_version: str = "model_version"
    ranked_class: str | None = None
    p_ranked: str | None = None
    """The column of that class's probability, which is there however many classes there are."""
    rank: str | None = None
    chosen: str | None = None
    precision: float | None = None
    """What --precision promised of the decided rows."""

    @property
    def columns(self) -> list[str]:
        """Those of one run's results, in order."""
        names = (
            *self.copied,
            self.predicted,
            self.confidence,
            *self.probabilities.values(),
            self.p_actual,
            self.p_ranked,
            self.rank,
            self.chosen,
            self.best_guess,
            *(name for choice in self.choices for name in choice),
            *self.reasons,
        )
        return [name for name in dict.fromkeys(names) if name is not None]

    @property
    def renamed(self) -> dict[str, str]:
        """The added columns that could not have their usual name."""
        names = {"predicted": self.predicted, "confidence": self.confidence}
        names |= {usual: name for usual in ("rank", "chosen") if (name := getattr(self, usual))}
        names |= {f"p_{name}": column for name, column in self.probabilities.items()}
        return {usual: name for usual, name in names.items() if usual != name}


def make_layout(
    engine: Writer,
    label: Label,
    source: Source,
    keep: str | Sequence[str] = (),
    rule: Rule = Rule(),  # noqa: B008 - frozen
) -> Layout:
    actual = source.find(label.column)
    kept = [*source.named(keep, "--keep"), actual, source.find(ROW)]
    copied = [column for column in source.columns if not keep or column in kept]
    take = ColumnNamer(copied, engine.dialect.name_bytes).take
    few = len(label.classes) <= _MOST_PROBABILITY_COLUMNS
    ranks = range(2, min(rule.top, len(label.classes)) + 1)
    layout = Layout(
        label,
        tuple(column.name for column in copied),
        actual.name if actual else None,
        take("predicted"),
        take("confidence"),
        {name: take(f"p_{name}") for name in label.classes if few},
        None if few else take("p_actual"),
        None if rule.min_confidence is None else take("best_guess"),
        tuple((take(f"choice_{n}"), take(f"choice_{n}_confidence")) for n in ranks),
        tuple(take(f"reason_{n + 1}") for n in range(rule.reasons)),
        take("model"),
        take("scored_at"),
        take("model_version"),
        precision=rule.promise.precision if rule.promise else None,
    )
    if rule.rank is None:
        return layout
    name = label.classes[rule.rank]
    return replace(
        layout,
        ranked_class=name,
        p_ranked=layout.probabilities.get(name) or take(f"p_{name}"),
        rank=take("rank"),
        chosen=take("chosen") if rule.budget else None,
    )
