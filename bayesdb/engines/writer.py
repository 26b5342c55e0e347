"""Writing SQL for an engine, which takes no connection."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from bayesdb.engines.dialect import Dialect
from bayesdb.engines.sql import Name, Row, Sql
from bayesdb.engines.templates import formulas, render

QUERIES_AT_ONCE = 8  # a longer statement would take more memory to plan


class Writer(ABC):
    dialect: Dialect

    def render(self, template: str, /, **values: object) -> Sql:
        """The template sql/<template>.sql, filled in."""
        return render(self.dialect, template, values)

    def subquery(self, template: str, /, **values: object) -> Sql:
        """A template in brackets, to stand where a table can."""
        return self.sql("({})", self.render(template, **values))

    def formulas(self, template: str) -> Callable[..., Sql]:
        """Fills in the expressions that sql/<template>.sql defines, by name."""
        return formulas(self.dialect, template)

    def sql(self, pattern: str, /, *values: object) -> Sql:
        """A one-line statement or expression, each `{}` replaced by a quoted value."""
        return self.dialect.format(pattern, *values)

    def macro(self, name: str, /, *values: object) -> Sql:
        """An expression that engines spell differently."""
        return self.dialect.macro(name, *values)

    def literal_rows(self, names: Sequence[str], rows: Sequence[Row]) -> Sql:
        """Rows that were made in Python, at least one, to stand where a table can."""
        return self.dialect.literal_rows(names, rows)

    def union(self, queries: Sequence[Sql]) -> Sql:
        parts = (self.sql("SELECT * FROM ({}\n) AS part", query) for query in queries)
        return queries[0] if len(queries) == 1 else self.dialect.join("\nUNION ALL\n", parts)

    def in_unions(self, queries: Sequence[Sql]) -> list[Sql]:
        """Like queries on a short table as fewer, in each of which several cores have a part."""
        starts = range(0, len(queries), QUERIES_AT_ONCE)
        return [self.union(queries[start : start + QUERIES_AT_ONCE]) for start in starts]

    @abstractmethod
    def summary(self, purpose: str, *queries: Sql) -> Name:
        """A name for the rows of some like queries. They are counts or weights, not users' rows."""
