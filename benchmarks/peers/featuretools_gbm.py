"""featuretools with cut-off times, then LightGBM, untuned. Usage: featuretools_gbm.py FOLDER

It builds two thirds as many features as bayesdb chooses from, over four of the same spans.
"""

import sys
import warnings
from pathlib import Path

import featuretools as ft
import lightgbm
import pandas as pd

SPANS = (7, 30, 90, 365)

warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
train, test, orders, customers = (
    pd.read_parquet(folder / f"{name}.parquet") for name in ("train", "test", "orders", "customers")
)
orders["late"] = orders["delivery"] == "late"
shop = ft.EntitySet("shop")
shop.add_dataframe(customers.astype({"joined_on": "datetime64[ns]"}), "customers", "customer_id")
shop.add_dataframe(orders, "orders", "order_id", make_index=True, time_index="ordered_at")
shop.add_relationship("customers", "customer_id", "orders", "customer_id")
shop.add_last_time_indexes()

rows = pd.concat([train, test], ignore_index=True)
cutoffs = pd.DataFrame({"customer_id": rows["customer_id"], "time": pd.to_datetime(rows["as_of"])})
in_spans = ["count", "sum", "mean", "num_true", "percent_true"]
ever = [*in_spans, "min", "max", "last", "time_since_last", "time_since_first", "avg_time_between"]
parts = []
for span in (None, *SPANS):
    part, _ = ft.dfs(
        entityset=shop,
        target_dataframe_name="customers",
        cutoff_time=cutoffs,
        include_cutoff_time=False,
        training_window=f"{span} days" if span else None,
        agg_primitives=in_spans if span else ever,
        trans_primitives=[] if span else ["time_since"],
        ignore_columns={"customers": ["plan", "region"]} if span else None,
        max_depth=1,
    )
    parts.append(part.reset_index(drop=True))
matrix = pd.concat(parts, axis=1, ignore_index=True).apply(
    lambda column: column.cat.codes if column.dtype == "category" else column
)
matrix = matrix.astype("float32").to_numpy()

learnt = lightgbm.Dataset(matrix[: len(train)], train["label"] == "yes")
model = lightgbm.train({"objective": "binary", "verbose": -1}, learnt)
test.assign(p_yes=model.predict(matrix[len(train) :])).to_parquet(folder / "featuretools.parquet")
print(matrix.shape[1], "features")
