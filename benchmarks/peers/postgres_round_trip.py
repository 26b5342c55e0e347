"""Out of PostgreSQL, through scikit-learn, and back. Arguments: URL pandas|copy"""

import io
import sys

import psycopg

url = sys.argv[1]
if sys.argv[2] == "pandas":
    import pandas as pd
    import sqlalchemy
    from pandas_nb import classify

    engine = sqlalchemy.create_engine(url.replace("postgresql", "postgresql+psycopg", 1))
    train, test = (pd.read_sql(f"TABLE {name}", engine) for name in ("train", "test"))
    results = classify(*(frame.drop(columns="bayesdb_row") for frame in (train, test)))
    results.to_sql("peer_results", engine, if_exists="replace", index=False, chunksize=100_000)
else:
    import polars as pl
    from polars_nb import classify

    with psycopg.connect(url) as connection, connection.cursor() as cursor:

        def read(name: str) -> pl.DataFrame:
            with cursor.copy(f"COPY {name} TO STDOUT (FORMAT csv, HEADER)") as copy:
                return pl.read_csv(b"".join(copy)).drop("bayesdb_row")

        results = classify(read("train"), read("test"))
        types = (f"{n} {'text' if t == pl.String else 'float8'}" for n, t in results.schema.items())
        cursor.execute("DROP TABLE IF EXISTS peer_results")
        cursor.execute(f"CREATE TABLE peer_results ({', '.join(types)})")
        with cursor.copy("COPY peer_results FROM STDIN (FORMAT csv)") as copy:
            for part in results.iter_slices(100_000):
                part.write_csv(block := io.BytesIO(), include_header=False)
                copy.write(block.getvalue())
