"""Standard input as a table that arrives bit by bit: its header, its rows and its footer."""

import codecs
import io
import re
import select
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from bayesdb.api.predict import Predictor, cut_line
from bayesdb.files.footer import find_footer
from bayesdb.files.raw import file_errors
from bayesdb.files.rows import ROWS_JUDGED, Row, is_blank, is_number, name_key, stripped

_PATIENCE = 1.0  # seconds; a writer that pauses for longer may be waiting for its answer
_KEPT_BYTES = 32 << 20  # of rows to check a total against; a stream may never end
_LAST_ROWS = 100  # more than `find_footer` looks at


def arrivals(recode_from: str | None) -> Iterator[list[bytes]]:
    """The whole lines that are there to read, without waiting for more. Recoded ones are UTF-8."""
    rest = b""
    for block in _blocks(recode_from):
        lines = (rest + block).splitlines(keepends=True)
        rest = b"" if block.endswith(b"\n") else lines.pop()  # a last \r may yet get its \n
        yield lines
    yield [rest] if rest else []


def _blocks(recode_from: str | None) -> Iterator[bytes]:
    blocks = iter(lambda: sys.stdin.buffer.read1(1 << 22), b"")  # type: ignore[union-attr]
    if recode_from:
        blocks = map(str.encode, codecs.iterdecode(blocks, recode_from))
    with file_errors("standard input", recode_from):
        yield from blocks


def is_paused() -> bool:
    """Whether the input neither goes on nor ends."""
    try:
        return not select.select([sys.stdin], [], [], _PATIENCE)[0]
    except io.UnsupportedOperation:  # it is in memory
        return False
    except OSError:  # Windows cannot tell
        return True


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str | None
    """None for spaces, and for a single column."""

    @classmethod
    def find(cls, line: str, predictor: Predictor) -> "Header | None":
        """That of a line which names every column of the model."""
        cuts = {mark: [*map(name_key, cut_line(line, mark))] for mark in "\t,;" if mark in line}
        if not predictor.reads_text:
            names = predictor.header_order(line)
            separator = next((mark for mark in cuts if cuts[mark] == names), None)
            return cls(names, separator) if names else None
        # A text may mention its column's name, but has a space after a comma.
        known = {*map(name_key, predictor.model.training.columns)}
        for mark, names in cuts.items():
            is_prose = f"{mark} " in line and len(known.intersection(names)) < 2
            if name_key(predictor.columns[0]) in names and len(names) > 1 and not is_prose:
                return cls(names, mark)
        return None

    @staticmethod
    def lacking(line: str, predictor: Predictor) -> list[str]:
        """The model's columns that a line leaves out, if most of its cells name other columns."""
        known = {name_key(name) for name in predictor.model.training.columns if not is_number(name)}
        for mark in filter(line.__contains__, "\t,;" if predictor.reads_text else "\t,; "):
            cells = [*filter(None, (name_key(cell.strip(' "')) for cell in line.split(mark)))]
            if len(named := known.intersection(cells)) >= max(2, len(cells) / 2):
                return [name for name in predictor.columns if name_key(name) not in named]
        return []

    def is_evident(self, predictor: Predictor) -> bool:
        """Whether it names two of training's columns, which no row does by chance."""
        return len({*map(name_key, predictor.model.training.columns)} & {*self.names}) > 1

    def values(self, line: str, predictor: Predictor) -> list[str]:
        """A line that has the header's separator is cut at nothing else."""
        mark, width = self.separator, len(self.names)
        if not mark or mark not in line:
            return predictor.split(line, width)
        if len(values := cut_line(line, mark)) == width:
            return values
        with_amounts = predictor.split(line, width)  # which keeps $1,200 whole
        return with_amounts if mark.join(with_amounts).count(mark) == line.count(mark) else values

    def cells(self, line: str, predictor: Predictor) -> list[str]:
        """As a file would have them, in which a note is one cell."""
        return cut_line(line, self.separator) if self.separator else self.values(line, predictor)


class RowJoiner:
    """Joins the lines of a row in which a quoted value has line breaks."""

    def __init__(self, separator: str) -> None:
        self.open_lines: list[bytes] = []
        quoted, rest = r'"(?:[^"]|"")*+', f"[^{separator}]*+{separator}"
        self._ends_open = re.compile(rf'(?: *+(?:{quoted}"|(?!")){rest})*+ *{quoted}'.encode())

    def whole_rows(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            text = b'"' + line if self.open_lines else line
            if b'"' in text and self._ends_open.fullmatch(text):
                self.open_lines.append(line)
            elif self.open_lines:
                yield b"".join([*self.open_lines, line])
                self.open_lines = []
            else:
                yield line


class Ending:
    """Tells which rows `load` would leave out as notes or totals, if the input ended here."""

    def __init__(self, cells: Callable[[bytes], Row]) -> None:
        self._cells = cells
        self._first: list[bytes] = []
        self._later = deque[bytes](maxlen=_LAST_ROWS)
        self._sample: list[Row] = []
        self._room = _KEPT_BYTES

    def add(self, rows: Sequence[bytes]) -> None:
        (self._first if self._room > 0 else self._later).extend(rows)
        self._room -= sum(map(len, rows))
        filled = (stripped(cells) for cells in map(self._cells, rows) if not is_blank(cells))
        self._sample += islice(filled, ROWS_JUDGED - len(self._sample))

    def start_of_footer(self, unanswered: Sequence[bytes]) -> int:
        """Its place among the last rows that were added."""
        last = [*self._first[-_LAST_ROWS:], *self._later][-_LAST_ROWS:]
        footer = find_footer(
            self._sample,
            map(self._cells, last),
            lambda: map(self._cells, chain(self._first, self._later)),
        )
        start, left = len(unanswered), len(footer)
        while start and left:
            start -= 1
            left -= not is_blank(self._cells(unanswered[start]))
        return start
