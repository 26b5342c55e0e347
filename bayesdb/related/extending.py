"""From `--with` to training rows that have the chosen features as columns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Column, Family, Source
from bayesdb.errors import UsageError, quoted
from bayesdb.model.definition import Model
from bayesdb.model.related import Aggregate, RelatedFeature, RelatedTable, narrowed
from bayesdb.model.result_columns import own_columns
from bayesdb.related.attaching import Opened, attach, check_rows
from bayesdb.related.candidates import candidates
from bayesdb.related.linking import Linker
from bayesdb.related.naming import FeatureNamer
from bayesdb.related.opening import open_requests
from bayesdb.related.timing import later_dates, undated_events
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


@dataclass(frozen=True)
class Links:
    """The related tables with all their candidate features. No row's class has shaped them."""

    engine: Engine
    options: TrainingOptions
    opened: Sequence[Opened]
    left_out: Mapping[str, str]
    notes: Sequence[str]

    def extend(self, source: Source, choose_on: Source | None = None) -> Extended:
        """The features are chosen by the classes of some rows, by default of the source's."""
        kept = self._choose(choose_on or source)
        opened = [
            (replace(table, features=tuple(f for f in table.features if f in kept)), related)
            for table, related in self.opened
        ]
        useful = [(table, related) for table, related in opened if table.features]
        attached = attach(self.engine, useful, source)
        tables = [replace(t, matched=m) for (t, _), m in zip(useful, attached.matched, strict=True)]
        done = {table.title: table for table in tables}
        notes = [_sentence(table, done.get(table.title)) for table, _ in self.opened]
        options = self._options(attached.source, tables)
        return Extended(attached.source, options, tables, self.left_out, [*notes, *self.notes])

    def _choose(self, source: Source) -> set[RelatedFeature]:
        engine, options = self.engine, self.options
        kept = {f for table, _ in self.opened if table.is_look_up for f in table.features}
        if events := [each for each in self.opened if not each[0].is_look_up]:
            from bayesdb.related.choosing import choose

            found = find_label(engine, source, _of_own_columns(options, source))
            kept |= choose(LabelledRows.of(engine, source, found, options.weight), events)
        return kept

    def _options(self, source: Source, tables: Sequence[RelatedTable]) -> TrainingOptions:
        """An aggregate's kind is known, and needs no judging."""
        options = replace(self.options, with_=())
        named = {*_listed(options.categorical), *_listed(options.numeric), *_listed(options.text)}
        summed = [f for t in tables for f in t.features if f.aggregate and f.name not in named]
        numbers = [f.name for f in summed if f.aggregate != Aggregate.LAST_VALUE]
        values = [f.name for f in summed if f.aggregate == Aggregate.LAST_VALUE]
        return replace(
            options,
            numeric=[*_as_list(options.numeric), *numbers],
            categorical=[*_as_list(options.categorical), *values],
        )


def link_tables(engine: Engine, source: Source, options: TrainingOptions) -> Links:
    engine.activity = "Finding the keys of the related tables"
    requests = open_requests(engine, options.with_)
    label = find_label(engine, source, _of_own_columns(options, source)).label.column
    time = source.require(options.time, "--time") if options.time else None
    unusable = [
        label,
        *([source.require(options.weight, "--weight").name] if options.weight else []),
    ]
    tables = [
        Linker(engine, source, request, time, unusable, options.case_sensitive).link()
        for request in requests
    ]
    namer = FeatureNamer(column.name for column in source.columns)
    ignored, unknown = {name.casefold() for name in _listed(options.ignore)}, set[str]()
    opened, left_out, notes = [], dict[str, str](), list[str]()
    for table, request in zip(_titled(tables), requests, strict=True):
        related = request.source
        check_rows(engine, table, source)
        reasons = dict.fromkeys(
            later_dates(engine, source, table, related, time), "often later than the row"
        )
        columns = []
        for column in _offered(table, related):
            name = f"{table.title}: {column.name}"
            reasons |= (
                {column: "named like the label"}
                if source.find(column.name) == source.find(label)
                else {}
            )
            reasons |= {column: "ignored"} if name.casefold() in ignored else {}
            if column in reasons:
                left_out[name] = reasons[column]
            else:
                columns.append(column)
            unknown.add(name.casefold())
        if table.is_look_up:
            features = [RelatedFeature("", column.name) for column in columns]
        else:
            usable = [c for c in columns if not (c.family.temporal or c.family == Family.OTHER)]
            features = candidates(engine, source, table, related, usable)
        if table.time:
            notes += undated_events(engine, related, related.require(table.time.theirs, ""))
        features = [replace(f, name=namer.take(table.title, f)) for f in features]
        unknown.update(feature.name.casefold() for feature in features)
        features = [feature for feature in features if feature.name.casefold() not in ignored]
        opened.append((replace(table, features=tuple(features)), related))
    ignore = [name for name in _listed(options.ignore, source) if name.casefold() not in unknown]
    return Links(engine, replace(options, ignore=ignore), opened, left_out, notes)


def _offered(table: RelatedTable, related: Source) -> list[Column]:
    skipped = own_columns(related.columns) | {key.theirs for key in table.compared}
    return [column for column in related.columns if column.name not in skipped]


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
        return f"Joined {offered.title} on {keys}; {found}."
    time = offered.time
    when = f"whose {time.theirs} is before {time.ours}" if time else "whenever they happened"
    kept = f"{len(used.features)} of {len(offered.features)} features kept" if used else ""
    found = (
        f"{used.matched:.0%} of rows have some; {kept}" if used else "none of its features helped"
    )
    return f"Summed up {offered.title} by {keys}, from the events {when}; {found}."


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _listed(names: str | Sequence[str], source: Source | None = None) -> list[str]:
    """The names that an option lists. Commas separate them unless the source has such a column."""
    return [
        name.strip()
        for item in _as_list(names)
        for name in ([item] if source and source.find(item) else item.split(","))
    ]


def _of_own_columns(options: TrainingOptions, source: Source) -> TrainingOptions:
    """Without the related columns that --ignore names, which the source does not have yet."""
    return replace(options, ignore=[n for n in _listed(options.ignore, source) if source.find(n)])
