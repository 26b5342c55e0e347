"""The ways in which text spells numbers and dates.

A pattern is matched by Python against a sample and by DuckDB against every cell, so it keeps to
the syntax that `re` and RE2 share.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

WIDE, NARROW = "０１２３４５６７８９．－％／：", "0123456789.-%/:"

_NARROWED = str.maketrans(WIDE, NARROW)
_CURRENCY = "$€£¥￥₹₩₽₺₪"
_GAP = " \u00a0\u202f"
_UNIT = re.compile(f"(?:R|US)?[{_CURRENCY}]|%")
_MONTH_NAME = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}"

LIKE_NUMBER_OR_DATE = re.compile(
    rf"(?=.*\d)(?:[-+−(){_GAP}{_CURRENCY}{WIDE}%.,'’/:\d年月日]|(?<=\d)[etz]|[ap]m|{_MONTH_NAME})++",
    re.IGNORECASE,
)
"""A loose test, which is enough to tell values from column names."""

_SEVENTEEN_DIGITS = "|".join(rf"\d{{{n}}}[.,]\d{{1,{17 - n}}}" for n in range(1, 7))
PRINTED_DOUBLE = rf" ?-?(?:0[.,]0*\d{{1,17}}|{_SEVENTEEN_DIGITS})(?:[eE]-\d+)?"
"""A number under a million with at most 17 significant digits, as programs print a double."""


@dataclass(frozen=True)
class Spelling:
    """One way to read a column of text as a type."""

    type: str
    pattern: str
    plain: str = "{0}"
    """SQL that turns a matching cell into what a cast understands."""
    convention: str | None = None
    """The decimal mark or date order that it takes for granted."""
    is_long: bool = False
    """Whether a cell may have more digits than a double is sure to hold."""
    note: str | None = None
    is_wide: bool = False
    """Whether cells may have the full-width digits of East Asian keyboards."""

    def fits(self, values: Iterable[str]) -> bool:
        if self.is_wide:
            values = (value.translate(_NARROWED) for value in values)
        return all(map(re.compile(self.padded_pattern, re.ASCII).fullmatch, values))

    @property
    def padded_pattern(self) -> str:
        return f"[ \\t]*(?:{self.pattern})[ \\t]*"


def spellings_of(values: Collection[str]) -> Iterator[Spelling]:
    """The spellings that are worth trying on these values, the narrowest first."""
    if not all(re.search(r"\d|(?i:inf)", value) for value in values):
        return
    if re.search(f"[{WIDE}]", "".join(values)):
        narrowed = [value.translate(_NARROWED) for value in values]
        yield from (replace(spelling, is_wide=True) for spelling in spellings_of(narrowed))
        return
    # A plus sign before many digits is a telephone number; a leading zero makes a code.
    yield Spelling("BIGINT", r"-?(?:0|[1-9]\d{0,18})|\+(?:0|[1-9]\d{0,5})")
    is_long = any(len(value) > 15 for value in values)
    for mark in ".,":
        if not is_long:
            yield _decimal(mark, is_long=False)
        yield _decimal(mark, is_long=True)
    if any(not re.search(r"[-)]\s*$", value) for value in values):  # else (1), (2) are codes
        units = set(_UNIT.findall(" ".join(values)))
        if len(units) <= 1:
            yield from _dressed_numbers("".join(units))
    yield from _dates()


def _decimal(mark: str, is_long: bool) -> Spelling:
    whole, point = r"(?:0|[1-9]\d{0,15})", re.escape(mark)
    exponent = r"(?:[eE][-+]?[0-2]?\d{1,2})?"
    return Spelling(
        "DOUBLE",
        rf"(?:-?{whole}|[-+]?(?:{whole}{point}\d*|{point}\d+)|\+(?:0|[1-9]\d{{0,5}})){exponent}"
        "|[-+]?(?i:inf|infinity)",
        "{0}" if mark == "." else "replace({0}, ',', '.')",
        mark,
        is_long,
        "decimal comma" if mark == "," else None,
    )


def _dressed_numbers(unit: str) -> Iterator[Spelling]:
    """Numbers with thousands separators, a currency or percent sign, or an accountant's minus."""
    sign = f"[{_GAP}]?{re.escape(unit)}[{_GAP}]?" if unit else ""
    for type_name in ("DOUBLE",) if unit == "%" else ("BIGINT", "DOUBLE"):
        for mark, other in (("", ""), (".", ","), (",", ".")):
            gap = f"[{other}{_GAP}'’]"
            number = rf"(?:0|[1-9]\d{{0,15}}|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+"
            number += r"|[1-9]\d?(?:,\d\d)+,\d{3})" if mark == "." else ")"  # lakhs and crores
            if type_name == "DOUBLE" and mark:
                number = rf"(?:{number}(?:[{mark}]\d+)?|[{mark}]\d+)"
            amount = f"{number}{sign}" if unit == "%" else f"(?:{sign})?{number}|{number}{sign}"
            pattern = rf"[-+−]?(?:{amount})|\((?:{amount})\)|(?:{amount})-"
            if unit != "%":
                pattern = (
                    rf"(?:{pattern.replace('[-+−]', '[-−]')})|{sign}(?:-{number}|\({number}\))"
                )
            digits = f"replace(regexp_replace({{0}}, '[^0-9{mark}]', '', 'g'), ',', '.')"
            plain = f"CASE WHEN regexp_matches({{0}}, '[-−(]') THEN '-' ELSE '' END || {digits}"
            note = "decimal comma" if mark == "," else None
            if unit == "%":
                plain, note = f"{plain} || 'e-2'", "percentages as fractions"
            yield Spelling(type_name, pattern, plain, mark or None, type_name == "DOUBLE", note)


