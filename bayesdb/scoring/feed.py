"""Whether the rows to score are like those that training led the model to expect."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayesdb.constants import FEWEST_GROUPS
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Family, Source
from bayesdb.errors import DataError, quoted
from bayesdb.features.checks import ROWS_TO_TELL
from bayesdb.features.columns import Kind
from bayesdb.features.feature import Feature
from bayesdb.features.members import are_serial, names_members, names_periods, names_places
from bayesdb.features.numbers import Spread
from bayesdb.features.units import wrong_unit
from bayesdb.model.definition import Model
from bayesdb.scoring.planner import Plan

_ROWS_TO_SUSPECT = 10  # enough for a note about a number's unit
_MOSTLY, _HARDLY = 0.5, 0.05  # shares of rows with a known value; drift alone stays between them
_VALUES_TO_TELL = 200  # of a category, to see whether they are codes of one series
_NOTABLE_DROP = 0.1  # in that share


@dataclass(frozen=True)
class ColumnStatistics:
    """One feature in the rows to score. For text, `values` and `unseen` count words."""

    feature: Feature
    rows: int
    missing: int
    values: int = 0
    unseen: int = 0
    example: str | None = None
    """One unseen value."""
    respelt: str | None = None
    """One value that matched another spelling in training."""
    spread: Spread | None = None
    moves_on: bool = False
    """Whether values unlike training's are to be expected, as those of new customers are."""
    untuned: str | None = None
    """Then "time" or "group", if the model was not tuned for that."""

    @property
    def coverage(self) -> float:
        known = 1 - self.unseen / self.values if self.values else 1
        return known * (1 - self.missing / self.rows)

    @property
    def fault(self) -> str | None:
        """What shows that the column's feed is broken, if anything does."""
        is_lost = self.missing > self.rows / 2 or not self.moves_on
        if self.feature.coverage <= _MOSTLY or self.coverage > _HARDLY or not is_lost:
            trained = None if self.moves_on else self.feature.spread
            return wrong_unit(trained, self.spread) if trained and self.spread else None
        if self.missing > self.rows / 2:
            words = f", or a word such as {quoted(self.example)}," if self.example else ""
            words *= self.feature.kind.is_measured
            return f"is missing{words} in {self.missing:,} of {self.rows:,} rows"
        example = f" (such as {quoted(self.example)})" if self.example else ""
        return f"holds almost only values that training never saw{example}"

    @property
    def often_missing(self) -> bool:
        return self.missing / self.rows > 1 - self.feature.coverage + _NOTABLE_DROP


def column_statistics(engine: Engine, plan: Plan) -> list[ColumnStatistics]:
    """Those of each column of the model, once the plan's tables are made."""
    planner, profile, rows = plan.planner, plan.planner.profile, plan.planner.profile.rows
    found = {
        f.column: ColumnStatistics(f, rows, rows - own.present, example=own.word, spread=own.spread)
        for f in reversed(planner.model.features)  # so that a column's first stands for it
        if (own := profile.checked.get(f.column)) and not f.since
    }
    found = dict(reversed(found.items()))
    if planner.matched:
        query = engine.render("scoring/unseen_values", matched=planner.matched)
        categories = planner.model.categories
        for i, missing, unseen, example, respelt in sorted(engine.rows(query)):
            if (f := categories[i]).transform == "word":
                found[f.column] = replace(found[f.column], example=example)
            elif f.column not in profile.checked:  # a new month or list is no surprise
                respelt = respelt if f.find(plan.source).family == Family.TEXT else None
                figures = rows, missing, rows - missing, unseen, example, respelt
                found[f.column] = ColumnStatistics(f, *figures)
    for feature, table in plan.word_sums.items():
        query = engine.sql("SELECT count(*), sum(key_count), sum(known_count) FROM {}", table)
        texts, words, known = (int(figure or 0) for figure in engine.rows(query)[0])
        if feature.gives == Kind.TAGS:  # an empty list is an answer
            texts = profile.checked[feature.column].present
        found[feature.column] = ColumnStatistics(feature, rows, rows - texts, words, words - known)
    # What sums up events changes with them, and the keys that find those are checked apart.
    events = (table for table in planner.model.related if not table.is_look_up)
    summed = {feature.name for table in events for feature in table.features}
    return [
        _moved_on(planner.model, own) if own.fault and _moves_on(engine, plan, own) else own
        for name, own in found.items()
        if name not in summed
    ]


