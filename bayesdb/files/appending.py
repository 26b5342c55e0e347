"""Adds rows to a table, matching columns by name and widening types without changing a value."""

from dataclasses import replace

from bayesdb.engines.base import Engine
from bayesdb.engines.conversion import changed_value, converted
from bayesdb.engines.sql import ROW, Column, Family, Name, Sql
from bayesdb.errors import DataError, listed, quoted


def filled_columns(engine: Engine, table: Name) -> list[Column]:
    """The columns that hold a value. The others' types are still open, if `load` chose them."""
    columns = engine.columns(table)
    if all(column.name != ROW for column in columns):
        return columns
    counted = [engine.sql("count({})", column) for column in columns]
    [counts] = engine.rows(engine.sql("SELECT {} FROM {}", counted, table))
    return [column for column, count in zip(columns, counts, strict=True) if count]


def append_rows(engine: Engine, staged: Name, table: Name, origin: str) -> None:
    old = {column.name.lower(): column for column in engine.columns(table)}
    new = {column.name.lower(): column for column in engine.columns(staged)}
    is_loaded = old.pop(ROW, None) is not None  # `load` numbers the rows of its tables
    del new[ROW]
    if old.keys() != new.keys():
        lacks = [column.name for key, column in old.items() if key not in new]
        adds = [column.name for key, column in new.items() if key not in old]
        faults = [f"{verb} {listed(x)}" for verb, x in (("lacks", lacks), ("adds", adds)) if x]
        raise DataError(
            f"Beside the columns of table {quoted(table)}, {origin} {' and '.join(faults)}. "
            "Make the columns match (--columns renames them), or load it into another table."
        )
    declared, values = engine.declared_types(table), []
    for key, column in old.items():
        type_name = declared[column.name]
        if type_name != new[key].type:
            types = _types_to_try(engine, table, column, type_name, new[key], is_loaded)
            own = replace(column, type=type_name)
            type_name = _widen(engine, table, own, staged, new[key], types, origin)
        values.append(converted(engine, new[key], type_name))
    engine.change(
        engine.render(
            "files/append",
            table=table,
            staged=staged,
            columns=list(old.values()),
            values=values,
            row=Name(ROW),
            is_numbered=is_loaded,
        )
    )


def _types_to_try(
    engine: Engine, table: Name, old: Column, declared: str, new: Column, is_loaded: bool
) -> list[str]:
    """The column's type if it suits the new values, then wider ones unless its owner chose it."""
    is_open = engine.dialect.capabilities.alters_types and declared == old.type
    count = engine.sql("SELECT count({}) FROM {}", old, table)
    if is_open and is_loaded and not engine.value(count):
        return [declared, new.type] if old.family == new.family else [new.type]
    if old.family.numeric and new.family.numeric:
        wider = [new.type, engine.macro("double_type").text]
    elif old.family.temporal and new.family.temporal:
        wider = [new.type]
    else:
        return [declared] if old.family in (Family.TEXT, new.family) else []
    is_whole = old.family in (Family.INTEGER, Family.DATE) and "(" not in declared
    return [declared, *wider] if is_open and (is_loaded or is_whole) else [declared]


def _widen(
    engine: Engine,
    table: Name,
    old: Column,
    staged: Name,
    new: Column,
    types: list[str],
    origin: str,
) -> str:
    """Gives the table's column the first type that holds every value of both, and returns it."""
    text = engine.macro("as_text", new)
    example = engine.value(engine.sql("SELECT min({}) FROM {}", text, staged))
    if example is None:
        return old.type
    for type_name in types:
        changed = changed_value(engine, staged, new, type_name)
        if changed is None:
            changed = changed_value(engine, table, old, type_name)
        if changed is None:
            if type_name != old.type:
                pattern = "ALTER TABLE {} ALTER {} TYPE {} USING {}"
                value = converted(engine, old, type_name)
                engine.run(engine.sql(pattern, table, old, Sql(type_name), value))
            return type_name
        example = changed
    if not types:
        example = changed_value(engine, staged, new, old.type) or example
    raise DataError(
        f"Column {quoted(old.name)} is {old.type} in table {quoted(table)} and {new.type} in "
        f"{origin}, and a value such as {quoted(example)} fits only one of them. Correct it, "
        "change the column's type, or load all the files together into a new --table."
    )
