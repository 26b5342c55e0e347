"""Lists of tags: a;b, or a list as JSON, Python or an engine's array writes it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bayesdb.engines.sql import Column, Sql
from bayesdb.engines.writer import Writer

FEWEST_LISTS = 12
"""Up to so many different lists are as well taken whole."""

_COMMON_ROWS, _COMMON_SHARE = 10, 0.03  # a tag that is this common names nobody
_SEPARATORS = ";|,\n"
_BRACKETED = r"^\s*(?:\[.*\]|\{.*\})\s*$"
_ITEM = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]\[{},\s"'](?:[^\]\[{},]*[^\]\[{},\s])?"""


def may_hold_lists(column: Column) -> bool:
    """An array or JSON, but not PostgreSQL's plain json, whose values cannot be compared."""
    return bool(re.fullmatch(r"(?s).*\[\d*\]|array<.*|JSON|jsonb", column.type))


def tag_list(writer: Writer, text: Sql, separator: str) -> Sql:
    """The array of a text's tags. Those from brackets still have their quotes."""
    return writer.sql(
        "CASE WHEN {} THEN {} ELSE {} END",
        writer.macro("has_match", text, _BRACKETED),
        writer.macro("find_all", text, _ITEM),
        writer.macro("find_all", text, _between(separator)),
    )


def has_tag(writer: Writer, text: Sql, separator: str, tag: str) -> Sql:
    """1 or 0. A plain search rules most rows out."""
    lower, own = writer.macro("lower", text), re.escape(tag).replace("'", r"\\?'")
    between = rf"(?:^|[{separator}])\s*{own}\s*(?:$|[{separator}])"
    in_brackets = rf"""^\s*[\[{{](?:.*,)?\s*["']?{own}["']?\s*[\],}}]"""
    is_listed = writer.macro("has_match", lower, f"{between}|{in_brackets}")
    pattern = "CASE WHEN position({} IN {}) = 0 THEN 0 WHEN {} THEN 1 ELSE 0 END"
    return writer.sql(pattern, tag.partition("'")[0], lower, is_listed)


def common_tags(values: Sequence[str], separator: str) -> list[str]:
    """Those in many of some rows, the commonest first, if `has_tag` can find them."""
    counts = Counter(tag for value in values for tag in set(_split(value.lower(), separator)))
    fewest = max(_COMMON_ROWS, _COMMON_SHARE * len(values))
    common = [t for t, n in counts.items() if n >= fewest and re.fullmatch(r'[^"\\]+', t)]
    return sorted(set(common) - {"null"}, key=lambda tag: (-counts[tag], tag))


def find_separator(values: Iterable[str], strictness: float = 1.0) -> str | None:
    """That of lists of tags, if the values are such.

    Tags recur in other company, and in other places of their lists. The parts of a name, an
    address or a path keep their places, and the clauses of a text do not recur.
    """
    texts = {value.lower() for value in values}
    bracketed = set(filter(re.compile(_BRACKETED).match, texts))
    if len(texts) <= FEWEST_LISTS * strictness or any(
        re.match(r'\{"[^"]*":', t) for t in bracketed
    ):
        return None
    joined = "".join(texts)
    for mark in _SEPARATORS:
        if not bracketed and mark not in joined:
            continue
        if sum(("," if t in bracketed else mark) in t for t in texts) < 0.1 * len(texts):
            continue
        lists = [_split(text, mark) for text in texts]
        counts, places = Counter[str](), defaultdict(set)
        for tags in lists:
            for place, tag in enumerate(tags):
                counts[tag] += 1
                places[tag].add(place)
        moving = sum(count for tag, count in counts.items() if len(places[tag]) > 1)
        is_prose = mark in ",\n" and not bracketed
        words = sum(len(tag.split()) * count for tag, count in counts.items())
        if is_prose and words * strictness > 5 * counts.total():
            continue
        if moving > (0.4 if is_prose else 0.25) * strictness * counts.total():
            return mark
    return None


def _split(text: str, mark: str) -> list[str]:
    pattern = _ITEM if re.match(_BRACKETED, text) else _between(mark)
    return [tag.strip("\"' ") for tag in re.findall(pattern, text)]


def _between(mark: str) -> str:
    return rf"[^{mark}\s](?:[^{mark}]*[^{mark}\s])?"
