# ruff: noqa: E402
"""Polars + LightGBM's own API, untuned. Usage: polars_lightgbm.py TRAIN TEST OUTPUT.parquet

The last column is the label.
"""

import sys
from functools import partial

# LightGBM imports these where they are installed, though this job needs neither.
sys.modules.update(dict.fromkeys(["sklearn", "pandas"]))

import lightgbm
import numpy as np
import polars as pl

read_csv = partial(pl.read_csv, infer_schema_length=10_000, try_parse_dates=True)
read = pl.read_parquet if sys.argv[1].endswith(".parquet") else read_csv
train, test = read(sys.argv[1]), read(sys.argv[2])
*names, label = train.columns
classes = train[label].unique().sort()
enums = {n: pl.Enum(train[n].drop_nulls().unique()) for n in names if train[n].dtype == pl.String}


def cells(frame: pl.DataFrame) -> np.ndarray:
    typed = (pl.col(n).cast(enums[n], strict=False) if n in enums else pl.col(n) for n in names)
    return frame.select(column.to_physical().cast(pl.Float64) for column in typed).to_numpy()


rows = lightgbm.Dataset(
    cells(train),
    (train[label].rank("dense") - 1).to_numpy(),
    categorical_feature=[names.index(name) for name in enums],
)
many = {"objective": "multiclass", "num_class": len(classes)}
settings = {"objective": "binary"} if len(classes) == 2 else many
chances = lightgbm.train(settings | {"verbose": -1}, rows).predict(cells(test))
chances = np.column_stack([1 - chances, chances]) if len(classes) == 2 else chances
test = test.with_columns(
    classes.gather(chances.argmax(axis=1)).alias("predicted"),
    pl.Series("confidence", chances.max(axis=1)),
    *(pl.Series(f"p_{name}", chances[:, k]) for k, name in enumerate(classes)),
)
test.write_parquet(sys.argv[3])
print((test["predicted"] == test[label]).mean())
