"""Renders the templates in sql/. Every `{{ value }}` is quoted; there is no way to forget."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from importlib.util import cache_from_source
from pathlib import Path
from pickle import UnpicklingError
from zlib import crc32

import jinja2
from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_eval_context
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from bayesdb.engines.dialect import Dialect
from bayesdb.engines.sql import Name, Sql, compose


def render(dialect: Dialect, template: str, values: dict[str, object]) -> Sql:
    found = _environment(dialect).get_template(f"{template}.sql")
    return compose(lambda: found.render(values).strip())


def formulas(dialect: Dialect, template: str) -> Callable[..., Sql]:
    """A function that fills in one of a template's Jinja macros, given its name and values."""
    module = _environment(dialect).get_template(f"{template}.sql").module
    return lambda name, *values: compose(lambda: getattr(module, name)(*values).strip())


class _CompiledTemplates(FileSystemBytecodeCache):
    """Keeps them where and when Python keeps bytecode. Compiling is a fifth of a small run."""

    def __init__(self) -> None:
        # The settings of the environment are compiled in, so a change to this file starts afresh.
        stamp = crc32(
            (files(__package__) / "templates.py").read_bytes() + jinja2.__version__.encode()
        )
        folder = Path(cache_from_source(str(files("bayesdb.sql") / "__init__.py"))).parent
        super().__init__(str(folder), f"%s.{sys.implementation.cache_tag}.{stamp:x}.jinja")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


@cache
def _environment(dialect: Dialect) -> Environment:
    environment = Environment(
        loader=FunctionLoader(lambda name: (files("bayesdb.sql") / name).read_text("utf-8")),
        undefined=StrictUndefined,
        # With a context, Jinja quotes no constant ahead, so compiled templates suit any dialect.
        finalize=pass_eval_context(lambda _, value: dialect.quote(value)),
        bytecode_cache=_CompiledTemplates(),
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.globals.update(
        {name: partial(dialect.macro, name) for name in dialect.macros},
        name=Name,
        formulas=partial(formulas, dialect),
        numbered=lambda prefix, numbers: [Name(f"{prefix}{number}") for number in numbers],
        total=dialect.total,
        # `{{ comma(loop) }}` ends every item of a loop but the last.
        comma=lambda loop: Sql("" if loop.last else ","),
        union_all=lambda loop: Sql("" if loop.last else "UNION ALL"),
    )
    return environment
