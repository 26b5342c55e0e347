"""The columns of results, and the query that fills them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Source, Sql
from bayesdb.errors import DataError, quoted
from bayesdb.model.attributes import Kind, read_column
from bayesdb.model.definition import MOST_CLASSES, Label
from bayesdb.model.result_columns import ColumnNamer
from bayesdb.model.values import match_classes
from bayesdb.scoring.scores import Scores

_MOST_PROBABILITY_COLUMNS = 50
_MOST_SORTED_CELLS = 5_000_000  # results up to this size are stored in the file's order


@dataclass(frozen=True)
class Layout:
    """Which column of some results is which."""

    label: Label
    copied: tuple[str, ...]
    actual: str | None
    predicted: str
    confidence: str
    probabilities: Mapping[str, str]
    """The column of each class's probability. With many classes there is only `p_actual`."""
    p_actual: str | None
    model: str
    scored_at: str
    """This column and `model` are there only once results were appended."""

    @property
    def renamed(self) -> dict[str, str]:
        """The added columns that could not have their usual name."""
        names = {"predicted": self.predicted, "confidence": self.confidence}
        names |= {f"p_{name}": column for name, column in self.probabilities.items()}
        return {usual: name for usual, name in names.items() if usual != name}


def make_layout(engine: Engine, label: Label, source: Source, keep: str | Sequence[str]) -> Layout:
    actual = source.find(label.column)
    kept = [*source.named(keep, "--keep"), actual, source.find(ROW)] if keep else source.columns
    copied = [column for column in source.columns if not keep or column in kept]
    take = ColumnNamer(copied, engine.spelling.name_bytes).take
    few = len(label.classes) <= _MOST_PROBABILITY_COLUMNS
    return Layout(
        label,
        tuple(column.name for column in copied),
        actual.name if actual else None,
        take("predicted"),
        take("confidence"),
        {name: take(f"p_{name}") for name in label.classes if few},
        None if few else take("p_actual"),
        take("model"),
        take("scored_at"),
    )


def results_query(scores: Scores, layout: Layout, extra: Mapping[str, object] | None = None) -> Sql:
    """The rows of the results, with a last column for each constant in `extra`."""
    engine, source, label = scores.engine, scores.source, layout.label
    live = scores.weights.classes
    chances = {
        k: Sql(f"bayesdb_e{k} / bayesdb_total") if k in live else 0.0
        for k in range(len(label.classes))
    }
    names = {k: engine.sql("CAST({} AS {})", label.classes[k], Sql(label.type)) for k in live}
    added: dict[str, object] = {
        layout.predicted: pick(engine, Sql("bayesdb_best"), names),
        layout.confidence: Sql("1 / bayesdb_total"),
    }
    for k, name in enumerate(label.classes):
        if layout.probabilities:
            added[layout.probabilities[name]] = chances[k]

    actual = classes = None
    if layout.p_actual and layout.actual:
        actual = label_text(engine, source.require(layout.actual, "--label"))
        classes = _actual_classes(engine, source, actual, label)
        added[layout.p_actual] = pick(engine, Sql("actual.class"), {**chances, -1: 0.0})
    elif layout.p_actual:
        added[layout.p_actual] = engine.phrase("as_double", None)

    copied = [source.require(name, "--keep") for name in layout.copied]
    small = scores.rows * (len(copied) + len(added)) <= _MOST_SORTED_CELLS
    return engine.render(
        "scoring/results",
        probabilities=scores.probabilities(copied or source.columns[:1]),
        copied=copied,
        added=[*added.items(), *(extra or {}).items()],
        actual=actual,
        classes=classes,
        order=source.find(ROW) if small else None,
    )


def label_text(engine: Engine, column: Column) -> Sql:
    return engine.phrase("as_text", read_column(engine, column, Kind.CATEGORY))


def check_class_count(count: int, title: str) -> None:
    if count > 4 * MOST_CLASSES:  # too many even if several spellings make one class
        raise DataError(
            f"{quoted(title)} has more different labels than the limit of {MOST_CLASSES:,} "
            "classes. Check that the label's column holds classes."
        )


def pick(engine: Engine, class_position: Sql, choices: Mapping[int, object]) -> Sql:
    return engine.render("scoring/pick", **{"class": class_position}, choices=choices)


def _actual_classes(engine: Engine, source: Source, actual: Sql, label: Label) -> Sql:
    """A relation of (spelling, class), in which a class that training lacks is -1."""
    query = "SELECT DISTINCT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT {2}"
    found = engine.rows(engine.sql(query, actual, source, 4 * MOST_CLASSES + 1))
    check_class_count(len(found), source.title)
    matched = match_classes(engine, (text for (text,) in found), label.classes, label.matching)
    position = {name: k for k, name in enumerate(label.classes)}
    rows = [(text, position.get(name, -1)) for text, name in matched.items() if name]
    return engine.literal_rows(["spelling", "class"], rows)
