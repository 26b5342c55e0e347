"""Renders the templates in sql/. Every `{{ value }}` is quoted; there is no way to forget."""

from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from bayesdb.engines.spelling import Spelling
from bayesdb.engines.sql import Name, Sql


def render(spelling: Spelling, template: str, values: dict[str, object]) -> Sql:
    return Sql(_environment(spelling).get_template(f"{template}.sql").render(values).strip())


@cache
def _environment(spelling: Spelling) -> Environment:
    environment = Environment(
        loader=FunctionLoader(lambda name: (files("bayesdb.sql") / name).read_text("utf-8")),
        undefined=StrictUndefined,
        finalize=spelling.quote,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.globals.update(
        {name: partial(spelling.phrase, name) for name in spelling.phrases},
        name=Name,
        numbered=lambda prefix, numbers: [Name(f"{prefix}{number}") for number in numbers],
        total=spelling.total,
        # `{{ comma(loop) }}` ends every item of a loop but the last.
        comma=lambda loop: Sql("" if loop.last else ","),
        union_all=lambda loop: Sql("" if loop.last else "UNION ALL"),
    )
    return environment