def _dates() -> Iterator[Spelling]:
    day, month, year = r"(?:0?[1-9]|[12]\d|3[01])", "(?:0?[1-9]|1[0-2])", r"(?:[12]\d)?\d\d"
    clock = r"(?:[01]?\d|2[0-3]):\d\d"
    iso = rf"[12]\d\d\d-{month}-{day}"
    iso_time = rf"[T ]{clock}(?::\d\d(?:\.\d{{1,6}}0*)?)?"
    yield Spelling("DATE", iso)
    yield Spelling("TIMESTAMP", f"{iso}(?:{iso_time})?")
    yield Spelling(
        "TIMESTAMP",
        rf"{iso}{iso_time} ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)",
        r"timezone('UTC', TRY_CAST(regexp_replace(trim({0}), '([T ]\d+:\d\d)(:[\d.]+)? ?', "
        r"CASE WHEN regexp_matches({0}, ':\d\d:') THEN '\1\2' ELSE '\1:00' END) AS TIMESTAMPTZ))",
        note="times converted to UTC",
    )
    dotted = rf"{day}\. ?{month}\. ?[12]\d\d\d|[0-3]\d\.[01]\d\.\d\d"  # 1.2.10 is a version
    either_order = "|".join(f"0?{n}[-/]0?{n}" for n in range(1, 13))
    named = rf"{day}[-/ ]?{_MONTH_NAME}\.?[-/ ,]*{year}|{_MONTH_NAME}\.? {day},? {year}"
    time = rf"(?:,? {clock}(?::\d\d(?:\.\d{{1,6}})?)?(?: ?(?i:[ap]m))?)?"
    for order, pattern, layouts in (
        (None, rf"[12]\d\d\d[-/.年]{month}[-/.月]{day}日?", ["%Y %m %d"]),
        (None, named, ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d%b%Y"]),
        ("ymd", rf"\d\d[-/.]{month}[-/.]{day}", ["%y %m %d"]),
        (None, f"(?:{either_order})[-/]{year}", ["%d %m %Y"]),
        ("dmy", f"{day}[-/]{month}[-/]{year}|{dotted}", ["%d %m %Y"]),
        ("mdy", f"{month}[-/]{day}[-/]{year}", ["%m %d %Y"]),
    ):
        # %Y would take 24 for the year 24, so %y has the first try.
        layouts = [*dict.fromkeys(x for y in layouts for x in (y.replace("%Y", "%y"), y))]
        note = order and f"dates as {order}"
        yield Spelling("DATE", pattern, _parsed(layouts, [""]), order, note=note)
        times = [" %H:%M", " %H:%M:%S", "", " %I:%M %p", " %I:%M:%S %p", " %I:%M%p"]
        times += [" %I:%M:%S%p", " %H:%M:%S %f"]
        yield Spelling(
            "TIMESTAMP", f"(?:{pattern}){time}", _parsed(layouts, times), order, note=note
        )


def _parsed(dates: list[str], times: list[str]) -> str:
    layouts = ", ".join(f"'{date}{time}'" for time in times for date in dates)
    return f"try_strptime(trim(regexp_replace({{0}}, '[-/.,年月日 \\t]+', ' ', 'g')), [{layouts}])"
