"""The area under the ROC curve, counted in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.model.values import counting_queries

_MOST_SORTED_ROWS = 100_000
_TOLERANCE = 1e-4
_COARSE, _FINE = 512, 16_384  # steps in a unit of log odds


@dataclass(frozen=True)
class Ranking:
    """One class against the rest."""

    chance: Sql
    is_member: Sql
    """1 or 0."""
    members: int


def roc_areas(
    engine: Engine, labelled: Source, rows: int, rankings: Sequence[Ranking], exact: bool
) -> list[float]:
    """Unless `exact`, the areas of many rows come from a histogram, their mean within _TOLERANCE.

    Sorting each class's probabilities would take a quarter of the time of a whole run.
    """
    pairs = [ranking.members * (rows - ranking.members) for ranking in rankings]

    def areas_and_doubt(steps: Sql) -> tuple[list[float], float]:
        found = sorted(engine.rows(engine.render("evaluation/roc_areas", steps=steps)))
        areas = [won / pairs[k] for k, won, _ in found]
        return areas, sum(level / pairs[k] / 2 for k, _, level in found) / len(found)

    for fineness in () if exact or rows <= _MOST_SORTED_ROWS else (_COARSE, _FINE):
        areas, doubt = areas_and_doubt(_histogram(engine, labelled, rankings, fineness))
        if doubt <= _TOLERANCE:
            return areas
        if doubt * fineness / _FINE > _TOLERANCE:  # rows tie, and finer steps would not part them
            break
    classes = [(k, ranking.chance, ranking.is_member) for k, ranking in enumerate(rankings)]
    steps = engine.render("evaluation/roc_steps", source=labelled, classes=classes)
    return areas_and_doubt(steps)[0]


def _histogram(engine: Engine, labelled: Source, rankings: Sequence[Ranking], fineness: int) -> Sql:
    mark = "2 * CAST({0} * ln(({1} + {2}) / (1 - {1} + {3})) AS INTEGER) + {4} AS {5}"
    names = {k: Name(f"mark{k}") for k in range(len(rankings))}
    marks = [
        engine.sql(mark, fineness, ranking.chance, 1e-290, 1e-17, ranking.is_member, names[k])
        for k, ranking in enumerate(rankings)
    ]
    # Without a stage, a planner would expect as many steps as rows, and sort them.
    rows = engine.sql("(SELECT {} FROM {} {})", marks, labelled, engine.phrase("stage"))
    values = {k: engine.sql("{}", name) for k, name in names.items()}
    counted = engine.union(counting_queries(engine, Source(rows, [], ""), values, of_one_type=True))
    return engine.render("evaluation/roc_histogram", counted=counted)
