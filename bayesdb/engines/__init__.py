"""Connecting to a database, spelling its SQL, and rendering the templates in sql/."""

from bayesdb.engines.base import Engine
from bayesdb.errors import UsageError, quoted


def open_engine(
    target: str, read_only: bool, create: bool, threads: int | None, memory_limit: str | None
) -> Engine:
    """The engine for a DuckDB file or a URL."""
    from bayesdb.engines.duck import MEMORY, DuckEngine

    if threads is not None and threads < 1:
        raise UsageError(f"--threads is {threads}. Give 1 or more.")
    scheme, is_url, rest = target.partition("://")
    if is_url and scheme.partition("+")[0] in ("postgresql", "postgres"):
        from bayesdb.engines.postgres import PostgresEngine

        return PostgresEngine(target)
    if is_url and scheme != "duckdb":
        raise UsageError(
            f"bayesdb has no engine for {quoted(scheme)} URLs. Give --db a DuckDB file."
        )
    path = (rest.removeprefix("/") or MEMORY) if is_url else target
    return DuckEngine(
        path, read_only=read_only, create=create, threads=threads, memory_limit=memory_limit
    )
