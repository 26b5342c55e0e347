"""`make bench`: bayesdb beside its peers. Name some groups to run only those."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import generate
import numpy as np
import polars as pl
from timing import Command, Comparisons, bayesdb, own, peer, redirected, run

ROOT = Path(__file__).parent.parent
NAIVE = ("--method", "naive")
FAST, USUAL = "Polars + scikit-learn", "pandas + scikit-learn"


class Data:
    """A generated train and test pair, as files and as a database. Files are made once."""

    folder = ROOT / "build" / "bench"

    def __init__(self, name: str, make: Callable[[int], pl.DataFrame]) -> None:
        self.path, self._make = self.folder / name, make
        self.path.mkdir(parents=True, exist_ok=True)
        self.output, self.database = self.path / "peer.parquet", self.path / "loaded.duckdb"
        self.database.unlink(missing_ok=True)
        run([bayesdb("load", *self.files(".parquet"), "--db", self.database)])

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


def million() -> Data:
    return Data("1m", partial(generate.table, 10**6))


def ten_million() -> Data:
    return Data("10m", partial(generate.table, 10**7))


def zipf() -> Data:
    return Data("zipf", partial(generate.documents, 10**7))


def small(bench: Comparisons) -> None:
    data = Data(
        "14", lambda _: pl.read_csv(ROOT / "data/train.csv").rename({"buys_computer": "label"})
    )
    bench.compare("`classify`, 14 rows", data.classify(*NAIVE), FAST, data.peer("polars_nb.py"), 2)
    typer = [[sys.executable, "-c", "import typer"]]
    bench.compare("`--help`", [bayesdb("--help")], "importing typer", typer, 1 / 3)


def tables(bench: Comparisons) -> None:
    data = million()
    bench.compare("`classify`, 1M rows", data.classify(*NAIVE), FAST, data.peer("polars_nb.py"), 2)
    (train, test), fresh = data.files(".csv"), data.path / "fresh.duckdb"
    classify = partial(bayesdb, "classify", *NAIVE, "--db", fresh)
    reset = partial(fresh.unlink, missing_ok=True)
    ours, theirs = (
        [classify("--train", train, "--table", test)],
        data.peer("polars_nb.py", suffix=".csv"),
    )
    bench.compare("`classify` on CSV files, 1M rows", ours, FAST, theirs, 1.5, reset)
    ours = [bayesdb("load", train, test, "--db", fresh), classify("--table", "test")]
    theirs = data.peer("pandas_nb.py", suffix=".csv")
    bench.compare("`load` + `classify` from CSV, 1M rows", ours, USUAL, theirs, 4, reset)


def large(bench: Comparisons) -> None:
    data = ten_million()
    bench.compare("`classify`, 10M rows", data.classify(*NAIVE), FAST, data.peer("polars_nb.py"), 3)


def memory(bench: Comparisons) -> None:
    """Loads a CSV file, trains on it and classifies it, at two sizes."""
    Data.folder.mkdir(parents=True, exist_ok=True)
    fresh = Data.folder / "fresh.duckdb"

    def job(rows: int) -> list[Command]:
        path, limited = Data.folder / f"{rows}.csv", ("--db", fresh, "--memory-limit", "1GB")
        if not path.exists():
            generate.save(generate.table(rows, 1), path)
        return [
            bayesdb("load", path, "--table", "train", *limited),
            bayesdb("classify", "--table", "train", *limited),
        ]

    work, reset = "20M rows under `--memory-limit 1GB`", partial(fresh.unlink, missing_ok=True)
    bench.compare(work, job(20 * 10**6), "the same on 2M rows", job(2 * 10**6), 1 / 12, reset)


def wide() -> Data:
    return Data("wide", partial(generate.table, 20_000, categories=600, numbers=400))


def cells(bench: Comparisons) -> None:
    """Each table has as many cells as the narrow one, so the ratio is that of the cost per cell."""
    narrow = million().classify(*NAIVE)
    classes = Data("classes", partial(generate.table, 10**6, classes=500))
    for work, data in (("1,000 columns", wide()), ("500 classes", classes)):
        ours = data.classify(*NAIVE)
        bench.compare(f"`classify`, {work}", ours, "bayesdb, 20 columns, 5 classes", narrow, 0.1)


def tabular_shapes() -> list[tuple[str, Data, int]]:
    """Each with its number of classes."""
    table, many = generate.table, generate.many_values
    return [
        ("100 rows", Data("100", lambda _: table(100, 1)), 5),
        ("1M rows, 3 columns, 2 classes", Data("narrow", lambda s: table(10**6, s, 2, 1, 2)), 2),
        ("20,000 rows, 1,000 columns", wide(), 5),
        ("200,000 rows, 500 classes", Data("500", partial(table, 200_000, classes=500)), 500),
        ("2M rows, 1M values", Data("values", lambda s: many(2 * 10**6, s, 10**6)), 5),
    ]


def shapes(bench: Comparisons) -> None:
    for work, data, _ in tabular_shapes():
        for method in ("naive", "auto"):
            ours = data.classify("--method", method)
            bench.compare(f"{work}, `{method}`", ours, FAST, data.peer("polars_nb.py"), 2)
    for work, length in (("texts of 5,000 words", 5000), ("texts of 6 words", 6)):
        data = Data(f"texts{length}", partial(generate.documents, 3 * 10**6, length=length))
        for method, mode in (("naive", "words"), ("auto", "pairs")):
            ours, theirs = data.classify("--method", method), data.peer("text_nb.py", mode)
            bench.compare(f"6M words, {work}, `{method}`", ours, f"scikit-learn, {mode}", theirs, 2)


def interfaces(bench: Comparisons) -> None:
    data = million()
    (train, test), theirs = data.files(".parquet"), data.peer("polars_nb.py")
    for work, way in (("Python, frames in and out", "frames"), ("The estimator", "estimator")):
        ours = [own("api.py", way, train, test, data.output)]
        bench.compare(f"{work}, 1M rows", ours, FAST, theirs, 2)
    run([data.command("train", *NAIVE)])
    lines, query = data.path / "lines.csv", data.path / "scores.sql"
    pl.read_parquet(test).drop("label").head(100_000).write_csv(lines)
    run([redirected(data.command("export"), ">", query)])
    bench.alone("The exported SELECT, stored, 1M rows", [own("store.py", data.database, query)])
    bench.alone("`predict`, 100,000 piped rows", [redirected(data.command("predict"), "<", lines)])


def floors(bench: Comparisons) -> None:
    """What no way of classifying can save: starting, and storing results of that shape."""
    for work, data, classes in (
        *tabular_shapes(),
        ("1M rows", million(), 5),
        ("10M rows", ten_million(), 5),
    ):
        bench.alone(f"Storing, {work}", [own("store.py", data.database, str(classes))])


def commands(bench: Comparisons) -> None:
    data = million()
    batch, output = "SELECT * FROM test WHERE bayesdb_row <= 1000", data.path / "out.parquet"
    run(data.classify())
    for work, *arguments in (
        ("train", "train"),
        ("classify --model", "classify", "--table", "test", "--model", "latest"),
        ("evaluate", "evaluate"),
        ("explain", "explain"),
        ("explain --where", "explain", "--table", "test", "--where", "bayesdb_row = 7"),
        ("export", "export", "--table", "test"),
        ("update, 1,000 rows", "update", "--table", batch),
        ("query --output", "query", "SELECT * FROM test_predictions", "--output", output),
        ("list", "list"),
    ):
        bench.alone(f"`{work}`, `auto`, 1M rows", [data.command(*arguments)])


def text(bench: Comparisons) -> None:
    data, name = zipf(), "CountVectorizer + MultinomialNB"
    bench.compare("20M words", data.classify(*NAIVE), name, data.peer("text_nb.py", "words"), 3)
    ours = data.classify(*NAIVE, "--ngrams", "2")
    bench.compare("20M words, with pairs", ours, name, data.peer("text_nb.py", "pairs"), 5)
    data = Data("chinese", partial(generate.chinese_titles, 300_000))
    theirs = data.peer("text_nb.py", "jieba")
    bench.compare("600k Chinese titles", data.classify(*NAIVE), "jieba + scikit-learn", theirs, 15)


def folds(bench: Comparisons) -> None:
    data = million()
    frame = pl.read_parquet(data.files(".parquet")[0])
    frame = frame.with_columns(pl.col(pl.String).rank("dense") - 1)
    arrays = data.path / "encoded.npz"
    np.savez(arrays, cells=frame.drop("label"), labels=frame["label"], categories=12)
    work, ours = "`cross-validate`, 1M rows", [data.command("cross-validate", *NAIVE)]
    bench.compare(work, ours, "one `classify`", data.classify(*NAIVE), 0.5)
    bench.compare(work, ours, "cross_val_predict", [peer("cross_val.py", arrays)], 4)


def auto(bench: Comparisons) -> None:
    data, boosting = million(), "HistGradientBoostingClassifier"
    bench.compare("`auto`, 1M rows", data.classify(), FAST, data.peer("polars_nb.py"), 1)
    bench.compare("`auto`, 1M rows", data.classify(), boosting, data.peer("boosting.py"), 10)
    data = Data("interacting", partial(generate.interacting_table, 10**6))
    work = "`auto`, 1M rows that interact"
    bench.compare(work, data.classify(), boosting, data.peer("boosting.py"), 10)
    data, name = zipf(), "CountVectorizer with pairs + MultinomialNB"
    bench.compare("`auto`, 20M words", data.classify(), name, data.peer("text_nb.py", "pairs"), 2)


def extras(bench: Comparisons) -> None:
    data = million()
    for method in ("naive", "auto"):
        plain, name = data.classify("--method", method), f"`classify`, {method}"
        ours = data.classify("--method", method, "--reasons", "3")
        bench.compare(f"`--reasons 3`, {method}, 1M rows", ours, name, plain, 1 / 3)
        ours = [data.command("report", "--output", data.path / "report.html")]
        bench.compare(f"`report`, {method}, 1M rows", ours, name, plain, 1 / 2)


def sets(bench: Comparisons) -> None:
    """Each train and test pair in the subfolders of $DATA, from its files."""
    Data.folder.mkdir(parents=True, exist_ok=True)
    fresh, output = Data.folder / "fresh.duckdb", Data.folder / "peer.parquet"
    for train in sorted(Path(os.environ["DATA"]).glob("*/train.*") if os.getenv("DATA") else ()):
        test, name = next(train.parent.glob("test.*")), train.parent.name
        ours = [bayesdb("classify", "--train", train, "--table", test, "--db", fresh)]
        start = pl.read_csv(train, n_rows=50, infer_schema=False)
        title, theirs = "gradient boosting", peer("boosting.py", train, test, output)
        if start.columns == ["text", "label"]:
            mode = "tfidf jieba" if start["text"].str.contains(r"\p{Han}").all() else "tfidf"
            title, theirs = (
                "TF-IDF + logistic regression",
                peer("text_nb.py", train, test, output, mode),
            )
        bench.compare(name, ours, title, [theirs], 1, partial(fresh.unlink, missing_ok=True))


GROUPS = {
    group.__name__: group
    for group in (
        small,
        tables,
        large,
        memory,
        cells,
        text,
        folds,
        auto,
        extras,
        shapes,
        floors,
        interfaces,
        commands,
        sets,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    comparisons = Comparisons(arguments.repeats)
    for name in arguments.groups or GROUPS:
        GROUPS[name](comparisons)
