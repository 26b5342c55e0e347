"""A model as one SELECT that needs neither bayesdb nor its tables."""

from collections.abc import Callable
from dataclasses import replace

from bayesdb.engines import spelling_of
from bayesdb.engines.base import Engine
from bayesdb.engines.spelling import Spelling
from bayesdb.engines.sql import PREFIX, ROW, Column, Family, Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.model.attributes import Attribute
from bayesdb.model.counts import Counts
from bayesdb.model.definition import Model
from bayesdb.model.terms import CategoryTerm
from bayesdb.model.values import count_values
from bayesdb.scoring.categories import match_categories
from bayesdb.scoring.layout import make_layout
from bayesdb.scoring.result_rows import ResultRows
from bayesdb.scoring.scores import Scores
from bayesdb.scoring.weights import derive_weights


def export(engine: Engine, model: Model, counts: Counts, table: str, dialect: str | None) -> str:
    writer = _OneQuery(spelling_of(dialect) if dialect else engine.spelling)
    source = _source(
        engine, model, table, same_types=type(writer.spelling) is type(engine.spelling)
    )

    def written_out(weights: Name) -> Name:
        names = [column.name for column in engine.columns(weights)]
        rows = engine.rows(engine.sql("SELECT * FROM {} ORDER BY 1, 2", weights))
        blank = [(0, "", *[0.0] * (len(names) - 2))]  # for a text that has no words
        given = writer.literal_rows(names, rows or blank)
        return writer.summary("weights", writer.sql("SELECT * FROM {} AS weights", given))

    weights, matched = derive_weights(engine, model, counts), None
    if weights.categories:
        terms = model.terms_of(CategoryTerm)
        values = {i: term.attribute.read(writer, source) for i, term in terms.items()}
        counted, known = count_values(writer, source, values), written_out(weights.categories)
        matched = match_categories(writer, model, counted, known, weights.channels)
    weights = replace(
        weights,
        words={i: written_out(words) for i, words in weights.words.items()},
        cells=weights.cells and written_out(weights.cells),
    )
    label = replace(model.label, type=writer.spelling.type_of(model.label.family))
    layout = replace(make_layout(writer, label, source), p_actual=None)
    query = ResultRows(_InlineScores(writer, weights, source, matched), layout).query()
    return writer.render("scoring/export", steps=writer.steps.items(), query=query).text


def _source(engine: Engine, model: Model, name: str, same_types: bool) -> Source:
    """A table that is not here is taken to have the columns of training, but for the label."""
    if table := engine.find_table(name):
        relation, columns = table.name, engine.columns(table.name)
    else:
        schema, _, own = name.rpartition(".")
        skipped = (model.label.column, model.training.weight)
        relation, same_types = Name(own, schema or None), False
        columns = [Column(c, "", Family.TEXT) for c in model.training.columns if c not in skipped]
    # Any type can be read through its text.
    columns = [c if same_types else Column(c.name, "", Family.TEXT) for c in columns]
    source = Source(relation, [column for column in columns if column.name != ROW], name)
    for attribute in model.attributes:
        attribute.find(source)
    return source


class _OneQuery(Writer):
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.steps: dict[Name, Sql] = {}

    def summary(self, purpose: str, *queries: Sql) -> Name:
        name = Name(f"{PREFIX}{purpose}_{len(self.steps) + 1}")
        self.steps[name] = self.union(queries)
        return name


class _InlineScores(Scores):
    """A query cannot number rows the same way twice, so a row's own values stand for its line."""

    def is_complete(self, attribute: Attribute) -> bool:
        return False

    def line(self) -> Sql:
        return self.engine.phrase("row_digest", self._inputs())

    def by_line(self, sums: Callable[[Source], Sql]) -> Name:
        distinct = self.engine.sql("(SELECT DISTINCT {} FROM {})", self._inputs(), self.source)
        return self.engine.summary("sums", sums(replace(self.source, relation=distinct)))

    def _inputs(self) -> list[Name]:
        columns = dict.fromkeys(a.find(self.source) for a in self.weights.model.attributes)
        return [Name(column.name) for column in columns]
