"""The interface of a term. A model's score for a class is a constant plus the sum of its terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.errors import quoted
from bayesdb.features.feature import Feature
from bayesdb.features.tokens import Tokens
from bayesdb.terms.counts import Counts

if TYPE_CHECKING:
    from bayesdb.terms.axes import Axis
    from bayesdb.terms.expressions import KeySum, ScoredRows, ScoreExpression, Stage
    from bayesdb.terms.sample import Array, Sample
    from bayesdb.terms.tally import Tally

KINDS: dict[str, type[Term]] = {}
"""Every kind of term that has been imported, by its tag."""

_IMPORTED_LATE = ("cells", "joint", "pairs", "corrections")  # `naive` has no use for them


class Form(StrEnum):
    """The formulas that turn counts into log weights. See sql/terms/keyed/forms.sql."""

    LIKELIHOOD = "likelihood"
    LIMIT = "limit"
    COMPLEMENT = "complement"
    BERNOULLI = "bernoulli"
    LOG_RATIO = "log_ratio"
    GAUSSIAN = "gaussian"
    CORRECTION = "correction"


@dataclass(frozen=True)
class Estimate:
    """One way to turn a term's counts into log weights, and how much it counts in the score."""

    form: Form
    alpha: float = 0.0
    """Added to every count."""
    m: float = 0.0
    """Rows of the pooled distribution that are added to each class."""
    weight: float = 1.0


@dataclass(frozen=True)
class TermOptions:
    """What the training options ask of the terms that are proposed."""

    tuned: bool
    """Whether tuning will choose the smoothing and the weights."""
    smoothing: Estimate
    """That of the textbook model."""
    text_form: Form | None
    tokens: Tokens
    ngrams: int | None


@dataclass(frozen=True)
class TermWeights:
    """What scoring needs of one term's counts."""

    table: Name | Sql | None = None
    """A look-up table with the key in `value` and the weight columns. Terms may share one."""
    parameters: Any = None
    """For a formula."""
    constants: Mapping[int, float] = field(default_factory=dict)
    """What every row gets, by class."""


@dataclass(frozen=True)
class Weights:
    """What scoring needs of a model's counts. Terms and classes go by their place in the model."""

    counts: Counts
    constants: Mapping[int, float]
    """For each class that can be predicted, in the order that settles ties."""
    terms: Mapping[int, TermWeights]
    counts_zeros: bool
    """Whether tables have a z<class> beside each w<class>; see sql/terms/keyed/weights.sql."""

    @property
    def classes(self) -> list[int]:
        return list(self.constants)

    @property
    def columns(self) -> list[str]:
        """The weight columns: those of a look-up table that are summed over a row's keys."""
        return [f"{kind}{k}" for kind in ("wz" if self.counts_zeros else "w") for k in self.classes]


@dataclass(frozen=True)
class TopValue:
    """A value, range or word that points to a class."""

    description: str
    share: float | None
    """Of the training rows that it describes, the share that is of the class."""
    rows: float | None
    """How many those are. Under the multinomial model, words count each time they occur."""
    strength: float
    """The Poisson deviance of the class's count from what its share of all rows would give."""


@dataclass(frozen=True)
class Rate:
    """How many training rows of a class are among those that `label` describes.

    Those are the rows of a numbered key, or of a range that holds it.
    """

    key: int
    of_class: int
    count: float
    total: float
    label: str


@dataclass(frozen=True)
class Drift:
    """A difference between scored rows and training rows."""

    column: str
    size: float
    """Roughly, the share of rows that would have to change for the column to be as in training."""
    description: str


