"""The loop of `bayesdb predict`: lines in, classes out."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bayesdb.cli.terminal import safe, show, warn
from bayesdb.errors import DataError, quoted

if TYPE_CHECKING:
    from bayesdb.scoring.predictor import Given, Predictor

Answer = tuple[str, float]


def answer_lines(predictor: Predictor, encoding: str | None, echo: bool) -> list[Answer]:
    """Answers standard input until it ends. With `echo` they are printed at once, else returned."""
    loop = _Loop(predictor, encoding or "utf-8-sig", echo)
    if not sys.stdin.isatty():
        for lines in _arrivals():
            loop.answer(lines)
        return loop.answers
    wanted = "a text" if predictor.reads_text else " ".join(predictor.columns)
    warn(f"Type {wanted} to get its {predictor.model.label.column}. A blank line ends.")
    while True:
        sys.stderr.write("> ")
        sys.stderr.flush()
        if not (line := sys.stdin.buffer.readline()).strip():
            return loop.answers
        try:
            loop.answer([line])
        except DataError as error:
            warn(f"Error: {error}")


def _arrivals() -> Iterator[list[bytes]]:
    """The whole lines that are there to read, without waiting for more."""
    rest = b""
    while block := sys.stdin.buffer.read1(1 << 22):  # type: ignore[union-attr]
        lines = (rest + block).splitlines(keepends=True)
        rest = b"" if block.endswith(b"\n") else lines.pop()  # a last \r may yet get its \n
        yield lines
    yield [rest] if rest else []


class _Loop:
    def __init__(self, predictor: Predictor, encoding: str, echo: bool) -> None:
        self.answers: list[Answer] = []
        self._predictor, self._encoding, self._echo = predictor, encoding, echo
        self._lines_done = 0
        self._header: list[str] | None = None
        self._warned: set[str] = set()

    def answer(self, lines: list[bytes]) -> None:
        """Answers all lines before the first bad one, which halving finds."""
        try:
            rows = [row for i, line in enumerate(lines) if (row := self._row(line, i)) is not None]
            result = self._predictor.predict(rows)
        except DataError as error:
            if len(lines) == 1:
                self._lines_done += 1
                raise DataError(f"Line {self._lines_done:,}: {error}") from error
            self.answer(lines[: len(lines) // 2])
            self.answer(lines[len(lines) // 2 :])
            return
        self._lines_done += len(lines)
        for column, value in result.unseen.items():
            if column not in self._warned or sys.stdin.isatty():
                warn(f"Note: training has no {column} {quoted(value)}; the other columns decide.")
        self._warned.update(result.unseen)
        if self._echo:
            show(map(safe, result.classes))
            sys.stdout.flush()
        else:
            self.answers += zip(result.classes, result.confidences, strict=True)

    def _row(self, raw: bytes, place: int) -> Given | None:
        try:
            line = raw.decode(self._encoding).strip("\r\n")
        except UnicodeError as error:
            raise DataError("It is not UTF-8. Name its encoding with --encoding.") from error
        if not line.strip(" \t,;") and not self._predictor.reads_text:
            return None
        if self._lines_done + place == 0 and (header := self._predictor.header_order(line)):
            self._header = header
            return None
        if self._header is None:
            return line
        values = self._predictor.split(line, len(self._header))
        if len(values) != len(self._header):
            raise DataError(f"Got {len(values)} values under a header of {len(self._header)}.")
        return dict(zip(self._header, values, strict=True))
