"""The loop of `bayesdb predict`: lines in, classes out."""

import sys
from collections.abc import Iterator

from bayesdb.api.predict import Given, Predictor
from bayesdb.cli.terminal import safe, show, warn
from bayesdb.errors import DataError, quoted
from bayesdb.files.header import is_title
from bayesdb.files.rows import is_blank_line

Answer = tuple[str | None, float]

_MOST_TITLES = 10


def answer_lines(predictor: Predictor, encoding: str | None, echo: bool) -> list[Answer]:
    """Answers standard input until it ends. With `echo` they are printed at once, else returned."""
    loop = _Loop(predictor, encoding or "utf-8-sig", echo)
    if not sys.stdin.isatty():
        for lines in _arrivals():
            loop.answer(loop.below_header(lines))
        return loop.answers
    wanted = "a text" if predictor.reads_text else " ".join(predictor.columns)
    warn(f"Type {wanted} to get its {predictor.model.label.column}. A blank line ends.")
    while True:
        sys.stderr.write("> ")
        sys.stderr.flush()
        if not (line := sys.stdin.buffer.readline()).strip():
            return loop.answers
        try:
            loop.answer(loop.below_header([line]))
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
        self._lines_done, self._has_answered = 0, False
        self._is_at_top, self._titles = True, list[str]()
        self._header: list[str] | None = None
        self._warned: set[str] = set()

    def below_header(self, lines: list[bytes]) -> list[bytes]:
        """The lines after a header near the top of the input, and after any titles above it."""
        may_follow = len(self._predictor.columns) > 1  # else a value may equal the name
        for place, raw in enumerate(lines if self._is_at_top else ()):
            line = raw.decode(self._encoding, "replace").strip("\r\n")
            if header := self._predictor.header_order(line):
                self._check_titles(len(header), self._lines_done + place + 1)
                self._header, self._is_at_top = header, False
                self._lines_done += place + 1
                return lines[place + 1 :]
            self._titles += [] if is_blank_line(line) else [line]
            if len(self._titles) > _MOST_TITLES * may_follow:
                self._is_at_top = False
                break
        return lines

    def _check_titles(self, width: int, header_line: int) -> None:
        rows = (self._predictor.split(title, width) for title in self._titles)
        if self._has_answered or not all(is_title(row, width) for row in rows):
            raise DataError(
                f"Line {header_line} names the columns, but a line above it looks like a row. "
                "Put the header first."
            )

    def answer(self, lines: list[bytes]) -> None:
        """Answers all lines before the first bad one, which halving finds."""
        try:
            rows = [row for line in lines if (row := self._row(line)) is not None]
            result = self._predictor.predict(rows)
        except DataError as error:
            if len(lines) == 1:
                self._lines_done += 1
                raise DataError(f"Line {self._lines_done:,}: {error}") from error
            self.answer(lines[: len(lines) // 2])
            self.answer(lines[len(lines) // 2 :])
            return
        self._lines_done += len(lines)
        self._has_answered |= bool(rows)
        for column, value in result.unseen.items():
            if column not in self._warned or sys.stdin.isatty():
                warn(f"Note: training has no {column} {quoted(value)}; the other columns decide.")
        self._warned.update(result.unseen)
        if self._echo:
            show("undecided" if name is None else safe(name) for name in result.classes)
            sys.stdout.flush()
        else:
            self.answers += zip(result.classes, result.confidences, strict=True)

    def _row(self, raw: bytes) -> Given | None:
        try:
            line = raw.decode(self._encoding).strip("\r\n")
        except UnicodeError as error:
            raise DataError("It is not UTF-8. Name its encoding with --encoding.") from error
        if is_blank_line(line) and not self._predictor.reads_text:
            return None
        if self._header is None:
            return line
        values = self._predictor.split(line, len(self._header))
        if len(values) != len(self._header):
            raise DataError(f"Got {len(values)} values under a header of {len(self._header)}.")
        return dict(zip(self._header, values, strict=True))
