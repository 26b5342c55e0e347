"""From what the user named (files, folders, globs, frames) to the tables they will become."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bayesdb.errors import DataError, UsageError, listed, quoted
from bayesdb.files.options import format_of, uncompressed

STDIN = "-"
DEFAULT_FOLDER = "data"
DEFAULT_TABLE = "train"

NOT_DATA = re.compile(r"\.|~\$|readme\b|licen[cs]e(\.|\b(.*\.txt|[^.]*)$)", re.IGNORECASE)
"""Hidden files, Excel's lock files, read-mes and licences; but not license-plates.csv."""


@dataclass(frozen=True)
class TableInputs:
    """The inputs of one table: paths, `STDIN` or frames."""

    table: str
    origin: str
    inputs: Sequence[object]


def stem(source: object) -> str:
    """The name of the table that a source becomes."""
    if not isinstance(source, str | os.PathLike) or source == STDIN:
        return DEFAULT_TABLE
    path = Path(source)
    if path.is_dir():
        return path.resolve().name
    name = uncompressed(path).stem
    if _is_glob(path):
        name = re.sub(r"\[.*?\]|[*?]", "", name).strip("_-. ")
        return name or stem(path.parent)
    return name


def find_sources(given: Sequence[object], table: str | None, documents: bool) -> list[TableInputs]:
    """One source per table. With a table's name, everything given goes into that table."""
    sources = [source for item in given or [DEFAULT_FOLDER] for source in _expand(item, documents)]
    if table is not None:
        inputs = [item for source in sources for item in source.inputs]
        return [TableInputs(table, ", ".join(source.origin for source in sources), inputs)]
    first: dict[str, TableInputs] = {}
    for source in sources:
        if (other := first.setdefault(source.table.lower(), source)) is not source:
            raise UsageError(
                f"{listed([other.origin, source.origin])} would both become table "
                f"{quoted(source.table)}. Load them one by one, or join them with --table."
            )
    return sources


def in_natural_order(paths: Sequence[Path]) -> list[Path]:
    """part2 before part10."""
    return sorted(paths, key=lambda p: (re.sub(r"\d+", lambda n: n[0].zfill(20), str(p)), p))


def _expand(item: object, documents: bool) -> list[TableInputs]:
    if isinstance(item, TableInputs):
        return [item]
    is_path = isinstance(item, str | os.PathLike) and item != STDIN
    path = Path(item).expanduser() if is_path else None  # type: ignore[arg-type]
    if documents:
        if not path or not path.is_dir():
            raise UsageError(
                f"{quoted(item)} is not a folder. Give --documents one with a subfolder per class."
            )
        return [TableInputs(stem(path), str(path), [path])]
    if not path:
        origin = "standard input" if isinstance(item, str) else type(item).__name__
        return [TableInputs(DEFAULT_TABLE, origin, [item])]
    if path.is_dir():
        return [TableInputs(stem(file), str(file), [file]) for file in _table_files(path)]
    files = [path]
    if _is_glob(path):
        files = in_natural_order([*map(Path, glob.glob(str(path), recursive=True))])  # noqa: PTH207
        # Links between folders lead to the same file by several paths.
        first = {file.parent.resolve() / file.name: file for file in reversed(files)}
        files = in_natural_order([*first.values()])
    if not (files := [file for file in files if file.exists() and not file.is_dir()]):
        raise DataError(
            f"There is no file or folder {quoted(path, 200)}. Give the path of a table file."
        )
    return [TableInputs(stem(path), str(path), files)]


def _table_files(folder: Path) -> list[Path]:
    files = [
        path
        for path in folder.iterdir()
        if format_of(path) and path.is_file() and not NOT_DATA.match(path.name)
    ]
    # An archive often lies beside what was unpacked from it.
    files = [f for f in files if f.suffix.lower() != ".zip" or f.with_suffix("") not in files]
    if not files:
        raise DataError(
            f"The folder {quoted(folder, 200)} holds no table files. Name the files, "
            "or give --documents if its subfolders hold texts."
        )
    return in_natural_order(files)


def _is_glob(path: Path) -> bool:
    return bool(re.search(r"[*?[]", str(path))) and not path.exists()
