"""How an option is declared: once, as a field of a dataclass such as `TrainingOptions`.

The command line and the Python API both take their options from those fields.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field, fields
from typing import Any, TypeVar

Names = str | Sequence[str]
"""Column names: a list of them, or several in one string with commas between."""

DEFAULT_DB = "bayes.duckdb"

T = TypeVar("T")


def option(metavar: str | None, help: str, default: Any = None) -> Any:
    """A field with its help. `metavar` stands for its value there; a switch has None."""
    return field(default=default, metadata={"metavar": metavar, "help": help})


def flag_of(keyword: str) -> str:
    """--min-confidence for min_confidence, and --from for from_."""
    return f"--{keyword.rstrip('_').replace('_', '-')}"


def pick(group: type[T], keywords: Mapping[str, object]) -> T:
    """One group of options, from the keywords that belong to it."""
    names = [field.name for field in fields(group)]  # type: ignore[arg-type]
    return group(**{name: keywords[name] for name in names if name in keywords})
