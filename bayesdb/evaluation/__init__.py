"""How good predictions are: metrics, cross-validation and reports."""
