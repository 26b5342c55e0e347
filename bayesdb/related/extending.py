"""From `--with` to training rows that have the chosen features as columns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import UsageError, listed, quoted
from bayesdb.features.members import names_members
from bayesdb.model.definition import Model
from bayesdb.model.related import Aggregate, RelatedFeature, RelatedTable, narrowed
from bayesdb.model.result_columns import own_columns
from bayesdb.related.attaching import Opened, attach, check_rows
from bayesdb.related.candidates import candidates
from bayesdb.related.linking import Linker
from bayesdb.related.naming import FeatureNamer
from bayesdb.related.opening import open_requests
from bayesdb.related.timing import date_columns, later_dates, undated_events
from bayesdb.training.label import find_label
from bayesdb.training.options import TrainingOptions
from bayesdb.training.rows import LabelledRows


@dataclass(frozen=True)
class Extended:
    """Rows with related features, and the options with which to train on them."""

    source: Source
    options: TrainingOptions
    tables: Sequence[RelatedTable]
    left_out: Mapping[str, str]
    notes: Sequence[str]

    def remembered_by(self, model: Model) -> Model:
        """A model that was trained on these rows, as one that finds the features itself."""
        training, read = model.training, {n for f in model.features for n in f.column_names}
        added = {feature.name for table in self.tables for feature in table.features}
        training = replace(
            training,
            columns=tuple(name for name in training.columns if name not in added),
            kinds=dict(sorted(training.kinds.items(), key=lambda item: item[0] in added)),
            left_out={**training.left_out, **self.left_out},
            notes=(*self.notes, *training.notes),
        )
        return replace(model, training=training, related=narrowed(self.tables, read))


class Links:
    """The tables of `--with` and all their candidate features. No row's class has shaped them."""

    def __init__(
        self, engine: Engine, rows: Source, options: TrainingOptions, label_inputs: Sequence[str]
    ) -> None:
        """`label_inputs` are the columns that the label is worked out from, if it is."""
        self._engine, self._rows = engine, rows
        requests = open_requests(engine, options.with_)
        ignored = rows.split(options.ignore)
        self.options = replace(options, ignore=[name for name in ignored if rows.find(name)])
        """For the rows as they are: --ignore names only their own columns."""
        self._time = rows.require(options.time, "--time") if options.time else None
        label = find_label(engine, rows, self.options).label.column
        self._outcome = rows.named([label, *label_inputs], "--label")
        engine.activity = "Finding the keys of the related tables"
        unusable = [*self._outcome, *rows.named(options.weight or (), "--weight")]
        tables = [
            Linker(engine, rows, request, self._time, unusable, options.case_sensitive).link()
            for request in requests
        ]
        self._ignored = {name.casefold() for name in ignored}
        self._namer = FeatureNamer(column.name for column in rows.columns)
        self._left_out: dict[str, str] = {}
        self._notes: list[str] = []
        self.opened: list[Opened] = [
            (self._with_features(table, request.source), request.source)
            for table, request in zip(_titled(tables), requests, strict=True)
        ]
        known = {name.casefold() for name in self._left_out}
        rows.named([name for name in ignored if name.casefold() not in known], "--ignore")

    def extend(self, source: Source, choose_on: Source | None = None) -> Extended:
        """The features are chosen by the classes of some rows, by default of the source's."""
        useful = self._chosen(choose_on or source)
        attached = attach(self._engine, useful, source)
        tables = [replace(t, matched=m) for (t, _), m in zip(useful, attached.matched, strict=True)]
        used = {table.title: table for table in tables}
        notes = [_sentence(table, used.get(table.title)) for table, _ in self.opened]
        options = self._with_kinds([feature for table in tables for feature in table.features])
        keys = self._member_keys(tables, options)
        left_out, notes = self._left_out | keys, [*notes, *self._notes]
        return Extended(attached.source, options.ignoring(keys), tables, left_out, notes)

    def _member_keys(
        self, tables: Sequence[RelatedTable], options: TrainingOptions
    ) -> dict[str, str]:
        """The keys of customers and the like, whose events say more than their number can."""
        asked = {name.casefold() for name in (*options.numeric, *options.categorical)}
        return {
            key.ours: f"the key of {table.title}"
            for table in reversed(tables)
            for key in table.keys
            if table.time and names_members(key.ours) and key.ours.casefold() not in asked
        }

    def _with_features(self, table: RelatedTable, related: Source) -> RelatedTable:
        engine, rows = self._engine, self._rows
        check_rows(engine, table, rows)
        if table.time:
            self._notes += undated_events(engine, related, related.require(table.time.theirs, ""))
        columns = list(self._usable(table, related))
        if table.is_look_up:
            self._notes += self._unchecked_dates(table, related, columns)
            features = [RelatedFeature("", column.name) for column in columns]
        else:
            features = candidates(engine, rows, table, related, columns)
        named = [replace(f, name=self._namer.take(table.title, f)) for f in features]
        ignored = {f.name: "ignored" for f in named if f.name.casefold() in self._ignored}
        self._left_out |= ignored
        return replace(table, features=tuple(f for f in named if f.name not in ignored))

    def _usable(self, table: RelatedTable, related: Source) -> Iterator[Column]:
        """The columns that may give features. The others are noted with the reason."""
        skipped = own_columns(related.columns) | {key.theirs for key in table.compared}
        dates = [self._time] if self._time else date_columns(self._engine, self._rows)
        time = dates[0] if len(dates) == 1 else None
        later = later_dates(self._engine, self._rows, table, related, time)
        for column in related.columns:
            name = f"{table.title}: {column.name}"
            if column.name in skipped:
                continue
            if name.casefold() in self._ignored:
                self._left_out[name] = "ignored"
            elif self._rows.find(column.name) in self._outcome:
                self._left_out[name] = "named like the label"
            elif column in later:
                self._left_out[name] = "still to come for some rows"
            elif not table.is_look_up and (column.family.temporal or column.family == Family.OTHER):
                self._left_out[name] = f"of type {column.type}"
            else:
                yield column

    def _unchecked_dates(
        self, table: RelatedTable, related: Source, joined: Sequence[Column]
    ) -> Iterator[str]:
        """A time such as a year or 2024-Q1 cannot show which dates were still to come."""
        engine, time = self._engine, self._time
        if not time or time in date_columns(engine, self._rows):
            return
        names = [f"{table.title}: {c.name}" for c in date_columns(engine, related) if c in joined]
        if names:
            yield (
                f"{listed(names)} may lie after a row's {time.name}, which is no date to compare "
                "with. Leave out with --ignore what was not known by then."
            )

    def _chosen(self, source: Source) -> list[Opened]:
        """All columns of look-up tables, and the few features of events that tell most."""
        engine, options = self._engine, self.options
        kept = {f.name for table, _ in self.opened if table.is_look_up for f in table.features}
        if events := [(table, related) for table, related in self.opened if not table.is_look_up]:
            from bayesdb.related.choosing import choose

            found = find_label(engine, source, options)
            kept |= choose(LabelledRows.of(engine, source, found, options.weight), events)
        return [(t, related) for table, related in self.opened for t in narrowed([table], kept)]

    def _with_kinds(self, features: Sequence[RelatedFeature]) -> TrainingOptions:
        """An aggregate's kind is known, and needs no judging."""
        options, rows = self.options, self._rows
        numeric, categorical = rows.split(options.numeric), rows.split(options.categorical)
        named = {*numeric, *categorical, *rows.split(options.text)}
        for feature in features:
            if feature.aggregate and feature.name not in named:
                is_value = feature.aggregate == Aggregate.LAST_VALUE
                (categorical if is_value else numeric).append(feature.name)
        return replace(options, with_=(), numeric=numeric, categorical=categorical)


