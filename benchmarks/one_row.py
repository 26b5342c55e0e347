"""Prints the milliseconds that `predict` takes for one row, once warm. Usage: one_row.py DB"""

import sys
import time
from statistics import median

import bayesdb

with bayesdb.connect(sys.argv[1]) as db:
    rows, seconds = db.query("SELECT * FROM test LIMIT 30").to_dicts(), []
    with db.predictor() as predictor:
        for row in rows:
            start = time.perf_counter()
            predictor.predict([row])
            seconds.append(time.perf_counter() - start)
print(1000 * median(seconds))
