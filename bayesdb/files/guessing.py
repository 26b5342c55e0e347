"""Finds the type of each column of text.

A sample suggests a spelling. The query that converts the column checks every cell against it and
fails at one that does not fit. Only then is the whole input surveyed, and the guess corrected.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.cells import TEXT
from bayesdb.files.options import DATE_ORDERS, MISSING_MARKERS, ReadOptions
from bayesdb.files.spellings import (
    LIKE_NUMBER_OR_DATE,
    NARROW,
    PRINTED_DOUBLE,
    WIDE,
    Spelling,
    spellings_of,
)

MISFIT = "bayesdb: a cell does not fit its column"
"""The error that the converting query raises."""

NO_VALUES = Spelling(TEXT, "")
"""Stands for a column in which nothing but missing markers has been seen."""


@dataclass
class Guess:
    """What is known so far about one column."""

    name: str
    slot: Name
    options: ReadOptions
    values: dict[str, None] = field(default_factory=dict)
    """The distinct values seen, in order."""
    markers: set[str] = field(default_factory=set)
    ruled_out: set[Spelling] = field(default_factory=set)
    spellings: list[Spelling] = field(default_factory=list)
    """None for text, or one, or two that read the same cells differently."""

    def see(self, cells: Iterable[str | None]) -> None:
        for cell in dict.fromkeys(cells):
            if cell and cell.strip(" \t").lower() not in MISSING_MARKERS:
                self.values[cell] = None
            elif cell and cell.strip():
                self.markers.add(cell.strip())
        self.spellings = self._fitting() if self.values else [NO_VALUES]

    @property
    def words(self) -> list[str]:
        return [value for value in self.values if not LIKE_NUMBER_OR_DATE.fullmatch(value)]

    @property
    def telling_value(self) -> str | None:
        """A value that depends on the decimal mark or the order of day and month."""
        convention = self.spellings[0].convention if self.spellings else None
        if convention is None:
            return None
        telling = r"^\s*0?([1-9]\d?)\D+(?!0?\1\D)\d" if convention in DATE_ORDERS else r"[.,]"
        return next(filter(re.compile(telling).search, self.values), None)

    def _fitting(self) -> list[Spelling]:
        allowed = {None, *(self.options.decimal or ".,")}
        allowed |= {self.options.date_order} if self.options.date_order else {"dmy", "mdy"}
        found: list[Spelling] = []
        for spelling in spellings_of(self.values):
            is_rival = not found or spelling.convention not in (None, found[0].convention)
            is_open = spelling.convention in allowed and spelling not in self.ruled_out
            if is_rival and is_open and spelling.fits(self.values):
                found.append(spelling)
                if len(found) == 2 or not spelling.convention:
                    break
        return found


def choose(guesses: Sequence[Guess], delimiter: str, origin: str) -> list[Spelling | None]:
    """Each column's spelling. One that reads two ways follows the file's other columns."""
    shown = {
        g.spellings[0].convention for g in guesses if len(g.spellings) == 1 and g.telling_value
    }
    chosen = []
    for guess in guesses:
        spellings = guess.spellings
        if len(spellings) == 2 and (value := guess.telling_value):
            spellings = _settled(spellings, shown, value, delimiter)
            if not spellings:
                raise _ambiguous(guess, value, origin)
        chosen.append(spellings[0] if spellings else None)
    return chosen


def _settled(
    rivals: list[Spelling], shown: set[str | None], value: str, delimiter: str
) -> list[Spelling]:
    agreeing = [spelling for spelling in rivals if spelling.convention in shown]
    if len(agreeing) == 1:
        # Beside commas, "1,2" may be a list: too little to turn 1.234 into thousands.
        is_risky = delimiter == "," and agreeing[0].convention == "," and "." in value
        return [] if is_risky else agreeing
    points_are_usual = delimiter == "," or (delimiter != ";" and "." in value)
    return [spelling for spelling in rivals if spelling.convention == "." and points_are_usual]


def _ambiguous(guess: Guess, value: str, origin: str) -> DataError:
    where = f"{quoted(value)}, in column {quoted(guess.name)} of {origin},"
    if guess.spellings[0].convention in DATE_ORDERS:
        return DataError(
            f"{where} may have the day or the month first. "
            "Give --date-order dmy or --date-order mdy."
        )
    return DataError(
        f"{where} may have decimals or thousands. "
        'Name the decimal mark: --decimal "." or --decimal ",".'
    )


def survey(engine: DuckEngine, cells: Sql, guesses: Sequence[Guess]) -> bool:
    """Tries the open spellings on every row. Returns whether any was ruled out."""
    trials = [(guess, spelling) for guess in guesses for spelling in guess.spellings]
    if not trials:
        return False
    checks = [(guess.slot, conversion(engine, guess.slot, spelling)) for guess, spelling in trials]
    [found] = engine.rows(
        engine.render("files/misfits", cells=cells, checks=checks, markers=MISSING_MARKERS)
    )
    for (guess, spelling), least, greatest in zip(
        trials, found, found[len(trials) :], strict=False
    ):
        if least is not None:
            guess.ruled_out.add(spelling)
            guess.see([least, greatest])
    return any(misfit is not None for misfit in found)


def conversion(engine: DuckEngine, slot: Name, spelling: Spelling) -> Sql:
    """A cell's value, or NULL if it is not spelt this way."""
    if spelling is NO_VALUES:
        return Sql("NULL")
    cell = engine.sql("translate({}, {}, {})", slot, WIDE, NARROW) if spelling.is_wide else slot
    return engine.render(
        "files/converted",
        cell=cell,
        spelling=spelling,
        plain=engine.sql(spelling.plain, cell),
        type=Sql(spelling.type),
        printed_double=PRINTED_DOUBLE,
    )


def check_single_header(guesses: Sequence[Guess], origin: str) -> None:
    """Files that were pasted together keep their headers, which would turn numbers into text."""
    named = [guess for guess in guesses if guess.name in guess.values]
    if len(named) > 1 and any(g.words == [g.name] and len(g.values) > 2 for g in named):
        raise DataError(
            f"{origin} repeats its header ({listed((g.name for g in named), 3)}) among its rows. "
            "Remove the repeats, or load the separate files with one --table."
        )


def notes_on(guesses: Sequence[Guess], chosen: Sequence[Spelling | None]) -> list[str]:
    notes, markers = [], set()
    for guess, spelling in zip(guesses, chosen, strict=True):
        if spelling and spelling is not NO_VALUES:
            notes.append(spelling.note)
            markers |= guess.markers
            continue
        markers |= guess.markers & ({"?"} if guess.options.missing is None else set())
        words = guess.words
        if 0 < 10 * len(words) <= len(guess.values):
            notes.append(f"{quoted(guess.name)} is text because of {quoted(words[0], 30)}")
    if markers:
        notes.append(f"missing: {listed(sorted(markers))}")
    return [note for note in notes if note]
