"""What `evaluate` compares: stored results, two columns, or two files."""

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source
from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.metrics.columns import predictions_in
from bayesdb.metrics.comparison import Comparison, measure_results
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.label_files import File, pair_labels
from bayesdb.store.results import ResultStore


def evaluate(
    engine: Engine,
    source: Source | None,
    actual: File | None,
    predicted: File | None,
    encoding: str | None,
) -> Evaluation:
    if bool(actual) != bool(predicted):
        raise UsageError("--actual and --predicted go together. Give both, or neither.")
    if not actual or not predicted:
        source, run = ResultStore(engine).open(source)
        evaluation = measure_results(engine, source, run.written.layout, exact=True)
    else:
        names = [str(actual), str(predicted)] if source else ["actual", "predicted"]
        if source is None:
            pairs = engine.literal_rows(names, pair_labels(actual, predicted, encoding))
            table = engine.scratch("labels", engine.sql("SELECT * FROM {} AS pairs", pairs))
            source = Source(table, engine.columns(table), str(actual))
        truth, guess = map(source.require, names, ("--actual", "--predicted"))
        evaluation = Comparison(engine, predictions_in(engine, source, truth, guess)).measure()
    if evaluation.confusion_matrix is None:
        raise DataError(
            f"No row of {quoted(source.title)} has a label to compare with. "
            "Evaluate rows whose class is known."
        )
    return evaluation
