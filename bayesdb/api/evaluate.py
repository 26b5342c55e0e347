"""`evaluate`: the figures of some predictions, by segment, with drift, against standards."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from bayesdb.api.classify import figures
from bayesdb.api.measured import Measured, Request, no_labels
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.errors import DataError, listed, quoted, worded
from bayesdb.metrics.comparison import Comparison
from bayesdb.metrics.drift import drift_of_results
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.gates import Gate, measure_gates
from bayesdb.metrics.label_files import File, pair_labels
from bayesdb.metrics.outcomes import Outcomes
from bayesdb.metrics.segments import Segments, measure_segments
from bayesdb.scoring.promise import outcome
from bayesdb.terms.base import Drift


@dataclass(frozen=True)
class Assessment(Evaluation):
    source: str
    by: str | None
    segments: Segments
    outcomes: Outcomes | None
    drift: list[Drift] | None
    """None unless it was asked for and could be measured."""
    precision: float | None
    """What --precision promised of these rows."""
    gates: list[Gate]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "source": self.source,
            "by": self.by,
            "segments": [{"value": name, **own.figures()} for name, own in self.segments.items()],
            "outcomes": self.outcomes and asdict(self.outcomes),
            "drift": None if self.drift is None else [*map(asdict, self.drift)],
            "promise": self.precision and outcome(self.precision, self.accuracy),
            "gates": [asdict(gate) | {"passed": gate.passed} for gate in self.gates],
            "notes": self.notes,
        }


def evaluate(
    engine: Engine,
    measured: Measured,
    by: str | None,
    gates: Sequence[Gate],
    with_drift: bool,
    notes: Sequence[str] = (),
) -> Assessment:
    predictions, outcomes = measured.predictions(engine)
    column = measured.source.require(by, "--by") if by else None
    comparison = Comparison(engine, predictions)
    evaluation = comparison.measure()
    if not evaluation.sizes:
        raise no_labels(measured.source)
    notes = [*notes, *predictions.notes, *label_notes(measured, comparison)]
    drift = None
    if with_drift or any(gate.metric == "drift" for gate in gates):
        drift, obstacle = drift_of_results(engine, measured.source, measured.model(engine))
        notes += [obstacle] if obstacle else []
    largest = None if drift is None else max((each.size for each in drift), default=0.0)
    promised = measured.promised(engine)
    if len(promised) > 1:
        notes.append("The runs in these results differ in --precision, so no promise is checked.")
    return Assessment(
        **figures(evaluation),
        source=measured.source.title,
        by=column.name if column else None,
        segments=measure_segments(engine, comparison, column) if column else {},
        outcomes=outcomes,
        drift=drift,
        precision=promised.pop() if len(promised) == 1 else None,
        gates=measure_gates(gates, evaluation, largest),
        notes=[*map(worded, notes)],
    )


def label_notes(measured: Measured, comparison: Comparison) -> Iterator[str]:
    """Of labels that the model cannot predict. Outcomes that are all such are refused."""
    sizes, outcomes = comparison.evaluation({}).sizes, measured.outcomes
    known = set(comparison.predictions.classes)
    new = [name for name in sizes if name not in known]
    if outcomes and new and len(new) == len(sizes):
        raise DataError(
            f"The labels in {quoted(outcomes.title)} are {listed(new, 4)}, but the classes are "
            f"{listed(comparison.predictions.classes, 4)}. Name another column with --actual, or "
            "translate them in a SELECT for --outcomes."
        )
    if new:
        yield f"Training has no class {listed(new)}, so those rows count as wrong."
    if outcomes and len(sizes) == 1:
        yield (
            f"If {outcomes.title} lists only the rows that turned out {next(iter(sizes))}, "
            "add the others in a SELECT for --outcomes."
        )


def open_label_files(
    engine: Engine, actual: File, predicted: File, request: Request
) -> tuple[Measured, list[str]]:
    """Two files of labels as two columns, and notes on how they were read."""
    names, (pairs, notes) = ["actual", "predicted"], pair_labels(actual, predicted, request.reading)
    rows = engine.literal_rows(names, pairs)
    table = engine.scratch("labels", engine.sql("SELECT * FROM {} AS pairs", rows))
    source = Source(table, engine.columns(table), str(actual))
    return Measured(source, None, replace(request, actual=names[0], predicted=names[1])), notes
