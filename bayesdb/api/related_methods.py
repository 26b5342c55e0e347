"""The methods of `Database` that prepare tables of events for training."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Unpack

from bayesdb.api.keywords import takes
from bayesdb.api.session import Session
from bayesdb.api.sources import open_source
from bayesdb.errors import worded
from bayesdb.files.options import ReadOptions
from bayesdb.options import Names

if TYPE_CHECKING:
    from bayesdb.api.keyword_types import Reading
    from bayesdb.related.snapshots import Snapshots
    from bayesdb.related.spans import Span


class RelatedMethods(Session):
    @takes(ReadOptions)
    def snapshots(
        self,
        table: object,
        *,
        key: Names,
        ahead: Span,
        into: str,
        time: str | None = None,
        every: Span | None = None,
        active: Span | None = None,
        where: str | None = None,
        replace: bool = False,
        case_sensitive: bool = False,
        **options: Unpack[Reading],
    ) -> Snapshots:
        """Makes the tables `into`_train and `into`_now of the keys in a table of events.

        The first has a row for each past date and each key with an event in the `active` span
        before it. Its label says whether an event, one that meets `where`, followed within `ahead`.
        """
        from bayesdb.related.snapshots import Schedule, SnapshotMaker, new_tables

        engine, schedule = self.engine, Schedule.of(ahead, every, active)
        with self._job(writes=True):
            tables = new_tables(engine, into, replace, table)
            events = open_source(engine, table, ReadOptions(**options))
            with engine.transaction():
                maker = SnapshotMaker(engine, events, key, time, schedule, case_sensitive)
                made = maker.make(where, *tables)
        return dataclasses.replace(made, notes=[*map(worded, made.notes)])
