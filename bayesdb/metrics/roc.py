"""The ROC AUC and the hits among the likeliest rows, counted in SQL."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source, Sql
from bayesdb.metrics.ranking import Ranking, top_rows

_MOST_SORTED_ROWS = 100_000
_MOST_SORTED_CHANCES = 500_000  # rows times classes
_TOLERANCE = 1e-4  # under the last digit that is shown
_SEGMENT_SLACK = 10  # times that for a segment, whose fewer rows leave a wider interval anyway
_COARSEST, _FINEST = 512, 32_768  # steps in a unit of log odds


@dataclass(frozen=True)
class Target:
    """One class against the rest."""

    name: str
    chance: Sql
    is_member: Sql
    """1 or 0."""
    reverse: bool = False
    """Whether the chance is that of the other class."""

    def step(self, engine: Engine, fineness: int | None) -> Sql:
        """What the rows are sorted by: the chance itself, or its rounded log odds."""
        sign = -1 if self.reverse else 1
        if not fineness:
            return engine.sql("0 - {}", self.chance) if self.reverse else self.chance
        step = "CAST({0} * ln(({1} + {2}) / (1 - {1} + {3})) AS INTEGER)"
        return engine.sql(step, sign * fineness, self.chance, 1e-290, 1e-17)


@dataclass(frozen=True)
class Ranker:
    """Sorts some labelled rows for each target."""

    engine: Engine
    labelled: Source
    rows: int
    targets: Sequence[Target]

    def rank(
        self, exact: bool, shares: Sequence[float] = (), by: Sql | None = None
    ) -> tuple[dict[Any, dict[str, Ranking]], int | None]:
        """The rankings in each segment (None without `by`), and the fineness of their steps.

        Unless `exact`, those of many rows come from a histogram that is fine enough to keep a
        tolerance. Sorting each class's probabilities would take a quarter of a whole run.
        """
        tolerance = _TOLERANCE * (_SEGMENT_SLACK if by else 1)
        coarsest = _COARSEST / 4 if by else _COARSEST
        most = min(_MOST_SORTED_ROWS, _MOST_SORTED_CHANCES / len(self.targets))
        fineness = math.inf if exact or self.rows <= most else coarsest
        while fineness <= _FINEST:
            found, doubt = self._rank(int(fineness), shares, by)
            if doubt <= tolerance:
                return found, int(fineness)
            fineness *= 2 * doubt / tolerance
        return self._rank(None, shares, by)[0], None

    def running_steps(self, fineness: int | None, by: Sql | None = None) -> Sql:
        """The query of sql/metrics/roc_running.sql."""
        engine = self.engine
        classes = [(target.step(engine, fineness), target.is_member) for target in self.targets]
        cells = [engine.sql("2 * {} + {}", *pair) for pair in classes]
        if fineness and not by and (stacked := engine.dialect.stacked(cells)):
            steps = engine.render(
                "metrics/roc_stacked_steps", source=self.labelled, stacked=stacked
            )
            # A histogram is small, and sorting it on a cluster would take two more stages.
            steps = engine.sql("SELECT * FROM {}", engine.summary("steps", steps))
        else:
            steps = engine.render("metrics/roc_steps", source=self.labelled, classes=classes, by=by)
        return engine.render("metrics/roc_running", steps=steps, by=by)

    def _rank(
        self, fineness: int | None, shares: Sequence[float], by: Sql | None
    ) -> tuple[dict[Any, dict[str, Ranking]], float]:
        """The rankings, and the most by which shared steps can have moved a segment's ROC AUC."""
        tops = [top_rows(share, self.rows) for share in shares]
        running = self.running_steps(fineness, by)
        query = self.engine.render("metrics/roc_areas", running=running, tops=tops, by=by)
        found: dict[Any, dict[str, Ranking]] = defaultdict(dict)
        doubts = defaultdict(list)
        for segment, k, members, others, won, level, *rest in self.engine.rows(query):
            if pairs := members * others:
                area, (of_members, of_others, *hits) = won / pairs, rest
                variance = _variance(of_members / others**2, 1 - area, members)
                variance += _variance(of_others / members**2, area, others)
                found[segment][self.targets[k].name] = Ranking(
                    int(members + others),
                    int(members),
                    area,
                    variance,
                    dict(zip(shares, hits, strict=True)),
                )
                doubts[segment].append(level / pairs / 2)
        return dict(found), max(map(fmean, doubts.values()), default=0)


def _variance(squares: float, mean: float, count: float) -> float:
    """That of the mean of some numbers, from the sum of their squares."""
    return max(squares / count - mean * mean, 0) / max(count - 1, 1)
