"""Finding columns that nearly give the label away, as one does that is filled in afterwards."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bayesdb import constants
from bayesdb.features.feature import Feature
from bayesdb.model.held_out import Suspects
from bayesdb.terms.sample import Array, Sample


def find_suspects(
    sample: Sample,
    errors: Mapping[Feature, float],
    has_text: bool,
    scores_of: Callable[[Sample], Array],
) -> Suspects | None:
    """From each feature's share of mistakes by itself. `scores_of` tunes on a sample.

    A column is suspect if it is nearly always right alone, and the rest together are far from it.
    Where they are close, the task is merely easy.
    """
    guessing = 1 - sample.class_sizes.max() / sample.class_sizes.sum()
    strong = [f for f, error in errors.items() if error <= constants.TELLTALE * guessing]
    columns = tuple(dict.fromkeys(f.column for f in strong if not f.since))
    theirs = [f for f in (*sample.numbers, *sample.categories) if {*f.column_names} & {*columns}]
    rest = replace(sample.ignoring(theirs), whole=True)
    if not columns or not (rest.numbers or rest.categories or has_text):
        return None
    alone, without = min(errors[f] for f in strong), sample.error(scores_of(rest))
    is_perfect = alone <= constants.PERFECT_TELLTALE * guessing
    least = constants.LEFT_BY_PERFECT if is_perfect else constants.LEFT_BY_TELLTALE
    is_suspect = without >= max(least * guessing, constants.TELLTALE_LEAD * alone)
    return Suspects(columns, round(1 - without, 6)) if is_suspect else None
