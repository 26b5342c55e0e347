"""What `explain` prints."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bayesdb.cli.show_models import names
from bayesdb.cli.terminal import (
    bold,
    bold_paragraph,
    grid,
    headed,
    page_width,
    paragraph,
    safe,
    shortened,
)
from bayesdb.metrics.evaluation import percent

if TYPE_CHECKING:
    from bayesdb.explain.explanation import Explanation
    from bayesdb.explain.rows import RowExplanation

_COLUMNS_SHOWN = 20
_BAR_WIDTH = 24
_CLASSES_OF_A_ROW = 4
_PARTS_OF_A_ROW = 30
_NARROWEST = 40  # characters; words that are wrapped tighter are hard to read


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    model = explanation.model
    yield from bold_paragraph(f"How {model.title} predicts {model.label.column}.")
    used = [(name, share) for name, share in explanation.columns.items() if share]
    if len(explanation.columns) > 1 and used:
        rows = [
            [name, percent(share), "#" * round(_BAR_WIDTH * share / used[0][1])]
            for name, share in used[:_COLUMNS_SHOWN]
        ]
        yield ""
        yield from headed(grid([["column", "share of evidence", ""], *rows], left=(0, 2)))
    if rest := [name for name, _ in used[_COLUMNS_SHOWN:]]:
        yield from paragraph(f"Less: {names(rest)}.")
    if unused := [name for name, share in explanation.columns.items() if not share]:
        yield from paragraph(f"Adding nothing to the others: {names(unused)}.")
    for name, pointers in explanation.pointers.items():
        yield ""
        share = percent(explanation.class_shares[name])
        yield bold(safe(f"Pointing to {name}, which is {share} of all rows:"))
        rows = [
            [
                f"  {p.description}",
                f"{percent(p.share)} of {p.rows:,.0f} such rows" if p.rows else "",
            ]
            for p in pointers
        ]
        yield from _wrapped(rows, left=(0, 1)) or ["  nothing in particular"]


def row_lines(rows: Sequence[RowExplanation]) -> Iterator[str]:
    for row in rows:
        classes = sorted(row.scores, key=lambda name: -row.scores[name])[:_CLASSES_OF_A_ROW]
        first, second = classes[0], classes[:2][-1]
        prior, *parts = row.contributions
        parts = [part for part in parts if any(part.amounts[name] for name in classes)]
        parts.sort(key=lambda part: -abs(part.amounts[first] - part.amounts[second]))
        table = [(part.reason, part.amounts) for part in (prior, *parts[:_PARTS_OF_A_ROW])]
        if rest := parts[_PARTS_OF_A_ROW:]:
            sums = {name: sum(part.amounts[name] for part in rest) for name in classes}
            table.append((f"{len(rest):,} smaller parts, which --json lists", sums))
        table.append(("score", row.scores))
        place = "A row" if row.row is None else f"Row {row.row:,}"
        confidence = percent(row.probabilities[row.predicted])
        yield bold(
            safe(f"{place} is likeliest to be {row.predicted}, with {confidence} confidence.")
        )
        cells = [
            [
                reason,
                *(f"{amounts[name]:.3f}" for name in classes),
                first if amounts[first] > amounts[second] else second,
            ]
            for reason, amounts in table
        ]
        chances = ["probability", *(percent(row.probabilities[name]) for name in classes), ""]
        heads = ["", *(shortened(safe(name), 24) for name in classes), "favours"]
        yield from headed(_wrapped([heads, *cells, chances], left=(0, len(heads) - 1)))
        yield ""


def _wrapped(rows: Sequence[Sequence[str]], left: Sequence[int]) -> list[str]:
    """A grid whose first column goes on in further lines where a terminal is too narrow for it."""
    if not (rows and sys.stdout.isatty()):
        return grid(rows, left)
    others = sum(max(map(len, column)) + 2 for column in list(zip(*rows, strict=True))[1:])
    width, lines = max(page_width() - others, _NARROWEST), []
    for text, *cells in rows:
        first, *rest = textwrap.wrap(safe(text), width, subsequent_indent="    ") or [""]
        lines += [[first, *cells], *([more, *[""] * len(cells)] for more in rest)]
    return grid(lines, left)
