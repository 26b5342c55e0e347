"""Spreading independent steps of tuning over several cores. Their results do not depend on that."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4  # they take turns in Python between NumPy's loops, so more would only wait
_FEWEST_ENTRIES = 100_000  # in shorter arrays, those loops end before another thread has woken

_POOL: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """Lets `side_by_side` use so many, and the matrix library one.

    Its own threads would spin on the other cores, and round sums differently on each machine.
    """
    pool = ThreadPoolExecutor(min(count, _MOST_THREADS))
    outer = _POOL.set(pool if count > 1 else None)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        _POOL.reset(outer)
        pool.shutdown(cancel_futures=True)


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], entries: int
) -> list[Result]:
    """The results in order. `work` runs no SQL, and handles arrays of about so many entries."""
    pool = _POOL.get()
    return list((pool.map if pool and entries >= _FEWEST_ENTRIES else map)(work, items))
