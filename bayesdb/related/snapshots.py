"""From a table of events to labelled rows: who was active at each date, and what followed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import PREFIX, Column, Family, Name, Source, Sql
from bayesdb.errors import DataError, UsageError, listed, quoted, refuse_password
from bayesdb.features.columns import is_zoned
from bayesdb.model.related import Key, KeyType
from bayesdb.related import spans
from bayesdb.related.keys import (
    DAY_MICROS,
    exact_key_type,
    key_names,
    key_type,
    keyed,
    read_time,
    their_keys,
    time_text,
)
from bayesdb.related.timing import date_columns, undated_events

MOST_DATES = 20_000  # they are listed in the query

_FEWEST_DATES = 3  # tuning holds out whole dates, and needs some to learn from
_FEW_NOW = 0.1  # of the keys of an average date: with fewer, the newest event is likely a stray


@dataclass(frozen=True)
class Schedule:
    """In seconds."""

    ahead: int
    every: int
    active: int

    @classmethod
    def of(
        cls, ahead: spans.Span, every: spans.Span | None, active: spans.Span | None
    ) -> "Schedule":
        seconds = spans.span_seconds(ahead, "--ahead")
        return cls(
            seconds,
            seconds if every is None else spans.span_seconds(every, "--every"),
            3 * seconds if active is None else spans.span_seconds(active, "--active"),
        )

    @property
    def unit(self) -> int:
        """The dates are whole multiples of it."""
        sizes = (spans.DAY, spans.HOUR, spans.MINUTE)
        return next(size for size in sizes if self.ahead % size == self.every % size == 0)


@dataclass(frozen=True)
class Snapshots:
    """The two tables that `snapshots` made."""

    train_table: str
    train_rows: int
    yes_rows: int
    dates: list[str]
    """Those of the labelled rows, oldest first."""
    now_table: str
    now_rows: int
    now: str
    keys: list[str]
    time: str
    ahead: str
    active: str
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def new_tables(engine: Engine, into: str, replaces: bool, read: object) -> list[Name]:
    """The names for the labelled rows and for today's, if nothing is lost by writing there."""
    refuse_password("--into", into)
    if not into.strip() or into.lower().split(".")[-1].startswith(PREFIX):
        raise UsageError(f"Tables cannot be called {quoted(into)}. Give --into another name.")
    names = []
    for name in (f"{into}_train", f"{into}_now"):
        engine.check_schema(name)
        table = engine.find_table(name)
        if table and (
            table.is_view or (isinstance(read, str) and table == engine.find_table(read))
        ):
            what = "a view" if table.is_view else "read by this run"
            raise DataError(f"{quoted(name)} is {what}. Give --into another name.")
        if table and not replaces:
            raise DataError(
                f"Table {quoted(name)} exists already. Give --replace, or another --into."
            )
        names.append(table.name if table else engine.new_table_name(name))
    return names


