"""--rank and --budget: numbering rows by one class's probability, and choosing the first."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Name, Source, Sql
from bayesdb.engines.writer import Writer
from bayesdb.features.classes import label_text, match_classes
from bayesdb.scoring.layout import Layout
from bayesdb.scoring.rule import Rule

DOUBT = "bayesdb_doubt"
"""A column of the other classes' odds. It orders rows whose probability has rounded to 1."""


@dataclass(frozen=True)
class Selection:
    """The rows that a budget chose, and how many of them are of the ranked class."""

    ranked_class: str
    rows: int
    expected: float
    """The sum of their probabilities."""
    by_chance: float
    """Among as many rows drawn at random: by the labels if all have one, else as expected."""
    found: int | None
    """None if no chosen row has a label."""
    labelled_rows: int
    """Of those chosen."""
    in_all_rows: int | None
    """How many of the class there are, chosen or not."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def with_ranks(
    writer: Writer, queries: Sequence[Sql], layout: Layout, rule: Rule, extra: Sequence[str] = ()
) -> list[Sql]:
    """Some queries of `result_query`, as one that ranks all their rows if the rule asks for it.

    `extra` names their columns that the layout lacks.
    """
    if not (layout.rank and layout.p_ranked):
        return list(queries)
    copied = [*map(Name, layout.copied)]
    query = writer.render(
        "scoring/ranks",
        rows=writer.union(queries),
        columns=[*layout.columns, *extra],
        layout=layout,
        doubt=Name(DOUBT),
        last=Name(ROW) if ROW in layout.copied else copied and writer.macro("row_hash", copied),
        budget=rule.budget,
    )
    return [query]


def measure_selection(engine: Engine, results: Source, layout: Layout) -> Selection | None:
    name, label = layout.ranked_class, layout.label
    if name is None or not (layout.chosen and layout.p_ranked):
        return None
    actual = layout.actual and label_text(engine, results.require(layout.actual, "--label"))
    cells = engine.rows(
        engine.render(
            "scoring/selection",
            source=results,
            chosen=Name(layout.chosen),
            chance=Name(layout.p_ranked),
            actual=actual or "",
        )
    )
    meant = match_classes(engine, [text for _, text, *_ in cells], label.classes, label.matching)
    chosen = [cell for cell in cells if cell[0]]

    def figures(group: Sequence[Any]) -> tuple[int, float, int, int]:
        """Their rows, and how many of those are expected, labelled and found."""
        return (
            sum(rows for _, _, rows, _ in group),
            sum(expected for *_, expected in group),
            sum(rows for _, text, rows, _ in group if meant[text]),
            sum(rows for _, text, rows, _ in group if meant[text] == name),
        )

    rows, expected, labelled, found = figures(chosen)
    all_rows, all_expected, all_labelled, all_found = figures(cells)
    share = all_found / all_labelled if all_labelled == all_rows else all_expected / all_rows
    return Selection(
        name,
        rows,
        expected,
        rows * share,
        found if labelled else None,
        labelled,
        all_found if all_labelled else None,
    )
