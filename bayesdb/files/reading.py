"""Reads the inputs of one table, in any format, as a query with named and typed columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from bayesdb.engines.sql import Column, Family, Name, Sql
from bayesdb.errors import DatabaseError, DataError
from bayesdb.files import guessing
from bayesdb.files.guessing import MISFIT, NO_VALUES, Guess
from bayesdb.files.joining import JoinedInputs
from bayesdb.files.masks import MASKS, mask_line
from bayesdb.files.notations import Notation, fitting_notations
from bayesdb.files.options import DATE_ORDERS, MISSING_MARKERS, ReadOptions
from bayesdb.files.raw import Reader
from bayesdb.files.rules import ParseRule
from bayesdb.files.sources import TableInputs

_SAMPLE_CELLS = 40_000


class Reading:
    """`query` may fail on a late row. After `recover()` it is worth running again."""

    def __init__(
        self,
        reader: Reader,
        source: TableInputs,
        existing: Sequence[Column] = (),
        model_rules: Mapping[str, ParseRule] | None = None,
    ) -> None:
        """`existing` holds the columns of a table that the rows will be added to.

        With `model_rules`, by column in lower case, the rows are read for a model and not kept.
        """
        self._reader, self._is_kept = reader, model_rules is None
        self._model_rules = model_rules or {}
        self.rules: dict[str, ParseRule] = {}
        """How each column was read."""
        self.has_masks = False
        """Whether the query has the column MASKS."""
        self.source = source
        self.notes: list[str] = []
        self._engine, self.options = reader.engine, reader.options
        self._families = {column.name.lower(): column.family for column in existing}
        self.announce()
        self._inputs = inputs = JoinedInputs(reader, source)
        self.names = inputs.names
        reader.names_seen.update(name.lower() for name in self.names)
        self._guesses = [
            Guess(name, slot, self._options_for(name), self._is_kept)
            for name, slot, type_name in zip(self.names, inputs.slots, inputs.types, strict=True)
            if type_name is None
            and self._families.get(name.lower()) is not Family.TEXT
            and self._model_rule(name).type != "text"
        ]
        self._guess_at = {guess.slot: guess for guess in self._guesses}
        inputs.reparsing(self._sample)
        for guess in self._guesses:
            reader.conventions_seen[guess.name.lower()] |= guessing.shown_conventions([guess])

    def plan(self) -> None:
        """Sets `query`. The other files of a load should be open by now."""
        self._choose()
        self._leave_doubtful_as_text()
        guessing.check_single_header(self._guesses, self.source.origin)
        unused = self._unused()
        columns = [
            (self._value(index), Name(name))
            for index, name in enumerate(self.names)
            if self._inputs.slots[index] not in unused
        ]
        masks = [*filter(None, map(self._mask, self._guesses))] if self._is_kept else []
        if masks:
            columns.append((self._engine.sql("concat({})", masks), Name(MASKS)))
        self.has_masks = bool(masks)
        self._note_rules()
        self.notes = list(dict.fromkeys(self._inputs.notes() + guessing.notes_on(self._guesses)))
        self.query = self._engine.render(
            "files/typed",
            cells=self._cells(),
            columns=columns,
            unused=unused,
            markers=MISSING_MARKERS,
            misfit=MISFIT,
        )

    def announce(self) -> None:
        self._engine.activity = f"Reading {Path(self.source.origin).name}"

    def recover(self, error: DatabaseError) -> None:
        """Learns from the query's failure, or raises an error that the user can act on."""
        if MISFIT not in str(error):
            self._inputs.reparse(error)
        elif not self._survey():
            raise DataError(f"{self.source.origin} changed while it was read. Load it again.")
        self.plan()

    def _model_rule(self, name: str) -> ParseRule:
        return self._model_rules.get(name.lower(), ParseRule())

    def _options_for(self, name: str) -> ReadOptions:
        """What the user gives overrules the model."""
        given, rule = self.options, self._model_rule(name)
        return replace(
            given,
            decimal=given.decimal or rule.decimal,
            date_order=given.date_order or rule.date_order,
        )

    def _cells(self) -> Sql:
        missing = {
            slot: [marker.strip() for marker in self.options.missing or ()]
            + [marker for marker in self._model_rule(name).missing if marker != "?"]
            for name, slot in zip(self.names, self._inputs.slots, strict=True)
        }
        return self._inputs.query(missing)

    def _sample(self) -> None:
        if self._guesses:
            size = max(_SAMPLE_CELLS // len(self._guesses), 100)
            columns = [guess.slot for guess in self._guesses]
            query = self._engine.sql("SELECT {} FROM ({}) LIMIT {}", columns, self._cells(), size)
            rows = self._engine.rows(query)
            for index, guess in enumerate(self._guesses):
                guess.see(row[index] for row in rows)

    def _survey(self) -> bool:
        return self._inputs.reparsing(
            lambda: guessing.survey(self._engine, self._cells(), self._guesses)
        )

    def _choose(self) -> None:
        def refuse(guess: Guess) -> None:
            raise guessing.ambiguous(guess, self.source.origin)

        def by_namesake(guess: Guess) -> Notation | None:
            seen = self._reader.conventions(guess.name)
            agreeing = [notation for notation in guess.notations if notation.convention in seen]
            is_unused = self._model_rules and guess.name.lower() not in self._model_rules
            if len(agreeing) != 1 and not is_unused:
                refuse(guess)
            return agreeing[0] if len(agreeing) == 1 else None

        delimiter = self._inputs.parts[0].delimiter
        while True:
            try:
                return guessing.choose(self._guesses, delimiter, refuse)
            except DataError:
                if not self._survey():  # a later row may settle it
                    return guessing.choose(self._guesses, delimiter, by_namesake)

    def _leave_doubtful_as_text(self) -> None:
        """If a column belies the model's decimal mark or date order, others may as well.

        Scoring tells so from their text.
        """
        imposed: dict[str, list[Guess]] = defaultdict(list)
        for guess in self._guesses:
            rule = self._model_rule(guess.name)
            if rule.type == "number" and rule.decimal and not self.options.decimal:
                imposed[rule.decimal].append(guess)
            elif rule.type == "date" and rule.date_order and not self.options.date_order:
                imposed[rule.date_order].append(guess)
        for convention, alike in imposed.items():
            unread = (value for guess in alike if not guess.chosen for value in guess.values)
            readings = ({n.convention for n in fitting_notations([value])} for value in unread)
            if any(own and own.isdisjoint([None, convention]) for own in readings):
                for guess in (guess for guess in alike if guess.telling_value):
                    guess.chosen = None

    def _note_rules(self) -> None:
        """A column that shows no decimal mark or date order gets the one that the file shows."""
        given, shown = self.options.rule, guessing.shown_conventions(self._guesses)
        marks, orders = shown & {".", ","}, shown & {*DATE_ORDERS}
        usual = replace(
            given,
            decimal=given.decimal or (marks.pop() if len(marks) == 1 else None),
            date_order=given.date_order or (orders.pop() if len(orders) == 1 else None),
        )
        self.rules = dict.fromkeys(self.names, given)
        for guess in self._guesses:
            notation = guess.chosen
            rule = replace(usual, is_plain=not notation or notation.is_plain)
            if notation and notation.convention and guess.telling_value:
                field = "date_order" if notation.convention in DATE_ORDERS else "decimal"
                rule = replace(rule, **{field: notation.convention})  # type: ignore[arg-type]
            if "?" in guess.markers and self.options.missing is None:
                rule = replace(rule, missing=("?",))
            elif "?" in guess.markers:
                rule = replace(rule, has_question_marks=not notation)
            self.rules[guess.name] = rule

    def _mask(self, guess: Guess) -> Sql | None:
        notation = guess.chosen
        markers = MISSING_MARKERS[1:] if notation else self._text_markers(guess.name)[1:]
        markers *= any(marker.lower() in markers for marker in guess.markers)
        cells = guess.masked_cells(notation) if notation else None
        if not markers and not cells:
            return None
        return mask_line(self._engine, guess.name, guess.slot, markers, cells, notation)

    def _unused(self) -> list[Name]:
        """Columns with neither a name nor a value, which margins and trailing separators leave."""
        names, slots = (
            [*(self.options.columns or self._inputs.parts[0].names), ""],
            self._inputs.slots,
        )
        empty = {g.slot for g in self._guesses if not g.markers and g.chosen is NO_VALUES}
        unused = [s for s, name in zip(slots, names, strict=False) if not name and s in empty]
        if any(names):
            return unused
        return list(takewhile(unused.__contains__, reversed(slots[1:])))

    def _value(self, index: int) -> Name | Sql:
        if self._inputs.types[index]:
            return self._inputs.typed_value(index)
        name, slot = self.names[index], self._inputs.slots[index]
        if not (guess := self._guess_at.get(slot)) or not (notation := guess.chosen):
            return self._text(name, slot)
        # Markers alone, such as NA, are text, unless they are appended to numbers or dates.
        is_text = notation is NO_VALUES and not self._families.get(name.lower())
        return self._engine.render(
            "files/checked",
            cell=slot,
            value=guessing.conversion(self._engine, slot, notation),
            if_missing=self._text(name, slot) if is_text else Sql(f"CAST(NULL AS {notation.type})"),
            markers=guess.unnoticed,
            misfit=MISFIT,
        )

    def _text_markers(self, name: str) -> tuple[str, ...]:
        """What is missing among categories, besides what --missing lists."""
        is_missing = self.options.missing is None and self._model_rule(name).is_missing("?")
        return ("", "?") if is_missing else ("",)

    def _text(self, name: str, slot: Name) -> Sql:
        padded, markers = any(p.padded for p in self._inputs.parts), self._text_markers(name)
        return self._engine.render("files/text", cell=slot, padded=padded, markers=markers)
