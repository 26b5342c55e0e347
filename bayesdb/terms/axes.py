"""A feature as a small code: a number's bin, or the place of a category's value."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import RARE, Feature
from bayesdb.terms.base import Rate, Term
from bayesdb.terms.counts import MOST_KEYS, Counts
from bayesdb.terms.expressions import Join, Stage, merged
from bayesdb.terms.sample import Array, Sample, count_arrays

_NO_CODE = -1
_MOST_COMPARISONS = 200_000  # that are made at once; more would leave the cache


@dataclass(frozen=True)
class Axis:
    feature: Feature
    cuts: tuple[float, ...] = ()
    """A bin holds the numbers from one cut up to, but without, the next."""
    values: tuple[str, ...] = ()
    spare: bool = False
    """Whether a last code stands for missing numbers, or for all other values."""
    whole: bool = False
    """Whether its numbers are all whole, so that a bin can be told by its first and last."""

    @property
    def is_ordered(self) -> bool:
        return self.feature.gives == Kind.NUMBER

    @property
    def proper_size(self) -> int:
        return len(self.cuts) + 1 if self.is_ordered else len(self.values)

    @property
    def size(self) -> int:
        return self.proper_size + self.spare

    def codes(self, sample: Sample) -> Array:
        """Each row's."""
        if (codes := sample.codes.get(self)) is not None:
            return codes
        if self.is_ordered:
            codes = bins_of(sample.numbers[self.feature], self.cuts, self.proper_size).astype(
                np.intp
            )
        else:
            category = sample.categories[self.feature]
            places = {value: code for code, value in enumerate(self.values)}
            codes = np.array([places.get(v, len(places)) for v in category.values])[category.codes]
        return sample.codes.setdefault(self, codes)

    def with_values(self, new: Callable[[Feature, str], str]) -> Self:
        return replace(self, values=tuple(new(self.feature, value) for value in self.values))

    def describe(self, first: int, last: int) -> str:
        """One code, or a run of a number's bins, in words."""
        name = self.feature.name
        if not self.is_ordered:
            return self.feature.describe(RARE if first == self.proper_size else self.values[first])
        if first == self.proper_size:
            return f"{name} is missing"
        edges = [None, *self.cuts, None]
        start, end = edges[first], edges[last + 1]
        if self.whole and self.feature.scale == Kind.NUMBER and (start, end) != (None, None):
            return f"{name} {_whole_range(start, end)}"
        low, high = (None if edge is None else self.feature.show(edge) for edge in (start, end))
        is_moment = self.feature.scale in (Kind.DATE, Kind.TIME)
        under, more = ("before", "later") if is_moment else ("under", "more")
        if low and high:
            return f"{name} is {low} to {under} {high}"
        return f"{name} is {f'{low} or {more}' if low else f'{under} {high}' if high else 'given'}"


def bins_of(numbers: Array, cuts: Sequence[float], missing: int) -> Array:
    """How many of under 256 cuts each number reaches. A binary search would take longer."""
    bins: Array = np.isnan(numbers) * np.uint8(missing)
    if len(cuts) * len(numbers) <= _MOST_COMPARISONS:
        bins += (numbers >= np.array(cuts)[:, None]).sum(axis=0, dtype=np.uint8)
    else:
        for cut in cuts:
            bins += (numbers >= cut).view(np.uint8)
    return bins


def are_whole(numbers: Array) -> bool:
    return not (np.floor(numbers) < numbers).any()


def _whole_range(start: float | None, end: float | None) -> str:
    """The whole numbers from `start` up to, but without, `end`."""
    if start is None:
        return f"is under {math.ceil(end or 0)}"
    if end is None:
        return f"is {math.ceil(start)} or more"
    low, high = math.ceil(start), math.ceil(end) - 1
    return f"= {low}" if low == high else f"is {low} to {high}"


