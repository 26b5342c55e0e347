"""Makes the command line's options from the dataclasses that declare them."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import Field, dataclass, fields
from os import PathLike
from types import NoneType
from typing import Annotated, Any, get_args

from typer import Option

from bayesdb.files.options import ReadOptions
from bayesdb.options import DEFAULT_DB, flag_of, option
from bayesdb.scoring.options import ChoiceOptions, DecisionOptions, ResultOptions
from bayesdb.training.options import TrainingOptions

Values = dict[str, Any]
"""The options of a group that were given."""


@dataclass
class SessionOptions:
    db: str | None = option("PATH", f"A DuckDB file or a URL.  [default: {DEFAULT_DB}]")
    json: bool = option(None, "Print the result as JSON.", False)
    show_sql: bool = option(None, "Print each SQL statement as it runs.", False)
    quiet: bool = option(None, "Show no progress.", False)
    threads: int | None = option("N", "How many threads DuckDB and tuning may use.")
    memory_limit: str | None = option("SIZE", "How much memory DuckDB may use, such as 2GB.")


def _annotation(field: Field[Any]) -> Any:
    """What Typer makes the option from. A value that can have several types is typed as text."""
    flag, types = flag_of(field.name), {*get_args(field.type)} - {NoneType} or {field.type}
    if field.type == bool | None:
        flag += f"/--no-{flag[2:]}"
    kind: Any = list[str] if Sequence[str] in types and PathLike[str] not in types else str
    if types in ({bool}, {int}, {float}):
        [kind] = types
    envvar = "BAYESDB_DB" if field.name == "db" else None
    return Annotated[kind | None, Option(flag, envvar=envvar, **field.metadata)]


GROUPS = {
    name: {field.name: _annotation(field) for field in fields(group)}
    for name, group in (
        ("results", ResultOptions),
        ("deciding", DecisionOptions),
        ("choosing", ChoiceOptions),
        ("training", TrainingOptions),
        ("reading", ReadOptions),
        ("session", SessionOptions),
    )
}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Turns each parameter that is named after a group into that group's options."""
    own = list(inspect.signature(command).parameters.values())
    groups = {p.name: GROUPS[p.name] for p in own if p.name in GROUPS}
    parameters = [p for p in own if p.name not in groups] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for group in groups.values()
        for name, kind in group.items()
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for parameter, group in groups.items():
            taken = {name: values.pop(name) for name in group}
            values[parameter] = {name: value for name, value in taken.items() if value is not None}
        command(**values)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
