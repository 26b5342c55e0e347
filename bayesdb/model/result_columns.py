"""The names of the columns that scoring adds, and how to know them in any table."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bayesdb.engines.sql import PREFIX, Column


class ColumnNamer:
    """Hands out names that fit the engine and differ, in any letter case, from those in use."""

    def __init__(self, columns: Sequence[Column], most_bytes: int) -> None:
        self._taken = {column.name.casefold() for column in columns}
        self._most_bytes = most_bytes

    def take(self, wanted: str) -> str:
        if wanted.casefold() in self._taken and not wanted.startswith("p_"):
            wanted = PREFIX + wanted
        name, serial = self._fitted(wanted, ""), 1
        while name.casefold() in self._taken:
            serial += 1
            name = self._fitted(wanted, f"_{serial}")
        self._taken.add(name.casefold())
        return name

    def _fitted(self, name: str, suffix: str) -> str:
        start = name.replace("\0", "").encode()[: self._most_bytes - len(suffix)]
        return start.decode(errors="ignore") + suffix


_ADDED = re.compile(
    r"p_.*|(bayesdb_)?(predicted|confidence|best_guess|rank|chosen|fold)(_\d+)?"
    r"|(bayesdb_)?(model|model_version|scored_at)(_\d+)?"
    r"|(bayesdb_)?(reason|choice)_\d+.*",
    re.DOTALL,
)


def own_columns(columns: Sequence[Column]) -> set[str]:
    """The columns that bayesdb made, also in results that were exported and loaded again.

    A user's lone `confidence` is not one: results have predicted, confidence and p_ in a row.
    """
    names = [column.name for column in columns]
    own = {name for name in names if name.lower().startswith(PREFIX)}
    for start in range(len(names) - 2):
        first, second, third = (name.removeprefix(PREFIX) for name in names[start : start + 3])
        if (first, second, third[:2]) == ("predicted", "confidence", "p_"):
            own.update(takewhile(_ADDED.fullmatch, names[start:]))
    return own
