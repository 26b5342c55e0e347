"""The options of commands that score: how to decide, and what the results hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from bayesdb.errors import UsageError, quoted
from bayesdb.options import Names, flag_of, option

CostRows = list[tuple[str, str, float]]
GivenCosts = str | PathLike[str] | Mapping[tuple[Any, Any], float] | CostRows

RIVALS = (
    ("cost", "threshold"),
    ("min_confidence", "precision"),
    ("cost", "precision"),  # held-out rows tell how often the likeliest class is right, no other
    ("threshold", "precision"),
)
"""Options that cannot hold together. One that is given replaces a rival that the model keeps."""

_MOST_RANKS = 10


@dataclass(frozen=True)
class ChoiceOptions:
    """Which class a row gets, if any. An option that is None leaves the model's own in force."""

    cost: GivenCosts | None = option(
        "FILE", "Pick the class of least expected cost; rows of actual,predicted,cost."
    )
    threshold: str | Mapping[Any, float] | None = option(
        "CLASS=P", "Of two classes, pick this one from this probability."
    )
    min_confidence: float | None = option("P", "Leave rows under this confidence undecided.")
    precision: float | None = option(
        "P", "Decide as many rows as can be right this share of the time."
    )

    def __post_init__(self) -> None:
        for first, second in RIVALS:
            if getattr(self, first) is not None and getattr(self, second) is not None:
                raise UsageError(
                    f"{flag_of(first)} and {flag_of(second)} are two ways to decide. "
                    "Give one of them."
                )
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise UsageError(f"--min-confidence is {self.min_confidence}. Give 0 to 1.")
        if self.precision is not None and not 0 < self.precision < 1:
            raise UsageError(
                f"--precision is {self.precision}. Give a share between 0 and 1, such as 0.95."
            )


@dataclass(frozen=True)
class DecisionOptions(ChoiceOptions):
    rank: str | int | None = option("CLASS", "Rank the rows by their probability of this class.")
    budget: str | int | None = option("N|N%", "With --rank, choose so many rows from the top.")
    top: int | None = option("N", "Give the N likeliest classes of each row.")
    reasons: int | None = option("N", "Give each row's N strongest reasons.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for flag, count, least in (("--top", self.top, 1), ("--reasons", self.reasons, 0)):
            if count is not None and not least <= count <= _MOST_RANKS:
                raise UsageError(f"{flag} is {count}. Give {least} to {_MOST_RANKS}.")
        if self.budget is not None:
            Budget.of(str(self.budget))


@dataclass(frozen=True)
class Budget:
    """A number of rows, or else a share of them."""

    rows: int | None = None
    share: float | None = None

    @classmethod
    def of(cls, text: str) -> "Budget":
        if re.fullmatch(r"[0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4}", text := text.strip()):
            if rows := int(text.replace(",", "")):
                return cls(rows=rows)
        elif re.fullmatch(r"[0-9]*\.?[0-9]+ ?%", text) and 0 < float(text[:-1]) <= 100:
            return cls(share=float(text[:-1]) / 100)
        raise UsageError(
            f"--budget is {quoted(text)}. Give a number of rows, as in 500, or a share, as in 10%."
        )


@dataclass(frozen=True)
class ResultOptions:
    output: str | PathLike[str] | None = option(
        "FILE", "Write a .csv, .tsv, .xlsx, .parquet or .jsonl file."
    )
    keep: Names = option("A,B", "Copy only these columns and the label.", ())
    append: bool = option(None, "Add to earlier results.", False)
    allow_drift: bool = option(
        None, "Go on though a column is nearly all missing or unseen.", False
    )
