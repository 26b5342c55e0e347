"""What `explain` says of a model as a whole."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from bayesdb.engines.base import Engine
from bayesdb.model.definition import Model
from bayesdb.model.rarity import common_keys, concealed, is_tiny
from bayesdb.terms.base import TopValue, Weights, by_kind


@dataclass(frozen=True)
class Explanation:
    model: Model
    columns: dict[str, float]
    """Each column's share of the model's evidence, largest first."""
    class_shares: dict[str, float]
    pointers: dict[str, list[TopValue]]

    def to_dict(self) -> dict[str, Any]:
        model = self.model.to_dict()
        if not is_tiny(self.model):  # a note that quotes a value may quote a rare one
            model["notes"] = [note for note in model["notes"] if '"' not in note]
        return {
            "model": model,
            "columns": self.columns,
            "class_shares": self.class_shares,
            "pointers": {name: [*map(asdict, found)] for name, found in self.pointers.items()},
        }


def explain_model(engine: Engine, model: Model, weights: Weights, top: int) -> Explanation:
    counts, classes = weights.counts, model.label.classes
    columns = dict.fromkeys(model.training.kinds, 0.0)
    for kind, terms in by_kind({i: t for i, t in model.used.items() if i in weights.terms}):
        for feature, deviation in kind.importance(terms, engine, weights):
            for name in feature.column_names:
                columns[name] += deviation / len(feature.column_names)
    total, found = sum(columns.values()) or 1.0, defaultdict(list)
    # A number's ranges tell of the classes even where the model has no use for them.
    shown = enumerate(concealed(engine, model, counts).terms)
    common = common_keys(engine, model, counts)
    for kind, terms in by_kind({i: t for i, t in shown if t.estimates or not t.category}):
        for k, value in kind.top_values(terms, engine, counts, common, top):
            found[k].append(value)
    return Explanation(
        model,
        {name: part / total for name, part in sorted(columns.items(), key=lambda item: -item[1])},
        dict(zip(classes, counts.shares, strict=True)),
        {
            name: sorted(found[k], key=lambda value: (-value.strength, value.description))[:top]
            for k, name in enumerate(classes)
        },
    )
