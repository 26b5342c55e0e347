"""Digests, which stand for rare values and words in exported SQL."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import md5
from typing import Self

from bayesdb.engines.base import Engine
from bayesdb.engines.dialect import Dialect
from bayesdb.engines.sql import Name, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.values import value_key
from bayesdb.model.definition import Model
from bayesdb.model.rarity import common_keys
from bayesdb.terms.counts import Counts


@dataclass(frozen=True)
class Digests:
    salt: str
    """It differs from model to model, so that digests cannot be looked up or compared."""
    rare: Mapping[tuple[int, str], str]
    """By term and value, the text that is digested: a word, or what a value's spellings share."""

    @classmethod
    def of(cls, engine: Engine, model: Model, counts: Counts, dialect: Dialect) -> Self:
        categories, value = model.categories, Sql("value")
        terms = [-1, *categories, *(i for i, term in model.used.items() if term.has_text_keys)]
        cased = list({replace(f.matching, keep_case=True): None for f in categories.values()})
        query = engine.render(
            "scoring/rare_keys",
            counts=counts.values,
            terms=terms,
            common=common_keys(engine, model, counts),
            categories=[-1, *categories],
            keys=[value_key(engine, value, matching) for matching in cased],
        )
        rare = {}
        for i, text, *keys in engine.rows(query):
            rare[i, text] = text
            if i in categories:
                # Engines fold a few letters differently, and it is the query's that must match.
                matching = categories[i].matching
                key = keys[cased.index(replace(matching, keep_case=True))]
                rare[i, text] = key if matching.keep_case else dialect.lower(key)
        return cls(_md5(repr((model.name, list(counts.classes), sorted(rare))))[:12], rare)

    @property
    def terms(self) -> set[int]:
        return {i for i, _ in self.rare}

    def shown(self, term: int, value: str) -> str:
        """A common value itself, and a rare one's digest."""
        key = self.rare.get((term, value))
        return value if key is None else f"{self.salt}-{_md5(self.salt + key)}"

    def value_key(self, writer: Writer) -> Sql:
        """Matches all of a category's values by digest. Those that are one already stay."""
        key = value_key(writer, Sql("value"))
        choice = "CASE WHEN value LIKE {} THEN value ELSE coalesce(nullif({}, {}), '') END"
        blank = f"{self.salt}-{_md5(self.salt)}"
        return writer.sql(choice, f"{self.salt}-%", self._digest(writer, key), blank)

    def word_keys(self, writer: Writer, keys: Sql, weights: Name | Sql) -> Sql:
        """The relation of sql/scoring/digested_words.sql."""
        digest = self._digest(writer, Name("value", "row_keys"))
        return writer.subquery("scoring/digested_words", keys=keys, weights=weights, digest=digest)

    def _digest(self, writer: Writer, text: Sql | Name) -> Sql:
        digest = writer.macro("digest", writer.sql("{} || {}", self.salt, text))
        return writer.macro("as_text", writer.sql("{} || {}", f"{self.salt}-", digest))


def _md5(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()
