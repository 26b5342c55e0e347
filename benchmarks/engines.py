"""`make bench-engines`: bayesdb on PostgreSQL and Spark, beside what their users do today."""

import sys
from functools import partial

import generate
import psycopg
from peers import mllib_nb
from pyspark.sql import SparkSession
from run import NAIVE, ROOT, Data, million
from timing import Comparisons, bayesdb, peer, run

from bayesdb import connect

sys.path.append(str(ROOT / "tests"))
import servers


def _settle(url: str) -> None:
    """Does the server's chores now, so that one run's do not fall into the next."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")


def postgres(bench: Comparisons) -> None:
    with servers.postgres() as url:
        run([bayesdb("load", *million().files(".parquet"), "--db", url)])
        ours = [bayesdb("classify", "--table", "test", *NAIVE, "--db", url)]
        for name, way in (
            ("COPY, Polars, scikit-learn, COPY", "copy"),
            ("read_sql, scikit-learn, to_sql", "pandas"),
        ):
            theirs = [peer("postgres_round_trip.py", url, way)]
            bench.compare("PostgreSQL, 1M rows", ours, name, theirs, reset=partial(_settle, url))


def spark(bench: Comparisons) -> None:
    data = Data("categories", partial(generate.table, 10**6, numbers=0))
    with servers.spark() as url:
        run([bayesdb("load", *data.files(".parquet"), "--db", url)])
        ours, theirs = (
            [bayesdb("classify", "--table", "test", *NAIVE, "--db", url)],
            [peer("mllib_nb.py", url)],
        )
        run([*ours, *theirs] * 2)  # warms the cluster
        bench.compare("Spark, 1M rows of categories", ours, "MLlib", theirs)
        with SparkSession.builder.remote(url).create() as session, connect(session) as db:
            ours = [partial(db.classify, "test", method="naive")]
            theirs = [partial(mllib_nb.classify, session)]
            run([*ours, *theirs])  # warms the session
            bench.compare("Spark, the same in one warm session", ours, "MLlib", theirs)


if __name__ == "__main__":
    comparisons = Comparisons(repeats=3)
    for engine in (postgres, spark):
        if engine.__name__ in (sys.argv[1:] or [engine.__name__]):
            engine(comparisons)
