"""Hands an input to the reader of its format, which is imported only when it is needed."""

import importlib
import shutil
import sys
from pathlib import Path

from bayesdb.files.cells import Cells, Reader, file_errors
from bayesdb.files.options import format_of
from bayesdb.files.typed import read_frame

_MODULES = {"json": "records", "excel": "workbook", "arff": "arff", "parquet": "typed"}


def open_input(reader: Reader, item: object) -> Cells:
    """`item` is a file, a folder of documents, "-" for standard input, or a frame."""
    if not isinstance(item, Path | str):
        return read_frame(reader, item)
    origin = str(item) if isinstance(item, Path) else "standard input"
    with file_errors(origin):
        if isinstance(item, str):
            module, path = "delimited", _copy_stdin(reader)
        elif item.is_dir():
            module, path = "documents", item
        else:
            module, path = _MODULES.get(format_of(item) or "", "delimited"), reader.unpacked(item)
        cells: Cells = importlib.import_module(f"bayesdb.files.{module}").read(reader, path, origin)
    return cells


def _copy_stdin(reader: Reader) -> Path:
    path = reader.new_file()
    with path.open("wb") as file:
        if sys.stdin.isatty():
            while (line := sys.stdin.buffer.readline()).strip():
                file.write(line)
        else:
            shutil.copyfileobj(sys.stdin.buffer, file)
    return path
