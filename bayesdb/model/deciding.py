"""The deciding options that are kept with a model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Deciding:
    min_confidence: float | None = None
