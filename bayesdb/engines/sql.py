"""The values that templates are made from."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from bayesdb.errors import DataError, listed, quoted

PREFIX = "bayesdb_"
"""Starts the name of every table and column that belongs to bayesdb."""

ROW = "bayesdb_row"
"""The column in which `load` keeps a row's position in its file, from 1."""

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Name:
    """A table or column name, after its schema or table if it has one."""

    text: str
    parent: str | None = None

    def __str__(self) -> str:
        return f"{self.parent}.{self.text}" if self.parent else self.text


class TableName(Name):
    """A table's name, as an engine gives it. SQL that it is quoted into knows that it reads it."""

    __hash__ = Name.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and (self.text, self.parent) == (other.text, other.parent)


class ViewName(TableName):
    """Stands for a user's SQL, which may read any table and call any function."""


@dataclass(slots=True, unsafe_hash=True)  # a frozen one is slow to make, and wide models need many
class Sql:
    """Finished SQL, which templates take as it is. A plain `str` becomes a literal."""

    text: str
    tables: frozenset[TableName] = frozenset()
    """Those that it reads or writes, apart from the bayesdb_ tables that keep the models."""

    @classmethod
    def of_user(cls, text: str) -> "Sql":
        return cls(text, frozenset([ViewName("")]))

    @property
    def holds_users_sql(self) -> bool:
        return any(isinstance(table, ViewName) for table in self.tables)


QUOTED_TABLES: ContextVar[list[TableName]] = ContextVar("quoted_tables")
"""Where `Dialect.quote` notes the tables in the SQL that is being composed."""


def compose(write: Callable[[], str]) -> Sql:
    """The text that a function writes, with the tables that were quoted meanwhile."""
    tables: list[TableName] = []
    outer = QUOTED_TABLES.set(tables)
    try:
        text = write()
    finally:
        QUOTED_TABLES.reset(outer)
    return Sql(text, frozenset(tables)) if tables else Sql(text)


class Family(StrEnum):
    """What a column's type holds, whatever the engine calls it."""

    TEXT = "text"
    INTEGER = "integer"
    FLOAT = "float"
    BOOLEAN = "boolean"
    DATE = "date"
    TIMESTAMP = "timestamp"
    OTHER = "other"

    @classmethod
    def of(cls, type_name: str, patterns: "Mapping[Family, str]") -> "Family":
        fitting = (f for f, types in patterns.items() if re.fullmatch(types, type_name, re.DOTALL))
        return next(fitting, cls.OTHER)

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


@dataclass(frozen=True)
class Source:
    """Rows to learn from or to score. Templates call them `source`."""

    relation: Name | Sql
    """A table, or a query in brackets."""
    columns: Sequence[Column]
    title: str
    """What the user calls it."""
    joined: Sql | None = None
    """A JOIN that narrows the rows or adds to them. A subquery would have to list all columns."""
    line: Column | None = None
    """A column of the relation that is known to number its rows."""

    def find(self, name: str) -> Column | None:
        """The column of that name, whatever its letter case."""
        return self._by_name.get(name) or self._by_name.get(name.strip().casefold())

    def require(self, name: str, option: str) -> Column:
        if column := self.find(name):
            return column
        names = [column.name for column in self.columns if column.name != ROW]
        raise DataError(
            f"{quoted(self.title)} has no column {quoted(name)}. "
            f"Give {option} one of {listed(names, 30)}."
        )

    def named(self, names: str | Sequence[str], option: str) -> list[Column]:
        """The columns that an option lists."""
        return [self.require(name, option) for name in self.split(names)]

    def split(self, names: str | Sequence[str]) -> list[str]:
        """The names that an option lists. Commas separate them unless a column has them."""
        return [
            name if self.find(name) else name.strip()
            for item in ([names] if isinstance(names, str) else names)
            for name in ([item] if self.find(item) else item.split(","))
        ]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        folded = {column.name.strip().casefold(): column for column in reversed(self.columns)}
        return folded | {column.name: column for column in self.columns}
