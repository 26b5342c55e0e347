"""Starts bayesdb, and only stores a query's rows. Usage: store.py DB QUERY.sql|CLASSES

Given a number of classes, the rows are those of the table test with random probabilities.
"""

import sys
from pathlib import Path

import bayesdb.cli.commands
from bayesdb.engines.sql import Name, Sql

if sys.argv[2].isdigit():
    classes = int(sys.argv[2])
    chances = [f"random() AS p{k}" for k in range(1 + (classes if classes <= 50 else 1))]
    query = f"SELECT *, label AS predicted, {', '.join(chances)} FROM test"
else:
    query = Path(sys.argv[2]).read_text()
with bayesdb.connect(sys.argv[1]) as db:
    db.engine.replace_table(Name("stored"), Sql(query))
