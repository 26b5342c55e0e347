"""Working out what `--with` leaves unsaid: the keys, the time, and whether to join or sum up."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.features.columns import is_zoned
from bayesdb.features.parsing import rule_of
from bayesdb.model.related import Key, KeyType, RelatedTable
from bayesdb.model.result_columns import own_columns
from bayesdb.related.keys import exact_key_type, key_type
from bayesdb.related.matching import differs_by_case, examples, overlap, repeated_key
from bayesdb.related.opening import Request
from bayesdb.related.timing import date_columns, holds_days, later_dates, may_be_time

_MOST = 0.5  # of the rows. If fewer have a row of their very time, a table holds events
_NEARLY_ALL = 0.9  # of the rows. If so many have a row in a table, having one tells little


class Linker:
    """Links one related table to the training rows."""

    def __init__(
        self,
        engine: Engine,
        rows: Source,
        request: Request,
        time: Column | None,
        unusable: Collection[Column],
        case_sensitive: bool,
    ) -> None:
        """`unusable` has the columns of the rows that new rows will lack, such as the label."""
        self._engine, self._rows, self._request, self._time = engine, rows, request, time
        self._related, self._case_sensitive = request.source, case_sensitive
        skipped = {*(column.name for column in unusable), *own_columns(rows.columns)}
        self._usable = [column for column in rows.columns if column.name not in skipped]

    def link(self) -> RelatedTable:
        request = self._request
        if request.keys:
            keys = [self._given_key(text) for text in request.keys.split(",")]
            is_look_up = not request.time and self._is_unique(keys)
        else:
            keys, is_look_up = self._infer_keys()
        self._check_overlap(keys)
        title = self._related.title
        table = RelatedTable(request.name, title, tuple(keys), is_look_up, None, request.is_file)
        if is_look_up and not self._holds_single_events(table):
            return table
        return replace(table, is_look_up=False, time=self._event_time(keys))

    def _holds_single_events(self, table: RelatedTable) -> bool:
        """Whether a row is there only once something has happened, as with cancellations.

        Joined, its mere presence would tell of the future.
        """
        engine, rows, related = self._engine, self._rows, self._related
        later = later_dates(engine, rows, table, related, self._time)
        if not later or later != date_columns(engine, related):
            return False
        counts = engine.sql("SELECT count({}) = count(*) FROM {}", later[0], related)
        return (
            engine.value(counts) and overlap(engine, rows, related, table.keys).ours < _NEARLY_ALL
        )

    def _event_time(self, keys: Sequence[Key]) -> Key | None:
        """None if the events have no date, or the rows none."""
        related, ours, name = self._related, self._time, quoted(self._related.title)
        if self._request.time:
            dates = [related.require(self._request.time, "--with")]
        else:  # a time that cannot be used is refused below, since ignoring it would leak
            others = [c for c in related.columns if c.name not in {key.theirs for key in keys}]
            dated = date_columns(self._engine, related)
            dates = [column for column in others if column in dated] or [
                c for c in others if ours and (c == related.find(ours.name) or may_be_time(c))
            ]
        if not dates:
            return None
        if not ours:
            own = [c.name for c in date_columns(self._engine, self._rows) if c in self._usable]
            if not own and not self._request.time:
                return None
            raise UsageError(
                f"{name} has dated events, and those after a row's own time would give its label "
                f"away. Say when each row was known with --time{f' {quoted(own[0])}' * bool(own)}."
            )
        dates = [c for c in dates if c.name.casefold() == ours.name.casefold()] or dates
        if len(dates) > 1:
            raise UsageError(
                f"The time of an event in {name} could be {listed(c.name for c in dates)}. Name "
                f"the one at which all of its row was known, as in "
                f"{self._flag(keys, dates[0].name)}."
            )
        for source, column in ((self._rows, ours), (related, dates[0])):
            if not (column.family.temporal or column.family == Family.TEXT):
                raise DataError(
                    f"The time {quoted(column.name)} of {quoted(source.title)} is of type "
                    f"{column.type}. Events need a date or a timestamp: cast it, or name another."
                )
        # An event that has only a date may have happened at any hour of it.
        by_day = holds_days(self._engine, related, dates[0])
        if not by_day:
            self._check_zones(ours, dates[0])
        kind = KeyType.DAY if by_day else KeyType.TIME
        return Key(ours.name, dates[0].name, kind, rule_of(self._rows, ours))

    def _given_key(self, text: str) -> Key:
        ours, _, theirs = text.partition("=")
        column = self._rows.require(ours.strip(), "--with")
        if column not in self._usable:
            raise UsageError(
                f"--with has the key {quoted(column.name)}, which new rows will lack: it is the "
                "label, the weight or a column of bayesdb's. Name another key, or another --label."
            )
        return self._key(column, self._related.require((theirs or ours).strip(), "--with"))

    def _key(self, ours: Column, theirs: Column) -> Key:
        engine, rows, related = self._engine, self._rows, self._related
        if not (kind := key_type(ours, theirs)):
            raise DataError(
                f"The key {quoted(ours.name)} of {quoted(rows.title)} is of type {ours.type}, but "
                f"{quoted(theirs.name)} of {quoted(related.title)} is of type {theirs.type}. "
                "Give both one type, or name other keys, as in --with TABLE:ours=theirs."
            )
        kind = exact_key_type(engine, related, theirs, kind)
        if kind == KeyType.TIME and holds_days(self._engine, related, theirs):
            kind = KeyType.DAY
        elif kind == KeyType.TIME:
            self._check_zones(ours, theirs)
        key = Key(ours.name, theirs.name, kind, rule_of(rows, ours), kind == KeyType.TEXT)
        if kind != KeyType.TEXT or self._case_sensitive:
            return key
        # A stray Ann beside ann is one person, unless the rows or a look-up table have both too.
        matters = differs_by_case(engine, related, theirs.name, key) and (
            differs_by_case(engine, rows, ours.name, key) or self._is_unique([key])
        )
        return replace(key, keep_case=matters)

    def _infer_keys(self) -> tuple[list[Key], bool]:
        """The keys, and whether the table has one row for each."""
        pairs = list(self._likely_keys())
        if not pairs:
            raise UsageError(
                f"{quoted(self._rows.title)} and {quoted(self._related.title)} share no column "
                f"that could be a key. Name one of each, as in {self._flag(['ours=theirs'])}."
            )
        times = [*date_columns(self._engine, self._rows), self._time]
        things = [(c, t) for c, t in pairs if c not in times and not t.family.temporal]
        # If the types differ in each, the error says so.
        keys = [self._key(*p) for p in [p for p in things if key_type(*p)] or things]
        if not self._request.time:
            if unique := [key for key in keys if self._is_unique([key])]:
                return self._only(unique), True
            dates = [self._key(*p) for p in pairs if p not in things and key_type(*p)]
            both = [*keys, *dates]
            fits = not (keys and dates) or self._matches_most(both)
            if (dates or keys[1:]) and fits and self._is_unique(both):
                return both, True
        if not keys:
            raise UsageError(
                f"{quoted(self._related.title)} shares only a time with the rows. "
                f"Say whose events it holds, as in {self._flag(['ours=theirs'])}."
            )
        return self._only(keys), False

    def _likely_keys(self) -> Iterator[tuple[Column, Column]]:
        """Columns of one name, and an `id` with the column that is named after its table."""
        rows, related = self._rows, self._related
        shared = [(c, t) for c in self._usable if (t := related.find(c.name))]
        shared = [pair for pair in shared if {c.family for c in pair} != {Family.FLOAT}]
        named = [pair for pair in shared if pair[0].name.casefold() != "id"]
        pointing = [
            (_reference(self._usable, related.title), related.find("id")),
            (rows.find("id"), _reference(related.columns, rows.title)),
        ]
        if found := [(ours, theirs) for ours, theirs in pointing if ours and theirs]:
            yield found[0]
        else:  # two tables' own ids rarely mean the same
            yield from named if any(not c.family.temporal for c, _ in named) else shared

    def _only(self, keys: list[Key]) -> list[Key]:
        """The one that matches, of several that could be the key."""
        if len(keys) > 1:
            engine, rows, related = self._engine, self._rows, self._related
            keys = [key for key in keys if overlap(engine, rows, related, [key]).is_real] or keys
        if len(keys) > 1:
            raise UsageError(
                f"The key of {quoted(self._related.title)} could be {listed(keys)}. "
                f"Name one or several, as in {self._flag(keys[:1])}."
            )
        return keys

    def _is_unique(self, keys: Sequence[Key]) -> bool:
        return repeated_key(self._engine, self._related, keys) is None

    def _matches_most(self, keys: Sequence[Key]) -> bool:
        return overlap(self._engine, self._rows, self._related, keys).ours > _MOST

    def _check_overlap(self, keys: Sequence[Key]) -> None:
        engine, rows, related = self._engine, self._rows, self._related
        shares = overlap(engine, rows, related, keys)
        if not shares.is_real:
            raise DataError(
                f"The key {listed(keys)} finds {shares.ours:.1%} of the rows of "
                f"{quoted(rows.title)} in {quoted(related.title)}. For example, "
                f"{examples(engine, rows, related, keys)}. Write the keys alike, or name others, "
                f"as in {self._flag(['ours=theirs'])}."
            )

    def _check_zones(self, ours: Column, theirs: Column) -> None:
        """Dates are days in UTC, but a clock's time without a zone could be anywhere's."""
        if is_zoned(self._engine, ours) == is_zoned(self._engine, theirs):
            return
        if not holds_days(self._engine, self._rows, ours):
            raise DataError(
                f"Of {quoted(ours.name)} in {quoted(self._rows.title)} and {quoted(theirs.name)} "
                f"in {quoted(self._related.title)}, only one has a time zone, so later events "
                "could pass for earlier ones. Give both a zone, or neither."
            )

    def _flag(self, keys: Sequence[object], time: str = "") -> str:
        parts = [self._request.name, ",".join(map(str, keys)), time]
        return f"--with {quoted(':'.join(filter(None, parts)), 300)}"


def _reference(columns: Sequence[Column], table: str) -> Column | None:
    """The column that points to a table's `id`, as customer_id does to that of customers."""
    name = table.casefold()
    stems = {name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)}
    named = (c for c in columns if re.sub(r"[\W_]?id$", "\0", c.name.casefold())[:-1] in stems)
    return next((column for column in named if column.name.casefold().endswith("id")), None)
