"""The notations in which text writes numbers and dates.

A pattern is matched by Python against a sample and by an engine against every cell, so it keeps
to the syntax that `re`, RE2, PostgreSQL and Java share. Its letters are in lower case.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from bayesdb.engines.sql import Sql
from bayesdb.engines.writer import Writer

WIDE, NARROW = "０１２３４５６７８９．－％／：", "0123456789.-%/:"
NARROWED = str.maketrans(WIDE, NARROW)

_GAP = " \u00a0\u202f"
_SYMBOLS = "$€£¥￥₹₩₽₺₪"
_CODES = "usd|eur|gbp|chf|jpy|cny|inr|cad|aud|nzd|hkd|sgd|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|kr|zł"
UNIT = f"(?:(?:r|us|ca?|au?|nz|hk)?[{_SYMBOLS}]|{_CODES}|%)"

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH_NAME = f"(?:{_MONTHS})[a-z]{{0,6}}"
_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", "(?:0?[1-9]|1[0-2])", r"(?:[12]\d)?\d\d"
_SAME_TWICE = "|".join(f"0?{n}[-/]0?{n}" for n in range(1, 13))
_DOTTED = rf"{_DAY}\. ?{_MONTH}\. ?[12]\d\d\d|[0-3]\d\.[01]\d\.\d\d"  # 1.2.10 is a version
DATES = {
    "year first": rf"[12]\d\d\d[-/.年]{_MONTH}[-/.月]{_DAY}日?",
    "named": rf"{_DAY}[-/ ]?{_MONTH_NAME}\.?[-/ ,]*{_YEAR}|{_MONTH_NAME}\.? {_DAY},? {_YEAR}",
    "ymd": rf"\d\d[-/.]{_MONTH}[-/.]{_DAY}",
    "either": f"(?:{_SAME_TWICE})[-/]{_YEAR}",
    "dmy": f"{_DAY}[-/]{_MONTH}[-/]{_YEAR}|{_DOTTED}",
    "mdy": f"{_MONTH}[-/]{_DAY}[-/]{_YEAR}",
}
"""The pattern of a date, by the order of its fields."""

# The offset of each zone's name. CST, BST and IST are read as in America, Britain and India.
_ZONES = {
    **{"z|utc|gmt|wet": "+00:00", "bst|cet|west": "+01:00", "cest|eet|sast": "+02:00"},
    **{"eest|msk": "+03:00", "ist": "+05:30", "hkt|sgt|awst": "+08:00", "jst|kst": "+09:00"},
    **{"aest": "+10:00", "aedt": "+11:00", "nzst": "+12:00", "nzdt": "+13:00", "edt": "-04:00"},
    **{"est|cdt": "-05:00", "cst|mdt": "-06:00", "mst|pdt": "-07:00", "pst|akdt": "-08:00"},
    **{"akst": "-09:00", "hst": "-10:00"},
}
_SECONDS = r":\d\d(?::\d\d(?:\.\d{1,6}0*)?)?"
_CLOCK = rf"(?:[01]?\d|2[0-3]){_SECONDS}"
TIME = f"(?:t|,? |,? at )(?:{_CLOCK}|(?:0?\\d|1[0-2]){_SECONDS}[{_GAP}]?[ap]m)"
ZONE = rf" ?(?:{'|'.join(_ZONES)}|(?:utc|gmt)?[-+][01]?\d(?::?[0-5]\d)?)"
_IN_UTC = "times converted to UTC"

LIKE_NUMBER_OR_DATE = re.compile(
    rf"(?=.*\d)(?:[-+−–(){_GAP}{_SYMBOLS}{WIDE}%.,'’/:\d年月日]|(?<=\d)[etz]|[ap]m|{_MONTH_NAME}"
    rf"|(?<=\d )(?:{_CODES}|[cd]r)$|^(?:{_CODES}) )++",
    re.IGNORECASE,
)
"""A loose test, which is enough to tell values from column names."""

# Possessive, or a long run of punctuation would take quadratic time.
STARTS_A_VALUE = re.compile(rf"(?i)\W*+(?:inf|(?:{UNIT}|{_MONTH_NAME})?\W*+\d)")
_SEVENTEEN_DIGITS = "|".join(rf"\d{{{n}}}[.,]\d{{1,{17 - n}}}" for n in range(1, 7))
PRINTED_DOUBLE = rf" ?-?(?:0[.,]0*\d{{1,17}}|{_SEVENTEEN_DIGITS})(?:[eE]-\d+)?"
"""A number under a million with at most 17 significant digits, as programs print a double."""


@dataclass(frozen=True)
class Notation:
    """One way to read a column of text as a type."""

    type: str
    pattern: str
    convention: str | None = None
    """The decimal mark or date order that it takes for granted."""
    form: str = "plain"
    """plain if a cast reads it, amount, or a key of DATES."""
    note: str | None = None
    is_long: bool = False
    """Whether a cell may have more digits than a double is sure to hold."""
    is_wide: bool = False
    """Whether cells may have the full-width digits of East Asian keyboards."""
    is_zoned: bool = False

    @property
    def is_plain(self) -> bool:
        return self.form == "plain" and self.convention != "," and not self.is_wide

    @property
    def padded_pattern(self) -> str:
        return f"[ \\t]*(?{'' if self.form == 'plain' else 'i'}:{self.pattern})[ \\t]*"

    def fits(self, values: Iterable[str]) -> bool:
        if self.is_wide:
            values = (value.translate(NARROWED) for value in values)
        return all(map(re.compile(self.padded_pattern, re.ASCII).fullmatch, values))

    def telling_value(self, values: Iterable[str]) -> str | None:
        """One that depends on the decimal mark or the order of day and month."""
        telling = r"^\s*0?([1-9]\d?)\D+(?!0?\1\D)\d" if self.form in DATES else r"[.,]"
        return next(filter(re.compile(telling).search, values), None) if self.convention else None

    def narrowed(self, writer: Writer, cell: object) -> object:
        """SQL for a cell without full-width digits."""
        return writer.sql("translate({}, {}, {})", cell, WIDE, NARROW) if self.is_wide else cell

    def castable(self, writer: Writer, cell: object) -> object:
        """SQL that rewrites a cell which fits as what a cast to the type understands."""
        if self.form == "amount":
            return amount_text(writer, cell, self.convention or ".", "%" in self.pattern)
        if self.form != "plain":
            text = writer.sql("lower(trim({}, ' \t'))", cell)
            cell = iso_text(writer, text, {self.form: ""}, self.type == "TIMESTAMP", self.is_zoned)
        if self.is_zoned:
            return writer.sql("timezone('UTC', TRY_CAST(trim({}) AS TIMESTAMPTZ))", cell)
        return writer.sql("replace({}, ',', '.')", cell) if self.convention == "," else cell


def fitting_notations(
    values: Collection[str],
    mark: str | None = None,
    order: str | None = None,
    ruled_out: Collection[Notation] = (),
) -> list[Notation]:
    """None for text, or one, or two that differ in their decimal mark or date order."""
    allowed = {None, *(mark or ".,"), *([order] if order else ["dmy", "mdy"])}
    found: list[Notation] = []
    for notation in _notations(values):
        is_rival = not found or notation.convention not in (None, found[0].convention)
        is_open = notation.convention in allowed and notation not in ruled_out
        if is_rival and is_open and notation.fits(values):
            found.append(notation)
            if len(found) == 2 or not notation.convention:
                break
    return found


def _notations(values: Collection[str]) -> Iterator[Notation]:
    """The notations that are worth trying on these values, the narrowest first."""
    if not all(map(STARTS_A_VALUE.match, values)):
        return
    joined = " ".join(values).lower()
    if re.search(f"[{WIDE}]", joined):
        narrowed = [value.translate(NARROWED) for value in values]
        yield from (replace(notation, is_wide=True) for notation in _notations(narrowed))
        return
    # A plus sign before many digits is a telephone number; a leading zero makes a code.
    yield Notation("BIGINT", r"-?(?:0|[1-9]\d{0,18})|\+(?:0|[1-9]\d{0,5})")
    for mark in ".,":
        if all(len(value) <= 15 for value in values):
            yield _decimal(mark)
        yield replace(_decimal(mark), is_long=True)
    units = set(re.findall(UNIT, joined))
    are_codes = not units and all(re.search(r"[-)]\s*$", value) for value in values)  # (1), (2)
    # Without debits, CR may mark the amounts that count against the others.
    if len(units) <= 1 and not are_codes and ("cr" not in joined or "dr" in joined):
        yield from _amounts(re.escape("".join(units)))
    yield from _dates()


def amount_pattern(mark: str, unit: str, fractions: bool = True) -> str:
    """A number with thousands separators, a unit, or a sign in any of the places that banks use."""
    gap, other = f"[{_GAP}]?", {".": ",", ",": "."}.get(mark, "")
    whole = rf"0|[1-9]\d{{0,15}}|[1-9]\d{{0,2}}(?:[{other}{_GAP}'’]\d{{3}})+"
    whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""  # lakhs and crores
    number = rf"(?:(?:{whole})(?:[{mark}]\d+)?|[{mark}]\d+)" if fractions else f"(?:{whole})"
    before, after = (f"(?:{unit}{gap})?", f"(?:{gap}{unit})?") if unit else ("", "")
    if unit == "%":
        before, after = "", f"{gap}%"
    # A plus sign needs a unit or cents beside it: +44 207 is a telephone number, and 65+ a band.
    sign = f"[-−–{'+' * bool(unit)}]{gap}"
    forms = [
        f"(?:{sign}{before}|{before}(?:{sign})?){number}{after}",
        rf"{before}\({gap}{before}{number}{after}{gap}\){after if unit != '%' else ''}",
        f"{before}{number}{after}{gap}(?:[-−–]|cr|dr)",
    ]
    if fractions:
        cents = rf"{before}(?:{whole})[{mark}]\d\d{after}"
        forms.append(rf"\+{gap}{cents}|{cents}{gap}\+")
    return "|".join(forms)


def amount_text(writer: Writer, text: object, mark: str, percents: bool = True) -> Sql:
    """An amount as a plain number."""
    return writer.render("files/amount_text", text=text, mark=mark, percents=percents)


def iso_text(
    writer: Writer, text: Sql, dates: dict[str, str], times: bool = True, zones: bool = True
) -> Sql:
    """A date in ISO 8601. `dates` has the pattern that tells each order; the last needs none.

    With `zones` it always has a time and an offset.
    """
    fields = writer.render("files/date_fields", text=text, dates=dates, months=_MONTHS)
    named = ((name, offset) for names, offset in _ZONES.items() for name in names.split("|"))
    offsets = "".join(f"{name:>5}{offset}" for name, offset in named if zones)
    return writer.render("files/iso_text", text=text, fields=fields, times=times, zones=offsets)


def _decimal(mark: str) -> Notation:
    whole, point = r"(?:0|[1-9]\d{0,15})", re.escape(mark)
    exponent = r"(?:[eE][-+]?[0-2]?\d{1,2})?"
    return Notation(
        "DOUBLE",
        rf"(?:-?{whole}|[-+]?(?:{whole}{point}\d*|{point}\d+)|\+(?:0|[1-9]\d{{0,5}})){exponent}"
        "|[-+]?(?i:inf|infinity)",
        mark,
        note="decimal comma" if mark == "," else None,
    )


def _amounts(unit: str) -> Iterator[Notation]:
    for type_name in ("DOUBLE",) if unit == "%" else ("BIGINT", "DOUBLE"):
        for mark in ("", ".", ","):
            pattern = amount_pattern(mark, unit, fractions=type_name == "DOUBLE" and bool(mark))
            note = "percentages as fractions" if unit == "%" else _decimal(mark).note
            yield Notation(type_name, pattern, mark or None, "amount", note, type_name == "DOUBLE")


def _dates() -> Iterator[Notation]:
    iso = rf"[12]\d\d\d-{_MONTH}-{_DAY}"
    yield Notation("DATE", iso)
    yield Notation("TIMESTAMP", f"{iso}(?:[T ]{_CLOCK})?")
    # A cast takes an offset only straight after the seconds.
    zoned = rf"{iso}[T ]\d\d:\d\d:\d\d(?:\.\d{{1,6}}0*)?(?:Z|[-+]\d\d(?::?\d\d)?)"
    yield Notation("TIMESTAMP", zoned, note=_IN_UTC, is_zoned=True)
    for form, date in DATES.items():
        order = form if form in ("ymd", "dmy", "mdy") else None
        note = order and f"dates as {order}"
        yield Notation("DATE", date, order, form, note)
        yield Notation("TIMESTAMP", f"(?:{date})(?:{TIME})?", order, form, note)
        note = ", ".join(filter(None, [note, _IN_UTC]))
        yield Notation("TIMESTAMP", f"(?:{date}){TIME}{ZONE}", order, form, note, is_zoned=True)