def _titled(tables: Sequence[RelatedTable]) -> Iterator[RelatedTable]:
    """A table that is given twice, as airports is for both ends of a flight, names its keys."""
    sizes, seen = Counter(table.title.casefold() for table in tables), set[str]()
    for table in tables:
        if sizes[table.title.casefold()] > 1:
            table = replace(table, title=f"{table.title} by {' '.join(k.ours for k in table.keys)}")
        if table.title.casefold() in seen:
            raise UsageError(f"--with gives {quoted(table.title)} twice. Leave one out.")
        seen.add(table.title.casefold())
        yield table


def _sentence(offered: RelatedTable, used: RelatedTable | None) -> str:
    """What was made of a table."""
    keys = " and ".join(map(str, offered.keys))
    keys += ", in its exact letter case" * any(key.keep_case for key in offered.keys)
    if offered.is_look_up:
        found = f"{used.matched:.0%} of rows have a match" if used else "it has no column to use"
        return f"Joined {offered.title} on {keys}; {found}.{_if_timed(offered)}"
    time = offered.time
    when = f"whose {time.theirs} is before {time.ours}" if time else "whenever they happened"
    kept = f"{len(used.features)} of {len(offered.features)} features kept" if used else ""
    found = (
        f"{used.matched:.0%} of rows have some; {kept}" if used else "none of its features helped"
    )
    return f"Summed up {offered.title} by {keys}, from the events {when}; {found}."


def _if_timed(table: RelatedTable) -> str:
    """A row of the very same time may be a forecast, but also the outcome."""
    times = [key.theirs for key in table.keys if key.type.is_temporal]
    others = ",".join(str(key) for key in table.keys if not key.type.is_temporal)
    if not (times and others):
        return ""
    events = quoted(f"{table.name}:{others}:{times[0]}", 300)
    return f" If that row is not known in advance, sum up the earlier ones with --with {events}."
