"""Cross-validation: which folds to use, and what their results say."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any

from bayesdb.api.classify import figures, in_file_order, layout_notes
from bayesdb.api.out_of_fold import OutOfFold, out_of_fold
from bayesdb.api.training_set import TrainingSet
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source
from bayesdb.errors import UsageError
from bayesdb.metrics.comparison import measure_by, measure_results
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.scoring.ranking import Selection, measure_selection
from bayesdb.store.results import ResultStore
from bayesdb.training.folds import FoldOptions
from bayesdb.training.options import TrainingOptions
from bayesdb.training.periods import NoPeriodError
from bayesdb.training.structure import likely_group, likely_time

_NOTABLE = 0.02  # of accuracy or ROC AUC: a smaller gap would change nobody's mind
_CLEAR = 2  # standard errors


@dataclass(frozen=True)
class CrossValidation(Evaluation):
    """Its matrix and metrics pool the out-of-fold predictions of all folds."""

    fold_accuracies: list[float]
    periods: Mapping[str | float, Evaluation]
    """By their start, if the folds went by time."""
    every: str | None
    """The periods' unit."""
    seed: int
    model: Model
    """What every fold's model has in common. It has no terms, and is not stored."""
    budget: Selection | None
    table: str | None = None
    notes: tuple[str, ...] = ()
    shuffled: Evaluation | None = None
    """What shuffled folds gave, if groups were found that they flatter."""
    by_time: "CrossValidation | None" = None
    """What periods gave, if a time was found and shuffled folds flatter."""

    @property
    def mean_accuracy(self) -> float | None:
        return fmean(self.fold_accuracies) if self.fold_accuracies else None

    @property
    def std_accuracy(self) -> float | None:
        return stdev(self.fold_accuracies) if self.fold_accuracies[1:] else None

    def to_dict(self) -> dict[str, Any]:
        timed = self.by_time or self
        own = {
            "folds": len(self.fold_accuracies),
            "seed": self.seed,
            "fold_accuracies": self.fold_accuracies,
            "mean_accuracy": self.mean_accuracy,
            "std_accuracy": self.std_accuracy,
            "time": timed.model.training.time,
            "group": self.model.training.group,
            "periods": [{"start": start} | _brief(own) for start, own in timed.periods.items()],
            "shuffled": self.shuffled and _brief(self.shuffled),
            "by_time": self.by_time and _brief(self.by_time),
            "budget": self.budget and self.budget.to_dict(),
            "table": self.table,
            "label": self.model.label.column,
            "notes": list(self.notes),
            "model": self.model.to_dict(),
        }
        return super().to_dict() | own | self.model.leak_dict()


def _brief(evaluation: Evaluation) -> dict[str, Any]:
    return {name: getattr(evaluation, name) for name in ("rows", "accuracy", "roc_auc", "log_loss")}


def cross_validate(
    engine: Engine,
    source: Source,
    options: TrainingOptions,
    folding: FoldOptions,
    deciding: Deciding,
    into: Name | None,
) -> CrossValidation:
    """Unless told how to fold, it tries the table's groups and its time beside shuffled folds."""
    if folding.every and not options.time:
        raise UsageError("--every is the length of a period. Name the time with --time.")
    if folding.shuffle and (options.group or folding.every):
        raise UsageError("--shuffle asks for plain folds. Leave it out, or --group and --every.")
    given = TrainingSet.of(engine, source, options)

    def run(training_set: TrainingSet) -> tuple[OutOfFold, CrossValidation]:
        scored = out_of_fold(engine, training_set, folding, deciding, keeps_columns=bool(into))
        return scored, _measure(engine, scored, folding.seed)

    scored, result = run(given)
    if not (folding.shuffle or options.time or options.group):
        group = likely_group(scored.labelled, scored.model, folding.count)
        if group and scored.model.training.kinds.keys() - {group}:
            grouped, harder = run(given.held_out_by(group=group))
            if _flatters(result, harder):
                scored, result = grouped, replace(harder, shuffled=result)
        if not result.shuffled and (time := likely_time(scored.model)):
            with suppress(NoPeriodError):
                later = run(given.held_out_by(time=time))[1]
                result = replace(result, by_time=later if _flatters(result, later) else None)
    if not into:
        return result
    ordered = in_file_order(engine, scored.rows, scored.layout.rank or ROW)
    ResultStore(engine).write(into, scored.layout, [ordered], None, append=False)
    return replace(result, table=str(into), notes=tuple(layout_notes(scored.layout, result)))


def _measure(engine: Engine, scored: OutOfFold, seed: int) -> CrossValidation:
    layout, periods = scored.layout, scored.periods
    plain = replace(layout, probabilities={}, p_actual=None)
    folds = measure_by(engine, scored.rows, layout if periods else plain, Name(scored.fold))
    return CrossValidation(
        **figures(measure_results(engine, scored.rows, layout)),
        fold_accuracies=[own.accuracy for own in folds.values() if own.accuracy is not None],
        periods={periods[fold - 1].start: own for fold, own in folds.items() if periods},
        every=periods[0].unit if periods else None,
        seed=seed,
        model=scored.model,
        budget=measure_selection(engine, scored.rows, layout),
    )


def _flatters(shuffled: Evaluation, harder: Evaluation) -> bool:
    """Whether accuracy or ROC AUC is higher by a gap that matters, and is beyond chance."""
    for first, second, rows in (
        (shuffled.accuracy, harder.accuracy, harder.rows),
        (shuffled.roc_auc, harder.roc_auc, harder.rows - max(harder.sizes.values())),
    ):
        if first is not None and second is not None and rows:
            error = math.sqrt(second * (1 - second) / rows)
            if first - second > max(_NOTABLE, _CLEAR * error):
                return True
    return False
