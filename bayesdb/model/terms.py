"""The terms of a model. Each turns a row into keys, and its counts per key into weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Source, Sql
from bayesdb.model.attributes import Attribute
from bayesdb.model.tokens import Tokens


class Form(StrEnum):
    """The formulas of sql/scoring/weights.sql."""

    LIKELIHOOD = "likelihood"
    LIMIT = "limit"
    """The likelihood as alpha falls to 0."""
    MARGINAL = "marginal"
    """The m-estimate around a key's share of all rows."""
    COMPLEMENT = "complement"
    BERNOULLI = "bernoulli"


@dataclass(frozen=True)
class Estimate:
    """One way to turn a term's counts into log weights."""

    form: Form
    alpha: float = 0.0
    """Added to every count."""
    m: float = 0.0
    """Shared out among a class's counts."""
    weight: float = 1.0


@dataclass(frozen=True)
class CategoryTerm:
    """Keyed by a category's value."""

    attribute: Attribute
    estimates: tuple[Estimate, ...]
    missing_is_value: bool = False

    @property
    def name(self) -> str:
        return self.attribute.name


@dataclass(frozen=True)
class WordTerm:
    """Keyed by a text's words, or by its runs of `sizes` words."""

    attribute: Attribute
    estimates: tuple[Estimate, ...]
    tokens: Tokens
    sizes: tuple[int, ...] = (1,)
    once: bool = False
    """Whether a key counts once in a text, however often it occurs."""
    scaled: bool = False
    """Whether a text's sum is divided by the square root of its number of keys."""

    @property
    def name(self) -> str:
        return self.attribute.name

    def keys(self, engine: Engine, source: Source, carried: Mapping[str, Sql]) -> Sql:
        """A relation with a row for each key of each text: the carried columns and `value`."""
        return engine.subquery(
            "model/word_keys",
            source=source,
            carried=list(carried.items()),
            words=self.tokens.words(engine, self.attribute.read(engine, source)),
            keys=self.tokens.keys(engine, Sql("words"), self.sizes, self.once),
        )


@dataclass(frozen=True)
class GaussianTerm:
    """A number as a bell curve per class. It has moments in place of keys."""

    attribute: Attribute

    @property
    def name(self) -> str:
        return self.attribute.name


Term = CategoryTerm | WordTerm | GaussianTerm
