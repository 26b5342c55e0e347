"""Held-out figures from folds, for a model that has none from tuning but must keep a precision."""

_FOLDS = 10  # their models have most of the rows, so they are about as sure as the last
_STEPS = 200  # a cut between two steps then moves under 0.5% of the rows
