"""How to decide: the options that a model keeps, overruled by those that a command was given."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Family, Name, Row
from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.features.classes import match_classes
from bayesdb.model.deciding import Deciding
from bayesdb.model.definition import Label, Model
from bayesdb.scoring.facts import find_facts
from bayesdb.scoring.options import RIVALS, Budget, ChoiceOptions, GivenCosts
from bayesdb.scoring.promise import Promise, make_promise
from bayesdb.terms.counts import Counts


@dataclass(frozen=True)
class Rule:
    """Deciding options, as they apply to one model. Classes go by their place in it."""

    costs: Mapping[tuple[str, str], float] | None = None
    """By actual and predicted class. A pair that it lacks costs 1 if it is a mistake, else 0."""
    threshold: tuple[int, float] | None = None
    min_confidence: float | None = None
    promise: Promise | None = None
    """Under --precision, where `min_confidence` comes from."""
    rank: int | None = None
    budget: Budget | None = None
    top: int = 1
    reasons: int = 0
    facts: Name | None = None
    """With reasons, the table of `find_facts`."""

    def cost(self, actual: str, predicted: str) -> float:
        return (self.costs or {}).get((actual, predicted), float(actual != predicted))


def read_deciding(engine: Engine, options: ChoiceOptions) -> Deciding:
    """Reading a file of costs may take several tries, so it cannot wait for a transaction."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    given |= {name: str(given[name]) for name in ("rank", "budget") if name in given}
    if options.cost is not None:
        given["cost"] = _cost_rows(engine, options.cost)
    if options.threshold is not None:
        given["threshold"] = _threshold(options.threshold)
    return Deciding(**given)


def overruled(kept: Deciding, given: Deciding) -> Deciding:
    """An empty --rank ends the ranking that a model keeps."""
    changes = {name: value for name, value in vars(given).items() if value is not None}
    rivals = [other for pair in RIVALS for own, other in (pair, pair[::-1]) if own in changes]
    rivals += ["budget"] * (given.rank == "")
    deciding = replace(kept, **dict.fromkeys(rivals) | changes)
    if deciding.budget and not deciding.rank:
        raise UsageError("--budget chooses the top of a ranking. Name its class with --rank.")
    return deciding


def make_rule(
    engine: Engine,
    model: Model,
    counts: Counts | None,
    given: Deciding = Deciding(),  # noqa: B008 - frozen
) -> Rule:
    """Without `counts` it gives no reasons."""
    label, deciding = model.label, overruled(model.deciding, given)
    promise = make_promise(model, deciding.precision) if deciding.precision else None
    reasons = (deciding.reasons or 0) if counts else 0
    return Rule(
        None if deciding.cost is None else _costs(engine, label, deciding.cost),
        deciding.threshold and _placed_threshold(engine, label, *deciding.threshold),
        promise.min_confidence if promise else deciding.min_confidence,
        promise,
        _place(engine, label, deciding.rank, "--rank") if deciding.rank else None,
        Budget.of(deciding.budget) if deciding.budget else None,
        deciding.top or 1,
        reasons,
        find_facts(engine, model, counts) if counts and reasons else None,
    )


def _costs(
    engine: Engine, label: Label, rows: Sequence[tuple[str, str, float]]
) -> dict[tuple[str, str], float]:
    named = _classes(engine, label, [name for row in rows for name in row[:2]], "--cost")
    costs = {(named[actual], named[predicted]): cost for actual, predicted, cost in rows}
    if len(costs) < len(rows):
        raise DataError("--cost has a pair of classes twice. Keep one cost for each pair.")
    return costs


def _placed_threshold(engine: Engine, label: Label, name: str, share: float) -> tuple[int, float]:
    if len(label.classes) != 2:
        raise DataError(
            f"--threshold is for two classes, and there are {len(label.classes)}. Use --cost."
        )
    return _place(engine, label, name, "--threshold"), share


def _place(engine: Engine, label: Label, name: str, option: str) -> int:
    return label.classes.index(_classes(engine, label, [name], option)[name])


def _classes(engine: Engine, label: Label, names: Sequence[str], option: str) -> dict[str, str]:
    matched = match_classes(engine, names, label.classes, label.matching)
    if not (unknown := [n for n in dict.fromkeys(names) if matched[n] not in label.classes]):
        return matched
    if not (typed := _typed_classes(engine, label, unknown)):
        raise DataError(
            f"{option} names {listed(unknown)}, but the classes are {listed(label.classes)}."
        )
    return matched | typed


def _typed_classes(engine: Engine, label: Label, names: Sequence[str]) -> dict[str, str]:
    """The classes that some numbers or dates mean, if they can be read as classes in one way."""
    from bayesdb.scoring.cost_files import typed_spellings

    found: list[dict[str, str]] = []
    for typed in typed_spellings(engine.local, names) if label.family != Family.TEXT else ():
        matched = match_classes(engine, typed.values(), label.classes, label.matching)
        classes = {name: matched[typed[name]] for name in names}
        if set(classes.values()) <= set(label.classes) and classes not in found:
            found.append(classes)
    return found[0] if len(found) == 1 else {}


def _threshold(given: str | Mapping[object, float]) -> tuple[str, float]:
    try:
        [(name, share)] = [given.rsplit("=", 1)] if isinstance(given, str) else given.items()
        if 0 <= float(share) <= 1:
            return str(name), float(share)
    except (AttributeError, TypeError, ValueError):
        pass
    raise UsageError(f"--threshold is {quoted(given)}. Give a class and a share, as in yes=0.2.")


def _cost_rows(engine: Engine, given: GivenCosts) -> tuple[tuple[str, str, float], ...]:
    if isinstance(given, list | tuple):
        rows = [*map(_cells, given)]
    elif isinstance(given, Mapping):
        rows = [(*_cells(pair), cost) for pair, cost in given.items()]
    else:
        from bayesdb.scoring.cost_files import read_costs

        rows = read_costs(engine.local, given)
    for row in rows:
        is_whole = len(row) == 3 and None not in row[:2]
        if not (is_whole and isinstance(row[2], Real | Decimal) and math.isfinite(row[2])):
            cells = ("" if cell is None else cell for cell in row)
            raise DataError(
                f"--cost has the row {listed(cells)}. Give rows of actual class, predicted class "
                "and a number."
            )
    return tuple((str(actual), str(predicted), float(cost)) for actual, predicted, cost in rows)


def _cells(given: object) -> Row:
    """A lone value is one cell, so that "no" is not taken for the classes n and o."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
