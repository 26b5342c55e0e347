"""bayesdb as a scikit-learn estimator that takes raw data frames."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from bayesdb.api.database import Database, connect
from bayesdb.api.sources import open_source
from bayesdb.engines.sql import ROW, Name, Source
from bayesdb.errors import DataError, missing_extra
from bayesdb.files.in_place import as_arrow
from bayesdb.files.options import ReadOptions
from bayesdb.model.definition import Model
from bayesdb.scoring.profile import take_profile
from bayesdb.scoring.runner import prepare
from bayesdb.scoring.weights import derive_weights
from bayesdb.terms.counts import Counts
from bayesdb.training.options import TrainingOptions
from bayesdb.training.trainer import train
from bayesdb.training.updating import extend

try:
    import pyarrow as pa
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        _check_sample_weight,
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError(str(missing_extra("BayesClassifier", "sklearn"))) from error

_LABEL, _WEIGHT = "bayesdb label", "bayesdb weight"


@dataclass(frozen=True)
class _Fitted:
    """A model outside any database, so that it can be copied and pickled."""

    model: Model
    counts: Counts
    values: Any


class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Categories, numbers, dates, text and missing values need no encoding.

    The parameters are the training options of `bayesdb train`. A plain array holds numbers,
    called x0, x1, ...
    """

    _fitted: _Fitted | None
    """None while all rows so far are of one class."""
    _waiting: Any
    """Those rows."""
    _codes: list[Any]

    def __init__(
        self,
        method: str | None = None,
        alpha: float | None = None,
        m: float | str | None = None,
        prior: Any = None,
        ignore: Any = (),
        categorical: Any = (),
        numeric: Any = (),
        text: Any = (),
        text_model: str | None = None,
        tokens: str | None = None,
        ngrams: int | None = None,
        stop_words: Any = None,
        case_sensitive: bool = False,
        time: str | None = None,
        group: str | None = None,
    ) -> None:
        self.time, self.group = time, group
        self.method, self.alpha, self.m, self.prior = method, alpha, m, prior
        self.ignore, self.categorical, self.numeric, self.text = ignore, categorical, numeric, text
        self.text_model, self.tokens, self.ngrams = text_model, tokens, ngrams
        self.stop_words, self.case_sensitive = stop_words, case_sensitive

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._learn(X, y, sample_weight, None, first=True)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """The first call is `fit`. Later ones add their counts, as `bayesdb update` does.

        Given `classes`, the first calls may have only one class: their rows wait for a second.
        """
        return self._learn(X, y, sample_weight, classes, first=not hasattr(self, "classes_"))

    def predict_proba(self, X: Any) -> Any:
        return self._score(X)[1]

    def predict(self, X: Any) -> Any:
        best = self._score(X)[0]
        return self.classes_[best]

    def _learn(self, X: Any, y: Any, sample_weight: Any, classes: Any, first: bool) -> Self:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        # The database sees each class as a number, so no two can be taken for spellings of one.
        rows, (names, places) = self._table(X, reset=first), _classes(y)
        check_consistent_length(X, places)
        earlier, announced = [] if first else self._codes, [] if classes is None else classes
        codes = list(dict.fromkeys([*earlier, *names, *announced]))
        rows = rows.append_column(_LABEL, [np.array([codes.index(name) for name in names])[places]])
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, places, dtype=np.float64)
            rows = rows.append_column(_WEIGHT, [weights])
        fitted = None if first else self._fitted
        if not first and not fitted:
            rows = _joined(self._waiting, rows)
        is_early = not fitted and len(codes) > 1 and len(rows[_LABEL].unique()) == 1
        self._fitted = None if is_early else self._fit(X, rows, codes, fitted)
        self._waiting, self._codes = rows if is_early else None, codes
        self.classes_ = np.unique(np.array(codes, dtype=object if names.dtype == object else None))
        return self

    def _fit(self, X: Any, rows: Any, codes: list[Any], earlier: _Fitted | None) -> _Fitted:
        weight = _WEIGHT if _WEIGHT in rows.column_names else None
        with self._source(rows) as (db, source):
            prior = TrainingOptions(prior=self.prior).prior_of([str(name) for name in codes])
            named = prior if isinstance(prior, str) else "rows"
            if earlier:
                model, counts = _restored(db, earlier)
                model = replace(model, prior=named, training=replace(model.training, weight=weight))
                model, counts = extend(db.engine, model, counts, source)
            else:
                options = replace(self._options(X, rows), weight=weight)
                if not isinstance(prior, str):
                    seen = rows[_LABEL].unique().to_pylist()
                    options = replace(
                        options, prior=dict(zip(seen, _among(prior, seen), strict=True))
                    )
                model, counts = train(db.engine, source, options)
            if not isinstance(prior, str):
                model = replace(model, prior=_among(prior, [*map(int, model.label.classes)]))
            query = db.engine.sql("SELECT * FROM {}", counts.values)
            return _Fitted(model, counts, db.engine.local.driver.sql(query.text).to_arrow_table())

    def _options(self, X: Any, rows: Any) -> TrainingOptions:
        given = self.get_params()
        if not hasattr(X, "columns") and not (self.categorical or self.text or self.ignore):
            floats = [field.name for field in rows.schema if field.type == pa.float64()]
            given["numeric"] = [name for name in floats if name != _WEIGHT]
        return TrainingOptions(label=_LABEL, **given)

    def _score(self, X: Any) -> tuple[Any, Any]:
        check_is_fitted(self, "classes_")
        rows = self._table(X, reset=False)
        if not self._fitted:
            only = np.searchsorted(self.classes_, self._codes[self._waiting[_LABEL][0].as_py()])
            best = np.full(len(rows), only)
            return best, np.eye(len(self.classes_))[best]
        with self._source(rows) as (db, source):
            engine, (model, counts) = db.engine, _restored(db, self._fitted)
            weights, row = derive_weights(engine, model, counts), source.require(ROW, "X")
            plan = prepare(engine, model, weights, take_profile(engine, model, source))
            scored = plan.probabilities([row])
            odds = [engine.sql("bayesdb_e{0} / bayesdb_total AS p{0}", k) for k in weights.classes]
            query = engine.sql("SELECT {} - 1, bayesdb_best, {} FROM {}", row, odds, scored)
            lines, *columns = engine.arrays(query, 2 + len(odds))
        order = np.empty_like(lines)
        order[lines] = np.arange(len(lines))  # the database would have to sort them
        best, *chances = (column[order] for column in columns)
        places = np.searchsorted(self.classes_, [self._codes[int(c)] for c in model.label.classes])
        probabilities = np.zeros((len(best), len(self.classes_)))
        probabilities[:, places[weights.classes]] = np.column_stack(chances)
        return places[best], probabilities

    def _table(self, X: Any, reset: bool) -> Any:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            is_pandas = hasattr(X, "iloc")
            table = pa.Table.from_pandas(X, preserve_index=False) if is_pandas else as_arrow(X)
        else:
            X = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite="allow-nan")
            X = X.astype(np.float64) if X.dtype.kind in "biuf" else X
            table = pa.table({str(i): pa.array(x, from_pandas=True) for i, x in enumerate(X.T)})
        plain = [f"x{i}" for i in range(table.num_columns)]
        return table.rename_columns(list(getattr(self, "feature_names_in_", plain)))

    @contextmanager
    def _source(self, rows: Any) -> Iterator[tuple[Database, Source]]:
        try:
            with connect(":memory:") as db:
                yield db, open_source(db.engine, rows, ReadOptions())
        except DataError as error:
            raise ValueError(str(error)) from error


