"""`make bench`: bayesdb beside its peers. Name some groups to run only those.

Three groups need public data, in the folder that DATA names. For `sets` and `text_sets`, its
subfolders hold a train and a test CSV file, whose last column is the label. For `news`, the folder
itself does. Texts have the columns text and label.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from statistics import median

import generate
import numpy as np
import polars as pl
from timing import Command, Comparisons, bayesdb, own, peer, redirected, run

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "build" / "bench"
NAIVE = ("--method", "naive")
FAST, LIGHTGBM = "Polars + scikit-learn", "Polars + LightGBM"
COUNTS, TFIDF = "CountVectorizer + MultinomialNB", "TF-IDF + logistic regression"
FRESH = FOLDER / "fresh.duckdb"
start_afresh = partial(FRESH.unlink, missing_ok=True)


class Data:
    """A generated train and test pair, as files and as a database. Files are made once."""

    def __init__(self, name: str, make: Callable[[int], pl.DataFrame]) -> None:
        self.path, self._make = FOLDER / name, make
        self.path.mkdir(exist_ok=True)
        self.output = self.path / "peer.parquet"

    @cached_property
    def database(self) -> Path:
        path = self.path / "loaded.duckdb"
        path.unlink(missing_ok=True)
        run([bayesdb("load", *self.files(".parquet"), "--db", path)])
        return path

    def files(self, suffix: str) -> list[Path]:
        paths = [self.path / f"{part}{suffix}" for part in ("train", "test")]
        for seed, path in enumerate(paths, 1):
            if not path.exists():
                generate.save(self._make(seed), path)
        return paths

    def command(self, *arguments: str | Path) -> Command:
        return bayesdb(*arguments, "--db", self.database)

    def classify(self, *options: str) -> list[Command]:
        return [self.command("classify", "--table", "test", *options)]

    def peer(self, script: str, *options: str, suffix: str = ".parquet") -> list[Command]:
        return [peer(script, *self.files(suffix), self.output, *options)]


@cache
def million() -> Data:
    return Data("1m", partial(generate.table, 10**6))


@cache
def wide() -> Data:
    return Data("wide", partial(generate.table, 20_000, categories=600, numbers=400))


def fourteen() -> Data:
    rows = pl.read_csv(ROOT / "data/train.csv").rename({"buys_computer": "label"})
    return Data("14", lambda _: rows)


def hundred() -> Data:
    return Data("100", lambda _: generate.table(100, 1))


def from_files(train: Path, test: Path, *options: str) -> list[Command]:
    return [bayesdb("classify", "--train", train, "--table", test, "--db", FRESH, *options)]


def naive(bench: Comparisons, work: str, data: Data) -> None:
    bench.compare(f"`naive`, {work}", data.classify(*NAIVE), FAST, data.peer("polars_nb.py"))


def small(bench: Comparisons) -> None:
    naive(bench, "14 rows", fourteen())
    data = hundred()
    bench.compare("`auto`, 100 rows", data.classify(), LIGHTGBM, data.peer("polars_lightgbm.py"))
    typer = [[sys.executable, "-c", "import typer"]]
    bench.compare("`--help`", [bayesdb("--help")], "importing typer", typer)


def tables(bench: Comparisons) -> None:
    data = million()
    naive(bench, "1M rows", data)
    ours, theirs = from_files(*data.files(".csv"), *NAIVE), data.peer("polars_nb.py", suffix=".csv")
    bench.compare("`naive` on CSV files, 1M rows", ours, FAST, theirs, reset=start_afresh)
    theirs = data.peer("pandas_nb.py", suffix=".csv")
    bench.compare("The same", ours, "pandas + scikit-learn", theirs, reset=start_afresh)


def large(bench: Comparisons) -> None:
    data = Data("10m", partial(generate.table, 10**7))
    naive(bench, "10M rows", data)
    bench.alone("The same, with `--keep label`", data.classify(*NAIVE, "--keep", "label"))


def shapes(bench: Comparisons) -> None:
    table, many = generate.table, generate.many_values
    for work, data in (
        ("1M rows, 3 columns, 2 classes", Data("narrow", lambda s: table(10**6, s, 2, 1, 2))),
        ("20,000 rows, 1,000 columns", wide()),
        (
            "100,000 rows, 300 numbers, 30 classes",
            Data("300", lambda s: table(10**5, s, 1, 300, 30)),
        ),
        ("200,000 rows, 500 classes", Data("500", partial(table, 200_000, classes=500))),
        ("2M rows, 1M values", Data("values", lambda s: many(2 * 10**6, s, 10**6))),
    ):
        naive(bench, work, data)


def auto(bench: Comparisons) -> None:
    for work, data in (("1M rows", million()), ("20,000 rows, 1,000 columns", wide())):
        ours, theirs = data.classify("--json"), data.peer("polars_lightgbm.py")
        bench.compare(f"`auto`, {work}", ours, LIGHTGBM, theirs, scored=True)


def text(bench: Comparisons) -> None:
    data = Data("zipf", partial(generate.documents, 10**7))
    bench.compare(
        "`naive`, 20M words", data.classify(*NAIVE), COUNTS, data.peer("text_nb.py", "words")
    )
    titles = Data("chinese", partial(generate.chinese_titles, 100_000))
    ours, theirs = titles.classify(*NAIVE), titles.peer("text_nb.py", "jieba")
    bench.compare("`naive`, 200,000 Chinese titles", ours, "jieba + scikit-learn", theirs)
    works = {"20M words": data} | {
        f"6M words in texts of {length:,}": Data(
            f"texts{length}", partial(generate.documents, 3 * 10**6, length=length)
        )
        for length in (5000, 6)
    }
    for work, data in works.items():
        ours, theirs = data.classify("--json"), data.peer("text_nb.py", "tfidf")
        bench.compare(f"`auto`, {work}", ours, TFIDF, theirs, scored=True)


def limits(bench: Comparisons) -> None:
    """Jobs that are small in bytes and extreme in shape, and one that is larger than its memory."""
    texts = Data("classes1500", partial(generate.documents, 360_000, length=60, classes=1500))
    columns = Data("columns10000", partial(generate.table, 200, categories=6000, numbers=3999))
    for work, data in (
        ("6,000 texts, 1,500 classes", texts),
        ("200 rows, 10,000 columns", columns),
    ):
        for method in ("naive", "auto"):
            bench.alone(f"`{method}`, {work}", data.classify("--method", method))
    path, limited = FOLDER / "10m.csv", ("--db", FRESH, "--memory-limit", "1GB")
    if not path.exists():
        generate.save(generate.table(10**7, 1), path)
    job = [
        start_afresh,
        bayesdb("load", path, "--table", "train", *limited),
        bayesdb("classify", "--table", "train", *limited),
    ]
    bench.alone("`load` and `auto`, 10M rows, `--memory-limit 1GB`", job)


def interfaces(bench: Comparisons) -> None:
    data = million()
    (train, test), theirs = data.files(".parquet"), data.peer("polars_nb.py")
    for work, way in (
        ("Python, frames in and out", "frames"),
        ("The same, fetching only the new columns", "columns"),
        ("The estimator", "estimator"),
    ):
        bench.compare(
            f"{work}, 1M rows", [own("api.py", way, train, test, data.output)], FAST, theirs
        )
    run([data.command("train", *NAIVE)])
    lines, query = data.path / "lines.csv", data.path / "scores.sql"
    pl.read_parquet(test).drop("label").head(100_000).write_csv(lines)
    run([redirected(data.command("export", "--table", "test"), ">", query)])
    storing = [own("store.py", data.database, query)]
    run(storing)  # the first write of another client also compacts the loaded tables
    bench.alone("The exported SELECT, stored, 1M rows", storing)
    bench.alone("`predict`, 100,000 piped rows", [redirected(data.command("predict"), "<", lines)])
    for method in ("naive", "auto"):
        cost = run([data.command("train", "--method", method), own("one_row.py", data.database)])
        print(f"| `predict`, `{method}`, one row, warm | {float(cost.printed):.0f} ms | none | | |")


def commands(bench: Comparisons) -> None:
    data = million()
    batch, output = "SELECT * FROM test WHERE bayesdb_row <= 1000", data.path / "out.parquet"
    scoring = ("classify", "--table", "test", "--model", "timed")
    for work, *arguments in (
        ("train", "train", "--model", "timed", "--replace"),
        ("classify --reasons 3", *scoring, "--reasons", "3"),
        ("classify --model", *scoring),
        ("evaluate", "evaluate"),
        ("report", "report", "--output", data.path / "report.html"),
        ("explain", "explain"),
        ("explain --where", "explain", "--table", "test", "--where", "bayesdb_row = 7"),
        ("export", "export", "--table", "test"),
        ("update", "update", "--model", "timed", "--table", batch),
        ("query --output", "query", "SELECT * FROM test_predictions", "--output", output),
        ("list", "list"),
    ):
        bench.alone(f"`{work}`, `auto`, 1M rows", [data.command(*arguments)])


def folds(bench: Comparisons) -> None:
    data = million()
    frame = pl.read_parquet(data.files(".parquet")[0])
    frame = frame.with_columns(pl.col(pl.String).rank("dense") - 1)
    arrays = data.path / "encoded.npz"
    np.savez(arrays, cells=frame.drop("label"), labels=frame["label"], categories=12)
    ours, theirs = [data.command("cross-validate", *NAIVE)], [peer("cross_val.py", arrays)]
    bench.compare("`cross-validate`, `naive`, 1M rows", ours, "cross_val_predict", theirs)


def _given(pattern: str, are_texts: bool) -> Iterator[tuple[Path, Path]]:
    """The train and test files under $DATA."""
    for train in sorted(Path(os.environ["DATA"]).glob(pattern) if os.getenv("DATA") else ()):
        if (
            pl.read_csv(train, n_rows=1, infer_schema=False).columns == ["text", "label"]
        ) == are_texts:
            yield train, next(train.parent.glob("test.*"))


def _sets(bench: Comparisons, are_texts: bool) -> None:
    ratios, title = [], TFIDF if are_texts else LIGHTGBM
    for train, test in _given("*/train.*", are_texts):
        theirs = peer("polars_lightgbm.py", train, test, FOLDER / "peer.parquet")
        if are_texts:
            is_han = pl.read_csv(train, n_rows=50)["text"].str.contains(r"\p{Han}").mean() > 0.5
            theirs = peer("text_nb.py", *theirs[2:], "tfidf jieba" if is_han else "tfidf")
        work, ours = (
            f"`auto` on the files of {train.parent.name}",
            from_files(train, test, "--json"),
        )
        ratios.append(bench.compare(work, ours, title, [theirs], reset=start_afresh, scored=True))
    if ratios:
        print(f"| The median of these {len(ratios)} | | {title} | | {median(ratios):.2f}x |")


def sets(bench: Comparisons) -> None:
    _sets(bench, are_texts=False)


def text_sets(bench: Comparisons) -> None:
    _sets(bench, are_texts=True)


def news(bench: Comparisons) -> None:
    for files in _given("train.*", are_texts=True):
        name = files[0].parent.name
        data = Data(name, lambda seed, files=files: generate.repeated(files[seed - 1], 10**7))
        ours, theirs = data.classify(*NAIVE), data.peer("text_nb.py", "words")
        bench.compare(f"`naive`, 20M words of {name}, repeated", ours, COUNTS, theirs)


GENERATED = (small, tables, large, shapes, auto, text, limits, interfaces, commands, folds)
GROUPS = {group.__name__: group for group in (*GENERATED, sets, text_sets, news)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    run([*fourteen().classify(), *hundred().classify()])  # so that no timed run compiles
    comparisons = Comparisons(arguments.repeats)
    for name in arguments.groups or GROUPS:
        GROUPS[name](comparisons)
