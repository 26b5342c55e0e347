"""What all methods of `Database` share: the engine, and the frame around a job."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Self

from bayesdb.api.sources import files_of
from bayesdb.engines.base import Engine
from bayesdb.errors import DatabaseError

File = str | os.PathLike[str]


class Session:
    def __init__(self, engine: Engine, read_only: bool = False) -> None:
        self.engine, self._read_only = engine, read_only

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.close()

    @contextmanager
    def _job(self, writes: bool = False) -> Iterator[None]:
        with self._writing() if writes else nullcontext(), self.engine.workspace():
            yield

    def _writing(self) -> AbstractContextManager[None]:
        if self._read_only:
            raise DatabaseError(
                "This would write to the database, and the connection is read-only. "
                "Connect without read_only=True."
            )
        return self.engine.exclusive()

    def _sparing(
        self, output: File | None, rows: Sequence[object], *others: object
    ) -> AbstractContextManager[None]:
        """Refuses an output that is a file of some rows, or one that other options name."""
        if not output:
            return nullcontext()
        from bayesdb.files.overwriting import refuse_overwriting, sparing
        from bayesdb.files.writing import check_output

        check_output(output)
        files = [file for given in rows for file in files_of(self.engine, given)]
        refuse_overwriting(output, [*files, *others])
        return sparing(self.engine.local, output, [text for text in rows if isinstance(text, str)])
