"""An exported query as a model of a dbt project, which is a Jinja template."""

import re

from bayesdb.engines.sql import Sql
from bayesdb.errors import UsageError, quoted

RELATION = Sql("\0")
"""Holds the place of the scored table. No other NUL gets into an export."""

# What opens a Jinja tag, and what Jinja would turn into a line feed. A raw block would not do,
# since a value could end it.
_NOT_TEXT = re.compile(r"\{(?=[{%#])|\r")


def check_reference(name: str) -> None:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)?", name):
        raise UsageError(
            f"--dbt is {quoted(name)}. Give the name of a dbt model, such as customers, or a "
            "source and its table, such as shop.customers."
        )


def as_template(query: str, reference: str) -> str:
    """A template that renders to the query, whatever its values and names look like."""
    parts = reference.split(".")
    call = f"{'source' if parts[1:] else 'ref'}({', '.join(map(repr, parts))})"
    text = _NOT_TEXT.sub(lambda found: _tag(repr(found[0])), query)
    return text.replace(RELATION.text, _tag(call))


def _tag(expression: str) -> str:
    return "{{ " + expression + " }}"
