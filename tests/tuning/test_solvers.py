"""Trees and ridge regression against brute force."""

import numpy as np
import pytest
from scipy import sparse

from bayesdb import constants
from bayesdb.tuning.key_corrections import _Kernel, _solve
from bayesdb.tuning.trees import Errors, Grower


@pytest.mark.parametrize("seed", range(5))
def test_each_split_is_the_best_of_all_cuts(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(20, size=(4, 3000), dtype=np.uint8)
    gradient = rng.normal(size=3000) / 3 + np.sin(codes[0] / 3.0) * (codes[1] > 8)
    hessian = rng.uniform(0.1, 0.25, 3000)
    errors = Errors.of(np.zeros(3000, int), np.arange(3000), gradient, hessian)
    forest = Grower(codes, 64, np.zeros(4, int), 2.0).grow(errors, 1, np.arange(4))

    def gain(rows, right):
        return sum(
            gradient[s].sum() ** 2 / (hessian[s].sum() + 2) for s in (rows[right], rows[~right])
        )

    def splits_from(node, rows):
        if forest.input[node] < 0:
            return []
        right = forest.goes_right[node][codes[forest.input[node], rows]]
        sides = (forest.left[node], rows[~right]), (forest.right[node], rows[right])
        return [(node, rows), *(split for side in sides for split in splits_from(*side))]

    splits = splits_from(0, np.arange(3000))
    nodes, leaves, of_row = forest.leaves(0, codes)
    assert [node for node in nodes if forest.input[node] >= 0] == [node for node, _ in splits]
    assert leaves == len(set(of_row)) == len(splits) + 1
    assert 10 < len(splits) <= constants.SPLITS
    for node, rows in splits:
        best = max(gain(rows, own[rows] > cut) for own in codes for cut in range(19))
        taken = gain(rows, forest.goes_right[node][codes[forest.input[node], rows]])
        assert taken == pytest.approx(best, rel=0.01)


def test_a_split_gathers_a_categorys_like_values_and_sends_missing_numbers_where_they_fit():
    rng = np.random.default_rng(0)
    codes = np.array([rng.integers(8, size=4000), rng.choice([0, 1, 2, 3, 9], 4000)], np.uint8)
    is_high = np.isin(codes[0], [1, 4, 6]), np.isin(codes[1], [0, 1, 9])
    gradient = 0.6 * (is_high[0] - 0.4) + 0.3 * (is_high[1] - 0.6)
    errors = Errors.of(np.zeros(4000, int), np.arange(4000), gradient, np.full(4000, 0.2))
    forest = Grower(codes, 10, np.array([8, 0]), 2.0).grow(errors, 1, np.arange(2))
    _, leaves, of_row = forest.leaves(0, codes)
    assert leaves == len(set(zip(of_row, *is_high, strict=True))) == 4


def test_conjugate_gradients_solve_the_ridge_regression():
    rng = np.random.default_rng(0)
    keys = (rng.random((200, 500)) < 0.02).astype(np.float32) / 3
    factors, errors = rng.uniform(0.5, 1.5, (500, 1)), rng.normal(size=(200, 3)).astype(np.float32)
    emphasis = rng.integers(3, size=200).astype(float)
    kernel = _Kernel.of([sparse.csr_array(keys)], [factors])
    duals = _solve(kernel, errors, emphasis, 0 * errors)
    weighed = keys.T * emphasis
    exact = np.linalg.solve(
        weighed @ keys + np.diag(constants.RIDGE / factors[:, 0]), weighed @ errors
    )
    np.testing.assert_allclose(factors * (keys.T @ duals), exact, atol=0.05)
