"""Counting a column's values, and deciding which spellings are one value.

Spellings are compared after counting, on distinct values: doing so in every cell would triple
the cost.
"""

from collections.abc import Iterable, Mapping, Sequence

from bayesdb.engines.base import Engine, chunks
from bayesdb.engines.sql import Family, Name, Source, Sql
from bayesdb.model.attributes import SPACES, Matching

_COLUMNS_AT_ONCE = 30  # PostgreSQL tells at most 31 apart in GROUPING SETS


def count_values(
    engine: Engine,
    source: Source,
    values: Mapping[int, Sql],
    by: Mapping[str, Sql] | None = None,
    weight: Sql | None = None,
) -> Name:
    """A scratch table of (term, value, *by, count, row_count). A missing value is ''."""
    groups = [(Name(name), value) for name, value in (by or {}).items()]
    return engine.summary(
        "values",
        *(
            engine.render(
                "model/count_values", source=source, values=part, by=groups, weight=weight
            )
            for part in chunks(list(values.items()), _COLUMNS_AT_ONCE)
        ),
    )


def merge_spellings(engine: Engine, counted: Name | Sql, case_sensitive: bool) -> Name:
    """A scratch table of (term, value, shown, row_count, keep_case, keep_zeros).

    It has a row for each spelling in `counted`; `shown` is the commonest spelling of that value.
    """
    tidy = Sql("tidy")
    return engine.summary(
        "spellings",
        engine.render(
            "model/merge_spellings",
            counted=counted,
            case_sensitive=case_sensitive,
            tidy=_tidy(engine, Sql("value")),
            short=_without_zeros(engine, tidy),
            key=_fold(engine, tidy, Sql("keep_case"), Sql("keep_zeros")),
        ),
    )


def value_key(engine: Engine, text: Sql, matching: Matching | None = None) -> Sql:
    """What all spellings of a value share. Without `matching`, columns of its names say how."""
    if matching is None:
        return _fold(engine, _tidy(engine, text), Sql("keep_case"), Sql("keep_zeros"))
    return _fold(engine, _tidy(engine, text), matching.keep_case, matching.keep_zeros)


def match_classes(
    engine: Engine, spellings: Iterable[str], classes: Sequence[str], matching: Matching
) -> dict[str, str]:
    """The class that each spelling means: a known one, else the first spelling of a new one."""
    texts = list(dict.fromkeys([*classes, *spellings]))
    if len(texts) == len(classes):
        return {name: name for name in classes}
    given = engine.literal_rows(["value"], [(text,) for text in texts])
    key = value_key(engine, Sql("value"), matching)
    keys = engine.pairs(engine.sql("SELECT value, {} FROM {} AS texts", key, given))
    names = {"": ""}
    return {text: names.setdefault(keys[text], text) for text in texts}


def class_name(spelling: str, family: Family) -> str:
    """A class as results show it. The .0 of a whole float was added by the database."""
    return spelling.removesuffix(".0") if family == Family.FLOAT else spelling


def _tidy(engine: Engine, text: Sql) -> Sql:
    """Without surrounding spaces, accents composed, and 1.0 as 1."""
    trimmed = engine.phrase("compose", engine.phrase("trim", text, SPACES))
    return engine.phrase("keep_group", trimmed, r"^(-?[0-9]+)\.0+$")


def _without_zeros(engine: Engine, text: Sql) -> Sql:
    return engine.phrase("keep_group", text, r"^(-?[0-9]+\.[0-9]*[1-9])0+$")


def _fold(engine: Engine, tidy: Sql, keep_case: Sql | bool, keep_zeros: Sql | bool) -> Sql:
    short = engine.sql(
        "CASE WHEN {} THEN {} ELSE {} END", keep_zeros, tidy, _without_zeros(engine, tidy)
    )
    lower = engine.phrase("lower", short)
    return engine.sql("CASE WHEN {} THEN {} ELSE {} END", keep_case, short, lower)
