"""What judging knows of a column: a quick sample of its values, or figures over all of them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Column, Family, Sql
from bayesdb.features.columns import WORD, Kind, is_missing_marker, keeps_type, read_column, says
from bayesdb.features.parsing import find_rule, parse_date, parse_number, rule_of
from bayesdb.features.values import count_values
from bayesdb.files.categories import is_enum
from bayesdb.files.notations import STARTS_A_VALUE
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.rules import ParseRule
from bayesdb.training.rows import LabelledRows

_WORD = re.compile(WORD)
SAMPLE_ROWS = 600
_LARGEST_SAMPLE = 2400  # rows, of a long table: settling more columns spares it a whole pass
_ROWS_PER_CELL = 20  # of that sample, which then costs far less than the pass
_SAMPLED_AT_ONCE = 400  # columns; planning takes time in their square
_LONGEST_SAMPLED = 400


@dataclass(frozen=True)
class Profile:
    """A column's values over all rows. A word is a value that is not a number."""

    present: int = 0
    distinct: int = 0
    distinct_numbers: int = 0
    words: int = 0
    distinct_words: int = 0
    plain_words: int = 0
    """How many of the distinct words are such as people write in place of a number."""
    whole: bool = True
    span: float = 0.0
    values: Sequence[str] = ()
    """Some of them, evenly spread, each as often as its share of the rows gives."""
    rule: ParseRule | None = None
    """By which text is numbers or dates that a cast would not read, as far as `values` show."""


def without_words(values: Sequence[str]) -> list[str]:
    """Those that are neither missing nor a word in place of a number, such as unknown or <5."""
    return list(filter(set(filter(_is_measured, set(values))).__contains__, values))


@lru_cache(maxsize=10_000)  # the columns of a wide table share their values
def _is_measured(value: str) -> bool:
    return not _WORD.search(text := value.lower()) and text.strip() not in MISSING_MARKERS


def parse_rule(rows: LabelledRows, column: Column, values: Sequence[str]) -> ParseRule | None:
    if column.family != Family.TEXT or is_enum(column):
        return None
    first, known = next(filter(_is_measured, values), None), rule_of(rows.source, column)
    if first and not STARTS_A_VALUE.match(first):  # as in most columns of text
        return None
    return find_rule(without_words(values), known)


def samples(rows: LabelledRows, columns: Sequence[Column]) -> dict[Column, list[str]]:
    """The values that each column has in some random rows, as text."""
    affordable = rows.size // _ROWS_PER_CELL // max(len(columns), 1)
    size = min(max(SAMPLE_ROWS, affordable), _LARGEST_SAMPLE)
    rows = rows.with_loaded_lines() if columns and rows.size > size else rows
    engine, found = rows.engine, {}
    needed = [rows.source.find(rows.found.label.column), rows.weight_column, rows.source.line]
    for chunk in chunks(columns, _SAMPLED_AT_ONCE):
        starts = [_start(engine, column) for column in chunk]
        narrow = replace(rows.source, columns=[*dict.fromkeys(filter(None, [*chunk, *needed]))])
        drawn = replace(rows, source=narrow).sample(starts, size)
        for column, *cells in zip(chunk, *drawn, strict=True):
            found[column] = [cell for cell in cells if cell and not cell.isspace()]
    return found


def _start(engine: Engine, column: Column) -> Sql:
    """The start of a cell's text. In a wide table, planning each needless call shows."""
    text = read_column(engine, column, Kind.CATEGORY)
    text = engine.macro("as_text", text) if keeps_type(engine, column) else text
    return (
        text if column.family.numeric else engine.sql("substr({}, 1, {})", text, _LONGEST_SAMPLED)
    )


def profiles(rows: LabelledRows, columns: Sequence[Column]) -> dict[Column, Profile]:
    if not columns:
        return {}
    engine, value = rows.engine, Sql("value")
    values = {i: read_column(engine, column, Kind.CATEGORY) for i, column in enumerate(columns)}
    counted = count_values(engine, rows.relation(), values)
    spread: dict[int, list[str]] = defaultdict(list)
    for term, text, times in engine.rows(
        engine.render(
            "training/spread_values", counted=counted, size=SAMPLE_ROWS, longest=_LONGEST_SAMPLED
        )
    ):
        spread[term] += [text] * times
    rules = {i: parse_rule(rows, column, spread[i]) for i, column in enumerate(columns)}
    number = engine.macro("try_double", value)
    for rule in dict.fromkeys(filter(None, rules.values())):
        parsed = parse_number(engine, value, rule.decimal)
        if rule.type == Kind.DATE:  # so that only what is no date counts as a word
            parsed = engine.macro("month", parse_date(engine, value, rule.date_order))
        terms = [i for i in rules if rules[i] == rule]
        number = engine.sql("CASE WHEN term IN ({}) THEN {} ELSE {} END", terms, parsed, number)
    query = engine.render(
        "training/profile",
        counted=counted,
        number=engine.macro("finite", number),
        is_marker=is_missing_marker(engine, value),
        is_plain_word=says(engine, value, WORD),
    )
    found = {
        i: replace(Profile(*figures), values=spread[i], rule=rules[i])
        for i, *figures in engine.rows(query)
    }
    return {column: found.get(i, Profile()) for i, column in enumerate(columns)}
