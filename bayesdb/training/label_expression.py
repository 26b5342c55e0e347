"""A label that is worked out from other columns, as in --label "arr_delay >= 15"."""

import re
from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source, Sql
from bayesdb.errors import BayesDBError, DataError, listed, quoted
from bayesdb.model.definition import LabelExpression, Model
from bayesdb.training.options import TrainingOptions

_TOKEN = re.compile(
    r"""'(?:[^']|'')*'|"(?P<quoted>(?:[^"]|"")+)"|`(?P<ticked>[^`]+)`"""
    r"|(?<![\w.])(?P<bare>[^\W\d]\w*+)(?!\s*\()"
)


def resolve_label(
    engine: Engine, source: Source, options: TrainingOptions
) -> tuple[Source, TrainingOptions, LabelExpression | None]:
    """If --label is an expression: the rows with it as a column, and the options that name that."""
    if options.label is None or source.find(options.label):
        return source, options, None
    names = (
        (token["quoted"] or "").replace('""', '"') or token["ticked"] or token["bare"]
        for token in _TOKEN.finditer(options.label)
    )
    columns = filter(None, map(source.find, filter(None, names)))
    if not (reads := tuple(dict.fromkeys(column.name for column in columns))):
        return source, options, None
    expression = LabelExpression(options.label, reads)
    options = replace(options.ignoring(reads), label=expression.name)
    return with_label(engine, source, expression), options, expression


def with_label(engine: Engine, source: Source, expression: LabelExpression | None) -> Source:
    """The rows with the expression as a last column, if they have the columns that it reads."""
    if not expression or source.find(expression.name):
        return source
    if not all(columns := [source.find(name) for name in expression.reads]):
        return source
    value = engine.sql("({}\n) AS {}", Sql.of_user(expression.sql), Name(expression.name))
    try:
        # Without the other columns, so that one which it reads in some other way cannot leak.
        alone = engine.sql("SELECT {} FROM (SELECT {} FROM {}) AS source", value, columns, source)
        engine.columns(engine.sql("({})", engine.check_select(alone.text)))
        query = engine.sql("SELECT {}, {} FROM {}", source.columns, value, source)
        table = engine.scratch("labelled", query)
    except BayesDBError as error:
        known = listed((column.name for column in source.columns if column.name != ROW), 30)
        raise DataError(
            f"{quoted(source.title)} has no column {quoted(expression.sql, 200)}, and as SQL it "
            f"fails: {str(error).splitlines()[0].rstrip('.')}. "
            f"Give --label one of {known}, or an expression of them."
        ) from error
    return replace(source, relation=table, columns=engine.columns(table), line=None)


def with_expression(model: Model, expression: LabelExpression | None) -> Model:
    """A model that was trained on the expression's column, as one that works it out itself."""
    if not expression:
        return model
    training = replace(
        model.training,
        columns=tuple(name for name in model.training.columns if name != expression.name),
        left_out={**model.training.left_out, **dict.fromkeys(expression.reads, "in the label")},
    )
    return replace(model, label=replace(model.label, expression=expression), training=training)
