"""Finds the type of each column of text.

A sample suggests a notation. The query that converts the column checks every cell against it and
fails at one that does not fit. Only then is the whole input surveyed, and the guess corrected.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import Name, Sql
from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.notations import LIKE_NUMBER_OR_DATE, PRINTED_DOUBLE, Notation, fitting_notations
from bayesdb.files.options import DATE_ORDERS, MISSING_MARKERS, ReadOptions
from bayesdb.files.raw import TEXT

MISFIT = "bayesdb: a cell does not fit its column"
"""The error that the converting query raises."""

NO_VALUES = Notation(TEXT, "")
"""Stands for a column in which nothing but missing markers has been seen."""

_FEW_VALUES = 100
"""A column with no more in its sample may well be a category in the table that a model learnt."""


@dataclass
class Guess:
    """What is known so far about one column."""

    name: str
    slot: Name
    options: ReadOptions
    """With the decimal mark and date order of a model, if the column is read for one."""
    is_kept: bool
    """Whether the column goes into a stored table, which keeps its masks."""
    values: dict[str, None] = field(default_factory=dict)
    """The distinct values seen, in order."""
    markers: set[str] = field(default_factory=set)
    ruled_out: set[Notation] = field(default_factory=set)
    notations: list[Notation] = field(default_factory=list)
    """Empty for text; else one, or two that read the same cells differently."""
    chosen: Notation | None = None
    """The one that `choose` took."""

    def see(self, cells: Iterable[str | None]) -> None:
        for cell in dict.fromkeys(cells):
            if cell and cell.strip(" \t").lower() not in MISSING_MARKERS:
                self.values[cell] = None
            elif cell and cell.strip():
                self.markers.add(cell.strip())
        given = self.options.decimal, self.options.date_order
        found = fitting_notations(self.values, *given, self.ruled_out)
        self.notations = found if self.values else [NO_VALUES]

    @property
    def words(self) -> list[str]:
        return [value for value in self.values if not LIKE_NUMBER_OR_DATE.fullmatch(value)]

    @property
    def telling_value(self) -> str | None:
        """A value that depends on the decimal mark or the order of day and month."""
        return self.notations[0].telling_value(self.values) if self.notations else None

    @property
    def unnoticed(self) -> Sequence[str]:
        """The markers that the converting query lets pass. Others stop it, to get their masks."""
        is_watched = self.is_kept and not self.markers and len(self.values) <= _FEW_VALUES
        return [""] if is_watched else MISSING_MARKERS

    def masked_cells(self, notation: Notation) -> str | None:
        """A pattern for the cells whose value hides how they were written, if any matter."""
        if not notation.is_plain:
            return None if notation.is_zoned else r"[^ ]"
        if notation.type in ("BIGINT", "DOUBLE") and (
            len(self.notations) == 2 or len(self.values) <= _FEW_VALUES
        ):
            # A sign or last zero that the value drops, or a point that may set off thousands.
            hiding = re.compile(r"^ *[+.]|[.]\d*[1-9]0+ *$|^ *-?[1-9]\d?\d?[.]\d\d\d *$")
            return "[+.]" if any(map(hiding.search, self.values)) else None
        return None


def shown_conventions(guesses: Sequence[Guess]) -> set[str | None]:
    """The decimal marks and date orders that some column can only be read by."""
    return {g.notations[0].convention for g in guesses if len(g.notations) == 1 and g.telling_value}


def choose(
    guesses: Sequence[Guess], delimiter: str, if_open: Callable[[Guess], Notation | None]
) -> None:
    """Sets each column's notation. One that reads two ways follows the file's other columns."""
    shown = shown_conventions(guesses)
    for guess in guesses:
        guess.chosen = next(iter(guess.notations), None)
        if len(guess.notations) == 2 and (value := guess.telling_value):
            settled = _settled(guess.notations, shown, value, delimiter)
            guess.chosen = settled[0] if settled else if_open(guess)


def _settled(
    rivals: list[Notation], shown: set[str | None], value: str, delimiter: str
) -> list[Notation]:
    agreeing = [notation for notation in rivals if notation.convention in shown]
    if len(agreeing) == 1:
        # Beside commas, "1,2" may be a list: too little to turn 1.234 into thousands.
        is_risky = delimiter == "," and agreeing[0].convention == "," and "." in value
        return [] if is_risky else agreeing
    points_are_usual = delimiter == "," or (delimiter != ";" and "." in value)
    return [notation for notation in rivals if notation.convention == "." and points_are_usual]


def ambiguous(guess: Guess, origin: str) -> DataError:
    where = f"{quoted(guess.telling_value)}, in column {quoted(guess.name)} of {origin},"
    if guess.notations[0].convention in DATE_ORDERS:
        return DataError(
            f"{where} may have the day or the month first. "
            "Give --date-order dmy or --date-order mdy."
        )
    return DataError(
        f"{where} may have decimals or thousands. "
        'Name the decimal mark: --decimal "." or --decimal ",".'
    )


def survey(engine: DuckEngine, cells: Sql, guesses: Sequence[Guess]) -> bool:
    """Tries the open notations on every row. Returns whether that showed anything new."""
    trials = [(guess, notation) for guess in guesses for notation in guess.notations]
    if not trials:
        return False
    checks = [(g.slot, conversion(engine, g.slot, notation), g.unnoticed) for g, notation in trials]
    [found] = engine.rows(engine.render("files/misfits", cells=cells, checks=checks))
    for (guess, notation), least, most in zip(trials, found, found[len(trials) :], strict=False):
        if least is not None:
            if least.strip(" \t").lower() not in MISSING_MARKERS:
                guess.ruled_out.add(notation)
            guess.see([least, most])
    return any(misfit is not None for misfit in found)


def conversion(engine: DuckEngine, slot: Name, notation: Notation) -> Sql:
    """A cell's value, or NULL if it is not spelt this way."""
    if notation is NO_VALUES:
        return Sql("NULL")
    cell = notation.narrowed(engine, slot)
    return engine.render(
        "files/converted",
        cell=cell,
        notation=notation,
        plain=notation.castable(engine, cell),
        type=Sql(notation.type),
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


def notes_on(guesses: Sequence[Guess]) -> list[str]:
    notes, markers = [], set()
    for guess in guesses:
        if guess.chosen and guess.chosen is not NO_VALUES:
            notes.append(guess.chosen.note)
            markers |= guess.markers
            continue
        markers |= guess.markers & ({"?"} if guess.options.missing is None else set())
        words = guess.words
        if 0 < 10 * len(words) <= len(guess.values):
            notes.append(f"{quoted(guess.name)} is text because of {quoted(words[0], 30)}")
    if markers:
        notes.append(f"missing: {listed(sorted(markers))}")
    return [note for note in notes if note]
