"""Rows of text that were typed in, as a scratch table."""

import re
from collections.abc import Sequence
from itertools import count

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Name, Source
from bayesdb.features.columns import Kind
from bayesdb.files.rules import ParseRule

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})?")
_DECIMAL = re.compile(r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,20})?)?")


def given_rows(
    engine: Engine, names: Sequence[str], rules: Sequence[ParseRule], texts: Sequence[Sequence[str]]
) -> Source:
    """`texts` are by column, with '' for a missing one. Columns of plain numbers get their type.

    The SQL that reads every other way to write a number takes far longer to plan than to run.
    """
    place = Column(ROW, "INTEGER", Family.INTEGER)
    columns, values = [place], [engine.sql("{}", place)]
    families = [*map(_family, rules, texts)]
    if any(
        r.type == Kind.NUMBER and f == Family.TEXT for r, f in zip(rules, families, strict=True)
    ):
        # That column may show another decimal mark, and `check_conventions` needs the others' text.
        families = [Family.TEXT if family == Family.FLOAT else family for family in families]
    for name, family in zip(names, families, strict=True):
        is_text = family == Family.TEXT
        columns.append(
            Column(name, "VARCHAR" if is_text else engine.dialect.type_of(family), family)
        )
        cast = "{0}" if is_text else f"CAST(nullif({{0}}, '') AS {columns[-1].type}) AS {{0}}"
        values.append(engine.sql(cast, Name(name)))
    given = engine.literal_rows([ROW, *names], list(zip(count(1), *texts)))
    table = engine.scratch("given", engine.sql("SELECT {} FROM {} AS given", values, given))
    return Source(table, columns, "the input", line=place)


def _family(rule: ParseRule, cells: Sequence[str]) -> Family:
    if rule.type != Kind.NUMBER:
        return Family.TEXT
    if all(map(_WHOLE.fullmatch, cells)):
        return Family.INTEGER
    is_decimal = rule.decimal != "," and all(map(_DECIMAL.fullmatch, cells))
    return Family.FLOAT if is_decimal else Family.TEXT
