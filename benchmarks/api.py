"""bayesdb from Python, frames in and a frame out. Usage: api.py TRAIN TEST OUTPUT.parquet"""

import sys

import polars as pl

import bayesdb

train, test = pl.read_parquet(sys.argv[1]), pl.read_parquet(sys.argv[2])
with bayesdb.connect(":memory:") as db:
    print(db.classify(test, train=train, into="results", method="naive").accuracy)
    db.results().to_polars().write_parquet(sys.argv[3])
