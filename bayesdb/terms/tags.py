"""The tags in a list, each of which counts once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from bayesdb.engines.sql import Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.tags import tag_list
from bayesdb.features.tokens import Tokens
from bayesdb.terms.base import Estimate, Form, TermOptions
from bayesdb.terms.keyed import KeyListTerm

_ALPHAS = (0.3, 10.0)  # tuning blends them: one trusts a rare tag, the other hardly does
_LEAST_ALPHA = 1e-9  # the odds of a tag that a class always has must be finite


@dataclass(frozen=True, kw_only=True)
class TagTerm(KeyListTerm):
    tag: ClassVar[str] = "tags"

    keep_case: bool = False

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterator[Self]:
        """The textbook's model of a set is Bernoulli's."""
        if feature.gives == Kind.TAGS:
            given = options.smoothing
            estimates = (
                tuple(Estimate(Form.LIKELIHOOD, alpha) for alpha in _ALPHAS)
                if options.tuned
                else (Estimate(Form.BERNOULLI, max(given.alpha, _LEAST_ALPHA), given.m),)
            )
            yield cls(feature=feature, estimates=estimates, keep_case=options.tokens.keep_case)

    @property
    def words_of(self) -> Feature:
        return self.feature

    def keys(self, writer: Writer, source: Source, carried: Mapping[str, Sql]) -> Sql:
        text = Tokens(keep_case=self.keep_case).folded(writer, self.feature.read(writer, source))
        tags = writer.subquery(
            "terms/words/keys",
            source=source,
            carried=list(carried.items()),
            words=text,
            keys=tag_list(writer, Sql("words"), self.feature.separator),
            once=True,
        )
        return writer.subquery(
            "terms/tags/keys",
            tags=tags,
            carried=list(carried),
            backslash="\\",
            pooled=self.feature.tags,
        )

    def frame(self) -> tuple[str, str]:
        return f"{self.name} has ", ""
