"""A text's words, their stems, or its runs of words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import ClassVar, Self

from bayesdb.constants import STEM_CHARACTERS, WORD_ALPHAS, WORD_COMPLEMENT_ALPHA
from bayesdb.engines.sql import Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.tokens import UNSPACED, Tokens
from bayesdb.terms.base import Estimate, Form, TermOptions
from bayesdb.terms.keyed import KeyListTerm

START, END = "<start>", "<end>"
"""The words that stand for the edges of a text."""

_EDGES = f"^{START} ?| ?{END}$"
_VERBS = {
    (False, False): "has",
    (True, False): "starts with",
    (False, True): "ends with",
    (True, True): "is",
}
"""By whether a run of words is at the start and at the end of its text."""


@dataclass(frozen=True, kw_only=True)
class WordTerm(KeyListTerm):
    tag: ClassVar[str] = "words"

    tokens: Tokens
    sizes: tuple[int, ...] = (1,)
    """How many words a key has."""
    once: bool = False
    """Whether a key counts once in a text, however often it occurs."""
    edges: bool = False
    """Whether the start and the end of a text are words too."""
    stem: int | None = None
    """How many characters of each word count, if not all."""

    @classmethod
    def propose(cls, feature: Feature, options: TermOptions) -> Iterator[Self]:
        if feature.gives != Kind.TEXT:
            return
        if not options.tuned:
            form = options.text_form or options.smoothing.form
            yield cls(
                feature=feature,
                estimates=(replace(options.smoothing, form=form),),
                tokens=options.tokens,
                sizes=tuple(range(1, (options.ngrams or 1) + 1)),
                once=form == Form.BERNOULLI,
            )
            return
        estimates = (
            *(Estimate(Form.LIKELIHOOD, alpha) for alpha in WORD_ALPHAS),
            Estimate(Form.COMPLEMENT, WORD_COMPLEMENT_ALPHA),
        )
        tokens = replace(options.tokens, punctuation=True)
        words = cls(feature=feature, estimates=estimates, tokens=tokens, once=True, scaled=True)
        yield words
        yield replace(words, stem=STEM_CHARACTERS)
        for size in range(2, (options.ngrams or 2) + 1):
            yield replace(words, sizes=(size,), edges=True)

    @property
    def name(self) -> str:
        kind = " (stems)" if self.stem else f" (runs of {self.sizes[0]})" * (self.sizes[0] > 1)
        return self.feature.name + kind

    @property
    def is_optional(self) -> bool:
        return bool(self.stem) or self.edges

    @property
    def words_of(self) -> Feature | None:
        return self.feature if self.sizes[0] == 1 else None

    def keys(self, writer: Writer, source: Source, carried: Mapping[str, Sql]) -> Sql:
        or_blanks = self.sizes == (1,)  # they would count as neighbours
        words = self.tokens.words(writer, self.feature.read(writer, source), or_blanks)
        runs = (self._runs(writer, Sql("words"), size) for size in self.sizes)
        keys = writer.subquery(
            "terms/words/keys",
            source=source,
            carried=list(carried.items()),
            words=writer.macro("array_between", words, START, END) if self.edges else words,
            keys=reduce(partial(writer.macro, "array_concat"), runs),
            once=self.once,
        )
        return (
            writer.sql("(SELECT * FROM {} AS listed WHERE value <> '')", keys)
            if or_blanks
            else keys
        )

    def without_repeats(self) -> Self:
        return replace(self, once=True)

    def _runs(self, writer: Writer, words: Sql, size: int) -> Sql:
        members = [writer.macro("element", words, Sql(f"i + {step}")) for step in range(size)]
        if self.stem:
            members = [writer.sql("substr({}, 1, {})", member, self.stem) for member in members]
        elif size == 1:
            return words
        run = Sql(" || ' ' || ".join(member.text for member in members))
        return writer.macro("array_map", words, size - 1, run)

    @property
    def gives_reasons(self) -> bool:
        return not self.stem

    def frame(self) -> tuple[str, str]:
        return f"{self.feature.name} ", '…"' if self.stem else '"'

    @classmethod
    def key_text(cls, writer: Writer) -> Sql:
        words = writer.macro("replace_all", Sql("parts.value"), _EDGES, "")
        spaced = writer.macro("replace_all", words, f"[{UNSPACED} ]", "")
        return writer.render(
            "terms/words/key_text", verbs=_VERBS, start=START, end=END, words=words, spaced=spaced
        )

    def describe(self, key: str) -> str:
        verb, words = _VERBS[key.startswith(START), key.endswith(END)], re.sub(_EDGES, "", key)
        words = words.replace(" ", "") if re.fullmatch(f"[{UNSPACED} ]+", words) else words
        return super().describe(f'{verb} "{words}')
