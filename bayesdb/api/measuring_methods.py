"""The methods of `Database` that measure results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from bayesdb.api.keywords import takes
from bayesdb.api.session import File, Session
from bayesdb.api.sources import open_source
from bayesdb.errors import refuse_password
from bayesdb.files.options import ReadOptions

if TYPE_CHECKING:
    from bayesdb.api.keyword_types import Reading
    from bayesdb.metrics.evaluation import Evaluation


class MeasuringMethods(Session):
    @takes(ReadOptions)
    def evaluate(
        self,
        table: object = None,
        *,
        actual: File | None = None,
        predicted: File | None = None,
        **options: Unpack[Reading],
    ) -> Evaluation:
        """Measures stored results, two columns of `table`, or without it two label files."""
        from bayesdb.api.evaluate import evaluate

        engine, reading = self.engine, ReadOptions(**options)
        with self._job():
            source = None if table is None else open_source(engine, table, reading)
            with engine.transaction():
                return evaluate(engine, source, actual, predicted, reading.encoding)

    @takes()
    def report(self, output: File = "report.html", *, table: str | None = None) -> str:
        """Writes a page about some results, by default the newest. Returns their table's name."""
        from bayesdb.files.overwriting import refuse_overwriting
        from bayesdb.report.page import write_report

        refuse_password("--output", output)
        refuse_overwriting(output, self.engine.local.files)
        with self._job():
            source = None if table is None else open_source(self.engine, table, ReadOptions())
            with self.engine.transaction():
                return write_report(self.engine, source, output)