class SnapshotMaker:
    def __init__(
        self,
        engine: Engine,
        events: Source,
        keys: str | Sequence[str],
        time: str | None,
        schedule: Schedule,
        case_sensitive: bool,
    ) -> None:
        self._engine, self._events, self._schedule = engine, events, schedule
        self._columns = list(dict.fromkeys(events.named(keys, "--key")))
        self._time = _time_column(engine, events, time)
        taken = ("as_of", "label", self._time.name.casefold())
        if not self._columns or any(column.name.casefold() in taken for column in self._columns):
            raise UsageError(
                "--key must name whose events they are, and cannot be the time or be called "
                "as_of or label. Give another column, or rename it in a SELECT."
            )
        self._keys = []
        for column in self._columns:
            kind = exact_key_type(engine, events, column, key_type(column, column) or KeyType.TEXT)
            self._keys.append(Key(column.name, column.name, kind, keep_case=case_sensitive))

    def make(self, where: str | None, train_table: Name, now_table: Name) -> Snapshots:
        engine, events, schedule = self._engine, self._events, self._schedule
        engine.activity = f"Taking snapshots of {events.title}"
        notes = list(undated_events(engine, events, self._time))
        dates, now = self._dates()
        spellings = self._spellings()
        history = (self._keyed(events), 0, (-schedule.active * 1e6, 0))
        outcomes = (self._keyed(self._outcomes(where)), 1, (0, schedule.ahead * 1e6))
        labelled = engine.replace_table(
            train_table, self._rows(dates, spellings, history, outcomes)
        )
        current = engine.replace_table(now_table, self._rows([now], spellings, history))
        query = "SELECT count(*), count(CASE WHEN label = 'yes' THEN 1 END) FROM {}"
        [(size, yes)] = engine.rows(engine.sql(query, labelled))
        result = Snapshots(
            train_table=str(train_table),
            train_rows=size,
            yes_rows=yes,
            dates=[time_text(date) for date in reversed(dates)],
            now_table=str(now_table),
            now_rows=engine.value(engine.sql("SELECT count(*) FROM {}", current)),
            now=time_text(now),
            keys=[column.name for column in self._columns],
            time=self._time.name,
            ahead=spans.span_text(schedule.ahead),
            active=spans.span_text(schedule.active),
            notes=notes,
        )
        return replace(result, notes=[*notes, *self._notes(result, spellings)])

    def _dates(self) -> tuple[list[float], float]:
        """Those whose outcome is complete, newest first, and the first after all events."""
        engine, schedule, title = self._engine, self._schedule, quoted(self._events.title)
        query = "SELECT min(happened), max(happened) FROM {} AS events"
        [(oldest, newest)] = engine.rows(engine.sql(query, self._keyed(self._events)))
        if newest is None:
            raise DataError(f"{title} has no row with both a key and a time. Load some events.")
        if newest > datetime.now(UTC).timestamp() * 1e6 + DAY_MICROS:
            raise DataError(
                f"{title} has an event on {time_text(newest)}, which is yet to come, so the "
                "end of its history is unknown. Correct it, or give --table a SELECT without it."
            )
        unit, every = schedule.unit * 1e6, schedule.every * 1e6
        end = newest // unit * unit  # the newest day may not be over
        last = end - schedule.ahead * 1e6
        # Near the start of the table everybody looks new, so those dates serve only at need.
        size = int((last - schedule.active * 1e6 - oldest // unit * unit) // every) + 1
        size = max(size, min(_FEWEST_DATES, -int((oldest - last) // every)))
        if size < 1:
            raise DataError(
                f"The events of {title} run from {time_text(oldest)} to "
                f"{time_text(newest)}, so no date has a whole --ahead after it. "
                "Give a shorter one, or load a longer history."
            )
        if size > MOST_DATES:
            raise DataError(
                f"The events of {title} start on {time_text(oldest)}, which gives {size:,} "
                f"dates, and the limit is {MOST_DATES:,}. Give a longer --every, or fewer events."
            )
        return [last - i * every for i in range(size)], end + unit

    def _keyed(self, events: Source) -> Sql:
        engine = self._engine
        times = {"happened": read_time(engine, self._time)}
        return keyed(engine, events, their_keys(engine, events, self._keys), times)

    def _outcomes(self, where: str | None) -> Source:
        engine, events = self._engine, self._events
        if where is None:
            return events
        columns = [*self._columns, self._time]
        query = engine.sql("SELECT {} FROM {} WHERE ({}\n)", columns, events, Sql(where))
        chosen = engine.sql("SELECT * FROM ({}\n) AS chosen", engine.check_select(query.text))
        return Source(engine.scratch("outcomes", chosen), columns, events.title)

    def _spellings(self) -> Name:
        engine, columns = self._engine, self._columns
        query = "(SELECT {0}, count(*) AS bayesdb_events FROM {1} GROUP BY {0})"
        counted = replace(self._events, relation=engine.sql(query, columns, self._events))
        written = {f"w{i}": engine.sql("source.{}", column) for i, column in enumerate(columns)}
        values = written | {"events": Sql("bayesdb_events")}
        spellings = engine.render(
            "related/key_spellings",
            keyed=keyed(engine, counted, their_keys(engine, counted, self._keys), values),
            keys=key_names(columns),
            written=[*map(Name, written)],
        )
        return engine.scratch("keys", spellings)

    def _rows(
        self, dates: Sequence[float], spellings: Name, *parts: tuple[Sql, int, tuple[float, float]]
    ) -> Sql:
        """A part has some events, whether they are outcomes, and their span around a date."""
        engine = self._engine
        moments = [datetime(1970, 1, 1) + timedelta(microseconds=date) for date in dates]
        if self._schedule.unit == spans.DAY:
            as_of, given = Sql("CAST(moment AS DATE)"), [str(m.date()) for m in moments]
        elif is_zoned(engine, self._time):
            as_of = engine.sql("CAST(moment AS {})", engine.macro("zoned_type"))
            given = [f"{moment}+00:00" for moment in moments]
        else:
            as_of, given = engine.macro("try_timestamp", Name("moment")), [*map(str, moments)]
        numbered = engine.literal_rows(["number", "moment"], list(enumerate(given)))
        return engine.render(
            "related/snapshots",
            parts=parts,
            keys=key_names(self._keys),
            columns=self._columns,
            last=dates[0],
            every=self._schedule.every * 1e6,
            size=len(dates),
            dates=engine.sql("(SELECT number, {} AS as_of FROM {} AS given)", as_of, numbered),
            spellings=spellings,
        )

    def _notes(self, result: Snapshots, spellings: Name) -> Iterator[str]:
        query = self._engine.sql("SELECT count(*) FROM {} WHERE spellings > 1", spellings)
        if merged := self._engine.value(query):
            yield (
                f"Keys that differ only in letter case or spaces were taken as one ({merged:,} "
                "such). --case-sensitive keeps the cases apart."
            )
        if result.yes_rows in (0, result.train_rows):
            yield "All rows have the same label. Try another --ahead, --active or --where."
        if result.now_rows < _FEW_NOW * result.train_rows / len(result.dates):
            yield (
                f"Few keys are active as of {result.now}. If the newest events are strays, the "
                "last labels are wrong: give --table a SELECT without them."
            )


def _time_column(engine: Engine, events: Source, name: str | None) -> Column:
    dates = [events.require(name, "--time")] if name else date_columns(engine, events)
    if len(dates) != 1:
        found = f"could be {listed(c.name for c in dates)}" if dates else "is in no column of dates"
        raise UsageError(f"The time of an event in {quoted(events.title)} {found}. Give --time.")
    if not (dates[0].family.temporal or dates[0].family == Family.TEXT):
        raise DataError(
            f"The time {quoted(dates[0].name)} of {quoted(events.title)} is of type "
            f"{dates[0].type}. Give --time a date or a timestamp, or cast it in a SELECT."
        )
    return dates[0]