@dataclass(frozen=True, kw_only=True)
class Term(ABC):
    """A subclass is a kind of term: a frozen dataclass, whose fields are stored with the model.

    Class methods get all of a model's terms of their kind, by place, so that they can share a
    statement. Only `count`, `weigh` and `score` are required.
    """

    tag: ClassVar[str]
    """The kind's name in stored models. It must never change."""
    has_text_keys: ClassVar[bool] = False
    """Whether keys are the user's values, of which rare ones must not be shown."""
    has_one_key: ClassVar[bool] = False
    """Whether a row has just one key, so that a join can look it up."""
    has_signed_counts: ClassVar[bool] = False
    """Whether counts are sums that may be negative."""
    is_counted: ClassVar[bool] = True
    """Whether its counts are those of all training rows, and follow updates."""
    is_shared_out: ClassVar[bool] = False
    """Whether it is a formula with no rates to state, whose part goes to its columns' reasons."""
    remainder: ClassVar[str] = ""
    """If a row has many small parts, what `explain` calls the sum of all but the largest."""

    estimates: tuple[Estimate, ...]
    """Empty if tuning has dropped the term. Its counts then serve only other terms."""

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls):
            KINDS[cls.tag] = cls

    @property
    @abstractmethod
    def features(self) -> tuple[Feature, ...]: ...

    @property
    def name(self) -> str:
        return " & ".join(feature.name for feature in self.features)

    @property
    def category(self) -> Feature | None:
        """The feature whose known values are this term's keys. Other terms match on those."""
        return None

    @property
    def is_corrected(self) -> bool:
        return any(estimate.form == Form.CORRECTION for estimate in self.estimates)

    @property
    def is_correctable(self) -> bool:
        """Whether `fetch` gives `SampleKeys`, and a row's sum is scaled by its number of keys."""
        return False

    @property
    def is_optional(self) -> bool:
        """Whether it reads a text once more, at a cost that the sample must first show to repay."""
        return False

    # Training

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterable[Self]:
        """The terms to count for a feature."""
        return ()

    @classmethod
    @abstractmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        """Puts the counts of the tally's rows into it. Those of two sets of rows must add up."""

    @classmethod
    def fetch(cls, terms: Mapping[int, Self], tally: Tally, drawn: Source) -> Sequence[Any]:
        """For each term, what `held_out` needs of the whole table's counts."""
        return [None] * len(terms)

    def held_out(self, sample: Sample, counts: Any = None) -> tuple[Self, list[Array]]:
        """The term with its smoothing chosen, and the evidence under each of its estimates.

        Evidence is an array by class and row of what the term adds to a score, once that row has
        left the counts. Without `counts` from `fetch`, the sample's own are used.
        """
        raise NotImplementedError(f"{self.tag} terms cannot be tuned")

    # Scoring

    @classmethod
    @abstractmethod
    def weigh(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, classes: Sequence[int]
    ) -> Mapping[int, TermWeights]:
        """Turns counts into weights. A term that is left out adds nothing to any score."""

    @classmethod
    @abstractmethod
    def score(
        cls, terms: Mapping[int, Self], rows: ScoredRows
    ) -> Iterable[ScoreExpression | KeySum]:
        """SQL for what the terms add to a row's scores. It runs nothing."""

    # Explaining

    @property
    def gives_reasons(self) -> bool:
        return True

    @property
    def bins(self) -> Axis | None:
        """The axis of a number, if the term's keys are its bins."""
        return None

    @classmethod
    def rates(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, least: float
    ) -> Iterable[tuple[int, Rate]]:
        """By term, what reasons may say of numbered keys. Text keys' rates are their counts'.

        Each condition must raise the rate by `least` standard errors or more.
        """
        return ()

    @classmethod
    def numbered_keys(
        cls,
        terms: Mapping[int, Self],
        writer: Writer,
        source: Source,
        categories: Mapping[Feature, int],
        spellings: Name | None,
    ) -> Iterable[tuple[int, Sequence[Stage], Sql]]:
        """For each term that has `rates`, some stages and a row's key, which follows them."""
        return ()

    def reliance(self, weights: Weights, place: int) -> Sequence[float]:
        """For a term that is shared out, the importance of each of its features."""
        return [1.0] * len(self.features)

    def frame(self) -> tuple[str, str]:
        """What a reason has before and after the `key_text`."""
        return f"{self.name} = ", ""

    @classmethod
    def key_text(cls, writer: Writer) -> Sql:
        """SQL for a key in words, from `parts.value` or `parts.number`."""
        key = (Name(column, "parts") for column in ("value", "number"))
        return writer.formulas("terms/key_text")("value_or_number", *key)

    def labels(self) -> Mapping[str, str] | Sequence[str]:
        """Whole reasons in place of framed keys: for some values, or for each numbered key."""
        return {}

    def with_values(self, new: Callable[[Feature, str], str]) -> Self:
        """The term with a stand-in for each category value that its fields hold."""
        return self

    @classmethod
    def importance(
        cls, terms: Mapping[int, Self], engine: Engine, weights: Weights
    ) -> Iterable[tuple[Feature, float]]:
        """How far each feature moves a typical training row's scores: the mean deviation."""
        for i, term in terms.items():
            if term.is_shared_out:
                yield from zip(term.features, term.reliance(weights, i), strict=True)

    @classmethod
    def top_values(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, common: Sql, most: int
    ) -> Iterable[tuple[int, TopValue]]:
        """Candidates for each class's `most`. Text keys must be among the `common` ones."""
        return ()

    @classmethod
    def drift(
        cls, terms: Mapping[int, Self], engine: Engine, counts: Counts, source: Source, noise: float
    ) -> Iterable[Drift]:
        """Shifts in the source's numbers. `noise` is the standard error of a share."""
        return ()


def kind_of(tag: str) -> type[Term]:
    if tag in _IMPORTED_LATE:
        import_module(f"{__package__}.{tag}")
    if tag not in KINDS:
        raise ValueError(f"{quoted(tag)} is no kind of term; import the module that defines it")
    return KINDS[tag]


def by_kind(terms: Mapping[int, Term]) -> Iterator[tuple[type[Term], dict[int, Term]]]:
    """Each kind with its terms. Categories come first, since other terms match on their values."""
    kinds: dict[type[Term], dict[int, Term]] = defaultdict(dict)
    for i, term in sorted(terms.items(), key=lambda item: not item[1].category):
        kinds[type(term)][i] = term
    return iter(kinds.items())


def categories_of(terms: Sequence[Term]) -> dict[int, Feature]:
    """The features that have known values, by the place of the term that counts them."""
    return {i: term.category for i, term in enumerate(terms) if term.category}
