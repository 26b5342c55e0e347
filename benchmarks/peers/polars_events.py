"""Point-in-time features in Polars, then LightGBM, untuned. Usage: polars_events.py FOLDER

It builds the features that bayesdb chooses from, by running totals and as-of joins.
"""

import sys
from pathlib import Path

import lightgbm
import polars as pl

KEY, TIME, SPANS = "customer_id", "ordered_at", (1, 7, 30, 90, 365)
NUMBERS, VALUES = ("items", "spend"), ("late", "on time")

folder = Path(sys.argv[1])
train, test = (pl.read_parquet(folder / f"{name}.parquet") for name in ("train", "test"))
rows = pl.concat([train, test]).with_row_index().with_columns(at=pl.col("as_of").cast(pl.Datetime))
rows = rows.sort("at")

is_value = {value: pl.col("delivery") == value for value in VALUES}
summed = {name: pl.col(name) for name in NUMBERS} | is_value
totals = (
    pl.scan_parquet(folder / "orders.parquet")
    .sort(KEY, TIME)
    .select(
        KEY,
        TIME,
        pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over(KEY).alias("count"),
        *(value.cum_sum().over(KEY).alias(name) for name, value in summed.items()),
        *(pl.col(name).cum_min().over(KEY).alias(f"least {name}") for name in NUMBERS),
        *(pl.col(name).cum_max().over(KEY).alias(f"greatest {name}") for name in NUMBERS),
        *(pl.col(name).alias(f"last {name}") for name in NUMBERS),
        *(
            pl.when(test).then(TIME).forward_fill().over(KEY).alias(f"{value} at")
            for value, test in is_value.items()
        ),
        is_value["late"].alias("last delivery"),
        pl.col(TIME).first().over(KEY).alias("first at"),
    )
    .collect()
)


def before(days: int, columns: pl.DataFrame) -> pl.DataFrame:
    marks = rows.select(KEY, pl.col("at") - pl.duration(days=days))
    return marks.join_asof(
        columns,
        left_on="at",
        right_on=TIME,
        by=KEY,
        allow_exact_matches=False,
        check_sortedness=False,
    )


def days_since(column: str) -> pl.Series:
    return (now["at"] - now[column]).dt.total_seconds() / 86_400


now, additive = before(0, totals), ["count", *summed]
ever = now.select(additive).fill_null(0)
features = {name: now[name] for name in now.columns if name.startswith(("least", "great", "last"))}
features |= {f"days since {name}": days_since(name) for name in now.columns if name.endswith(" at")}
features["days since last"] = days_since(TIME)
features["gap"] = (days_since("first at") - days_since(TIME)) / (ever["count"] - 1)
for span in (None, *SPANS):
    part = ever
    if span:
        part = ever - before(span, totals.select(KEY, TIME, *additive)).select(additive).fill_null(
            0
        )
        features[f"pace {span}"] = part["count"] / ever["count"] * features["days since first at"]
    features |= {f"sum {name} {span}": part[name] for name in additive}
    features |= {f"mean {name} {span}": part[name] / part["count"] for name in summed}
    for name in NUMBERS if span in SPANS[:2] else ():
        features[f"rise {name} {span}"] = (
            features[f"mean {name} {span}"] - features[f"mean {name} None"]
        )
del totals

customers = pl.read_parquet(folder / "customers.parquet")
joined = rows.join(customers, KEY, "left", maintain_order="left")
features["age"] = (joined["as_of"] - joined["joined_on"]).dt.total_days()
features |= {name: joined[name].rank("dense") for name in ("plan", "region")}
matrix = pl.DataFrame(features).cast(pl.Float32).to_numpy()

is_train, is_yes = (rows["index"] < len(train)).to_numpy(), (rows["label"] == "yes").to_numpy()
learnt = lightgbm.Dataset(matrix[is_train], is_yes[is_train])
model = lightgbm.train({"objective": "binary", "verbose": -1}, learnt)
scored = rows.filter(~is_train).select(test.columns)
scored.with_columns(p_yes=model.predict(matrix[~is_train])).write_parquet(folder / "polars.parquet")
print(len(features), "features")
