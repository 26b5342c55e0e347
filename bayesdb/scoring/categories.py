"""Matching the category values of the rows to score with those of training."""

from collections.abc import Iterator, Sequence

from bayesdb.engines.sql import Family, Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.model.attributes import Attribute, Kind
from bayesdb.model.definition import Model
from bayesdb.model.terms import CategoryTerm
from bayesdb.model.values import matching_rows, value_key
from bayesdb.scoring.addends import Addend, looked_up
from bayesdb.scoring.survey import Finding, Survey


def match_categories(
    engine: Writer, model: Model, counted: Name | None, weights: Name, channels: Sequence[str]
) -> Name:
    """The table of sql/scoring/match_values.sql, in which every counted value has a row."""
    query = engine.render(
        "scoring/match_values",
        counted=counted,
        weights=weights,
        matching=matching_rows(engine, model),
        key=value_key(engine, Sql("value")),
        channels=channels,
    )
    return engine.summary("matched", query)


def category_findings(survey: Survey, model: Model, matched: Name) -> Iterator[Finding]:
    engine, terms, rows = survey.engine, model.terms_of(CategoryTerm), survey.rows
    found = engine.rows(engine.render("scoring/survey_values", matched=matched))
    for i, missing, unseen, example, respelt in sorted(found):
        attribute = terms[i].attribute
        if attribute.kind == Kind.CATEGORY:  # a month that training lacks is no surprise
            respelt = respelt if attribute.find(survey.source).family == Family.TEXT else None
            yield Finding(attribute, rows, missing, rows - missing, unseen, example, respelt)


def category_addend(
    engine: Writer,
    i: int,
    attribute: Attribute,
    source: Source,
    matched: Name,
    channels: Sequence[str],
    complete: bool,
) -> Addend:
    column, key, key_type = attribute.find(source), attribute.read(engine, source), None
    if not complete:
        key = engine.sql("coalesce({}, '')", engine.phrase("as_text", key))
    elif attribute.part or column.family not in (Family.TEXT, Family.FLOAT, Family.OTHER):
        # Casting a few keys is cheaper than casting every cell.
        key_type = Sql("INTEGER" if attribute.part else column.type)
    table = engine.subquery(
        "scoring/term_weights",
        weights=matched,
        term=i,
        type=key_type,
        channels=[*map(Name, channels)],
    )
    return looked_up(engine, table, f"t{i}", ("value", key), {c: c for c in channels})
