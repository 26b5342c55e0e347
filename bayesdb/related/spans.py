"""Spans of time, as users give them and as they are shown."""

import re
from datetime import timedelta

from bayesdb.errors import UsageError, quoted

MINUTE, HOUR, DAY = 60, 3600, 86_400

_GIVEN_UNITS = {"mins?|minutes?": MINUTE, "h|hours?": HOUR, "d|days?|": DAY, "w|weeks?": 7 * DAY}
_SHOWN_UNITS = {"year": 365 * DAY, "day": DAY, "hour": HOUR, "minute": MINUTE}
_LONGEST = 100 * 365 * DAY

Span = str | int | timedelta
"""Such as "30d", or a number of days."""


def span_seconds(given: Span, flag: str) -> int:
    seconds = given.total_seconds() if isinstance(given, timedelta) else 0
    for unit, size in _GIVEN_UNITS.items():
        if found := re.fullmatch(rf"(?i)\s*([0-9]{{1,9}}) ?(?:{unit})\s*", str(given)):
            seconds = int(found[1]) * size
    if not 0 < seconds <= _LONGEST or seconds % MINUTE:
        raise UsageError(
            f"{flag} is {quoted(given)}. Give whole minutes, hours, days or weeks, up to 100 "
            "years, as in 15min, 12h, 30d or 4w."
        )
    return int(seconds)


def span_text(seconds: int) -> str:
    """Such as "30 days" or "hour", to follow "the last"."""
    unit, size = next(item for item in _SHOWN_UNITS.items() if seconds % item[1] == 0)
    return unit if seconds == size else f"{seconds // size} {unit}s"
