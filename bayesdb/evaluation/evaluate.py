"""What `evaluate` compares: stored results, two columns, or two files."""

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.evaluation.label_files import File, pair_labels
from bayesdb.evaluation.measure import measure_columns, measure_results
from bayesdb.evaluation.metrics import Evaluation
from bayesdb.scoring.results import ResultStore


def evaluate(
    engine: Engine,
    source: Source | None,
    actual: File | None,
    predicted: File | None,
    encoding: str | None,
) -> Evaluation:
    if source is None and actual and predicted:
        columns = [Column(name, "VARCHAR", Family.TEXT) for name in ("actual", "predicted")]
        pairs = engine.literal_rows(
            ["actual", "predicted"], pair_labels(actual, predicted, encoding)
        )
        table = engine.scratch("labels", engine.sql("SELECT * FROM {} AS pairs", pairs))
        return measure_columns(engine, Source(table, columns, str(actual)), *columns)
    if bool(actual) != bool(predicted):
        raise UsageError("--actual and --predicted go together. Give both, or neither.")
    if source and actual and predicted:
        truth = source.require(str(actual), "--actual")
        evaluation = measure_columns(
            engine, source, truth, source.require(str(predicted), "--predicted")
        )
    else:
        source, run = ResultStore(engine).open(source)
        evaluation = measure_results(engine, source, run.written.layout, exact=True)
    if evaluation.confusion_matrix is None:
        raise DataError(
            f"No row of {quoted(source.title)} has a label to compare with. "
            "Evaluate rows whose class is known."
        )
    return evaluation
