"""What `evaluate` and `compare` print."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.show_decisions import outcome_lines
from bayesdb.cli.show_metrics import evaluation_lines, short_label
from bayesdb.cli.terminal import bold_paragraph, count, grid, headed, paragraph

if TYPE_CHECKING:
    from bayesdb.api.evaluate import Assessment
    from bayesdb.metrics.differences import Contest


def assessment_lines(result: Assessment) -> Iterator[str]:
    from bayesdb.cli.show_segments import segment_lines

    if promise := [*outcome_lines(result.precision, result)]:
        yield from (*promise, "")
    yield from evaluation_lines(result)
    if result.by:
        yield ""
        yield from segment_lines(result.by, result.segments, result)
    if result.drift:
        yield ""
        yield "These columns have changed since training:"
        yield from grid([[short_label(d.column), d.description] for d in result.drift], left=(0, 1))
    ending = ["No column has drifted notably since training."] * (result.drift == [])
    ending += [*result.notes, *(f"Passed: {gate}" for gate in result.gates if gate.passed)]
    if ending:
        yield ""
    for sentence in ending:
        yield from paragraph(sentence)


def contest_lines(result: Contest) -> Iterator[str]:
    from bayesdb.metrics.differences import TITLES

    for contrast in result.contrasts:
        yield from bold_paragraph(contrast.verdict)
        yield ""
        names = map(short_label, (contrast.against, contrast.table))
        rows = [
            [TITLES[metric], own.shown(own.first), own.shown(own.other), *own.signed(), own.finding]
            for metric, own in contrast.differences.items()
        ]
        yield from headed(grid([["", *names, "difference", "95% interval", ""], *rows], (0, 5)))
        yield ""
    legend = [
        f"Compared on the same {count(result.rows, 'row')}. A difference is clear if its interval "
        "leaves out 0."
    ]
    if any("log_loss" in contrast.differences for contrast in result.contrasts):
        legend.append("Log loss is the error of the probabilities, so lower is better.")
    for sentence in (*legend, *result.notes):
        yield from paragraph(sentence)
