"""Cutting time into the periods that cross-validation tests, each after all that came before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, groupby

from bayesdb.errors import DataError, UsageError, quoted
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.times import date_text
from bayesdb.training.holding_out import time_of
from bayesdb.training.rows import LabelledRows

_EPOCH = date(1970, 1, 1)
_STARTS: dict[str, Callable[[date], date]] = {
    "year": lambda day: day.replace(month=1, day=1),
    "quarter": lambda day: day.replace(month=day.month - (day.month - 1) % 3, day=1),
    "month": lambda day: day.replace(day=1),
    "week": lambda day: day - timedelta(day.weekday()),
    "day": lambda day: day,
}
_ENOUGH_PERIODS = 6  # a unit that gives fewer would leave only one or two to test
_FIRST_SHARE = 0.25  # of the rows. Models of fewer would say little about the one of all
_MOST_OWN_PERIODS = 60  # so many different times are years, months or weeks already
_MOST_STEPS = 100_000  # the days of three centuries


class NoPeriodError(DataError):
    """The rows span too little time to test any on those before them."""


@dataclass(frozen=True)
class Period:
    begins: float
    """As `time_of` gives it."""
    start: str | float
    """As the user would write it."""
    unit: str = "period"


def periods_to_test(
    rows: LabelledRows, time: Feature, every: str | None, most: int
) -> list[Period]:
    """The last few that follow enough rows to learn from."""
    if every and time.kind != Kind.DATE:
        raise UsageError(f"--every needs dates, and {quoted(time.column)} has none. Leave it out.")
    steps = _steps(rows, time, by_day=time.kind == Kind.DATE)
    if time.kind == Kind.DATE and (every or len(steps) > 1):
        days = [date.fromisoformat(date_text(moment)) for moment, *_ in steps]
        cuts = {unit: [*map(start, days)] for unit, start in _STARTS.items()}
        unit = every or next((u for u in cuts if len({*cuts[u]}) >= _ENOUGH_PERIODS), "day")
        periods = [Period(float((day - _EPOCH).days), str(day), unit) for day in cuts[unit]]
    else:
        steps = _steps(rows, time, by_day=False) if time.kind == Kind.DATE else steps
        periods = _even_periods(time, steps, 2 * most)

    tested, seen, classes = [], 0, set[int]()
    for period, own in groupby(zip(periods, steps, strict=True), key=lambda pair: pair[0]):
        if len(classes) > 1:
            tested.append((period, seen))
        for _, (_, _, size, *ends) in own:
            seen, classes = seen + size, classes | {*ends}
    if not tested:
        raise NoPeriodError(
            f"{quoted(rows.source.title)} has no {periods[0].unit} of {quoted(time.column)} that "
            "follows rows of two classes, so there is nothing to test. "
            + ("Give a shorter --every." if every else "Give --time another column.")
        )
    late = [period for period, before in tested if before >= _FIRST_SHARE * rows.size]
    return late[-most:] or [tested[-1][0]]


_Step = tuple[float, str, int, int, int]


def _steps(rows: LabelledRows, time: Feature, by_day: bool) -> list[_Step]:
    """The rows of sql/training/time_steps.sql."""
    engine, source = rows.engine, rows.relation()
    moment = time_of(engine, source, time)
    query = engine.render(
        "training/time_steps",
        source=source,
        time=engine.sql("floor({})", moment) if by_day else moment,
        written=time.written(engine, source) if time.kind == Kind.CATEGORY else "",
        most=_MOST_STEPS,
    )
    return [(float(first), *rest) for first, *rest in engine.rows(query)]  # type: ignore[misc]


def _even_periods(time: Feature, steps: Sequence[_Step], most: int) -> list[Period]:
    """That of each step, where there is no calendar: its own, or one of so many of like size."""
    before = [0, *accumulate(step[2] for step in steps)]
    firsts: dict[int, Period] = {}
    periods = []
    for place, (moment, written, *_) in enumerate(steps):
        number = int(moment) if moment.is_integer() else moment
        start = date_text(moment) if time.kind == Kind.DATE else written.strip() or number
        key = place if len(steps) <= _MOST_OWN_PERIODS else before[place] * most // before[-1]
        periods.append(firsts.setdefault(key, Period(moment, start)))
    return periods
