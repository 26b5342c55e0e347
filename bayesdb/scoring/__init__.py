"""From a model and rows to scores, decisions and stored results."""
