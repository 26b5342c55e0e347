"""Predicting from a table of events, beside the peers. Name some cases to run only those.

bayesdb starts from its database and a peer from Parquet files. Each ends with a file of the later
rows' probabilities.
"""

import argparse
import runpy
import sys
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from timing import Command, Comparisons, bayesdb, peer, run

ROOT = Path(__file__).parent.parent
DATES = pl.date_range(pl.date(2024, 1, 1), pl.date(2024, 12, 1), "1mo", eager=True)
TEST_DATES = 2
ROWS_EACH = 7.3  # about so many training rows does a generated customer give
TABLES = ("train", "test", "orders", "customers")
LIGHTGBM = "Polars + LightGBM"


@dataclass(frozen=True)
class Shop:
    """Generated orders and customers, and who ordered in each month. Files are made once."""

    rows: int
    events: int

    @property
    def title(self) -> str:
        size = pl.scan_parquet(self.folder / "train.parquet").select(pl.len()).collect().item()
        return f"{size:,} rows, {self.events / 1e6:g}M events"

    @property
    def folder(self) -> Path:
        folder = ROOT / "build" / "bench" / f"shop_{self.rows}_{self.events}"
        if not (folder / "test.parquet").exists():
            folder.mkdir(parents=True, exist_ok=True)
            for name, table in self._tables().items():
                table.write_parquet(folder / f"{name}.parquet")
        return folder

    def classify(self, *options: str) -> list[Command]:
        """The tables are loaded ahead, as a user's would be."""
        database = ["--db", self.folder / "loaded.duckdb"]
        database[1].unlink(missing_ok=True)
        files = [self.folder / f"{name}.parquet" for name in TABLES]
        run([bayesdb("load", *files, *database)])
        tables = ["--table", "test", "--time", "as_of", "--with", "orders", "--with", "customers"]
        output = ["--output", self.folder / "ours.parquet"]
        return [bayesdb("classify", *tables, *output, *database, *options)]

    def print_scores(self, *names: str) -> None:
        from sklearn.metrics import roc_auc_score

        for name in names:
            rows = pl.read_parquet(self.folder / f"{name}.parquet")
            area = roc_auc_score(rows["label"] == "yes", rows["p_yes"])
            print(f"ROC AUC of {name}, {self.title}: {area:.4f}", file=sys.stderr)

    def _tables(self) -> dict[str, pl.DataFrame]:
        size = round(self.rows / ROWS_EACH)
        shop = runpy.run_path(str(ROOT / "data/shop/generate.py"))["shop"]
        customers, orders = shop(size, self.events / size)
        month = pl.col("ordered_at").dt.date().dt.month_start().alias("as_of")
        bought = orders.lazy().select("customer_id", month).unique().collect(engine="streaming")
        active = pl.concat(
            bought.with_columns(pl.col("as_of").dt.offset_by(f"{n}mo")) for n in (1, 2, 3)
        )
        rows = (
            active.filter(pl.col("as_of").is_in(DATES.implode()))
            .unique()
            .join(bought.with_columns(label=pl.lit("yes")), ["customer_id", "as_of"], "left")
            .fill_null("no")
            .sort("as_of", "customer_id")
        )
        is_later = pl.col("as_of") >= DATES[-TEST_DATES]
        parts = {"train": rows.filter(~is_later), "test": rows.filter(is_later)}
        return {"customers": customers, "orders": orders, **parts}


def featuretools(bench: Comparisons) -> None:
    shop = Shop(68_000, 1_500_000)
    theirs = [[arguments.featuretools_python, *peer("featuretools_gbm.py", shop.folder)[1:]]]
    bench.compare(shop.title, shop.classify(), "featuretools + LightGBM", theirs)
    shop.print_scores("ours", "featuretools")


def polars(bench: Comparisons) -> None:
    shop = Shop(68_000, 1_500_000)
    bench.compare(shop.title, shop.classify(), LIGHTGBM, [peer("polars_events.py", shop.folder)])
    shop.print_scores("ours", "polars")


def large(bench: Comparisons) -> None:
    shop = Shop(1_000_000, 30_000_000)
    ours, theirs = shop.classify("--memory-limit", "2GB"), [peer("polars_events.py", shop.folder)]
    bench.compare(f"{shop.title}, `--memory-limit 2GB`", ours, LIGHTGBM, theirs)
    shop.print_scores("ours", "polars")


def scaling(bench: Comparisons) -> None:
    few, many = Shop(68_000, 1_500_000), Shop(68_000, 15_000_000)
    bench.compare(many.title, many.classify(), f"bayesdb, {few.title}", few.classify())


CASES = {case.__name__: case for case in (featuretools, polars, large, scaling)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument(
        "--featuretools-python", default=sys.executable, help="one whose pandas is older than 3"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no case {', '.join(unknown)}")
    run([bayesdb("--version")])  # so that no timed run compiles bytecode
    comparisons = Comparisons(arguments.repeats)
    for name in arguments.cases or CASES:
        CASES[name](comparisons)
