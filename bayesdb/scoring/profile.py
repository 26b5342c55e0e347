"""What the rows to score hold in the columns of a model. It serves any model of those features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Source
from bayesdb.engines.writer import Writer
from bayesdb.errors import DataError, listed, quoted
from bayesdb.features.checks import Checked, check_values
from bayesdb.features.feature import Feature
from bayesdb.features.values import count_values
from bayesdb.model.definition import Model
from bayesdb.related.attaching import Opened, attach, open_related


@dataclass(frozen=True)
class Profile:
    """Of rows that will be there only when the query runs, nothing is known but the source."""

    source: Source
    rows: int = 0
    counted: Name | None = None
    """The values of the categories, as `count_values` gives them."""
    checked: Mapping[str, Checked] = field(default_factory=dict)
    complete: frozenset[Feature] = frozenset()
    distinct: Mapping[Feature, int] = field(default_factory=dict)
    faults: Sequence[str] = ()
    """What shows that a related table no longer fits the rows, each without a full stop."""
    notes: Sequence[str] = ()


def take_profile(
    engine: Engine, model: Model, source: Source, related: Sequence[Opened] | None = None
) -> Profile:
    """Refuses rows that the model cannot score. The profile's source has the related features.

    A caller that scores many times may have opened the model's `related` tables already.
    """
    attached = attach(engine, related or open_related(engine, model.related), source)
    source = attached.source
    engine.activity = f"Checking {source.title}"
    _check_columns(model, source)
    checked, categories = (
        check_values(engine, source, model.features, allow_words=True),
        model.categories,
    )
    counted = count_categories(engine, model, source)
    found = engine.rows(engine.render("scoring/profile", counted=counted)) if counted else []
    size = engine.sql("SELECT count(*) FROM {}", source)
    if not (rows := int(found[0][1] if found else engine.value(size))):
        raise DataError(f"{quoted(source.title)} has no rows. Load some rows to classify.")
    complete = {categories[i] for i, _, empty, _ in found if not empty}
    full = {name for name, own in checked.items() if own.present == rows}
    others = set(model.features) - set(categories.values())
    complete |= {feature for feature in others if full.issuperset(feature.column_names)}
    distinct = {categories[i]: spellings for i, _, _, spellings in found}
    findings = attached.faults, attached.notes
    return Profile(source, rows, counted, checked, frozenset(complete), distinct, *findings)


def count_categories(writer: Writer, model: Model, source: Source) -> Name | None:
    values = {i: feature.read(writer, source) for i, feature in model.categories.items()}
    return count_values(writer, source, values) if values else None


def _check_columns(model: Model, source: Source) -> None:
    needed = dict.fromkeys(name for feature in model.features for name in feature.column_names)
    missing = [name for name in needed if not source.find(name)]
    if not missing:
        return
    them = "it" if len(missing) == 1 else "them"
    fix = f"Add {them}, or train without {them} (--ignore)."
    if (suspects := model.training.suspects) and set(missing) & set(suspects.columns):
        fix = suspects.advice
    elif len(missing) == 1 and model.label.guessed and source.find(model.label.column):
        fix = (
            f"If that is the label, say so with --label {quoted(missing[0])}. Otherwise a{fix[1:]}"
        )
    raise DataError(f"{quoted(source.title)} has no column {listed(missing)}. {fix}")
