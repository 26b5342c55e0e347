"""Telling what a column stands for: a time, or customers and the like, of which new ones come."""

import re
from collections.abc import Iterable

_MEMBERS = (
    "customer|cust|client|user|account|member|subscriber|household|family|person|patient|subject"
    "|participant|respondent|student|pupil|employee|driver|player|author|speaker|visitor|buyer"
    "|device|machine|vehicle|animal|session|visit|case|company|firm|group|cluster"
)
_NUMBERED = r"id|no|nr|num|number|key|code|ref|name"
_PLACES = r"zip|zipcode|postcode|postal|plz|fips|country|state|region|city|type|category|status"
_GOODS = r"product|item|article|sku|shop|store|branch|movie|film|book|song|route|station|airport"
_OTHER_TIMES = r"birth\w*|born|dob|bday|expir\w*|due|until|end|hired?|built|founded|released?"
_PERIODS = r"year|yr|quarter|month|week|day|period|season|wave|round|date|time|timestamp"
_DIGITS = re.compile("[0-9]+")


def _words(name: str) -> str:
    return " ".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_members(name: str) -> bool:
    """Whether a column's name says so: patient, customerID, shop_id."""
    words = _words(name)
    is_member = re.fullmatch(rf"(.* )?({_MEMBERS}) ?({_NUMBERED})|({_MEMBERS})|(.* )?u?u?id", words)
    return bool(is_member) and not names_places(name)


def names_places(name: str) -> bool:
    """Whether it names one of a fixed list, which later rows will share with training."""
    return bool(re.search(rf"\b({_PLACES})\b", _words(name)))


def names_goods(name: str) -> bool:
    """Whether it names what is on offer, which changes far more slowly than the customers."""
    return bool(re.search(rf"\b({_GOODS})(id)?\b", _words(name)))


def names_own_time(name: str) -> bool:
    """Whether a date may say when its row came about, as one of birth or expiry does not."""
    return not re.search(rf"\b({_OTHER_TIMES})\b", _words(name))


def names_periods(name: str) -> bool:
    """Whether a column of numbers is called as a time is: year, week_no."""
    return bool(re.fullmatch(rf"(.* )?({_PERIODS})( ({_NUMBERED}))?", _words(name)))


def shape_of(value: str) -> str:
    """What all codes of one series share: P9 for P007 and for P1234."""
    return _DIGITS.sub("9", value.strip().lower())


def are_serial(values: Iterable[str], digits: int = 1) -> bool:
    """Whether values are codes of one series, such as P007, some with so many digits."""
    different = set(filter(None, values))
    is_long = any(re.search(f"[0-9]{{{digits}}}", value) for value in different)
    return is_long and len({*map(shape_of, different)}) == 1
