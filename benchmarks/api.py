"""bayesdb from Python, frames in and out.

Usage: api.py frames|columns|estimator TRAIN TEST OUT.parquet
"""

import sys

import polars as pl

import bayesdb

train, test = pl.read_parquet(sys.argv[2]), pl.read_parquet(sys.argv[3])
if sys.argv[1] == "frames":
    with bayesdb.connect(":memory:") as db:
        print(db.classify(test, train=train, into="results", method="naive").accuracy)
        results = db.results().to_polars()
elif sys.argv[1] == "columns":
    with bayesdb.connect(":memory:") as db:
        print(db.classify(test, train=train, into="new", method="naive", keep="label").accuracy)
        results = test.with_columns(db.results().to_polars())
else:
    from bayesdb.sklearn import BayesClassifier

    model = BayesClassifier(method="naive").fit(train.drop("label"), train["label"])
    chances = model.predict_proba(test.drop("label"))
    results = test.with_columns(
        pl.Series("predicted", model.classes_.tolist()).gather(chances.argmax(axis=1)),
        pl.Series("confidence", chances.max(axis=1)),
        *(pl.Series(f"p_{name}", chances[:, k]) for k, name in enumerate(model.classes_)),
    )
results.write_parquet(sys.argv[4])
