"""Which columns of some rows hold the labels, the predictions and the probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayesdb.engines.sql import Column, Source
from bayesdb.features.feature import Matching
from bayesdb.scoring.layout import Layout


@dataclass(frozen=True)
class Predictions:
    source: Source
    actual: Column | None
    predicted: Column
    classes: Sequence[str]
    matching: Matching
    """Which spellings of a label mean the same class."""
    probabilities: Mapping[str, Column] = field(default_factory=dict)
    p_actual: Column | None = None
    """With many classes, the probability of the actual one."""
    best_guess: Column | None = None
    """Where some rows are undecided, the likeliest class of every row."""
    notes: tuple[str, ...] = ()
    """What a reader should know of how these were found."""

    @classmethod
    def of_results(cls, source: Source, layout: Layout) -> "Predictions":
        """A SELECT over results may lack columns. Probabilities count only if all are there."""
        found = {
            c: column for c, name in layout.probabilities.items() if (column := source.find(name))
        }
        return cls(
            source,
            source.require(layout.actual, "--actual") if layout.actual else None,
            source.require(layout.predicted, "--predicted"),
            list(dict.fromkeys([*layout.label.classes, *layout.probabilities])),
            layout.label.matching,
            found if len(found) == len(layout.probabilities) else {},
            source.find(layout.p_actual) if layout.p_actual else None,
            source.find(layout.best_guess) if layout.best_guess else None,
        )
