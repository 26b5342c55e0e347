"""A line of figures for each segment or period."""

from collections.abc import Iterator, Mapping

from bayesdb.cli.show_metrics import short_label
from bayesdb.cli.terminal import grid, headed, paragraph
from bayesdb.metrics.evaluation import Evaluation
from bayesdb.metrics.segment_table import segment_table

_MOST_LINES = 60  # five years of months


def segment_lines(
    heading: str, segments: Mapping[str | None, Evaluation], whole: Evaluation
) -> Iterator[str]:
    """Of very many segments, only the largest."""
    if len(segments) > _MOST_LINES:
        yield f"The {_MOST_LINES} largest of {len(segments):,}; --json has them all:"
        largest = set(sorted(segments, key=lambda name: -segments[name].rows)[:_MOST_LINES])
        segments = {name: own for name, own in segments.items() if name in largest}
    rows, legend = segment_table(heading, segments, whole)
    yield from headed(grid([[*map(short_label, row)] for row in rows]))
    for sentence in legend:
        yield from paragraph(sentence)