@dataclass(frozen=True, kw_only=True)
class AxesTerm(Term):
    """A term that sees its features through axes."""

    axes: tuple[Axis, ...]

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(axis.feature for axis in self.axes)

    def with_values(self, new: Callable[[Feature, str], str]) -> Self:
        return replace(self, axes=tuple(axis.with_values(new) for axis in self.axes))

    @property
    def bins(self) -> Axis | None:
        is_number = len(self.axes) == 1 and self.axes[0].is_ordered
        return self.axes[0] if is_number and not self.is_shared_out else None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.size for axis in self.axes)

    def key(self, writer: Writer, place: int, codes: "AxisCodes") -> Sql:
        """A row's cell, as a key in a look-up table that several terms share."""
        *firsts, last = (codes.names[axis] for axis in self.axes)
        steps = [
            writer.sql("{} * {}", c, math.prod(self.shape[j:])) for j, c in enumerate(firsts, 1)
        ]
        return writer.dialect.total([place * MOST_KEYS, *steps, last])

    @classmethod
    def numbered_keys(
        cls,
        terms: Mapping[int, Self],
        writer: Writer,
        source: Source,
        categories: Mapping[Feature, int],
        spellings: Name | None,
    ) -> Iterator[tuple[int, list[Stage], Sql]]:
        axes = [axis for term in terms.values() for axis in term.axes]
        codes = AxisCodes(writer, source, axes, categories, spellings)
        for i, term in terms.items():
            yield i, merged(map(codes.stages, term.axes)), term.key(writer, i, codes)

    @classmethod
    def rates(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, least: float
    ) -> Iterator[tuple[int, Rate]]:
        from bayesdb.terms.rates import telling_cells, telling_ranges

        shapes = {i: term.shape for i, term in terms.items() if not term.is_shared_out}
        for i, array in count_arrays(engine, counts, shapes).items():
            if bins := terms[i].bins:
                yield from ((i, rate) for rate in telling_ranges(bins, array, counts.shares, least))
            else:
                yield from ((i, rate) for rate in telling_cells(terms[i].axes, array, least))


class AxisCodes:
    """The SQL that gives each row its code on some axes, or NULL where an axis has none for it."""

    def __init__(
        self,
        writer: Writer,
        source: Source,
        axes: Iterable[Axis],
        categories: Mapping[Feature, int],
        spellings: Name | None,
        prefix: str = "",
    ) -> None:
        """`spellings` has (term, value, shown) for every category value in the rows."""
        self.names = {
            axis: Name(f"bayesdb_{prefix}code{j}") for j, axis in enumerate(dict.fromkeys(axes))
        }
        features = dict.fromkeys(axis.feature for axis in self.names)
        inputs = {feature: Name(f"bayesdb_{prefix}input{j}") for j, feature in enumerate(features)}
        terms = {axis: categories[axis.feature] for axis in self.names if not axis.is_ordered}
        table = _value_codes(writer, terms, spellings) if terms else None
        self._stages: dict[Axis, list[Stage]] = {}
        for axis, name in self.names.items():
            value, given = axis.feature.read(writer, source), inputs[axis.feature]
            spare, joins = axis.proper_size if axis.spare else None, []
            if axis.is_ordered:
                code = writer.dialect.bin(given, axis.cuts)
            else:
                value, alias = writer.macro("as_text", value), Name(f"{name}_of")
                own = writer.sql("(SELECT value, code FROM {} WHERE term = {})", table, terms[axis])
                joins.append(Join(own, alias, writer.sql("{}.value = source.{}", alias, given)))
                spare = axis.values.index("") if "" in axis.values else spare
                code = writer.sql("nullif({}.code, {})", alias, _NO_CODE)
            code = writer.sql("CASE WHEN {} IS NULL THEN {} ELSE {} END", given, spare, code)
            self._stages[axis] = [Stage({given: value}), Stage({name: code}, joins)]

    def stages(self, axis: Axis) -> list[Stage]:
        return self._stages[axis]


def _value_codes(writer: Writer, terms: Mapping[Axis, int], spellings: Name | None) -> Name:
    listed = [(i, v, code) for axis, i in terms.items() for code, v in enumerate(axis.values)]
    others = [(i, axis.proper_size if axis.spare else _NO_CODE) for axis, i in terms.items()]
    query = writer.render(
        "terms/cells/value_codes",
        spellings=spellings,
        listed=writer.literal_rows(["term", "value", "code"], listed),
        others=writer.literal_rows(["term", "code"], others),
    )
    return writer.summary("codes", query)
