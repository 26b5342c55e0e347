"""The `bayesdb` command: options, calls to the API, and terminal display."""

import gc

_NEW_OBJECTS = 100_000  # between collections; the usual few would slow a wide table by a tenth


def main() -> None:
    gc.disable()  # collecting during imports is a third of start-up; `session.database` resumes it
    gc.set_threshold(_NEW_OBJECTS)
    from bayesdb.cli.commands import app

    app(prog_name="bayesdb")
