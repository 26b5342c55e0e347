"""An exported query as a model of a dbt project, which is a Jinja template."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from bayesdb.engines.sql import Sql
from bayesdb.errors import UsageError, listed, quoted
from bayesdb.options import Names

# What opens a Jinja tag, and what Jinja would turn into a line feed. A raw block would not do,
# since a value could end it.
_NOT_TEXT = re.compile(r"\{(?=[{%#\r])|\r")


@dataclass(frozen=True)
class References:
    """What a dbt project calls the tables that a query reads: a model, or source.table."""

    rows: str
    related: Mapping[str, str]
    """By the name that the table has in the database."""

    @classmethod
    def of(cls, given: Names, related: Sequence[str]) -> Self:
        """From the values of --dbt, for a model with these related tables."""
        items = [given] if isinstance(given, str) else given
        pairs = [item.rpartition("=")[::2] for item in items]
        own = [reference for table, reference in pairs if not table]
        if len(own) != 1 or not all(re.fullmatch(r"[\w-]+(\.[\w-]+)?", r) for _, r in pairs):
            raise UsageError(
                f"--dbt is {listed(items)}. Give it one dbt model, such as customers, or a source "
                "and its table, such as shop.customers."
            )
        if unknown := [table for table, _ in pairs if table and table not in related]:
            has = f"has {listed(related)}" if related else "has none"
            raise UsageError(
                f"--dbt names the related table {quoted(unknown[0])}. The model {has}."
            )
        return cls(own[0], {table: reference for table, reference in pairs if table})


def stand_in(reference: str) -> Sql:
    """Holds a table's place until `as_template`. No other NUL gets into an export."""
    kind = "source" if "." in reference else "ref"
    return Sql(f"\0{kind}({', '.join(map(repr, reference.split('.')))})\0")


def as_template(query: str) -> str:
    """A template that renders to the query, whatever its values and names look like."""
    text = _NOT_TEXT.sub(lambda found: f"\0{found[0]!r}\0", query)
    return re.sub("\0(.*?)\0", r"{{ \1 }}", text)
