# Made by `make docs` from the dataclasses that declare the options. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

class Reading(TypedDict, total=False):
    delimiter: str | None
    header: bool | None
    columns: Sequence[str] | None
    skip: int | None
    missing: Sequence[str] | None
    decimal: str | None
    date_order: str | None
    sheet: str | None
    encoding: str | None

class Deciding(TypedDict, total=False):
    cost: str | PathLike[str] | Mapping[tuple[Any, Any], float] | list[tuple[str, str, float]] | None
    threshold: str | Mapping[Any, float] | None
    min_confidence: float | None
    precision: float | None
    rank: str | int | None
    budget: str | int | None
    top: int | None
    reasons: int | None

class Training(TypedDict, total=False):
    cost: str | PathLike[str] | Mapping[tuple[Any, Any], float] | list[tuple[str, str, float]] | None
    threshold: str | Mapping[Any, float] | None
    min_confidence: float | None
    precision: float | None
    rank: str | int | None
    budget: str | int | None
    top: int | None
    reasons: int | None
    delimiter: str | None
    header: bool | None
    columns: Sequence[str] | None
    skip: int | None
    missing: Sequence[str] | None
    decimal: str | None
    date_order: str | None
    sheet: str | None
    encoding: str | None
    label: str | None
    ignore: str | Sequence[str]
    categorical: str | Sequence[str]
    numeric: str | Sequence[str]
    text: str | Sequence[str]
    weight: str | None
    time: str | None
    group: str | None
    with_: str | Sequence[str]
    method: str | None
    alpha: float | None
    m: float | str | None
    prior: str | Mapping[Any, float] | None
    text_model: str | None
    tokens: str | None
    ngrams: int | None
    stop_words: str | PathLike[str] | Sequence[str] | None
    case_sensitive: bool

class Classifying(TypedDict, total=False):
    output: str | PathLike[str] | None
    keep: str | Sequence[str]
    append: bool
    allow_drift: bool
    cost: str | PathLike[str] | Mapping[tuple[Any, Any], float] | list[tuple[str, str, float]] | None
    threshold: str | Mapping[Any, float] | None
    min_confidence: float | None
    precision: float | None
    rank: str | int | None
    budget: str | int | None
    top: int | None
    reasons: int | None
    delimiter: str | None
    header: bool | None
    columns: Sequence[str] | None
    skip: int | None
    missing: Sequence[str] | None
    decimal: str | None
    date_order: str | None
    sheet: str | None
    encoding: str | None
    label: str | None
    ignore: str | Sequence[str]
    categorical: str | Sequence[str]
    numeric: str | Sequence[str]
    text: str | Sequence[str]
    weight: str | None
    time: str | None
    group: str | None
    with_: str | Sequence[str]
    method: str | None
    alpha: float | None
    m: float | str | None
    prior: str | Mapping[Any, float] | None
    text_model: str | None
    tokens: str | None
    ngrams: int | None
    stop_words: str | PathLike[str] | Sequence[str] | None
    case_sensitive: bool
