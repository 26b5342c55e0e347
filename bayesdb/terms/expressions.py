"""What a term adds to a row's scores, as SQL: a look-up or a formula, or a sum over keys."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from bayesdb.engines.sql import Column, Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.feature import Feature
from bayesdb.terms.base import Weights


@dataclass(frozen=True)
class ScoredRows:
    """What a term may know of the rows to score, and of how the planner wants them scored."""

    writer: Writer
    source: Source
    weights: Weights
    categories: Mapping[Feature, int]
    """The place of the term that counts each category."""
    matched: Name | None
    """The table of sql/terms/category/match_values.sql, which has every value of the rows."""
    complete: frozenset[Feature] = frozenset()
    """The features that no row lacks."""
    distinct: Mapping[Feature, int] = field(default_factory=dict)
    """How many different values each category has."""
    most_combinations: float = 0
    """Categories may share a look-up table of up to so many rows."""
    joins_each: bool = False
    """Whether a term with one key gets a join, which is slow to plan and fast to run."""
    size: int = 0
    """How many rows there are, or 0 if they will be there only when the query runs."""
    apart: bool = False
    """Whether no two terms may share an expression, since each one's part is wanted."""


@dataclass(frozen=True)
class Join:
    table: Name | Sql
    alias: Name
    condition: Sql


@dataclass(frozen=True)
class Stage:
    """Values by name, and the joins that they need. Only a first stage sees all of the source."""

    values: Mapping[Name, Sql]
    joins: Sequence[Join] = ()


@dataclass(frozen=True)
class ScoreExpression:
    """An expression for each weight column, over joined look-up tables and staged values."""

    parts: Mapping[str, object]
    joins: Sequence[Join] = ()
    stages: Sequence[Stage] = ()
    constants: Mapping[str, float] = field(default_factory=dict)
    term: int | None = None
    """If it is one term's alone. The row's key is then `value` or `number`, for reasons."""
    value: Name | None = None
    number: Name | None = None


@dataclass(frozen=True)
class KeySum:
    """The weights of all of a row's keys in one look-up table, added up."""

    keys: Callable[[Source, Mapping[str, Sql]], Sql]
    """Gives a relation with a row for each key of each row: some carried values, and `value`."""
    table: Name | Sql
    term: int | None = None
    """None if the keys are the numbered ones of several terms."""
    scaled: bool = False
    """Whether a row's sum is divided by the square root of its number of keys."""
    words_of: Feature | None = None
    """The text whose words these keys are, so that unknown keys are its unseen words."""
    by_term: bool = False
    """Whether keys and table also have a `term`, on which they must agree."""
    shortcut: Callable[[Source, Sql], Sql] | None = None
    """From a source and its line, a quicker query for the rows of sql/scoring/sum_keys.sql."""


def looked_up(
    writer: Writer,
    table: Name | Sql,
    alias: str,
    keys: Mapping[str, Sql],
    columns: Iterable[str],
    always_matches: bool = True,
    after: Sequence[Stage] = (),
) -> ScoreExpression:
    """The weight columns of the table's row that has the `keys`, which follow some stages."""
    names = {column: Name(f"bayesdb_{alias}_{column}") for column in keys}
    tests = [writer.sql("{} = source.{}", Name(c, alias), name).text for c, name in names.items()]
    pattern = "{}" if always_matches else "coalesce({}, 0)"
    return ScoreExpression(
        {column: writer.sql(pattern, Name(column, alias)) for column in columns},
        [Join(table, Name(alias), Sql(" AND ".join(tests)))],
        [*after, Stage({names[column]: key for column, key in keys.items()})],
    )


def merged(stagings: Iterable[Sequence[Stage]]) -> list[Stage]:
    """Lists of stages, side by side. A value or a join that several have is there once."""
    return [
        Stage(
            {name: value for stage in level for name, value in stage.values.items()},
            list({join.alias: join for stage in level for join in stage.joins}.values()),
        )
        for level in zip_longest(*stagings, fillvalue=Stage({}))
    ]


def staged(
    writer: Writer,
    source: Source,
    carried: Sequence[Column],
    stages: Sequence[Stage],
    fenced: bool = False,
) -> Sql:
    """The relation of sql/terms/stages.sql."""
    first, *others = stages or [Stage({})]
    stages = [first, *(stage for stage in others if stage.values)]
    return writer.subquery(
        "terms/stages", source=source, carried=carried, stages=stages, fenced=fenced
    )


def listed_keys(
    writer: Writer,
    stages: Sequence[Stage],
    keys: Sequence[Sql],
    source: Source,
    carried: Mapping[str, Sql],
) -> Sql:
    """A row for each of some numbered keys, which follow the stages, as a `KeySum` wants them."""
    kept = Stage({Name(name): value for name, value in carried.items()})
    coded = staged(writer, source, [], merged([[kept], stages]))
    return writer.subquery("terms/cells/keys", coded=coded, carried=list(kept.values), keys=keys)
