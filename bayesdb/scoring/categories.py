"""Matching the category values of the rows to score with those of training."""

from bayesdb.engines.sql import Family, Name, Sql
from bayesdb.model.attributes import Kind
from bayesdb.model.terms import CategoryTerm
from bayesdb.model.values import value_key
from bayesdb.scoring.addends import Addend, looked_up
from bayesdb.scoring.survey import Finding, Survey
from bayesdb.scoring.weights import Weights


def match_categories(
    survey: Survey, weights: Weights
) -> tuple[Name, dict[int, Addend], list[Finding]]:
    """The table of sql/scoring/match_values.sql, a join to it for each term, and the findings."""
    engine, source, rows = survey.engine, survey.source, survey.rows
    terms = weights.model.terms_of(CategoryTerm)
    matching = [
        (i, term.attribute.matching.keep_case, term.attribute.matching.keep_zeros)
        for i, term in terms.items()
    ]
    query = engine.render(
        "scoring/match_values",
        counted=survey.counted,
        weights=weights.categories,
        matching=engine.literal_rows(["term", "keep_case", "keep_zeros"], matching),
        key=value_key(engine, Sql("value")),
        channels=weights.channels,
    )
    matched = engine.summary("matched", query)

    addends, findings = {}, []
    found = engine.rows(engine.render("scoring/survey_values", matched=matched))
    for i, missing, unseen, example, respelt in sorted(found):
        attribute = terms[i].attribute
        column = attribute.find(source)
        is_text = column.family in (Family.TEXT, Family.FLOAT, Family.OTHER) and not attribute.part
        if attribute.kind == Kind.CATEGORY:  # a month that training lacks is no surprise
            respelt = respelt if column.family == Family.TEXT else None
            findings.append(
                Finding(attribute, rows, missing, rows - missing, unseen, example, respelt)
            )
        if not terms[i].estimates:
            continue
        key, key_type = attribute.read(engine, source), None
        if missing:
            key = engine.sql("coalesce({}, '')", engine.phrase("as_text", key))
        elif not is_text:  # casting a few keys is cheaper than casting every cell
            key_type = Sql("INTEGER" if attribute.part else column.type)
        table = engine.subquery(
            "scoring/term_weights",
            weights=matched,
            term=i,
            type=key_type,
            channels=[*map(Name, weights.channels)],
        )
        channels = {channel: channel for channel in weights.channels}
        addends[i] = looked_up(engine, table, f"t{i}", ("value", key), channels)
    return matched, addends, findings
