"""The loop of `bayesdb predict`: lines in, classes out."""

import codecs
import sys
from collections.abc import Iterable

from bayesdb.api.predict import Given, Predictions, Predictor
from bayesdb.cli.piped import Ending, Header, RowJoiner, arrivals, is_paused
from bayesdb.cli.terminal import count, safe, show, warn
from bayesdb.errors import DataError, listed, quoted
from bayesdb.files.header import is_title
from bayesdb.files.rows import Row, is_blank_line

Answer = tuple[str | None, float]

_MOST_TITLES = 10
_WITNESSES = 100  # first rows of a pipe; enough to show its decimal mark and its order of dates


def answer_lines(
    predictor: Predictor, encoding: str | None, echo: bool, keeps_footer: bool
) -> list[Answer]:
    """Answers standard input until it ends. With `echo` they are printed at once, else returned."""
    encoding = codecs.lookup(encoding or "utf-8").name
    is_wide = encoding.startswith(("utf-16", "utf-32"))  # whose lines do not end at the byte \n
    loop = _Loop(predictor, "utf-8-sig" if is_wide or encoding == "utf-8" else encoding, echo)
    if not sys.stdin.isatty():
        loop.answer_pipe(arrivals(encoding if is_wide else None), keeps_footer)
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


class _Loop:
    def __init__(self, predictor: Predictor, encoding: str, echo: bool) -> None:
        self.answers: list[Answer] = []
        self._predictor, self._encoding, self._echo = predictor, encoding, echo
        self._lines_done, self._has_answered = 0, False
        self._is_at_top, self._titles = True, list[str]()
        self._header: Header | None = None
        self._joiner: RowJoiner | None = None
        self._warned: set[str] = set()
        self._witnesses: list[bytes] = []
        """Answered lines that are checked again beside later ones, however those arrive."""

    def answer_pipe(self, arriving: Iterable[list[bytes]], keeps_footer: bool) -> None:
        """Rows that may be a footer wait until it shows whether more follow."""
        ending, waiting = Ending(self._cells), list[bytes]()
        for lines in arriving:
            rows = self.below_header(lines)
            rows = [*self._joiner.whole_rows(rows)] if self._joiner else rows
            waiting += rows
            start = len(waiting)
            if not keeps_footer and (self._header or len(self._predictor.columns) > 1):
                ending.add(rows)
                start = ending.start_of_footer(waiting)
            self._answer_piped(waiting[:start])
            del waiting[:start]
            if waiting and is_paused():
                self._answer_piped(waiting)
                waiting = []
        if self._joiner and self._joiner.open_lines:
            line = self._lines_done + _line_count(waiting) + 1
            raise DataError(f"Line {line:,}: A quote does not close. Close it, or take it out.")
        if footer := [text for text in map(self._text, waiting) if not is_blank_line(text)]:
            warn(
                f"Note: left out {count(len(footer), 'row')} of totals or notes at the end, from "
                f"{quoted(footer[0])}. --skip 0 keeps every row."
            )

    def _answer_piped(self, lines: list[bytes]) -> None:
        self.answer(lines)
        if self._predictor.parses_values:
            self._witnesses += lines[: _WITNESSES - len(self._witnesses)]

    def below_header(self, lines: list[bytes]) -> list[bytes]:
        """The lines after a header near the top of the input, and after any titles above it."""
        top: list[tuple[bytes, int]] = []
        for place, raw in enumerate(lines if self._is_at_top else ()):
            line = self._text(raw)
            number = self._lines_done + place + 1
            if header := self._header_in(line):
                self._check_titles(len(header.names), number)
                self._header, self._is_at_top = header, False
                if header.separator in (",", ";"):  # between tabs, a quote may stand alone
                    self._joiner = RowJoiner(header.separator)
                self._lines_done += place + 1
                return lines[place + 1 :]
            top.append((raw, number))
            self._titles += [] if is_blank_line(line) else [line]
            if len(self._titles) > _MOST_TITLES:
                self._is_at_top = False
                break
        for raw, number in top:
            self._check_no_header(raw, number)
        return lines

    def _header_in(self, line: str) -> Header | None:
        predictor = self._predictor
        try:
            header = Header.find(line, predictor)
        except DataError:  # answering it will say so, with its number
            return None
        may_be_row = self._titles and len(predictor.columns) == 1  # a value may equal the name
        return None if header and may_be_row and not header.is_evident(predictor) else header

    def _check_no_header(self, raw: bytes, number: int) -> None:
        """One that lacks a column would pass for a row, and the rows be read by their order."""
        if self._has_answered or not (lacking := Header.lacking(self._text(raw), self._predictor)):
            return
        as_row = self._attempt([raw])  # a column such as milk may well have the value milk
        if self._predictor.reads_text or isinstance(as_row, DataError) or as_row.unseen:
            raise DataError(
                f"Line {number} names columns, but not {listed(lacking)}, which the model needs. "
                "Add it, or spell it as in training."
            )

    def _check_titles(self, width: int, header_line: int) -> None:
        rows = (self._predictor.split(title, width) for title in self._titles)
        if self._has_answered or not all(is_title(row, width) for row in rows):
            raise DataError(
                f"Line {header_line} names the columns, but a line above it looks like a row. "
                "Put the header first."
            )

    def answer(self, lines: list[bytes]) -> None:
        """Answers all lines before the first bad one. One may be bad only beside an earlier one."""
        if not isinstance(result := self._attempt(lines), DataError):
            self._give(lines, result)
            return
        good, bad, answers, error = 0, len(lines), self._predictor.predict([]), result
        while (middle := (good + bad) // 2) > good:
            if isinstance(result := self._attempt(lines[:middle]), DataError):
                bad, error = middle, result
            else:
                good, answers = middle, result
        self._give(lines[:good], answers)
        self._lines_done += 1
        raise DataError(f"Line {self._lines_done:,}: {error}") from error

    def _attempt(self, lines: list[bytes]) -> Predictions | DataError:
        try:
            rows = self._rows(lines)
            earlier = self._rows(self._witnesses) if rows else []
            found = self._predictor.predict(
                earlier + rows, self._header.names if self._header else ()
            )
        except DataError as error:
            return error
        own = slice(len(earlier), None)
        return Predictions(found.classes[own], found.confidences[own], found.unseen)

    def _rows(self, lines: list[bytes]) -> list[Given]:
        return [row for line in lines if (row := self._row(line)) is not None]

    def _give(self, lines: list[bytes], result: Predictions) -> None:
        self._lines_done += _line_count(lines)
        self._has_answered |= bool(result.classes)
        for column, value in result.unseen.items():
            if column not in self._warned or sys.stdin.isatty():
                warn(f"Note: training has no {column} {quoted(value)}; the other columns decide.")
        self._warned.update(result.unseen)
        if self._echo:
            shown = {
                name: "undecided" if name is None else safe(name) for name in {*result.classes}
            }
            show(map(shown.__getitem__, result.classes))
            sys.stdout.flush()
        else:
            self.answers += zip(result.classes, result.confidences, strict=True)

    def _row(self, raw: bytes) -> Given | None:
        try:
            line = raw.decode(self._encoding).strip("\r\n")
        except UnicodeError as error:
            name = self._encoding.removesuffix("-sig").upper()
            raise DataError(f"It is not {name}. Name its encoding with --encoding.") from error
        if is_blank_line(line) and (self._header or not self._predictor.reads_text):
            return None
        if self._header is None:
            return line
        names, values = self._header.names, self._header.values(line, self._predictor)
        if len(values) != len(names):
            raise DataError(f"Got {count(len(values), 'value')} under a header of {len(names)}.")
        return values

    def _text(self, raw: bytes) -> str:
        return raw.decode(self._encoding, "replace").strip("\r\n")

    def _cells(self, raw: bytes) -> Row:
        line, predictor = self._text(raw), self._predictor
        try:
            return self._header.cells(line, predictor) if self._header else predictor.split(line)
        except DataError:
            return [line]


def _line_count(rows: list[bytes]) -> int:
    return sum(len(row.splitlines()) for row in rows)
