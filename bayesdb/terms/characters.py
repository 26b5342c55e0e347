"""Runs of characters within a text's words, which see through misspellings and inflections."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

from bayesdb.constants import RUN_ALPHAS, RUN_CHARACTERS
from bayesdb.engines.sql import Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.tokens import Tokens
from bayesdb.terms.base import Estimate, Form, TermOptions
from bayesdb.terms.expressions import KeySum, ScoredRows
from bayesdb.terms.keyed import KeyListTerm
from bayesdb.terms.tally import Tally
from bayesdb.terms.words import WordTerm

_FEWEST_ROWS_BY_WORD = 100  # in fewer, words hardly recur
_LONGEST_WORD = 30  # characters; a longer one is an address or a code, whose rest tells nothing


@dataclass(frozen=True, kw_only=True)
class CharacterTerm(KeyListTerm):
    tag: ClassVar[str] = "characters"
    remainder: ClassVar[str] = "other runs of letters"

    tokens: Tokens
    size: int = RUN_CHARACTERS

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterator[Self]:
        if feature.gives == Kind.TEXT and options.tuned:
            estimates = tuple(Estimate(Form.LIKELIHOOD, alpha) for alpha in RUN_ALPHAS)
            yield cls(feature=feature, estimates=estimates, tokens=options.tokens, scaled=True)

    @property
    def name(self) -> str:
        return f"{self.feature.name} (characters)"

    @property
    def is_optional(self) -> bool:
        return True

    def keys(self, writer: Writer, source: Source, carried: Mapping[str, Sql]) -> Sql:
        return self._runs(writer, self._words(writer, source, carried), carried)

    @classmethod
    def count(cls, terms: Mapping[int, Self], tally: Tally) -> None:
        """The words are counted first, so that each different one is cut up once for a class."""
        rows, engine = tally.rows, tally.rows.engine
        for i, term in terms.items():
            engine.activity = f"Counting {term.name}"
            words = term._words(engine, rows.source, rows.carried)
            counted = engine.subquery(
                "terms/keyed/count", term=i, keys=words, once=None, weighted=rows.weight
            )
            runs = term._runs(engine, counted, ["fold", "class", "count", "row_count"])
            tally.put(engine.render("terms/characters/count", term=i, runs=runs))

    @classmethod
    def score(cls, terms: Mapping[int, Self], rows: ScoredRows) -> Iterator[KeySum]:
        for keys, term in zip(super().score(terms, rows), terms.values(), strict=True):
            is_plain = keys.shortcut or rows.size < _FEWEST_ROWS_BY_WORD or not term.scaled
            yield keys if is_plain else replace(keys, shortcut=partial(term._sums, rows, keys))

    def _sums(self, rows: ScoredRows, keys: KeySum, source: Source, line: Sql) -> Sql:
        return rows.writer.render(
            "terms/characters/sums",
            words=self._words(rows.writer, source, {"line": line}),
            runs=self._runs(rows.writer, Sql("different_words"), ["whole"]),
            weights=keys.table,
            columns=rows.weights.columns,
        )

    def _words(self, writer: Writer, source: Source, carried: Mapping[str, Sql]) -> Sql:
        words = WordTerm(feature=self.feature, estimates=(), tokens=self.tokens, once=True)
        return words.keys(writer, source, carried)

    def _runs(self, writer: Writer, words: Sql, carried: Iterable[str]) -> Sql:
        return writer.subquery(
            "terms/characters/keys",
            words=words,
            carried=[*map(Name, carried)],
            size=self.size,
            longest=_LONGEST_WORD,
        )

    @property
    def gives_reasons(self) -> bool:
        return False

    def frame(self) -> tuple[str, str]:
        return f'{self.feature.name} has the letters "', '"'
