"""The other tables that a model takes features from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RelatedTable:
    name: str
