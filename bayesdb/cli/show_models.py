"""What is printed about a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.show_decisions import cut_lines
from bayesdb.cli.terminal import bold_paragraph, count, paragraph

if TYPE_CHECKING:
    from bayesdb.model.definition import Model

_KINDS = {
    "category": "categories",
    "number": "numbers",
    "date": "dates",
    "time of day": "times",
    "duration": "durations",
    "tags": "tags",
    "text": "text",
}
_MOST_NAMES = 20


def trained_lines(model: Model) -> Iterator[str]:
    classes = count(len(model.label.classes), "class", "classes")
    yield from bold_paragraph(f"Learnt to predict {label_name(model)}, which has {classes}.")
    yield from model_lines(model, f"Model {model.title}")
    if flags := model.deciding.flags():
        yield from paragraph(f"  Kept with it: {', '.join(flags)}.", "  ")
    if model.deciding.precision:
        from bayesdb.scoring.promise import make_promise

        yield ""
        yield from cut_lines(make_promise(model, model.deciding.precision))


def names(items: Iterable[str]) -> str:
    """A long list keeps its end, which is where a table's label usually is."""
    every = list(items)
    if len(every) > _MOST_NAMES + 2:
        every[_MOST_NAMES:-1] = [f"{len(every) - _MOST_NAMES - 1:,} more"]
    return ", ".join(every)


def label_name(model: Model) -> str:
    name = model.label.column
    is_in_doubt = model.label.guessed and name.casefold() != "label"
    return name + " (guessed to be the label)" * is_in_doubt


def model_lines(model: Model, lead: str) -> Iterator[str]:
    training = model.training
    if training.suspects:
        yield from bold_paragraph(training.suspects.advice)
    weighted = f", weighted by {training.weight}" if training.weight else ""
    skipped = training.unlabelled_rows
    yield from paragraph(
        f"{lead}: method {model.method}, from {count(training.rows, 'row')} of {training.source}"
        f"{weighted}{f', leaving out {skipped:,} without a label' if skipped else ''}."
    )
    groups = {
        heading: [name for name, its in training.kinds.items() if its == kind]
        for kind, heading in _KINDS.items()
    }
    groups["left out"] = [f"{name} ({why})" for name, why in training.left_out.items()]
    for heading, columns in groups.items():
        if columns:
            yield from paragraph(f"  {heading + ':':<12}{names(columns)}", " " * 14)
    for note in filter(None, (*training.notes, training.choices)):
        yield from paragraph(f"  {note}", "  ")
