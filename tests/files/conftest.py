import pytest

from bayesdb.engines.duck import DuckEngine
from bayesdb.engines.sql import ROW, Name
from bayesdb.files.loading import load
from bayesdb.files.options import ReadOptions


class Files:
    """Writes files into a folder and loads them into one database."""

    def __init__(self, folder):
        self.folder = folder
        self.engine = DuckEngine()

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, *sources, table=None, append=False, replace=False, documents=False, **options):
        with self.engine.workspace():
            return load(
                self.engine,
                sources,
                table=table,
                append=append,
                replace=replace,
                documents=documents,
                options=ReadOptions(**options),
            )

    def read(self, content, name="t.csv", **options):
        """The column names and then the rows of a file with this content."""
        [self.loaded] = self.load(self.save(name, content), table="t", replace=True, **options)
        return self.table("t")

    def table(self, name):
        engine, row = self.engine, Name(ROW)
        rows = engine.rows(engine.sql("FROM {} ORDER BY {}", Name(name), row))
        assert [values[-1] for values in rows] == list(range(1, len(rows) + 1))
        names = tuple(column.name for column in engine.columns(Name(name)))
        return [values[:-1] for values in (names, *rows)]

    def types(self, name="t"):
        return [column.type for column in self.engine.columns(Name(name))[:-1]]

    def tables(self):
        return sorted(table.name.text for table in self.engine.tables())


@pytest.fixture
def files(tmp_path):
    files = Files(tmp_path)
    yield files
    files.engine.close()
