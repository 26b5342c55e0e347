"""Times the commands that measure results, and counts how often `compare` cries wolf.

Usage: measuring.py times [REPEATS] | measuring.py false-alarms [RUNS]
"""

import sys
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

import generate
import numpy as np
import polars as pl
import timing

import bayesdb

SIZES = (1_000, 1_000_000)


def times(repeats: int = 3) -> None:
    comparisons = timing.Comparisons(repeats)
    for rows in SIZES:
        for classes in (2, 5):
            with tempfile.TemporaryDirectory() as folder:
                path = prepare(Path(folder), rows, classes)
                for work in (
                    "evaluate --table a",
                    "evaluate --table a --drift",
                    "evaluate --table a --by day",
                    "evaluate --table a --outcomes later --on id",
                    "compare a b",
                    f"report --table a --output {path.with_name('report.html')}",
                ):
                    name = f"`{work.partition(' --output')[0]}`, {rows:,} rows, {classes} classes"
                    comparisons.alone(name, [timing.bayesdb(*work.split(), "--db", path)])


def prepare(folder: Path, rows: int, classes: int) -> Path:
    """A database with two results of the same rows, a and b, and their labels in another order."""
    days = pl.date_range(date(2024, 1, 1), date(2024, 12, 31), eager=True)
    test = generate.table(rows, 1, classes=classes).with_columns(
        id=np.arange(rows), day=days.gather(np.arange(rows) % len(days))
    )
    with bayesdb.connect(path := folder / "results.duckdb") as db:
        db.load(generate.table(20_000, 0, classes=classes), table="train")
        db.load(test, table="test")
        db.load(test.select("id", "label").sample(fraction=1, shuffle=True, seed=0), table="later")
        db.classify("test", method="naive", into="b", ignore="num0")
        db.classify("test", method="naive", into="a")
    return path


def false_alarms(runs: int = 600) -> None:
    """The share of runs in which one of two equally good models is called better."""
    print(
        "| Rows | Classes' shares | Verdict | Accuracy | ROC AUC | Log loss |\n" + "|---" * 6 + "|"
    )
    for rows, shares in ((200, (0.5, 0.5)), (2_000, (0.94, 0.06)), (1_000, (0.5, 0.3, 0.2))):
        alarms: Counter[str] = Counter()
        with bayesdb.connect(":memory:", threads=1) as db:
            contests = [db.compare(*rivals(s, rows, shares), actual="label") for s in range(runs)]
        for [contrast] in (contest.contrasts for contest in contests):
            findings = {name: own.finding for name, own in contrast.differences.items()}
            findings["verdict"] = contrast.finding
            alarms.update(name for name, found in findings.items() if found in ("better", "worse"))
        rates = [alarms[name] / runs for name in ("verdict", "accuracy", "roc_auc", "log_loss")]
        print(f"| {rows:,} | {shares} | {' | '.join(f'{r:.1%}' for r in rates)} |", flush=True)


def rivals(seed: int, rows: int, shares: tuple[float, ...]) -> list[pl.DataFrame]:
    """Results of two models that see one signal, each through noise of its own."""
    draw, classes = np.random.default_rng(seed), len(shares)
    label = draw.choice(classes, rows, p=shares)
    signal = draw.normal(1.2 * np.eye(classes)[label])
    results = []
    for _ in range(2):
        odds = np.array(shares) * np.exp(0.8 * draw.normal(signal, 0.7))
        chances = odds / odds.sum(axis=1, keepdims=True)
        columns = {f"p_{k}": chances[:, k] for k in range(classes)}
        own = {"predicted": chances.argmax(axis=1), "confidence": chances.max(axis=1), **columns}
        results.append(pl.DataFrame({"id": np.arange(rows), "label": label, **own}))
    return results


if __name__ == "__main__":
    {"times": times, "false-alarms": false_alarms}[sys.argv[1]](*map(int, sys.argv[2:]))
