"""Classes for rows that are typed or piped in, rather than stored."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Number
from typing import Any

from bayesdb.api.sources import rules_of
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import Kind
from bayesdb.features.given_rows import given_rows
from bayesdb.files.header import names_all
from bayesdb.files.notations import fitting_notations
from bayesdb.files.rows import is_number, name_key, present
from bayesdb.files.rules import ParseRule
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Model
from bayesdb.related.attaching import open_related
from bayesdb.scoring.decisions import confidence, if_sure, ranked
from bayesdb.scoring.feed import column_statistics
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.rule import make_rule
from bayesdb.scoring.runner import prepare
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.counts import Counts

Given = str | Sequence[object] | Mapping[str, object]
"""A row: a line as `bayesdb predict` takes it, values in column order, or values by name."""

_PLACE = Column(ROW, "INTEGER", Family.INTEGER)
_AMOUNT = re.compile(r"[-+(]?[$€£¥₹]-?\d{1,3}(,\d\d\d?)*,\d{3}(?!\d)(\.\d+)?\)?")
_MAY_HOLD_AMOUNT = re.compile(r"^(?=.*\d,\d).*[ ;$€£¥₹]")


@dataclass(frozen=True)
class Predictions:
    classes: list[str | None]
    """None for a row that is left undecided."""
    confidences: list[float]
    unseen: dict[str, str]
    """For each column with values that training lacks, one of them."""


class Predictor:
    """Derives a model's weights once, for any number of calls."""

    def __init__(
        self, engine: Engine, model: Model, counts: Counts, deciding: Deciding | None = None
    ) -> None:
        self.model, self._kinds = model, _input_kinds(model)
        self.columns = list(self._kinds)
        self.reads_text = list(self._kinds.values()) == [Kind.TEXT]
        """Whether a whole line is one text."""
        self.parses_values = not {Kind.NUMBER, Kind.DATE}.isdisjoint(self._kinds.values())
        """Whether a row has numbers or dates, which can be written in several ways."""
        self._engine = engine
        self._weights = derive_weights(engine, model, counts)
        self._rule = make_rule(engine, model, None, deciding or model.deciding)
        self._related = open_related(engine, model.related)
        everything = model.training.columns
        unlabelled = [name for name in everything if name != model.label.column]
        self._orders = {len(o): tuple(o) for o in (everything, unlabelled, self.columns)}
        rules = rules_of(model)
        self._rules = [rules.get(name, ParseRule()) for name in self.columns]
        self._is_one_amount = len(self.columns) == 1 and not self._rules[0].is_plain
        self._places = lru_cache(self._find_places)

    def predict(self, rows: Sequence[Given], header: Sequence[str] = ()) -> Predictions:
        """Under a `header`, each row is a list of values with those names."""
        if not rows:
            return Predictions([], [], {})
        engine = self._engine
        if header:
            given = list(zip(*rows, strict=True))
            columns = [given[i] for i in self._places(tuple(header))]
        else:
            columns = list(zip(*map(self._values, rows), strict=True))
        cells = [*map(_as_texts, columns, self._rules)]
        with engine.workspace(), engine.transaction():
            source = given_rows(engine, self.columns, self._rules, cells)
            profile = take_profile(engine, self.model, source, self._related)
            plan = prepare(engine, self.model, self._weights, profile)
            live, label, rule = self._weights.classes, self.model.label, self._rule
            scored, [k] = ranked(
                engine, plan.probabilities([_PLACE]), [_PLACE], label, live, rule, 1
            )
            sure = confidence(engine, live, rule, k)
            query = "SELECT {}, {} FROM {} AS scored ORDER BY {}"
            best = engine.rows(
                engine.sql(query, if_sure(engine, rule, sure, k), sure, scored, _PLACE)
            )
            statistics = column_statistics(engine, plan)
        return Predictions(
            [None if place is None else label.classes[place] for place, _ in best],
            [chance for _, chance in best],
            {f.feature.column: f.example for f in statistics if f.example},
        )

    def header_order(self, line: str) -> list[str] | None:
        """The names in a line, if it names every column of the model."""
        rows = () if self.reads_text else _splits(line)
        return next(([*map(name_key, row)] for row in rows if names_all(row, self.columns)), None)

    def split(self, line: str, size: int | None = None) -> list[str]:
        """The values of a line: `size` of them if possible, else as many as some column order."""
        kinds = self._kinds
        if size is None and kinds[self.columns[-1]] == Kind.TEXT and not line.endswith('"'):
            # A text that comes last may hold separators without quotes.
            others = len(self.columns) - 1
            for separator in "\t,; ":
                values = line.split(separator, others)
                if len(values) > others and (separator == "\t" or " " not in values[0].strip()):
                    return values
        if size is None and self._is_one_amount and fitting_notations([line]):
            return [line]
        sizes = [size] if size else self._orders
        fitting = (values for values in _splits(line) if len(values) in sizes)
        if not size and (len(self.columns) == 1 or _MAY_HOLD_AMOUNT.search(line)):
            cuts = list(fitting)
            fitting = (v for v in (sorted(cuts, key=self._is_miscut) if cuts[1:] else cuts))
        return next(fitting, None) or next(_splits(line))

    def _is_miscut(self, values: Sequence[str]) -> bool:
        """Whether a line was cut inside a number such as 1,200, as far as the model shows."""
        kinds, label = self._kinds, self.model.label
        row = dict(zip(self._orders[len(values)], map(str.strip, values), strict=True))
        numbers = present(row[name] for name in kinds if kinds[name] in (Kind.NUMBER, Kind.DATE))
        actual = row.get(label.column, "")
        is_other = is_number(actual) and actual not in label.classes
        return is_other or not all(fitting_notations([number]) for number in numbers)

    def _values(self, row: Given) -> list[object]:
        if isinstance(row, str):
            row = [row] if self.reads_text else self.split(row)
        if isinstance(row, Mapping):
            names, values = tuple(row), list(row.values())
        elif len(row) in self._orders:
            names, values = self._orders[len(row)], list(row)
        else:
            raise DataError(
                f"Got {len(row)} values where the model needs {len(self.columns)}. "
                f"Give {', '.join(self.columns)}, with ? for a missing one."
            )
        return [values[i] for i in self._places(names)]

    def _find_places(self, names: tuple[str, ...]) -> list[int]:
        """Where a row with these names has each column of the model."""
        places = {name_key(name): place for place, name in enumerate(names)}
        if absent := [name for name in self.columns if name_key(name) not in places]:
            raise DataError(
                f"The row has no {quoted(absent[0])}. Give it, or None if it is missing."
            )
        return [places[name_key(name)] for name in self.columns]


