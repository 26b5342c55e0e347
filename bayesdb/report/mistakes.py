"""The report's most confident mistakes, with those of their cells that can name nobody."""

import math
from collections.abc import Sequence

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Row, Source
from bayesdb.features.classes import label_text
from bayesdb.features.columns import Kind
from bayesdb.metrics.comparison import Comparison
from bayesdb.model.definition import Model
from bayesdb.model.rarity import FEWEST_ROWS, MOST_TINY_ROWS, common_keys, is_tiny
from bayesdb.terms.counts import Counts

_MISTAKES = 10
_COLUMNS = 4  # whose cells fit on one line under a mistake

Trained = tuple[Model, Counts] | Source | None
"""What tells how many training rows have a value: a model, the rows themselves, or nothing."""


def find_mistakes(
    engine: Engine,
    comparison: Comparison,
    confidence: Column,
    telling: Sequence[Column],
    trained: Trained,
    missed: str | None,
) -> list[Row]:
    """Each one's confidence, label, guess and cells by name, but for rows of the class `missed`."""
    own, columns = comparison.predictions, telling[:_COLUMNS]
    number = own.source.find(ROW)
    first = [confidence, own.actual, own.best_guess or own.predicted, *([number] if number else [])]
    values = [*first, *(label_text(engine, column) for column in columns)]
    query = (
        "SELECT {} FROM {} AS source WHERE bayesdb_right = 0 AND bayesdb_actual <> {} "
        "ORDER BY 1 DESC, {} LIMIT {}"
    )
    left_out = comparison.labels.index(missed) if missed else -1
    ties = 4 if number else 2  # the place of the row's number, or else of its label
    rows = engine.rows(engine.sql(query, values, comparison.judged(), left_out, ties, _MISTAKES))
    mistakes = [(*row[:3], {ROW: row[3]} if number else {}) for row in rows]
    for j, column in enumerate(columns, len(first)):
        texts = [row[j] for row in rows if row[j]]
        shown = {None: "missing", "": "missing"} | _shown(engine, column, texts, trained)
        for row, (*_, cells) in zip(rows, mistakes, strict=True):
            if row[j] in shown:
                cells[column.name] = shown[row[j]]
    return mistakes


def _shown(
    engine: Engine, column: Column, texts: list[str], trained: Trained
) -> dict[str | None, str]:
    """A common value as it is, and a measurement to 3 digits, which are too few for a code."""
    if not texts or not trained:
        return {}
    if isinstance(trained, Source):
        size = engine.value(engine.sql("SELECT count(*) FROM {}", trained))
        tiny, measured = size <= MOST_TINY_ROWS, column.family == Family.FLOAT
        # Which column was the group is not stored, and one person may have many rows.
        fewest = max(FEWEST_ROWS, math.isqrt(size))
        stored = label_text(engine, trained.require(column.name, "--table"))
        query = "SELECT {0} FROM {1} WHERE {0} IN ({2}) GROUP BY 1 HAVING count(*) >= {3}"
        common = engine.sql(query, stored, trained, texts, fewest)
    else:
        model, counts = trained
        own = [a for a in model.features if a.column.casefold() == column.name.casefold()]
        tiny = is_tiny(model)
        measured = column.family.numeric and any(a.kind == Kind.NUMBER for a in own)
        terms = [i for i, f in model.categories.items() if f in own and f.kind == Kind.CATEGORY]
        query = "SELECT value FROM {} AS common WHERE value IN ({}) AND term IN ({})"
        common = engine.sql(query, common_keys(engine, model, counts), texts, [-1, *terms])
    if measured and not tiny:
        rounded = {text: float(f"{float(text):.3g}") for text in texts}
        return {t: f"{'' if n == float(t) else 'about '}{n:.10g}" for t, n in rounded.items()}
    return {text: text for text in (texts if tiny else (row[0] for row in engine.rows(common)))}
