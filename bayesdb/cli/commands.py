"""The application with all its commands, in the order in which help lists them."""

# isort: off
from bayesdb.cli import table_commands, related_commands, classify_commands  # noqa: F401
from bayesdb.cli import validation_commands, measuring_commands, model_commands  # noqa: F401
from bayesdb.cli.app import app

__all__ = ["app"]
