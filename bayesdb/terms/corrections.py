"""Corrections: rules under which a class has more or fewer rows than the other terms expect.

The rules are the leaves of small trees, each for one class. A leaf's counts are those of the rows
on which it was found, and its weight is in sql/terms/corrections/weights.sql.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, count
from typing import ClassVar, Self

import numpy as np

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import RARE, Feature
from bayesdb.terms.axes import AxesTerm, Axis, AxisCodes
from bayesdb.terms.base import TermWeights, Weights
from bayesdb.terms.counts import Counts
from bayesdb.terms.expressions import (
    ScoredRows,
    ScoreExpression,
    Stage,
    merged,
)
from bayesdb.terms.tally import Tally

_NAMED_VALUES = 4  # of a category in one condition; a longer list would hide the other conditions


@dataclass(frozen=True)
class Contrast:
    """What is left of a number once another, which it follows, is allowed for."""

    first: int
    second: int
    """Places among the term's axes."""
    slope: float


@dataclass(frozen=True)
class Split:
    """Sends a row to the right if its number reaches the cut, or its value is among the codes."""

    input: int
    """A place among the term's axes, and after those its contrasts."""
    cut: float | None = None
    codes: tuple[int, ...] = ()
    missing_right: bool = False
    """For a number. Without a cut, only missing ones go right."""


Path = tuple[tuple[Split, bool], ...]
"""Some splits above a leaf, and for each whether the way leads to the right."""


