"""Telling from a column's name and values what it holds."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from bayesdb.engines.sql import Column, Family
from bayesdb.features.columns import Kind
from bayesdb.features.tags import FEWEST_LISTS, common_tags, find_separator
from bayesdb.features.times import CLOCK, DURATION
from bayesdb.features.tokens import UNSPACED
from bayesdb.files.categories import is_enum
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.training.profiling import SAMPLE_ROWS, Profile, without_words
from bayesdb.training.readings import Reading

_FEWEST_PLAIN_VALUES = 8
_MOST_LEVELS = 12  # a scale from 0 to 10 with a "refused" is still a category
_NUMBER = re.compile(r"\s*[-+]?((0|[1-9]\d{0,14})(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:[\d.]+)?(Z|[-+][\d:]+)?)?", re.ASCII)
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z]I[dD]|编号|序号")
CODE_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|zip|(zip|post|bar)?code|postal|plz|sku|upc|ean|isbn|fips|mcc)"
    r"|(shop|store|branch|product|item|article|customer|client|user|account|vendor|supplier|merchant"
    r"|agent|employee|region|district|dept|department|route|flight)[\W_]*(no|nr|num|number|key)?\W*)"
    r"|.*[a-z](I[dD]|Code)"
)
_TIMES = {
    Kind.TIME: re.compile(rf"(?i)\s*{CLOCK}\s*"),
    Kind.DURATION: re.compile(rf"(?i)\s*{DURATION}\s*"),
}

Verdict = Reading | str
"""How to read a column, or the reason to leave it out."""


def if_plain(column: Column, values: Sequence[str], tuned: bool) -> Verdict | None:
    """What `by_profile` would say, if a random sample is far from all of its thresholds."""
    if column.family.numeric:
        numbers = set(map(float, values))
        fractional = not all(number.is_integer() for number in numbers)
        repeats = len(numbers) < 0.75 * len(values)
        may_be_code = not tuned and (
            CODE_NAME.fullmatch(column.name) or median(numbers or [0]) >= 500
        )
        is_number = len(numbers) > 2 and (fractional or (repeats and not may_be_code))
        return Reading(Kind.NUMBER) if is_number else None
    different = list(set(values))
    if len(values) < _FEWEST_PLAIN_VALUES or find_separator(different, strictness=0.5):
        return None
    if column.family == Family.OTHER:  # such as vectors, which would be slow to count
        return f"of type {column.type}" if len(different) > 0.9 * len(values) else None
    if _look_like(values, _NUMBER, 0.8) or _look_like(values, _DATE, 0.8):
        return None
    measured = without_words(different)
    patterns = (_NUMBER, _DATE, *_TIMES.values())
    if (
        measured
        and different[5:]
        and any(_look_like(measured, pattern, 0.4) for pattern in patterns)
    ):
        return None
    words = [*map({value: _word_count(value) for value in different}.__getitem__, values)]
    if median(words) >= 5 and len(different) > 0.75 * len(values):
        may_describe = fmean(words) < 10 and len(measured) > len(different) / 3
        return None if is_enum(column) or may_describe else Reading(Kind.TEXT)
    # Phrases are a text once they fill half of a profile's values, however large this sample is.
    judged = len(values) if fmean(words) < 1.5 else min(len(values), SAMPLE_ROWS)
    short = max(words) < 8 and len(different) < judged / 4
    return Reading(Kind.CATEGORY) if different[1:] and (short or len(different) <= 8) else None


def by_profile(column: Column, profile: Profile, tuned: bool, has_gaps: bool) -> Verdict:
    if not profile.values:
        return "empty"
    is_free = not (column.family.numeric or is_enum(column))  # which declares a category
    parsed_as = profile.rule.type if profile.rule and not profile.words else None
    are_numbers = parsed_as == Kind.NUMBER or (
        is_free and _look_like(profile.values, _NUMBER, 0.98)
    )
    mixed = _among_words(profile) if is_free else None
    if is_free and not are_numbers and mixed != Kind.NUMBER:
        if mixed or parsed_as == Kind.DATE or _look_like(profile.values, _DATE, 1):
            return Reading(Kind.DATE, has_words=bool(mixed))
        if reading := _times(profile) or _composite(column, profile):
            return reading
    if profile.distinct == 1:
        return Reading(Kind.CATEGORY) if tuned and has_gaps else "constant"
    all_distinct = profile.distinct >= 0.95 * profile.present
    if column.family.numeric or mixed or (are_numbers and _numbers_as_text(profile)):
        if all_distinct and not mixed and profile.whole and _is_running(column, profile):
            return "a running number"
        # Tuning finds out for itself which numbers to count by their exact value.
        is_code = not tuned and profile.whole and _is_code(column, profile)
        if is_code or profile.distinct_numbers <= 2:
            return Reading(Kind.CATEGORY)
        return Reading(Kind.NUMBER, has_words=bool(mixed))
    if column.family == Family.OTHER and profile.distinct > max(FEWEST_LISTS, profile.present / 2):
        return f"of type {column.type}"
    if all_distinct and (profile.present >= 10 or _ID_NAME.fullmatch(column.name)):
        return "an identifier"
    return Reading(Kind.CATEGORY)


def _is_scale(distinct: int, rows: int) -> bool:
    """Whether values are too many to be the levels of a category, or hardly repeat."""
    return distinct > _MOST_LEVELS or distinct >= max(5, 0.7 * rows)


def _among_words(profile: Profile) -> Kind | None:
    """Whether the values are numbers or dates, with a few words in place of some."""
    others, typos = without_words(profile.values), profile.distinct_words - profile.plain_words
    if not profile.plain_words or len(others) < 0.05 * len(profile.values):
        return None
    if profile.rule.type == Kind.DATE if profile.rule else _look_like(others, _DATE, 1):
        kind, distinct = Kind.DATE, profile.distinct - profile.plain_words
    elif typos <= 3 and not any(re.fullmatch(r"0\d+", value) for value in others):
        kind, distinct = Kind.NUMBER, profile.distinct_numbers
    else:
        return None
    rows = round(profile.present * len(others) / len(profile.values))
    fits = _is_scale(distinct, rows) and profile.plain_words <= distinct
    return kind if fits else None


def _times(profile: Profile) -> Reading | None:
    """Times of day or durations. 10m alone may be metres or millions."""
    others = without_words(profile.values)
    distinct = profile.distinct - profile.plain_words
    if not _is_scale(distinct, profile.present) or all(
        re.fullmatch(r"[\d. ]+[mM]", v) for v in others
    ):
        return None
    for kind, pattern in _TIMES.items():
        if _look_like(others, pattern, 1) and profile.plain_words <= distinct:
            # Durations are worded freely, and `values` may lack the odd one.
            return Reading(kind, has_words=profile.plain_words > 0 or kind == Kind.DURATION)
    return None


def _composite(column: Column, profile: Profile) -> Reading | None:
    """Tags, a description or a text: values whose parts recur more than they do."""
    sample, repeats = profile.values, profile.distinct <= profile.present / 2
    if profile.distinct > FEWEST_LISTS and (separator := find_separator(sample)):
        # Lists that recur this often tell of their tags' combinations by themselves.
        recur = profile.present > 20 * profile.distinct
        common = () if recur else tuple(common_tags(sample, separator))
        return Reading(Kind.TAGS, repeats=repeats, separator=separator, common_tags=common)
    if column.family == Family.OTHER:
        return None
    distinct, words = len(set(sample)), fmean(map(_word_count, sample))
    if words < 8 and profile.distinct > profile.present / 4 and _are_descriptions(column, sample):
        return Reading(Kind.TEXT, is_description=True, repeats=repeats)
    is_text = (words > 2 and distinct > len(sample) / 2) or (words >= 8 and distinct > 20)
    return Reading(Kind.TEXT) if is_text else None


def _are_descriptions(column: Column, values: Sequence[str]) -> bool:
    """Whether the same few words come with ever new numbers, as on a bank statement.

    An identifier has one such word or none, and a name has no number.
    """
    texts = {value.lower() for value in values}
    numbered = sum(bool(re.search(r"\d", text)) and "@" not in text for text in texts)
    if numbered < max(10, len(texts) / 2) or _ID_NAME.fullmatch(column.name):
        return False
    words = [set(re.findall(r"[^\W\d_]{3,}|\b[^\W\d_]{2}(?= )", text)) for text in texts]
    counts = Counter(word for own in words for word in own)
    recurring = {word: count for word, count in counts.items() if count > 1}
    if sum(not own.isdisjoint(recurring) for own in words) < len(texts) / 2:
        return False
    letters = sum(map(str.isalpha, "".join(texts)))
    in_recurring = sum(len(word) * count for word, count in recurring.items())
    return in_recurring > 0.4 * letters and any(count < len(texts) for count in recurring.values())


def _numbers_as_text(profile: Profile) -> bool:
    """A typo among many measurements is an error to report, not a reason for categories."""
    stray = profile.distinct_words <= 3 and profile.words <= 0.02 * profile.present
    return not profile.words or (stray and profile.distinct_numbers > 50)


def _is_code(column: Column, profile: Profile) -> bool:
    """Whether whole numbers name things, as postcodes do.

    Such numbers are long, of one width, not round, and recur. They lie far apart, though
    measurements would have hit their neighbours as well, or else fill a narrow block.
    """
    if CODE_NAME.fullmatch(column.name):
        return True
    numbers = {int(float(value)) for value in profile.values if _NUMBER.fullmatch(value)}
    if profile.distinct < 10 or profile.present < 3 * profile.distinct or not numbers:
        return False
    width, alike = Counter(len(str(number)) for number in numbers).most_common(1)[0]
    rounded = sum(number % 10 in (0, 5, 9) for number in numbers)
    if (
        width < 4
        or min(numbers) < 100
        or alike < 0.8 * len(numbers)
        or rounded > 0.6 * len(numbers)
    ):
        return False
    is_block = profile.span == profile.distinct and width > 4
    return is_block or profile.span >= 5 * profile.distinct


def _is_running(column: Column, profile: Profile) -> bool:
    """Whether whole numbers that hardly repeat were handed out rather than measured.

    Such numbers take every step of their range, or so many that measurements would have collided.
    """
    numbers = [int(float(value)) for value in profile.values if _NUMBER.fullmatch(value)]
    step = math.gcd(*(number - numbers[0] for number in numbers)) or 1
    count, steps = profile.present, (profile.span - 1) / step + 1
    if _ID_NAME.fullmatch(column.name) or (steps <= count and count >= (6 if step == 1 else 30)):
        return True
    chance_repeats = count + steps * math.expm1(-count / steps)
    return chance_repeats >= 7 and count - profile.distinct <= chance_repeats / 10


def _look_like(values: Sequence[str], pattern: re.Pattern[str], share: float) -> bool:
    allowed = (1 - share) * len(values)
    for value, times in Counter(values).items():
        if not pattern.fullmatch(value) and value.strip().lower() not in MISSING_MARKERS:
            allowed -= times
            if allowed < 0:
                return False
    return True


def _word_count(text: str) -> float:
    if text.isascii():
        return len(text.split())
    spaced, characters = re.subn(f"[{UNSPACED}]", " ", text)
    return len(spaced.split()) + 0.6 * characters
