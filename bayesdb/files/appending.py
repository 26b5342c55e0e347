"""Adds rows to a table, matching columns by name and widening types without changing a value."""

from bayesdb.engines.base import Engine
from bayesdb.engines.sql import ROW, Column, Family, Name, Sql
from bayesdb.errors import DataError, listed, quoted


def filled_columns(engine: Engine, table: Name) -> list[Column]:
    """The columns that hold a value. The others' types are still open."""
    columns = engine.columns(table)
    counted = [engine.sql("count({})", column) for column in columns]
    [counts] = engine.rows(engine.sql("SELECT {} FROM {}", counted, table))
    return [column for column, count in zip(columns, counts, strict=True) if count]


def append_rows(engine: Engine, staged: Name, table: Name, origin: str) -> None:
    old = {column.name.lower(): column for column in engine.columns(table)}
    new = {column.name.lower(): column for column in engine.columns(staged)}
    is_numbered = old.pop(ROW, None) is not None
    del new[ROW]
    if old.keys() != new.keys():
        lacks = [column.name for key, column in old.items() if key not in new]
        adds = [column.name for key, column in new.items() if key not in old]
        faults = [f"{verb} {listed(x)}" for verb, x in (("lacks", lacks), ("adds", adds)) if x]
        raise DataError(
            f"Beside the columns of table {quoted(table)}, {origin} {' and '.join(faults)}. "
            "Make the columns match (--columns renames them), or load it into another table."
        )
    for key, column in old.items():
        if column.type != new[key].type:
            _widen(engine, table, column, staged, new[key], origin)
    types = {column.name: Sql(column.type) for column in engine.columns(table)}
    engine.change(
        engine.render(
            "files/append",
            types=[types[column.name] for column in old.values()],
            table=table,
            staged=staged,
            columns=[(column, new[key]) for key, column in old.items()],
            row=Name(ROW),
            is_numbered=is_numbered,
        )
    )


def _widen(
    engine: Engine, table: Name, old: Column, staged: Name, new: Column, origin: str
) -> None:
    """Gives the table's column a type that holds every value of both."""
    example = engine.value(
        engine.sql("SELECT min({}) FROM {}", engine.phrase("as_text", new), staged)
    )
    if example is None:
        return
    is_empty = not engine.value(engine.sql("SELECT count({}) FROM {}", old, table))
    if is_empty:
        types = [new.type]
    elif old.family.numeric and new.family.numeric:
        types = [old.type, new.type, engine.phrase("double_type").text]
    elif old.family.temporal and new.family.temporal:
        types = [old.type, new.type]
    else:
        types = [old.type] if old.family in (Family.TEXT, new.family) else []
    for type_name in types if engine.alters_types else [t for t in types if t == old.type]:
        changed = _changed_value(engine, staged, new, type_name)
        changed = changed or _changed_value(engine, table, old, type_name)
        if not changed:
            if type_name != old.type:
                pattern = "ALTER TABLE {0} ALTER {1} TYPE {2} USING CAST({1} AS {2})"
                engine.run(engine.sql(pattern, table, old, Sql(type_name)))
            return
        example = changed
    if not types:
        example = _changed_value(engine, staged, new, old.type) or example
    raise DataError(
        f"Column {quoted(old.name)} is {old.type} in table {quoted(table)} and {new.type} in "
        f"{origin}, and a value such as {quoted(example)} fits only one of them. Correct it, "
        "or load all the files together with --table and --replace."
    )


def _changed_value(engine: Engine, table: Name, column: Column, type_name: str) -> str | None:
    if column.type == type_name:
        return None
    query = engine.render(
        "files/changed_value",
        table=table,
        column=column,
        own=Sql(column.type),
        other=Sql(type_name),
    )
    value: str | None = engine.value(query)
    return value
