"""The methods of `Database` that measure results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api.keywords import takes
from bayesdb.api.session import File, Session
from bayesdb.api.sources import files_of
from bayesdb.errors import GateError, UsageError, refuse_password
from bayesdb.files.options import ReadOptions, is_file

if TYPE_CHECKING:
    from bayesdb.api.evaluate import Assessment
    from bayesdb.api.keyword_types import Reading
    from bayesdb.metrics.differences import Contest
    from bayesdb.metrics.gates import Standards
    from bayesdb.options import Names


class MeasuringMethods(Session):
    @takes(ReadOptions)
    def evaluate(
        self,
        table: object = None,
        *,
        actual: File | None = None,
        predicted: File | None = None,
        positive: object = None,
        outcomes: object = None,
        on: Names = (),
        by: str | None = None,
        fail_under: Standards = (),
        drift: bool = False,
        **options: Unpack[Reading],
    ) -> Assessment:
        """Measures stored results, two columns of `table`, or without it two label files.

        Results that miss a standard of `fail_under` raise a GateError, which holds the `result`.
        """
        from bayesdb.api.evaluate import evaluate, open_label_files
        from bayesdb.api.measured import Request, open_measured
        from bayesdb.metrics.gates import read_gates

        engine, gates = self.engine, read_gates(fail_under)
        _check_keys(outcomes, on)
        request = Request.of(actual, predicted, positive, outcomes, on, ReadOptions(**options))
        with self._job():
            notes: list[str] = []
            if table is None and actual and predicted and outcomes is None:
                measured, notes = open_label_files(engine, actual, predicted, request)
            elif table is None and any(is_file(str(name)) for name in (actual, predicted) if name):
                raise UsageError("Label files go together. Give both --actual and --predicted.")
            else:
                measured = open_measured(engine, table, request)
            with engine.transaction():
                result = evaluate(engine, measured, by, gates, drift, notes)
        if failed := [str(gate) for gate in result.gates if not gate.passed]:
            raise GateError(" ".join(failed), result)
        return result

    @takes(ReadOptions)
    def compare(
        self,
        *tables: object,
        actual: str | None = None,
        predicted: str | None = None,
        positive: object = None,
        outcomes: object = None,
        on: Names = (),
        group: str | None = None,
        **options: Unpack[Reading],
    ) -> Contest:
        """How each of some results of the same rows differs from the first, with 95% intervals."""
        from bayesdb.api.compare import compare
        from bayesdb.api.measured import Request

        request = Request.of(actual, predicted, positive, outcomes, on, ReadOptions(**options))
        with self._job():
            return compare(self.engine, tables, request, group)

    @takes(ReadOptions)
    def report(
        self,
        output: File = "report.html",
        *,
        table: str | None = None,
        actual: str | None = None,
        outcomes: object = None,
        on: Names = (),
        by: str | None = None,
        **options: Unpack[Reading],
    ) -> str:
        """Writes a page about some results, by default the newest. Returns their table's name."""
        from bayesdb.api.evaluate import label_notes
        from bayesdb.api.measured import Request, open_measured
        from bayesdb.files.overwriting import refuse_overwriting
        from bayesdb.metrics.comparison import Comparison
        from bayesdb.report.page import Subject, check_page_name, write_report

        engine = self.engine
        _check_keys(outcomes, on)
        refuse_password("--output", output)
        refuse_overwriting(output, [*engine.local.files, *files_of(engine, outcomes)])
        check_page_name(output)
        request = Request.of(actual, None, None, outcomes, on, ReadOptions(**options))
        with self._job():
            measured = open_measured(engine, table, request)
            run = measured.require_run()
            with engine.transaction():
                comparison = Comparison(engine, measured.predictions(engine)[0])
                notes = [*comparison.predictions.notes, *label_notes(measured, comparison)]
                subject = Subject(measured.source, run, measured.model(engine), comparison, notes)
                write_report(engine, subject, by, output)
        return run.table


def _check_keys(outcomes: object, on: Names) -> None:
    if on and outcomes is None:
        raise UsageError("--on is the key of --outcomes. Give both, or neither.")
