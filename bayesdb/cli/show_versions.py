"""What is printed about a model's versions, and about the commands that change them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bayesdb.cli.terminal import count, grid, headed, paragraph

if TYPE_CHECKING:
    from bayesdb.api.copying import Copy
    from bayesdb.api.history import History, Promotion, Version
    from bayesdb.model.definition import Model

_FIGURES = {
    "accuracy": ("accuracy", ".1%"),
    "roc_auc": ("ROC AUC", ".3f"),
    "log_loss": ("log loss", ".3f"),
}


def changed_lines(model: Model, verb: str, rows: int, notes: Sequence[str] = ()) -> Iterator[str]:
    classes = count(len(model.label.classes), "class", "classes")
    yield from paragraph(
        f"The model {model.name} {verb} {count(rows, 'row')}. "
        f"It now holds {count(model.training.rows, 'row')} in {classes}, as {model.title}."
    )
    for note in notes:
        yield from paragraph(note)


def history_lines(history: History) -> Iterator[str]:
    versions = history.versions
    figures = [f for f in _FIGURES if any(_figure(version, f) for version in versions)]
    heads = ["version", "at (UTC)", "method", "rows", *(_FIGURES[f][0] for f in figures), "from"]
    rows = [
        [
            f"{history.model}@{version.version}{' (live)' * version.live}",
            f"{version.trained_at:%Y-%m-%d %H:%M}",
            version.method,
            "damaged" if version.rows is None else f"{version.rows:,}",
            *(_figure(version, name) for name in figures),
            _origin(version),
        ]
        for version in versions
    ]
    yield from headed(grid([heads, *rows], left=(0, 1, 2, len(heads) - 1)))
    if figures:
        yield ""
        yield from paragraph(
            "The figures are from rows held out in training, before any update. To compare "
            "versions, score the same new rows with each."
        )


def promotion_lines(promotion: Promotion) -> Iterator[str]:
    name = f"{promotion.model}@{promotion.version}"
    if promotion.version == promotion.previous_version:
        yield from paragraph(f"{name} is live already.")
    else:
        yield from paragraph(f"{name} is live{_way_back(promotion)}.")


def copy_lines(copy: Copy, place: str | None) -> Iterator[str]:
    there = f" to {place}" if place else ""
    name = f"{copy.model}@{copy.version}"
    yield from paragraph(f"Copied {copy.source}{there} as {name}. It is live{_way_back(copy)}.")
    for note in copy.notes:
        yield from paragraph(note)


def _way_back(change: Copy | Promotion) -> str:
    if change.previous_version is None:
        return ""
    previous = f"{change.model}@{change.previous_version}"
    return f"; `bayesdb promote {shlex.quote(previous)}` goes back"


def _figure(version: Version, name: str) -> str:
    value = (version.held_out or {}).get(name)
    return "" if value is None else format(value, _FIGURES[name][1])


def _origin(version: Version) -> str:
    trained_on = " ".join(version.query.split()) if version.query else version.trained_on
    if version.made_by in (None, "train"):
        return trained_on
    return f"{' '.join(str(version.made_by).split())}, trained on {trained_on}"
