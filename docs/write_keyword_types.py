"""Prints bayesdb/api/keyword_types.pyi: a type checker cannot make keywords of a dataclass."""

import re
from dataclasses import fields
from inspect import formatannotation

from bayesdb import Database
from bayesdb.scoring.options import DecisionOptions

print("""# Made by `make docs` from the dataclasses that declare the options. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict""")
for name, groups in {
    "Reading": Database.load.groups,
    "Deciding": [DecisionOptions],
    "Training": Database.train.groups,
    "Classifying": Database.classify.groups,
}.items():
    print(f"\nclass {name}(TypedDict, total=False):")
    for field in (field for group in groups for field in fields(group)):
        print(f"    {field.name}:", re.sub(r"\w+\.", "", formatannotation(field.type)))