def _classes(y: Any) -> tuple[Any, Any]:
    """The different labels, sorted, and each row's place among them."""
    if type(y).__name__ == "Series" and hasattr(y, "__arrow_c_stream__") and len(y):
        with suppress(pa.ArrowException):  # a mix of types, which scikit-learn refuses below
            given = pa.chunked_array(y)
            if "string" in str(given.type) and not (
                given.null_count or pa.types.is_nested(given.type)
            ):
                # NumPy would sort them as Python objects.
                coded = given.cast(pa.large_string()).combine_chunks().dictionary_encode()
                found = np.array(
                    coded.dictionary.to_pylist(), dtype=np.asarray(y.head(1)).dtype.kind
                )
                names, places = np.unique(found, return_inverse=True)
                return names, places[coded.indices.to_numpy()]
    y = column_or_1d(y, warn=True)
    check_array(y, ensure_2d=False, dtype=None, input_name="y")
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def _restored(db: Database, fitted: _Fitted) -> tuple[Model, Counts]:
    table = Name("bayesdb_fitted")
    db.engine.local.register(table, fitted.values)
    return fitted.model, replace(fitted.counts, values=table)


def _among(shares: tuple[float, ...], codes: list[int]) -> tuple[float, ...]:
    """The prior of the classes that have rows."""
    total = sum(shares[code] for code in codes)
    return tuple(shares[code] / total if total else 1 / len(codes) for code in codes)


def _joined(first: Any, second: Any) -> Any:
    """Two batches as one. A row without a weight counts once."""
    rows = pa.concat_tables([first, second], promote_options="permissive")
    if _WEIGHT in rows.column_names:
        return rows.drop_columns(_WEIGHT).append_column(_WEIGHT, rows[_WEIGHT].fill_null(1.0))
    return rows
