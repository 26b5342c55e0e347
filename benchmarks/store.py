"""Stores the rows of an exported query. Usage: store.py DB QUERY.sql"""

import sys
from pathlib import Path

import duckdb

with duckdb.connect(sys.argv[1]) as db:
    db.execute(f"CREATE OR REPLACE TABLE stored AS\n{Path(sys.argv[2]).read_text()}")
