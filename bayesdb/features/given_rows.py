"""Rows of text that were typed in, as a scratch table."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Name, Source
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import Kind
from bayesdb.features.parsing import fitting_texts
from bayesdb.files.rules import ParseRule

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})?")
_DECIMAL = re.compile(r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,20})?)?")


class _Given(NamedTuple):
    name: str
    rule: ParseRule
    cells: Sequence[str]
    family: Family

    @property
    def convention(self) -> str | None:
        """Training's decimal mark or date order."""
        if self.rule.type == Kind.NUMBER:
            return self.rule.decimal or "."
        return self.rule.date_order if self.rule.type == Kind.DATE else None


def given_rows(
    engine: Engine, names: Sequence[str], rules: Sequence[ParseRule], texts: Sequence[Sequence[str]]
) -> Source:
    """`texts` are by column, with '' for a missing one. Columns of plain numbers get their type.

    The SQL that reads every other way to write a number takes far longer to plan than to run.
    """
    place = Column(ROW, "INTEGER", Family.INTEGER)
    columns, values = [place], [engine.sql("{}", place)]
    given_columns = [
        _Given(name, rule, cells, _family(rule, cells))
        for name, rule, cells in zip(names, rules, texts, strict=True)
    ]
    _check_shared_conventions(given_columns)
    for name, _, _, family in given_columns:
        is_text = family == Family.TEXT
        columns.append(
            Column(name, "VARCHAR" if is_text else engine.dialect.type_of(family), family)
        )
        cast = "{0}" if is_text else f"CAST(nullif({{0}}, '') AS {columns[-1].type}) AS {{0}}"
        values.append(engine.sql(cast, Name(name)))
    given = engine.literal_rows([ROW, *names], list(zip(count(1), *texts)))
    table = engine.scratch("given", engine.sql("SELECT {} FROM {} AS given", values, given))
    return Source(table, columns, "the input", line=place)


def _check_shared_conventions(columns: Sequence[_Given]) -> None:
    """Beside 39,2 in one column, 4.675 in another may well be thousands."""
    for convention in dict.fromkeys(filter(None, (column.convention for column in columns))):
        alike = [column for column in columns if column.convention == convention]
        if len(alike) < 2 or all(column.family != Family.TEXT for column in alike):
            continue
        fitting = {column.name: fitting_texts({*column.cells}, convention) for column in alike}
        foreign = [
            (name, min(rival - own)) for name, (own, rival) in fitting.items() if rival - own
        ]
        unsettled = [
            (name, min(own)) for name, (own, rival) in fitting.items() if own and own <= rival
        ]
        if foreign and unsettled:
            (first, shown), (second, both) = foreign[0], unsettled[0]
            raise DataError(
                f"{quoted(shown)} in {quoted(first)} is not written as in training, so "
                f"{quoted(both)} in {quoted(second)} can be read in two ways. "
                "Write them as in training."
            )


def _family(rule: ParseRule, cells: Sequence[str]) -> Family:
    if rule.type != Kind.NUMBER:
        return Family.TEXT
    if all(map(_WHOLE.fullmatch, cells)):
        return Family.INTEGER
    is_decimal = rule.decimal != "," and all(map(_DECIMAL.fullmatch, cells))
    return Family.FLOAT if is_decimal else Family.TEXT
