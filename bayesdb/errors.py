"""The exceptions that bayesdb raises. Each message gives the cause, then the fix."""

from collections.abc import Iterable
from itertools import islice


class BayesDBError(Exception):
    """The base of every expected failure."""


class UsageError(BayesDBError, ValueError):
    """The options make no sense, whatever the data."""


class DataError(BayesDBError):
    """A file, table or model cannot be used as it is."""


class DatabaseError(BayesDBError):
    """The database could not be opened, or refused a statement."""


def quoted(value: object, width: int = 60) -> str:
    """A user's name or value as messages show it."""
    text = str(value)
    return f'"{text}"' if len(text) <= width else f'"{text[:width]}..."'


def listed(values: Iterable[object], most: int = 8) -> str:
    """The first few of a user's names or values, and how many more there are."""
    remaining = iter(values)
    shown = ", ".join(map(quoted, islice(remaining, most)))
    more = sum(1 for _ in remaining)
    return f"{shown} and {more:,} more" if more else shown


def missing_extra(feature: str, extra: str) -> UsageError:
    return UsageError(
        f"{feature} needs the extra `{extra}`. Install bayesdb again with it, "
        f'as in pip install "./bayesdb[{extra}]".'
    )