def _input_kinds(model: Model) -> dict[str, Kind]:
    """The columns that a row must give, in training's order. Related features are looked up."""
    keys = {
        key.ours: Kind.DATE if key.type.is_temporal else Kind.CATEGORY
        for table in model.related
        for key in table.compared
    }
    kinds = keys | dict(model.training.kinds)
    return {name: kinds[name] for name in model.training.columns if name in kinds}


def _as_texts(column: Sequence[Any], rule: ParseRule) -> Sequence[str]:
    if {*map(type, column)} == {str} and not (rule.missing or "?" in "".join(column)):
        return column  # as nearly every piped one is
    return [_as_text(value, rule) for value in column]


def _as_text(value: object, rule: ParseRule) -> str:
    """A value as training's file would have it, and empty if it is missing."""
    text = "" if value is None or value != value else str(value)
    if isinstance(value, Number) and rule.type == Kind.NUMBER:
        text = text.replace(".", rule.decimal or ".")
    return "" if rule.is_missing(text) else text


def _splits(line: str) -> Iterator[list[str]]:
    """A line cut at each separator that it has, then at spaces. A number may also stay whole."""
    cuts = [
        (line, mark) for mark in ("\t,;" if re.search(r"\D,|,\D", line) else "\t;,") if mark in line
    ]
    if '"' not in line and (marked := _AMOUNT.sub(r'"\g<0>"', line)) != line:
        cuts = [(marked, mark) for mark in "\t;, " if mark in marked] + cuts
    for text, mark in (*cuts, (line.strip(), " ")):
        yield cut_line(text, mark)
    yield from [[line]] if is_number(line.strip()) else []


def cut_line(line: str, separator: str) -> list[str]:
    """Its values, which may be in quotes."""
    if line.isprintable() and '"' not in line and " " not in line and line:
        return line.split(separator)  # as a reader would, which is slow to make
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise DataError(f"Cannot split the line: {error}.") from error
