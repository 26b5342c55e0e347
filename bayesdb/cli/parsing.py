"""Typer's parser, with passwords masked in its errors, and less to import."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from bayesdb.errors import ON_COMMAND_LINE, masked


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _validated_if_needed(super().get_params(ctx))


class Commands(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _validated_if_needed(super().get_params(ctx))

    def make_context(self, *args: Any, **options: Any) -> Any:
        with _command_line_messages():
            return super().make_context(*args, **options)

    def invoke(self, ctx: Any) -> Any:
        with _command_line_messages():
            return super().invoke(ctx)


def _validated_if_needed(options: list[Any]) -> list[Any]:
    """Typer imports pydantic for the first value that it validates: a seventh of start-up."""
    for option in options:
        option.process_value = partial(_process_value, option)
    return options


def _process_value(option: Any, ctx: Any, value: object) -> object:
    """Leaves to Typer all but an option that was not given, and plain text for a text option."""
    if value is None and not option.required:
        return None
    described = getattr(option, "type_descriptor", None)
    if isinstance(value, str) and value.isprintable() and described and described.annotation is str:
        return value
    return type(option).process_value(option, ctx, value)


@contextmanager
def _command_line_messages() -> Iterator[None]:
    """Typer's own errors repeat what was typed, which may be a URL with its password."""
    earlier = ON_COMMAND_LINE.set(True)
    try:
        yield
    except typer.TyperException as error:
        error.message = masked(error.message)
        raise
    finally:
        ON_COMMAND_LINE.reset(earlier)
