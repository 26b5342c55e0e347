"""The values that templates are made from, and how an engine spells them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from bayesdb.errors import DataError, quoted

PREFIX = "bayesdb_"
"""Starts the name of every table and column that belongs to bayesdb."""

ROW = "bayesdb_row"
"""The column in which `load` keeps a row's position in its file, from 1."""


@dataclass(frozen=True)
class Sql:
    """Finished SQL, which templates take as it is. A plain `str` becomes a literal."""

    text: str


@dataclass(frozen=True)
class Name:
    """A table or column name, after its schema or table if it has one."""

    text: str
    parent: str | None = None

    def __str__(self) -> str:
        return f"{self.parent}.{self.text}" if self.parent else self.text


class Family(StrEnum):
    """What a column's type holds, whatever the engine calls it."""

    TEXT = "text"
    INTEGER = "integer"
    FLOAT = "float"
    BOOLEAN = "boolean"
    DATE = "date"
    TIMESTAMP = "timestamp"
    OTHER = "other"

    @property
    def numeric(self) -> bool:
        return self in (Family.INTEGER, Family.FLOAT)

    @property
    def temporal(self) -> bool:
        return self in (Family.DATE, Family.TIMESTAMP)


@dataclass(frozen=True)
class Column:
    """A column of a table or query. In a template it stands for its quoted name."""

    name: str
    type: str
    family: Family


class Spelling:
    """Standard SQL. An engine's subclass lists only what it spells otherwise."""

    # Each phrase is a function in templates, and in Python through `Spelling.phrase`.
    phrases: ClassVar[Mapping[str, str]] = {
        "as_text": "CAST({0} AS VARCHAR)",
        "as_double": "CAST({0} AS DOUBLE PRECISION)",
    }

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def string(self, text: str) -> str:
        if "\0" in text:
            raise DataError(f"{quoted(text)} holds a NUL character. Remove it from the data.")
        return "'" + text.replace("'", "''") + "'"

    def double(self, number: float) -> str:
        """Never a bare 0.1, which engines read as a decimal."""
        text = repr(number) if math.isfinite(number) else repr(number).replace("inf", "Infinity")
        return self.phrases["as_double"].format(f"'{text}'")

    def quote(self, value: object) -> str:
        """Any value as SQL. A list or tuple becomes its items, separated by commas."""
        match value:
            case Sql(text):
                return text
            case Name(text, parent):
                name = self.identifier(text)
                return f"{self.identifier(parent)}.{name}" if parent else name
            case Column(name):
                return self.identifier(name)
            case None:
                return "NULL"
            case bool():
                return "TRUE" if value else "FALSE"
            case int():
                return str(value)
            case float():
                return self.double(float(value))
            case str():
                return self.string(value)
            case list() | tuple():
                return ", ".join(map(self.quote, value))
        raise TypeError(f"cannot write {value!r} as SQL")

    def format(self, pattern: str, *values: object) -> Sql:
        """A short expression, with each `{}` of the pattern replaced by a quoted value."""
        return Sql(pattern.format(*map(self.quote, values)))

    def phrase(self, name: str, *values: object) -> Sql:
        return self.format(self.phrases[name], *values)

    def total(self, values: Iterable[object]) -> Sql:
        """A sum, bracketed in groups: engines limit the depth of a flat one."""
        parts = [self.quote(value) for value in values]
        while len(parts) > 32:
            parts = [f"({' + '.join(parts[i : i + 32])})" for i in range(0, len(parts), 32)]
        return Sql(" + ".join(parts))
