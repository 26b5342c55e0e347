"""The keys that the sample's rows have in one term, and the held-out evidence that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from bayesdb.constants import MOST_WORD_SCORES
from bayesdb.engines.base import Engine
from bayesdb.engines.sql import Name, Sql
from bayesdb.terms.base import Estimate, Form
from bayesdb.terms.counts import Counts
from bayesdb.terms.sample import Array, Sample

_MOST_KEY_SCORES = 3 * MOST_WORD_SCORES  # well beyond any sample that could keep to its bounds
_CLASSES_AT_ONCE = 64  # bounds the memory of arrays by class and key


@dataclass(frozen=True)
class SampleKeys:
    rows: Array
    keys: Array
    """For each key of each row, in the order of the rows: the row, and the key's number."""
    counts: Array
    """The whole table's, by class and key number."""
    totals: Array
    size: int
    """The count of all keys by class, and how many different ones the whole table has."""
    table: Name
    """The table of sql/terms/keyed/sample_keys.sql."""

    @classmethod
    def fetch(cls, engine: Engine, counts: Counts, term: int, keys: Sql) -> Self:
        return cls.listed(engine, keys, len(counts.classes)).counted(engine, counts, term)

    @classmethod
    def listed(cls, engine: Engine, keys: Sql, classes: int, known: Sql | None = None) -> Self:
        """With counts of 0. Given the `known` keys, each as a `value`, the rows' are read once."""
        query = engine.sql("SELECT draw, value FROM {} AS row_keys", keys)
        found = keys if known else engine.summary("keys", query)
        numbering = engine.render("terms/keyed/sample_keys", keys=known or found)
        table = engine.summary("numbers", numbering)
        query = engine.render("terms/keyed/sample_rows", keys=found, numbers=table)
        rows, numbers = (column.astype(np.intp) for column in engine.arrays(query, 2))
        last = engine.value(engine.sql("SELECT max(number) FROM {}", table)) if known else None
        size = numbers.max(initial=last or 0) + 1
        rows, numbers = np.divmod(np.sort(rows * size + numbers), size)
        zeros = np.zeros((classes, size), np.float32)
        return cls(rows, numbers, zeros, zeros[:, :1], 0, table)

    def counted(self, engine: Engine, counts: Counts, term: int) -> Self:
        """With the counts of the whole table."""
        values = {"counts": counts.values, "term": term}
        known, labels, amounts = engine.arrays(
            engine.render("terms/keyed/sample_counts", keys=self.table, **values), 3
        )
        by_key = np.zeros(self.counts.shape, np.float32)
        by_key[labels.astype(np.intp), known.astype(np.intp)] = amounts
        totals, size = np.zeros((len(counts.classes), 1), np.float32), 0
        for k, total, size in engine.rows(engine.render("terms/keyed/totals", **values)):  # noqa: B007
            totals[k] = total
        return replace(self, counts=by_key, totals=totals, size=size)

    def counted_in(self, sample: Sample) -> Self:
        """With the counts of the sample alone."""
        places = np.ravel_multi_index((sample.classes[self.rows], self.keys), self.counts.shape)
        flat = np.bincount(places, sample.rows.weight[self.rows], self.counts.size)
        by_key = flat.astype(np.float32).reshape(self.counts.shape)
        totals = by_key.sum(axis=1, keepdims=True)
        return replace(self, counts=by_key, totals=totals, size=self.counts.shape[1])

    @property
    def are_too_many(self) -> bool:
        """Whether to do no more than count them. Each class must be in the sample, at any cost."""
        return len(self.rows) * len(self.counts) > _MOST_KEY_SCORES

    def matrix(self, rows: int, scaled: bool = True) -> Any:
        """By row and key: how often the row has the key, over the root of its number of keys."""
        from scipy import sparse

        sizes = np.bincount(self.rows, minlength=rows)
        amounts = sizes.astype(np.float32)[self.rows] ** (-0.5 * scaled)
        starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
        shape = rows, self.counts.shape[1]
        matrix = sparse.csr_array((amounts, self.keys.astype(np.int32), starts), shape)
        matrix.sum_duplicates()
        return matrix

    def held_out(self, sample: Sample, estimates: Sequence[Estimate], scaled: bool) -> list[Array]:
        """The forms `likelihood` and `complement`, with each row's own keys taken out."""
        scores = np.zeros((len(estimates), sample.class_count, len(sample)), np.float32)
        if not len(self.rows):
            return list(scores)
        matrix, unit = self.matrix(len(sample), scaled), np.float32(sample.rows.unit)
        rows, keys = np.repeat(np.arange(len(sample)), np.diff(matrix.indptr)), matrix.indices
        repeats = matrix.data * (np.bincount(self.rows) ** (0.5 * scaled))[rows]
        classes, own = sample.classes[rows], (sample.rows.own[rows] * repeats).astype(np.float32)
        everywhere, alike = self.counts.sum(axis=0), self.counts[classes, keys]
        in_all = everywhere[keys]
        matrix.data *= in_all - own > 1e-4 * own  # else only the row itself has the key
        atypical = np.flatnonzero((np.abs(own - unit) > 1e-3 * own) & (matrix.data > 0))

        def log(counts: Array, alpha: float) -> Array:
            logs: Array = np.log(np.maximum(counts, 0) + np.float32(alpha))
            return logs

        def by_row(values: Array, among: Array | slice = slice(None)) -> Array:
            return np.bincount(rows[among], matrix.data[among] * values, len(sample))

        for score, estimate in zip(scores, estimates, strict=True):
            alpha, is_complement = estimate.alpha, estimate.form == Form.COMPLEMENT
            # The row is in the complement of every class but its own. Most rows weigh alike.
            totals = self.totals.sum() - self.totals if is_complement else self.totals
            for first in range(0, sample.class_count, _CLASSES_AT_ONCE):
                some = slice(first, first + _CLASSES_AT_ONCE)
                counts = (
                    everywhere - self.counts[some] - unit if is_complement else self.counts[some]
                )
                logs = log(counts, alpha)
                score[some] = (matrix @ (logs - log(totals[some], alpha * self.size)).T).T
                for k in range(len(counts)) if is_complement and len(atypical) else ():
                    exact = log(counts[k, keys[atypical]] + unit - own[atypical], alpha)
                    errors = (exact - logs[k, keys[atypical]]) * (classes[atypical] != first + k)
                    score[first + k] += by_row(errors, atypical)
            if is_complement:
                change = log(in_all - alike, alpha) - log(in_all - alike - unit, alpha)
            else:
                change = log(alike - own, alpha) - log(alike, alpha)
            score[sample.classes, np.arange(len(sample))] += by_row(change)
            score *= -1 if is_complement else 1
        return list(scores)
