"""Reading the file of --cost, before the model and so the type of its classes is known."""

from collections.abc import Iterator, Mapping, Sequence

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import ROW, Name, Row
from bayesdb.errors import DataError, quoted
from bayesdb.files.guessing import conversion
from bayesdb.files.loading import stage
from bayesdb.files.notations import fitting_notations
from bayesdb.files.options import ReadOptions
from bayesdb.files.rules import ParseRule

_ROLES = ("actual", "predicted", "cost")
_CLASS = ParseRule("text", has_question_marks=True)
_RULES = (_CLASS, _CLASS, ParseRule())


def read_costs(engine: DuckEngine, file: object) -> list[Row]:
    """Rows of actual class, predicted class and cost. Classes stay as they are spelt."""
    table, names = _staged(engine, file, _ROLES)
    if tuple(map(str.lower, names)) != _ROLES and len(names) == len(_ROLES):
        table, names = _staged(engine, file, names)
    rows = engine.rows(engine.sql("SELECT {} FROM {}", [*map(Name, names)], table))
    if not rows:
        raise DataError("The file of --cost has no rows. Add some, or leave out --cost.")
    if {str(row[0]) for row in rows} == set(names[1:]):
        raise DataError(
            f"The file of --cost is a matrix, with a column for the class {quoted(names[1])}. "
            "Give rows of actual class, predicted class and a number."
        )
    return rows


def typed_spellings(engine: DuckEngine, texts: Sequence[str]) -> Iterator[Mapping[str, str]]:
    """Each way in which `load` could read some texts as numbers or dates: 10% as 0.1."""
    cells = engine.literal_rows(["cell"], [(text,) for text in texts])
    for notation in fitting_notations(texts):
        value = engine.macro("as_text", conversion(engine, Name("cell"), notation))
        query = "SELECT cell, coalesce({}, cell) FROM {} AS cells"
        yield engine.pairs(engine.sql(query, value, cells))


def _staged(engine: DuckEngine, file: object, names: Sequence[str]) -> tuple[Name, list[str]]:
    """Read as if the roles had these names. Returns the table, and the names that they do have."""
    rules = dict(zip(names, _RULES, strict=True))
    try:
        table, _ = stage(engine, file, ReadOptions(), _ROLES, rules)
    except DataError as error:
        cause, _, fix = error.args[0].rpartition(". ")
        if not cause or "--" not in fix:
            raise
        raise DataError(
            f"{cause}. Write the file as plain CSV under the header {','.join(_ROLES)}, since "
            "--cost takes no options for reading."
        ) from error
    return table, _by_role([column.name for column in engine.columns(table) if column.name != ROW])


def _by_role(names: Sequence[str]) -> list[str]:
    """A name such as "Predicted class" tells its column's role. The other columns go by place."""
    found = {role: name for name in names if (role := name.strip().lower()) in _ROLES}
    for role in reversed(_ROLES):
        alike = [name for name in names if role in name.lower() and name not in found.values()]
        if role not in found and len(alike) == 1:
            found[role] = alike[0]
    others = [name for name in names if name not in found.values()]
    if len(found) < len(_ROLES) != len(names):
        return list(names)
    return [found.get(role) or others.pop(0) for role in _ROLES]
