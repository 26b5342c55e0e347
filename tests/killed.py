"""Runs a method of `Database` in a process of its own, which is killed part way."""

import multiprocessing
import os
import signal
from contextlib import ExitStack
from itertools import count

import bayesdb

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(  # so that no process spends a second on imports
    [
        *("bayesdb.api.database", "bayesdb.engines.duck", "bayesdb.engines.postgres"),
        *("psycopg", "pyarrow", "sqlalchemy.dialects.postgresql"),
    ]
)


def killed_before(statement, url, method, *arguments, to=None):
    """Whether the method got as far as that statement. If not, it is killed before it closes."""
    finished = _PROCESSES.Value("b", False, lock=False)
    given = statement, finished, url, method, arguments, to
    process = _PROCESSES.Process(target=_run, args=given)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    return not finished.value


def _run(statement, finished, url, method, arguments, to):
    numbers = count(1)

    def trace(_):
        if next(numbers) == statement:
            os.kill(os.getpid(), signal.SIGKILL)

    with ExitStack() as stack:
        db, *others = (stack.enter_context(bayesdb.connect(u)) for u in (url, to) if u)
        for database in (db, *others):
            database.engine.trace = trace
        getattr(db, method)(*arguments, *others)
        finished.value = True
        os.kill(os.getpid(), signal.SIGKILL)
