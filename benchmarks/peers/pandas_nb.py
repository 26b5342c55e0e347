"""The usual peer: pandas + scikit-learn. Usage: pandas_nb.py TRAIN TEST OUTPUT.parquet"""

import sys

import pandas as pd
from scipy.special import softmax
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder


def classify(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    numbers = list(train.select_dtypes("number").columns)
    categories = [name for name in train.columns if name not in (*numbers, "label")]

    encoder = OrdinalEncoder()
    categorical = CategoricalNB().fit(encoder.fit_transform(train[categories]), train["label"])
    gaussian = GaussianNB().fit(train[numbers], train["label"])
    probabilities = softmax(
        categorical.predict_joint_log_proba(encoder.transform(test[categories]))
        + gaussian.predict_joint_log_proba(test[numbers])
        - categorical.class_log_prior_,
        axis=1,
    )

    test["predicted"] = categorical.classes_[probabilities.argmax(axis=1)]
    test["confidence"] = probabilities.max(axis=1)
    for k, name in enumerate(categorical.classes_):
        test[f"p_{name}"] = probabilities[:, k]
    matrix = confusion_matrix(test["label"], test["predicted"])
    print(matrix, matrix.trace() / matrix.sum())
    return test


if __name__ == "__main__":
    read = pd.read_csv if sys.argv[1].endswith(".csv") else pd.read_parquet
    train, test = read(sys.argv[1]), read(sys.argv[2])
    classify(train, test).to_parquet(sys.argv[3])
