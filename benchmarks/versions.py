"""Times the commands for a model's versions. Usage: versions.py [duckdb] [postgres]

Each is a whole process. The large model has a category of a million values, and the small one
a year of nightly versions.
"""

import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import timing

import bayesdb

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import servers

PENGUINS = Path(__file__).parents[1] / "data/penguins/train.csv"
MANY_VALUES = (
    "SELECT 'shop ' || i // 2 AS shop, hash(i) % 2 = 0 AS label FROM range(2000000) AS given(i)"
)
SIZES = {"small": ("small model, 365 versions", 365), "large": ("1M values, 2 versions", 2)}


def train(db: bayesdb.Database) -> None:
    db.train(PENGUINS, model="small")
    db.train(MANY_VALUES, model="large", label="label", categorical="shop", method="naive")


def measure(table: timing.Comparisons, engine: str, url: str, home: Path) -> None:
    for model, (title, versions) in SIZES.items():
        with bayesdb.connect(home) as source, bayesdb.connect(url) as db:
            for _ in range(versions):
                source.copy(model, db)
        jobs = {
            "list --model": ["list", "--model", model, "--db", url],
            "promote": ["promote", f"{model}@1", "--db", url],
            "copy to a DuckDB file": ["copy", "--model", model, "--db", url, "--to", home],
            "copy from a DuckDB file": ["copy", "--model", model, "--db", home, "--to", url],
        }
        for name, arguments in jobs.items():
            table.alone(f"{engine}: {name}, {title}", [timing.bayesdb(*arguments)])


if __name__ == "__main__":
    table = timing.Comparisons(repeats=1)  # a second promote would have nothing to do
    for engine in sys.argv[1:] or ["duckdb", "postgres"]:
        with TemporaryDirectory() as folder:
            home, file = Path(folder, "home.duckdb"), f"{folder}/timed.duckdb"
            with bayesdb.connect(home) as db:
                train(db)
            with servers.postgres() if engine == "postgres" else nullcontext(file) as url:
                measure(table, engine, url, home)
