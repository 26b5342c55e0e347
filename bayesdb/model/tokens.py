"""The SQL that cuts text into words."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Sql

UNSPACED = (
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\u3040-\u30ff\uff66-\uff9f"  # kana
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
)
"""The scripts that are written without spaces, for use inside [] of a regular expression."""

_JOINERS = "\u200c\u200d"  # they stand inside Persian and Hindi words
_BLANKS = "\t-\r\u0085\u00a0\u2000-\u200b\u2028\u2029\u202f\u3000"  # all but the space itself


@dataclass(frozen=True)
class Tokens:
    """What counts as a word."""

    at_spaces: bool = False
    """Whether the text is cut already, so that only white space separates words."""
    punctuation: bool = False
    """Whether each punctuation mark or symbol is a word."""
    keep_case: bool = False
    stop_words: tuple[str, ...] = ()

    def keys(self, engine: Engine, words: Sql, sizes: Sequence[int], once: bool) -> Sql:
        """The array of a text's runs of each size, from the array of its words."""
        runs = [words if size == 1 else _runs(engine, words, size) for size in sizes]
        keys = runs[0]
        for more in runs[1:]:
            keys = engine.phrase("array_concat", keys, more)
        return engine.phrase("array_distinct", keys) if once else keys

    def words(self, engine: Engine, text: Sql) -> Sql:
        """The array of a text's words."""
        text = self._folded(engine, text)
        other = f"[^{engine.spelling.word_characters}{_JOINERS} ]"
        if self.at_spaces or self.punctuation:
            text = engine.phrase("replace_all", text, f"[{_BLANKS}]", " ")
        if not self.at_spaces:
            if self.punctuation:
                text = engine.phrase("surround", text, other)
            else:
                text = engine.phrase("replace_all", text, other, " ")
            text = engine.phrase("surround", text, f"[{UNSPACED}]")
        dropped = ["", *(self._folded(engine, word) for word in self.stop_words)]
        return engine.phrase("array_without", engine.phrase("split", text), dropped)

    def _folded(self, engine: Engine, text: Sql | str) -> Sql:
        composed = engine.phrase("compose", text)
        if self.keep_case:
            return composed
        # Engines disagree on whether a capital sigma at the end of a word becomes the final one.
        return engine.sql("replace({}, 'ς', 'σ')", engine.phrase("lower", composed))


def _runs(engine: Engine, words: Sql, size: int) -> Sql:
    members = [engine.phrase("element", words, Sql(f"i + {step}")) for step in range(size)]
    run = Sql(" || ' ' || ".join(member.text for member in members))
    return engine.phrase("array_map", words, size - 1, run)
