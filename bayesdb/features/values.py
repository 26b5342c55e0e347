"""Counting a column's values, and deciding which spellings are one value.

Spellings are compared after counting, on distinct values: doing so in every cell would triple
the cost.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from functools import partial
from itertools import groupby
from math import ceil

from bayesdb.engines.base import Engine, T, chunks
from bayesdb.engines.dialect import Dialect
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import quoted
from bayesdb.features.feature import Feature, Matching
from bayesdb.features.parsing import SPACES

_LISTED_CELLS = 64_000  # of the rows that DuckDB handles at once; more would leave the cache
_VECTOR_ROWS = 2048
_FEW_COLUMNS = 8  # more take longer to plan one by one than their list takes to run
_COLUMNS_AT_ONCE = 30  # PostgreSQL tells at most 31 apart in GROUPING SETS
_ODD = "[^ -~]|[.:]|^[ 0]|^-0| $|^([Tt][Rr][Uu]|[Ff][Aa][Ll][Ss])[Ee]$"
"""A value that may need tidying. Most do not, and seeing so is quicker than tidying."""

# It admits only days that exist, since PostgreSQL has no cast that may fail.
_ZONED_TIME = (
    "^([12][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)"
    "|(0[13578]|1[02])-31)|(19(0[48]|[2468][048]|[13579][26])|20([02468][048]|[13579][26]))-02-29)"
    "[ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?"
    "(Z|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?)$"
)
_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F))) + "\u00a0\u2007\u202f\u3000"
_NARROW = "".join(map(chr, range(0x21, 0x7F))) + "    "
_FLAGS = [field.name for field in fields(Matching)]


def listed_chunks(columns: Sequence[T], rows: int) -> list[Sequence[T]]:
    """The columns of a short table, in the groups that are best listed at once."""
    return chunks(columns, _LISTED_CELLS // min(max(rows, 160), _VECTOR_ROWS))


def listed_cells(
    writer: Writer, cells: Mapping[int, Sql], source: Source, carried: Mapping[str, object]
) -> Sql:
    """The relation of sql/features/listed_cells.sql, from values by term. Only for short tables."""
    return writer.subquery("features/listed_cells", source=source, cells=cells, carried=carried)


def lists_columns(dialect: Dialect, rows: int, columns: int) -> bool:
    """Whether to sum or look up columns as one list. Only counting them repays it in more rows."""
    return columns > _FEW_COLUMNS and 0 < rows <= dialect.capabilities.short_rows / 4


def count_values(
    engine: Writer,
    source: Source,
    values: Mapping[int, Sql],
    by: Mapping[str, Sql | int] | None = None,
    weight: Sql | None = None,
) -> Name:
    """A scratch table of (term, value, *by, count, row_count). A missing value is ''.

    A number in `by` is a constant column.
    """
    if values and isinstance(engine, Engine) and (rows := engine.size_if_short(source)):
        carried = {**(by or {}), **({"weight": weight} if weight else {})}
        texts = [(i, engine.macro("as_text", value)) for i, value in values.items()]
        count = partial(engine.render, "features/count_listed", by=by or {}, weighted=weight)
        lists = (listed_cells(engine, dict(t), source, carried) for t in listed_chunks(texts, rows))
        return engine.summary("values", *engine.in_unions([count(cells=cells) for cells in lists]))
    spelling, groups = engine.dialect, [(Name(name), value) for name, value in (by or {}).items()]
    fixed = [(name, value) for name, value in groups if isinstance(value, int)]

    def scan(columns: Sequence[tuple[int, Sql]]) -> Sql:
        stacked = spelling.stacked([engine.macro("as_text", Name(f"v{i}")) for i, _ in columns])
        return engine.render(
            "features/count_values",
            source=source,
            values=columns,
            stacked=stacked,
            by=[group for group in groups if group not in fixed],
            fixed=fixed,
            weight=weight,
        )

    scans = engine.dialect.capabilities.grouping_scans
    statements = [
        engine.union([*map(scan, chunks(columns, ceil(len(columns) / scans)))])
        for columns in chunks(list(values.items()), _COLUMNS_AT_ONCE * scans)
    ]
    return engine.summary("values", *statements)


def merge_spellings(
    engine: Engine, counted: Name | Sql, case_sensitive: bool, matching: Sql | None = None
) -> Name:
    """A scratch table of (term, value, shown, row_count) and the fields of Matching.

    It has a row for each spelling in `counted`; `shown` is the commonest spelling of that value.
    """
    value, tidy = Sql("value"), Sql("tidy")
    is_odd = engine.macro("has_match", value, _ODD)
    query = engine.render("features/sum_spellings", counted=counted, is_odd=is_odd)
    given = {"summed": engine.summary("summed", query), "case_sensitive": case_sensitive}
    queries, mixed = [], [-1]
    if not matching:
        mixed += [i for (i,) in engine.rows(engine.render("features/mixed_terms", **given))]
        queries.append(engine.render("features/plain_spellings", mixed=mixed, **given))
    if matching or mixed[1:]:
        queries.append(
            engine.render(
                "features/merge_spellings",
                mixed=mixed,
                matching=matching,
                tidy=_unless_typed(engine, value, _tidy(engine, value)),
                short=_without_zeros(engine, tidy),
                formless=_without_form(engine, tidy, False, _without_zeros(engine, tidy)),
                key=_fold(engine, tidy, tidy, Sql("is_odd"), *map(Sql, _FLAGS)),
                **given,
            )
        )
    return engine.summary("spellings", *queries)


def matching_rows(engine: Writer, categories: Mapping[int, Feature]) -> Sql:
    """For each category, its term and the fields of Matching."""
    rows = [(i, *astuple(feature.matching)) for i, feature in categories.items()]
    return engine.literal_rows(["term", *_FLAGS], rows)


def merge_notes(engine: Engine, spellings: Name, names: Mapping[int, str]) -> Iterator[str]:
    """A sentence for each column in which several spellings became one value."""
    examples = engine.rows(engine.render("features/merged_examples", spellings=spellings))
    for term, group in groupby(examples, key=lambda row: row[0]):
        merges = list(group)
        shown = ", ".join(f"{quoted(value)} as {quoted(common)}" for _, value, common, _ in merges)
        more = merges[0][3] - len(merges)
        yield f"In {names[term]}, read {shown}{f' and {more:,} more alike' if more else ''}."


def value_key(engine: Writer, text: Sql, matching: Matching | None = None) -> Sql:
    """What all spellings of a value share. Without `matching`, columns of its names say how."""
    how = astuple(matching) if matching else map(Sql, _FLAGS)
    is_odd = engine.macro("has_match", text, _ODD)
    return _fold(engine, text, _unless_typed(engine, text, _tidy(engine, text)), is_odd, *how)


def _unless_typed(engine: Writer, text: Sql, otherwise: Sql) -> Sql:
    """A time with a zone is the time in UTC, and -0 is 0, as in a column of their own type."""
    return engine.sql(
        "CASE WHEN {0} IN ('-0', '-0.0') THEN '0' WHEN {1} THEN {2} ELSE {3} END",
        text,
        engine.macro("has_match", text, _ZONED_TIME),
        engine.macro("utc_text", text),
        otherwise,
    )


def _tidy(engine: Writer, text: Sql) -> Sql:
    """Without surrounding spaces, accents composed, and 1.0 as 1."""
    trimmed = engine.macro("compose", engine.macro("trim", text, SPACES))
    return without_zero_fraction(engine, trimmed)


def without_zero_fraction(writer: Writer, text: Sql) -> Sql:
    """The text 7 for 7.0, and any other as it is."""
    return writer.macro("keep_group", text, r"^(-?[0-9]+)\.0+$")


def _without_zeros(engine: Writer, text: Sql) -> Sql:
    return engine.macro("keep_group", text, r"^(-?[0-9]+\.[0-9]*[1-9])0+$")


def _without_form(engine: Writer, text: Sql, keep_forms: Sql | bool, otherwise: Sql) -> Sql:
    """What a spreadsheet or another keyboard would make of a value."""
    trimmed = engine.macro("trim", text, SPACES)
    narrow = engine.sql("translate({}, {}, {})", trimmed, _WIDE, _NARROW)
    values = {"trimmed": trimmed, "narrow": narrow, "otherwise": otherwise}
    return engine.render("features/without_form", keep_forms=keep_forms, **values)


def _fold(engine: Writer, text: Sql, tidy: Sql, is_odd: Sql, *flags: Sql | bool) -> Sql:
    keep_case, keep_zeros, keep_forms = flags
    choice = "CASE WHEN {} THEN {} ELSE {} END"
    short = engine.sql(choice, keep_zeros, tidy, _without_zeros(engine, tidy))
    short = engine.sql(choice, is_odd, _without_form(engine, text, keep_forms, short), text)
    return engine.sql(choice, keep_case, short, engine.macro("lower", short))
