"""The stored formats, and the way from each to the next. docs/tables.md describes the newest."""

from typing import Any

from bayesdb.errors import DataError, quoted

FORMAT_VERSION = 3

_KINDS_OF_1 = {
    "CategoryTerm": "category",
    "WordTerm": "words",
    "GaussianTerm": "gaussian",
    "CellTerm": "cells",
    "JointTerm": "joint",
}


def check_format(model: str, version: int) -> None:
    if version > FORMAT_VERSION:
        raise DataError(
            f"The model {quoted(model)} is stored in format {version}, and this bayesdb reads "
            f"formats up to {FORMAT_VERSION}. Upgrade bayesdb."
        )


def upgrade_definition(stored: dict[str, Any], version: int) -> dict[str, Any]:
    """A model's definition as the newest format has it."""
    if version > 1:
        return stored
    # Format 1 tags objects with Python class names, and repeats each feature in every term.
    features = [old | {"transform": old["part"]} for old in stored["attributes"]]
    places = {(old["column"], old["part"]): place for place, old in enumerate(features)}

    def upgraded(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(upgraded, value)]
        if not isinstance(value, dict):
            return value
        new = {key: upgraded(item) for key, item in value.items()}
        if old := value.get("attribute"):
            new["feature"] = places[old["column"], old["part"]]
        return new | ({"form": "log_ratio"} if value.get("form") == "lift" else {})

    terms = [upgraded(term) | {"kind": _KINDS_OF_1[term["is"]]} for term in stored["terms"]]
    return stored | {"features": features, "terms": terms}
