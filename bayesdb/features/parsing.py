"""Reading text as numbers and dates by a parse rule, in SQL that every engine runs.

Each cell is read by itself, so a row's value never depends on the other rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bayesdb.engines.sql import Column, Family, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.files import notations
from bayesdb.files.notations import DATES, NARROW, TIME, UNIT, WIDE, ZONE
from bayesdb.files.options import MISSING_MARKERS
from bayesdb.files.rules import ParseRule

SPACES = " \t\r\n\u00a0\u3000"

RIVALS = {".": ",", ",": ".", "dmy": "mdy", "mdy": "dmy", "ymd": "dmy"}
_PLAIN_DATE = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d[0-9:.]*)?$"


@dataclass(frozen=True)
class ParsedSource(Source):
    """Rows with what is known of how their columns were written."""

    rules: dict[str, ParseRule] = field(default_factory=dict)
    """By column. Judging adds what it finds in columns of text."""


def rule_of(source: Source, column: Column) -> ParseRule:
    """The rule that a model which learns from the source keeps for a column."""
    found = source.rules.get(column.name) if isinstance(source, ParsedSource) else None
    rule, family = found or ParseRule(), column.family
    if family.numeric or rule.type == "number":
        return replace(rule, type="number", date_order=None)
    if family.temporal or rule.type == "date":
        return replace(rule, type="date", decimal=None)
    return replace(rule, type="text" if family == Family.TEXT else None)


def note_rule(source: Source, column: Column, rule: ParseRule) -> None:
    if isinstance(source, ParsedSource):
        source.rules[column.name] = rule


def find_rule(values: Iterable[str], known: ParseRule) -> ParseRule | None:
    """The rule by which `load` would take these texts for numbers or dates, if a cast would not."""
    texts = {text for text in set(values) if text.strip().lower() not in MISSING_MARKERS}
    found = notations.fitting_notations(texts, known.decimal, known.date_order) if texts else []
    if not found or found[0].is_plain:
        return None
    own = found[0].convention if found[0].telling_value(texts) else None
    if found[0].type in ("BIGINT", "DOUBLE"):
        return replace(known, type="number", decimal=own or known.decimal, is_plain=False)
    if own and len(found) == 2:  # nothing tells the day from the month
        return None
    return replace(known, type="date", date_order=own or known.date_order, is_plain=False)


def parse_number(writer: Writer, text: Sql, mark: str | None) -> Sql:
    """A double, or NULL. What can be read with either decimal mark is read with `mark`."""
    tidy, mark = _tidy(writer, text), mark or "."
    own, other = (
        writer.sql(
            "CASE WHEN {} THEN {} END",
            _matches(writer, tidy, notations.amount_pattern(each, UNIT)),
            writer.macro("as_double", notations.amount_text(writer, tidy, each)),
        )
        for each in (mark, RIVALS[mark])
    )
    plain = writer.macro("try_double", text)
    with_comma = writer.macro("try_double", writer.sql("replace({}, ',', '.')", tidy))  # 1,5e3
    first = [plain, own] if mark == "." else [own, plain]
    return writer.sql("coalesce({})", [*first, other, with_comma])


def parse_date(writer: Writer, text: Sql, order: str | None) -> Sql:
    """A timestamp, or NULL. What can be read in either order is read in `order`, or not at all."""
    tidy = _tidy(writer, text)
    orders = dict.fromkeys(["year first", "named", order or "either", "dmy", "mdy"])
    dates = "|".join(DATES[form] for form in orders)
    written = _matches(writer, tidy, f"(?:{dates})(?:{TIME}(?:{ZONE})?)?")
    iso = notations.iso_text(writer, tidy, {form: f"^{_pattern(form)}$" for form in orders})
    return writer.render(
        "features/parse_date",
        text=text,
        is_plain=writer.macro("has_match", text, _PLAIN_DATE),
        is_open=False if order else fits_both(writer, text, "dmy"),
        is_written=written,
        iso=iso,
    )


def fits_both(writer: Writer, text: Sql, convention: str) -> Sql:
    """Whether a cell has one value by a decimal mark or date order, and another by its rival."""
    tidy = _tidy(writer, text)
    own, rival = (_matches(writer, tidy, _pattern(c)) for c in (convention, RIVALS[convention]))
    same = "^[^.,]*$" if convention in ".," else f"^(?:{_pattern('either')})$"
    return writer.sql("({} AND {} AND NOT {})", own, rival, writer.macro("has_match", tidy, same))


def fits_only_rival(writer: Writer, text: Sql, convention: str) -> Sql:
    tidy = _tidy(writer, text)
    own, rival = (_matches(writer, tidy, _pattern(c)) for c in (convention, RIVALS[convention]))
    # Most cells are plain, and a short pattern tells so.
    may_differ = {".": ",", ",": "[.．]"}.get(convention, r"^ *\d\d?\D")
    pattern = "CASE WHEN {} THEN {} AND NOT {} END"
    return writer.sql(pattern, writer.macro("has_match", text, may_differ), rival, own)


def _pattern(convention: str) -> str:
    if convention in DATES:
        return rf"(?:{DATES[convention]})(?:\D.*)?"
    return notations.amount_pattern(convention, UNIT)


def _matches(writer: Writer, text: Sql, pattern: str) -> Sql:
    return writer.macro("has_match", text, f"^(?:{pattern})$")


def _tidy(writer: Writer, text: Sql) -> Sql:
    trimmed = writer.macro("trim", text, SPACES)
    return writer.sql("lower(translate({}, {}, {}))", trimmed, WIDE, NARROW)
