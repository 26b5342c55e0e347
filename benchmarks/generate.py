"""Seeded data for the benchmarks. The same arguments always give the same rows."""

from pathlib import Path

import numpy as np
import polars as pl

CARDINALITIES = (2, 3, 4, 5, 8, 12, 20, 30, 50, 80, 120, 200)


def table(
    rows: int, seed: int, categories: int = 12, numbers: int = 8, classes: int = 5
) -> pl.DataFrame:
    """Columns that are independent given the class. `seed` picks the rows, not their law."""
    law, draw = np.random.default_rng(0), np.random.default_rng(seed)
    label = draw.choice(classes, rows, p=law.dirichlet(np.full(classes, 8.0)))
    members = [np.flatnonzero(label == k) for k in range(classes)]
    columns = {}
    for i in range(categories):
        size = CARDINALITIES[i % len(CARDINALITIES)]
        codes = np.empty(rows, dtype=np.int64)
        for member in members:
            codes[member] = draw.choice(size, len(member), p=law.dirichlet(np.full(size, 4.0)))
        columns[f"cat{i}"] = pl.Series([f"c{i}_value{v}" for v in range(size)]).gather(codes)
    for i in range(numbers):
        means, spreads = law.normal(0, 0.4, classes), law.uniform(0.8, 1.25, classes)
        values = draw.normal(means[label], spreads[label]) * 10 ** (i % 3)
        columns[f"num{i}"] = pl.Series(values.round(4))
    columns["label"] = pl.Series([f"class{k}" for k in range(classes)]).gather(label)
    return pl.DataFrame(columns)


def save(frame: pl.DataFrame, path: Path) -> None:
    if path.suffix == ".csv":
        frame.write_csv(path)
    else:
        frame.write_parquet(path)


def many_values(rows: int, seed: int, values: int) -> pl.DataFrame:
    """A small table and a category in which each of `values` values is equally common."""
    codes = pl.Series(np.random.default_rng(seed).permutation(rows) % values)
    return table(rows, seed, 3, 2).insert_column(0, ("shop" + codes.cast(pl.String)).alias("shop"))


def repeated(path: Path, words: int) -> pl.DataFrame:
    """The texts and labels of a CSV file, as often as gives so many words."""
    frame = pl.read_csv(path)
    once = frame["text"].str.count_matches(r"\S+").sum()
    return pl.concat([frame] * max(round(words / once), 1))


def documents(words: int, seed: int, length: int = 50, classes: int = 8) -> pl.DataFrame:
    """Sentences of made-up words whose frequencies follow Zipf's law."""
    law, draw = np.random.default_rng(2), np.random.default_rng(seed)
    sizes = np.minimum(2 + np.log(np.arange(1, 100_001)) // 2 + law.integers(0, 3, 100_000), 12)
    vocabulary = ["".join(map(chr, law.integers(97, 123, int(size)))) for size in sizes]
    frame = _zipf_texts(vocabulary, words // length, length, classes, law, draw)
    chance, word = pl.Series(draw.random(frame.height)), pl.col("word")
    dressed = (
        pl.when(chance < 0.06)
        .then(word + ",")
        .when(chance < 0.12)
        .then(word + ".")
        .when(chance < 0.2)
        .then(word.str.to_titlecase())
        .otherwise(word)
    )
    return _joined(frame.with_columns(word=dressed), " ")


def chinese_titles(rows: int, seed: int) -> pl.DataFrame:
    """Titles of about 19 Han characters, from the 50,000 commonest words of jieba's dictionary."""
    import jieba

    entries = [line.split() for line in jieba.get_dict_file().read().decode().splitlines()]
    vocabulary = [word for word, *_ in sorted(entries, key=lambda e: -int(e[1]))[:50_000]]
    law, draw = np.random.default_rng(3), np.random.default_rng(seed)
    return _joined(_zipf_texts(vocabulary, rows, 12, 10, law, draw), "")


def _zipf_texts(
    vocabulary: list[str],
    rows: int,
    length: int,
    classes: int,
    law: np.random.Generator,
    draw: np.random.Generator,
) -> pl.DataFrame:
    text = np.sort(draw.integers(0, rows, rows * length))
    label = draw.integers(0, classes, rows)[text]
    words = np.empty(len(text), dtype=np.int64)
    for k in range(classes):
        weights = law.lognormal(0, 0.35, len(vocabulary)) / np.arange(1, len(vocabulary) + 1)
        member = np.flatnonzero(label == k)
        words[member] = draw.choice(len(vocabulary), len(member), p=weights / weights.sum())
    return pl.DataFrame({"id": text, "word": pl.Series(vocabulary).gather(words), "label": label})


def _joined(frame: pl.DataFrame, separator: str) -> pl.DataFrame:
    return (
        frame.group_by("id", maintain_order=True)
        .agg(text=pl.col("word").str.join(separator), label=pl.col("label").first())
        .select("text", label=pl.format("topic{}", "label"))
    )
