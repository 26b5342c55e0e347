"""Reads Weka's ARFF files, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bayesdb.errors import DataError, quoted
from bayesdb.files.cells import TEXT, Cells, Reader, bounded_lines, check_width

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},'"]|[^\s{{}},%]+""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES = {"numeric": None, "real": None, "integer": None, "date": None, "string": TEXT, "{": TEXT}


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str | None
    absent: str
    """Its value in a sparse row that leaves it out."""


class _Fault(Exception):
    """What is wrong with the current line."""


def read(reader: Reader, path: Path, origin: str) -> Cells:
    line_number = 0

    def tokenised(lines: Iterator[str]) -> Iterator[list[str]]:
        nonlocal line_number
        for line in lines:
            line_number += 1
            if tokens := [token for token in _TOKEN.findall(line) if token[0] != "%"]:
                yield tokens

    with reader.open_text(path) as file:
        lines = tokenised(bounded_lines(file, origin))
        try:
            attributes = _attributes(lines, origin)
            query = reader.spool((_row(x, attributes) for x in lines), len(attributes), origin)
        except _Fault as fault:
            raise DataError(f"Line {line_number:,} of {origin} {fault}. Correct it.") from None
    return Cells(origin, query, [a.name for a in attributes], [a.type for a in attributes])


def _attributes(lines: Iterator[list[str]], origin: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for keyword, *rest in lines:
        if keyword.lower() == "@data" and attributes and not rest:
            return attributes
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise _Fault("is not an @attribute with a name and a type")
        name, kind, *values = rest
        if kind.lower() not in _TYPES:
            raise _Fault(f"has the type {quoted(kind)}, not numeric, nominal, string or date")
        absent = "0" if kind.lower() in ("numeric", "real", "integer") else ""
        if kind == "{" and len(values) > 1:
            absent = _value(values[0])
        attributes.append(_Attribute(_value(name), _TYPES[kind.lower()], absent))
        check_width(len(attributes), origin)
    raise DataError(f"{origin} has no @data line. Check that it is a whole ARFF file.")


def _row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    if "{" in tokens[1:]:
        raise _Fault("has an instance weight, which must be an attribute of its own for --weight")
    values = [token for token in tokens if token != ","]
    if values[:1] != ["{"]:
        if len(values) != len(attributes):
            raise _Fault(f"has {len(values)} values for {len(attributes)} attributes")
        return [*map(_value, values)]
    if values[-1] != "}" or len(values) % 2:
        raise _Fault("is not a sparse row such as {0 red, 3 1.5}")
    row = [attribute.absent for attribute in attributes]
    for index, value in zip(values[1:-1:2], values[2:-1:2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row):
            raise _Fault(f"has the index {quoted(index)}, outside 0 to {len(row) - 1}")
        row[int(index)] = _value(value)
    return row


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token == "?" else token
    if len(token) == 1:
        raise _Fault("opens a quote that does not close")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
