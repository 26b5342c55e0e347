"""The options of every command that trains."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.options import Names, flag_of, option

_NAMED_PRIORS = ("rows", "words", "uniform")
_SHARE = r"\s*(.+?)\s*=\s*([0-9.]+(?:[eE]-?[0-9]+)?)\s*(?:,|$)"
_LONGEST_RUN = 5


@dataclass(frozen=True)
class TrainingOptions:
    label: str | None = option(
        "COLUMN|SQL",
        "What to predict.  [default: the column named label, class or target, else the last]",
    )
    ignore: Names = option("A,B", "Columns not to learn from.", ())
    categorical: Names = option("A,B", "Columns to take as categories.", ())
    numeric: Names = option("A,B", "Columns to take as numbers.", ())
    text: Names = option("A,B", "Columns to take as text.", ())
    weight: str | None = option("COLUMN", "A column of row weights.")
    time: str | None = option(
        "COLUMN", "When each row was known. Whole periods are held out, and --with is cut at it."
    )
    group: str | None = option("COLUMN", "Rows that share it are held out together.")
    with_: str | Sequence[str] = option(
        "TABLE[:KEYS[:TIME]]", "Another table to take features from; repeatable.", ()
    )
    method: str | None = option(
        "auto|naive", "auto tunes the model; naive is the textbook's.  [default: auto]"
    )
    alpha: float | None = option(
        "A", "Add A to every count; 0 is allowed. Selects naive.  [default: 1]"
    )
    m: float | str | None = option("M|rows", "Smooth with the m-estimate instead. Selects naive.")
    prior: str | Mapping[Any, float] | None = option(
        "SHARES", "Class shares: rows, words, uniform, or as in yes=0.3,no=0.7.  [default: rows]"
    )
    text_model: str | None = option("NAME", "multinomial, bernoulli or complement. Selects naive.")
    tokens: str | None = option(
        "words|spaces", "spaces takes text as cut into words already.  [default: words]"
    )
    ngrams: int | None = option(
        "N", "Count runs of up to N words.  [default: 1 for naive, 2 for auto]"
    )
    stop_words: str | PathLike[str] | Sequence[str] | None = option(
        "FILE", "A file of words to leave out of text."
    )
    case_sensitive: bool = option(None, "Keep values and words apart by letter case.", False)

    def __post_init__(self) -> None:
        _check_choice("--method", self.method, "auto", "naive")
        _check_choice("--text-model", self.text_model, "multinomial", "bernoulli", "complement")
        _check_choice("--tokens", self.tokens, "words", "spaces")
        if self.alpha is not None and not (self.alpha == 0 or 1e-100 <= self.alpha <= 1e100):
            raise UsageError(f"--alpha is {self.alpha}. Give 0 or a positive number.")
        if self.alpha is not None and self.m is not None:
            raise UsageError("--alpha and --m are two ways to smooth counts. Give one of them.")
        if self.alpha == 0 and self.text_model in ("bernoulli", "complement"):
            raise UsageError(f"--text-model {self.text_model} needs an --alpha above 0.")
        if self.ngrams is not None and not 1 <= self.ngrams <= _LONGEST_RUN:
            raise UsageError(f"--ngrams is {self.ngrams}. Give 1 to {_LONGEST_RUN}.")
        if self.method == "auto" and self._textbook_option:
            raise UsageError(f"{self._textbook_option} belongs to --method naive. Leave one out.")
        self.m_value(1.0)
        self._shares()

    @property
    def naive(self) -> bool:
        return self.method == "naive" or self._textbook_option is not None

    @property
    def _textbook_option(self) -> str | None:
        given = {
            "--alpha": self.alpha is not None,
            "--m": self.m is not None,
            "--text-model": self.text_model is not None,
            "--prior words": self.prior == "words",
        }
        return next((flag for flag, is_given in given.items() if is_given), None)

    def given(self) -> list[str]:
        """The options that differ from their default, as the command line spells them."""
        return [*map(flag_of, self._changed)]

    @property
    def _changed(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        empty = {
            name for name, value in values.items() if isinstance(value, list | tuple) and not value
        }
        return {k: v for k, v in values.items() if not (v is None or v is False or k in empty)}

    def to_dict(self) -> dict[str, Any]:
        """Those that differ from their default, as JSON can hold them."""

        def plain(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {str(name): float(share) for name, share in value.items()}
            if isinstance(value, Real) and not isinstance(value, bool):
                return int(value) if isinstance(value, Integral) else float(value)
            if isinstance(value, Iterable) and not isinstance(value, str):
                return [*map(str, value)]
            return value if value is True else str(value)

        words = {"stop_words": list(self.stop_word_list())} if self.stop_words else {}
        return {name: plain(value) for name, value in self._changed.items()} | words

    def ignoring(self, names: Iterable[str]) -> "TrainingOptions":
        given = [self.ignore] if isinstance(self.ignore, str) else self.ignore
        return replace(self, ignore=[*given, *names])

    def m_value(self, rows: float) -> float | None:
        if self.m is None or self.m == "rows":
            return rows if self.m else None
        if 1e-100 <= (m := _number(self.m)) <= 1e100:
            return m
        raise UsageError(
            f"--m is {quoted(self.m)}. Give a positive number or rows; --alpha 0 smooths nothing."
        )

    def prior_of(self, classes: Sequence[str]) -> str | tuple[float, ...]:
        """The prior's name, or the share that it gives each class."""
        if (given := self._shares()) is None:
            return str(self.prior or "rows")
        spelt = {name.strip().casefold(): name for name in classes} | {c: c for c in classes}
        shares = {
            spelt.get(name) or spelt.get(name.casefold(), name): share
            for name, share in given.items()
        }
        if shares.keys() != set(classes) or len(shares) != len(given):
            raise DataError(
                f"--prior names {listed(given)}, but the classes are {listed(classes)}. "
                "Give each class one share."
            )
        return tuple(shares[name] / sum(shares.values()) for name in classes)

    def stop_word_list(self) -> tuple[str, ...]:
        if not isinstance(self.stop_words, str | PathLike):
            return tuple(self.stop_words or ())
        try:
            items = Path(self.stop_words).read_text("utf-8-sig").split()
        except (OSError, UnicodeDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
            raise DataError(
                f"Cannot read {quoted(self.stop_words, 200)}: {cause}. "
                "Give --stop-words a UTF-8 file with a word on each line."
            ) from error
        # A separator or quote by itself is a stop word too, since `auto` counts punctuation.
        return tuple(word for item in items for word in re.findall('[^,;"]+', item) or [item])

    def _shares(self) -> dict[str, float] | None:
        if self.prior is None or self.prior in _NAMED_PRIORS:
            return None
        if isinstance(self.prior, str):
            complete = not re.sub(_SHARE, "", self.prior)
            pairs = re.findall(_SHARE, self.prior) if complete else []
        else:
            pairs = list(self.prior.items())
        shares = {str(name): _number(share) for name, share in pairs}
        if not (abs(sum(shares.values()) - 1) <= 0.02 and min(shares.values()) >= 0):
            raise UsageError(
                f"--prior is {quoted(self.prior)}. Give rows, words, uniform, or shares that add "
                "up to 1, as in yes=0.3,no=0.7."
            )
        return shares


def _number(value: float | str) -> float:
    try:
        return float(value)
    except ValueError:
        return math.nan


def _check_choice(flag: str, value: str | None, *choices: str) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"{flag} is {quoted(value)}. Give one of {', '.join(choices)}.")
