"""What must change in a model that leaves its database."""

from dataclasses import replace

from bayesdb.engines.dialect import Dialect
from bayesdb.model.definition import Label


def portable_label(label: Label, source: Dialect, target: Dialect) -> Label:
    """The label in a type that any database of a dialect has, unlike an enum or a domain."""
    if label.family.temporal and source.has_zone(label.type):
        return replace(label, type=target.macro("zoned_type").text)
    return replace(label, type=target.type_of(label.family))
