"""scikit-learn's gradient boosting, untuned. Usage: boosting.py TRAIN TEST OUTPUT.parquet"""

import sys
from functools import partial

import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier

read_csv = partial(pl.read_csv, infer_schema_length=None)
read = pl.read_parquet if sys.argv[1].endswith(".parquet") else read_csv
train, test = read(sys.argv[1]), read(sys.argv[2])
*names, label = train.columns
columns = []
for name in names:
    distinct = train[name].drop_nulls().unique().sort()
    if train[name].dtype != pl.String:
        columns.append(pl.col(name).cast(pl.Float64))
    elif 1 < len(distinct) <= 255:  # more are identifiers, and too many for the model
        columns.append(pl.col(name).cast(pl.String).cast(pl.Enum(distinct), strict=False))

rare = train[label].value_counts()["count"].min() < 2  # which its validation split refuses
model = HistGradientBoostingClassifier(random_state=0, early_stopping=False if rare else "auto")
model.fit(train.select(columns), train[label].to_numpy())
probabilities = model.predict_proba(test.select(columns))
test = test.with_columns(
    pl.Series("predicted", model.classes_[probabilities.argmax(axis=1)].tolist()),
    pl.Series("confidence", probabilities.max(axis=1)),
    *(pl.Series(f"p_{name}", probabilities[:, k]) for k, name in enumerate(model.classes_)),
)
test.write_parquet(sys.argv[3])
print((test["predicted"] == test[label]).mean())
