"""Reading labels, and matching their spellings with the classes of a model."""

from collections.abc import Iterable, Sequence

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, quoted
from bayesdb.features.columns import Kind, read_column
from bayesdb.features.feature import Matching
from bayesdb.features.values import value_key

MOST_CLASSES = 1_500
MOST_SPELLINGS = 4 * MOST_CLASSES
"""More different labels are too many, even if several spellings make one class."""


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


def label_text(engine: Writer, column: Column) -> Sql:
    return engine.macro("as_text", read_column(engine, column, Kind.CATEGORY))


def check_class_count(count: int, title: str) -> None:
    if count > MOST_SPELLINGS:
        raise DataError(
            f"{quoted(title)} has more different labels than the limit of {MOST_CLASSES:,} "
            "classes. Check that the label's column holds classes."
        )


def class_name(spelling: str, family: Family) -> str:
    """A class as results show it. The .0 of a whole float was added by the database."""
    return spelling.removesuffix(".0") if family == Family.FLOAT else spelling
