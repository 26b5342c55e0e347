"""Putting text on a terminal or into a pipe: safe characters, aligned columns, JSON."""

import math
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TextIO

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def safe(text: object, keep_lines: bool = False) -> str:
    """Text with its control characters spelt out, so that data cannot steer a terminal."""

    def spell(match: re.Match[str]) -> str:
        return "\n" if keep_lines and match[0] == "\n" else repr(match[0])[1:-1]

    return _CONTROLS.sub(spell, str(text))


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def page_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def shortened(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    from rich.cells import set_cell_size

    tail = text[-(width // 4) :]  # long names often differ only at their end
    return f"{set_cell_size(text, width - 1 - width_of(tail))}…{tail}"


def grid(rows: Sequence[Sequence[object]], left: Collection[int] = (0,)) -> list[str]:
    """Rows as aligned lines. The columns in `left` are aligned left, the others right."""
    cells = [[safe(cell) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]

    def padded(i: int, cell: str) -> str:
        space = " " * (widths[i] - width_of(cell))
        return cell + space if i in left else space + cell

    return ["  ".join(padded(i, cell) for i, cell in enumerate(row)).rstrip() for row in cells]


def paragraph(text: str, indent: str = "") -> list[str]:
    """A sentence, wrapped on a terminal. In a pipe it stays one line, for grep."""
    if not sys.stdout.isatty():
        return [safe(text)]
    return textwrap.wrap(safe(text), page_width(), subsequent_indent=indent, break_on_hyphens=False)


def bold(line: str) -> str:
    return f"\x1b[1m{line}\x1b[0m" if sys.stdout.isatty() and not os.getenv("NO_COLOR") else line


def bold_paragraph(text: str) -> list[str]:
    return [*map(bold, paragraph(text))]


def headed(lines: list[str]) -> list[str]:
    """The lines of a grid, with the first in bold."""
    return [bold(lines[0]), *lines[1:]]


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def show(lines: Iterable[str], stream: TextIO | None = None) -> None:
    (stream or sys.stdout).writelines(f"{line}\n" for line in lines)


def warn(message: str) -> None:
    show([safe(message, keep_lines=True)], sys.stderr)


def use_utf8() -> None:
    """For SQL and JSON that a program will read: a backslash escape would change their meaning."""
    if not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]


def show_json(document: object) -> None:
    import json

    use_utf8()
    text = _as_json(document, json.JSONEncoder(ensure_ascii=False, default=str).encode)
    show([_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)])


def _as_json(value: Any, encode: Callable[[object], str]) -> str:
    """Unlike the json module, it writes NaN as null, and a decimal with all of its digits."""
    if isinstance(value, dict):
        pairs = (f"{encode(str(key))}: {_as_json(item, encode)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_as_json(item, encode) for item in value)}]"
    if isinstance(value, int) or not hasattr(value, "as_integer_ratio"):
        return encode(value)
    if not math.isfinite(value):
        return "null"
    return str(value if isinstance(value, float) or value != int(value) else int(value))
