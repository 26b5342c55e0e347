"""Writes a query's rows to a file, whole or not at all."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import ROW, Column, Family, Name, Sql
from bayesdb.errors import DataError, UsageError, quoted, refuse_password
from bayesdb.files.overwriting import sparing

_COPY_OPTIONS = {
    ".csv": "FORMAT csv, HEADER",
    ".tsv": "FORMAT csv, HEADER, DELIMITER '\t'",
    ".parquet": "FORMAT parquet",
    ".jsonl": "FORMAT json",
    ".ndjson": "FORMAT json",
    ".json": "FORMAT json, ARRAY",
}
_SUFFIXES = (*_COPY_OPTIONS, ".xlsx")

_FORMULA = r"[ \t\r\n]*[-+=@]"
"""The start of a text that a spreadsheet would run, unless the whole text is `_HARMLESS`."""
_HARMLESS = r"[ \t\r\n]*(?:[-+][$€£]?[0-9., ]*(?:[eE][-+]?[0-9]+)?%?|[-+]+|[=@])"


def check_output(path: str | os.PathLike[str]) -> None:
    """Fails now if `write` is sure to fail later."""
    refuse_password("--output", path)
    target, name = Path(path).expanduser(), quoted(os.fspath(path), 200)
    if target.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"Cannot tell the format of {name}. End it in {', '.join(_SUFFIXES)}.")
    if not target.parent.is_dir():
        raise UsageError(f"The folder of {name} does not exist. Make it, or give another --output.")
    if target.is_dir():
        raise UsageError(f"{name} is a folder. Give --output the name of a file.")


def write(engine: DuckEngine, query: Sql, path: str | os.PathLike[str]) -> int:
    """Writes the rows in the query's order, and returns how many there were."""
    check_output(path)
    engine.activity = f"Writing {Path(path).name}"
    with replacing(path) as draft, sparing(engine, path, [query.text]):
        columns = [column for column in engine.columns(query) if column.name != ROW]
        if not columns:
            raise DataError(
                f"{ROW} is never written to a file. Select another column, or rename it."
            )
        if draft.suffix == ".xlsx":
            from bayesdb.files.sheet_writing import write_sheet

            return write_sheet(engine, query, columns, draft)
        return _copy(engine, query, columns, draft)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    target = Path(path).expanduser().resolve()
    try:
        with TemporaryDirectory(prefix=".bayesdb-", dir=target.parent) as folder:
            draft = Path(folder, f"draft{Path(path).suffix.lower()}")
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise DataError(
            f"Cannot write {quoted(os.fspath(path), 200)}: {error.strerror}. "
            "Make room or allow writing there, or give another --output."
        ) from error


def _copy(engine: DuckEngine, query: Sql, columns: list[Column], path: Path) -> int:
    values = [_exported(engine, column, path.suffix) for column in columns]
    options = Sql(_COPY_OPTIONS[path.suffix])
    copy = engine.render("files/copy", query=query, values=values, path=str(path), options=options)
    return int(engine.value(copy))


def _exported(engine: DuckEngine, column: Column, suffix: str) -> Sql:
    value, name = engine.sql("{}", column), column.name
    if suffix in (".csv", ".tsv"):
        if re.match(_FORMULA, name) and not re.fullmatch(_HARMLESS, name):
            name = f"'{name}"
        if column.family in (Family.TEXT, Family.OTHER):
            text = engine.macro("as_text", column)
            value = engine.render("files/guarded", text=text, formula=_FORMULA, harmless=_HARMLESS)
    elif suffix == ".parquet" and column.type.endswith("HUGEINT"):
        # What sum() returns, and DuckDB would write as a double.
        value = engine.sql("CAST({} AS DECIMAL(38, 0))", column)
    return engine.sql("{} AS {}", value, Name(name))
