"""The SQL that cuts text into words."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from bayesdb.engines.sql import Sql
from bayesdb.engines.writer import Writer

UNSPACED = (
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\u3040-\u30ff\uff66-\uff9f"  # kana
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
)
"""The scripts that are written without spaces, for use inside [] of a regular expression."""

_INVISIBLE = "\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe0f\ufeff"
"""Format characters that separate words. The two joiners stand inside Persian and Hindi ones."""


@dataclass(frozen=True)
class Tokens:
    """What counts as a word."""

    at_spaces: bool = False
    """Whether the text is cut already, so that only white space separates words."""
    punctuation: bool = False
    """Whether each punctuation mark or symbol is a word."""
    keep_case: bool = False
    stop_words: tuple[str, ...] = ()

    def words(self, engine: Writer, text: Sql, or_blanks: bool = False) -> Sql:
        """The array of a text's words. With `or_blanks`, which is faster, some may be ''."""
        blanks = engine.dialect.characters("Z", "Cc") + _INVISIBLE
        symbols = engine.dialect.characters("P", "S")
        pattern = f"[^{blanks}{symbols}{UNSPACED}]+|[{UNSPACED}{symbols * self.punctuation}]"
        folded = self.folded(engine, text)
        if not self.at_spaces and (runs := self._unspaced_stop_words()):
            folded = engine.macro("replace_all", folded, runs, " ")
        words = engine.macro("find_all", folded, f"[^{blanks}]+" if self.at_spaces else pattern)
        if not self.at_spaces:
            plain = text if self.keep_case else engine.macro("lower", text)
            if self.punctuation:
                plain = engine.macro("replace_all", plain, "[^ -~]", " ")
            words = engine.macro("ascii_words_or", words, text, plain, self.punctuation)
            words = words if or_blanks else engine.macro("without_blanks", words)
        if self.stop_words:
            dropped = [self.folded(engine, word) for word in self.stop_words]
            words = engine.macro("array_without", words, dropped)
        return words

    def _unspaced_stop_words(self) -> str:
        """A pattern for the stop words that would be cut into characters, the longest first."""
        words = {normalize("NFC", w if self.keep_case else w.lower()) for w in self.stop_words}
        runs = [word for word in words if word[1:] and re.search(f"[{UNSPACED}]", word)]
        return "|".join(map(re.escape, sorted(runs, key=lambda word: (-len(word), word))))

    def folded(self, engine: Writer, text: Sql | str) -> Sql:
        composed = engine.macro("compose", text)
        if self.keep_case:
            return composed
        # Engines disagree on whether a capital sigma at the end of a word becomes the final one.
        return engine.sql("replace({}, 'ς', 'σ')", engine.macro("lower", composed))