def _moved_on(model: Model, column: ColumnStatistics) -> ColumnStatistics:
    name, training = column.feature.column, model.training
    option, tuned = ("time", training.time) if names_periods(name) else ("group", training.group)
    is_untuned = model.method == "auto" and not tuned and name != training.time
    return replace(column, moves_on=True, untuned=option if is_untuned else None)


def _moves_on(engine: Engine, plan: Plan, column: ColumnStatistics) -> bool:
    """Whether a column's strange values are those of new groups or of later periods."""
    model, feature = plan.planner.model, column.feature
    if feature.column in (model.training.time, model.training.group):
        return True
    if feature.kind != Kind.CATEGORY:
        return names_members(feature.column) or names_periods(feature.column)
    term = next(i for i, own in model.categories.items() if own == feature)
    query = "SELECT DISTINCT value FROM {} AS counts WHERE term = {} AND value <> '' LIMIT {}"
    counted = plan.planner.weights.counts.values
    known = [value for (value,) in engine.rows(engine.sql(query, counted, term, _VALUES_TO_TELL))]
    continues = are_serial([*known, column.example or ""])
    if len(known) < FEWEST_GROUPS or names_places(feature.column):
        return continues and names_periods(feature.column)
    return continues or (names_members(feature.column) and not are_serial(known))


def refuse_broken_feed(statistics: Sequence[ColumnStatistics], source: Source) -> None:
    for column in statistics:
        if column.rows >= ROWS_TO_TELL and (fault := column.fault):
            raise DataError(
                f"Column {quoted(column.feature.column)} of {quoted(source.title)} {fault}, so "
                "nothing was written. Check where the table came from, or add --allow-drift."
            )


def feed_notes(by_column: Sequence[ColumnStatistics]) -> list[str]:
    """A sentence for each kind of shift that a reader should know of."""
    untuned = [
        f"Nearly every {f.feature.column} is new, which the model was not tuned for, so it may be "
        f"too sure of itself. Train with --{f.untuned} {shlex.quote(f.feature.column)}."
        for f in by_column
        if f.untuned
    ]
    missing = [
        f"{f.feature.column} ({f.missing / f.rows:.0%} of rows)"
        for f in by_column
        if f.often_missing
    ]
    respelt = [f"{quoted(f.respelt)} in {f.feature.column}" for f in by_column if f.respelt]
    strays = [
        f"{quoted(f.example)} in {f.feature.column}"
        for f in by_column
        if f.example and f.feature.kind.is_measured
    ]
    words = [
        f"{f.unseen / f.values:.1%} of the {keys} in {f.feature.column} were not seen in training."
        for f in by_column
        if (keys := {Kind.TEXT: "words", Kind.TAGS: "tags"}.get(f.feature.kind)) and f.unseen
    ]
    units = [
        f"{f.feature.column} {fault}."
        for f in by_column
        if f.spread and f.spread.moments.count >= _ROWS_TO_SUSPECT and (fault := f.fault)
    ]
    return (
        untuned
        + units
        + [
            f"{lead}: {', '.join(items[:6])}{f' and {len(items) - 6} more' if items[6:] else ''}."
            for lead, items in (
                ("Missing more often than in training", missing),
                ("Matched to another spelling in training", respelt),
                ("Taken as missing, since training never saw the word", strays),
            )
            if items
        ]
        + words
    )
