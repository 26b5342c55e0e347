"""A model's definition: all that it knows apart from its counts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bayesdb.engines.sql import Family
from bayesdb.errors import quoted
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature, Matching
from bayesdb.model.deciding import Deciding
from bayesdb.model.held_out import HeldOut, Suspects
from bayesdb.model.related import RelatedTable
from bayesdb.terms.base import Term, categories_of

_TYPE_NAME = re.compile(
    r"""ENUM\((?:'[^']*'|, )+\)|(?:[\w. ]|"[^"\\]*"|\(\d+(?:, ?\d+)?\))+""", re.ASCII
)
"""A label's type goes into SQL as it is, so a stored one may hold nothing that could end a CAST."""


@dataclass(frozen=True)
class LabelExpression:
    sql: str
    reads: tuple[str, ...]
    """The columns in it."""

    @property
    def name(self) -> str:
        """That of the column which holds its value: at most 63 bytes, as on PostgreSQL."""
        return " ".join(self.sql.split()).encode()[:63].decode(errors="ignore").strip()


@dataclass(frozen=True)
class Label:
    column: str
    guessed: bool
    type: str
    family: Family
    matching: Matching
    classes: tuple[str, ...]
    """Each in its commonest spelling, in the order in which results show them."""
    expression: LabelExpression | None = None
    """What gives it, if it was no column of training."""

    def __post_init__(self) -> None:
        if not _TYPE_NAME.fullmatch(self.type):
            raise ValueError(f"{quoted(self.type)} is not a type")


@dataclass(frozen=True)
class Training:
    """What a model was trained on, and what was decided along the way."""

    source: str
    columns: tuple[str, ...]
    """All of the source's, in its order."""
    rows: int
    unlabelled_rows: int = 0
    weight: str | None = None
    """The column of row weights."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Each column that was not learnt from, with the reason."""
    notes: tuple[str, ...] = ()
    choices: str = ""
    """What `auto` chose, in a sentence."""
    m_is_rows: bool = False
    batches: Mapping[str, int] = field(default_factory=dict)
    """By fingerprint, how often each batch was added since training, less how often forgotten."""
    rounding: Mapping[str, float] = field(default_factory=dict)
    """For each number, the largest rounding error that `forget` may have left in its squares."""
    query: str | None = None
    """The SELECT that gave the rows, if it was one."""
    options: Mapping[str, Any] | None = None
    """The training options that were given, by keyword."""
    time: str | None = None
    """The column of when each row was known."""
    group: str | None = None
    """The column whose equal values were held out together."""
    held_out: HeldOut | None = None
    """Only tuning measures it."""
    suspects: Suspects | None = None


@dataclass(frozen=True)
class Model:
    label: Label
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]
    method: str
    prior: str | tuple[float, ...]
    """rows, words, uniform, or a share per class."""
    training: Training
    offsets: tuple[float, ...] = ()
    """A fitted constant per class, if any."""
    name: str = ""
    """Empty until the model is stored."""
    version: int = 1
    """Its number among the models that have had this name."""
    related: tuple[RelatedTable, ...] = ()
    deciding: Deciding = Deciding()  # noqa: RUF009 - frozen

    @property
    def title(self) -> str:
        """Its name with its version. A model that nobody has named has only one."""
        is_unnamed = self.version == 1 and re.fullmatch(r"model_\d+", self.name)
        return self.name if is_unnamed else f"{self.name}@{self.version}"

    @property
    def categories(self) -> dict[int, Feature]:
        return categories_of(self.terms)

    @property
    def used(self) -> dict[int, Term]:
        """By place, the terms that tuning has left some weight."""
        return {i: term for i, term in enumerate(self.terms) if term.estimates}

    def leak_dict(self) -> dict[str, Any]:
        """What --json prints about columns that give the label away."""
        suspects = self.training.suspects
        return {
            "suspect_columns": list(suspects.columns) if suspects else [],
            "accuracy_without_suspects": suspects.accuracy_without if suspects else None,
        }

    def with_features(self, features: Iterable[Feature]) -> "Model":
        """The model, and its terms of one feature, with what is now known of the same features."""
        new = {feature: feature for feature in features}
        terms = (
            replace(t, feature=new[own]) if (own := getattr(t, "feature", None)) else t  # type: ignore[call-arg]
            for t in self.terms
        )
        return replace(self, features=tuple(new), terms=tuple(terms))

    def with_rows(self, rows: float) -> "Model":
        """The model once it has so many rows, or such a weight, which `--m rows` follows."""
        if not self.training.m_is_rows:
            return self
        terms = (
            replace(t, estimates=tuple(replace(e, m=rows) for e in t.estimates)) for t in self.terms
        )
        return replace(self, terms=tuple(terms))

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        training = self.training
        return {
            "name": self.name,
            "version": self.version,
            "method": self.method,
            "trained_on": training.source,
            "rows": training.rows,
            "unlabelled_rows": training.unlabelled_rows,
            "label": self.label.column,
            "label_guessed": self.label.guessed,
            "classes": list(self.label.classes),
            "columns": dict(training.kinds),
            "left_out": dict(training.left_out),
            "choices": training.choices,
            "notes": list(training.notes),
            "time": training.time,
            "group": training.group,
        } | self.leak_dict()