@dataclass(frozen=True, kw_only=True)
class CorrectionTerm(AxesTerm):
    tag: ClassVar[str] = "corrections"
    is_counted: ClassVar[bool] = False
    is_shared_out: ClassVar[bool] = True

    contrasts: tuple[Contrast, ...]
    trees: tuple[tuple[Split | None, ...], ...]
    """Each one's nodes, a split before its left and then its right side. None is a leaf."""
    variances: tuple[float, ...]
    """Of each leaf's count: the sum of p (1 - p). Leaves are numbered through all trees."""

    @property
    def name(self) -> str:
        return "corrections"

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        """New rows teach the other terms, so counting them here too would count them twice."""

    @classmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> dict[int, TermWeights]:
        weights = {}
        for i, term in terms.items():
            if not term.estimates:
                continue
            query = engine.render(
                "terms/corrections/weights",
                counts=counts.values,
                term=i,
                classes=classes,
                estimate=term.estimates[0],
                variances=engine.literal_rows(
                    ["leaf", "variance"], list(enumerate(term.variances))
                ),
            )
            if leaves := {leaf: figures for leaf, *figures in engine.rows(query)}:
                weights[i] = TermWeights(parameters=leaves)
        return weights

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> list[ScoreExpression]:
        return [term._summed(i, rows) for i, term in terms.items()]

    def _summed(self, i: int, rows: ScoredRows) -> ScoreExpression:
        """Each tree gives its leaf's weight."""
        writer, leaves = rows.writer, rows.weights.terms[i].parameters
        stages, names = self._inputs(i, rows)
        trees: dict[int, list[Sql]] = {}
        for first, tree in self._numbered:
            if first in leaves:  # else its class has been forgotten
                nested = self._nested(writer, names, tree, (leaves[n][1] for n in count(first)))
                trees.setdefault(leaves[first][0], []).append(nested)
        parts = {f"w{k}": writer.dialect.total(own) for k, own in trees.items()}
        return ScoreExpression(parts, stages=stages, term=i)

    def _inputs(self, i: int, rows: ScoredRows) -> tuple[list[Stage], list[Name]]:
        """The stages that give a row each axis's value and each contrast, and their names.

        A category's code is given as a bit, so that one step tests it against any set of codes.
        """
        writer, coded = rows.writer, [axis for axis in self.axes if not axis.is_ordered]
        codes = AxisCodes(writer, rows.source, coded, rows.categories, rows.matched, f"rule{i}_")
        names = [
            codes.names.get(axis, Name(f"bayesdb_x{i}_{j}")) for j, axis in enumerate(self.axes)
        ]
        numbers = {
            name: axis.feature.read(writer, rows.source)
            for name, axis in zip(names, self.axes, strict=True)
            if axis.is_ordered
        }
        contrasts = {
            Name(f"bayesdb_c{i}_{j}"): writer.sql(
                "{} - {} * {}", names[c.first], c.slope, names[c.second]
            )
            for j, c in enumerate(self.contrasts)
        }
        bits = {Name(f"{code}_bit"): writer.macro("bit", code) for code in codes.names.values()}
        own = [Stage(numbers), Stage(contrasts), Stage(bits)]
        tested = dict(zip(codes.names.values(), bits, strict=True))
        stages = merged([own, *map(codes.stages, coded)])
        return stages, [*(tested.get(name, name) for name in names), *contrasts]

    def _nested(
        self,
        writer: Writer,
        names: Sequence[Name],
        tree: Sequence[Split | None],
        leaves: Iterator[object],
    ) -> Sql:
        """A tree as CASEs. A comparison with a missing number fails, and leads on to ELSE.

        An ELSE that would be a CASE lends its WHENs instead, which is quicker to plan and to run.
        """
        nodes, quote = iter(tree), writer.dialect.quote
        inputs = [*map(quote, names)]

        def subtree() -> tuple[str, str]:
            """Its WHENs, and its last ELSE."""
            if (split := next(nodes)) is None:
                return "", quote(next(leaves))
            left, right = subtree(), subtree()
            if split.codes:
                test = f"& {sum(1 << code for code in split.codes)} > 0"
            elif split.cut is None:
                test = "IS NULL"
            elif split.missing_right:
                test, left, right = f"< {quote(split.cut)}", right, left
            else:
                test = f">= {quote(split.cut)}"
            return f"WHEN {inputs[split.input]} {test} THEN {closed(*right)} {left[0]}", left[1]

        def closed(whens: str, otherwise: str) -> str:
            return f"CASE {whens}ELSE {otherwise} END" if whens else otherwise

        return Sql(closed(*subtree()))

    @cached_property
    def _numbered(self) -> list[tuple[int, Sequence[Split | None]]]:
        """Each tree with the number of its first leaf."""
        firsts = accumulate((tree.count(None) for tree in self.trees), initial=0)
        return list(zip(firsts, self.trees, strict=False))

    def _paths(self) -> Iterator[Mapping[int, Path]]:
        """For each leaf, the way to it, by input."""
        for tree in self.trees:
            waiting: list[Mapping[int, Path]] = [{}]
            for split in tree:
                paths = waiting.pop()
                if not split:
                    yield paths
                    continue
                before = paths.get(split.input, ())
                waiting += [
                    {**paths, split.input: (*before, (split, right))} for right in (True, False)
                ]

    def labels(self) -> list[str]:
        """Each leaf's rule, with one condition for each input."""
        condition = cache(self._condition)
        return [" & ".join(map(condition, paths, paths.values())) for paths in self._paths()]

    def _condition(self, j: int, path: Path) -> str:
        if j < len(self.axes) and not (axis := self.axes[j]).is_ordered:
            codes = set(range(axis.size))
            for split, right in path:
                codes = codes & set(split.codes) if right else codes - set(split.codes)
            return _among(axis, codes)
        if j < len(self.axes):
            feature, whole = self.axes[j].feature, self.axes[j].whole
        else:
            contrast = self.contrasts[j - len(self.axes)]
            first, second = (self.axes[k].feature.name for k in (contrast.first, contrast.second))
            sign = "-" if contrast.slope > 0 else "+"
            feature = Feature(f"({first} {sign} {abs(contrast.slope):g} × {second})", Kind.NUMBER)
            whole = False
        edges = [(math.inf if split.cut is None else split.cut, right) for split, right in path]
        low = max((cut for cut, right in edges if right), default=-math.inf)
        high = min((cut for cut, right in edges if not right), default=math.inf)
        if low >= high:
            return f"{feature.name} is missing"
        code = int(low > -math.inf)
        cuts = tuple(filter(math.isfinite, (low, high)))
        text = Axis(feature, cuts, whole=whole).describe(code, code)
        has_missing = all(split.missing_right == right for split, right in path)
        return f"{text} or missing" if has_missing and feature.coverage < 1 else text

    def reliance(self, weights: Weights, place: int) -> list[float]:
        """A leaf's is split evenly among its conditions. Trees partly cancel, as in a walk."""
        shares, leaves = weights.counts.shares, weights.terms[place].parameters
        found = np.zeros(len(self.axes))
        inputs = [[j] for j in range(len(self.axes))]
        inputs += [[c.first, c.second] for c in self.contrasts]
        for leaf, paths in enumerate(self._paths()):
            k, weight, rows = leaves.get(leaf, (0, 0, 0))
            used = [j for each in paths for j in inputs[each]]
            np.add.at(found, used, 2 * shares[k] * (1 - shares[k]) * abs(weight) * rows / len(used))
        scale = math.sqrt(len(self.trees)) / max(sum(rows for *_, rows in leaves.values()), 1)
        return [float(part * scale) for part in found]


def _among(axis: Axis, codes: set[int]) -> str:
    """The shorter list: of the values that a condition admits, or of those that it does not."""
    others = set(range(axis.size)) - codes
    if len(codes) == 1:
        return axis.describe(*codes, *codes)
    is_negative = axis.proper_size in codes
    values = [axis.values[code] for code in sorted(others if is_negative else codes)]
    named = [
        axis.feature.named_values.get(value, value or "missing")
        for value in values
        if value != RARE
    ][:_NAMED_VALUES]
    if more := len(values) - len(named):
        named.append(f"{more} other" + "s" * (more > 1) if named else "a rare value")
    listed_values = " or ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
    return f"{axis.feature.name} is {'not ' * is_negative}{listed_values}"
