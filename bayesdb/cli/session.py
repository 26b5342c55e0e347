"""What surrounds every command: its database, its progress line, and its errors."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import typer

import bayesdb
from bayesdb.cli.options import Values
from bayesdb.cli.terminal import safe, show, show_json, warn
from bayesdb.errors import masked

if TYPE_CHECKING:
    from bayesdb.engines.base import Engine

_QUIET_SECONDS = 1.0  # before the progress line appears, so that a quick command shows none


@contextmanager
def database(session: Values, progress: bool = True, **mode: bool) -> Iterator[bayesdb.Database]:
    """The open database. An expected error inside ends the command with its exit code."""
    settings: Values = {name: session.get(name) for name in ("threads", "memory_limit")}
    settings.update(mode)
    try:
        with bayesdb.connect(session.get("db"), **settings) as db:
            gc.freeze()
            gc.enable()
            if session.get("show_sql"):
                stream = sys.stderr if session.get("json") else sys.stdout
                db.engine.trace = lambda sql: show([_statement(sql), ""], stream)
            silent = session.get("quiet") or session.get("show_sql") or not sys.stderr.isatty()
            with _progress_line(db.engine) if progress and not silent else nullcontext():
                yield db
    except bayesdb.BayesDBError as error:
        warn(f"Error: {error}")
        raise typer.Exit(2 if isinstance(error, bayesdb.UsageError) else 1) from None


def _statement(sql: str) -> str:
    """A user's SELECT may read another server, and hold its password."""
    return f"{safe(masked(sql), keep_lines=True)};"


def report(session: Values, document: Callable[[], Any], lines: Iterable[str]) -> None:
    """Prints a command's result, as JSON or for people."""
    try:
        if session.get("json"):
            show_json(document())
        else:
            show(lines)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # nothing left to flush
        if not isinstance(error, BrokenPipeError):  # which only means that `head` has enough
            warn(f"Error: Cannot write the output: {error.strerror}.")
            raise typer.Exit(1) from None


@contextmanager
def _progress_line(engine: Engine) -> Iterator[None]:
    done = threading.Event()

    def follow() -> None:
        if done.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as line:
            task = line.add_task("", total=1)
            while not done.wait(0.1):
                share = min(engine.progress() or 0, 0.99)  # at 1 the clock would stop
                line.update(task, description=safe(engine.activity), completed=share)

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
