"""The fast peer: Polars + scikit-learn. Usage: polars_nb.py TRAIN TEST OUTPUT.parquet"""

import sys

import numpy as np
import polars as pl
from sklearn.naive_bayes import CategoricalNB, GaussianNB


def classify(train: pl.DataFrame, test: pl.DataFrame) -> pl.DataFrame:
    enums = {
        name: pl.Enum(train[name].unique().sort())
        for name, dtype in train.schema.items()
        if dtype == pl.String
    }
    categories = [name for name in enums if name != "label"]
    numbers = [name for name in train.columns if name not in enums]
    classes = enums["label"].categories

    def codes(frame: pl.DataFrame, names: list[str]) -> np.ndarray:
        return frame.select(
            pl.col(name).cast(enums[name]).to_physical() for name in names
        ).to_numpy()

    labels = codes(train, ["label"]).ravel()
    categorical = CategoricalNB().fit(codes(train, categories), labels)
    scores = categorical.predict_joint_log_proba(codes(test, categories))
    if numbers:
        gaussian = GaussianNB().fit(train.select(numbers).to_numpy(), labels)
        scores += gaussian.predict_joint_log_proba(test.select(numbers).to_numpy())
        scores -= categorical.class_log_prior_
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    best = scores.argmax(axis=1)

    shown = classes if len(classes) <= 50 else []  # as in bayesdb's results
    results = test.with_columns(
        classes.gather(best).alias("predicted"),
        pl.Series("confidence", scores.max(axis=1)),
        *(pl.Series(f"p_{name}", scores[:, k]) for k, name in enumerate(shown)),
    )
    cells = codes(test, ["label"]).ravel().astype(np.int64) * len(classes) + best
    matrix = np.bincount(cells, minlength=len(classes) ** 2).reshape(len(classes), -1)
    print(matrix, matrix.trace() / matrix.sum())
    return results


if __name__ == "__main__":
    read = pl.read_csv if sys.argv[1].endswith(".csv") else pl.read_parquet
    train, test = read(sys.argv[1]), read(sys.argv[2])
    classify(train, test).write_parquet(sys.argv[3])
