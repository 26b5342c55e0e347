"""Fills a database with all that the installed bayesdb can store: `python write.py DB`.

The files beside this one are such databases, gzipped. Those of PostgreSQL are dumps as INSERT
statements, without owners, settings and the schema's name.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import bayesdb

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import mixed

MODELS = {
    "naive": {"method": "naive", "m": "rows", "text": "note"},
    "auto": {"text": "note"},
    "bernoulli": {"text_model": "bernoulli", "text": "note", "ngrams": 2, "stop_words": ["ok"]},
    "updated": {"ignore": "note", "prior": "uniform"},
}


def rows(count, seed):
    frame = pd.DataFrame(mixed(count, seed), columns=["x", "y", "c", "note", "label"])
    return frame.assign(at=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(count) * 7, "h"))


if __name__ == "__main__":
    with bayesdb.connect(sys.argv[1]) as db:
        db.load(rows(30, 1), table="test")
        for name, options in MODELS.items():
            db.train(rows(500, 0), label="label", model=name, **options)
        db.update(rows(40, 2), model="updated")
        for name in MODELS:
            db.classify("test", model=name, into=f"{name}_results", reasons=2)
        for name in ("naive", "auto"):
            db.classify("test", model=name, into="history", append=True)
        db.classify("test", model="updated@1", into="first_results")
        db.load(rows(900, 4)[["c", "at", "y"]].dropna(), table="events")
        related = {"time": "at", "with_": "events:c:at", "ignore": "note"}
        deciding = {"rank": "k2", "budget": "10%", "precision": 0.7}
        db.train(rows(500, 0), label="label", model="deciding", **related, **deciding)
        db.classify("test", model="deciding", into="deciding_results")
        db.classify("test", train=rows(60, 3), label="label")
