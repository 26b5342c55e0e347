"""cross_val_predict on arrays that are encoded already. Usage: cross_val.py ARRAYS.npz"""

import sys

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB

arrays = np.load(sys.argv[1])
cells, labels, split = arrays["cells"], arrays["labels"], int(arrays["categories"])


class MixedNB(ClassifierMixin, BaseEstimator):
    def fit(self, cells: np.ndarray, labels: np.ndarray) -> "MixedNB":
        self.categorical_ = CategoricalNB().fit(cells[:, :split].astype(np.intp), labels)
        self.gaussian_ = GaussianNB().fit(cells[:, split:], labels)
        self.classes_ = self.gaussian_.classes_
        return self

    def predict_proba(self, cells: np.ndarray) -> np.ndarray:
        scores = self.categorical_.predict_joint_log_proba(cells[:, :split].astype(np.intp))
        scores += self.gaussian_.predict_joint_log_proba(cells[:, split:])
        return softmax(scores - self.categorical_.class_log_prior_, axis=1)

    def predict(self, cells: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(cells).argmax(axis=1)]


folds = StratifiedKFold(10, shuffle=True, random_state=0)
probabilities = cross_val_predict(MixedNB(), cells, labels, cv=folds, method="predict_proba")
print((probabilities.argmax(axis=1) == labels).mean())
